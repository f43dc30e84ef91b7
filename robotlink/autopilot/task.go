package autopilot

import (
	"cmp"
	"fmt"

	"fieldfuse/robotlink/mavlink"
)

const (
	retryEveryS  = 0.5
	defaultTries = 16
)

// step is one stage of a task: something to send until it has its effect, or a state to wait for.
type step struct {
	// what names the step in a complaint.
	what string
	// send, if set, makes the message for a try, counted from 0.
	send func(try int) mavlink.Message
	// done, if set, is the effect that ends the step. It is given the time at which the step began.
	done func(sinceS float64) bool
	// ackEnds lets an accepting acknowledgement end the step too.
	ackEnds bool
	// needsAck makes done wait for one.
	needsAck bool
	// tries is 0 for defaultTries. withinS, if set, bounds a step that only waits.
	tries   int
	withinS float64
	// failed, if set, ends the task when it has a problem to tell.
	failed func() string
	// optional lets the task go on if the step is refused or never answered.
	optional bool
}

// task runs steps in turn. An acknowledgement names only a command's number, so a task keeps one
// command in flight.
type task struct {
	steps  []step
	urgent bool

	begun          bool
	sinceS, sentAt float64
	tries          int
	awaited        mavlink.Command
	answer         *mavlink.Result
}

func (t *task) acknowledge(ack *mavlink.CommandAck) {
	if t != nil && t.tries > 0 && ack.Command == t.awaited && !t.answered(mavlink.Accepted) {
		t.answer = &ack.Result
	}
}

func (t *task) answered(result mavlink.Result) bool { return t.answer != nil && *t.answer == result }

// run does what is due, and says when the task has ended and with what problem.
func (t *task) run(v *Vehicle) (ended bool, problem string) {
	for len(t.steps) > 0 {
		if !t.begun {
			t.begun, t.sinceS = true, v.nowS
		}
		over, problem := t.runStep(v, t.steps[0])
		if !over {
			return false, ""
		}
		if problem != "" && !t.steps[0].optional {
			return true, problem
		}
		*t = task{steps: t.steps[1:], urgent: t.urgent}
	}
	return true, ""
}

func (t *task) runStep(v *Vehicle, s step) (over bool, problem string) {
	retryS := retryEveryS
	if t.answered(mavlink.InProgress) || t.answered(mavlink.Accepted) {
		retryS *= 3 // it has the command; the effect is on its way
	}
	switch {
	case s.failed != nil && s.failed() != "":
		return true, s.failed()
	case s.done != nil && (!s.needsAck || t.answered(mavlink.Accepted)) && s.done(t.sinceS), s.ackEnds && t.answered(mavlink.Accepted):
		return true, ""
	case s.send == nil:
		return s.withinS > 0 && v.nowS-t.sinceS > s.withinS, s.what + ": it did not happen in time"
	case s.optional && (t.answered(mavlink.Denied) || t.answered(mavlink.Unsupported)):
		return true, t.answer.String()
	case t.tries > 0 && v.nowS-t.sentAt < retryS:
		return false, ""
	case t.tries < cmp.Or(s.tries, defaultTries):
		t.send(v, s.send(t.tries))
		return false, ""
	case t.answer == nil:
		return true, s.what + ": no answer"
	case t.answered(mavlink.Accepted):
		return true, s.what + ": accepted, but it had no effect"
	}
	return true, fmt.Sprintf("%s: %s", s.what, t.answer)
}

func (t *task) send(v *Vehicle, message mavlink.Message) {
	switch m := message.(type) {
	case *mavlink.CommandLong:
		t.awaited = m.Command
	case *mavlink.CommandInt:
		t.awaited = m.Command
	}
	t.sentAt = v.nowS
	t.tries++
	v.bus.send(v.nowS, message, t.urgent, v)
}

// long returns the sending part of a step, for a COMMAND_LONG.
func (v *Vehicle) long(command mavlink.CommandLong) func(int) mavlink.Message {
	return func(try int) mavlink.Message {
		command.TargetSystem, command.TargetComponent, command.Confirmation = v.address.System, v.address.Component, uint8(try)
		return &command
	}
}
