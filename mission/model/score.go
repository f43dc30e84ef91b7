package model

import (
	"math"

	"fieldfuse/core/fusion"
	"fieldfuse/core/geo"
	"fieldfuse/profiles"
)

// FullScorePoints bounds the cost of scoring a large map for the record.
const FullScorePoints = 10_000

// Scorer measures maps against a simulation's truth.
type Scorer struct {
	points []geo.Point
	truth  []float64
}

// NewScorer scores at the points of the map, or at a coarser grid if there are more than a limit.
func NewScorer(profile *profiles.Profile, truth *profiles.Truth, limit int) *Scorer {
	coarse, span := *profile, profile.Area.Bounds.Span()
	coarse.Area.CellM = max(profile.Area.CellM, math.Sqrt(span.X*span.Y/float64(limit)))
	s, read := &Scorer{}, truth.Reader()
	for _, p := range geo.Thin(coarse.MapPoints(), 2*limit) {
		if value, ok := read(p); ok {
			s.points, s.truth = append(s.points, p), append(s.truth, value)
		}
	}
	return s
}

// RMSE returns the error of a team's map by each of some methods, or nil if the truth is known nowhere.
func (s *Scorer) RMSE(team *Team, methods ...fusion.Method) map[fusion.Method]float64 {
	if len(s.points) == 0 {
		return nil
	}
	atlas, errors := team.At(s.points), map[fusion.Method]float64{}
	for _, method := range methods {
		var squares float64
		for i, mean := range atlas.Fused(method).Mean {
			squares += (mean - s.truth[i]) * (mean - s.truth[i])
		}
		errors[method] = math.Sqrt(squares / float64(len(s.points)))
	}
	return errors
}
