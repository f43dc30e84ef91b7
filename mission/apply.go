package mission

import (
	"errors"
	"fmt"
	"slices"

	"fieldfuse/core/geo"
	"fieldfuse/core/gp"
	"fieldfuse/mission/model"
	"fieldfuse/profiles"
)

// Apply enters a record in the books. It decides nothing, so a stored mission reads the same
// whatever later versions would have done. It fails only for a record that no engine wrote.
func (s *State) Apply(record Record) error {
	robot := s.Find(record.Robot)
	if err := s.check(record, robot); err != nil {
		return err
	}
	if note := describe(record, s.Profile); note.Text != "" && !s.isRepeat(record, robot) {
		s.Log = append(s.Log, Entry{record.TS, robot, note})
	}
	if sample := record.Sample; (record.Reached != nil || sample != nil && !sample.Passing) && s.Robots[robot].Goal != nil {
		s.Visited = append(s.Visited, s.Robots[robot].Goal.At)
	}
	switch sample := record.Sample; {
	case record.Position != nil:
		s.Tracks[robot] = append(s.Tracks[robot], Fix{record.TS, record.Position.At})
	case sample != nil && sample.Rejected == "":
		s.Samples = append(s.Samples, model.Sample{Sample: gp.Sample{At: sample.At, Value: sample.Value}, TS: record.TS, Robot: robot})
	case sample != nil && !sample.Passing:
		s.Blanks = append(s.Blanks, sample.At)
	case record.HandOver != nil:
		s.enter(record.TS, robot, record.HandOver)
	case record.Fit != nil:
		s.Fits = append(s.Fits, *record.Fit)
	case record.Fusion != nil:
		s.Fusion = record.Fusion
	}
	s.apply(record, robot)
	return nil
}

// isRepeat keeps a run of readings that are bad in one way from filling the log.
func (s *State) isRepeat(record Record, robot int) bool {
	if record.Sample == nil || !record.Sample.Passing {
		return false
	}
	rejected := s.Robots[robot].Rejected
	return len(rejected) > 0 && rejected[len(rejected)-1].Reason == record.Sample.Rejected
}

func (s *State) check(r Record, robot int) error {
	aboutMission := r.Command != nil || r.Briefing != nil || r.Tours != nil || r.Fit != nil || r.Fusion != nil || r.Note != nil || r.End != nil
	switch {
	case r.N != s.N+1 || r.TS < s.TS:
		return fmt.Errorf("record %d is out of order after record %d", r.N, s.N)
	case robot < 0 && (r.Robot != "" || !aboutMission):
		return fmt.Errorf("the team has no robot %q", r.Robot)
	case r.Fit != nil && !r.Fit.Valid(s.Data()),
		r.Fusion != nil && (!r.Fusion.Valid(s.Data()) || !slices.Contains(s.Data().Methods(), r.Fusion.Recommended)):
		return errors.New("the hyperparameters are not valid")
	case r.Fusion != nil && slices.ContainsFunc(r.Fusion.Offsets, func(o model.Offset) bool { return o.Robot < 0 || o.Robot >= len(s.Robots) }):
		return errors.New("an offset is of no robot")
	case r.HandOver != nil && (r.HandOver.Check() != nil || s.Robots[robot].HandedOver):
		return errors.New("the hand-over is repeated, or does not add up")
	case r.Tours != nil && (len(r.Tours.Stops) != len(s.Robots) || len(r.Tours.Later) > len(s.Robots)):
		return errors.New("the tours are not one for each robot")
	case r.Sortie != nil && (robot < 0 || r.Sortie.Step == Relaunch && !s.Robots[robot].Swapping()):
		return errors.New("the sortie is of no robot that waits for one")
	case r.End != nil && !r.End.Phase.Over():
		return fmt.Errorf("a mission cannot end as %q", r.End.Phase)
	}
	return s.checkMarks(r)
}

func (b *Books) apply(record Record, robot int) {
	if b.N, b.TS = record.N, record.TS; changesPremises(record) || record.Command != nil && record.Command.Verb == Send {
		b.Premises++
	}
	switch {
	case record.Closed != nil:
		b.close(*record.Closed)
	case robot >= 0:
		b.Robots[robot].apply(record)
	case record.Fusion != nil:
		b.FuseWanted = false
	case record.Tours != nil:
		b.applyTours(record.Tours)
	case record.Briefing != nil:
		b.setMarks(record.Briefing.Marks)
		b.applyBriefing(record.TS, record.Briefing)
	case record.End != nil:
		b.Phase = record.End.Phase
	case record.Command == nil:
	case record.Command.Verb == Start:
		b.Phase = Running
	case record.Command.Verb == Fuse:
		b.FuseWanted = true
	case record.Command.Verb == Set:
		b.applyWeight(*record.Command)
	case record.Command.Verb == Mark:
		b.setMarks(append(slices.Clip(b.Marks), *record.Command.Mark))
	case record.Command.Verb == Unmark:
		b.setMarks(b.Marks[:len(b.Marks)-1])
	}
}

// close also makes every boat think again, since its goal or its way may now be shut.
func (b *Books) close(patch Closed) {
	b.Ground = b.Ground.WithShallows(profiles.Zone{
		Name: "shallows", Polygons: []geo.Polygon{b.Profile.Circle(patch.Centre, patch.RadiusM)}, Blocks: []profiles.Kind{profiles.Boat},
	})
	for i := range b.Robots {
		if r := &b.Robots[i]; r.Kind == profiles.Boat {
			r.forgetGoal()
		}
	}
}
