package plan

import (
	"fmt"
	"math"
	"slices"

	"fieldfuse/core/partition"
)

// ucb sends each robot to the site in its own cell with the greatest μ + β·σ² (Shi et al. 2020,
// equation 10), by the pooled model.
type ucb struct{ beta float64 }

func (u ucb) Next(s *Situation, robot int) (Choice, bool) {
	r := s.Robots[robot]
	if !r.Started {
		return startApart(s, robot)
	}
	allowed, where := s.openInCell(robot), "in its cell"
	if !slices.Contains(allowed, true) {
		// Better to help a teammate than to go home with budget left.
		allowed, where = r.Open, "within reach"
	}
	belief := s.Beliefs.Pooled()
	site, ok := best(allowed, func(site int) float64 { return belief.Mean[site] + u.beta*belief.Var[site] })
	if !ok {
		return Choice{}, false
	}
	return Choice{site, fmt.Sprintf("%s off, best bound %s", distanceText(r.TravelM[site]), where)}, true
}

// Partition returns the partition between the working robots, and which robot each member is.
func (s *Situation) Partition() (p partition.Partition, robots []int) {
	p = partition.Partition{Weights: s.Weights, SizeM: s.SizeM}
	for i, r := range s.Robots {
		if r.Working {
			p.Members, robots = append(p.Members, partition.Member{Primitives: r.Primitives, At: r.At}), append(robots, i)
		}
	}
	return p, robots
}

func (s *Situation) openInCell(robot int) []bool {
	cells, robots := s.Partition()
	mine := slices.Clone(s.Robots[robot].Open)
	for site, open := range mine {
		mine[site] = open && robot == robots[cells.Owner(s.Sites[site], func(member int) (float64, bool) {
			r := &s.Robots[robots[member]]
			if math.IsInf(r.TravelM[site], 1) {
				return r.At.DistanceTo(s.Sites[site]), false
			}
			return r.TravelM[site], true
		})]
	}
	return mine
}
