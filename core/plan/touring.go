package plan

import "fmt"

// These planners lay out whole routes in advance, in package tour.
const (
	Tour      = "tour"
	Lawnmower = "lawnmower"
)

// FollowsTours reports whether a planner is asked for a goal only when a robot's tour has run out.
func FollowsTours(name string) bool { return name == Tour || name == Lawnmower }

func init() {
	register(Tour, func(Settings) Planner { return gleaner{} })
	register(Lawnmower, func(Settings) Planner { return finisher{} })
}

// gleaner spends what a tour has left over, on the most variance for the distance.
type gleaner struct{}

func (gleaner) Next(s *Situation, robot int) (Choice, bool) {
	r, belief := s.Robots[robot], s.Beliefs.Pooled()
	site, ok := best(r.Open, func(site int) float64 { return belief.Var[site] / (r.TravelM[site] + s.SizeM/10) })
	if !ok {
		return Choice{}, false
	}
	return Choice{site, fmt.Sprintf("%s off, with budget to spare", distanceText(r.TravelM[site]))}, true
}

// finisher sends a robot home once its lanes are done. One that was given none still takes a sample, if it can.
type finisher struct{}

func (finisher) Next(s *Situation, robot int) (Choice, bool) {
	if s.Robots[robot].Started {
		return Choice{}, false
	}
	return gleaner{}.Next(s, robot)
}
