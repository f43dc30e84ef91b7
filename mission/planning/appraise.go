package planning

import (
	"math"
	"slices"

	"fieldfuse/core/gp"
	"fieldfuse/core/partition"
	"fieldfuse/core/tour"
	"fieldfuse/mission"
	"fieldfuse/profiles"
)

// leastJudged samples are needed before their misses, or the map, say anything of where to go.
const leastJudged = 8

// appraise says what each site is worth, to the mission and to each robot.
func (a *Advisor) appraise(s *mission.State, p *tour.Problem, robots []int, samples []gp.Sample) {
	var mean []float64
	p.Worth = slices.Repeat([]float64{1}, len(p.Sites.At))
	if len(samples) >= leastJudged {
		model := gp.New(p.Hyper, samples)
		prediction := model.Predict(p.Sites.At)
		p.Worth, mean = tour.Roughness(model, p.Sites.At, p.Spacing()), prediction.Mean
		for site, interest := range interestOf(s.Profile.Plan, prediction) {
			p.Worth[site] *= interest
		}
	}
	for site, importance := range profiles.Importance(s.Foci(), p.Sites.At) {
		p.Worth[site] *= importance
	}
	for member, liking := range a.likings(s, robots, mean) {
		p.Robots[member].Liking = liking
	}
	// Only the ratios of the robots' noise are taken from the profile; its size is the fit's.
	var typicalVar float64
	for _, robot := range robots {
		typicalVar += s.Robots[robot].NoiseSD * s.Robots[robot].NoiseSD / float64(len(robots))
	}
	for member, robot := range robots {
		if sd := s.Robots[robot].NoiseSD; sd > 0 {
			p.Robots[member].Doubt = max(sd*sd/typicalVar, 0.1) - 1
		}
	}
}

// interestOf is nil when the whole map counts alike.
func interestOf(settings profiles.Plan, prediction gp.Prediction) []float64 {
	switch settings.Objective {
	case profiles.Contour:
		return tour.Doubtful(prediction, settings.Threshold)
	case profiles.Peak:
		return tour.Doubtful(prediction, slices.Max(prediction.Mean))
	default:
		return nil
	}
}

// likings holds nil for a robot with no preference. Speeds and budgets are already in a tour's
// costs, so only what the operator has changed from the derived primitives and the paper's weights
// counts: a site loses worth to a robot as its cost there has risen more than a teammate's.
func (a *Advisor) likings(s *mission.State, robots []int, mean []float64) [][]float64 {
	const steepness, blindShare = 4, 0.02
	l, team := a.lattice, make([]profiles.Robot, len(s.Robots))
	for i := range team {
		team[i] = s.Robots[i].Robot
		team[i].Primitives = partition.Primitives{}
	}
	profiles.DerivePrimitives(team)
	chosen := partition.Partition{Weights: s.Weights, SizeM: s.Profile.Area.Bounds.SizeM(), Terrain: l.terrain(s, mean)}
	usual := partition.Partition{Weights: partition.PaperWeights, SizeM: chosen.SizeM}
	likings, least := make([][]float64, len(robots)), slices.Repeat([]float64{math.Inf(1)}, len(l.At))
	for member, robot := range robots {
		base, _ := s.Base(robot) // tourist has checked it
		likings[member] = make([]float64, len(l.At))
		for site, back := range l.tripsBack(base) {
			if !math.IsInf(back.LengthM, 1) {
				rise := chosen.Cost(s.Robots[robot].Primitives, l.At[site], back.LengthM, true) - usual.Cost(team[robot].Primitives, l.At[site], back.LengthM, true)
				likings[member][site], least[site] = rise, min(least[site], rise)
			}
		}
	}
	for member, liking := range likings {
		sensor := s.Robots[robots[member]].Calibration
		for site, rise := range liking {
			if liking[site] = math.Exp(-steepness * max(rise-least[site], 0)); mean != nil && (mean[site] < sensor.Min || mean[site] > sensor.Max) {
				liking[site] *= blindShare
			}
		}
		if slices.Min(liking) > 0.999 {
			likings[member] = nil
		}
	}
	return likings
}
