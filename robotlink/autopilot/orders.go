package autopilot

import (
	"math"

	"fieldfuse/core/geo"
	"fieldfuse/robotlink"
	"fieldfuse/robotlink/mavlink"
)

const (
	// exactM is arrival to within the wire's rounding.
	exactM = 0.02
	// nearM allows for ArduPilot's WP_RADIUS of 2 m, inside which a vehicle stops.
	nearM = 3
	// settleS is how long a vehicle must stand still near its target to have arrived.
	settleS = 1.5
)

func (v *Vehicle) stepsFor(order robotlink.Order) []step {
	switch order.Action {
	case robotlink.Launch:
		return v.launch()
	case robotlink.GoTo:
		return v.goTo(order.To)
	case robotlink.Measure:
		return v.measure()
	case robotlink.Hold:
		return []step{v.setMode(v.holdMode()), {done: v.stopped}}
	default:
		return v.park()
	}
}

func (v *Vehicle) guidedMode() uint32 {
	if v.flies() {
		return mavlink.CopterGuided
	}
	return mavlink.RoverGuided
}

// holdMode keeps station. A copter's LOITER would follow the throttle stick, and a boat in HOLD drifts.
func (v *Vehicle) holdMode() uint32 {
	switch {
	case v.flies():
		return mavlink.CopterBrake
	case v.heartbeat.Type == mavlink.TypeBoat:
		return mavlink.RoverLoiter
	}
	return mavlink.RoverHold
}

func (v *Vehicle) setMode(mode uint32) step {
	command := v.long(mavlink.CommandLong{Command: mavlink.CmdSetMode, Param1: mavlink.ModeFlagCustom, Param2: float32(mode)})
	return step{
		what: "change of mode",
		command: func(try int) mavlink.Message {
			v.modes.ask(mode)
			return command(try)
		},
		done: func(float64) bool { return v.modes.settledIn(mode) },
	}
}

func (v *Vehicle) setArmed(armed bool) step {
	command := mavlink.CommandLong{Command: mavlink.CmdArmDisarm}
	if armed {
		command.Param1 = 1
	}
	return step{what: "arming", command: v.long(command), done: func(float64) bool { return v.armed() == armed }}
}

func (v *Vehicle) launch() []step {
	steps := []step{v.setMode(v.guidedMode()), v.setArmed(true)}
	if !v.flies() || v.airborne() {
		return steps
	}
	return append(steps,
		step{
			what:    "take-off",
			command: v.long(mavlink.CommandLong{Command: mavlink.CmdTakeoff, Param7: float32(v.config.AltitudeM)}),
			// A repeat fails once airborne, so after a lost acknowledgement the height must tell.
			done: func(float64) bool { return v.airborne() },
		},
		step{done: func(float64) bool { return v.heightM() >= 0.95*v.config.AltitudeM-0.1 }},
	)
}

func (v *Vehicle) airborne() bool { return v.armed() && v.heightM() > 0.3 }

func (v *Vehicle) goTo(target geo.Point) []step {
	lat, lon := mavlink.DegreesE7(v.config.Frame.Unproject(target))
	arrived := func(sinceS float64) bool {
		awayM := v.telemetry.At.DistanceTo(target)
		return v.positionAt >= sinceS && (awayM <= exactM || awayM <= nearM && v.positionAt-max(v.stillSince, sinceS) >= settleS)
	}
	return []step{
		v.setMode(v.guidedMode()),
		{what: "go-to", command: func(int) mavlink.Message {
			// Param1 stays −1, since a rover that is not yet moving fails any speed. Param2 stays 0, so
			// that the command is denied outside GUIDED rather than pulling the vehicle from a pilot.
			return &mavlink.CommandInt{
				Command: mavlink.CmdReposition, TargetSystem: v.address.System, TargetComponent: v.address.Component,
				Param1: -1, Param4: float32(math.NaN()), Frame: mavlink.FrameGlobalRelative,
				X: lat, Y: lon, Z: float32(v.config.AltitudeM),
			}
		}},
		{
			command:  v.long(mavlink.CommandLong{Command: mavlink.CmdChangeSpeed, Param1: 1, Param2: float32(v.config.SpeedMps), Param3: -1}),
			done:     arrived,
			optional: true,
		},
		{done: arrived},
	}
}

func (v *Vehicle) stopped(sinceS float64) bool {
	return v.positionAt >= sinceS && v.stillSince < v.positionAt
}

func (v *Vehicle) measure() []step {
	v.dwell.restart()
	return []step{{done: func(sinceS float64) bool {
		overS := v.nowS - sinceS - v.config.DwellS
		if overS < 0 || v.dwell.empty() && overS < staleAfterS {
			return false
		}
		v.telemetry.Readings = append(v.telemetry.Readings, v.dwell.reading(v.telemetry.At))
		return true
	}}}
}

func (v *Vehicle) park() []step {
	if v.flies() {
		return []step{v.setMode(mavlink.CopterLand), {done: func(float64) bool { return !v.armed() }}}
	}
	return []step{v.setMode(mavlink.RoverHold), v.setArmed(false)}
}
