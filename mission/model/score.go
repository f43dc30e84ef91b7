package model

import (
	"math"
	"slices"

	"fieldfuse/core/fusion"
	"fieldfuse/core/geo"
	"fieldfuse/profiles"
)

// FullScorePoints bounds the cost of scoring a large map for the record.
const FullScorePoints = 10_000

// Scorer measures maps against a simulation's truth.
type Scorer struct {
	points   []geo.Point
	truth    []float64
	stations bool
}

// NewScorer scores at the points of the map, or at a coarser grid if there are more than a limit.
func NewScorer(profile *profiles.Profile, truth *profiles.Truth, limit int) *Scorer {
	coarse, span := *profile, profile.Area.Bounds.Span()
	coarse.Area.CellM = max(profile.Area.CellM, math.Sqrt(span.X*span.Y/float64(limit)))
	s, read := &Scorer{stations: len(profile.Area.Stations) > 0}, truth.Reader()
	for _, p := range geo.Thin(coarse.MapPoints(), 2*limit) {
		if value, ok := read(p); ok {
			s.points, s.truth = append(s.points, p), append(s.truth, value)
		}
	}
	return s
}

// Without returns a scorer that leaves some places out, such as the stations that were visited.
func (s *Scorer) Without(places []geo.Point) *Scorer {
	kept := &Scorer{stations: s.stations}
	for i, p := range s.points {
		if !slices.Contains(places, p) {
			kept.points, kept.truth = append(kept.points, p), append(kept.truth, s.truth[i])
		}
	}
	return kept
}

// Points returns where maps are scored.
func (s *Scorer) Points() []geo.Point { return s.points }

// Score returns the error of a map at Points, and the share of the truth in its 95% intervals. A
// station's truth is itself a reading, so there the interval is a reading's.
func (s *Scorer) Score(m fusion.Map) (rmse, coverage float64) {
	for i, truth := range s.truth {
		square, variance := (m.Mean[i]-truth)*(m.Mean[i]-truth), m.Var[i]
		if s.stations {
			variance += m.NoiseVar[i]
		}
		if rmse += square; square <= 1.96*1.96*variance {
			coverage++
		}
	}
	return math.Sqrt(rmse / float64(len(s.truth))), coverage / float64(len(s.truth))
}

// RMSE returns the error of a team's map by each of some methods, or nil if the truth is known nowhere.
func (s *Scorer) RMSE(team *Team, methods ...fusion.Method) map[fusion.Method]float64 {
	if len(s.points) == 0 {
		return nil
	}
	atlas, errors := team.At(s.points), map[fusion.Method]float64{}
	for _, method := range methods {
		errors[method], _ = s.Score(atlas.Fused(method))
	}
	return errors
}
