package autopilot

import (
	"fmt"

	"fieldfuse/robotlink/mavlink"
)

const (
	retryEveryS = 0.75
	maxTries    = 12
)

// step is one stage of a task: a command to get accepted, or a state to wait for.
type step struct {
	// what names the step in a complaint.
	what string
	// command, if set, makes the message for a try, counted from 0.
	command func(try int) mavlink.Message
	// done, if set, ends the step whether or not a command was acknowledged. It is given the time
	// at which the step began.
	done func(sinceS float64) bool
	// optional lets the task go on if the command is refused or never answered.
	optional bool
}

// task runs steps in turn. An acknowledgement names only a command's number, so a task keeps one
// command in flight.
type task struct {
	steps []step

	begun          bool
	sinceS, sentAt float64
	tries          int
	awaited        mavlink.Command
	answer         *mavlink.Result
}

func (t *task) acknowledge(ack *mavlink.CommandAck) {
	if t != nil && t.tries > 0 && ack.Command == t.awaited && (t.answer == nil || *t.answer != mavlink.Accepted) {
		t.answer = &ack.Result
	}
}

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
		*t = task{steps: t.steps[1:]}
	}
	return true, ""
}

func (t *task) runStep(v *Vehicle, s step) (over bool, problem string) {
	switch {
	case s.done != nil && s.done(t.sinceS), t.answer != nil && *t.answer == mavlink.Accepted:
		return true, ""
	case s.command == nil:
		return false, ""
	case t.answer != nil && s.optional && *t.answer != mavlink.TryLater:
		return true, t.answer.String()
	case t.tries > 0 && v.nowS-t.sentAt < retryEveryS:
		return false, ""
	case t.tries < maxTries:
		message := s.command(t.tries)
		t.awaited, t.sentAt = commandOf(message), v.nowS
		t.tries++
		v.bus.send(v.nowS, message, v)
		return false, ""
	case t.answer != nil:
		return true, fmt.Sprintf("%s: %s", s.what, t.answer)
	}
	return true, s.what + ": no answer"
}

func commandOf(message mavlink.Message) mavlink.Command {
	if long, ok := message.(*mavlink.CommandLong); ok {
		return long.Command
	}
	return message.(*mavlink.CommandInt).Command
}

// long returns the command part of a step, for a COMMAND_LONG.
func (v *Vehicle) long(command mavlink.CommandLong) func(int) mavlink.Message {
	return func(try int) mavlink.Message {
		command.TargetSystem, command.TargetComponent, command.Confirmation = v.address.System, v.address.Component, uint8(try)
		return &command
	}
}
