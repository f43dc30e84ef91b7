package runner

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"fieldfuse/core/geo"
	"fieldfuse/mission"
	"fieldfuse/mission/export"
	"fieldfuse/mission/journal"
	"fieldfuse/mission/view"
	"fieldfuse/profiles"
)

const (
	walker = "[[robot]]\nname = \"w\"\nhome = [10, 10]\nspeed_mps = 5\nbudget_s = 300\n"
	meadow = field + "polygon = [[0, 0], [200, 0], [200, 200], [0, 200]]\n" + walker
	canal  = field + "polygon = [[0, 0], [400, 0], [400, 40], [0, 40]]\n" + walker
)

func (b *bench) command(robot string, command mission.Command) error {
	return b.handle(view.Order{Instruction: mission.Instruction{Robot: robot, Command: command}})
}

func (b *bench) addZone(x, y, radiusM float64) error {
	return b.command("", mission.Command{Verb: mission.Mark, Mark: &profiles.Mark{Centre: geo.Point{X: x, Y: y}, RadiusM: radiusM, Zone: true}})
}

func (b *bench) sendTo(x, y float64) error {
	return b.command("w", mission.Command{Verb: mission.Send, To: &geo.Point{X: x, Y: y}})
}

func (b *bench) wantRefusal(err error, reason string) {
	b.t.Helper()
	if err == nil || !strings.Contains(err.Error(), reason) {
		b.t.Errorf("got %v, and want a refusal with %q", err, reason)
	}
}

// wantOutOf checks that once a robot is outside a circle after some time, it stays outside.
func (b *bench) wantOutOf(centre geo.Point, radiusM, fromS float64) {
	b.t.Helper()
	for _, track := range b.state.Tracks {
		left := false
		for i, fix := range track[1:] {
			if left && (geo.Segment{From: track[i].At, To: fix.At}).DistanceTo(centre) < radiusM {
				b.t.Fatalf("a robot is in the zone at %v, at %.1f s\n%s", fix.At, fix.TS, b.log())
			}
			left = left || fix.TS >= fromS && fix.At.DistanceTo(centre) > radiusM
		}
	}
}

func TestASentRobotGoesRoundANewZoneAndOnWithItsTour(t *testing.T) {
	b := started(t, meadow)
	b.runFor(5)
	b.must(b.sendTo(180, 181))
	b.runFor(5)
	b.must(b.addZone(110, 110, 40))
	b.wantLog("rerouted")
	b.finish()
	b.wantSafe()
	b.wantOutOf(geo.Point{X: 110, Y: 110}, 40, 0)
	if i := slices.Index(b.state.Visited, geo.Point{X: 180, Y: 181}); i < 0 || len(b.state.Visited) < i+5 {
		t.Errorf("the place is visit %d of %d", i, len(b.state.Visited))
	}
	b.must(b.writer.Close())
	b.writer = nil
	stored, err := journal.Read(b.config.Folder)
	b.must(err)
	if !reflect.DeepEqual(stored.State.Ground.Zones(), b.state.Ground.Zones()) || !reflect.DeepEqual(stored.State.Robots, b.state.Robots) {
		t.Error("the replay differs")
	}
	_, err = export.Mission(b.config.Folder, stored.State, nil)
	b.must(err)
	if report, _ := os.ReadFile(filepath.Join(b.config.Folder, "report.html")); !strings.Contains(string(report), "added a zone, of radius 40 m") {
		t.Error("the report lacks the zone")
	}
}

