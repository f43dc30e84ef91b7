package replay

import (
	"fmt"
	"slices"
	"sort"

	"fieldfuse/mission"
	"fieldfuse/mission/journal"
	"fieldfuse/mission/view"
	"fieldfuse/profiles"
)

const (
	// checkpointEvery records are the most that a seek applies.
	checkpointEvery = 4096
	// timelineSlots are more than a screen has columns.
	timelineSlots  = 500
	shownDecisions = 60
)

// index is what one pass through a mission learns, so that any moment of it is near at hand.
type index struct {
	records []mission.Record
	// checkpoints holds the state after every so many records.
	checkpoints []*mission.State
	every       int
	// sampled numbers the records that brought samples.
	sampled   []int
	events    []event
	decisions [][]decision
	whole     view.Timeline
}

// An event or a decision is a line of the log, with the number of its record.
type (
	event struct {
		mission.Entry
		n int
	}
	decision struct {
		view.Decision
		n int
	}
)

func newIndex(stored *journal.Mission, every int) *index {
	state := mission.NewState(stored.Profile, stored.Seed)
	x := &index{records: stored.Records, every: every, checkpoints: []*mission.State{state.Copy()}, decisions: make([][]decision, len(state.Robots))}
	for i := range x.records {
		record, samples, lines := &x.records[i], len(state.Samples), len(state.Log)
		_ = state.Apply(*record) // reading the journal has already applied it once
		if len(state.Samples) > samples {
			x.sampled = append(x.sampled, record.N)
		}
		for _, entry := range state.Log[lines:] {
			x.enter(record, entry)
		}
		if state.N%every == 0 {
			// The samples so far are the first of all, so their outgrown lists need not be kept.
			checkpoint := state.Copy()
			checkpoint.Samples = stored.State.Samples[:len(state.Samples)]
			if len(state.Samples) == 0 {
				checkpoint.Samples = nil
			}
			x.checkpoints = append(x.checkpoints, checkpoint)
		}
	}
	x.whole = view.Timeline{StartedAt: stored.StartedAt, Origin: originOf(stored), Events: x.thinned(state.TS), Skipped: stored.Skipped}
	return x
}

func (x *index) enter(record *mission.Record, entry mission.Entry) {
	if entry.Level != mission.Detail {
		x.events = append(x.events, event{entry, record.N})
	}
	if entry.Robot >= 0 && (entry.Level != mission.Detail || record.Goal != nil) && record.Sample == nil {
		decided := decision{view.Decision{Entry: entry}, record.N}
		if record.Goal != nil {
			decided.Goal = &record.Goal.At
		}
		x.decisions[entry.Robot] = append(x.decisions[entry.Robot], decided)
	}
}

func originOf(stored *journal.Mission) string {
	if stored.Profile.Plan.Planner == logsPlanner {
		return "Made from logs, which do not say why a robot went where it did."
	}
	origin := fmt.Sprintf("Planner %s, seed %d", stored.Profile.Plan.Planner, stored.Seed)
	if stored.Program != "" {
		origin += ", recorded by " + stored.Program
	}
	return profiles.Printable(origin + ".")
}

// thinned keeps one event in each slot of the timeline: the first, unless a warning follows.
func (x *index) thinned(endS float64) (kept []mission.Entry) {
	slot := func(entry mission.Entry) int { return int(entry.TS / max(endS, 1) * timelineSlots) }
	for _, e := range x.events {
		if last := len(kept) - 1; last < 0 || slot(kept[last]) != slot(e.Entry) {
			kept = append(kept, e.Entry)
		} else if e.Level == mission.Warning && kept[last].Level != mission.Warning {
			kept[last] = e.Entry
		}
	}
	return kept
}

// recordsBy counts the records up to and at a time.
func (x *index) recordsBy(tS float64) int {
	return sort.Search(len(x.records), func(i int) bool { return x.records[i].TS > tS })
}

// stateAfter returns the state after n records. It goes on from the present one, and changes it, if that is nearest.
func (x *index) stateAfter(n int, state *mission.State) *mission.State {
	if checkpoint := x.checkpoints[n/x.every]; state == nil || state.N > n || state.N < checkpoint.N {
		// Its lists must not grow into memory that later checkpoints share, and pictures are being drawn from.
		state = checkpoint.Copy()
		state.Samples, state.Fits, state.Log = slices.Clip(state.Samples), slices.Clip(state.Fits), slices.Clip(state.Log)
		state.Visited, state.Blanks = slices.Clip(state.Visited), slices.Clip(state.Blanks)
		for robot, track := range state.Tracks {
			state.Tracks[robot] = slices.Clip(track)
		}
	}
	for _, record := range x.records[state.N:n] {
		_ = state.Apply(record)
	}
	return state
}

// timeline is as it stands in a state.
func (x *index) timeline(s *mission.State) *view.Timeline {
	const mostAtOnce = 8
	timeline := x.whole
	past := sort.Search(len(x.events), func(i int) bool { return x.events[i].n > s.N })
	if past < len(x.events) {
		timeline.Next = &x.events[past].Entry
	}
	for _, e := range x.events[max(past-mostAtOnce, 0):past] {
		if e.TS == x.events[past-1].TS {
			timeline.Latest = append(timeline.Latest, e.Entry)
		}
	}
	if n := len(s.Samples); n > 0 {
		timeline.Sample = &view.Taken{Robot: s.Samples[n-1].Robot, Value: s.Samples[n-1].Value}
	}
	timeline.Decisions = make([][]view.Decision, len(x.decisions))
	for robot, all := range x.decisions {
		made := sort.Search(len(all), func(i int) bool { return all[i].n > s.N })
		for _, d := range all[max(made-shownDecisions, 0):made] {
			timeline.Decisions[robot] = append(timeline.Decisions[robot], d.Decision)
		}
	}
	return &timeline
}
