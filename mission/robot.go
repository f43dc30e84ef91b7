package mission

import (
	"cmp"
	"slices"

	"fieldfuse/core/geo"
	"fieldfuse/robotlink"
)

// apply keeps one robot's books.
func (r *Robot) apply(record Record) {
	switch {
	case record.Position != nil:
		r.applyPosition(record.TS, *record.Position)
	case record.Command != nil:
		r.obey(*record.Command)
	case record.Home != nil:
		r.Home = *record.Home
	case record.Sample != nil:
		r.applySample(*record.Sample)
	case record.Goal != nil:
		r.takeGoal(record.Goal)
	case record.Reached != nil:
		r.Setbacks = 0
		r.forgetGoal()
	case record.Dropped != nil:
		if r.Setbacks++; record.Dropped.At != nil {
			r.Avoid = append(slices.Clip(r.Avoid), *record.Dropped.At)
		}
		r.forgetGoal()
	case record.Route != nil:
		r.applyRoute(record.TS, record.Route.Waypoints)
	case record.Order != nil:
		r.applyOrder(record.TS, *record.Order)
	case record.Outcome != nil:
		r.applyOutcome(record.TS, *record.Outcome)
	case record.TurnHome != nil:
		r.Homing, r.Held, r.Setbacks, r.Tour = record.TurnHome, false, 0, nil
		r.forgetGoal()
	case record.Contact != nil:
		r.applyContact(record.TS, *record.Contact)
	case record.HandOver != nil:
		r.applyHandOver(record.HandOver)
	case record.Parked != nil:
		r.Parked, r.Busy, r.Held, r.homeTS = record.Parked, false, false, record.TS
		r.forgetGoal()
	case record.Sortie != nil:
		r.applyTurnaround(record.TS, *record.Sortie)
	}
}

// applyRoute allows far more time than any wind that a robot can work in would take.
func (r *Robot) applyRoute(tS float64, waypoints []geo.Point) {
	const slowness, legS, launchS = 5, 30, 60
	r.Route, r.Arrived, r.ReachByTS = waypoints, false, tS+launchS+robotlink.ClimbS(r.AltitudeM)
	from := r.At
	for _, to := range waypoints {
		r.ReachByTS, from = r.ReachByTS+legS+slowness*from.DistanceTo(to)/r.SpeedMps, to
	}
}

func (r *Robot) forgetRoute() { r.Route, r.Arrived = nil, false }

func (r *Robot) forgetGoal() {
	r.Goal = nil
	r.forgetRoute()
}

func (r *Robot) applyPosition(tS float64, position Position) {
	const someWayM = 5
	if r.StartPct == robotlink.Unknown {
		r.StartPct = position.BatteryPct
	}
	if position.At.DistanceTo(r.movedAt) > someWayM {
		r.MovedTS, r.movedAt = tS, position.At
	}
	if !r.Stale && !position.Stale {
		r.learnSpeed(tS, position.At)
	}
	r.Position, r.PositionTS = position, tS
}

func (r *Robot) applySample(sample robotlink.Reading) {
	switch {
	case sample.Rejected == "":
		r.Used.Samples++
	case sample.Passing || !r.dwellRejected:
		r.Rejected, r.dwellRejected = r.Rejected.with(sample.Rejected), true
	}
	if !sample.Passing {
		r.Setbacks = 0
		r.forgetGoal()
	}
}

func (r *Robot) applyOrder(tS float64, order robotlink.Order) {
	r.Order, r.OrderTS, r.Busy, r.dwellRejected = order, tS, true, false
	switch order.Action {
	case robotlink.Launch:
		r.Retake = false
	case robotlink.GoTo:
		r.LegFrom, r.LegTo = r.At, order.To
	case robotlink.Return:
		r.TriedReturn, r.Setbacks = true, 0
		r.forgetRoute()
	default:
	}
}

func (r *Robot) applyOutcome(tS float64, outcome robotlink.Outcome) {
	r.Busy, r.AnsweredID = false, outcome.OrderID
	switch {
	case outcome.Problem != "" && r.Homing != nil:
		r.Setbacks, r.FailingTS = r.Setbacks+1, cmp.Or(r.FailingTS, tS)
		r.forgetRoute()
	case outcome.Problem != "":
	case r.Order.Action == robotlink.Launch:
		r.Underway, r.Departed = true, true
	case r.Order.Action == robotlink.GoTo && len(r.Route) > 0:
		r.learnLegTime(tS)
		if r.FailingTS = 0; r.Homing != nil {
			r.Setbacks = 0
		}
		r.Route = r.Route[1:]
		r.Arrived = len(r.Route) == 0
	}
}

// applyContact frees the goal of a robot that we cannot command, for the others to take.
func (r *Robot) applyContact(tS float64, contact Contact) {
	// A silence keeps its start whatever is learnt during it, since the robot is charged for all of it.
	if contact.Silent != r.Silent || !r.Silent && (contact.Pilot == "") != (r.Pilot == "") {
		r.ContactTS = tS
	}
	r.Retake = contact.Pilot == "" && (r.Retake || r.Pilot != "")
	if r.Contact = contact; r.Silent || r.Pilot != "" {
		r.forgetGoal()
	}
	if r.Pilot != "" {
		r.Busy, r.Underway = false, false
	}
}

func (r *Robot) obey(command Command) {
	switch command.Verb {
	case Hold:
		r.Held = true
		r.forgetRoute()
	case Resume:
		if !r.Held && r.Pilot == "" {
			r.Homing = nil
		}
		r.Retake = r.Retake || r.Pilot != ""
		r.Held, r.Pilot, r.Control = false, "", robotlink.Ours
		r.forgetRoute()
	case Send:
		if r.Goal != nil && len(r.Tour) > 0 {
			r.Tour = slices.Concat([]geo.Point{r.Goal.At}, r.Tour)
		}
		r.forgetGoal()
	case Reroute:
		r.forgetGoal()
	case Set:
		r.applySetting(command)
	default:
	}
}

// heading returns the way that the robot is going, or last went.
func (r *Robot) heading() geo.Point {
	return r.LegTo.Sub(r.LegFrom).Unit()
}
