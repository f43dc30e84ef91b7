package mission

import (
	"errors"
	"fmt"
	"slices"

	"fieldfuse/robotlink"
)

// Instruction is a command from the operator, and whom it is for.
type Instruction struct {
	// Robot is empty for every robot, or for the mission as a whole.
	Robot string
	Command
}

func (d *decider) obey(in Instruction) error {
	robot := d.Find(in.Robot)
	switch {
	case robot < 0 && in.Robot != "":
		return fmt.Errorf("the team has no robot %q", in.Robot)
	case in.Verb == Sortie:
		return d.sortie(robot, in.Step)
	case d.Phase.Over():
		return errors.New("the mission is over")
	case in.Verb == Set && d.Phase == Running && d.Profile.Plan.Silent:
		return errors.New("the robots of a silent mission keep the settings that they left with; hold or recall them")
	case (in.Verb == Mark || in.Verb == Unmark || in.Verb == Send) && d.Phase == Running && d.Profile.Plan.Silent:
		return errors.New("the robots of a silent mission plan alone once they have left; hold or recall them")
	case in.Verb == Mark:
		return d.mark(in.Mark)
	case in.Verb == Unmark:
		return d.unmark()
	case in.Verb == Set:
		return d.set(robot, in.Command)
	case in.Verb == Start:
		return d.start(in.Command)
	case d.Phase == Setup:
		return errors.New("the mission has not started")
	case in.Verb == Fuse && d.samples == 0:
		return errors.New("there are no samples to fuse yet")
	case in.Verb == Fuse:
		d.emit(noRobot, Record{Command: &in.Command})
		return nil
	case in.Verb == Send:
		return d.send(robot, in.To)
	case in.Verb == Abandon:
		d.abandon()
		return nil
	case robot != noRobot:
		return d.instruct(robot, in.Verb)
	}
	return d.instructAll(in.Verb)
}

func (d *decider) abandon() {
	d.emit(noRobot, Record{Command: &Command{Verb: Abandon}})
	for robot := range d.Robots {
		d.cancelSorties(robot, "abandoned")
	}
	d.forEachOut(func(robot int) {
		if r := &d.Robots[robot]; r.Launched() && r.Pilot == "" && !r.Doing(robotlink.Park) && !d.Profile.Plan.Silent {
			d.order(robot, robotlink.Hold)
		}
		d.emit(robot, Record{Parked: &Parked{Away: !d.atHome(robot) || d.Robots[robot].DueTS > 0, Reason: "abandoned"}})
	})
}

// instructAll succeeds if any robot obeys.
func (d *decider) instructAll(verb Verb) error {
	// To the whole team, resume lifts holds if there are any, and never takes a robot from a pilot.
	anyHeld := slices.ContainsFunc(d.Robots, func(r Robot) bool { return r.Held })
	before := d.N
	refusal := fmt.Errorf("no robot is left to %s", verb)
	for robot := range d.Robots {
		r := &d.Robots[robot]
		if r.Parked == nil && (verb != Resume || r.Pilot == "" && r.Held == anyHeld) || r.Swapping() && (verb != Resume || r.Held) {
			if err := d.instruct(robot, verb); err != nil {
				refusal = err
			}
		}
	}
	if d.N > before {
		return nil
	}
	return refusal
}

func (d *decider) instruct(robot int, verb Verb) error {
	r := &d.Robots[robot]
	recalled := r.Homing != nil && r.Homing.Cause == Recalled
	switch {
	case verb == Recall && r.Owed > 0:
		d.cancelSorties(robot, "recalled by the operator")
		_ = d.instruct(robot, verb) // refused only if it is home, or on its way there
		return nil
	case r.Swapping() && (verb == Hold && !r.Held || verb == Resume && r.Held):
		d.emit(robot, Record{Command: &Command{Verb: verb}})
		return nil
	case r.Swapping():
		return fmt.Errorf("%s is home, and waits for its next sortie", r.Name)
	case r.Parked != nil || r.Doing(robotlink.Park):
		return fmt.Errorf("%s has finished", r.Name)
	case d.Profile.Plan.Silent && (verb == Recall || verb == Hold || verb == Resume):
		d.relay(robot, verb)
		return nil
	case verb == Recall:
		return d.recall(robot)
	case verb == Hold:
		return d.hold(robot)
	case verb != Resume:
		return fmt.Errorf("%q is not an order", verb)
	case r.Pilot != "" && r.Silent:
		return fmt.Errorf("%s cannot be taken back while it is out of contact", r.Name)
	case r.Control == robotlink.Failsafe:
		return fmt.Errorf("%s cannot be taken back now: %s", r.Name, r.Pilot)
	case !r.Held && r.Pilot == "" && !recalled:
		return fmt.Errorf("%s is neither held nor recalled", r.Name)
	}
	d.emit(robot, Record{Command: &Command{Verb: Resume}})
	return nil
}

func (d *decider) recall(robot int) error {
	switch r := &d.Robots[robot]; {
	case r.Homing == nil:
		d.turnHome(robot, Recalled, "recalled by the operator")
	case r.Held:
		d.turnHome(robot, r.Homing.Cause, "recalled by the operator")
	default:
		return fmt.Errorf("%s is already on its way home", r.Name)
	}
	return nil
}

// hold also stops a robot that is on its way home, for as long as it can afford to wait.
func (d *decider) hold(robot int) error {
	r := &d.Robots[robot]
	switch _, reason, must := d.mustTurnHome(robot); {
	case r.Pilot != "":
		return fmt.Errorf("%s is not ours to hold: %s", r.Name, r.Pilot)
	case r.Held:
		return fmt.Errorf("%s is already held", r.Name)
	case must && r.Homing != nil:
		return fmt.Errorf("%s must go on home: %s", r.Name, reason)
	}
	d.emit(robot, Record{Command: &Command{Verb: Hold}})
	return nil
}
