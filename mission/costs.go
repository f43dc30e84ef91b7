package mission

import (
	"math"

	"fieldfuse/core/geo"
	"fieldfuse/profiles"
	"fieldfuse/robotlink"
)

// RealTickS is the tick of a mission with a real link.
const RealTickS = 0.05

// TickS returns the longest time that may pass between two events of a running mission. Budgets
// allow for it.
func TickS(profile *profiles.Profile) float64 {
	const simulatedS, ticksAcrossArea = 0.25, 500
	if !profile.Simulated() {
		return RealTickS
	}
	fastestMps := 0.0
	for _, robot := range profile.Robots {
		fastestMps = max(fastestMps, robot.SpeedMps)
	}
	if profile.Sim.Ideal {
		return max(simulatedS, profile.Area.Bounds.SizeM()/fastestMps/ticksAcrossArea)
	}
	return simulatedS
}

// allowances are what a robot needs beyond straight legs at the speed that it makes.
type allowances struct {
	// legS is lost at each waypoint, to stopping and to orders on their way; readS at each sample.
	legS, readS float64
	// groundS is for changing mode and arming, or disarming.
	groundS float64
	// turnS is for noticing that it must turn home, and stopping.
	turnS float64
	// vertical is how many times longer than planned a climb or a descent may take.
	vertical float64
	// wander is how much longer than its route its track may be, and overshootM how far it may
	// go on after it should have stopped.
	wander, overshootM float64
	// doubt is the share by which a new errand must fit, so that what is learnt on the way seldom turns it back.
	doubt float64
}

func (b *Books) allowancesOf(r *Robot, now Position) allowances {
	a, world := allowances{legS: 0.5, readS: 0.5, groundS: 1, turnS: 1.25, vertical: 1, wander: 1}, b.Profile.Sim.Conditions
	if r.Simulated() && world == (profiles.Conditions{}) {
		return a
	}
	loss, roundTripS := world.LossPct/100, 2*world.LatencyS+0.5
	if !r.Simulated() {
		loss, a.vertical = now.LossPct/100, 1.5
	}
	if !b.Profile.Precise(r.Robot) {
		stopS := 3.0
		if r.Simulated() && world.AccelMps2 > 0 {
			stopS = max(stopS, 1.5*r.SpeedMps/world.AccelMps2)
		}
		a.legS, a.turnS, a.wander = a.legS+stopS, a.turnS+stopS, 1.05
		if r.Kind == profiles.Copter {
			a.groundS += 4 // for the rotors to spin up, and for it to notice that it has landed
		}
	}
	a.legS = max(a.legS+roundTripS+5*loss, r.Pace.LegS)
	a.readS += roundTripS + 3*loss
	a.groundS += 2 * (roundTripS + 5*loss)
	// Most of this is for a run of bad luck on the way home, when nothing can be done about it.
	a.turnS += 2*roundTripS + 30*loss
	a.overshootM, a.doubt = r.SpeedMps*a.turnS/2, 0.02
	return a
}

// Battery stands for the battery's charge where a budget is named.
const Battery profiles.Setting = "the battery"

// Tariff prices trips for one robot at one moment.
type Tariff struct {
	robot *Robot
	allowances
	speedsMps [geo.Headings]float64
	powerW    float64
	// left is the budget less the reserve, what is spent, and the slack for turning home.
	left profiles.Amounts
	// batteryS is how long the battery will take to fall to half its low mark, at its rate so far.
	batteryS float64
}

// Tariff returns a robot's tariff as of its last recorded position.
func (b *Books) Tariff(robot int) Tariff { return b.tariff(robot, b.Robots[robot].Position) }

func (b *Books) tariff(robot int, now Position) Tariff {
	r, used := &b.Robots[robot], now.Used
	t := Tariff{
		robot: r, allowances: b.allowancesOf(r, now), powerW: r.PowerW, batteryS: math.Inf(1),
		speedsMps: r.speeds(!r.Simulated() || b.Profile.Sim.WindMps != geo.Point{}),
	}
	const settledS, readablePct = 30, 3 // by when a measured rate is more than rounding
	if used.S > settledS {
		t.powerW = max(t.powerW, 3600*used.Wh/used.S)
	}
	if drop := r.StartPct - now.BatteryPct; now.BatteryPct != robotlink.Unknown && drop >= readablePct {
		t.batteryS = (now.BatteryPct - b.Profile.Safety.LowBatteryPct/2) * used.S / (drop + 1)
	}
	slack := t.time(t.turnS + TickS(b.Profile))
	// The meter lags by a second and counts in steps. Tools that check a track differ by up to 0.2%
	// in the size of the Earth.
	slack.Wh += t.time(1).Wh + meterStepWh
	slack.M = 0.002*r.Budget.M + 0.2 + 2*t.overshootM
	t.left = r.Usable().Minus(used).Minus(slack)
	return t
}

