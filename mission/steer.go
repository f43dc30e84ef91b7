package mission

import (
	"fmt"

	"fieldfuse/core/geo"
	"fieldfuse/profiles"
	"fieldfuse/robotlink"
)

// maxSetbacks in a row send a working robot home, and end the attempts to bring one home.
const maxSetbacks = 5

// steer enforces a robot's limits and then gives it whatever order is due. Who wins: a pilot, then
// the need to turn home, then a hold, then the plan.
func (d *decider) steer(robot int) {
	r := &d.Robots[robot]
	switch {
	case r.Pilot != "":
		if d.atHome(robot) && r.Homing != nil {
			d.emit(robot, Record{Parked: &Parked{Reason: "home, under a pilot"}})
		}
	case r.Doing(robotlink.Park):
	default:
		d.findRoute(robot)
		d.guard(robot)
		if r.Homing != nil && !r.Launched() {
			d.emit(robot, Record{Parked: &Parked{Reason: "stayed home"}})
		}
		d.findRoute(robot)
		if action, to, due := d.nextOrder(robot); due {
			d.order(robot, action, to)
		}
	}
}

func (d *decider) order(robot int, action robotlink.Action, to geo.Point) {
	d.emit(robot, Record{Order: &robotlink.Order{ID: d.Robots[robot].Order.ID + 1, Action: action, To: to}})
}

func (d *decider) atHome(robot int) bool {
	return d.now(robot).At.DistanceTo(d.Robots[robot].Home) <= d.Tariff(robot).nearM
}

// findRoute routes a robot only while it stands still, so that the route starts where it is.
func (d *decider) findRoute(robot int) {
	r := &d.Robots[robot]
	if r.Busy || r.Held || r.Silent || r.Arrived || r.Route != nil || r.Parked != nil {
		return
	}
	if r.Goal != nil {
		if route, _, ok := d.routeTo(robot, r.Goal.At); ok {
			d.emit(robot, Record{Route: &Route{route}})
		} else {
			d.emit(robot, Record{Dropped: &Dropped{Reason: "no legal route leads there from here"}})
		}
	} else if r.Homing != nil && r.Launched() && !d.atHome(robot) {
		if route, ok := d.routeHome(robot); ok {
			d.emit(robot, Record{Route: &Route{route}})
		} else {
			d.emit(robot, Record{Parked: &Parked{Away: true, Reason: "no legal route leads home from here"}})
		}
	}
}

// guard gives up a goal, or all work, as soon as the budgets or the battery demand it.
func (d *decider) guard(robot int) {
	r := &d.Robots[robot]
	if r.Parked != nil {
		return
	}
	if r.Homing != nil && !r.Held {
		if r.Setbacks >= maxSetbacks && !r.Silent {
			d.emit(robot, Record{Parked: &Parked{Away: !d.atHome(robot), Reason: "it does not obey"}})
		}
		return
	}
	now := d.now(robot)
	tariff := d.tariff(robot, now.Used)
	if r.Goal != nil && (r.Route != nil || r.Arrived) {
		rest := d.restOfErrand(r, tariff, now.At)
		budget, exceeded := rest.Exceeds(tariff.left)
		if !exceeded && !d.batteryTooLow(r, now, rest) {
			return
		}
		if !exceeded {
			d.turnHome(robot, LowBattery, fmt.Sprintf("battery at %.0f%%", now.BatteryPct))
			return
		}
		d.emit(robot, Record{Dropped: &Dropped{Reason: fmt.Sprintf("%s no longer allows it", budget)}})
	}
	if cause, reason, must := d.mustTurnHome(robot); must {
		d.turnHome(robot, cause, reason)
	}
}

// mustTurnHome reports whether a robot cannot afford to stay where it is any longer.
func (d *decider) mustTurnHome(robot int) (cause Cause, reason string, must bool) {
	r, now := &d.Robots[robot], d.now(robot)
	tariff := d.tariff(robot, now.Used)
	cost := d.costOfGoingHome(robot, tariff)
	budget, exceeded := cost.Exceeds(tariff.left)
	switch {
	case d.batteryTooLow(r, now, cost):
		return LowBattery, fmt.Sprintf("battery at %.0f%%", now.BatteryPct), true
	case exceeded && r.Homing != nil:
		return r.Homing.Cause, fmt.Sprintf("%s allows no more waiting", budget), true
	case exceeded:
		return Spent, fmt.Sprintf("%s is just enough to get back", budget), true
	case r.Setbacks >= maxSetbacks && r.Homing == nil:
		return Faulty, fmt.Sprintf("%d goals in a row came to nothing", r.Setbacks), true
	}
	return "", "", false
}

func (d *decider) costOfGoingHome(robot int, tariff Tariff) profiles.Amounts {
	route, _ := d.routeHome(robot)
	return tariff.goingHome(d.Profile.Frame.TripAlong(d.now(robot).At, route))
}

// restOfErrand prices what remains of the trip to the goal, the sample and the trip home.
func (d *decider) restOfErrand(r *Robot, tariff Tariff, at geo.Point) profiles.Amounts {
	var doneS float64
	if r.Doing(robotlink.Launch) {
		doneS = min(d.event.TS-r.OrderTS, tariff.launchS())
	} else if r.Doing(robotlink.Measure) {
		doneS = min(d.event.TS-r.OrderTS, tariff.measureS())
	}
	return tariff.errand(d.Profile.Frame.TripAlong(at, r.Route), r.Goal.Back).Minus(tariff.time(doneS))
}

// batteryTooLow holds when the battery is at the low mark, or would be at half of it after a cost
// at the rate that it has drained so far.
func (d *decider) batteryTooLow(r *Robot, now Position, cost profiles.Amounts) bool {
	const readablePct = 3 // a smaller drop is mostly rounding
	if now.BatteryPct == robotlink.Unknown {
		return false
	}
	lowPct, afterPct := d.Profile.Safety.LowBatteryPct, now.BatteryPct
	if drop := r.StartPct - now.BatteryPct; drop >= readablePct && now.Used.S > 0 {
		afterPct -= drop / now.Used.S * cost.S
	}
	return now.BatteryPct <= lowPct || afterPct <= lowPct/2
}

func (d *decider) nextOrder(robot int) (action robotlink.Action, to geo.Point, due bool) {
	r := &d.Robots[robot]
	outdated := r.Doing(robotlink.GoTo) && r.Route == nil || r.Doing(robotlink.Measure) && !r.Arrived
	unheld := r.Held && r.Launched() && (r.Underway || r.Busy) &&
		(r.Order.Action != robotlink.Hold || !r.Busy && !r.Silent && d.event.Telemetry[robot].Outcome.Problem != "")
	switch {
	case r.Parked != nil:
	case outdated || unheld:
		return robotlink.Hold, to, true
	case r.Busy || r.Held || r.Silent:
	case r.Homing != nil && (r.Arrived || r.Route == nil):
		return robotlink.Park, to, true
	case r.Homing == nil && r.Goal == nil:
	case !r.Underway:
		return robotlink.Launch, to, true
	case r.Arrived:
		return robotlink.Measure, to, true
	default:
		return robotlink.GoTo, r.Route[0], true
	}
	return "", to, false
}
