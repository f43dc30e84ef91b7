package planning

import (
	"fmt"
	"math"
	"slices"

	"fieldfuse/core/geo"
	"fieldfuse/core/gp"
	"fieldfuse/core/plan"
	"fieldfuse/core/tour"
	"fieldfuse/mission"
)

// ToursDue reports whether a mission that follows tours needs new ones.
func ToursDue(s *mission.State) bool {
	switch last := s.Tours; {
	case !plan.FollowsTours(s.Profile.Plan.Planner) || s.Profile.Plan.Silent && s.Briefing != nil:
		return false
	case last == nil || last.Premises != s.Premises:
		return true
	case s.Profile.Plan.Planner == plan.Lawnmower:
		return false
	}
	const timesInAMission = 40
	planned, done := 0, 0
	for robot, stops := range s.Tours.Stops {
		planned, done = planned+len(stops), done+len(stops)-len(s.Robots[robot].Tour)
	}
	return len(s.Samples) > s.Tours.Samples && done*timesInAMission >= planned-done+len(s.Visited)
}

// ToursComeFirst reports whether the next goals should wait for tours that are due: before anybody
// has set out, or when a robot with nothing planned would otherwise be sent home.
func ToursComeFirst(s *mission.State) bool {
	return !slices.ContainsFunc(s.Robots, func(r mission.Robot) bool { return r.Launched() }) ||
		s.Tours != nil && s.Tours.Premises != s.Premises && slices.ContainsFunc(s.Robots, func(r mission.Robot) bool { return r.Waiting() && len(r.Tour) == 0 })
}

// Tour plans the rest of every working robot's mission.
func (a *Advisor) Tour(s *mission.State) (*mission.Tours, error) {
	tours := &mission.Tours{Stops: make([][]geo.Point, len(s.Robots)), Premises: s.Premises, Samples: len(s.Samples)}
	problem, robots, err := a.problem(s)
	if err != nil || len(robots) == 0 {
		return tours, err
	}
	layOut := tour.Improve
	if s.Profile.Plan.Planner == plan.Lawnmower {
		layOut = tour.Lawnmower
	}
	stops := layOut(problem)
	for member, robot := range robots {
		tours.Stops[robot] = stops[member]
	}
	return tours, nil
}

// problem also returns which robot each of the problem's is.
func (a *Advisor) problem(s *mission.State) (p *tour.Problem, robots []int, err error) {
	a.prepare(s)
	l, fit := a.lattice, s.Fit()
	samples := s.Data().Without(fit.LeftOut).InOrder()
	p = &tour.Problem{Sites: l.Sites, Hyper: fit.Pooled, Known: slices.Clip(samples), Closed: make([]bool, len(l.At)), Seed: s.Seed}
	for _, place := range slices.Concat(s.Blanks, promised(s)) {
		p.Known = append(p.Known, gp.Sample{At: place})
	}
	if l.Stations {
		for _, place := range slices.Concat(s.Visited, promised(s)) {
			p.Closed[l.Nearest(place)] = true
		}
	}
	for robot := range s.Robots {
		if !s.Robots[robot].Working() {
			continue
		}
		member, err := a.tourist(s, robot)
		if err != nil {
			return nil, nil, err
		}
		p.Robots, robots = append(p.Robots, member), append(robots, robot)
	}
	if len(robots) > 0 {
		a.appraise(s, p, robots, samples)
	}
	return p, robots, nil
}

// promised returns the places that will be sampled whatever is planned now: the goals under way,
// and for an agent its teammates' tours.
func promised(s *mission.State) (places []geo.Point) {
	for i := range s.Robots {
		if goal := s.Robots[i].Goal; goal != nil {
			places = append(places, goal.At)
		}
	}
	if part, isAgent := partOf(s); isAgent {
		for i, mate := range part.briefing.Team {
			if i != part.mate {
				places = append(places, mate.Plan...)
			}
		}
	}
	return places
}

