package plan

import (
	"fmt"
	"math"
)

func init() {
	register("rc-das", func(s Settings) Planner { return das{s.Alpha, s.AlphaFromBudget} })
	register("full-das", func(Settings) Planner { return das{alpha: 1} })
}

// das is RC-DAS (Tiwari, Jeong and Chong 2018, algorithm 1): each robot, by its own expert, goes
// to the site with the greatest α·H − (1−α)·ln(distance), where H is the entropy of a reading.
// With α = 1 it is full-DAS.
type das struct {
	alpha      float64
	fromBudget bool
}

func (d das) Next(s *Situation, robot int) (Choice, bool) {
	r := s.Robots[robot]
	if !r.Started {
		return startApart(s, robot)
	}
	if d.fromBudget {
		d.alpha = r.BudgetLeft
	}
	belief := s.Beliefs.Own(robot)
	entropy := func(site int) float64 { return math.Log(2*math.Pi*math.E*(belief.Var[site]+belief.NoiseVar)) / 2 }
	site, ok := best(r.Open, func(site int) float64 {
		return d.alpha*entropy(site) - (1-d.alpha)*math.Log(max(r.TravelM[site], 1e-3))
	})
	if !ok {
		return Choice{}, false
	}
	return Choice{site, fmt.Sprintf("%s off, entropy %.2f", distanceText(r.TravelM[site]), entropy(site))}, true
}
