package runner

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"fieldfuse/core/geo"
	"fieldfuse/core/gp"
	"fieldfuse/mission"
	"fieldfuse/mission/export"
	"fieldfuse/mission/fleet"
	"fieldfuse/mission/journal"
	"fieldfuse/mission/view"
	"fieldfuse/robotlink"
	"fieldfuse/robotlink/sim"
)

const loner = field + `polygon = [[-150, -150], [150, -150], [150, 150], [-150, 150]]
[[robot]]
name = "a"
home = [0, 0]
speed_mps = 4
dwell_s = 8
noise_sd = 0.1
budget_s = 400
power_w = 100
battery_wh = 20
swap_s = 30
`

var everyBuild = map[string][]string{
	"rover": nil, "boat": {"robot.kind=boat", "sim.wind_mps=[0.5,0]", "sim.accel_mps2=2"}, "copter": {"robot.kind=copter"},
	"px4": {"robot.kind=copter", "robot.firmware=px4"}, "plain": {"robot.protocol=plain"}, "ideal": {"sim.ideal=true"},
}

func (b *bench) untilSwapping() { b.runUntil(b.state.Robots[0].Swapping) }

// passForReal makes the engine take the robot for a real one, while the clock stays virtual.
func (b *bench) passForReal() { b.state.Robots[0].Link = "udp:14550" }

func TestEachSortieHasANewBatteryAndWholeBudgets(t *testing.T) {
	for name, build := range everyBuild {
		b := started(t, loner, append(build, "robot.sorties=3")...)
		b.finish()
		r := &b.state.Robots[0]
		summary, err := export.Mission(b.files.Folder, b.state, nil)
		b.must(err)
		if name != "boat" { // which stops only near its home
			b.wantSafe()
		}
		sum, sorties := summary.Robots[0], summary.Robots[0].Sorties
		if len(sorties) != 3 || sum.Samples != len(b.state.Samples) || r.Total().Wh < r.BatteryWh*0.9 || !sum.Home {
			t.Fatalf("%s: %+v\n%s", name, sum, b.log())
		}
		for i, sortie := range sorties {
			if sum.UsedS -= sortie.UsedS; sortie.Cause != mission.Spent || sortie.UsedS < 250 || sortie.UsedS > 340 || math.Abs(sortie.UsedWh-sortie.UsedS/36) > 0.3 ||
				i > 0 && sortie.LaunchedS < sorties[i-1].LaunchedS+sorties[i-1].UsedS+r.SwapS-1e-3 {
				t.Errorf("%s: sortie %d is %+v", name, i+1, sortie)
			}
		}
		if math.Abs(sum.UsedS) > 1e-6 {
			t.Errorf("%s: the total is out by %v s", name, sum.UsedS)
		}
	}
}

// A resume rests on both halves of this.
func TestSortiesReplayByApplyAndByOrdersAlone(t *testing.T) {
	for name, build := range everyBuild {
		profile, err := load(t, loner, build...)
		if err != nil {
			t.Fatal(err)
		}
		b := newBench(t, profile, 1)
		type call struct {
			nowS      float64
			order     *robotlink.Order
			telemetry robotlink.Telemetry
		}
		calls := []call{{}} // the poll that opened the mission
		b.fleet.Links[0] = tap{b.fleet.Links[0], func(nowS float64, order *robotlink.Order, t robotlink.Telemetry) {
			calls = append(calls, call{nowS, order, t})
		}}
		b.runUntil(b.state.Robots[0].Launched)
		b.must(b.instruct("a", mission.Sortie))
		b.finish()
		b.must(b.writer.Close())
		b.writer = nil
		stored, err := journal.Read(b.files.Folder)
		if b.must(err); len(b.state.Robots[0].Flown) != 1 || !reflect.DeepEqual(stored.State.Robots[0].Flights(), b.state.Robots[0].Flights()) {
			t.Errorf("%s: replayed %+v\n%s", name, stored.State.Robots[0].Flights(), b.log())
		}
		fresh, err := fleet.Open(profile, 1, 1)
		b.must(err)
		for i, c := range calls {
			if c.order != nil {
				fresh.Links[0].Send(c.nowS, *c.order)
			} else if got := fresh.Links[0].Poll(c.nowS); i > 0 && (got.At != c.telemetry.At || got.BatteryPct != c.telemetry.BatteryPct) {
				t.Fatalf("%s at %v s: %+v, want %+v", name, c.nowS, got, c.telemetry)
			}
		}
	}
}

