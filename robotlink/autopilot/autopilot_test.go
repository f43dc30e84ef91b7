package autopilot

import (
	"slices"
	"strings"
	"testing"

	"fieldfuse/core/geo"
	"fieldfuse/robotlink"
	"fieldfuse/robotlink/mavlink"
	"fieldfuse/robotlink/sim"
)

// rig joins one vehicle to simulated robots, and can say things of its own on the port.
type rig struct {
	sim.Network
	t         *testing.T
	vehicle   *Vehicle
	nowS      float64
	telemetry robotlink.Telemetry
	extra     []byte
	sent      []mavlink.Message
	bytes     int
}

var spec = robotlink.Spec{
	Frame: geo.Frame{Origin: geo.LonLat{Lon: 8, Lat: 53}}, SpeedMps: 4, NearM: 0.05,
	Sensing: robotlink.Sensing{Scale: 1, Max: 100, DwellS: 1},
}

func robot(vehicleType uint8, change func(*sim.Config)) sim.Config {
	sensor, _ := mavlink.ParseSensor("WATER_DEPTH.distance")
	config := sim.Config{Spec: spec, Type: vehicleType, SysID: 1, StationID: 255, Sensor: sensor, PowerW: 360, Field: func(geo.Point) (float64, bool) { return 7, true }}
	if vehicleType == mavlink.TypeQuadrotor {
		config.AltitudeM = 10
	}
	if change != nil {
		change(&config)
	}
	return config
}

func px4Firmware(c *sim.Config) { c.Firmware = sim.PX4 }

func newRig(t *testing.T, robots ...sim.Config) *rig {
	r := &rig{t: t}
	for _, config := range robots {
		r.Robots = append(r.Robots, sim.New(config))
	}
	square := geo.Bounds{Min: geo.Point{X: -50, Y: -50}, Max: geo.Point{X: 50, Y: 50}}.Ring()
	r.vehicle = NewBus(r, 255, nil).Add(Config{
		Spec: robots[0].Spec, Sensor: robots[0].Sensor, Log: func(float64, []byte) {},
		Surroundings: func(geo.Point) Surroundings { return Surroundings{ReturnMayCross: true, Inside: square} },
	})
	r.run(12)
	return r
}

func (r *rig) Receive(nowS float64) []byte {
	data := slices.Concat(r.extra, r.Network.Receive(nowS))
	r.extra, r.bytes = nil, r.bytes+len(data)
	return data
}

func (r *rig) Send(nowS float64, frame []byte, urgent bool) {
	for frame := range new(mavlink.Parser).Feed(frame) {
		if _, isBeat := frame.Message.(*mavlink.Heartbeat); !isBeat {
			r.sent = append(r.sent, frame.Message)
		}
	}
	r.bytes += len(frame)
	r.Network.Send(nowS, frame, urgent)
}

func (r *rig) run(seconds float64) {
	for untilS := r.nowS + seconds; r.nowS < untilS; {
		r.nowS += 0.125
		r.telemetry = r.vehicle.Poll(r.nowS)
	}
}

func (r *rig) start(action robotlink.Action, to geo.Point) {
	r.vehicle.Send(r.nowS, robotlink.Order{ID: r.telemetry.OrderID + 1, Action: action, To: to})
	r.run(0.125)
}

// do returns the order's problem.
func (r *rig) do(action robotlink.Action, to geo.Point) string {
	r.t.Helper()
	r.start(action, to)
	for startS := r.nowS; r.telemetry.Outcome.OrderID != r.telemetry.OrderID; r.run(0.125) {
		if r.nowS > startS+200 {
			r.t.Fatalf("%s never ends: %+v", action, r.telemetry)
		}
	}
	return r.telemetry.Outcome.Problem
}

func (r *rig) must(action robotlink.Action) {
	r.t.Helper()
	if problem := r.do(action, geo.Point{}); problem != "" {
		r.t.Fatalf("%s: %s", action, problem)
	}
}

