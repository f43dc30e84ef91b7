package tui

import (
	"fmt"
	"slices"

	"fieldfuse/mission"
	"fieldfuse/mission/view"
	"fieldfuse/robotlink"
)

// awaitsSortie is true while the mission waits for the operator to see to a real robot.
func (c *Console) awaitsSortie() bool {
	return c.flying() && slices.ContainsFunc(c.snapshot.Robots, func(r view.Robot) bool { return r.Activity == view.Swapping && !r.Simulated() })
}

// sortie asks before the selected robot's next step. The order names that step, so that the answer
// to one question never does what another would have asked.
func (c *Console) sortie(int) {
	robot := c.snapshot.Robots[c.robot]
	command := mission.Command{Verb: mission.Sortie, Step: robot.Outings.Next}
	var question string
	switch command.Step {
	case mission.Book:
		question = fmt.Sprintf("Is %s to go again with a new battery? The mission will wait for it.", robot.Name)
	case mission.Disarm:
		question = fmt.Sprintf("Disarm %s for a new battery? It will drift, so have it in hand.", robot.Name)
	case mission.Relaunch:
		question = fmt.Sprintf("Arm %s and send it out again, with its budgets anew? Stand clear.", robot.Name)
		for _, check := range robot.Checks {
			if check.Verdict == robotlink.Advised && (check.Name == "battery" || check.Name == "sensor" || check.Name == "home") {
				question += fmt.Sprintf(" Its %s: %s.", check.Name, check.Text)
			}
		}
	default:
		command.Step = mission.Await // which is no operator's step, so it is refused, and says why
		c.command(robot.Name, command)
		return
	}
	c.confirm(question, func() { c.command(robot.Name, command) })
}

// sortieLines is empty for a robot that goes out once.
func (c *Console) sortieLines(robot *view.Robot, width int) (lines []string) {
	o, style := robot.Outings, c.theme.dim
	if o.Flown+o.Owed == 0 {
		return nil
	}
	text := fmt.Sprintf("sortie %d of %d", o.Flown+1, o.Flown+1+o.Owed)
	if robot.Activity == view.Swapping {
		next := map[mission.SortieStep]string{mission.Disarm: "S disarms it", mission.Relaunch: "ready, and S launches it"}[o.Next]
		if next == "" || robot.Simulated() {
			next = robot.Why
		}
		text, style = fmt.Sprintf("sortie %d awaited until %s; %s", o.Flown+2, mission.ClockText(o.SwapByTS), next), c.theme.warn
	}
	for _, line := range wrap(text, width-3) {
		lines = append(lines, "   "+style.Render(line))
	}
	return lines
}
