package mission

import (
	"fieldfuse/core/geo"
	"fieldfuse/profiles"
	"fieldfuse/robotlink"
)

// TickS returns the longest time that may pass between two events of a running mission. Budgets
// allow for it.
func TickS(profile *profiles.Profile) float64 {
	const realS, simulatedS, ticksAcrossArea = 0.05, 0.25, 500
	if !profile.Simulated() {
		return realS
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

// allowances are what a robot needs beyond straight legs at its full speed.
type allowances struct {
	// pace is the share of its speed that it is counted on to make good.
	pace float64
	// legS is lost at each waypoint, to stopping and to orders on their way.
	legS float64
	// groundS is for changing mode and arming, or disarming.
	groundS float64
	// turnS is for noticing that it must turn home, and stopping.
	turnS float64
	// wander is how much longer than its route its track may be.
	wander float64
	// nearM is how close to home counts as home.
	nearM float64
}

var (
	simulatedAllowances = allowances{pace: 1, legS: 0.5, groundS: 1, turnS: 1.25, wander: 1, nearM: 0.05}
	realAllowances      = allowances{pace: 0.6, legS: 1.5, groundS: 2, turnS: 3, wander: 1.05, nearM: 3}
)

// Tariff prices trips for one robot at one moment.
type Tariff struct {
	robot *Robot
	allowances
	powerW float64
	// left is the budget less the reserve, what is spent, and the slack for turning home.
	left profiles.Amounts
}

// Tariff returns a robot's tariff as of its last recorded position.
func (b *Books) Tariff(robot int) Tariff { return b.tariff(robot, b.Robots[robot].Used) }

func (b *Books) tariff(robot int, used profiles.Amounts) Tariff {
	r := &b.Robots[robot]
	t := Tariff{robot: r, allowances: realAllowances, powerW: r.PowerW}
	if r.Simulated() {
		t.allowances = simulatedAllowances
	}
	const settledS = 30 // by when the measured draw is more than the meter's rounding
	if used.S > settledS {
		t.powerW = max(t.powerW, 3600*used.Wh/used.S)
	}
	slack := t.time(t.turnS + TickS(b.Profile))
	// The meter lags by a second and counts in steps. Tools that check a track differ by up to 0.2%
	// in the size of the Earth.
	slack.Wh += t.time(1).Wh + meterStepWh
	slack.M = 0.002*r.Budget.M + 0.2
	if !r.Simulated() {
		slack.M += r.SpeedMps * t.turnS / 2
	}
	t.left = r.Usable().Minus(used).Minus(slack)
	return t
}

const meterStepWh = 0.03

func (t Tariff) time(seconds float64) profiles.Amounts {
	return profiles.Amounts{S: seconds, Wh: t.powerW * seconds / 3600}
}

func (t Tariff) travel(trip geo.Trip) profiles.Amounts {
	cost := t.time(trip.LengthM/(t.pace*t.robot.SpeedMps) + float64(trip.Legs)*t.legS)
	cost.M = trip.LengthM * t.wander
	return cost
}

// launchS is 0 for a robot that is already under way.
func (t Tariff) launchS() float64 {
	if t.robot.Underway {
		return 0
	}
	return t.groundS + robotlink.ClimbS(t.robot.AltitudeM)/t.pace
}

func (t Tariff) measureS() float64 { return t.robot.DwellS + t.legS }

// goingHome includes landing.
func (t Tariff) goingHome(back geo.Trip) profiles.Amounts {
	return t.travel(back).Plus(t.time(t.groundS + robotlink.DescentS(t.robot.AltitudeM)/t.pace))
}

// errand is the cost of going out, taking a sample and coming home.
func (t Tariff) errand(out, back geo.Trip) profiles.Amounts {
	return t.travel(out).Plus(t.time(t.launchS() + t.measureS())).Plus(t.goingHome(back)).Plus(profiles.Amounts{Samples: 1})
}

// Refuses returns the budget, if any, that forbids a new errand. It asks for a little more than
// the errand needs, so that rounding on the way never turns the robot back.
func (t Tariff) Refuses(out, back geo.Trip) (profiles.Setting, bool) {
	spare := t.time(1).Plus(profiles.Amounts{M: 0.2, Wh: meterStepWh})
	return t.errand(out, back).Plus(spare).Exceeds(t.left)
}
