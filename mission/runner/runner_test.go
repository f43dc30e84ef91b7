package runner

import (
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"fieldfuse/core/geo"
	"fieldfuse/mission"
	"fieldfuse/mission/journal"
	"fieldfuse/profiles"
	"fieldfuse/robotlink/sim"
)

const pair = field + `
[[area.zone]]
circle = { centre = [0, 0], radius_m = 150 }
[[robot]]
name = "a"
home = [0, -400]
speed_mps = 5
dwell_s = 5
noise_sd = 0.5
budget_s = 1500
[[robot]]
name = "b"
kind = "copter"
home = [100, -400]
speed_mps = 10
budget_s = 900
`

func TestHeldRobotWaitsUntilItsBudgetSendsItHome(t *testing.T) {
	b := started(t, pair)
	b.runFor(200)
	b.must(b.instruct("a", mission.Hold))
	b.runFor(1)
	heldAt := b.telemetry[0].At
	if b.runFor(300); b.telemetry[0].At != heldAt || b.state.Robots[1].Used.S < 500 {
		t.Fatalf("a moved from %v to %v, or b stopped", heldAt, b.telemetry[0].At)
	}
	b.finish()
	b.wantLog("turning home: budget_s is just enough to get back")
	b.wantSafe()
	if usedS := b.state.Robots[0].Used.S; usedS < 0.85*1500-15 {
		t.Errorf("it gave up waiting early, and was home at %v s", usedS)
	}
}

func TestRecallCanBeHeldAndCancelled(t *testing.T) {
	b := started(t, pair)
	b.runFor(300)
	b.must(b.instruct("a", mission.Recall))
	b.runFor(3)
	b.must(b.instruct("", mission.Hold))
	b.runFor(3)
	b.must(b.instruct("", mission.Resume))
	if b.state.Robots[0].Homing == nil {
		t.Fatal("lifting the hold also cancelled the recall")
	}
	b.must(b.instruct("a", mission.Resume))
	before := b.state.Robots[0].Used.Samples
	if b.finish(); b.state.Robots[0].Used.Samples == before {
		t.Error("it took no more samples")
	}
	b.wantSafe()
}

func TestBudgetChangesInMidMission(t *testing.T) {
	b := started(t, pair)
	b.runFor(300)
	if err := b.set("a", profiles.BudgetS, 310); err == nil || !strings.Contains(err.Error(), "needs budget_s of at least") {
		t.Errorf("a budget that cannot be kept: %v", err)
	}
	if b.set("a", profiles.BudgetS, 0) == nil || b.set("a", profiles.PrimitiveSpeed, 2) == nil {
		t.Error("a robot was left with no budget, or a primitive out of range")
	}
	b.must(b.set("a", profiles.BudgetS, 700))
	b.runUntil(func() bool { return b.state.Robots[0].Homing != nil })
	b.must(b.set("a", profiles.BudgetS, 2500))
	b.finish()
	if b.wantSafe(); b.state.Robots[0].Used.S < 1800 {
		t.Errorf("the raised budget went unused:\n%s", b.log())
	}
}

func TestLowBatteryOverridesTheBudgets(t *testing.T) {
	b := started(t, pair, "robot.a.battery_wh=10")
	b.finish()
	b.wantLog("battery")
	if b.wantSafe(); b.state.Robots[0].BatteryPct < 8 || b.state.Robots[0].BatteryPct > 30 {
		t.Errorf("it came home with %v%%", b.state.Robots[0].BatteryPct)
	}
}

func TestRobotWithTooSmallABudgetStaysHome(t *testing.T) {
	b := started(t, pair, "robot.a.budget_s=5")
	b.finish()
	b.wantLog("budget_s is too small to reach any place and return")
	if b.wantSafe(); b.state.Robots[0].Launched() || len(b.state.Samples) == 0 {
		t.Error("a was launched, or b did no work")
	}
}