func TestUnsafeOrdersAtTheCursorAreRefused(t *testing.T) {
	b := started(t, canal, "plan.planner=ucb", "robot.budget_m=800")
	b.wantRefusal(b.sendTo(399, 20), "budget_m does not allow it")
	b.wantRefusal(b.sendTo(100, 60), "no legal route")
	b.wantRefusal(b.addZone(15, 15, 10), "hold the home of w")
	b.wantRefusal(b.addZone(100, 20, -1), "the radius is -1")
	b.wantRefusal(b.addZone(100, 2000, 10), "far from the area")
	b.wantRefusal(b.instruct("", mission.Mark), "needs a centre")
	b.wantRefusal(b.instruct("", mission.Unmark), "has been added")
	b.wantRefusal(b.instruct("w", mission.Reroute), "not an order")
	b.must(b.sendTo(340, 10))
	b.runUntil(func() bool { return b.state.Robots[0].At.X > 330 })
	b.wantRefusal(b.addZone(200, 20, 30), "cut w off")
	b.must(b.instruct("w", mission.Hold))
	b.wantRefusal(b.sendTo(300, 10), "is held")
	b.runUntil(func() bool { return b.state.Robots[0].Homing != nil })
	b.wantRefusal(b.addZone(280, 0, 35), "could not get home round that zone")
	b.wantRefusal(b.sendTo(300, 10), "on its way home")
	b.must(b.addZone(390, 30, 5)) // behind it
	b.finish()
	b.wantSafe()
}

func TestRandomZonesAndErrandsBreakNothing(t *testing.T) {
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 1))
		b := started(t, meadow, "plan.planner="+[]string{"tour", "random", "ucb", "rc-das"}[seed%4], "robot.kind="+string(profiles.Kinds[seed%3]))
		var addedS []float64
		for b.runFor(20); !b.state.Phase.Over(); b.runFor(10 + 30*random.Float64()) {
			at := b.state.Robots[0].At.Add(geo.Polar(50*random.Float64(), 7*random.Float64()))
			if random.IntN(3) == 0 {
				_ = b.sendTo(at.X, at.Y)
			} else if b.addZone(at.X, at.Y, 5+15*random.Float64()) == nil {
				addedS = append(addedS, b.state.TS)
			}
		}
		b.wantSafe()
		for i, mark := range b.state.Marks {
			// A robot in a later zone that overlaps this one may leave through either.
			if !slices.ContainsFunc(b.state.Marks, func(m profiles.Mark) bool {
				return m != mark && m.Centre.DistanceTo(mark.Centre) < m.RadiusM+mark.RadiusM+1
			}) {
				b.wantOutOf(mark.Centre, mark.RadiusM, addedS[i]+1)
			}
		}
		if len(addedS) == 0 {
			t.Errorf("seed %d: no zone was taken", seed)
		}
	}
}

func TestMarksFromSetupReachSilentAgents(t *testing.T) {
	near := func(focused bool) (samples int) {
		profile, err := load(t, meadow, "plan.comms=silent")
		if err != nil {
			t.Fatal(err)
		}
		b, corner := newBench(t, profile, 1), geo.Point{X: 160, Y: 160}
		b.must(b.addZone(80, 80, 40))
		b.must(b.addZone(160, 160, 45))
		b.must(b.instruct("", mission.Unmark))
		if focused {
			b.must(b.command("", mission.Command{Verb: mission.Mark, Mark: &profiles.Mark{Centre: corner, RadiusM: 40, Weight: 100}}))
		}
		b.runUntil(func() bool { return b.state.Briefing != nil })
		b.wantRefusal(b.addZone(20, 150, 5), "silent")
		b.wantRefusal(b.sendTo(20, 150), "silent")
		b.finish()
		if b.wantOutOf(geo.Point{X: 80, Y: 80}, 40, 0); !slices.Equal(b.agents[0].State().Marks, b.state.Marks) {
			t.Errorf("the agent has %v", b.agents[0].State().Marks)
		}
		for _, sample := range b.state.Samples {
			if sample.At.DistanceTo(corner) < 40 {
				samples++
			}
		}
		return samples
	}
	if plain, focused := near(false), near(true); focused < 2*plain || focused == 0 {
		t.Errorf("the focus has %d samples, against %d without it", focused, plain)
	}
}
