package runner

import (
	"slices"
	"time"

	"fieldfuse/mission"
)

// stalledAfter, a disk that has not answered no longer holds the picture back.
const stalledAfter = 2 * time.Second

// unstored is the state as it stood before some samples that are not yet on disk.
type unstored struct {
	before *mission.State
	lastN  int
	since  time.Time
}

// holdBack keeps the samples among some records from being shown until they are on disk.
func (r *Runner) holdBack(records []mission.Record) {
	if slices.ContainsFunc(records, func(record mission.Record) bool { return record.Sample != nil || record.HandOver != nil }) {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		r.unstored = append(r.unstored, unstored{r.state.Copy(), records[len(records)-1].N, time.Now()})
	}
}

func (r *Runner) release(storedN int) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.unstored = slices.DeleteFunc(r.unstored, func(held unstored) bool { return held.lastN <= storedN })
}

// shownState returns a copy of the latest state whose samples are all on disk. The mutex is held.
func (r *Runner) shownState() *mission.State {
	if len(r.unstored) > 0 && time.Since(r.unstored[0].since) < stalledAfter {
		return r.unstored[0].before.Copy()
	}
	return r.state.Copy()
}
