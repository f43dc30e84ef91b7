package mission

import (
	"fmt"
	"strings"

	"fieldfuse/profiles"
)

// Entry is a line of the event log. Its text is safe to print.
type Entry struct {
	TS float64
	// Robot is −1 in a line about the whole mission.
	Robot int
	Note
}

// describe returns a record's line in the log. Routine records have none.
func describe(r Record, profile *profiles.Profile) Note {
	say := func(level Level, format string, args ...any) Note {
		return Note{level, profiles.Printable(strings.TrimSpace(fmt.Sprintf(format, args...)))}
	}
	switch {
	case r.Command != nil:
		return say(Notice, "%s", r.Command.describe())
	case r.Sample != nil && r.Sample.Rejected != "":
		return say(Warning, "reading left out: %s", r.Sample.Rejected)
	case r.Sample != nil:
		return say(Detail, "read %.4g %s", r.Sample.Value, profile.Field.Unit)
	case r.Goal != nil:
		return say(Detail, "goal: %s", r.Goal.Reason)
	case r.Dropped != nil:
		return say(Notice, "goal dropped: %s", r.Dropped.Reason)
	case r.Outcome != nil && r.Outcome.Problem != "":
		return say(Warning, "order failed: %s", r.Outcome.Problem)
	case r.TurnHome != nil && (r.TurnHome.Cause == LowBattery || r.TurnHome.Cause == Faulty):
		return say(Warning, "turning home: %s", r.TurnHome.Reason)
	case r.TurnHome != nil:
		return say(Notice, "turning home: %s", r.TurnHome.Reason)
	case r.Contact != nil && r.Contact.Silent:
		return say(Warning, "link lost")
	case r.Contact != nil && r.Contact.Pilot != "":
		return say(Warning, "a pilot has command (%s); resume takes it back", r.Contact.Pilot)
	case r.Contact != nil:
		return say(Notice, "link back")
	case r.Parked != nil && r.Parked.Away:
		return say(Warning, "not home: %s", r.Parked.Reason)
	case r.Parked != nil:
		return say(Notice, "%s", r.Parked.Reason)
	case r.Fusion != nil:
		return say(Notice, "fused %d samples; the %s map is recommended", r.Fusion.Samples, r.Fusion.Recommended.Title())
	case r.Note != nil:
		return say(r.Note.Level, "%s", r.Note.Text)
	case r.End != nil:
		return say(Notice, "mission %s", r.End.Phase)
	}
	return Note{}
}

func (c Command) describe() string {
	switch {
	case c.Verb == Start:
		return "mission started"
	case c.Verb == Set && c.Value == 0 && new(profiles.Amounts).Of(c.Setting) != nil:
		return fmt.Sprintf("%s removed", c.Setting)
	case c.Verb == Set:
		return fmt.Sprintf("%s set to %.7g", c.Setting, c.Value)
	}
	return "operator: " + string(c.Verb)
}