const meterStepWh = 0.03

func (t *Tariff) time(seconds float64) profiles.Amounts {
	return profiles.Amounts{S: seconds, Wh: t.powerW * seconds / 3600}
}

func (t *Tariff) travel(trip *geo.Trip) profiles.Amounts {
	seconds := float64(trip.Legs) * t.legS
	for heading, metres := range trip.ByHeadingM {
		seconds += float64(metres) / t.speedsMps[heading]
	}
	cost := t.time(seconds)
	cost.M = trip.LengthM * t.wander
	return cost
}

// launchS is 0 for a robot that is already under way.
func (t *Tariff) launchS() float64 {
	if t.robot.Underway {
		return 0
	}
	return t.groundS + robotlink.ClimbS(t.robot.AltitudeM)*t.vertical
}

func (t *Tariff) measureS() float64 { return t.robot.DwellS + t.robot.Calibration.DelayS + t.readS }

// goingHome includes landing.
func (t *Tariff) goingHome(back geo.Trip) profiles.Amounts {
	return t.travel(&back).Plus(t.time(t.groundS + robotlink.DescentS(t.robot.AltitudeM)*t.vertical))
}

// errand is the cost of going out, taking a sample and coming home.
func (t *Tariff) errand(out, back geo.Trip) profiles.Amounts {
	return t.travel(&out).Plus(t.time(t.launchS() + t.measureS())).Plus(t.goingHome(back)).Plus(profiles.Amounts{Samples: 1})
}

// forbids returns the budget, if any, that a cost does not fit in.
func (t *Tariff) forbids(cost profiles.Amounts) (profiles.Setting, bool) {
	if cost.S > t.batteryS {
		return Battery, true
	}
	return cost.Exceeds(t.left)
}

// Refuses returns the budget, if any, that forbids a new errand. It asks for a little more than
// the errand needs, so that rounding on the way never turns the robot back.
func (t *Tariff) Refuses(out, back geo.Trip) (profiles.Setting, bool) {
	cost := t.errand(out, back)
	spare := t.time(1 + t.doubt*cost.S).Plus(profiles.Amounts{M: 0.2 + t.doubt*cost.M, Wh: meterStepWh})
	if 1.1*cost.S > t.batteryS { // its level comes in whole percents
		return Battery, true
	}
	return t.forbids(cost.Plus(spare))
}

// Rates is a tariff made simple enough to plan whole tours by.
type Rates struct {
	// PerMS, PerLegS and PerStopS are the seconds that a metre, a waypoint and a sample take.
	PerMS, PerLegS, PerStopS float64
	// Left is what may be spent once the present goal is done. Its seconds allow for energy too.
	Left profiles.Amounts
}

// Rates averages over the headings, since a tour takes them all.
func (b *Books) Rates(robot int) Rates {
	r, t := &b.Robots[robot], b.Tariff(robot)
	rates := Rates{PerLegS: t.legS}
	for _, speedMps := range t.speedsMps {
		rates.PerMS += 1 / speedMps / geo.Headings
	}
	// Each stop of a tour is priced as it will really go. Only the last must fit with all its allowances.
	if rates.PerStopS = t.measureS() - t.readS/2; r.SampleEveryM > 0 {
		rates.PerStopS = 0
	}
	if b.Profile.Sim.Ideal {
		rates.PerLegS, rates.PerStopS = 0, r.DwellS
	}
	spent := t.goingHome(geo.Trip{}).Plus(t.time(t.launchS() + 2.5))
	if r.Goal != nil {
		spent = t.errand(b.Profile.Frame.TripAlong(r.At, r.Route), geo.Trip{}).Plus(t.time(2.5))
	}
	left := t.left.Minus(spent)
	seconds := min(left.S, left.Wh*3600/t.powerW, t.batteryS/1.1-spent.S)
	rates.Left = profiles.Amounts{S: seconds / (1 + t.doubt), M: (left.M - 0.3) / t.wander / (1 + t.doubt), Samples: left.Samples}
	return rates
}