// tap reports each order and poll of a link.
type tap struct {
	robotlink.Link
	see func(nowS float64, order *robotlink.Order, telemetry robotlink.Telemetry)
}

func (t tap) Send(nowS float64, order robotlink.Order) {
	t.see(nowS, &order, robotlink.Telemetry{})
	t.Link.Send(nowS, order)
}

func (t tap) Poll(nowS float64) robotlink.Telemetry {
	telemetry := t.Link.Poll(nowS)
	t.see(nowS, nil, telemetry)
	return telemetry
}

func TestARealBoatIsDisarmedAndRelaunchedOnlyOnTheOperatorsWord(t *testing.T) {
	b := started(t, loner, "robot.kind=boat")
	b.passForReal()
	b.must(b.instruct("a", mission.Sortie))
	b.wantRefusal(b.instruct("a", mission.Sortie), "already to go again")
	b.untilSwapping()
	if b.runFor(200); !b.telemetry[0].Armed || b.Snapshot().Robots[0].Outings.Next != mission.Disarm || b.Snapshot().Fusing {
		t.Fatalf("it should keep station:\n%s", b.log())
	}
	b.wantRefusal(b.handle(view.Order{Instruction: mission.Instruction{Robot: "a", Command: mission.Command{Verb: mission.Sortie, Step: mission.Book}}}), "ask again")
	b.must(b.instruct("a", mission.Sortie))
	b.runFor(10)
	b.wantRefusal(b.instruct("a", mission.Sortie), "new battery: none is seen")
	b.runUntil(func() bool { return b.telemetry[0].UptimeS < 30 })
	b.wantRefusal(b.instruct("a", mission.Sortie), "is not ready")
	if b.runFor(200); b.telemetry[0].Armed || b.Snapshot().Robots[0].Outings.Next != mission.Relaunch {
		t.Fatalf("it should wait disarmed: %+v\n%s", b.Snapshot().Robots[0].Checks, b.log())
	}
	b.fleet.Simulated[0].Suffer(sim.Outage, true)
	b.runFor(5)
	b.wantRefusal(b.instruct("a", mission.Sortie), "heartbeat")
	b.fleet.Simulated[0].Suffer(sim.Outage, false)
	b.runFor(10)
	b.must(b.set("a", "budget_s", 300))
	b.must(b.instruct("a", mission.Sortie))
	b.finish()
	b.wantSafe()
	if flights := b.state.Robots[0].Flights(); flights[0].Budget.S != 400 || flights[1].Budget.S != 300 || flights[1].Used.Samples == 0 {
		t.Errorf("%+v", flights)
	}
	b.wantRefusal(b.instruct("a", mission.Sortie), "--from")
}

func TestNoWaitForASortieIsEndless(t *testing.T) {
	for name, end := range map[string]func(*bench) error{
		"nobody comes": func(*bench) error { return nil },
		"recall":       func(b *bench) error { return b.instruct("a", mission.Recall) },
		"finish":       func(b *bench) error { return b.handle(view.Order{Control: view.Finish}) },
		"abandon":      func(b *bench) error { return b.instruct("", mission.Abandon) },
	} {
		for _, moment := range []func(*mission.Robot) bool{(*mission.Robot).Swapping, func(r *mission.Robot) bool { return r.Doing(robotlink.Park) }} {
			b := started(t, loner, "robot.sorties=3", "robot.kind=copter", "plan.planner=random")
			b.passForReal()
			b.runUntil(func() bool { return moment(&b.state.Robots[0]) })
			sinceS := b.clock.missionS()
			b.must(end(b))
			b.finish()
			b.wantLog("no further sortie")
			if waitedS := b.state.TS - sinceS; b.state.Robots[0].Flown != nil || b.state.Phase != mission.Finished || waitedS > 1000 || (waitedS > 60) != (name == "nobody comes") {
				t.Errorf("%s: waited %v s\n%s", name, waitedS, b.log())
			}
		}
	}
}

