package tui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"fieldfuse/profiles"
)

// This file holds what is left when there is no room, or when drawing fails: each robot's state,
// and the key that stops them.

// minRowWidth fits a robot's name and state beside its figures.
const minRowWidth = 32

func (c *Console) tiny() bool {
	if c.screen == helpScreen || c.screen == preflightScreen {
		return c.size.height < 3
	}
	return c.cramped() && (c.size.width < minRowWidth || c.size.height < min(len(c.snapshot.Robots)+2, minMapHeight))
}

// tinyFrame shows any question or notice in what room the robots leave, and a question at any cost.
func (c *Console) tinyFrame() []string {
	t, width, height := &c.theme, c.size.width, c.size.height
	var states []string
	if c.replaying() {
		states = []string{t.alarm.Render("REPLAY")}
	}
	for i, robot := range c.snapshot.Robots {
		state := t.tag(i) + " " + string(robot.Activity)
		if last := len(states) - 1; last >= 0 && (height == 1 || ansi.StringWidth(states[last]+state)+1 <= width) {
			states[last] += " " + state
		} else {
			states = append(states, state)
		}
	}
	banner := c.banner()
	if c.prompt != nil && len(banner) > 0 {
		states = states[:min(len(states), max(height-1-len(banner), 0))]
	}
	lines := slices.Concat(states, banner, make([]string, height))[:height]
	if height > 1 {
		lines[height-1] = c.footer()
	} else if c.flying() {
		lines[0] = t.key.Render("H") + " hold " + lines[0]
	}
	for i, line := range lines {
		lines[i] = t.fit(line, width)
	}
	return lines
}

// faultFrame uses none of the drawing code, since any of that may be what failed.
func (c *Console) faultFrame(fault error) []string {
	lines := []string{"H hold all  R recall all  esc back  q quit"}
	if c.prompt != nil {
		lines = append(lines, c.prompt.question)
	}
	for _, robot := range c.snapshot.Robots {
		lines = append(lines, fmt.Sprintf("%s: %s", robot.Name, robot.Activity))
	}
	lines = append(lines, "! This screen cannot be drawn. The mission goes on, and keys work.", profiles.Printable(fault.Error()))
	return strings.Split(ansi.Wrap(strings.Join(lines, "\n"), max(c.size.width, 1), ""), "\n")
}

// survive runs a part of the console, and returns any panic as an error.
func survive(part func()) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("a fault in the console: %v", fault)
		}
	}()
	part()
	return nil
}
