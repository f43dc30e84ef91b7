package runner

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"fieldfuse/mission"
	"fieldfuse/robotlink"
	"fieldfuse/robotlink/sim"
)

const boats = field + `
[[robot]]
name = "a"
kind = "boat"
home = [0, 0]
speed_mps = 4
noise_sd = 0.1
reserve_pct = 0
budget_s = 1500
[[robot]]
name = "b"
kind = "boat"
home = [20, 0]
speed_mps = 4
noise_sd = 0.1
reserve_pct = 0
budget_s = 1500
`

func TestWindBringsRobotsBackInTime(t *testing.T) {
	for _, wind := range []string{"[1.6, 0]", "[-1.1, 1.1]", "[0, 2.2]"} {
		b := started(t, boats, "sim.wind_mps="+wind)
		b.finish()
		if b.wantSafe(); b.state.Robots[0].Used.S < 1000 {
			t.Errorf("in a wind of %s it used only %v s", wind, b.state.Robots[0].Used.S)
		}
	}
}

func TestWorkPassesFromAPilotedRobotUntilItIsHandedBack(t *testing.T) {
	b := started(t, boats)
	b.runFor(100)
	b.fleet.Simulated[0].Suffer(sim.Takeover, true)
	b.runFor(1)
	orders := b.state.Robots[0].Order.ID
	_ = b.instruct("", mission.Resume)
	if b.runFor(300); b.state.Robots[0].Order.ID != orders || b.state.Robots[0].Goal != nil || b.state.Robots[0].Working() {
		t.Fatalf("it was commanded, or kept its work:\n%s", b.log())
	}
	b.wantLog("a pilot has command (MANUAL)")
	b.must(b.instruct("a", mission.Resume))
	b.finish()
	b.wantSafe()
}

func TestRebootKeepsTheBooksAndWaitsForTheOperator(t *testing.T) {
	b := started(t, boats)
	b.runFor(400)
	before := b.state.Robots[0].Used
	b.fleet.Simulated[0].Suffer(sim.Reboot, true)
	b.runFor(30)
	b.wantLog("it has rebooted; resume launches it again")
	if after := b.state.Robots[0].Used; b.telemetry[0].Armed || after.Samples != before.Samples || after.Wh < before.Wh {
		t.Fatalf("used %+v, then %+v", before, after)
	}
	b.must(b.instruct("a", mission.Resume))
	b.finish()
	b.wantSafe()
}

func TestMissionEndsWithoutARobotThatIsLostOrStuck(t *testing.T) {
	for mishap, want := range map[sim.Mishap]string{sim.Unplugged: "the radio is unplugged", sim.Bogged: "as a last resort"} {
		b := started(t, boats)
		b.runFor(100)
		b.fleet.Simulated[0].Suffer(mishap, true)
		b.finish()
		if b.wantLog(want); b.state.Phase != mission.Interrupted || !b.state.Robots[0].Parked.Away || b.state.Robots[1].Parked.Away || !b.state.Fused() {
			t.Errorf("%s:\n%s", mishap, b.log())
		}
	}
}

func TestOthersGoOnWithoutARobotThatFailsPreflight(t *testing.T) {
	profile, err := load(t, boats)
	if err != nil {
		t.Fatal(err)
	}
	b := newBench(t, profile, 1)
	b.fleet.Simulated[0].Suffer(sim.Unplugged, true)
	b.finish()
	if b.wantLog(`robot "a" is not ready: heartbeat: the radio is unplugged`); b.state.Robots[0].Launched() || len(b.state.Samples) == 0 {
		t.Error(b.log())
	}
}

// The depth of the test field falls to 15 m in its north-west.
func TestShallowsCloseToEveryBoat(t *testing.T) {
	b := started(t, boats, "robot.least_depth_m=19", "robot.budget_s=4000")
	shallowest, truth := math.Inf(1), b.config.Profile.Field.Truth.Reader()
	for !b.state.Phase.Over() {
		b.runFor(1)
		for _, boat := range b.fleet.Simulated {
			depth, _ := truth(boat.Truth().At)
			shallowest = min(shallowest, depth)
		}
	}
	b.wantLog("is backing out; that patch is closed to boats")
	if b.wantSafe(); shallowest < 18.5 {
		t.Errorf("a boat was in %v m of water", shallowest)
	}
}

