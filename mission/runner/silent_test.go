package runner

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"fieldfuse/core/geo"
	"fieldfuse/mission"
	"fieldfuse/mission/fleet"
	"fieldfuse/mission/journal"
	"fieldfuse/mission/view"
	"fieldfuse/profiles"
	"fieldfuse/robotlink/sim"
)

const silentTeam = field + `
[[area.zone]]
circle = { centre = [0, 0], radius_m = 60 }
[plan]
comms = "silent"
[sim]
range_m = 80
[[robot]]
name = "a"
home = [0, -300]
speed_mps = 5
noise_sd = 0.1
budget_s = 900
[[robot]]
name = "b"
kind = "boat"
home = [20, -300]
speed_mps = 4
noise_sd = 0.1
budget_s = 900
[[robot]]
name = "c"
kind = "copter"
home = [-20, -300]
speed_mps = 10
noise_sd = 0.1
budget_s = 500
`

func (b *bench) activity(robot int) view.Activity { return b.Snapshot().Robots[robot].Activity }

func TestSilentRobotsWorkOutOfRangeAndHandOver(t *testing.T) {
	for _, overrides := range [][]string{
		{"plan.planner=ucb"}, {"plan.planner=rc-das", "sim.loss_pct=30", "sim.baud=57600", "sim.latency_s=0.2"},
		{"sim.shared_link=true", "robot.firmware=px4"},
	} {
		b := started(t, silentTeam, overrides...)
		b.runUntil(func() bool { return b.activity(0) == view.Away && b.state.TS > 30 })
		if why := b.Snapshot().Robots[0].Why; !strings.HasPrefix(why, "due 12:4") || len(b.state.Samples) > 0 {
			t.Errorf("%v: %q, with %d samples known", overrides, why, len(b.state.Samples))
		}
		if b.set("a", profiles.BudgetS, 2000) == nil {
			t.Error("a budget was changed after launch")
		}
		b.finish()
		b.wantSafe()
		for robot, samples := range b.state.Data().ByRobot() {
			if own := b.agents[robot].State().Data().InOrder(); len(samples) < 3 || !slices.Equal(samples, own) {
				t.Errorf("%v: robot %d handed over %d of %d samples\n%s", overrides, robot, len(samples), len(own), b.log())
			}
		}
	}
}

func TestASilentRobotsPathDoesNotDependOnItsTeammates(t *testing.T) {
	for _, planner := range []string{"tour", "ucb", "rc-das"} {
		whole, failing := started(t, silentTeam, "plan.planner="+planner), started(t, silentTeam, "plan.planner="+planner)
		whole.finish()
		failing.runFor(30)
		failing.fleet.Simulated[1].Suffer(sim.Bogged, true)
		failing.fleet.Simulated[2].Suffer(sim.Reboot, true)
		failing.runUntil(func() bool { return failing.activity(1) == view.Overdue })
		failing.finish()
		if len(whole.state.Tracks[0]) < 500 || !slices.Equal(whole.state.Tracks[0], failing.state.Tracks[0]) {
			t.Errorf("%s: the tracks differ", planner)
		}
		failing.wantLog("overdue")
		failing.wantLog("its part of the map is missing")
		if s := failing.state; s.Phase != mission.Interrupted || !s.Fused() || len(s.Samples) != len(whole.state.Data().ByRobot()[0]) {
			t.Errorf("%s: %s with %d samples\n%s", planner, s.Phase, len(s.Samples), failing.log())
		}
	}
}

func TestHoldAndRecallReachAnAgentOnlyInRange(t *testing.T) {
	b := started(t, silentTeam)
	b.runFor(5)
	b.must(b.instruct("a", mission.Hold))
	b.runFor(3)
	heldAt := b.fleet.Simulated[0].Truth().At
	if b.runFor(30); b.fleet.Simulated[0].Truth().At != heldAt || heldAt == b.state.Robots[0].Home {
		t.Fatalf("it was not held on its way\n%s", b.log())
	}
	b.must(b.instruct("a", mission.Resume))
	b.runUntil(func() bool { return b.activity(0) == view.Away })
	b.must(b.instruct("a", mission.Recall))
	if b.runFor(5); b.agents[0].State().Robots[0].Homing != nil {
		t.Error("a recall reached a robot out of range")
	}
	b.finish()
	b.wantSafe()
	b.wantLog("once it is in range")

	b = started(t, strings.Replace(silentTeam, "range_m = 80", "", 1))
	b.runFor(100)
	b.must(b.instruct("", mission.Recall))
	b.finish()
	if b.wantSafe(); b.state.TS > 300 || b.state.Robots[0].Homing.Cause != mission.Recalled {
		t.Errorf("the recall took until %g s\n%s", b.state.TS, b.log())
	}
}

