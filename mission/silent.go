package mission

import (
	"fieldfuse/core/geo"
	"fieldfuse/core/plan"
	"fieldfuse/robotlink"
)

// This file is the console's part in a silent mission. Each robot's agent runs the rest of the
// engine, so the console only briefs them, passes on the operator's orders, and waits.

// brief launches the team, with whatever first goals the planner has shared out.
func (d *decider) brief(proposals Proposals) {
	if d.Briefing != nil || d.Phase != Running {
		return
	}
	briefing := &Briefing{Weights: d.Weights, Marks: d.Marks}
	d.forEachOut(func(robot int) {
		r := &d.Robots[robot]
		mate := Mate{Name: r.Name, Kind: r.Kind, Budget: r.Budget, Primitives: r.Primitives}
		for _, proposal := range proposals {
			if proposal.Robot == robot && proposal.Goal != nil {
				mate.Plan = append(mate.Plan, *proposal.Goal)
			}
		}
		if len(r.Tour) > 0 {
			mate.Plan = r.Tour
		}
		briefing.Team = append(briefing.Team, mate)
	})
	d.emit(noRobot, Record{Briefing: briefing})
	d.forEachOut(func(robot int) {
		if d.Robots[robot].Held {
			d.order(robot, robotlink.Hold)
		} else {
			d.order(robot, robotlink.Launch)
		}
	})
}

func (b *Books) applyBriefing(tS float64, briefing *Briefing) {
	b.Briefing, b.Weights = briefing, briefing.Weights
	for _, mate := range briefing.Team {
		if robot := b.Find(mate.Name); robot >= 0 {
			r := &b.Robots[robot]
			if r.Budget, r.Primitives = mate.Budget, mate.Primitives; b.Profile.Plan.Silent {
				r.DueTS = tS + b.expectedAwayS(r)
			} else if plan.FollowsTours(b.Profile.Plan.Planner) && len(b.Robots) == 1 {
				b.applyTours(&Tours{Stops: [][]geo.Point{mate.Plan}, Premises: b.Premises})
			}
		}
	}
}

// expectedAwayS is a limit if the robot has a budget of time, and otherwise a guess.
func (b *Books) expectedAwayS(r *Robot) float64 {
	const shortLegs, longLegs = 20, 2 // across the area
	usable, crossingS := r.Usable(), b.Profile.Area.Bounds.SizeM()/r.SpeedMps
	sampleS, sampleCostS := r.DwellS+crossingS/longLegs, 1+r.DwellS/(crossingS/shortLegs)
	if r.SampleEveryM > 0 {
		sampleS = r.SampleEveryM / r.SpeedMps
	}
	return min(usable.S, usable.Wh*3600/r.PowerW, usable.M/r.SpeedMps*sampleCostS, usable.Samples*sampleS+crossingS)
}

// attend records what is overheard of a robot.
func (d *decider) attend(robot int) {
	r, telemetry := &d.Robots[robot], d.event.Telemetry[robot]
	d.observeNews(robot)
	contact := Contact{Silent: telemetry.Trouble != "", Trouble: telemetry.Trouble, Control: telemetry.Control, Pilot: telemetry.Why}
	if contact.Overdue = contact.Silent && r.DueTS > 0 && d.event.TS > r.DueTS; contact.Silent && r.DueTS > 0 {
		contact.Trouble += "; expected back by " + ClockText(r.DueTS)
	}
	if contact != r.Contact {
		d.emit(robot, Record{Contact: new(contact)})
	}
	if outcome := telemetry.Outcome; r.Order.ID > r.AnsweredID && outcome.OrderID == r.Order.ID {
		if d.emit(robot, Record{Outcome: &outcome}); !telemetry.Agent.Started {
			d.emit(robot, Record{Parked: &Parked{Reason: "left out"}})
		}
	}
}

// await decides when to stop waiting for a robot.
func (d *decider) await(robot int) {
	// A launch that arrived much later would take the operator by surprise.
	const launchWithinS = 30
	// The time that other budgets last is only a guess, so it is allowed this many times over.
	const patience = 4
	r := &d.Robots[robot]
	lostTS := patience * r.DueTS
	if r.Budget.S > 0 {
		lostTS = min(lostTS, r.DueTS+r.Budget.S)
	}
	switch {
	case r.Order.ID == 1 && r.AnsweredID == 0 && d.event.TS-r.OrderTS > launchWithinS+2*TickS(d.Profile):
		d.turnHome(robot, Faulty, "it has not confirmed its launch")
		d.order(robot, robotlink.Return)
	case r.Silent && d.event.TS > max(lostTS, r.ContactTS)+silentForS:
		d.emit(robot, Record{Parked: &Parked{Away: r.Launched(), Reason: "it never handed over, so its part of the map is missing; its agent's folder has its samples"}})
	}
}

// relay passes an order on. It is the agent that knows whether it can be obeyed.
func (d *decider) relay(robot int, verb Verb) {
	r, action := &d.Robots[robot], robotlink.Hold
	switch {
	case verb == Recall:
		action = robotlink.Return
		d.turnHome(robot, Recalled, "recalled by the operator")
	case verb == Resume && r.Pilot != "" && !r.Silent:
		action = robotlink.Launch
	case verb == Resume:
		action = robotlink.CarryOn
	}
	if verb != Recall {
		d.emit(robot, Record{Command: &Command{Verb: verb}})
	}
	switch {
	case d.Briefing == nil && verb == Recall:
		d.emit(robot, Record{Parked: &Parked{Reason: "stayed home"}})
	case d.Briefing != nil:
		if d.order(robot, action); r.Silent {
			d.emit(robot, Record{Note: &Note{Notice, "the order will reach it once it is in range"}})
		}
	}
}