func (r *rig) wantCheck(name string, verdict robotlink.Verdict, text string) {
	r.t.Helper()
	if !slices.ContainsFunc(r.telemetry.Checks, func(c robotlink.Check) bool {
		return c.Name == name && c.Verdict == verdict && strings.Contains(c.Text, text)
	}) {
		r.t.Errorf("want %s %s %q in %+v", name, verdict, text, r.telemetry.Checks)
	}
}

func (r *rig) wantControl(control robotlink.Control, why string) {
	r.t.Helper()
	if r.telemetry.Control != control || !strings.Contains(r.telemetry.Why, why) {
		r.t.Errorf("control is %q (%s), want %q (%s)", r.telemetry.Control, r.telemetry.Why, control, why)
	}
}

func (r *rig) commandsToMove() (count int) {
	for _, message := range r.sent {
		long, isLong := message.(*mavlink.CommandLong)
		if _, isInt := message.(*mavlink.CommandInt); isInt || isLong && long.Command != mavlink.CmdSetMessageInterval {
			count++
		}
	}
	return count
}

var far = geo.Point{X: 400}

func TestEachFirmwareFliesHoldsAndParks(t *testing.T) {
	current := func(c *sim.Config) { c.WindMps = geo.Point{Y: 1} }
	for _, c := range []struct {
		config   sim.Config
		holdMode uint32
	}{
		{robot(mavlink.TypeRover, nil), mavlink.RoverHold}, {robot(mavlink.TypeBoat, current), mavlink.RoverLoiter},
		{robot(mavlink.TypeQuadrotor, nil), mavlink.CopterBrake}, {robot(mavlink.TypeQuadrotor, px4Firmware), mavlink.PX4Hold},
	} {
		r := newRig(t, c.config)
		if check, blocked := robotlink.Blocking(r.telemetry.Checks); blocked || r.commandsToMove() > 0 {
			t.Fatalf("%+v, after %d commands", check, r.commandsToMove())
		}
		r.must(robotlink.Launch)
		r.start(robotlink.GoTo, far)
		r.run(5)
		r.bytes = 0
		if r.run(20); r.bytes/20 >= 700 {
			t.Errorf("%s uses %d bytes a second", r.vehicle.firmware.name, r.bytes/20)
		}
		r.must(robotlink.Hold)
		held := r.Robots[0].Truth()
		if r.run(30); r.Robots[0].Truth().At != held.At || held.At.X < 80 || held.HeightM != c.config.AltitudeM || r.vehicle.heartbeat.CustomMode != c.holdMode {
			t.Errorf("%s holds at %+v, then %+v", r.vehicle.firmware.name, held, r.Robots[0].Truth())
		}
		r.must(robotlink.Return)
		r.must(robotlink.Park)
		if r.run(30); r.Robots[0].Truth().At.Norm() > 0.1 || r.Robots[0].Truth().HeightM > 0 || r.telemetry.Armed != (c.config.Type == mavlink.TypeBoat) {
			t.Errorf("%s parks at %+v", r.vehicle.firmware.name, r.Robots[0].Truth())
		}
	}
}

func TestPreflightSetsTheFailsafeOnlyWhenTold(t *testing.T) {
	for name, config := range map[string]sim.Config{"FS_ACTION": robot(mavlink.TypeBoat, nil), "NAV_DLL_ACT": robot(mavlink.TypeQuadrotor, px4Firmware)} {
		r := newRig(t, config)
		r.Send(r.nowS, new(mavlink.Sender).Append(nil, &mavlink.ParamSet{TargetSystem: 1, ParamID: mavlink.ParamName(name)}), false)
		r.run(20)
		r.wantCheck("failsafe", robotlink.Failed, name+" is 0")
		r.vehicle.Remedy(r.nowS, robotlink.SetFailsafe)
		r.run(3)
		r.wantCheck("failsafe", robotlink.Passed, map[string]string{"FS_ACTION": "FS_ACTION 3", "NAV_DLL_ACT": "NAV_DLL_ACT 2"}[name])
	}
	r := newRig(t, robot(mavlink.TypeRover, func(c *sim.Config) { c.StationID = 200 }))
	r.wantCheck("failsafe", robotlink.Failed, "does not listen to our id")
	r = newRig(t, robot(mavlink.TypeRover, nil))
	r.extra = (&mavlink.Sender{From: mavlink.Address{System: 255}}).Append(nil, &mavlink.Heartbeat{Type: mavlink.TypeGCS, Autopilot: mavlink.AutopilotNone})
	r.run(1)
	r.wantCheck("failsafe", robotlink.Advised, "another ground station also has id 255")
}

