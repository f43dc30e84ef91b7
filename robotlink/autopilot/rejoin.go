package autopilot

import (
	"fieldfuse/robotlink"
	"fieldfuse/robotlink/mavlink"
)

// Rejoin implements robotlink.Rejoiner.
func (v *Vehicle) Rejoin(nowS float64, last robotlink.Order, piloted bool) {
	v.telemetry.OrderID, v.reachedAt = last.ID, nowS
	if v.swapping = last.Action == robotlink.Swap; !v.swapping {
		v.rejoining = &rejoining{last: last.Action, piloted: piloted}
	}
}

// rejoining lasts until the first heartbeat.
type rejoining struct {
	last    robotlink.Action
	piloted bool
	// order waits for the firmware to be known.
	order *robotlink.Order
}

// rejoin sets things as the last order left them, so that the first heartbeat is judged as one
// after any other gap would be.
func (v *Vehicle) rejoin(beat mavlink.Heartbeat) {
	was := v.rejoining
	if v.firmware = firmwareOf(beat); v.firmware == nil {
		return
	}
	v.rejoining, v.heartbeat.BaseMode = nil, mavlink.ModeFlagArmed
	v.control.take(v.firmware.guided)
	// The order in hand may or may not have taken effect.
	if beat.CustomMode == v.firmware.hold && (was.last == robotlink.Hold || was.last == robotlink.Park) {
		v.control.current = beat.CustomMode
	}
	if was.piloted {
		v.control.lose(v.nowS, false, false)
		v.control.piloted = true
	}
	if v.receiveHeartbeat(beat); was.order != nil && (v.control.commanding || was.order.Action == robotlink.Swap) {
		v.Send(v.nowS, *was.order)
	}
}
