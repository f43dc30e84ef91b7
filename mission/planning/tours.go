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

// Tour plans the rest of every working robot's sortie, and all those to follow, together.
func (a *Advisor) Tour(s *mission.State) (*mission.Tours, error) {
	tours := &mission.Tours{Stops: make([][]geo.Point, len(s.Robots)), Premises: s.Premises, Samples: len(s.Samples)}
	problem, outings, err := a.problem(s)
	if err != nil || len(outings) == 0 {
		return tours, err
	}
	layOut := tour.Improve
	if s.Profile.Plan.Planner == plan.Lawnmower {
		layOut = tour.Lawnmower
	}
	stops := layOut(problem)
	for member, o := range outings {
		if !o.later {
			tours.Stops[o.robot] = stops[member]
			continue
		}
		if tours.Later == nil {
			tours.Later = make([][][]geo.Point, len(s.Robots))
		}
		tours.Later[o.robot] = append(tours.Later[o.robot], stops[member])
	}
	return tours, nil
}

// outing is one sortie of one robot, which a tour problem takes for a robot of its own.
type outing struct {
	robot int
	later bool
	// state has the robot as it is, or will be when that sortie begins.
	state *mission.State
}

// outingsOf leaves out the later sorties of a mission that may stop before it needs them.
func outingsOf(s *mission.State) (outings []outing) {
	mayStop := s.Profile.Plan.StopSamples > 0 || s.Profile.Plan.StopError > 0
	for robot := range s.Robots {
		if s.Robots[robot].Working() {
			outings = append(outings, outing{robot, false, s})
		}
		for then := s; then.Robots[robot].Owed > 0 && !mayStop; {
			then = then.Copy()
			then.Robots[robot] = then.Robots[robot].Afresh(s.TS)
			outings = append(outings, outing{robot, true, then})
		}
	}
	return outings
}

// problem also returns which outing each of the problem's robots is.
func (a *Advisor) problem(s *mission.State) (p *tour.Problem, outings []outing, err error) {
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
	var robots []int
	for _, o := range outingsOf(s) {
		member, err := a.tourist(o)
		switch {
		case err == nil:
			p.Robots, robots, outings = append(p.Robots, member), append(robots, o.robot), append(outings, o)
		case !o.later: // a later one is its own preflight's to refuse
			return nil, nil, err
		}
	}
	if len(robots) > 0 {
		a.appraise(s, p, robots, samples)
	}
	return p, outings, nil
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

func (a *Advisor) tourist(o outing) (tour.Robot, error) {
	s, robot := o.state, o.robot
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
	memo := robot
	if o.later {
		memo += len(s.Robots) // trips from its home are kept apart from those from where it is
	}
	for site, out := range l.tripsOut(memo, base, member.Start) {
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
	taken := int(r.Total().Samples)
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
			if following := len(twin) + len(r.Tour) - i - 1; following > 0 {
				return stop, fmt.Sprintf("next on its tour, with %d to follow", following), true
			}
			return stop, "the last on its tour", true
		}
	}
	return goal, "", false
}
