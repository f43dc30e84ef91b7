package screen

import (
	"math"
	"slices"

	"fieldfuse/core/geo"
	"fieldfuse/core/parallel"
)

const (
	// A suspect is set against this many neighbours, of which the nearest few are the witnesses.
	spikeNeighbours, witnesses = 10, 4
	// A spike stands this far from its neighbours: in standard deviations of a reading, and of theirs.
	spikeSDs, spikeSpreads = 8, 5
	// A neighbour that rises by shoulderShare of a suspect's height bears it out.
	shoulderShare = 0.25
	// visibleSDs is the least rise that a witness could not have missed.
	visibleSDs = 3
)

// rejectSpikes sets each suspect against the corrected readings of every robot. It returns those that
// are kept only for want of witnesses.
func (s *survey) rejectSpikes(corrections Findings) (lone []int) {
	var runs [][]int
	for _, w := range s.walks {
		for _, suspects := range w.suspects {
			runs = append(runs, suspects.readings)
		}
	}
	if runs == nil {
		return nil
	}
	readings, standing := corrections.Apply(s.readings), slices.Concat(runs...)
	for _, w := range s.walks {
		standing = append(standing, w.order...)
	}
	index, isLone := geo.NewNeighbours(s.places(standing)), make([]bool, len(readings))
	parallel.Chunks(len(runs), 64, func(from, to int) {
		var found []geo.Neighbour
		var near []Reading
		for _, run := range runs[from:to] {
			for _, i := range run {
				found, near = index.Near(found[:0], readings[i].At, spikeNeighbours+len(run)), near[:0]
				for _, neighbour := range found {
					if j := standing[neighbour.Index]; len(near) < spikeNeighbours && !slices.Contains(run, j) {
						near = append(near, readings[j])
					}
				}
				if standsOut, witnessed := s.examine(readings[i], near); witnessed {
					s.reject(i, Spike)
				} else {
					isLone[i] = standsOut
				}
			}
		}
	})
	for i := range isLone {
		if isLone[i] {
			lone = append(lone, i)
		}
	}
	return lone
}

// examine asks whether a reading stands out from its neighbours, and whether some are so near that
// they would have risen with the narrowest hot spot.
func (s *survey) examine(suspect Reading, near []Reading) (standsOut, witnessed bool) {
	var values [spikeNeighbours]float64
	for k, neighbour := range near {
		values[k] = neighbour.Value
	}
	w := &s.walks[suspect.Robot]
	level, spread := levelAndSpread(values[:len(near)])
	height, sd := suspect.Value-level, max(spread, w.stepSD)
	if math.Abs(height) < max(spikeSDs*w.stepSD, spikeSpreads*spread, w.jump()) {
		return false, false
	}
	missed := func(rise, expected float64) bool {
		return expected*math.Abs(height) > visibleSDs*sd && rise < expected/2
	}
	var sides []geo.Point
	risen, evenOnFlank := 0, false
	for k, neighbour := range near {
		side, rise := neighbour.At.Sub(suspect.At).Scale(1/s.narrowestM), (neighbour.Value-level)/height
		switch widths := side.Norm(); {
		case rise > shoulderShare:
			// One farther off may be another spike.
			if risen++; k < witnesses || risen > 1 {
				return false, false
			}
		case missed(rise, math.Exp(-widths*widths/2)):
			// With witnesses on one side only, the peak may lie up to two widths off on the other.
			sides, evenOnFlank = append(sides, side), evenOnFlank || missed(rise, math.Exp(-widths*widths/2-2*widths))
		}
	}
	return true, len(sides) >= witnesses-1 && (evenOnFlank || slices.ContainsFunc(sides, func(a geo.Point) bool {
		return slices.ContainsFunc(sides, func(b geo.Point) bool { return a.Dot(b) < -a.Norm()*b.Norm()/2 })
	}))
}

// rejectDropouts tells a sensor's word for "nothing" from a field that falls to zero. Beside true
// zeros the readings are small, or far off. The zeros are judged together, and then one by one.
func (s *survey) rejectDropouts(w *walk) (found bool) {
	var zeros []int
	var above, below bool
	for _, i := range w.order {
		value := s.readings[i].Value
		if above, below = above || value > 0, below || value < 0; value == 0 {
			zeros = append(zeros, i)
		}
	}
	if zeros == nil || above == below || len(zeros) > len(w.order)/2 {
		return false
	}
	others := slices.DeleteFunc(slices.Clone(w.order), func(i int) bool { return s.readings[i].Value == 0 })
	index := geo.NewNeighbours(s.places(others))
	// gapSDs returns how far from zero the nearest other reading is, if it is near enough to tell.
	gapSDs := func(zero int) float64 {
		nearest := &s.readings[others[index.Nearest(s.readings[zero].At)]]
		if distanceM(nearest, &s.readings[zero]) > s.narrowestM {
			return 0
		}
		return math.Abs(nearest.Value) / w.stepSD
	}
	var gaps []float64
	for _, zero := range geo.Thin(zeros, summaryReadings) {
		gaps = append(gaps, gapSDs(zero))
	}
	if quantile(gaps, 0.5) < jumpSDs {
		return false
	}
	for _, zero := range zeros {
		if gapSDs(zero) > visibleSDs {
			s.reject(zero, Dropout)
		}
	}
	return true
}
