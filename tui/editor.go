package tui

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"fieldfuse/core/geo"
	"fieldfuse/core/partition"
	"fieldfuse/core/plan"
	"fieldfuse/mission"
	"fieldfuse/mission/view"
	"fieldfuse/profiles"
)

// editable lists the editor's rows: the selected robot's, then the team's.
func (c *Console) editable() []profiles.Setting {
	return slices.Concat(profiles.Budgets, profiles.PrimitivesOf(c.snapshot.Weights), profiles.WeightsOf(c.snapshot.Weights))
}

var explanations = map[profiles.Setting]string{
	profiles.BudgetS:           "Seconds from start to home. A hard limit; 0 removes it.",
	profiles.BudgetM:           "Metres over the ground. A hard limit; 0 removes it.",
	profiles.BudgetSamples:     "Samples to take. A hard limit; 0 removes it.",
	profiles.BudgetWh:          "Watt-hours to draw. A hard limit; 0 removes it.",
	profiles.PrimitiveSpeed:    "Smaller means faster, so a larger cell. Below 0, far places cost less.",
	profiles.PrimitiveBattery:  "Smaller means a longer life, so a larger cell.",
	profiles.PrimitiveTraverse: "The cost of ground that it cannot reach. It is never sent there.",
	profiles.WeightDistance:    "How much plain distance counts in the partition.",
	profiles.WeightSpeed:       "How much the robots' speed primitives count.",
	profiles.WeightBattery:     "How much the robots' battery primitives count.",
	profiles.WeightTraverse:    "How much unreachable ground counts.",
}

// explain also words the primitives that the profile names.
func (c *Console) explain(setting profiles.Setting) string {
	named, working := c.snapshot.Weights.Dimension(setting.Name()), c.snapshot.Robots[c.robot].Primitives.WorkingRange
	switch {
	case explanations[setting] != "" || named == nil:
		return explanations[setting]
	case setting.IsWeight():
		return "How much the robots' " + named.Name + " primitives count."
	case named.Type == partition.ByDistance:
		return "Smaller means a larger cell. Below 0, far places cost less."
	case named.Type == partition.ByZone:
		return profiles.Printable("Its cost for a place in " + strings.Join(named.Zones, ", ") + ".")
	case working == nil:
		return "Nothing, since its sensor has no working range."
	}
	return fmt.Sprintf("Its cost where the map is outside %.4g to %.4g.", working.Min, working.Max)
}

func (c *Console) value(setting profiles.Setting) float64 {
	if weight := profiles.WeightOf(&c.snapshot.Weights, setting); weight != nil {
		return *weight
	}
	return *c.snapshot.Robots[c.robot].Of(setting)
}

func (c *Console) set(value float64) bool {
	command := mission.Command{Verb: mission.Set, Setting: c.editable()[c.setting], Value: value}
	return c.command(c.snapshot.Robots[c.robot].Name, command)
}

func (c *Console) openEditor(int) { c.screen, c.editing = mapScreen, true }

func (c *Console) chooseSetting(key int) {
	rows := len(c.editable())
	c.setting = (c.setting + direction(key) + rows) % rows
}

func (c *Console) nudgeSetting(key int) {
	setting, sign := c.editable()[c.setting], float64(direction(key))
	value, allowed := c.value(setting), setting.Range(c.snapshot.Weights)
	step := 0.05
	switch isBudget := slices.Contains(profiles.Budgets, setting); {
	case isBudget && value == 0:
		c.typeSetting(0) // there is no limit to step from
		return
	case isBudget:
		step = geo.RoundDown(value / 10)
	case setting.IsWeight():
		step = max(geo.RoundDown(max(value, 1)/4), 0.25)
	}
	if allowed.Whole {
		step = max(step, 1)
	}
	next, _ := strconv.ParseFloat(fmt.Sprintf("%.8g", (math.Round(value/step)+sign)*step), 64)
	c.set(min(max(next, allowed.Min), allowed.Max))
}

func (c *Console) typeSetting(int) {
	setting := c.editable()[c.setting]
	question := string(setting)
	if !setting.IsWeight() {
		question = c.snapshot.Robots[c.robot].Name + " " + question
	}
	c.ask(question+":", valueText(c.value(setting)), func(answer string) bool {
		value, err := strconv.ParseFloat(answer, 64)
		if err != nil {
			c.complain(fmt.Errorf("%q is not a number; write it like 1500 or 0.75", answer))
			return false
		}
		return c.set(value)
	})
}

func (c *Console) save(int) {
	c.ask("Save the profile as:", "my-"+filepath.Base(c.snapshot.Name)+".toml", func(path string) bool {
		saved := c.order(view.Order{Control: view.SaveProfile, Path: path})
		if saved {
			c.say("Saved. Run it with: fieldfuse run " + path)
		}
		return saved
	})
}