func TestFenceIsUploadedThroughLossAndThenRefusesTargets(t *testing.T) {
	for want, config := range map[string]sim.Config{
		"go-to: failed":    robot(mavlink.TypeQuadrotor, func(c *sim.Config) { c.Radio.LossPct = 20 }),
		"it had no effect": robot(mavlink.TypeQuadrotor, px4Firmware),
		"stuck":            robot(mavlink.TypeRover, nil),
	} {
		r := newRig(t, config)
		r.wantCheck("own return", robotlink.Advised, "could cross a zone")
		r.vehicle.Remedy(r.nowS, robotlink.UploadFence)
		r.run(30)
		r.wantCheck("own return", map[bool]robotlink.Verdict{true: robotlink.Advised, false: robotlink.Passed}[config.AltitudeM > 0], "a fence of 4 points")
		r.must(robotlink.Launch)
		if problem := r.do(robotlink.GoTo, far); !strings.Contains(problem, want) || r.Robots[0].Truth().At.X > 50 {
			t.Errorf("got %q at %v, want %s", problem, r.Robots[0].Truth().At, want)
		}
	}
}

func TestTwoRobotsWithOneIDAreNamedAndNotCommanded(t *testing.T) {
	r := newRig(t, robot(mavlink.TypeRover, nil), robot(mavlink.TypeRover, func(c *sim.Config) { c.Start.X = 30 }))
	r.wantCheck("unique id", robotlink.Failed, "share one sysid")
	r.start(robotlink.Launch, geo.Point{})
	if r.run(5); r.commandsToMove() > 0 {
		t.Error("they were commanded")
	}
	r = newRig(t, robot(mavlink.TypeRover, nil), robot(mavlink.TypeRover, func(c *sim.Config) { c.SysID = 2 }))
	r.wantCheck("unique id", robotlink.Failed, "robots [1 2] are on this link")
}

func TestSilenceIsExplained(t *testing.T) {
	radio := (&mavlink.Sender{From: mavlink.Address{System: 51, Component: 68}}).Append(nil, &mavlink.RadioStatus{Rssi: 9})
	for want, noise := range map[string][]byte{"local radio answers": radio, "check the baud rate": slices.Repeat([]byte{0x80, 0x1E}, 40), "check the robot's power": nil} {
		r := newRig(t, robot(mavlink.TypeRover, nil))
		r.Robots[0].Suffer(sim.Outage, true)
		for range 6 {
			r.extra = slices.Clone(noise)
			r.run(1)
		}
		if r.wantCheck("heartbeat", robotlink.Waiting, want); r.telemetry.SilenceS < 6 || !strings.Contains(r.telemetry.Trouble, want) {
			t.Errorf("%+v", r.telemetry)
		}
	}
}

func TestWrongSensorListsWhatArrives(t *testing.T) {
	r := newRig(t, robot(mavlink.TypeBoat, nil))
	r.vehicle.config.Sensor, _ = mavlink.ParseSensor("NAMED_VALUE_FLOAT.OZONE")
	r.run(6)
	r.wantCheck("sensor", robotlink.Waiting, "WATER_DEPTH.distance")
}

