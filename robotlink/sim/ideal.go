package sim

import (
	"math"

	"fieldfuse/core/geo"
	"fieldfuse/robotlink"
	"fieldfuse/robotlink/sensing"
)

// Ideal is a robot with no radio and no autopilot: each order ends exactly when it should. A clock
// can jump from one such moment to the next, which suits missions that cross a continent. It
// implements robotlink.Link.
type Ideal struct {
	config Config
	sensor sensor
	order  robotlink.Order
	// from is where the robot was when the order began.
	from           geo.Point
	sinceS, untilS float64
	launchedAt     float64
	// swappedAt is when its last battery went in, or 0.
	swappedAt float64
	telemetry robotlink.Telemetry
}

// NewIdeal returns a robot that stands at its start.
func NewIdeal(config Config) *Ideal {
	return &Ideal{
		config: config, sensor: newSensor(config), untilS: math.Inf(1), launchedAt: math.Inf(1),
		telemetry: robotlink.Telemetry{Fixed: true, Armed: true, At: config.Start},
	}
}

// DueS returns when the present order will end, or +Inf if there is none.
func (r *Ideal) DueS() float64 { return r.untilS }

// Send implements robotlink.Link.
func (r *Ideal) Send(nowS float64, order robotlink.Order) {
	r.order, r.from, r.sinceS, r.untilS = order, r.telemetry.At, nowS, nowS
	r.telemetry.OrderID = order.ID
	switch order.Action {
	case robotlink.Launch:
		r.launchedAt = min(r.launchedAt, nowS)
		r.untilS += robotlink.ClimbS(r.config.AltitudeM)
	case robotlink.GoTo:
		r.untilS += r.config.Frame.TravelM(r.from, order.To) / r.config.SpeedMps
	case robotlink.Measure:
		r.untilS += r.config.Sensing.DwellS
	case robotlink.Park:
		r.untilS += robotlink.DescentS(r.config.AltitudeM)
	case robotlink.Swap:
		r.untilS += r.config.SwapS
	default:
	}
}

// Remedy implements robotlink.Link. An ideal robot has no settings.
func (r *Ideal) Remedy(float64, robotlink.Remedy) {}

// Poll implements robotlink.Link.
func (r *Ideal) Poll(nowS float64) robotlink.Telemetry {
	t := &r.telemetry
	t.Readings = nil
	if r.order.Action == robotlink.Swap && nowS >= r.untilS {
		r.config.UsedWh, r.launchedAt, r.swappedAt = 0, math.Inf(1), r.untilS-r.config.SwapS/2
	}
	if r.swappedAt > 0 {
		t.UptimeS = nowS - r.swappedAt
	}
	t.MeterWh = r.config.UsedWh + r.config.PowerW*max(nowS-r.launchedAt, 0)/3600
	t.BatteryPct = r.config.batteryPct(t.MeterWh)
	if r.order.Action == robotlink.GoTo {
		t.At = r.config.Frame.Advance(r.from, r.order.To, (nowS-r.sinceS)*r.config.SpeedMps)
	}
	if nowS < r.untilS {
		return *t
	}
	if r.order.Action == robotlink.GoTo {
		t.At = r.order.To
	}
	if r.order.Action == robotlink.Measure {
		reading := robotlink.Reading{At: t.At, Value: r.sensor.read(t.At)}
		if math.IsNaN(reading.Value) {
			reading.Value, reading.Rejected = 0, sensing.NotANumber
		}
		t.Readings = []robotlink.Reading{reading}
	}
	t.Outcome, r.order, r.untilS = robotlink.Outcome{OrderID: r.order.ID}, robotlink.Order{}, math.Inf(1)
	return *t
}
