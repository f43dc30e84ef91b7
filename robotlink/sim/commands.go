package sim

import (
	"math"

	"fieldfuse/core/geo"
	"fieldfuse/robotlink/mavlink"
)

func (a *autopilot) hear(data []byte) {
	for frame := range a.parser.Feed(data) {
		a.obey(frame)
	}
}

func (a *autopilot) obey(frame mavlink.Frame) {
	addressed := func(system uint8) bool { return system == 0 || system == a.config.SysID }
	acknowledge := func(command mavlink.Command, result mavlink.Result) {
		a.say(&mavlink.CommandAck{Command: command, Result: result, TargetSystem: frame.From.System, TargetComponent: frame.From.Component})
	}
	switch m := frame.Message.(type) {
	case *mavlink.Heartbeat:
		if m.Type == mavlink.TypeGCS && (a.isPX4() || int32(frame.From.System) == a.params["SYSID_MYGCS"]) {
			a.stationAt = max(a.nowS, 1e-9)
		}
	case *mavlink.CommandLong:
		if addressed(m.TargetSystem) {
			acknowledge(m.Command, a.commandLong(m))
		}
	case *mavlink.CommandInt:
		if addressed(m.TargetSystem) {
			acknowledge(m.Command, a.reposition(m))
		}
	case *mavlink.ParamRequestRead:
		if addressed(m.TargetSystem) {
			a.sayParam(m.ParamID)
		}
	case *mavlink.ParamSet:
		if _, known := a.params[mavlink.Text(m.ParamID[:])]; known && addressed(m.TargetSystem) {
			a.params[mavlink.Text(m.ParamID[:])] = mavlink.ParamNumber(a.autopilotID(), m.ParamValue)
			a.sayParam(m.ParamID)
		}
	case *mavlink.MissionCount:
		if addressed(m.TargetSystem) {
			a.startFence(frame.From, m)
		}
	case *mavlink.MissionItemInt:
		if addressed(m.TargetSystem) {
			a.addFenceItem(m)
		}
	}
}

// sayParam gives no answer for a name that it does not have.
func (a *autopilot) sayParam(name [16]byte) {
	if value, known := a.params[mavlink.Text(name[:])]; known {
		a.say(&mavlink.ParamValue{
			ParamValue: mavlink.ParamField(a.autopilotID(), value), ParamID: name, ParamType: mavlink.ParamTypeInt32,
			ParamCount: uint16(len(a.params)), ParamIndex: math.MaxUint16,
		})
	}
}

func (a *autopilot) commandLong(m *mavlink.CommandLong) mavlink.Result {
	switch m.Command {
	case mavlink.CmdSetMode:
		return a.setMode(m)
	case mavlink.CmdReturnToLaunch:
		a.enter(returning, true)
	case mavlink.CmdArmDisarm:
		return a.arm(m.Param1 == 1)
	case mavlink.CmdTakeoff:
		return a.takeOff(float64(m.Param7))
	case mavlink.CmdChangeSpeed:
		// Rover takes a speed only while it is on its way somewhere.
		if !(m.Param2 > 0) || a.mode != guided || !a.flies() && len(a.route) == 0 {
			return mavlink.Failed
		}
		a.speedMps = math.Min(float64(m.Param2), a.config.SpeedMps)
	case mavlink.CmdReposition:
		if !a.isPX4() || m.Param2 != 1 || !math.IsNaN(float64(m.Param5)) {
			return mavlink.Unsupported
		}
		a.enter(guided, true)
		a.route, a.target = nil, a.at
	case mavlink.CmdSetMessageInterval:
		return a.setInterval(uint32(m.Param1), float64(m.Param2)/1e6)
	case mavlink.CmdRequestMessage:
		return a.sendOnce(uint32(m.Param1))
	default:
		return mavlink.Unsupported
	}
	return mavlink.Accepted
}

func (a *autopilot) setMode(m *mavlink.CommandLong) mavlink.Result {
	wanted := uint32(m.Param2)
	if a.isPX4() {
		wanted = uint32(m.Param2)<<16 | uint32(m.Param3)<<24
	}
	for known, number := range a.modes {
		if number == wanted {
			a.enter(known, true)
			return mavlink.Accepted
		}
	}
	return mavlink.Failed
}

func (a *autopilot) arm(armed bool) mavlink.Result {
	switch {
	case !armed && a.heightM > 0:
		return mavlink.Failed
	case armed && !a.armed && a.whyNotArm() != "":
		a.tell(mavlink.SeverityCritical, "Arm: "+a.whyNotArm())
		return mavlink.Failed
	}
	a.setArmed(armed)
	return mavlink.Accepted
}

func (a *autopilot) whyNotArm() string {
	const fenceLoadS = 5
	switch {
	case a.batteryLow:
		return "Battery 1 low capacity failsafe"
	case a.fence.enabled && !a.isPX4() && a.nowS-a.fence.askedAt < fenceLoadS:
		return "Fences enabled, but none selected"
	case a.fence.forbids(a.at):
		return "Vehicle breaching fence"
	}
	return ""
}

func (a *autopilot) takeOff(altitudeM float64) mavlink.Result {
	switch {
	case !a.flies():
		return mavlink.Unsupported
	case a.isPX4():
		a.takeOffM = altitudeM - groundAltitudeM
		a.enter(takingOff, true)
	case !a.armed || a.mode != guided || a.heightM > 0 || !(altitudeM > 0):
		return mavlink.Failed
	default:
		a.targetHeightM = altitudeM
	}
	return mavlink.Accepted
}

func (a *autopilot) reposition(m *mavlink.CommandInt) mavlink.Result {
	target, heightM, switchesMode := a.config.Frame.Project(mavlink.Place(m.X, m.Y)), float64(m.Z), m.Param2 == 1
	if a.isPX4() || m.Frame == mavlink.FrameGlobal {
		heightM -= groundAltitudeM
	}
	switch {
	case m.Command != mavlink.CmdReposition, a.isPX4() && !switchesMode:
		return mavlink.Unsupported
	case a.mode != guided && !switchesMode, math.IsNaN(heightM), !a.isPX4() && a.flies() && heightM == 0:
		return mavlink.Denied
	case a.fence.forbids(target) && a.flies() && !a.isPX4():
		return mavlink.Failed
	}
	a.enter(guided, true)
	switch {
	case !a.isPX4() && !a.flies() && m.Param1 > 0 && len(a.route) == 0:
		return mavlink.Failed
	case a.isPX4() && (!a.armed || a.fence.forbids(target)), a.flies() && a.targetHeightM == 0:
		// PX4 accepts a target that it throws away, and no copter takes off for one.
	default:
		if a.trail = append(a.trail, a.at); a.flies() {
			a.targetHeightM = heightM
		}
		a.route, a.target = []geo.Point{target}, target
	}
	return mavlink.Accepted
}
