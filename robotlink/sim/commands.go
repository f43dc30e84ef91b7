package sim

import (
	"math"
	"slices"

	"fieldfuse/robotlink/mavlink"
)

func (v *Vehicle) obey(frame mavlink.Frame) {
	ack := mavlink.CommandAck{TargetSystem: frame.From.System, TargetComponent: frame.From.Component}
	addressed := func(system uint8) bool { return system == 0 || system == v.config.SysID }
	mode := v.mode
	if m, ok := frame.Message.(*mavlink.CommandLong); ok && addressed(m.TargetSystem) {
		ack.Command, ack.Result = m.Command, v.commandLong(m)
	} else if m, ok := frame.Message.(*mavlink.CommandInt); ok && addressed(m.TargetSystem) {
		ack.Command, ack.Result = m.Command, v.reposition(m)
	} else {
		return
	}
	v.say(&ack)
	if v.mode != mode {
		v.say(v.heartbeat())
	}
}

func (v *Vehicle) commandLong(m *mavlink.CommandLong) mavlink.Result {
	switch m.Command {
	case mavlink.CmdSetMode:
		return v.setMode(uint32(m.Param2))
	case mavlink.CmdArmDisarm:
		return v.setArmed(m.Param1 == 1)
	case mavlink.CmdTakeoff:
		if !v.flies() || !v.armed || !v.guided() || v.heightM > 0 || !(m.Param7 > 0) {
			return mavlink.Failed
		}
		v.targetHeightM = float64(m.Param7)
	case mavlink.CmdChangeSpeed:
		if !v.guided() || !(m.Param2 > 0) {
			return mavlink.Failed
		}
		v.speedMps = math.Min(float64(m.Param2), v.config.SpeedMps)
	case mavlink.CmdSetMessageInterval:
		return v.setInterval(uint32(m.Param1), float64(m.Param2)/1e6)
	default:
		return mavlink.Unsupported
	}
	return mavlink.Accepted
}

func (v *Vehicle) guided() bool {
	return v.flies() && v.mode == mavlink.CopterGuided || !v.flies() && v.mode == mavlink.RoverGuided
}

func (v *Vehicle) setMode(mode uint32) mavlink.Result {
	known := []uint32{mavlink.RoverManual, mavlink.RoverHold, mavlink.RoverLoiter, mavlink.RoverGuided}
	if v.flies() {
		known = []uint32{mavlink.CopterStabilize, mavlink.CopterGuided, mavlink.CopterLand, mavlink.CopterBrake}
	}
	if !slices.Contains(known, mode) {
		return mavlink.Failed
	}
	if mode != v.mode {
		v.mode, v.target, v.targetHeightM = mode, v.at, v.heightM
		if v.flies() && mode == mavlink.CopterLand {
			v.targetHeightM = 0
		}
	}
	return mavlink.Accepted
}

func (v *Vehicle) setArmed(armed bool) mavlink.Result {
	if !armed && v.heightM > 0 {
		return mavlink.Failed
	}
	v.armed = armed
	return mavlink.Accepted
}

func (v *Vehicle) reposition(m *mavlink.CommandInt) mavlink.Result {
	switch {
	case m.Command != mavlink.CmdReposition:
		return mavlink.Unsupported
	case !v.guided(), math.IsNaN(float64(m.Z)), v.flies() && m.Z == 0:
		return mavlink.Denied
	case v.flies() && v.targetHeightM == 0:
		// On the ground a copter accepts the target and does not take off.
	default:
		v.target = v.config.Frame.Project(mavlink.Place(m.X, m.Y))
		if v.flies() {
			v.targetHeightM = float64(m.Z)
		}
	}
	return mavlink.Accepted
}