func TestRoutesStayInRadioRangeAndGoalsApart(t *testing.T) {
	b := started(t, boats, "robot.range_m=150", "sim.range_m=151", "area.separation_m=40")
	for !b.state.Phase.Over() {
		b.runFor(1)
		first, second := &b.state.Robots[0], &b.state.Robots[1]
		if first.Silent || first.At.Norm() > 150 || first.Goal != nil && second.Goal != nil && first.Goal.At.DistanceTo(second.Goal.At) < 40 {
			t.Fatalf("at %v s:\n%s", b.state.TS, b.log())
		}
	}
	b.wantSafe()
}

func TestCoptersGetSeparateAltitudes(t *testing.T) {
	if robots := started(t, boats, "robot.kind=copter", "robot.altitude_m=30").state.Robots; robots[0].AltitudeM != 30 || robots[1].AltitudeM != 33 {
		t.Errorf("%v and %v m", robots[0].AltitudeM, robots[1].AltitudeM)
	}
}

func TestSamplesOnTheMoveAreCalibratedAndPlacedDespiteDelay(t *testing.T) {
	b := started(t, boats, "robot.sample_every_m=10", "robot.sensor_delay_s=2", "robot.noise_sd=0", "robot.budget_samples=300",
		"robot.sensor=DISTANCE_SENSOR.current_distance", "robot.sensor_scale=0.01", "robot.sensor_offset=0.3", "robot.b.sensor_max=30")
	b.finish()
	b.wantSafe()
	truth := b.config.Profile.Field.Truth.Reader()
	for _, sample := range b.state.Samples {
		if want, _ := truth(sample.At); math.Abs(sample.Value-want) > 0.011 {
			t.Fatalf("%+v, want %v", sample, want)
		}
	}
	if first, second := &b.state.Robots[0], &b.state.Robots[1]; first.Used.Samples != 300 || second.Rejected[len(second.Rejected)-1].Reason != "out of range" {
		t.Errorf("%+v, %+v", first.Used, second.Rejected)
	}
}

func TestStuckSensorStaysOutOfTheMap(t *testing.T) {
	b := started(t, boats)
	b.runFor(300)
	b.fleet.Simulated[0].Suffer(sim.StuckSensor, true)
	before := b.state.Robots[0].Used.Samples
	b.finish()
	if b.wantLog("reading left out: stuck sensor"); b.state.Robots[0].Used.Samples > before+1 {
		t.Errorf("%v samples, then %v", before, b.state.Robots[0].Used.Samples)
	}
}

func TestDisagreementIsReportedBeforeFusing(t *testing.T) {
	for _, offset := range []float64{0, 1} {
		b := started(t, boats, "area.polygon=[[-60,-60],[60,-60],[60,60],[-60,60]]", "robot.budget_samples=25")
		b.finish()
		data := b.state.Data()
		data.Samples = slices.Clone(data.Samples)
		for i := range data.Samples {
			data.Samples[i].Value += offset * float64(data.Samples[i].Robot)
		}
		fused, err := data.Fuse()
		b.must(err)
		if found := fused.Offsets; (len(found) > 0) != (offset > 0) || offset > 0 && math.Abs(math.Abs(found[0].By)-offset) > 0.15 {
			t.Errorf("an offset of %v gave %+v", offset, found)
		}
	}
}

func TestRobotsTextNeverActsOnTheTerminal(t *testing.T) {
	b := started(t, boats)
	b.telemetry[0].Notices = []string{"\x1b[2J\x1b]0;owned\a\u009b31m"}
	b.must(b.step(nil))
	if b.wantLog("says: ?[2J"); strings.ContainsAny(fmt.Sprint(b.Snapshot().Log), "\x1b\a\u009b") {
		t.Error("a control character is in the log")
	}
}

// spy notes the orders that reach a link.
type spy struct {
	robotlink.Link
	orders *[]robotlink.Order
}

func (s spy) Send(nowS float64, order robotlink.Order) {
	*s.orders = append(*s.orders, order)
	s.Link.Send(nowS, order)
}

func TestOnlyHoldAndRecallGoAheadOfTheJournal(t *testing.T) {
	b := started(t, boats)
	var orders []robotlink.Order
	b.fleet.Links[0] = spy{b.fleet.Links[0], &orders}
	if b.runUntil(func() bool { return len(b.outbox) > 0 }); orders != nil {
		t.Fatalf("%+v went before its record was stored", orders)
	}
	b.runFor(20)
	b.must(b.instruct("a", mission.Hold))
	if last := orders[len(orders)-1]; last.Action != robotlink.Hold || !last.Urgent {
		t.Errorf("the last order is %+v", last)
	}
}
