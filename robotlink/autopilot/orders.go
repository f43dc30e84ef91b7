package autopilot

import (
	"math"

	"fieldfuse/robotlink"
	"fieldfuse/robotlink/mavlink"
)

// launchTries gives an autopilot that has only just got its fix time to settle.
const launchTries = 60

var nan = float32(math.NaN())

func (v *Vehicle) stepsFor(order robotlink.Order) []step {
	switch order.Action {
	case robotlink.Launch:
		return v.launch()
	case robotlink.GoTo:
		return v.goTo(order)
	case robotlink.Measure:
		v.sampler.StartDwell(v.nowS)
		return []step{{done: func(float64) bool { return v.sampler.FinishDwell(v.nowS, v.telemetry.At) }}}
	case robotlink.Hold:
		return v.hold()
	case robotlink.Return:
		return v.ownReturn()
	case robotlink.Stow:
		return v.stow()
	default:
		return v.park()
	}
}

// setMode is confirmed by the heartbeat alone: an acknowledgement may be that of an earlier change.
func (v *Vehicle) setMode(mode uint32) step {
	command := mavlink.CommandLong{Command: mavlink.CmdSetMode, Param1: mavlink.ModeFlagCustom, Param2: float32(mode)}
	if v.isPX4() {
		command.Param2, command.Param3 = float32(mode>>16&0xFF), float32(mode>>24)
	}
	return step{
		what: "change to " + v.firmware.modeName(mode),
		send: v.asking(v.long(command), mode),
		done: func(float64) bool { return v.control.settledIn(mode) },
	}
}

// asking notes the modes that a command leads to, so that they are not taken for a pilot's.
func (v *Vehicle) asking(send func(int) mavlink.Message, modes ...uint32) func(int) mavlink.Message {
	return func(try int) mavlink.Message {
		v.control.ask(v.nowS, modes...)
		return send(try)
	}
}

func (v *Vehicle) setArmed(armed bool) step {
	s := step{what: "disarming", send: v.long(mavlink.CommandLong{Command: mavlink.CmdArmDisarm})}
	if armed {
		s = step{what: "arming", send: v.long(mavlink.CommandLong{Command: mavlink.CmdArmDisarm, Param1: 1}), tries: launchTries}
	}
	s.done = func(float64) bool { return v.armed() == armed }
	return s
}

func (v *Vehicle) launch() []step {
	guided, arm := v.setMode(v.firmware.guided), v.setArmed(true)
	guided.tries = launchTries
	if !v.flies() {
		return []step{guided, arm, v.stop()}
	}
	// A repeat fails once airborne, so after a lost acknowledgement the height must tell.
	takeOff := step{what: "take-off", ackEnds: true, done: func(sinceS float64) bool { return v.positionAt > sinceS+retryEveryS && v.airborne() }}
	climb := step{
		what: "climbing", withinS: 20 + 3*robotlink.ClimbS(v.config.AltitudeM),
		done: func(float64) bool {
			return math.Abs(v.heightM()-v.config.AltitudeM) <= min(1, 0.1*v.config.AltitudeM+0.1)
		},
	}
	if v.airborne() {
		// It goes straight to its own altitude first, not on a slant through the others'.
		level := step{what: "climbing", ackEnds: true, done: climb.done, send: func(int) mavlink.Message { return v.reposition(robotlink.Order{To: v.telemetry.At}) }}
		climb.withinS += v.heightM()
		return []step{guided, v.stop(), level, climb}
	}
	if !v.isPX4() {
		takeOff.send = v.long(mavlink.CommandLong{Command: mavlink.CmdTakeoff, Param7: float32(v.config.AltitudeM)})
		return []step{guided, arm, takeOff, climb}
	}
	// PX4 takes the order first, climbs once armed, and then holds.
	takeOff.send = v.asking(v.long(mavlink.CommandLong{
		Command: mavlink.CmdTakeoff, Param1: nan, Param4: nan, Param5: nan, Param6: nan, Param7: v.seaLevelAltitudeM(),
	}), mavlink.PX4Takeoff, mavlink.PX4Hold)
	takeOff.ackEnds, takeOff.done = false, func(float64) bool { return v.control.current == mavlink.PX4Takeoff }
	holding := step{what: "holding", withinS: 15, optional: true, done: func(float64) bool { return v.control.settledIn(mavlink.PX4Hold) }}
	return []step{takeOff, arm, climb, holding}
}

// seaLevelAltitudeM is for PX4, which takes every altitude as above sea level whatever the frame says.
func (v *Vehicle) seaLevelAltitudeM() float32 {
	return float32(float64(v.position.Alt-v.position.RelativeAlt)/1000 + v.config.AltitudeM)
}

func (v *Vehicle) airborne() bool {
	return v.armed() && v.heightM() > 0.3 && v.control.landedState != mavlink.LandedOnGround
}