func TestEngineRefusesWhatAPlannerShouldNotPropose(t *testing.T) {
	b := started(t, pair, "robot.a.budget_m=900")
	for goal, want := range map[geo.Point]string{{}: "no legal route", {X: 600}: "no legal route", {Y: 400}: "budget_m does not allow it"} {
		state := mission.NewState(b.config.Profile, 1)
		state.Phase = mission.Running
		records, _ := mission.Decide(state, mission.Event{Telemetry: b.telemetry, Input: mission.Proposals{{Goal: &goal}}})
		if last := records[len(records)-1]; last.Dropped == nil || !strings.Contains(last.Dropped.Reason, want) {
			t.Errorf("goal %v: %+v", goal, last)
		}
		if state.N != 0 || state.Robots[0].Setbacks != 0 {
			t.Error("Decide changed the state")
		}
	}
}

func TestPlannerThatPanicsBringsRobotsHome(t *testing.T) {
	b := started(t, pair)
	b.runFor(200)
	b.runUntil(func() bool { return !b.work.busy() })
	b.state.Profile.Plan.Planner = "no such planner"
	b.finish()
	b.wantLog("planning failed, so the last good map and plan stand")
	b.wantSafe()
}

func TestOneSeedGivesOneResultOnAnyCoresAndReplays(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var states []*mission.State
	for _, cores := range []int{1, 4} {
		runtime.GOMAXPROCS(cores)
		b := started(t, pair)
		b.finish()
		b.must(b.writer.Close())
		b.writer = nil
		stored, err := journal.Read(b.files.Folder)
		b.must(err)
		states = append(states, b.state, stored.State)
	}
	for i, state := range states {
		if state.Profile, state.Ground = nil, nil; !reflect.DeepEqual(state, states[0]) || len(state.Samples) < 10 {
			t.Errorf("state %d differs from the first", i)
		}
	}
}

func TestIdealRobotsAgreeWithTheSimulator(t *testing.T) {
	var states []*mission.State
	for _, ideal := range []string{"sim.ideal=false", "sim.ideal=true"} {
		b := started(t, pair[:strings.LastIndex(pair, "[[robot]]")], ideal, "plan.planner=ucb", "robot.kind=copter", "robot.budget_s=9000", "robot.budget_samples=8", "robot.noise_sd=0")
		b.finish()
		b.wantSafe()
		states = append(states, b.state)
	}
	wired, ideal := states[0], states[1]
	for i, want := range wired.Samples {
		if got := ideal.Samples[i]; got.At.DistanceTo(want.At) > 0.02 || math.Abs(got.Value-want.Value) > 0.01 {
			t.Errorf("sample %d: %+v, but %+v over MAVLink", i, got, want)
		}
	}
	if got, want := ideal.Robots[0].Used, wired.Robots[0].Used; math.Abs(got.S/want.S-1) > 0.02 || math.Abs(got.M/want.M-1) > 0.001 {
		t.Errorf("used %+v, but %+v over MAVLink", got, want)
	}
}

func TestAGoalNotReachedInTimePassesToAnother(t *testing.T) {
	b := started(t, strings.NewReplacer(`comms = "silent"`, "", "range_m = 80", "").Replace(silentTeam), "robot.budget_s=9000")
	b.runFor(5)
	goal := b.state.Robots[0].Goal.At
	// It creeps on, so it is never taken for stuck.
	for bogged := true; b.state.Robots[0].Avoid == nil && b.state.TS < 2000; bogged = !bogged {
		b.fleet.Simulated[0].Suffer(sim.Bogged, bogged)
		b.runFor(map[bool]float64{true: 10, false: 0.25}[bogged])
	}
	b.wantLog("did not get there in time")
	if !slices.Equal(b.state.Robots[0].Avoid, []geo.Point{goal}) || slices.Contains(b.state.Visited, goal) {
		t.Errorf("it avoids %v, and its goal was %v", b.state.Robots[0].Avoid, goal)
	}
}
