package planning

import (
	"cmp"
	"math"
	"slices"

	"fieldfuse/core/geo"
	"fieldfuse/core/plan"
	"fieldfuse/mission"
	"fieldfuse/profiles"
)

// part is an onboard agent's share of a silent mission. It follows from the briefing alone.
type part struct {
	briefing *mission.Briefing
	// mate is the robot's place in the briefing's team.
	mate int
}

// partOf fails for a mission that is not an agent's.
func partOf(s *mission.State) (part, bool) {
	if s.Briefing == nil || s.Profile.Plan.Silent {
		return part{}, false
	}
	mate := slices.IndexFunc(s.Briefing.Team, func(m mission.Mate) bool { return m.Name == s.Robots[0].Name })
	return part{s.Briefing, mate}, mate >= 0
}

// start returns the place that the robot is to sample first, if it was given one.
func (p part) start() (geo.Point, bool) {
	if places := p.briefing.Team[p.mate].Plan; len(places) > 0 {
		return places[0], true
	}
	return geo.Point{}, false
}

// share deals out a count of samples that is for the whole team. Shares are even, but what one
// robot's budget_samples forbids goes to the others.
func (p part) share(total int) (share int) {
	team := p.briefing.Team
	most := func(mate int) int { return int(cmp.Or(team[mate].Budget.Samples, profiles.MaxSamples)) }
	order := make([]int, len(team))
	for mate := range order {
		order[mate] = mate
	}
	slices.SortStableFunc(order, func(a, b int) int { return most(a) - most(b) })
	for dealt, mate := range order[:slices.Index(order, p.mate)+1] {
		share = min(most(mate), int(math.Ceil(float64(total)/float64(len(team)-dealt))))
		total -= share
	}
	return share
}

// cell marks the robot's sites in the partition with every mate at its start. Each agent works out
// the same partition, so it has no cost that depends on a prediction. A robot with no start has no
// cell in the others' eyes, and takes every site for its own.
func (p part) cell(s *mission.State, l *lattice) []bool {
	if l.cellOf == p {
		return l.cell
	}
	ground := s.Profile.Ground
	team := plan.Situation{Sites: l.At, SizeM: s.Profile.Area.Bounds.SizeM(), Weights: p.briefing.Weights}
	team.Terrain.InZones = ground.InZones
	for _, mate := range p.briefing.Team {
		member := plan.Robot{Primitives: mate.Primitives}
		if len(mate.Plan) > 0 && slices.Contains(profiles.Kinds, mate.Kind) {
			if base, err := ground.Base(profiles.Robot{Kind: mate.Kind, Home: mate.Plan[0]}); err == nil {
				member.At, member.Working, member.TravelM = mate.Plan[0], true, lengths(l.tripsFrom(base, mate.Plan[0]))
			}
		}
		team.Robots = append(team.Robots, member)
	}
	l.cellOf, l.cell = p, slices.Repeat([]bool{true}, len(l.At))
	if team.Robots[p.mate].Working {
		l.cell = team.Cell(p.mate)
	}
	return l.cell
}
