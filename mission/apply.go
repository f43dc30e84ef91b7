package mission

import (
	"errors"
	"fmt"
	"slices"

	"fieldfuse/core/fusion"
	"fieldfuse/core/gp"
	"fieldfuse/mission/model"
	"fieldfuse/profiles"
	"fieldfuse/robotlink"
)

// Apply enters a record in the books. It decides nothing, so a stored mission reads the same
// whatever later versions would have done. It fails only for a record that no engine wrote.
func (s *State) Apply(record Record) error {
	robot := s.Find(record.Robot)
	if err := s.check(record, robot); err != nil {
		return err
	}
	if note := describe(record, s.Profile); note.Text != "" {
		s.Log = append(s.Log, Entry{record.TS, robot, note})
	}
	switch {
	case record.Position != nil:
		s.Tracks[robot] = append(s.Tracks[robot], Fix{record.TS, record.Position.At})
	case record.Sample != nil:
		if goal := s.Robots[robot].Goal; goal != nil {
			s.Visited = append(s.Visited, goal.At)
		}
		if sample := record.Sample; sample.Rejected == "" {
			s.Samples = append(s.Samples, model.Sample{Sample: gp.Sample{At: sample.At, Value: sample.Value}, TS: record.TS, Robot: robot})
		} else {
			s.Blanks = append(s.Blanks, sample.At)
		}
	case record.Dropped != nil && record.Dropped.At != nil:
		s.Visited = append(s.Visited, *record.Dropped.At)
	case record.Fit != nil:
		s.Fits = append(s.Fits, *record.Fit)
	case record.Fusion != nil:
		s.Fusion = record.Fusion
	}
	s.apply(record, robot)
	return nil
}

func (s *State) check(r Record, robot int) error {
	aboutMission := r.Command != nil || r.Fit != nil || r.Fusion != nil || r.Note != nil || r.End != nil
	switch {
	case r.N != s.N+1 || r.TS < s.TS:
		return fmt.Errorf("record %d is out of order after record %d", r.N, s.N)
	case robot < 0 && (r.Robot != "" || !aboutMission):
		return fmt.Errorf("the team has no robot %q", r.Robot)
	case r.Fit != nil && !r.Fit.Valid(len(s.Robots)),
		r.Fusion != nil && (!r.Fusion.Valid(len(s.Robots)) || !slices.Contains(fusion.Methods, r.Fusion.Recommended)):
		return errors.New("the hyperparameters are not valid")
	case r.End != nil && !r.End.Phase.Over():
		return fmt.Errorf("a mission cannot end as %q", r.End.Phase)
	}
	return nil
}

func (b *Books) apply(record Record, robot int) {
	b.N, b.TS = record.N, record.TS
	switch {
	case robot >= 0:
		b.Robots[robot].apply(record)
	case record.Fusion != nil:
		b.FuseWanted = false
	case record.End != nil:
		b.Phase = record.End.Phase
	case record.Command == nil:
	case record.Command.Verb == Start:
		b.Phase = Running
	case record.Command.Verb == Fuse:
		b.FuseWanted = true
	case record.Command.Verb == Set:
		if weight := profiles.WeightOf(&b.Weights, record.Command.Setting); weight != nil {
			*weight = record.Command.Value
		}
	}
}

func (r *Robot) apply(record Record) {
	switch {
	case record.Position != nil:
		if r.StartPct == robotlink.Unknown {
			r.StartPct = record.Position.BatteryPct
		}
		r.Position, r.PositionTS = *record.Position, record.TS
	case record.Command != nil:
		r.obey(*record.Command)
	case record.Home != nil:
		r.Home = *record.Home
	case record.Sample != nil:
		r.applySample(*record.Sample)
	case record.Goal != nil:
		r.Goal = record.Goal
	case record.Dropped != nil:
		r.Goal = nil
		r.Setbacks++
		r.forgetRoute()
	case record.Route != nil:
		r.Route, r.Arrived = record.Route.Waypoints, false
	case record.Order != nil:
		r.Order, r.OrderTS, r.Busy = *record.Order, record.TS, true
	case record.Outcome != nil:
		r.applyOutcome(*record.Outcome)
	case record.TurnHome != nil:
		r.Homing, r.Goal, r.Held, r.Setbacks = record.TurnHome, nil, false, 0
		r.forgetRoute()
	case record.Contact != nil:
		if r.Contact = *record.Contact; r.Pilot != "" {
			r.Goal, r.Busy, r.Underway, r.Held = nil, false, false, false
			r.forgetRoute()
		}
	case record.Parked != nil:
		r.Parked, r.Goal, r.Busy, r.Held = record.Parked, nil, false, false
		r.forgetRoute()
	}
}

func (r *Robot) forgetRoute() { r.Route, r.Arrived = nil, false }

func (r *Robot) applySample(sample robotlink.Reading) {
	if sample.Rejected == "" {
		r.Used.Samples++
	} else {
		r.Rejected++
	}
	r.Goal, r.Setbacks = nil, 0
	r.forgetRoute()
}

func (r *Robot) applyOutcome(outcome robotlink.Outcome) {
	r.Busy = false
	switch {
	case outcome.Problem != "":
		r.Setbacks++
	case r.Order.Action == robotlink.Launch:
		r.Underway = true
	case r.Order.Action == robotlink.GoTo && len(r.Route) > 0:
		r.Route = r.Route[1:]
		r.Arrived = len(r.Route) == 0
	}
}

func (r *Robot) obey(command Command) {
	switch command.Verb {
	case Hold:
		r.Held = true
		r.forgetRoute()
	case Resume:
		if !r.Held && r.Pilot == "" {
			r.Homing = nil
		}
		r.Held, r.Pilot = false, ""
		r.forgetRoute()
	case Set:
		if value := r.Of(command.Setting); value != nil {
			*value = command.Value
		}
	default:
	}
}
