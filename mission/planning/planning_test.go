package planning

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"

	"fieldfuse/core/geo"
	"fieldfuse/core/gp"
	"fieldfuse/core/plan"
	"fieldfuse/mission"
	"fieldfuse/mission/model"
	"fieldfuse/profiles"
)

// midMission returns the demo, of 10,000 cells, with some samples fitted and one robot waiting.
// Its second result adds a sample and moves that robot there.
func midMission(t testing.TB, planner string, samples int) (*mission.State, func(*mission.State)) {
	profile, err := profiles.Load("demo", "plan.planner="+planner, "robot.budget_s=1e6")
	if err != nil {
		t.Fatal(err)
	}
	s, truth, random := mission.NewState(profile, 1), profile.Field.Truth.Reader(), rand.New(rand.NewPCG(1, 1))
	add := func(s *mission.State) {
		at := geo.Point{X: 500 * random.Float64(), Y: 1000 * random.Float64()}
		value, _ := truth(at)
		s.Samples = append(s.Samples, model.Sample{Sample: gp.Sample{At: at, Value: value}, Robot: len(s.Samples) % 3})
		s.Robots[0].At = at
	}
	for range samples {
		add(s)
	}
	fit, err := s.Data().Fit(nil)
	if err != nil {
		t.Fatal(err)
	}
	s.Fits, s.Robots[0].Order.ID = []model.Fit{fit}, 1
	s.Robots[1].Goal, s.Robots[2].Goal = &mission.Goal{At: geo.Point{X: 900, Y: 900}}, &mission.Goal{At: geo.Point{X: 900, Y: 100}}
	return s, add
}

func TestWhatAnAdvisorRemembersChangesNoAnswer(t *testing.T) {
	for _, planner := range plan.Names() {
		s, add := midMission(t, planner, 20)
		if s.Profile.Field.Truth != nil {
			t.Fatal("a planner could see the truth")
		}
		var kept Advisor
		for range 10 {
			add(s)
			got, _ := kept.Propose(s)
			if want, err := new(Advisor).Propose(s); err != nil || len(got) != 1 || !reflect.DeepEqual(got, want) {
				t.Fatalf("%s: got %+v, want %+v, %v", planner, got, want, err)
			}
		}
	}
}

// BenchmarkSampleToGoal times the usual plan, and the first after new hyperparameters. The runner
// does the latter's extra work as soon as a fit ends, before any robot waits on it.
func BenchmarkSampleToGoal(b *testing.B) {
	for _, samples := range []int{500, 5000} {
		for _, refitted := range []bool{false, true} {
			b.Run(fmt.Sprintf("samples=%d/refitted=%t", samples, refitted), func(b *testing.B) {
				s, add := midMission(b, "ucb", samples-1)
				var advisor Advisor
				_, _ = advisor.Propose(s)
				before := advisor.beliefs.kept[pooled]
				for b.Loop() {
					if advisor.beliefs.kept[pooled] = before; refitted {
						clear(advisor.beliefs.kept)
					}
					next := s.Copy()
					add(next)
					if proposals, err := advisor.Propose(next); err != nil || proposals[0].Goal == nil {
						b.Fatal(proposals, err)
					}
				}
			})
		}
	}
}