func TestUnansweredCommandFailsAfterBoundedTries(t *testing.T) {
	r := newRig(t, robot(mavlink.TypeRover, nil))
	r.must(robotlink.Launch)
	r.must(robotlink.Hold)
	r.Robots[0].Suffer(sim.UplinkDown, true)
	r.sent = nil
	if problem := r.do(robotlink.GoTo, far); !strings.Contains(problem, "no answer") || r.commandsToMove() != defaultTries {
		t.Errorf("%q after %d tries", problem, r.commandsToMove())
	}
}

func underway(t *testing.T, config sim.Config) *rig {
	r := newRig(t, config)
	r.must(robotlink.Launch)
	r.start(robotlink.GoTo, far)
	r.run(60)
	r.sent = nil
	return r
}

func TestPilotIsNeverOverruled(t *testing.T) {
	for _, config := range []sim.Config{robot(mavlink.TypeBoat, nil), robot(mavlink.TypeQuadrotor, px4Firmware)} {
		r := underway(t, config)
		r.Robots[0].Suffer(sim.Takeover, true)
		r.run(1)
		r.start(robotlink.Hold, geo.Point{})
		r.start(robotlink.GoTo, far)
		r.run(30)
		if r.wantControl(robotlink.Pilot, ""); r.commandsToMove() > 0 {
			t.Error("it was commanded")
		}
		r.must(robotlink.Launch)
		r.wantControl(robotlink.Ours, "")
	}
}

func TestLinkLossFailsafeReleasesTheRobotButNoOtherDoes(t *testing.T) {
	for name, c := range map[string]struct {
		config  sim.Config
		cut     sim.Mishap
		seconds float64
		control robotlink.Control
		why     string
	}{
		"a short gap":       {robot(mavlink.TypeBoat, nil), sim.Outage, 4, robotlink.Ours, ""},
		"a long gap":        {robot(mavlink.TypeBoat, nil), sim.Outage, 20, robotlink.Released, "link-loss"},
		"PX4":               {robot(mavlink.TypeQuadrotor, px4Firmware), sim.Outage, 20, robotlink.Released, "link-loss"},
		"it cannot hear us": {robot(mavlink.TypeQuadrotor, nil), sim.UplinkDown, 20, robotlink.Released, "link-loss"},
		"we cannot hear it": {robot(mavlink.TypeQuadrotor, nil), sim.DownlinkDown, 30, robotlink.Released, "link-loss"},
		"already landing":   {robot(mavlink.TypeQuadrotor, nil), sim.Outage, 75, robotlink.Failsafe, "landing"},
		"a flat battery":    {robot(mavlink.TypeBoat, func(c *sim.Config) { c.BatteryWh = 8 }), sim.Outage, 20, robotlink.Failsafe, "battery"},
		"a reboot":          {robot(mavlink.TypeRover, nil), sim.Reboot, 5, robotlink.Restarted, "rebooted"},
	} {
		t.Run(name, func(t *testing.T) {
			r := underway(t, c.config)
			r.Robots[0].Suffer(c.cut, true)
			r.run(c.seconds)
			r.Robots[0].Suffer(c.cut, false)
			r.run(6)
			r.wantControl(c.control, c.why)
			r.sent = nil
			if r.start(robotlink.Launch, geo.Point{}); c.control == robotlink.Failsafe && r.commandsToMove() > 0 {
				t.Error("it was pulled out of its failsafe")
			}
		})
	}
}

func TestLinkLossNeverFreesARobotThatAPilotHas(t *testing.T) {
	r := underway(t, robot(mavlink.TypeBoat, nil))
	r.Robots[0].Suffer(sim.Takeover, true)
	r.run(2)
	r.Robots[0].Suffer(sim.Outage, true)
	r.run(10)
	r.Robots[0].Suffer(sim.Outage, false)
	r.run(10)
	r.wantControl(robotlink.Pilot, "SMART_RTL")
}

