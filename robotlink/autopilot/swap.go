package autopilot

import (
	"fieldfuse/robotlink"
	"fieldfuse/robotlink/mavlink"
	"fieldfuse/robotlink/sensing"
)

// inPreflight is true before the first order, and between sorties.
func (v *Vehicle) inPreflight() bool { return v.telemetry.OrderID == 0 || v.swapping }

// swap disarms a surface vehicle even if a failsafe has it: a flat battery is why it is asked for.
func (v *Vehicle) swap(order robotlink.Order) {
	outcome := robotlink.Outcome{OrderID: order.ID}
	clear(v.params)
	switch v.streams.asked = false; {
	case !v.armed():
	case v.flies():
		outcome.Problem = "it is still armed; land it with its transmitter"
	case v.speedMps() > drivenMps:
		outcome.Problem = "left armed, since it is moving"
	default:
		v.control.take(v.heartbeat.CustomMode)
		v.order = &task{steps: v.stow(), urgent: order.Urgent}
		v.runOrder()
		return
	}
	v.telemetry.Outcome = outcome
}

// forgetChecks drops all that was known of a vehicle that has been off, so that no check passes on it.
func (v *Vehicle) forgetChecks() {
	v.firstHeardAt, v.positionAt, v.batteryStatusAt = v.nowS, never, never
	v.status, v.gps, v.streams, v.texts = mavlink.SysStatus{}, mavlink.GPSRawInt{}, streamKeeper{}, textJoiner{}
	v.sampler, v.sensors, v.control.landedState = sensing.New(v.config.Sensing), nil, 0
	v.telemetry.Fixed, v.telemetry.MeterWh, v.telemetry.BatteryPct = false, robotlink.Unknown, robotlink.Unknown
	clear(v.params)
}