func (a *Advisor) tourist(s *mission.State, robot int) (tour.Robot, error) {
	r, l := &s.Robots[robot], a.lattice
	base, err := s.Base(robot)
	if err != nil {
		return tour.Robot{}, fmt.Errorf("the home of %s %w", r.Name, err)
	}
	member := tour.Robot{Start: r.At, Home: r.Home, Roads: l.roadsFor(r.Kind), EveryM: r.SampleEveryM, Tour: r.Tour}
	if s.Phase == mission.Setup {
		member.Tour = nil // so that the plan depends on the settings, and not on how they were reached
	}
	if r.Goal != nil {
		member.Start = r.Goal.At
	}
	home, _ := base.RouteHome(member.Start)
	member.Direct = tour.WayOf(s.Profile.Frame.TripAlong(member.Start, home))
	for site, out := range l.tripsOut(robot, base, member.Start) {
		member.Out, member.Back = append(member.Out, tour.WayOf(out)), append(member.Back, tour.WayOf(l.tripsBack(base)[site]))
	}
	for _, place := range r.Avoid {
		member.Out[l.Nearest(place)] = tour.NoWay
	}
	rates := s.Rates(robot)
	member.PerMS, member.PerLegS, member.PerStopS = rates.PerMS, rates.PerLegS, rates.PerStopS
	member.LeftS, member.LeftM, member.LeftSamples = rates.Left.S, rates.Left.M, rates.Left.Samples
	if target := s.Profile.Plan.StopSamples; target > 0 {
		member.LeftSamples = min(member.LeftSamples, math.Ceil(float64(teamShare(s, target)-len(s.Samples))/float64(len(s.Robots))))
	}
	return member, nil
}

// twinFor returns a place just beyond a robot's last sample, if one is due. Samples that are evenly
// spread cannot tell a sensor's noise from fine detail; a few close pairs can, for no travel.
func twinFor(s *mission.State, robot int) []geo.Point {
	const twins, everyStops, leastStops, shareOfLeg = 3, 4, 30, 0.03
	r, team, rank := &s.Robots[robot], len(s.Robots), robot
	if part, isAgent := partOf(s); isAgent {
		team, rank = len(part.briefing.Team), part.mate
	}
	taken := int(r.Used.Samples)
	if s.Profile.Plan.Planner != plan.Tour || len(s.Profile.Area.Stations) > 0 || r.SampleEveryM > 0 || len(s.Profile.Earlier) > 0 ||
		taken%everyStops != 2 || taken/everyStops*team+rank >= twins || len(r.Tour) == 0 || (taken+len(r.Tour))*team < leastStops {
		return nil
	}
	return []geo.Point{r.At.Towards(r.Tour[0], shareOfLeg)}
}

// nextOnTour returns the first of a robot's stops that it can still take and get home from.
func nextOnTour(s *mission.State, robot int, proposed mission.Proposals) (goal geo.Point, reason string, ok bool) {
	r, tariff, occupied := &s.Robots[robot], s.Tariff(robot), occupiedFor(s, robot, proposed)
	base, _ := s.Base(robot) // situation has checked it
	routes, canLeave := base.RoutesFrom(r.At)
	twin := twinFor(s, robot)
	for i, stop := range slices.Concat(twin, r.Tour) {
		place, isClear := base.Place(stop)
		if !canLeave || !isClear || slices.Contains(r.Avoid, stop) || slices.Contains(s.Visited[max(len(s.Visited)-4*len(s.Robots), 0):], stop) ||
			slices.ContainsFunc(s.Robots, func(other mission.Robot) bool { return other.Goal != nil && other.Goal.At == stop }) ||
			slices.ContainsFunc(occupied, func(p geo.Point) bool { return p.DistanceTo(stop) < s.Profile.Area.SeparationM }) {
			continue
		}
		out, canGo := routes.Trip(place)
		back, canReturn := base.TripHome(place)
		if _, refused := tariff.Refuses(out, back); canGo && canReturn && !refused {
			if i < len(twin) {
				return stop, "beside its last sample, to tell noise from rough ground", true
			}
			return stop, fmt.Sprintf("next on its tour, with %d to follow", len(twin)+len(r.Tour)-i-1), true
		}
	}
	return goal, "", false
}
