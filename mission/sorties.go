package mission

import (
	"errors"
	"fmt"
	"slices"

	"fieldfuse/core/geo"
	"fieldfuse/profiles"
	"fieldfuse/robotlink"
)

// This file takes a robot that is home through a change of battery, and out again.

const (
	// swapPatienceS is how long a mission waits for a relaunch, beyond the time that a swap takes.
	swapPatienceS = 900
	// A robot is relaunched within relaunchWithinM of its home, since it has been carried meanwhile.
	relaunchWithinM = 30
	// chargedPct more than it came home with shows a battery that was changed with the power on.
	chargedPct = 10
)

// SortieStep is one step from a sortie to the next.
type SortieStep string

// The steps. An operator's Sortie is Book, Disarm or Relaunch, whichever is next.
const (
	// Book says that a robot will go again, so that the mission does not end without it.
	Book SortieStep = "book"
	// Await starts the wait for a robot that is home.
	Await SortieStep = "await"
	// Disarm is for a boat that keeps station.
	Disarm SortieStep = "disarm"
	// Relaunch begins the next sortie, with whole budgets.
	Relaunch SortieStep = "launch"
	// Cancel calls off every further sortie.
	Cancel SortieStep = "cancel"
)

// Turnaround records a step.
type Turnaround struct {
	Step SortieStep `json:"step"`
	// UntilTS, with Await and Disarm, is when the mission will stop waiting.
	UntilTS float64 `json:"until_s,omitempty"`
	Reason  string  `json:"reason,omitempty"`
}

func (t Turnaround) describe() string {
	switch t.Step {
	case Book:
		return "will go again with a new battery, and the mission will wait for it"
	case Await:
		return fmt.Sprintf("the mission waits until %s for its next sortie: %s", ClockText(t.UntilTS), t.Reason)
	case Disarm:
		return "disarming for a new battery; the mission waits until " + ClockText(t.UntilTS)
	case Relaunch:
		return "going out again, with its budgets anew"
	default:
		return "no further sortie: " + t.Reason
	}
}

// Outings is what a robot's books hold of its other sorties. The rest is about the present one.
type Outings struct {
	// SortieTS is when the present sortie began, and Owed how many more are to follow.
	SortieTS float64
	Owed     int
	// SwapByTS is when the mission will stop waiting for the next, or 0.
	SwapByTS float64
	// Flown holds the sorties before this one, and Later the tours for those after it. Copies of the books share both.
	Flown []Flight
	Later [][]geo.Point

	homeTS       float64
	ordersBefore int
	// flownBudget is the last sortie's budget, if it has been changed for the next.
	flownBudget *profiles.Amounts
}

// Flight is one sortie's account.
type Flight struct {
	FromTS       float64
	Used, Budget profiles.Amounts
	// Homing is why it turned home, or nil.
	Homing *TurnHome
}

// Swapping reports whether the robot is home, and the mission waits for it to go again.
func (r *Robot) Swapping() bool { return r.Parked != nil && r.SwapByTS > 0 }

// Flights returns every sortie so far, with the present one last.
func (r *Robot) Flights() []Flight {
	present := Flight{r.SortieTS, r.Used, r.Budget, r.Homing}
	if r.flownBudget != nil {
		present.Budget = *r.flownBudget
	}
	return append(slices.Clip(r.Flown), present)
}

// Total returns what the robot has spent on all its sorties.
func (r *Robot) Total() profiles.Amounts {
	total := r.Used
	for _, flight := range r.Flown {
		total = total.Plus(flight.Used)
	}
	return total
}

// Afresh returns the robot as it will be when its next sortie begins. It keeps what it has learnt of the ground and the wind.
func (r *Robot) Afresh(tS float64) Robot {
	next := standing(r.Robot)
	next.Pace, next.Rejected, next.Avoid, next.Order, next.AnsweredID = r.Pace, r.Rejected, r.Avoid, r.Order, r.Order.ID
	next.MovedTS, next.ContactTS = tS, tS
	next.Outings = Outings{SortieTS: tS, Owed: max(r.Owed-1, 0), Flown: r.Flights(), ordersBefore: r.Order.ID}
	if len(r.Later) > 0 {
		next.Tour, next.Later = r.Later[0], r.Later[1:]
	}
	return next
}