func TestALaunchThatIsNotConfirmedIsWithdrawn(t *testing.T) {
	b := started(t, silentTeam)
	b.fleet.Simulated[0].Suffer(sim.Outage, true)
	b.runFor(100)
	b.fleet.Simulated[0].Suffer(sim.Outage, false)
	if b.finish(); b.fleet.Simulated[0].Truth().OdometerM > 0 || b.state.Phase != mission.Finished {
		t.Errorf("it left late\n%s", b.log())
	}
}

func TestARepeatedHandOverCountsOnce(t *testing.T) {
	b := started(t, silentTeam)
	b.runUntil(func() bool { return b.state.Robots[2].HandedOver })
	samples := len(b.state.Samples)
	b.must(b.step(mission.HandedOver{Robot: 2, HandOver: b.agents[2].State().HandOver()}))
	if len(b.state.Samples) != samples || samples == 0 {
		t.Errorf("%d samples became %d", samples, len(b.state.Samples))
	}
}

func TestIdealAgentsAgreeWithSimulatedOnes(t *testing.T) {
	text := strings.Replace(silentTeam, "range_m = 80", "", 1)
	ideal, simulated := started(t, text, "sim.ideal=true", "robot.budget_samples=2"), started(t, text, "robot.budget_samples=2")
	ideal.finish()
	simulated.finish()
	firsts := func(b *bench) (places []geo.Point) {
		for _, mate := range b.state.Briefing.Team {
			places = append(places, mate.Plan...)
		}
		return places
	}
	if ideal.wantSafe(); len(ideal.state.Samples) != 6 || len(simulated.state.Samples) != 6 || !reflect.DeepEqual(firsts(ideal), firsts(simulated)) {
		t.Errorf("%s\n%s", ideal.log(), simulated.log())
	}
}

// cutOff stops one robot's agent for some time, and starts another on its folder.
func (b *bench) cutOff(robot int, parent string, seconds float64, meanwhile func()) {
	b.t.Helper()
	dead := b.agents[robot]
	b.must(dead.runner.writer.Close())
	b.agents = slices.Delete(b.agents, robot, robot+1)
	wire := b.fleet.Simulated[robot].Companion()
	meanwhile()
	for untilS := b.clock.nowS + seconds; b.clock.nowS < untilS; wire.Receive(b.clock.nowS) {
		b.runFor(0.25)
	}
	agent := b.openAgent(robot, parent)
	// The break is in simulated time.
	agent.store.unfinished.StartedAt = time.Now().Add(-time.Duration((b.clock.nowS - dead.runner.clock.startS) * float64(time.Second)))
	b.agents = slices.Insert(b.agents, robot, agent)
}

func (b *bench) openAgent(robot int, parent string) *Agent {
	agent, err := OpenAgent(fleet.NewBoard(b.fleet.Simulated[robot].Companion(), profiles.SimLink, uint32(2+b.clock.nowS)), parent, func(string, ...any) {})
	b.must(err)
	agent.patient = true
	b.t.Cleanup(agent.Close)
	return agent
}

func storingAgent(t *testing.T, robot int) (b *bench, parent string) {
	profile, err := load(t, silentTeam)
	if err != nil {
		t.Fatal(err)
	}
	b, parent = newBench(t, profile, 1), t.TempDir()
	b.agents[robot] = b.openAgent(robot, parent)
	b.runUntil(func() bool { return b.state.Phase == mission.Running })
	return b, parent
}

func TestAnAgentThatWasCutOffCarriesOn(t *testing.T) {
	for robot := range 3 {
		for _, breakS := range []float64{1, 20} { // short of the failsafe, and past it
			b, parent := storingAgent(t, robot)
			b.runFor(150)
			before := b.agents[robot].State().Data().InOrder()
			b.cutOff(robot, parent, breakS, func() {})
			b.finish()
			b.agents[robot].Close()
			after, r := b.state.Data().ByRobot()[robot], b.state.Robots[robot]
			if b.state.Phase != mission.Finished || len(after) <= len(before) || !slices.Equal(after[:len(before)], before) || r.Used.S > r.Usable().S {
				t.Errorf("robot %d, %g s: %d samples, then %d, in %g s\n%s", robot, breakS, len(before), len(after), r.Used.S, b.log())
			}
			if stored, err := journal.Read(b.agents[robot].runner.config.Folder); err != nil || len(stored.State.Samples) != len(after) {
				t.Errorf("its journal: %v", err)
			}
		}
	}
}

func TestARestartedAgentLeavesARobotToItsPilot(t *testing.T) {
	b, parent := storingAgent(t, 0)
	b.runFor(100)
	b.cutOff(0, parent, 3, func() { b.fleet.Simulated[0].Suffer(sim.Takeover, true) })
	at := b.fleet.Simulated[0].Truth().At
	if b.runFor(100); b.fleet.Simulated[0].Truth().At != at || b.agents[0].State().Robots[0].Pilot == "" {
		t.Errorf("it was taken from its pilot: %+v", b.agents[0].State().Log)
	}
}