func (v *Vehicle) reposition(order robotlink.Order) *mavlink.CommandInt {
	// On ArduPilot Param1 stays −1, since a rover that is not yet moving fails any speed. Param2
	// stays 0, so that the command is denied outside GUIDED rather than pulling the vehicle out of
	// a pilot's mode or a failsafe.
	command := &mavlink.CommandInt{
		Command: mavlink.CmdReposition, TargetSystem: v.address.System, TargetComponent: v.address.Component,
		Param1: -1, Param4: nan, Frame: mavlink.FrameGlobalRelative, Z: float32(v.config.AltitudeM),
	}
	command.X, command.Y = mavlink.DegreesE7(v.config.Frame.Unproject(order.To))
	if v.isPX4() {
		// PX4 insists on Param2, so only our watch on the mode protects its pilot.
		command.Param1, command.Param2, command.Frame, command.Z = float32(v.config.SpeedMps), 1, mavlink.FrameGlobal, v.seaLevelAltitudeM()
	}
	return command
}

func (v *Vehicle) goTo(order robotlink.Order) []step {
	approach := robotlink.NewApproach(v.config.Spec, order, v.nowS, v.telemetry.At)
	v.approach = approach
	steps := []step{v.setMode(v.firmware.guided), {
		what: "go-to", send: func(int) mavlink.Message { return v.reposition(order) },
		// PX4 accepts even a target that it throws away.
		ackEnds: !v.isPX4(),
		done: func(float64) bool {
			return approach.Reached() || approach.Underway() || v.isPX4() && v.target.DistanceTo(order.To) < 0.5
		},
	}, {done: func(float64) bool {
		approach.Taken()
		return true
	}}}
	if !v.isPX4() {
		steps = append(steps, step{
			send:    v.long(mavlink.CommandLong{Command: mavlink.CmdChangeSpeed, Param1: 1, Param2: float32(v.config.SpeedMps), Param3: -1}),
			ackEnds: true, done: func(float64) bool { return approach.Reached() }, tries: 6, optional: true,
		})
	}
	return append(steps, v.arrive(order, approach))
}

// arrive repeats the go-to a few times if the vehicle makes no progress: the acknowledgement may
// have been that of the leg before.
func (v *Vehicle) arrive(order robotlink.Order, approach *robotlink.Approach) step {
	const maxRepeats = 4
	repeats := 0
	return step{
		failed: func() string {
			_, problem := approach.Result()
			return problem
		},
		done: func(float64) bool {
			over, _ := approach.Result()
			if !over && repeats < maxRepeats && approach.IdleS() > 2.5*float64(1+repeats*repeats) {
				repeats++
				v.bus.send(v.nowS, v.reposition(order), order.Urgent, v)
			}
			return over
		},
	}
}

func (v *Vehicle) hold() []step {
	if !v.isPX4() {
		return []step{v.setMode(v.firmware.hold), v.stop()}
	}
	// PX4 is already in its hold mode on the way to a target. A go-to with no place is its pause.
	pause := mavlink.CommandLong{Command: mavlink.CmdReposition, Param1: -1, Param2: 1, Param4: nan, Param5: nan, Param6: nan, Param7: nan}
	return []step{{
		what: "pause", tries: 2 * defaultTries, send: v.asking(v.long(pause), mavlink.PX4Hold), needsAck: true,
		done: func(sinceS float64) bool {
			return v.control.current == mavlink.PX4Hold && v.positionAt > sinceS+retryEveryS && v.speedMps() <= v.stillMps()
		},
	}}
}

func (v *Vehicle) stillMps() float64 { return min(0.3, v.config.SpeedMps/4) }

// stop waits for the vehicle to stand still. A boat that keeps station in a current never quite does.
func (v *Vehicle) stop() step {
	return step{withinS: 8, optional: true, done: func(sinceS float64) bool { return v.positionAt >= sinceS && v.speedMps() <= v.stillMps() }}
}

// disarmed waits out a landing.
func (v *Vehicle) disarmed(withinS float64) step {
	return step{what: "landing", withinS: withinS + 30 + 3*robotlink.DescentS(v.config.AltitudeM), done: func(float64) bool { return !v.armed() }}
}

func (v *Vehicle) park() []step {
	v.control.disarming = true
	switch {
	case !v.armed():
		return nil
	case v.flies():
		land := v.setMode(v.firmware.park)
		inMode := land.done
		land.done = func(sinceS float64) bool { return inMode(sinceS) || !v.armed() }
		return []step{land, v.disarmed(0)}
	case v.heartbeat.Type == mavlink.TypeBoat:
		return v.hold()
	}
	return v.stow()
}

func (v *Vehicle) stow() []step {
	if v.control.disarming = true; v.isPX4() {
		return append(v.hold(), v.setArmed(false))
	}
	return []step{v.setMode(mavlink.RoverHold), v.setArmed(false)}
}

// ownReturn ends when the vehicle has landed, or stands still.
func (v *Vehicle) ownReturn() []step {
	const longestS, turnS = 1800, 10
	v.control.disarming = true
	start, wait := v.setMode(v.firmware.ownReturn), v.disarmed(longestS)
	start.send = v.asking(v.long(mavlink.CommandLong{Command: mavlink.CmdReturnToLaunch}), v.firmware.ownReturn)
	if !v.flies() {
		wait.done = func(sinceS float64) bool { return v.positionAt > sinceS+turnS && v.speedMps() <= v.stillMps() }
	}
	return []step{start, wait}
}
