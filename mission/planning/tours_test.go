package planning_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fieldfuse/core/geo"
	"fieldfuse/core/gp"
	"fieldfuse/mission"
	"fieldfuse/mission/model"
	"fieldfuse/mission/planning"
	"fieldfuse/profiles"
)

// shareOf returns how many of a mission's samples pass a test.
func shareOf(s *mission.State, passes func(model.Sample) bool) float64 {
	return float64(len(slices.DeleteFunc(slices.Clone(s.Samples), func(sample model.Sample) bool { return !passes(sample) }))) / float64(len(s.Samples))
}

func TestObjectivesDrawSamplesToWhatIsAsked(t *testing.T) {
	_, whole := fly(t, 1, "plan.planner=tour")
	for objective, c := range map[string]struct {
		set    []string
		passes func(model.Sample) bool
	}{
		"peak":    {nil, func(s model.Sample) bool { return s.Value > 12 }},
		"contour": {[]string{"plan.threshold=6"}, func(s model.Sample) bool { return math.Abs(s.Value-6) < 1.5 }},
	} {
		_, aimed := fly(t, 1, append(c.set, "plan.planner=tour", "plan.objective="+objective)...)
		if got, usual := shareOf(aimed, c.passes), shareOf(whole, c.passes); got < 1.25*usual {
			t.Errorf("%s: %.2f of the samples are there, and %.2f without it", objective, got, usual)
		}
	}
}

func TestAPrimitiveChangesWhoGoesWhere(t *testing.T) {
	const hare = 1
	farthestM := func(overrides ...string) (metres float64) {
		profile, err := profiles.Load("demo", append(overrides, "robot.hare.budget_s=900", "robot.tortoise.speed_mps=6")...)
		if err != nil {
			t.Fatal(err)
		}
		tours, err := new(planning.Advisor).Tour(mission.NewState(profile, 1))
		if err != nil {
			t.Fatal(err)
		}
		for _, stop := range tours.Stops[hare] {
			metres += stop.DistanceTo(profile.Robots[hare].Home) / float64(len(tours.Stops[hare]))
		}
		return metres
	}
	if near, far := farthestM("robot.hare.primitives.speed=1", "plan.weights.speed=4", "robot.tortoise.primitives.speed=0"), farthestM("robot.hare.primitives.speed=-1", "robot.tortoise.primitives.speed=-0.1"); far < 1.5*near {
		t.Errorf("its stops are %.0f m out when far places are dear, and %.0f m when near ones are", near, far)
	}
}

func TestSilentAgentsKeepToTheirSharesOfTheTours(t *testing.T) {
	_, s := fly(t, 1, "plan.planner=tour", "plan.comms=silent", "plan.initial_samples=0")
	for robot, samples := range s.Data().ByRobot() {
		plan, near := s.Briefing.Team[robot].Plan, 0
		for _, sample := range samples {
			if plan[geo.NewNeighbours(plan).Nearest(sample.At)].DistanceTo(sample.At) < 1.5 {
				near++
			}
		}
		if len(plan) < 3 || near < len(samples)*8/10 || len(samples) < len(plan)*7/10 {
			t.Errorf("robot %d was briefed with %d stops, and took %d samples, %d of them near those", robot, len(plan), len(samples), near)
		}
	}
}

// BenchmarkReplan times a refit and new tours, for a team that has a plan and some samples.
func BenchmarkReplan(b *testing.B) {
	for _, c := range []struct{ robots, samples int }{{4, 100}, {32, 20_000}} {
		var text strings.Builder
		text.WriteString("[area]\ncoordinates = \"metres\"\n[field]\ntruth = \"builtin:jacksboro.asc\"\n")
		for robot := range c.robots {
			fmt.Fprintf(&text, "[[robot]]\nname = \"r%d\"\nhome = [%d, 10]\nspeed_mps = 2\ndwell_s = 20\nbudget_s = 3000\n", robot, 20+30*robot)
		}
		path := filepath.Join(b.TempDir(), "team.toml")
		if err := os.WriteFile(path, []byte(text.String()), 0o644); err != nil {
			b.Fatal(err)
		}
		profile, err := profiles.Load(path)
		if err != nil {
			b.Fatal(err)
		}
		s, advisor, random, read := mission.NewState(profile, 1), new(planning.Advisor), rand.New(rand.NewPCG(1, 1)), profile.Field.Truth.Reader()
		tours, _ := advisor.Tour(s)
		for robot, stops := range tours.Stops {
			s.Phase, s.Robots[robot].Tour = mission.Running, stops
		}
		for i := range c.samples {
			at := geo.Point{X: 1000 * random.Float64(), Y: 400 * random.Float64()}
			value, _ := read(at)
			s.Samples = append(s.Samples, model.Sample{Sample: gp.Sample{At: at, Value: value + 5*random.NormFloat64()}, Robot: i % c.robots})
		}
		b.Run(fmt.Sprintf("%d robots, %d samples", c.robots, c.samples), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				fit, _ := s.Data().Fit(new(s.Fit()))
				s.Fits = []model.Fit{fit}
				if tours, err := advisor.Tour(s); err != nil || len(tours.Stops[0]) == 0 {
					b.Fatal(err)
				}
			}
		})
	}
}
