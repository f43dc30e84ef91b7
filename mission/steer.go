package mission

import (
	"cmp"
	"fmt"

	"fieldfuse/core/geo"
	"fieldfuse/profiles"
	"fieldfuse/robotlink"
)

const (
	// maxSetbacks in a row send a working robot home, or end the attempts to bring one home by our route.
	maxSetbacks = 3
	// Once the others are home, a mission ends without a robot that has been silent, or has stood
	// still out of our command, for this long.
	silentForS, stillForS = 120, 60
)

// steer enforces a robot's limits and then gives it whatever order is due. Who wins: a pilot, then
// the need to turn home, then a hold, then the plan.
func (d *decider) steer(robot int) {
	switch r := &d.Robots[robot]; {
	case r.Pilot != "" || r.Silent:
		d.waitFor(robot)
	case r.Doing(robotlink.Park), r.Doing(robotlink.Return) && !r.Held:
		return
	default:
		d.findRoute(robot)
		d.guard(robot)
		if r.Homing != nil && !r.Launched() {
			d.emit(robot, Record{Parked: &Parked{Reason: "stayed home"}})
		}
		d.findRoute(robot)
	}
	if action := d.nextAction(robot); action != "" {
		d.order(robot, action)
	}
}

// waitFor decides when to stop waiting for a robot that we cannot command.
func (d *decider) waitFor(robot int) {
	r := &d.Robots[robot]
	othersAreOut := false
	for i := range d.Robots {
		other := &d.Robots[i]
		othersAreOut = othersAreOut || other.Parked == nil && !other.Silent && other.Pilot == "" || other.Swapping()
	}
	switch waitedS := d.event.TS - r.ContactTS; {
	case !r.Silent && d.atHome(robot) && !d.event.Telemetry[robot].Armed && r.Departed:
		d.emit(robot, Record{Parked: &Parked{Reason: "home, and disarmed"}})
	case othersAreOut:
	case r.Silent && waitedS > silentForS:
		d.emit(robot, Record{Parked: &Parked{Away: r.Launched(), Reason: cmp.Or(r.Trouble, "not heard")}})
	case !r.Silent && min(waitedS, d.event.TS-r.MovedTS) > stillForS:
		d.emit(robot, Record{Parked: &Parked{Away: !d.atHome(robot), Reason: "not handed back: " + r.Pilot}})
	}
}

func (d *decider) order(robot int, action robotlink.Action) {
	r := &d.Robots[robot]
	order := robotlink.Order{ID: r.Order.ID + 1, Action: action, Urgent: action == robotlink.Hold || r.Homing != nil}
	if action == robotlink.GoTo {
		order.To, order.Passing = r.Route[0], len(r.Route) > 1
	}
	d.emit(robot, Record{Order: &order})
}

func (d *decider) atHome(robot int) bool {
	r := &d.Robots[robot]
	return d.now(robot).At.DistanceTo(r.Home) <= d.Profile.NearM(r.Robot)
}

// findRoute routes a robot only while it stands still, so that the route starts where it is.
func (d *decider) findRoute(robot int) {
	r := &d.Robots[robot]
	if r.Busy || r.Held || r.Retake || r.Arrived || r.Route != nil || r.Parked != nil {
		return
	}
	if r.Goal != nil {
		if route, _, ok := d.routeTo(robot, r.Goal.At); ok {
			d.emit(robot, Record{Route: &Route{route}})
		} else {
			d.emit(robot, Record{Dropped: &Dropped{Reason: "no legal route leads there from here"}})
		}
	} else if r.Homing != nil && r.Departed && !d.atHome(robot) {
		d.findWayHome(robot)
	}
}

// findWayHome keeps to our own route. If that fails, it leaves the robot to its autopilot's
// straight return, once, provided that crosses no zone. In the end it is held, to be fetched.
func (d *decider) findWayHome(robot int) {
	r := &d.Robots[robot]
	route, routed := d.routeHome(robot)
	base, err := d.Ground.Firm().Base(r.Robot)
	failing := !routed || r.Setbacks >= maxSetbacks
	switch {
	case failing && err == nil && !r.TriedReturn && r.Protocol != profiles.Plain && base.Straight(r.Home, d.now(robot).At):
		d.order(robot, robotlink.Return)
	case !failing || routed && d.event.TS-r.FailingTS < silentForS: // it may only be deaf for a while
		d.emit(robot, Record{Route: &Route{route}})
	default:
		d.order(robot, robotlink.Hold)
		d.emit(robot, Record{Parked: &Parked{Away: true, Reason: "it cannot be brought home, and is held where it is"}})
	}
}

