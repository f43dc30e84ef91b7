// Package planning puts a mission's state to a planner and brings back proposals. It is slow work,
// and runs beside the engine on a copy of the state, which holds no truth.
package planning

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"fieldfuse/core/geo"
	"fieldfuse/core/partition"
	"fieldfuse/core/plan"
	"fieldfuse/mission"
)

// Advisor plans for one mission. What it remembers only saves time: its answers depend on the
// state alone. One goroutine at a time may use it.
type Advisor struct {
	lattice *lattice
	beliefs beliefs
}

// Propose finds a goal for each robot that is waiting. With none waiting, it brings its forecasts
// up to date, so that the next answer is quick.
func (a *Advisor) Propose(s *mission.State) (mission.Proposals, error) {
	situation, err := a.situation(s)
	if err != nil {
		return nil, err
	}
	a.beliefs.update(s, a.lattice)
	situation.Beliefs, situation.Terrain = &a.beliefs, a.terrain(s, &a.beliefs)
	taken := make([]bool, len(situation.Sites))
	for _, place := range slices.Concat(s.Visited, a.beliefs.pending) {
		taken[a.lattice.Nearest(place)] = true
	}
	var proposals mission.Proposals
	for robot := range s.Robots {
		if !s.Robots[robot].Waiting() {
			continue
		}
		member := &situation.Robots[robot]
		if reason := cmp.Or(enoughSamples(s, len(a.beliefs.pending)), a.goodEnough(s, member.Cell)); reason != "" {
			proposals = append(proposals, mission.Proposal{Robot: robot, Reason: reason, Done: true})
			continue
		}
		if goal, reason, ok := nextOnTour(s, robot, proposals); ok && !startsAtRandom(s, len(a.beliefs.pending)) {
			taken[a.lattice.Nearest(goal)], a.beliefs.pending = true, append(a.beliefs.pending, goal)
			proposals = append(proposals, mission.Proposal{Robot: robot, Goal: &goal, Reason: reason})
			continue
		}
		a.addTravel(s, situation)
		base, _ := s.Base(robot) // situation has checked it
		var whyNone string
		member.Open, whyNone = a.openSites(s, robot, base, a.closedTo(s, robot, taken, proposals))
		situation.Luck = luck(s, robot)
		choice, ok := plannerFor(s, robot, len(a.beliefs.pending)).Next(situation, robot)
		if !ok {
			if member.Working = false; s.Profile.Plan.Planner == plan.Lawnmower && member.Started {
				whyNone = "its lanes are done"
			}
			proposals = append(proposals, mission.Proposal{Robot: robot, Reason: whyNone, Done: whyNone == nowhereLeft && !slices.Contains(member.Open, true)})
			continue
		}
		// The robots that follow plan around this choice.
		goal := situation.Sites[choice.Site]
		taken[choice.Site], a.beliefs.pending = true, append(a.beliefs.pending, goal)
		member.At, member.TravelM = goal, lengths(a.lattice.tripsOut(robot, base, goal))
		proposals = append(proposals, mission.Proposal{Robot: robot, Goal: &goal, Reason: choice.Reason})
	}
	if proposals == nil {
		a.beliefs.warm()
	}
	return proposals, nil
}

func startsAtRandom(s *mission.State, pending int) bool {
	return len(s.Visited)+pending < teamShare(s, s.Profile.Plan.InitialSamples)
}

// plannerFor returns the profile's planner, once the briefed and the random first goals are behind.
func plannerFor(s *mission.State, robot, pending int) plan.Planner {
	if part, isAgent := partOf(s); isAgent && !s.Robots[robot].Launched() {
		if start, ok := part.start(); ok {
			return plan.Toward(start)
		}
	}
	settings := s.Profile.Plan
	if startsAtRandom(s, pending) {
		return plan.New("random", plan.Settings{})
	}
	return plan.New(settings.Planner, settings.Settings)
}

// terrain has a prediction only if a primitive needs one, and there are samples.
func (a *Advisor) terrain(s *mission.State, b *beliefs) partition.Terrain {
	if !s.Weights.Uses(partition.BySensor) || b.data().Empty() {
		return a.lattice.terrain(s, nil)
	}
	return a.lattice.terrain(s, b.forecast(pooled).Prediction().Mean)
}

// luck draws from a stream of its own for each robot and sample.
func luck(s *mission.State, robot int) float64 {
	const planningStreams = 1 << 63 // apart from the simulator's
	place := robot
	if part, isAgent := partOf(s); isAgent {
		place = part.mate
	}
	return rand.New(rand.NewPCG(s.Seed, planningStreams|uint64(place)<<32|uint64(s.Robots[robot].Total().Samples))).Float64()
}

func (a *Advisor) prepare(s *mission.State) {
	if within := inReach(s); a.lattice == nil || a.lattice.within != within || a.lattice.ground != s.Ground {
		a.lattice, a.beliefs = newLattice(s, within), beliefs{}
	}
}

