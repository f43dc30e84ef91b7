package planning

import (
	"slices"
	"strings"
	"testing"

	"fieldfuse/core/geo"
	"fieldfuse/core/gp"
	"fieldfuse/mission"
	"fieldfuse/mission/model"
	"fieldfuse/profiles"
)

// agents returns the state of each robot of the wifi team, briefed to start at its home.
func agents(t *testing.T, overrides ...string) (states []*mission.State) {
	profile, err := profiles.Load("wifi", append([]string{"plan.initial_samples=0", "robot.budget_s=1e5"}, overrides...)...)
	if err != nil {
		t.Fatal(err)
	}
	briefing := &mission.Briefing{Weights: profile.Plan.Weights}
	for i, r := range profile.Robots {
		briefing.Team = append(briefing.Team, mission.Mate{Name: r.Name, Kind: r.Kind, Budget: r.Budget, Primitives: r.Primitives, Plan: []geo.Point{r.Home}})
		own := *profile
		own.Robots = slices.Clone(profile.Robots[i : i+1])
		own.Robots[0].Home = geo.Point{X: 4}
		states = append(states, mission.NewState(&own, 1))
		states[i].Briefing = briefing
	}
	return states
}

// step takes a sample at the agent's next goal.
func step(t *testing.T, a *Advisor, s *mission.State) mission.Proposal {
	proposals, err := a.Propose(s)
	if err != nil || len(proposals) != 1 {
		t.Fatal(proposals, err)
	}
	if goal, r := proposals[0].Goal, &s.Robots[0]; goal != nil {
		s.Samples, s.Visited = append(s.Samples, model.Sample{Sample: gp.Sample{At: *goal, Value: goal.X}}), append(s.Visited, *goal)
		r.At, r.Order.ID, r.Used.Samples = *goal, 1, r.Used.Samples+1
	}
	return proposals[0]
}

func TestAgentsStartAsBriefedAndKeepToCellsThatTileTheArea(t *testing.T) {
	profile, _ := profiles.Load("wifi", "robot.budget_s=1e5")
	console := mission.NewState(profile, 1) // whose robots stand at the starts
	for mate, s := range agents(t) {
		var a Advisor
		if first := step(t, &a, s); first.Goal.DistanceTo(profile.Robots[mate].Home) > 0.3 {
			t.Errorf("agent %d starts at %v", mate, *first.Goal)
		}
		for range 25 {
			step(t, &a, s)
		}
		owners, err := new(Advisor).Owners(console, s.Visited)
		if err != nil || slices.ContainsFunc(owners, func(owner int) bool { return owner != mate }) {
			t.Errorf("agent %d sampled in the cells of %v, %v", mate, owners, err)
		}
		for site, mine := range a.lattice.cell {
			if mine {
				s.Visited = append(s.Visited, a.lattice.At[site])
			}
		}
		if next := step(t, &a, s); next.Goal == nil || !strings.Contains(next.Reason, "within reach") {
			t.Errorf("with its cell done, agent %d has %+v", mate, next)
		}
	}
}

func TestAgentsShareTheSampleCounts(t *testing.T) {
	var samples, random []int
	for _, s := range agents(t, "plan.stop_samples=17", "plan.initial_samples=7", "robot.uav.budget_samples=2") {
		var a Advisor
		drawn := 0
		for next := step(t, &a, s); next.Goal != nil; next = step(t, &a, s) {
			drawn += strings.Count(next.Reason, "at random")
		}
		samples, random = append(samples, len(s.Samples)), append(random, drawn)
	}
	// Each one's briefed start is among the initial samples.
	if !slices.Equal(samples, []int{8, 7, 2}) || !slices.Equal(random, []int{2, 1, 1}) {
		t.Errorf("they took %v samples, %v at random", samples, random)
	}
}
