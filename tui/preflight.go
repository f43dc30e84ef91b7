package tui

import (
	"fmt"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"fieldfuse/mission"
	"fieldfuse/mission/view"
	"fieldfuse/profiles"
	"fieldfuse/robotlink"
)

func (c *Console) hasPreflight() bool { return c.inSetup() && !c.snapshot.Simulated }

// names lists the robots that something holds for, so that a question says whom it concerns.
func (c *Console) names(holds func(view.Robot) bool) string {
	var names []string
	for _, robot := range c.snapshot.Robots {
		if holds(robot) {
			names = append(names, robot.Name)
		}
	}
	return strings.Join(names, ", ")
}

func (c *Console) offeredTo(remedy robotlink.Remedy) string {
	return c.names(func(robot view.Robot) bool {
		return !robot.Simulated() && slices.ContainsFunc(robot.Checks, func(check robotlink.Check) bool { return check.Offer == remedy })
	})
}

func offers(remedy robotlink.Remedy) func(*Console) bool {
	return func(c *Console) bool { return c.screen == preflightScreen && c.offeredTo(remedy) != "" }
}

func remedy(remedy robotlink.Remedy) func(*Console, int) {
	return func(c *Console, _ int) {
		c.confirm(fmt.Sprintf("Change the autopilot of %s, to %s?", c.offeredTo(remedy), remedy),
			func() { c.order(view.Order{Control: view.Remedy, Remedy: remedy}) })
	}
}

// unattendedText says what becomes of real robots if every console vanishes.
func (c *Console) unattendedText() string {
	if c.snapshot.UnattendedS == 0 {
		return "If the last console vanishes, real robots carry on to the end of their budgets."
	}
	return fmt.Sprintf("If the last console vanishes, real robots are recalled after %g s.", c.snapshot.UnattendedS)
}

func (c *Console) start(int) {
	if c.snapshot.Unconfirmed {
		out := c.names(func(robot view.Robot) bool { return robot.Activity == view.CutOff })
		c.confirm(fmt.Sprintf("Take command of %s again, and go on? Real robots will move.", out), func() { c.instruct("", mission.Start) })
		return
	}
	unready := c.names(func(robot view.Robot) bool { return robot.Activity == view.NotReady })
	moving := c.names(func(robot view.Robot) bool { return robot.Activity != view.NotReady && !robot.Simulated() })
	question := "Start the simulated mission?"
	if moving != "" {
		question = fmt.Sprintf("Take command of %s, arm and start? Real robots will move.", moving)
	}
	if c.names(func(robot view.Robot) bool { return robot.Activity != view.NotReady }) == "" {
		c.instruct("", mission.Start) // which is refused, and says why
		return
	} else if unready != "" {
		question += fmt.Sprintf(" Not ready, and left out: %s.", unready)
	}
	c.confirm(question, func() {
		// A robot that has become ready since the question was not named in it, and must not move.
		if now := c.names(func(robot view.Robot) bool { return robot.Activity == view.NotReady }); now != unready {
			c.start(0)
			return
		}
		c.order(view.Order{Instruction: mission.Instruction{Command: mission.Command{Verb: mission.Start, WithoutUnready: unready != ""}}})
	})
}

// preflightPanel lists every robot's checks, and keeps the selected robot's in view.
func (c *Console) preflightPanel(outer size) block {
	const leadWidth = 20
	t, width := &c.theme, textWidth(outer)
	styles := map[robotlink.Verdict]lipgloss.Style{robotlink.Passed: t.good, robotlink.Advised: t.warn, robotlink.Waiting: t.dim, robotlink.Failed: t.bad}
	lines := append(wrap(c.unattendedText(), width), "")
	var selected int
	for i, robot := range c.snapshot.Robots {
		if i == c.robot && i > 0 {
			selected = len(lines)
		}
		lines = append(lines, c.robotLabel(i, width)+" "+t.dim.Render(profiles.Printable(robot.Link)))
		for _, check := range robot.Checks {
			if robot.Simulated() && check.Verdict != robotlink.Failed {
				continue
			}
			lead := "   " + styles[check.Verdict].Render(fmt.Sprintf("%-5s", check.Verdict)) + fmt.Sprintf("%-12s", check.Name)
			for _, line := range wrap(check.Text, width-leadWidth) {
				lines, lead = append(lines, lead+line), spaces(leadWidth)
			}
		}
	}
	height, title := outer.inner().height, "Preflight"
	if len(lines) > height {
		title += ", tab for more"
	}
	return t.panel(title, window(lines, selected+height/2, height), outer)
}
