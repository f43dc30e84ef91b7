package tui

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"fieldfuse/core/geo"
	"fieldfuse/mission"
	"fieldfuse/mission/view"
	"fieldfuse/profiles"
)

// This file holds the orders that are given at the cursor.

// canAim is for setup, where the arrows belong to the editor until there is a cursor.
func (c *Console) canAim() bool { return c.inSetup() && c.editorActive() && !c.cramped() }

func (c *Console) canMark() bool {
	return c.cursorActive() && c.cursor != nil && (c.inSetup() || c.flying())
}

func (c *Console) canSend() bool { return c.canMark() && c.flying() }

func (c *Console) aim(int) { c.cursor = new(c.snapshot.Bounds.Centre()) }

func (c *Console) command(robot string, command mission.Command) bool {
	return c.order(view.Order{Instruction: mission.Instruction{Robot: robot, Command: command}})
}

// mark takes a focus, a zone, or undoing the last of those.
func (c *Console) mark(key int) {
	radius := valueText(geo.RoundDown(c.mapQuery(c.layout().main).Pixels.Bounds().SizeM() / 8))
	draw := func(zone bool) func(string) bool {
		mark := profiles.Mark{Centre: *c.cursor, Zone: zone}
		return func(answer string) bool {
			wanted, example := []*float64{&mark.RadiusM}, radius
			if !zone {
				wanted, example = append(wanted, &mark.Weight), radius+" 5"
			}
			if !readNumbers(answer, wanted) {
				c.complain(fmt.Errorf("%q cannot be read; write it like %s", answer, example))
				return false
			}
			return c.command("", mission.Command{Verb: mission.Mark, Mark: new(mark)})
		}
	}
	switch key {
	case 0:
		c.ask("Focus here. Radius in metres, and weight:", fmt.Sprint(radius, " ", profiles.DefaultFocusWeight), draw(false))
	case 1:
		c.ask("Keep every robot out of here. Radius in metres:", radius, draw(true))
	default:
		if c.snapshot.Plan.Marks == 0 {
			c.instruct("", mission.Unmark) // which is refused, and says why
			return
		}
		c.confirm("Remove the zone or focus that was added last?", func() { c.instruct("", mission.Unmark) })
	}
}

func readNumbers(text string, into []*float64) bool {
	words := strings.Fields(strings.ReplaceAll(text, ", ", " "))
	if len(words) != len(into) {
		return false
	}
	for i, word := range words {
		var err error
		if *into[i], err = strconv.ParseFloat(word, 64); err != nil {
			return false
		}
	}
	return true
}

func (c *Console) sendRobot(int) {
	name, to := c.snapshot.Robots[c.robot].Name, *c.cursor
	c.confirm("Send "+name+" to sample at the cursor?", func() { c.command(name, mission.Command{Verb: mission.Send, To: &to}) })
}

func (c *Console) canExport() bool { return c.inSetup() && c.snapshot.Plan.Tours }

func (c *Console) exportRoutes(int) {
	c.ask("Write the routes to a folder or FILE.plan:", filepath.Base(c.snapshot.Name)+"-routes", func(path string) bool {
		written := c.order(view.Order{Control: view.SaveRoutes, Path: path})
		if written {
			c.say("Wrote each robot's route for QGroundControl: " + path)
		}
		return written
	})
}
