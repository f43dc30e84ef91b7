package screen

import (
	"cmp"
	"math"
	"slices"

	"fieldfuse/core/geo"
	"fieldfuse/core/gp"
	"fieldfuse/core/parallel"
)

const (
	// minReadings is the fewest from which a robot's usual step between readings can be told.
	minReadings = 20
	// narrowestShare of the survey's size is the standard deviation of the narrowest hot spot that one
	// reading is trusted to show. Narrower ones are kept too, if readings beside them rise as well.
	narrowestShare = 0.02
	// summaryReadings stand for all of a robot's in a quantile.
	summaryReadings = 1000
)

// survey is the readings, and what has been decided about them so far.
type survey struct {
	readings []Reading
	walks    []walk
	// reasons holds, for each reading, 1 + the place in Reasons of why it is left out, or 0.
	reasons []uint8
	bounds  geo.Bounds
	// narrowestM is narrowestShare of the size.
	narrowestM float64
}

// Screen looks at the readings of some robots. It takes O(n log n) time and linear memory. The order
// of the robots matters only when no majority says whose level to keep: then the first has its way.
func Screen(readings []Reading, robots int) (findings Findings) {
	s := newSurvey(readings, robots)
	if s.narrowestM == 0 {
		return findings // the readings are all from one place
	}
	parallel.Chunks(robots, 1, func(robot, _ int) { s.inspect(&s.walks[robot]) })
	// Offsets come before spikes are judged, so that one robot can bear out another's hot spot.
	findings.Sensors, findings.Drift = s.compare()
	findings.Lone = s.rejectSpikes(findings)
	for i, reason := range s.reasons {
		if reason > 0 {
			findings.Rejected = append(findings.Rejected, Rejection{i, Reasons[reason-1]})
		}
	}
	return findings
}

func newSurvey(readings []Reading, robots int) *survey {
	s := &survey{readings: readings, walks: make([]walk, robots), reasons: make([]uint8, len(readings))}
	counts, absurd := make([]int, robots), make([]bool, robots)
	for i := range readings {
		r := &readings[i]
		counts[r.Robot]++
		absurd[r.Robot] = absurd[r.Robot] || !gp.Fittable([]gp.Sample{r.Sample})
	}
	for robot, count := range counts {
		s.walks[robot].order = make([]int, 0, count)
	}
	for i := range readings {
		// No process fits a robot with absurd numbers, so all its readings are left out anyway.
		if robot := readings[i].Robot; !absurd[robot] {
			s.walks[robot].order = append(s.walks[robot].order, i)
		}
	}
	var east, north []float64
	for _, w := range s.walks {
		for _, i := range geo.Thin(w.order, summaryReadings) {
			east, north = append(east, readings[i].At.X), append(north, readings[i].At.Y)
		}
	}
	// A few wild positions must not make the survey look large.
	const wild = 0.01
	s.bounds = geo.BoundsOf(geo.Point{X: quantile(east, wild), Y: quantile(north, wild)}, geo.Point{X: quantile(east, 1-wild), Y: quantile(north, 1-wild)})
	s.narrowestM = narrowestShare * s.bounds.SizeM()
	return s
}

func (s *survey) reject(reading int, reason Reason) {
	s.reasons[reading] = uint8(1 + slices.Index(Reasons, reason))
}

func (s *survey) rejected(reading int) bool { return s.reasons[reading] > 0 }

func (s *survey) places(readings []int) []geo.Point {
	places := make([]geo.Point, len(readings))
	for k, i := range readings {
		places[k] = s.readings[i].At
	}
	return places
}

// sortByTime leaves the readings as they came unless all have a time.
func (s *survey) sortByTime(readings []int) {
	byTime := func(a, b int) int { return cmp.Compare(s.readings[a].TS, s.readings[b].TS) }
	if !slices.ContainsFunc(readings, func(i int) bool { return math.IsNaN(s.readings[i].TS) }) && !slices.IsSortedFunc(readings, byTime) {
		slices.SortStableFunc(readings, byTime)
	}
}

// sortByPlace orders readings along a Z-order curve, on which most neighbours are near each other.
func (s *survey) sortByPlace(readings []int) {
	const cells = 1<<16 - 1
	bounds := s.bounds.Pad(s.bounds.SizeM() / 2)
	perM := cells / bounds.SizeM()
	everyOtherBit := func(m float64) uint64 {
		bits := uint64(min(max(m*perM, 0), cells))
		bits = (bits | bits<<8) & 0x00ff00ff
		bits = (bits | bits<<4) & 0x0f0f0f0f
		bits = (bits | bits<<2) & 0x33333333
		return (bits | bits<<1) & 0x55555555
	}
	keys := make([]uint64, len(readings))
	for k, i := range readings {
		at := s.readings[i].At.Sub(bounds.Min)
		keys[k] = (everyOtherBit(at.X)|everyOtherBit(at.Y)<<1)<<32 | uint64(i)
	}
	slices.Sort(keys)
	for k, key := range keys {
		readings[k] = int(uint32(key))
	}
}

// quantile sorts the values. It returns 0 if there are none.
func quantile(values []float64, share float64) float64 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[int(share*float64(len(values)-1)+0.5)]
}

// levelAndSpread returns the median, and the standard deviation that the median distance from it
// implies. It overwrites the values.
func levelAndSpread(values []float64) (level, spread float64) {
	level = quantile(values, 0.5)
	for i, value := range values {
		values[i] = math.Abs(value - level)
	}
	return level, 1.4826 * quantile(values, 0.5)
}
