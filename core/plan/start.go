package plan

import (
	"cmp"
	"math"
	"slices"

	"fieldfuse/core/geo"
)

// startApart picks a first site, before there is anything to learn from. Robots that share a home
// and a prior would all choose the same one. So the sites in a robot's range are cut by direction
// into a wedge for each working robot, and it starts part of the way out along its own.
func startApart(s *Situation, robot int) (Choice, bool) {
	r := s.Robots[robot]
	var open []geo.Point
	var centre geo.Point
	for site, isOpen := range r.Open {
		if isOpen {
			open = append(open, s.Sites[site])
			centre = centre.Add(s.Sites[site])
		}
	}
	if len(open) == 0 {
		return Choice{}, false
	}
	ahead := centre.Scale(1 / float64(len(open))).Sub(r.At)
	bearing := func(p geo.Point) float64 { return math.Atan2(ahead.Cross(p.Sub(r.At)), ahead.Dot(p.Sub(r.At))) }
	slices.SortStableFunc(open, func(a, b geo.Point) int { return cmp.Compare(bearing(a), bearing(b)) })

	rank, team := 0, 0
	for i, other := range s.Robots {
		if other.Working {
			team++
			if i < robot {
				rank++
			}
		}
	}
	from := rank * len(open) / team
	wedge := open[from:max((rank+1)*len(open)/team, from+1)]
	var middle geo.Point
	for _, p := range wedge {
		middle = middle.Add(p.Scale(1 / float64(len(wedge))))
	}
	target := r.At.Towards(middle, 0.4+0.4*s.Luck)
	nearest, _ := Toward(target).Next(s, robot)
	return Choice{nearest.Site, "starting apart from the others"}, true
}

// Toward is a planner that goes to the open site nearest a place that was agreed beforehand.
type Toward geo.Point

// Next implements Planner.
func (place Toward) Next(s *Situation, robot int) (Choice, bool) {
	site, ok := best(s.Robots[robot].Open, func(site int) float64 { return -geo.Point(place).DistanceTo(s.Sites[site]) })
	return Choice{site, "starting where it was briefed to"}, ok
}
