package plan

import (
	"testing"

	"fieldfuse/core/geo"
	"fieldfuse/core/gp"
	"fieldfuse/core/partition"
)

type fixedBeliefs Belief

func (b fixedBeliefs) Own(int) Belief { return Belief(b) }
func (b fixedBeliefs) Pooled() Belief { return Belief(b) }

// line has sites at 10, 20, 40 and 90 m, and robots at 0 and 100 m.
func line() *Situation {
	s := &Situation{
		Sites: []geo.Point{{X: 10}, {X: 20}, {X: 40}, {X: 90}}, SizeM: 100, Weights: partition.PaperWeights,
		Beliefs: fixedBeliefs{Prediction: gp.Prediction{Mean: []float64{2, 0, 0, 0}, Var: []float64{0.1, 0.7, 0.8, 1}}},
	}
	for _, at := range []geo.Point{{}, {X: 100}} {
		robot := Robot{Primitives: partition.Primitives{Speed: 1, Battery: 1}, At: at, Working: true, Started: true}
		for _, site := range s.Sites {
			robot.TravelM, robot.Open = append(robot.TravelM, at.DistanceTo(site)), append(robot.Open, true)
		}
		s.Robots = append(s.Robots, robot)
	}
	return s
}

func TestChoices(t *testing.T) {
	for name, c := range map[string]struct {
		planner  string
		settings Settings
		change   func(*Situation)
		want     int
	}{
		"full-das takes the most entropy": {"full-das", Settings{}, nil, 3},
		"rc-das trades it for distance":   {"rc-das", Settings{Alpha: 0.75}, nil, 1},
		"a radius hides far sites":        {"full-das", Settings{RadiusM: 25}, nil, 1},
		"but not all of them":             {"full-das", Settings{RadiusM: 5}, nil, 3},
		"a full budget buys entropy":      {"rc-das", Settings{AlphaFromBudget: true}, func(s *Situation) { s.Robots[0].BudgetLeft = 1 }, 3},
		"a spent one keeps near":          {"rc-das", Settings{Alpha: 1, AlphaFromBudget: true}, nil, 0},
		"random follows its luck":         {"random", Settings{}, func(s *Situation) { s.Luck = 0.6 }, 2},
		"ucb explores its own cell":       {"ucb", Settings{Beta: 50}, nil, 2},
		"a small beta seeks the peak":     {"ucb", Settings{Beta: 1}, nil, 0},
		"a robot that is done owns none":  {"ucb", Settings{Beta: 50}, func(s *Situation) { s.Robots[1].Working = false }, 3},
		"an empty cell is no reason to stop": {
			"ucb", Settings{Beta: 50}, func(s *Situation) { s.Robots[0].Open = []bool{false, false, false, true} }, 3,
		},
	} {
		s := line()
		if c.change != nil {
			c.change(s)
		}
		if got, ok := New(c.planner, c.settings).Next(s, 0); !ok || got.Site != c.want {
			t.Errorf("%s: %+v, want site %d", name, got, c.want)
		}
	}
}

func TestNoOpenSiteGivesNoChoice(t *testing.T) {
	for _, name := range Names() {
		for _, started := range []bool{false, true} {
			s := line()
			s.Robots[0].Open, s.Robots[0].Started = make([]bool, 4), started
			if got, ok := New(name, Settings{}).Next(s, 0); ok {
				t.Errorf("%s chose %+v", name, got)
			}
		}
	}
}