// guard gives up a goal, or all work, as soon as the budgets or the battery demand it.
func (d *decider) guard(robot int) {
	r := &d.Robots[robot]
	if r.Parked != nil {
		return
	}
	if r.Homing != nil && !r.Held {
		if r.Setbacks >= maxSetbacks && r.Order.Action == robotlink.Park && (!r.Departed || d.event.TS-r.FailingTS > stillForS) {
			d.warn(robot, "is home, but would not take the order to land or disarm; see to it")
			d.emit(robot, Record{Parked: &Parked{Reason: "home"}})
		}
		return
	}
	now := d.now(robot)
	if r.Goal != nil && (r.Route != nil || r.Arrived) && !d.batteryIsLow(now) {
		tariff := d.tariff(robot, now)
		budget, forbidden := tariff.forbids(d.restOfErrand(r, &tariff, now.At))
		switch {
		case forbidden:
			d.emit(robot, Record{Dropped: &Dropped{Reason: fmt.Sprintf("%s no longer allows it", budget)}})
		case r.Doing(robotlink.GoTo) && d.event.TS > r.ReachByTS:
			d.emit(robot, Record{Dropped: &Dropped{"it did not get there in time, but another robot may", &r.Goal.At}})
		default:
			return
		}
	}
	if cause, reason, must := d.mustTurnHome(robot); must {
		d.turnHome(robot, cause, reason)
	}
}

func (d *decider) batteryIsLow(now Position) bool {
	return now.BatteryPct != robotlink.Unknown && now.BatteryPct <= d.Profile.Safety.LowBatteryPct
}

// mustTurnHome reports whether a robot cannot afford to stay where it is any longer.
func (d *decider) mustTurnHome(robot int) (cause Cause, reason string, must bool) {
	r, now := &d.Robots[robot], d.now(robot)
	tariff := d.tariff(robot, now)
	budget, forbidden := tariff.forbids(d.costOfGoingHome(robot, &tariff))
	switch {
	case d.batteryIsLow(now) || budget == Battery:
		return LowBattery, fmt.Sprintf("battery at %.0f%%", now.BatteryPct), true
	case forbidden && r.Homing != nil:
		return r.Homing.Cause, fmt.Sprintf("%s allows no more waiting", budget), true
	case forbidden:
		return Spent, fmt.Sprintf("%s is just enough to get back", budget), true
	case r.Setbacks >= maxSetbacks && r.Homing == nil:
		return Faulty, fmt.Sprintf("%d goals in a row came to nothing", r.Setbacks), true
	}
	return "", "", false
}

func (d *decider) costOfGoingHome(robot int, tariff *Tariff) profiles.Amounts {
	route, _ := d.routeHome(robot)
	return tariff.goingHome(d.Profile.Frame.TripAlong(d.now(robot).At, route))
}

// restOfErrand prices what remains of the trip to the goal, the sample and the trip home.
func (d *decider) restOfErrand(r *Robot, tariff *Tariff, at geo.Point) profiles.Amounts {
	// What was allowed for the order in hand is being used up.
	var allowedS float64
	switch {
	case r.Doing(robotlink.Launch):
		allowedS = tariff.launchS()
	case r.Doing(robotlink.Measure):
		allowedS = tariff.measureS()
	case r.Doing(robotlink.GoTo):
		allowedS = tariff.legS - 0.5
	}
	doneS := min(d.event.TS-r.OrderTS, allowedS)
	return tariff.errand(d.Profile.Frame.TripAlong(at, r.Route), r.Goal.Back).Minus(tariff.time(doneS))
}

// nextAction is empty if no order is due.
func (d *decider) nextAction(robot int) robotlink.Action {
	r := &d.Robots[robot]
	outdated := r.Doing(robotlink.GoTo) && r.Route == nil || r.Doing(robotlink.Measure) && !r.Arrived
	holdFailed := !r.Busy && d.event.Telemetry[robot].Outcome.Problem != ""
	unheld := r.Held && (r.Underway || r.Busy && !r.Departed) && (r.Order.Action != robotlink.Hold || holdFailed)
	switch {
	case r.Parked != nil || r.Pilot != "":
	case r.Retake && !r.Silent:
		return robotlink.Launch
	case outdated || unheld:
		return robotlink.Hold
	case r.Busy || r.Held || r.Silent:
	case r.Homing != nil && (r.Arrived || r.Route == nil):
		return robotlink.Park
	case r.Homing == nil && r.Goal == nil:
	case !r.Underway:
		return robotlink.Launch
	case r.Arrived:
		return robotlink.Measure
	default:
		return robotlink.GoTo
	}
	return ""
}