func (r *Robot) applyTurnaround(tS float64, t Turnaround) {
	switch t.Step {
	case Book:
		r.Owed++
	case Await, Disarm:
		r.SwapByTS = t.UntilTS
	case Relaunch:
		*r = r.Afresh(tS)
	case Cancel:
		r.Owed, r.SwapByTS, r.Later, r.Held = 0, 0, nil, r.Held && r.Parked == nil
	}
}

// NextSortieStep returns what a Sortie would do for a robot now, or why it would be refused.
func (b *Books) NextSortieStep(robot int, tS float64, telemetry robotlink.Telemetry) (SortieStep, error) {
	switch r := &b.Robots[robot]; {
	case b.Profile.Plan.Silent || b.Briefing != nil:
		return "", errors.New("an agent flies one sortie, so a silent mission has no more; run another mission --from this one")
	case b.Phase.Over():
		return "", errors.New("the mission is over; run another --from this one")
	case b.Phase == Setup:
		return "", errors.New("the mission has not started; sorties in the profile plans them beforehand")
	case r.Parked == nil && r.Owed > 0:
		return "", fmt.Errorf("%s is already to go again; its battery is swapped once it is home", r.Name)
	case r.Parked == nil:
		return Book, nil
	case r.Parked.Away:
		return "", fmt.Errorf("%s is not home", r.Name)
	case !r.Launched() && r.Flown == nil:
		return "", fmt.Errorf("%s never set out: %s", r.Name, r.Parked.Reason)
	case b.mustDisarm(robot, telemetry) && !r.Simulated():
		return Disarm, nil
	case !r.Swapping():
		return Book, nil
	}
	if check, blocked := robotlink.Blocking(b.SortieChecks(robot, tS, telemetry)); blocked {
		return "", fmt.Errorf("robot %q %w: %s: %s", b.Robots[robot].Name, ErrNotReady, check.Name, check.Text)
	}
	return Relaunch, nil
}

// mustDisarm is false for robots that have no arming, and always say that they are armed.
func (b *Books) mustDisarm(robot int, telemetry robotlink.Telemetry) bool {
	return telemetry.Armed && b.Robots[robot].Protocol != profiles.Plain && !b.Profile.Sim.Ideal
}

// SortieChecks is preflight for a robot that waits for its next sortie. Its budgets stand for a
// full battery, so it must also show that it has had one.
func (b *Books) SortieChecks(robot int, tS float64, telemetry robotlink.Telemetry) []robotlink.Check {
	const name = "new battery"
	r := &b.Robots[robot]
	swap := robotlink.NewCheck(name, robotlink.Waiting, "none is seen yet; swap it, so that the robot restarts")
	switch {
	case b.mustDisarm(robot, telemetry):
		return []robotlink.Check{robotlink.NewCheck(name, robotlink.Waiting, "it is still armed")}
	case r.Order.Action != robotlink.Swap:
		return []robotlink.Check{swap}
	case telemetry.UptimeS > 0 && telemetry.UptimeS < tS-r.homeTS:
		swap = robotlink.NewCheck(name, robotlink.Passed, "it has restarted since it came home")
	case r.BatteryPct != robotlink.Unknown && telemetry.BatteryPct >= r.BatteryPct+chargedPct:
		swap = robotlink.NewCheck(name, robotlink.Passed, "it came home with %.0f%%", r.BatteryPct)
	default:
		return append([]robotlink.Check{swap}, telemetry.Checks...) // the old battery's level is no failure
	}
	checks := append([]robotlink.Check{swap}, b.Preflight(robot, telemetry)...)
	switch _, err := b.Base(robot); {
	case !telemetry.Fixed:
		return append(checks, robotlink.NewCheck("position", robotlink.Waiting, "not known yet"))
	case err != nil:
		return append(checks, robotlink.NewCheck("way out", robotlink.Failed, "its home %v", err))
	case telemetry.At.DistanceTo(r.Home) > relaunchWithinM:
		return append(checks, robotlink.NewCheck("way out", robotlink.Failed, "it is %.0f m from its home; bring it within %d m", telemetry.At.DistanceTo(r.Home), relaunchWithinM))
	case r.BatteryPct != robotlink.Unknown && telemetry.BatteryPct == robotlink.Unknown:
		return append(checks, robotlink.NewCheck("battery level", robotlink.Waiting, "it reported one before, and has not since"))
	}
	return checks
}

