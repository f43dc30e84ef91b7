package plan

import "slices"

// nearby shows a planner only the sites within a radius of the robot, as in line 16 of RC-DAS. A
// robot with none that near looks farther, rather than go home with budget left.
type nearby struct {
	Planner
	radiusM float64
}

func (n nearby) Next(s *Situation, robot int) (Choice, bool) {
	near := *s
	near.Robots = slices.Clone(s.Robots)
	r := &near.Robots[robot]
	r.Open = slices.Clone(r.Open)
	for site := range r.Open {
		r.Open[site] = r.Open[site] && r.TravelM[site] <= n.radiusM
	}
	if choice, ok := n.Planner.Next(&near, robot); ok {
		return choice, true
	}
	return n.Planner.Next(s, robot)
}