func TestAHoldKeepsASimulatedRobotFromGoingAgain(t *testing.T) {
	b := started(t, loner, "robot.sorties=2")
	b.untilSwapping()
	b.must(b.instruct("", mission.Hold))
	if b.runFor(200); !b.state.Robots[0].Swapping() {
		t.Fatal(b.log())
	}
	b.must(b.instruct("", mission.Resume))
	b.finish()
	b.wantLog("going out again")
}

func TestNoSortieFollowsOnceTheWorkIsDone(t *testing.T) {
	b := started(t, loner, "robot.sorties=5", "plan.stop_samples=25")
	if b.finish(); len(b.state.Samples) != 25 || len(b.state.Robots[0].Flown) > 2 {
		t.Error(b.log())
	}
}

func TestASilentMissionHasOneSortie(t *testing.T) {
	b := started(t, loner, "plan.comms=silent")
	b.wantRefusal(b.instruct("a", mission.Sortie), "a silent mission has no more")
	_, err := load(t, loner, "plan.comms=silent", "robot.sorties=2")
	b.wantRefusal(err, `needs plan.comms = "live"`)
}

// gapM is the root mean square distance from the loner's ground to the nearest sample.
func gapM(samples ...[]gp.Sample) float64 {
	places, total := gp.Places(slices.Concat(samples...)), 0.0
	neighbours, probes := geo.NewNeighbours(places), geo.GridOver(geo.BoundsOf(geo.Point{}).Pad(150), 10).Centres(func(geo.Point) bool { return true })
	for _, probe := range probes {
		total += math.Pow(places[neighbours.Nearest(probe)].DistanceTo(probe), 2)
	}
	return math.Sqrt(total / float64(len(probes)))
}

func TestLaterSortiesAndMissionsGoWhereTheFirstDidNot(t *testing.T) {
	fly := func(earlier []gp.Sample, overrides ...string) []gp.Sample {
		profile, err := load(t, loner, append(overrides, "sim.ideal=true")...)
		if err != nil {
			t.Fatal(err)
		}
		profile.Earlier = earlier
		s, err := Rehearse(profile, 1)
		if err != nil {
			t.Fatal(err)
		}
		return s.Data().ByRobot()[0]
	}
	for _, planner := range []string{"plan.planner=tour", "plan.planner=lawnmower"} {
		for _, comms := range []string{"plan.comms=live", "plan.comms=silent"} {
			// Without the first mission's samples, a second with its seed would repeat them all.
			first := fly(nil, planner, comms)
			second, neighbours := fly(first, planner, comms), geo.NewNeighbours(gp.Places(first))
			repeats := slices.DeleteFunc(slices.Clone(second), func(s gp.Sample) bool { return first[neighbours.Nearest(s.At)].At.DistanceTo(s.At) > 15 })
			if len(repeats) > len(second)/10 || gapM(first, second) > 0.85*gapM(first) {
				t.Errorf("%s, %s: %d of %d samples are repeats, and gaps go from %.0f to %.0f m", planner, comms, len(repeats), len(second), gapM(first), gapM(first, second))
			}
		}
		once, twice := gapM(fly(nil, planner)), gapM(fly(nil, planner, "robot.sorties=2"))
		if twice > 0.7*once {
			t.Errorf("%s: one sortie leaves gaps of %.0f m, and two of %.0f m", planner, once, twice)
		}
	}
}
