package mission

import (
	"math"

	"fieldfuse/core/geo"
	"fieldfuse/profiles"
	"fieldfuse/robotlink"
)

const trackEveryS = 1

func (d *decider) now(robot int) Position {
	return d.PositionAt(robot, d.event.TS, d.event.Telemetry[robot])
}

// PositionAt returns a robot's position and spending by telemetry that is newer than the records.
func (b *Books) PositionAt(robot int, tS float64, telemetry robotlink.Telemetry) Position {
	r := &b.Robots[robot]
	now := r.Position
	const staleAfterS = 0.6
	if telemetry.Fixed {
		now.At, now.Stale = telemetry.At, telemetry.FixAgeS > staleAfterS
	}
	now.MeterWh, now.BatteryPct, now.LossPct = telemetry.MeterWh, telemetry.BatteryPct, math.Round(telemetry.LossPct)
	if spent := telemetry.Agent.Spent; b.Profile.Plan.Silent {
		now.Used = profiles.Amounts{S: spent.S, M: spent.M, Wh: spent.Wh} // its samples count once they are handed over
		return now
	}
	if r.PositionTS < 0 || r.PositionTS >= tS {
		return now
	}
	now.Used.S, now.Used.M = round(tS-r.SortieTS, 1e6), round(now.Used.M+b.travelledM(r, now.At, tS), 1e4)
	if now.MeterWh == robotlink.Unknown || r.MeterWh == robotlink.Unknown || now.MeterWh < r.MeterWh {
		now.Used.Wh += r.PowerW * (tS - r.PositionTS) / 3600
	} else {
		now.Used.Wh += now.MeterWh - r.MeterWh
	}
	now.Used.Wh = round(now.Used.Wh, 1e6)
	return now
}

// travelledM is the distance from the last recorded position. A robot that was not heard may have
// gone on towards its target before its failsafe turned it back, so it is charged for that.
func (b *Books) travelledM(r *Robot, to geo.Point, tS float64) float64 {
	frame := b.Profile.Frame
	straightM := frame.TravelM(r.At, to)
	if !r.Silent || straightM == 0 {
		return straightM
	}
	const failsafeWithinS = 16
	silentS := tS - r.ContactTS + robotlink.SilentAfterS
	farthest := frame.Advance(r.At, r.LegTo, r.SpeedMps*min(silentS, failsafeWithinS))
	return max(straightM, min(frame.TravelM(r.At, farthest)+frame.TravelM(farthest, to), r.SpeedMps*silentS))
}

func round(value, perUnit float64) float64 { return math.Round(value*perUnit) / perUnit }

func (d *decider) recordPosition(robot int) {
	if d.Robots[robot].PositionTS < d.event.TS {
		d.emit(robot, Record{Position: new(d.now(robot))})
	}
}

// observeNews records a robot's position, when that is due, and whatever it says.
func (d *decider) observeNews(robot int) {
	if r := &d.Robots[robot]; d.event.TS-r.PositionTS >= trackEveryS && !d.Profile.Sim.Ideal && !r.Silent {
		d.recordPosition(robot)
	}
	for _, text := range d.event.Telemetry[robot].Notices {
		if !d.Profile.Plan.Silent {
			text = "says: " + text
		}
		d.warn(robot, "%s", text)
	}
}

// observe records what a robot's telemetry says.
func (d *decider) observe(robot int) {
	r, telemetry := &d.Robots[robot], d.event.Telemetry[robot]
	d.observeNews(robot)
	for _, reading := range telemetry.Readings {
		d.observeReading(robot, reading)
	}
	d.observeContact(robot)
	if outcome := telemetry.Outcome; r.Busy && outcome.OrderID == r.Order.ID {
		d.observeOutcome(robot, outcome)
	}
	if telemetry.Lowest != nil && r.LeastDepthM > 0 && telemetry.Lowest.Value < r.LeastDepthM {
		d.closeShallows(robot, *telemetry.Lowest)
	}
}

func (d *decider) observeReading(robot int, reading robotlink.Reading) {
	r := &d.Robots[robot]
	wanted := r.Doing(robotlink.Measure) && r.Goal != nil
	if r.SampleEveryM > 0 {
		wanted = r.Underway && r.Used.Samples < r.Usable().Samples && d.samples < profiles.MaxSamples && d.Ground.Contains(reading.At)
	}
	if !wanted {
		return
	}
	if d.emit(robot, Record{Sample: &reading}); reading.Rejected == "" {
		d.samples++
	}
}

func (d *decider) observeOutcome(robot int, outcome robotlink.Outcome) {
	r := &d.Robots[robot]
	d.emit(robot, Record{Outcome: &outcome})
	switch {
	case outcome.Problem == "" && r.Order.Action == robotlink.Park && r.Kind == profiles.Boat && !r.Simulated():
		d.emit(robot, Record{Parked: &Parked{Reason: "home, and keeping station until the mission ends"}})
	case outcome.Problem == "" && r.Order.Action == robotlink.Park:
		d.emit(robot, Record{Parked: &Parked{Reason: "home"}})
	case outcome.Problem == "" && r.Arrived && r.Goal != nil && r.SampleEveryM > 0:
		d.emit(robot, Record{Reached: &Reached{}})
	case outcome.Problem == "" || r.Homing != nil || r.Held:
	case r.Order.Action == robotlink.GoTo && r.Goal != nil:
		d.emit(robot, Record{Dropped: &Dropped{"it could not get there, but another robot may", &r.Goal.At}})
	default:
		d.turnHome(robot, Faulty, outcome.Problem)
	}
}

func (d *decider) observeContact(robot int) {
	r, telemetry := &d.Robots[robot], d.event.Telemetry[robot]
	contact := r.Contact
	contact.Silent, contact.Trouble = telemetry.Trouble != "", telemetry.Trouble
	// The link forgets a takeover when it gets the next launch, and until then it is old news.
	if !r.Retake && (!r.Doing(robotlink.Launch) || telemetry.OrderID == r.Order.ID) {
		contact.Control, contact.Pilot = telemetry.Control, telemetry.Why
	}
	if contact != r.Contact {
		d.emit(robot, Record{Contact: new(contact)})
	}
	if contact.Control == robotlink.Released && !contact.Silent {
		d.emit(robot, Record{Note: &Note{Notice, "the link is back, so it is being taken back from its failsafe"}})
		d.emit(robot, Record{Contact: &Contact{}})
	}
}

// closeShallows shuts a patch that lies mostly ahead of a boat, so that its nearest way out is
// back the way it came. The shallows that it must cross at home are left open.
func (d *decider) closeShallows(robot int, sounding robotlink.Reading) {
	const maxZones = 500
	r := &d.Robots[robot]
	patch := Closed{RadiusM: max(10, 6*r.SpeedMps), DepthM: sounding.Value}
	patch.Centre = sounding.At.Add(r.heading().Scale(0.8 * patch.RadiusM))
	if base, err := d.Base(robot); err != nil || !r.Underway || !base.Clear(sounding.At) || len(d.Ground.Zones()) >= maxZones {
		return
	}
	for i := range d.Robots {
		if base, err := d.Base(i); err == nil && d.Robots[i].Kind == profiles.Boat &&
			(geo.Segment{From: base.Home, To: base.Gate}).DistanceTo(patch.Centre) < 1.1*patch.RadiusM+d.Profile.Area.MarginM {
			return
		}
	}
	d.emit(robot, Record{Closed: &patch})
}
