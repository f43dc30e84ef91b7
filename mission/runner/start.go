package runner

import (
	"errors"
	"fmt"
	"slices"

	"fieldfuse/mission"
	"fieldfuse/profiles"
	"fieldfuse/robotlink"
)

// A start without an operator waits this long for a robot to answer, and for what is slow, such as a GPS fix.
const answerWithinS, fixWithinS = 15, 120

type remedyFor struct {
	robot  int
	remedy robotlink.Remedy
}

func (r *Runner) checks(robot int) []robotlink.Check {
	return r.state.Preflight(robot, r.telemetry[robot])
}

// stillChecking reports whether it is worth waiting for some robot's preflight to come right.
func (r *Runner) stillChecking() bool {
	waiting := false
	for robot := range r.telemetry {
		if check, blocked := robotlink.Blocking(r.checks(robot)); blocked && check.Verdict == robotlink.Waiting {
			if waiting = true; check.Advancing || (check.Slow || r.clock.virtual) && r.clock.nowS < fixWithinS {
				r.fixAwaitedAt = r.clock.nowS
			}
		}
	}
	return waiting && r.clock.nowS < r.fixAwaitedAt+answerWithinS
}

// remedy does something to each robot whose preflight offers it, and returns whether there was any.
func (r *Runner) remedy(remedy robotlink.Remedy, again bool) (done bool) {
	for robot, link := range r.fleet.Links {
		offered := slices.ContainsFunc(r.checks(robot), func(check robotlink.Check) bool { return check.Offer == remedy })
		if key := (remedyFor{robot, remedy}); offered && (again || !r.remedied[key]) {
			r.remedied[key], done = true, true
			_ = r.step(mission.Note{Level: mission.Notice, Text: fmt.Sprintf("operator: %s of %s", remedy, r.state.Robots[robot].Name)})
			link.Remedy(r.clock.nowS, remedy)
		}
	}
	if done {
		r.poll()
	}
	return done
}

// autoStart starts once every robot has passed or failed preflight, without those that failed.
func (r *Runner) autoStart() error {
	if r.state.Phase != mission.Setup {
		return nil
	}
	for _, remedy := range r.config.Remedies {
		r.remedy(remedy, false)
	}
	if !r.config.AutoStart || r.stillChecking() {
		return nil
	}
	refusal, err := r.start(mission.Command{Verb: mission.Start, WithoutUnready: true})
	if refusal == nil {
		return err
	}
	for robot := range r.telemetry {
		if check, _ := robotlink.Blocking(r.checks(robot)); check.Offer == robotlink.SetFailsafe {
			refusal = fmt.Errorf("%w; --set-failsafe sets it", refusal)
			break
		} else if check.Verdict == robotlink.Waiting && errors.Is(refusal, mission.ErrNotReady) {
			return refusal // a link that fails is no fault of the profile's
		}
	}
	return profiles.Refuse(r.config.Profile.Source.Name, "%v", refusal)
}

// start makes the mission's folder only once the engine has agreed to start.
func (r *Runner) start(command mission.Command) (refusal, err error) {
	records, refusal := r.decide(mission.Instruction{Command: command})
	if refusal != nil {
		return refusal, nil
	}
	if err := r.openJournal(); err != nil {
		return nil, err
	}
	r.clock.start()
	r.commit(records)
	return nil, nil
}