func TestPX4FailsafeThatBeginsInOurModeIsNotCancelled(t *testing.T) {
	r := underway(t, robot(mavlink.TypeQuadrotor, func(c *sim.Config) { c.Firmware, c.BatteryWh = sim.PX4, 8 }))
	r.run(25)
	if r.wantControl(robotlink.Failsafe, "battery failsafe, RETURN"); r.commandsToMove() > 0 {
		t.Error("it was commanded")
	}
}

func TestPX4LaunchesWhateverHeartbeatIsOnItsWay(t *testing.T) {
	for eighths := range 8 {
		r := newRig(t, robot(mavlink.TypeQuadrotor, func(c *sim.Config) { c.Firmware, c.Radio.LatencyS = sim.PX4, 0.2 }))
		r.run(float64(eighths) / 8)
		r.must(robotlink.Launch)
	}
}

func TestCopterHeldInItsClimbFinishesItBeforeItLeaves(t *testing.T) {
	r := newRig(t, robot(mavlink.TypeQuadrotor, nil))
	r.start(robotlink.Launch, geo.Point{})
	r.run(1.5)
	r.must(robotlink.Hold)
	r.run(2)
	if r.must(robotlink.Launch); r.Robots[0].Truth().HeightM < 9 {
		t.Errorf("%+v", r.Robots[0].Truth())
	}
}

func TestFirstLaunchLeavesALandingAlone(t *testing.T) {
	flown := underway(t, robot(mavlink.TypeQuadrotor, nil))
	flown.start(robotlink.Park, geo.Point{})
	flown.vehicle, flown.telemetry = NewBus(flown, 255, nil).Add(flown.vehicle.config), robotlink.Telemetry{}
	flown.run(5)
	flown.wantCheck("heartbeat", robotlink.Waiting, "it is landing")
	flown.sent = nil
	if problem := flown.do(robotlink.Launch, geo.Point{}); !strings.Contains(problem, "landing") || flown.commandsToMove() > 0 {
		t.Errorf("%q, after %d commands", problem, flown.commandsToMove())
	}
}

func TestStowedBoatStaysWhenOurHeartbeatStops(t *testing.T) {
	r := underway(t, robot(mavlink.TypeBoat, nil))
	r.must(robotlink.Park)
	r.must(robotlink.Stow)
	before := r.Robots[0].Truth().At
	r.Robots[0].Suffer(sim.Outage, true)
	if r.run(40); r.Robots[0].Truth().At != before {
		t.Errorf("it went from %v to %v", before, r.Robots[0].Truth().At)
	}
}

func TestAnotherRobotOnAReopenedPortIsNotCommanded(t *testing.T) {
	r := underway(t, robot(mavlink.TypeRover, nil))
	own, other := r.Robots[0], sim.New(robot(mavlink.TypeRover, nil))
	other.Receive(40)
	other.Suffer(sim.Reboot, true) // so that it has been on for less long
	own.Suffer(sim.Unplugged, true)
	r.run(2)
	r.Robots[0] = other
	r.run(3)
	r.start(robotlink.Launch, geo.Point{})
	if r.run(3); !strings.Contains(r.telemetry.Trouble, "another robot") || r.commandsToMove() > 0 {
		t.Errorf("%+v", r.telemetry)
	}
	own.Suffer(sim.Unplugged, false)
	r.Robots[0] = own
	if r.run(8); r.telemetry.Trouble != "" {
		t.Errorf("its own robot is back, but: %s", r.telemetry.Trouble)
	}
}

func TestLongStatusTextIsJoined(t *testing.T) {
	var joiner textJoiner
	first, second := mavlink.StatusText{ID: 4}, mavlink.StatusText{ID: 4, ChunkSeq: 1}
	copy(first.Text[:], strings.Repeat("a", 50))
	copy(second.Text[:], "b")
	if _, whole := joiner.add(&first); whole {
		t.Error("the first chunk was taken for the whole")
	}
	if text, whole := joiner.add(&second); !whole || text != strings.Repeat("a", 50)+"b" {
		t.Errorf("got %q", text)
	}
}
