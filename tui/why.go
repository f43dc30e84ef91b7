package tui

import (
	"fmt"
	"slices"

	"github.com/charmbracelet/x/ansi"

	"fieldfuse/core/geo"
	"fieldfuse/mission"
	"fieldfuse/mission/view"
	"fieldfuse/tui/heatmap"
)

// whyPanels gives every robot's reason for what it is doing, and the selected one's earlier
// decisions. Reasons are wrapped, never cut.
func (c *Console) whyPanels(outer size) block {
	const wide, leastHistory = 140, 6
	t, team, history := &c.theme, outer, outer
	if outer.width >= wide {
		team.width, history.width = outer.width/2, outer.width-outer.width/2
	}
	lines, selected := c.reasonLines(textWidth(team))
	if outer.width < wide {
		team.height = min(len(lines)+2, max(outer.height-leastHistory, outer.height/2))
		history.height -= team.height
	}
	title, height := "Why, at "+mission.ClockText(c.snapshot.Clock.TS), team.inner().height
	if len(lines) > height {
		title += ", tab for more"
	}
	now := t.panel(title, window(lines, selected+height/2, height), team)
	before := t.panel(c.snapshot.Robots[c.robot].Name+" until then, latest first", c.decisionLines(history), history)
	if outer.width >= wide {
		return beside(now, before)
	}
	return append(now, before...)
}

func (c *Console) reasonLines(width int) (lines []string, selected int) {
	t, timeline := &c.theme, c.snapshot.Timeline
	for i, robot := range c.snapshot.Robots {
		if i == c.robot {
			selected = len(lines)
		}
		where := " at " + c.placeText(robot.At)
		if robot.Goal != nil {
			where += ", bound for " + c.placeText(*robot.Goal)
		}
		lines = append(lines, c.robotLabel(i, width)+t.dim.Render(where))
		if robot.Why != "" {
			lines = append(lines, hanging("   ", robot.Why, width)...)
		}
	}
	if timeline.Skipped != "" {
		lines = append(lines, hanging(t.warn.Render("! "), timeline.Skipped, width)...)
	}
	for _, line := range wrap(timeline.Origin, width) {
		lines = append(lines, t.dim.Render(line))
	}
	return lines, selected
}

// decisionLines leaves out any older decision that would not fit whole.
func (c *Console) decisionLines(outer size) (lines []string) {
	t := &c.theme
	for _, decision := range slices.Backward(c.snapshot.Timeline.Decisions[c.robot]) {
		more := hanging(t.dim.Render(mission.ClockText(decision.TS)+" "), c.decisionText(decision), textWidth(outer))
		if lines != nil && len(lines)+len(more) > outer.inner().height {
			break
		}
		lines = append(lines, more...)
	}
	if lines == nil {
		return []string{t.dim.Render("nothing yet")}
	}
	return lines
}

func (c *Console) decisionText(decision view.Decision) string {
	switch {
	case decision.Goal != nil:
		return fmt.Sprintf("%s (%s)", decision.Text, c.placeText(*decision.Goal))
	case decision.Level == mission.Warning:
		return "! " + decision.Text
	}
	return decision.Text
}

// placeText is good to about a metre.
func (c *Console) placeText(place geo.Point) string {
	at, precision := c.snapshot.Frame.ToUser(place), 1.0
	if c.snapshot.Frame.Degrees {
		precision = 1e-5
	}
	return heatmap.Number(at.X, precision) + ", " + heatmap.Number(at.Y, precision)
}

// hanging wraps a text beside a lead.
func hanging(lead, text string, width int) (lines []string) {
	for _, line := range wrap(text, width-ansi.StringWidth(lead)) {
		lines, lead = append(lines, lead+line), spaces(ansi.StringWidth(lead))
	}
	return lines
}
