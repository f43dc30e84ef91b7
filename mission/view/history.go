package view

import (
	"cmp"
	"maps"
	"math/bits"
	"slices"
	"sort"
	"sync/atomic"

	"fieldfuse/core/fusion"
	"fieldfuse/mission"
	"fieldfuse/mission/model"
)

const (
	// scoredPoints are enough for a sparkline, and sparkColumns are about as many as it has.
	scoredPoints, sparkColumns = 600, 100
	// checkpointGrowth keeps the number of checkpoints logarithmic in the samples.
	checkpointGrowth = 1.06
	// samplesPerQuery bounds the checkpoints that one query works out, by the samples in them.
	samplesPerQuery          = 1500
	busyQueriesPerCheckpoint = 3
)

// history works out the map's error as it stood after each of a rising number of samples. A long
// one is filled in over several queries, coarsely first, so that no map waits for it.
type history struct {
	// scorer is nil without a truth.
	scorer func() *model.Scorer
	known  map[checkpoint]map[fusion.Method]float64
	// credit is how many samples may yet be worked through.
	credit int
	// unfinished counts the queries that left some out, each of which calls for another.
	unfinished atomic.Int64
}

// checkpoint counts the fits too: after a hand-over, two may rest on the same samples.
type checkpoint struct{ samples, fits int }

func checkpointsOf(s *mission.State) (checkpoints []checkpoint) {
	total := len(s.Samples)
	for samples := 1; samples <= total; samples = max(samples+1, min(int(float64(samples)*checkpointGrowth), total)) {
		if samples*sparkColumns >= total {
			checkpoints = append(checkpoints, checkpoint{samples, sort.Search(len(s.Fits), func(i int) bool { return s.Fits[i].Samples > samples })})
		}
	}
	return checkpoints
}

// errors is told whether the query has a new map to make as well, and whether someone is waiting for it.
func (h *history) errors(s *mission.State, method fusion.Method, busy, awaited bool) (errors []ErrorAt) {
	checkpoints := checkpointsOf(s)
	if !awaited {
		h.fill(s, checkpoints, busy)
	}
	if slices.ContainsFunc(checkpoints, func(at checkpoint) bool { return h.known[at] == nil }) {
		h.unfinished.Add(1)
	}
	for _, at := range checkpoints {
		rmse, ok := h.known[at][method]
		if !ok && method == fusion.Mixture {
			rmse, ok = h.known[at][fusion.Pooled] // which stands in until there is one
		}
		if ok {
			errors = append(errors, ErrorAt{s.Samples[at.samples-1].TS, rmse})
		}
	}
	return errors
}

// fill works out the latest checkpoint, and then ever closer ones back from it.
func (h *history) fill(s *mission.State, checkpoints []checkpoint, busy bool) {
	total, newest := len(s.Samples), slices.Clone(checkpoints)
	slices.Reverse(newest)
	// While samples keep coming every query is busy, so it saves up, and not for a checkpoint that the next sample outdates.
	fleeting := busy && total > samplesPerQuery
	if h.credit = min(h.credit+total/busyQueriesPerCheckpoint, total); !fleeting {
		h.credit = max(samplesPerQuery, total)
	}
	var missing []int
	for back, at := range newest {
		if h.known[at] == nil {
			missing = append(missing, back)
		}
	}
	slices.SortStableFunc(missing, func(a, b int) int { return cmp.Compare(coarseness(b), coarseness(a)) })
	for _, back := range missing {
		at := newest[back]
		if back == 0 && fleeting {
			continue
		}
		if at.samples > h.credit {
			break
		}
		h.known[at], h.credit = h.measure(s, at.samples), h.credit-at.samples
	}
}

// coarseness is greatest for the last two checkpoints, then for every 32nd before them, every 16th, and so on.
func coarseness(back int) int { return bits.TrailingZeros(uint(max(back-1, 0))) }

// measure never returns nil.
func (h *history) measure(s *mission.State, samples int) map[fusion.Method]float64 {
	data, fit := s.AsOfSample(samples)
	team, errors := model.NewTeam(data, fit), map[fusion.Method]float64{}
	if h.scorer != nil {
		maps.Copy(errors, h.scorer().RMSE(team, data.Methods()...))
		return errors
	}
	for _, score := range team.CrossValidate().Scores {
		errors[score.Method] = score.RMSE
	}
	return errors
}
