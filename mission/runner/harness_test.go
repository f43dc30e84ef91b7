package runner

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"fieldfuse/mission"
	"fieldfuse/mission/view"
	"fieldfuse/profiles"
)

// field is the start of a profile: rolling ground from −500 to 500 m each way.
const field = "[field]\ntruth = \"hills.asc\"\n[area]\ncoordinates = \"metres\"\ncell_m = 10\n"

func load(t testing.TB, text string, overrides ...string) (*profiles.Profile, error) {
	t.Helper()
	var grid strings.Builder
	grid.WriteString("ncols 20\nnrows 20\nxllcorner -500\nyllcorner -500\ncellsize 50\n")
	for cell := range 400 {
		fmt.Fprintf(&grid, "%.2f ", 20+5*math.Sin(float64(cell%20)/2)+float64(cell/20))
	}
	folder := t.TempDir()
	for name, text := range map[string]string{"hills.asc": grid.String(), "p.toml": text} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return profiles.Load(filepath.Join(folder, "p.toml"), overrides...)
}

// bench drives a runner's loop by hand, so that a test can act at exact moments of simulated time.
type bench struct {
	*Runner
	t     testing.TB
	timer *time.Timer
}

func newBench(t testing.TB, profile *profiles.Profile, seed uint64) *bench {
	t.Helper()
	r, err := New(Config{Profile: profile, Seed: seed, Folder: t.TempDir(), Speed: view.MaxSpeed, AutoStart: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if r.writer != nil {
			_ = r.writer.Close()
		}
	})
	return &bench{r, t, time.NewTimer(0)}
}

func started(t testing.TB, text string, overrides ...string) *bench {
	t.Helper()
	profile, err := load(t, text, overrides...)
	if err != nil {
		t.Fatal(err)
	}
	b := newBench(t, profile, 1)
	b.runUntil(func() bool { return b.state.Phase == mission.Running })
	return b
}

// runUntil also stops when the mission is over.
func (b *bench) runUntil(done func() bool) {
	b.t.Helper()
	for !b.state.Phase.Over() && !done() {
		if err := b.autoStart(); err != nil {
			b.t.Fatal(err)
		}
		if b.clock.nowS > 1e6 {
			b.t.Fatalf("the mission hangs:\n%s", b.log())
		}
		b.work.start(b.state)
		b.wait(b.timer)
	}
}

func (b *bench) runFor(seconds float64) {
	b.t.Helper()
	untilS := b.clock.nowS + seconds
	b.runUntil(func() bool { return b.clock.nowS >= untilS })
}

func (b *bench) finish() { b.runUntil(func() bool { return false }) }

func (b *bench) instruct(robot string, verb mission.Verb) error {
	return b.handle(view.Order{Instruction: mission.Instruction{Robot: robot, Command: mission.Command{Verb: verb}}})
}

func (b *bench) set(robot string, setting profiles.Setting, value float64) error {
	return b.handle(view.Order{Instruction: mission.Instruction{Robot: robot, Command: mission.Command{Verb: mission.Set, Setting: setting, Value: value}}})
}

func (b *bench) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *bench) log() string {
	var text strings.Builder
	for _, entry := range b.state.Log {
		fmt.Fprintf(&text, "%.2f %d %s\n", entry.TS, entry.Robot, entry.Text)
	}
	return text.String()
}

func (b *bench) wantLog(text string) {
	b.t.Helper()
	if !strings.Contains(b.log(), text) {
		b.t.Fatalf("the log lacks %q:\n%s", text, b.log())
	}
}

// wantSafe checks from the tracks alone that each robot came home from each sortie within its budgets
// and, but for its leg from a home ashore, stayed on ground that is open to it.
func (b *bench) wantSafe() {
	b.t.Helper()
	for robot, track := range b.state.Tracks {
		for _, flight := range slices.Backward(b.state.Robots[robot].Flights()) {
			first := slices.IndexFunc(track, func(fix mission.Fix) bool { return fix.TS >= flight.FromTS })
			b.wantSafeSortie(robot, flight, track[first:])
			track = track[:first]
		}
	}
}

func (b *bench) wantSafeSortie(i int, flight mission.Flight, track []mission.Fix) {
	b.t.Helper()
	robot := b.state.Robots[i].Robot
	robot.Budget = flight.Budget
	base, _ := b.state.Base(i)
	region, last := b.state.Profile.Ground.RegionFor(robot.Kind), track[len(track)-1]
	used, launched := profiles.Amounts{S: last.TS - flight.FromTS}, b.state.Robots[i].Launched() || flight.FromTS < b.state.Robots[i].SortieTS
	if launched {
		used.Wh = robot.PowerW * (used.S - 1) / 3600
	}
	for _, sample := range b.state.Samples {
		if sample.Robot == i && sample.TS >= flight.FromTS && sample.TS <= last.TS {
			used.Samples++
		}
	}
	for j, fix := range track[1:] {
		from := track[j].At
		used.M += from.DistanceTo(fix.At)
		for share := 0.0; share <= 1; share += 0.125 {
			p := from.Towards(fix.At, share)
			onHomeLeg := p.DistanceTo(base.Home)+p.DistanceTo(base.Gate) < base.Home.DistanceTo(base.Gate)+0.05
			if region.Excludes(p) || !region.Contains(p) && !onHomeLeg {
				b.t.Fatalf("%s is at %v at %.2f s\n%s", robot.Name, p, fix.TS, b.log())
			}
		}
	}
	heldAtHome := !launched && used.M == 0
	if budget, broken := used.Exceeds(robot.Usable()); broken && !heldAtHome {
		b.t.Fatalf("%s broke %s: used %+v of %+v\n%s", robot.Name, budget, used, robot.Usable(), b.log())
	}
	if last.At.DistanceTo(robot.Home) > 0.05 || b.state.Phase != mission.Finished {
		b.t.Fatalf("%s ends at %v, and the mission is %s\n%s", robot.Name, last.At, b.state.Phase, b.log())
	}
}