// sortie arms nothing later: an order that cannot be carried out now is refused, since hands may be on the robot by then.
func (d *decider) sortie(robot int, confirmed SortieStep) error {
	if robot == noRobot {
		return errors.New("a sortie is one robot's; name it")
	}
	r := &d.Robots[robot]
	step, err := d.NextSortieStep(robot, d.event.TS, d.event.Telemetry[robot])
	switch {
	case err != nil:
		return err
	case confirmed != "" && confirmed != step:
		return fmt.Errorf("things have changed for %s meanwhile; ask again", r.Name)
	case step == Relaunch:
		d.relaunch(robot)
		return nil
	case r.Owed == 0:
		d.emit(robot, Record{Sortie: &Turnaround{Step: Book}})
	}
	if step == Disarm {
		d.emit(robot, Record{Sortie: &Turnaround{Step: Disarm, UntilTS: d.swapBy(robot)}})
		d.order(robot, robotlink.Swap)
	} else if r.Parked != nil {
		d.awaitSwap(robot)
	}
	return nil
}

func (d *decider) swapBy(robot int) float64 {
	return d.event.TS + d.Robots[robot].SwapTakesS() + swapPatienceS
}

func (d *decider) awaitSwap(robot int) {
	advice := "swap its battery, then order the sortie"
	if d.Robots[robot].Simulated() {
		advice = "its battery is being swapped"
	} else if d.mustDisarm(robot, d.event.Telemetry[robot]) {
		advice = "order the sortie to disarm it for the swap"
	}
	d.emit(robot, Record{Sortie: &Turnaround{Await, d.swapBy(robot), advice}})
}

func (d *decider) relaunch(robot int) {
	d.emit(robot, Record{Sortie: &Turnaround{Step: Relaunch}})
	d.recordPosition(robot)
}

func (d *decider) cancelSorties(robot int, reason string) {
	if d.Robots[robot].Owed > 0 {
		d.emit(robot, Record{Sortie: &Turnaround{Step: Cancel, Reason: reason}})
	}
}

// turnRound looks after the robots that are parked with a sortie to come.
func (d *decider) turnRound() {
	for robot := range d.Robots {
		switch r := &d.Robots[robot]; {
		case d.Phase != Running || r.Parked == nil || r.Owed == 0:
		case r.Swapping():
			d.attendSwap(robot)
		case r.Parked.Away:
			d.cancelSorties(robot, "it is not home")
		case !r.Launched():
			d.cancelSorties(robot, "it did not set out")
		default:
			d.awaitSwap(robot)
		}
	}
}

// attendSwap disarms and relaunches only a simulated robot. A real one waits for the operator's word.
func (d *decider) attendSwap(robot int) {
	const retryS = 20
	r, telemetry := &d.Robots[robot], d.event.Telemetry[robot]
	if r.Busy && telemetry.Outcome.OrderID == r.Order.ID {
		d.emit(robot, Record{Outcome: &telemetry.Outcome})
	}
	armed, ordered := d.mustDisarm(robot, telemetry), r.Order.Action == robotlink.Swap && r.OrderTS >= r.homeTS
	switch {
	case d.event.TS > r.SwapByTS:
		d.cancelSorties(robot, "it was not relaunched in time")
	case !ordered && (!armed || r.Simulated()), armed && r.Simulated() && d.event.TS-r.OrderTS > retryS:
		d.order(robot, robotlink.Swap)
	case r.Simulated() && !r.Held:
		if step, _ := d.NextSortieStep(robot, d.event.TS, telemetry); step == Relaunch {
			d.relaunch(robot)
		}
	}
}