func (a *Advisor) situation(s *mission.State) (*plan.Situation, error) {
	a.prepare(s)
	situation := &plan.Situation{Sites: a.lattice.At, SizeM: s.Profile.Area.Bounds.SizeM(), Weights: s.Weights}
	situation.Terrain.InZones = s.Ground.InZones
	for robot := range s.Robots {
		r := &s.Robots[robot]
		member := plan.Robot{Primitives: r.Primitives, At: r.At, Working: r.Working(), Started: r.Launched()}
		_, spent := r.Used.Tightest(r.Usable())
		if member.BudgetLeft = max(1-spent, 0); r.Goal != nil {
			member.At = r.Goal.At
		}
		if _, err := s.Base(robot); err != nil && member.Working {
			return nil, fmt.Errorf("the home of %s %w", r.Name, err)
		}
		situation.Robots = append(situation.Robots, member)
	}
	if part, isAgent := partOf(s); isAgent {
		situation.Robots[0].Cell = part.cell(s, a.lattice)
	}
	return situation, nil
}

// addTravel routes each working robot to every site, which a goal that is next on a tour does not need.
func (a *Advisor) addTravel(s *mission.State, situation *plan.Situation) {
	for robot := range situation.Robots {
		if member := &situation.Robots[robot]; member.Working && member.TravelM == nil {
			base, _ := s.Base(robot) // situation has checked it
			member.TravelM = lengths(a.lattice.tripsOut(robot, base, member.At))
		}
	}
}

func lengths(trips []geo.Trip) []float64 {
	metres := make([]float64, len(trips))
	for i, trip := range trips {
		metres[i] = trip.LengthM
	}
	return metres
}

// closedTo adds to the taken sites those that one robot has failed to reach, or that are too near
// where another will be.
func (a *Advisor) closedTo(s *mission.State, robot int, taken []bool, proposed mission.Proposals) []bool {
	closed := slices.Clone(taken)
	for _, place := range s.Robots[robot].Avoid {
		closed[a.lattice.Nearest(place)] = true
	}
	for _, place := range occupiedFor(s, robot, proposed) {
		for site, at := range a.lattice.At {
			closed[site] = closed[site] || at.DistanceTo(place) < s.Profile.Area.SeparationM
		}
	}
	return closed
}

func occupiedFor(s *mission.State, robot int, proposed mission.Proposals) []geo.Point {
	occupied := s.Occupied(robot)
	for _, proposal := range proposed {
		if proposal.Goal != nil && occupied != nil {
			occupied = append(occupied, *proposal.Goal)
		}
	}
	return occupied
}

const nowhereLeft = "no place that it can reach is left to sample"

// openSites marks the sites that the engine would accept, and says why there are none if so.
func (a *Advisor) openSites(s *mission.State, robot int, base *geo.Base, taken []bool) (open []bool, whyNone string) {
	outs, backs := a.lattice.tripsOut(robot, base, s.Robots[robot].At), a.lattice.tripsBack(base)
	tariff, nearestM := s.Tariff(robot), math.Inf(1)
	open, whyNone = make([]bool, len(taken)), nowhereLeft
	for site := range open {
		roundM := outs[site].LengthM + backs[site].LengthM
		if taken[site] || math.IsInf(roundM, 1) {
			continue
		}
		budget, refused := tariff.Refuses(outs[site], backs[site])
		if open[site] = !refused; refused && roundM < nearestM {
			nearestM, whyNone = roundM, string(budget)+" allows no further sample"
			if !s.Robots[robot].Launched() {
				whyNone = string(budget) + " is too small to reach any place and return"
			}
		}
	}
	return open, whyNone
}

// Owners returns the robot whose cell holds each point, or partition.Nobody. The points need not
// be sites: each borrows the detour of the nearest one.
func (a *Advisor) Owners(s *mission.State, points []geo.Point) ([]int, error) {
	situation, err := a.situation(s)
	if err != nil {
		return nil, err
	}
	a.addTravel(s, situation)
	var fresh beliefs // a replay may have gone back, which kept forecasts cannot
	fresh.update(s, a.lattice)
	situation.Terrain = a.terrain(s, &fresh)
	cells, robots := situation.Partition()
	regions, places := make([]geo.Region, len(robots)), make([][]*geo.Place, len(robots))
	for member, robot := range robots {
		base, _ := s.Base(robot) // situation has checked it
		regions[member], places[member] = base.Region(), a.lattice.placesFor(base.Router)
	}
	owners := make([]int, len(points))
	for i, point := range points {
		site := a.lattice.Nearest(point)
		reach := func(member int) (float64, bool) {
			r := &situation.Robots[robots[member]]
			straightM, allowed := r.At.DistanceTo(point), regions[member].Contains(point)
			if math.IsInf(r.TravelM[site], 1) {
				return straightM, allowed && places[member][site] == nil
			}
			return straightM + r.TravelM[site] - r.At.DistanceTo(situation.Sites[site]), allowed
		}
		owners[i] = partition.Nobody
		if member := cells.Owner(point, reach); member != partition.Nobody {
			if _, possible := reach(member); possible {
				owners[i] = robots[member]
			}
		}
	}
	return owners, nil
}
