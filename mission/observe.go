package mission

import (
	"fmt"
	"math"

	"fieldfuse/robotlink"
)

const (
	trackEveryS = 1
	// SilentAfterS without a heartbeat, a link counts as lost.
	SilentAfterS = 5
	// giveUpAfterS of silence, a mission whose other robots are home ends without this one.
	giveUpAfterS = 120
)

func (d *decider) now(robot int) Position {
	return d.PositionAt(robot, d.event.TS, d.event.Telemetry[robot])
}

// PositionAt returns a robot's position and spending by telemetry that is newer than the records.
func (b *Books) PositionAt(robot int, tS float64, telemetry robotlink.Telemetry) Position {
	r := &b.Robots[robot]
	now := r.Position
	if telemetry.Fixed {
		now.At = telemetry.At
	}
	now.MeterWh, now.BatteryPct = telemetry.MeterWh, telemetry.BatteryPct
	if r.PositionTS < 0 || r.PositionTS >= tS {
		return now
	}
	now.Used.S = tS
	now.Used.M = round(now.Used.M+b.Profile.Frame.TravelM(r.At, now.At), 1e4)
	if now.MeterWh == robotlink.Unknown || r.MeterWh == robotlink.Unknown || now.MeterWh < r.MeterWh {
		now.Used.Wh += r.PowerW * (tS - r.PositionTS) / 3600
	} else {
		now.Used.Wh += now.MeterWh - r.MeterWh
	}
	now.Used.Wh = round(now.Used.Wh, 1e6)
	return now
}

func round(value, perUnit float64) float64 { return math.Round(value*perUnit) / perUnit }

func (d *decider) recordPosition(robot int) {
	if d.Robots[robot].PositionTS < d.event.TS {
		d.emit(robot, Record{Position: new(d.now(robot))})
	}
}

// observe records what a robot's telemetry says.
func (d *decider) observe(robot int) {
	r, telemetry := &d.Robots[robot], d.event.Telemetry[robot]
	if d.event.TS-r.PositionTS >= trackEveryS && !d.Profile.Sim.Ideal {
		d.recordPosition(robot)
	}
	for _, text := range telemetry.Notices {
		d.warn(robot, "says: %s", text)
	}
	for _, reading := range telemetry.Readings {
		if r.Doing(robotlink.Measure) && r.Goal != nil {
			d.emit(robot, Record{Sample: &reading})
			if reading.Rejected == "" {
				d.samples++
			}
		}
	}
	d.observeContact(robot)
	if outcome := telemetry.Outcome; r.Busy && outcome.OrderID == r.Order.ID {
		d.emit(robot, Record{Outcome: &outcome})
		switch {
		case outcome.Problem == "" && r.Order.Action == robotlink.Park:
			d.emit(robot, Record{Parked: &Parked{Reason: "home"}})
		case outcome.Problem != "" && r.Homing == nil && !r.Silent && !r.Held:
			d.turnHome(robot, Faulty, outcome.Problem)
		}
	}
}

func (d *decider) observeContact(robot int) {
	r, telemetry := &d.Robots[robot], d.event.Telemetry[robot]
	contact := Contact{Silent: telemetry.SilenceS > SilentAfterS, Pilot: r.Pilot}
	// The link forgets a takeover at the next launch, so until then it is old news.
	if r.Underway || r.Doing(robotlink.Launch) && r.OrderTS < d.event.TS {
		contact.Pilot = telemetry.Pilot
	}
	if contact != r.Contact {
		d.emit(robot, Record{Contact: &contact})
	}
	if telemetry.SilenceS > giveUpAfterS && !d.anyHeardAndOut() {
		d.emit(robot, Record{Parked: &Parked{Away: true, Reason: fmt.Sprintf("not heard for %d s", giveUpAfterS)}})
	}
}

func (d *decider) anyHeardAndOut() bool {
	for i := range d.Robots {
		if d.Robots[i].Parked == nil && !d.Robots[i].Silent {
			return true
		}
	}
	return false
}
