package screen

import (
	"math"
	"slices"

	"fieldfuse/core/geo"
)

const (
	// jumpSDs is the least jump, in standard deviations of a reading.
	jumpSDs = 6
	// maxRun is the most readings in one spike.
	maxRun = 12
)

// walk is one robot's readings, in an order in which each is near the last: as they were taken if
// they lie on a track, and otherwise by place.
type walk struct {
	order   []int
	onTrack bool
	// strideM is a long step, and stepSD the standard deviation of a reading that the steps imply.
	strideM, stepSD float64
	// spread is the robust standard deviation of all the values.
	spread float64
	// suspects are the runs that a jump leads into and out of. They are no longer in order.
	suspects []burst
}

// burst is some suspects that came close together, and so cannot bear each other out.
type burst struct {
	readings []int
	// before is the last reading ahead of the latest of them that is not suspect, or -1.
	before int
}

// jump is the least step that is suspect. Rough ground has the odd sharp feature, so it is also as
// large as the spread of the whole field, unless the readings are very smooth.
func (w *walk) jump() float64 { return min(max(w.spread, jumpSDs*w.stepSD), 4*jumpSDs*w.stepSD) }

// clash is the least difference at one place that is a contradiction.
func (w *walk) clash() float64 { return min(max(4*w.spread, 2*jumpSDs*w.stepSD), 8*jumpSDs*w.stepSD) }

// inspect does all that needs only the one robot's readings.
func (s *survey) inspect(w *walk) {
	if s.sortByTime(w.order); len(w.order) < minReadings {
		return
	}
	if w.onTrack = quantile(s.steps(w, distanceM), 0.5) < s.narrowestM; !w.onTrack {
		s.sortByPlace(w.order)
	}
	if s.measure(w); w.stepSD == 0 {
		return
	}
	if s.rejectDropouts(w) {
		w.order = slices.DeleteFunc(w.order, s.rejected)
		s.measure(w)
	}
	if s.setSuspectsAside(w); w.onTrack {
		s.rejectContradicted(w)
		w.order = slices.DeleteFunc(w.order, s.rejected)
	}
}

func distanceM(a, b *Reading) float64  { return a.At.DistanceTo(b.At) }
func difference(a, b *Reading) float64 { return math.Abs(a.Value - b.Value) }

// steps measures an even spread of the steps between readings.
func (s *survey) steps(w *walk, measure func(a, b *Reading) float64) []float64 {
	steps := make([]float64, min(len(w.order)-1, summaryReadings))
	for k := range steps {
		// The wobble keeps clear of any beat, such as that of a logger which writes each reading twice.
		from := min(k*(len(w.order)-1)/len(steps)+k%7*min(len(w.order)/(2*summaryReadings), 1), len(w.order)-2)
		steps[k] = measure(&s.readings[w.order[from]], &s.readings[w.order[from+1]])
	}
	return steps
}

func (s *survey) measure(w *walk) {
	// Four in five steps between normal readings are under this many standard deviations.
	const usualShare, usualSDs = 0.8, 1.81
	w.strideM = quantile(s.steps(w, distanceM), 0.9)
	steps := s.steps(w, difference)
	usual := quantile(steps, usualShare)
	// A coarse sensor mostly repeats itself, and then its least step is the usual one.
	if least := slices.IndexFunc(steps, func(step float64) bool { return step > 0 }); least >= 0 {
		usual = max(usual, steps[least])
	}
	var values []float64
	for _, i := range geo.Thin(w.order, summaryReadings) {
		values = append(values, s.readings[i].Value)
	}
	w.stepSD = usual / usualSDs
	_, w.spread = levelAndSpread(values)
}

// setSuspectsAside is the cheap test that spares nearly all readings a search for their neighbours.
func (s *survey) setSuspectsAside(w *walk) {
	values := make([]float64, len(w.order))
	for k, i := range w.order {
		values[k] = s.readings[i].Value
	}
	longest, jump, kept := 1, w.jump(), make([]int, 0, len(w.order))
	if w.onTrack {
		longest = maxRun
	}
	// The first reading has none before it, so those after it stand in.
	last, lastStep := quantile(slices.Clone(values[:3]), 0.5), 0.0
	for k := 0; k < len(values); {
		step, length := math.Abs(values[k]-last), 0
		// A track that climbs a hot spot steepens by degrees.
		if step > jump && (!w.onTrack || step > 2*lastStep) {
			length = runLength(values[k:], last, jump, longest)
		}
		if length > 0 {
			w.suspect(w.order[k:k+length], kept)
			k += length
		} else {
			kept, last, lastStep, k = append(kept, w.order[k]), values[k], step, k+1
		}
	}
	w.order = kept
}

// runLength counts the values ahead of a jump most of the way back to a level, or ahead of the
// end. It returns 0 if they are too many, as beyond a cliff.
func runLength(values []float64, level, jump float64, longest int) int {
	for length := 1; length <= longest; length++ {
		if length == len(values) {
			return length
		}
		back, height := values[length-1]-values[length], values[length-1]-level
		if math.Abs(back) > jump && back/height > 0.5 && math.Abs(values[length]-level) < math.Abs(values[0]-level)/2 {
			return length
		}
	}
	return 0
}

// suspect sets aside a run that follows some kept readings.
func (w *walk) suspect(run, kept []int) {
	const maxBurst = 3 * maxRun
	recent := kept[max(len(kept)-maxRun, 0):]
	if last := len(w.suspects) - 1; w.onTrack && last >= 0 && len(w.suspects[last].readings) < maxBurst && slices.Contains(recent, w.suspects[last].before) {
		w.suspects[last] = burst{slices.Concat(w.suspects[last].readings, run), kept[len(kept)-1]}
	} else if len(kept) > 0 {
		w.suspects = append(w.suspects, burst{run, kept[len(kept)-1]})
	} else {
		w.suspects = append(w.suspects, burst{run, -1})
	}
}
