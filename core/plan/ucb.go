package plan

import (
	"fmt"
	"math"
	"slices"

	"fieldfuse/core/partition"
)

func init() { register("ucb", func(s Settings) Planner { return ucb{s.Beta} }) }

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
	p = partition.Partition{Weights: s.Weights, SizeM: s.SizeM, Terrain: s.Terrain}
	for i, r := range s.Robots {
		if r.Working {
			p.Members, robots = append(p.Members, partition.Member{Primitives: r.Primitives, At: r.At}), append(robots, i)
		}
	}
	return p, robots
}

// Cell marks the sites that belong to a working robot.
func (s *Situation) Cell(robot int) []bool {
	if fixed := s.Robots[robot].Cell; fixed != nil {
		return fixed
	}
	cells, robots := s.Partition()
	mine := make([]bool, len(s.Sites))
	for site, at := range s.Sites {
		mine[site] = robot == robots[cells.Owner(at, func(member int) (float64, bool) {
			r := &s.Robots[robots[member]]
			if math.IsInf(r.TravelM[site], 1) {
				return r.At.DistanceTo(at), false
			}
			return r.TravelM[site], true
		})]
	}
	return mine
}

func (s *Situation) openInCell(robot int) []bool {
	open := slices.Clone(s.Robots[robot].Open)
	for site, mine := range s.Cell(robot) {
		open[site] = open[site] && mine
	}
	return open
}
