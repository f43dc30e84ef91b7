package mission

import (
	"cmp"
	"fmt"
	"strings"

	"fieldfuse/profiles"
	"fieldfuse/robotlink"
)

// Entry is a line of the event log. Its text is safe to print.
type Entry struct {
	TS float64 `json:"t_s"`
	// Robot is −1 in a line about the whole mission.
	Robot int `json:"-"`
	Note
}

func say(level Level, format string, args ...any) Note {
	return Note{level, profiles.Printable(strings.TrimSpace(fmt.Sprintf(format, args...)))}
}

// describe returns a record's line in the log. Routine records have none.
func describe(r Record, profile *profiles.Profile) Note {
	switch {
	case r.Command != nil:
		return say(Notice, "%s", r.Command.describe())
	case r.Sample != nil && r.Sample.Rejected != "":
		return say(Warning, "reading left out: %s", r.Sample.Rejected)
	case r.Sample != nil && !r.Sample.Passing:
		return say(Detail, "read %.4g %s", r.Sample.Value, profile.Field.Unit)
	case r.Goal != nil:
		return say(Detail, "goal: %s", r.Goal.Reason)
	case r.Closed != nil:
		return say(Warning, "read a depth of %.3g m and is backing out; that patch is closed to boats", r.Closed.DepthM)
	case r.Order != nil && r.Order.Action == robotlink.Return && !profile.Plan.Silent:
		return say(Warning, "as a last resort, its autopilot is bringing it straight home")
	case r.Dropped != nil:
		return say(Notice, "goal dropped: %s", r.Dropped.Reason)
	case r.Outcome != nil && r.Outcome.Problem != "":
		return say(Warning, "order failed: %s", r.Outcome.Problem)
	case r.TurnHome != nil && (r.TurnHome.Cause == LowBattery || r.TurnHome.Cause == Faulty):
		return say(Warning, "turning home: %s", r.TurnHome.Reason)
	case r.TurnHome != nil:
		return say(Notice, "turning home: %s", r.TurnHome.Reason)
	case r.HandOver != nil && r.HandOver.Parked.Away:
		return say(Warning, "handed over %d samples, but is not home: %s", len(r.HandOver.Samples), r.HandOver.Parked.Reason)
	case r.HandOver != nil:
		return say(Notice, "home, and has handed over %d samples", len(r.HandOver.Samples))
	case r.Contact != nil && r.Contact.Overdue:
		return say(Warning, "overdue: %s", r.Contact.Trouble)
	case r.Contact != nil && r.Contact.Silent && profile.Plan.Silent:
		return say(Notice, "%s", r.Contact.Trouble)
	case r.Contact != nil && r.Contact.Pilot == "" && profile.Plan.Silent:
		return say(Notice, "in contact")
	case r.Contact != nil && r.Contact.Silent:
		return say(Warning, "contact lost: %s", cmp.Or(r.Contact.Trouble, "no heartbeat"))
	case r.Contact != nil && (r.Contact.Control == robotlink.Failsafe || r.Contact.Control == robotlink.Released):
		return say(Warning, "its autopilot has command: %s", r.Contact.Pilot)
	case r.Contact != nil && r.Contact.Control == robotlink.Restarted:
		return say(Warning, "%s; resume launches it again", r.Contact.Pilot)
	case r.Contact != nil && r.Contact.Pilot != "":
		return say(Warning, "a pilot has command (%s); resume takes it back", r.Contact.Pilot)
	case r.Contact != nil:
		return say(Notice, "in contact and under command")
	case r.Parked != nil && r.Parked.Away:
		return say(Warning, "not home: %s", r.Parked.Reason)
	case r.Parked != nil:
		return say(Notice, "%s", r.Parked.Reason)
	case r.Sortie != nil:
		return say(Notice, "%s", r.Sortie.describe())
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
	case c.Derived:
		return ""
	case c.Verb == Mark && c.Mark.Zone:
		return fmt.Sprintf("zone added, of radius %.7g m", c.Mark.RadiusM)
	case c.Verb == Mark:
		return fmt.Sprintf("focus added, of radius %.7g m and weight %.7g", c.Mark.RadiusM, c.Mark.Weight)
	case c.Verb == Unmark:
		return "the last zone or focus added is removed"
	case c.Verb == Send:
		return "sent to a place by the operator"
	case c.Verb == Reroute:
		return "rerouted for the new zone"
	case c.Verb == Start:
		return "mission started"
	case c.Verb == Set && c.Value == 0 && new(profiles.Amounts).Of(c.Setting) != nil:
		return fmt.Sprintf("%s removed", c.Setting)
	case c.Verb == Set:
		return fmt.Sprintf("%s set to %.7g", c.Setting, c.Value)
	}
	return "operator: " + string(c.Verb)
}

// ClockText writes a time of a mission as minutes and seconds, with hours if there are any.
func ClockText(seconds float64) string {
	whole := int(min(seconds, 1e9))
	if whole >= 3600 {
		return fmt.Sprintf("%d:%02d:%02d", whole/3600, whole/60%60, whole%60)
	}
	return fmt.Sprintf("%02d:%02d", whole/60, whole%60)
}