func valueText(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

// editorPanels shows the team, and below it the selected robot's settings and the weights.
func (c *Console) editorPanels(outer size) block {
	t, width := &c.theme, textWidth(outer)
	rows, chosen := c.settingRows(width)
	teamHeight := min(len(c.snapshot.Robots), max(outer.height-len(rows)-4, 2)) + 2
	team := t.panel("Team", c.teamRows(width, teamHeight-2), size{outer.width, teamHeight})

	lower := size{outer.width, outer.height - teamHeight}
	notes := c.editorNotes(width)
	if room := lower.inner().height - len(rows); room > len(notes) {
		rows = append(rows, "")
	}
	robot := c.snapshot.Robots[c.robot]
	title := fmt.Sprintf("%s %s %s, %g m/s", robot.Name, t.dot, robot.Kind, robot.SpeedMps)
	if len(rows) > lower.inner().height {
		return append(team, t.panel(title, window(rows, chosen, lower.inner().height), lower)...)
	}
	if room := lower.inner().height - len(rows); room > 0 && room < len(notes) && notes[room] != "" {
		notes[room-1] = ansi.Truncate(notes[room-1], width-ansi.StringWidth(t.more), "") + t.dim.Render(t.more)
	}
	return append(team, t.panel(title, append(rows, notes...), lower)...)
}

// editorNotes puts first whatever keeps the mission from starting.
func (c *Console) editorNotes(width int) (lines []string) {
	t := &c.theme
	add := func(render func(...string) string, text string) {
		for _, line := range wrap(text, width) {
			lines = append(lines, render(line))
		}
	}
	for _, robot := range c.snapshot.Robots {
		if robot.Activity == view.NotReady {
			add(t.warn.Render, robot.Name+": "+robot.Why)
		}
	}
	setting, robot := c.editable()[c.setting], c.snapshot.Robots[c.robot]
	switch planner := c.snapshot.Planner; {
	case slices.Contains(profiles.Budgets, setting), planner == "ucb":
	case planner == plan.Tour:
		add(t.dim.Render, "Changes here bias who goes where.")
	default:
		add(t.warn.Render, planner+" does not use the partition.")
	}
	add(t.dim.Render, c.explain(setting))
	lines = append(lines, "")
	sampling := fmt.Sprintf("Stops %g s for each sample", robot.DwellS)
	if robot.SampleEveryM > 0 {
		sampling = fmt.Sprintf("Samples every %g m", robot.SampleEveryM)
	}
	if robot.AltitudeM > 0 {
		sampling += fmt.Sprintf(", %g m up", robot.AltitudeM)
	}
	add(t.dim.Render, fmt.Sprintf("Link %s. %s, and comes home with %g%% in reserve.", profiles.Printable(robot.Link), sampling, robot.ReservePct))
	if legM := robot.Home.DistanceTo(robot.Gate); legM >= 0.5 {
		add(t.dim.Render, fmt.Sprintf("A straight leg of %.0f m joins its home to open ground.", legM))
	}
	if c.inSetup() && c.snapshot.Plan.Tours {
		if robot.HomeAtLaunch {
			add(t.warn.Render, "It has no home yet, so its route will be planned again from where it stands at the start.")
		}
		lines = append(lines, "")
		add(t.dim.Render, "The expected sd is what the routes leave unknown, as a share of the field's own sd. Below the map is its mean with every budget scaled.")
	}
	return lines
}

func (c *Console) settingRows(width int) (rows []string, chosen int) {
	t := &c.theme
	headings := map[profiles.Setting]string{profiles.Budgets[0]: "Budgets", profiles.PrimitiveSpeed: "Primitives", profiles.WeightDistance: "Weights, for the team"}
	const nameWidth, valueWidth = 15, 8
	for i, setting := range c.editable() {
		if heading, ok := headings[setting]; ok {
			rows = append(rows, t.dim.Render(heading))
		}
		value, name := c.value(setting), setting.Name()
		text := fmt.Sprintf("%*s", valueWidth, valueText(value))
		if value == 0 && slices.Contains(profiles.Budgets, setting) {
			text = t.dim.Render(fmt.Sprintf("%*s", valueWidth, "none"))
		}
		row := "  " + t.fit(name, nameWidth) + text
		if i == c.setting {
			row, chosen = t.key.Render(t.pointer+" "+t.fit(name, nameWidth))+t.strong.Render(text), len(rows)
		}
		rows = append(rows, row+" "+c.settingSlider(setting, value, width-nameWidth-valueWidth-3))
	}
	return rows, chosen
}

// settingSlider shows where a primitive lies in its range, or how much of a budget is spent.
func (c *Console) settingSlider(setting profiles.Setting, value float64, width int) string {
	t, robot := &c.theme, &c.snapshot.Robots[c.robot]
	switch {
	case width < 5:
	case setting.IsPrimitive():
		allowed := setting.Range(c.snapshot.Weights)
		at := int(math.Round(min(max((value-allowed.Min)/(allowed.Max-allowed.Min), 0), 1) * float64(width-1)))
		return t.frame.Render(strings.Repeat(t.gaugeEmpty, at)) + t.robot(c.robot).Render(t.knob) + t.frame.Render(strings.Repeat(t.gaugeEmpty, width-1-at))
	case slices.Contains(profiles.Budgets, setting) && value > 0:
		return c.budgetGauge(c.robot, setting, *robot.Used.Of(setting)/value, width)
	}
	return ""
}
