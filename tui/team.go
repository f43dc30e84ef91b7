package tui

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"fieldfuse/mission"
	"fieldfuse/mission/view"
	"fieldfuse/profiles"
	"fieldfuse/robotlink"
)

// minGaugeWidth fits a name, a short bar and the figures.
const minGaugeWidth = 40

var budgetNames = map[profiles.Setting]string{
	profiles.BudgetS: "time", profiles.BudgetM: "travel", profiles.BudgetSamples: "count", profiles.BudgetWh: "energy",
}

func budgetsOf(robot *view.Robot) []profiles.Setting {
	return slices.DeleteFunc(slices.Clone(profiles.Budgets), func(budget profiles.Setting) bool { return *robot.Budget.Of(budget) == 0 })
}

func gaugesPerLine(width int) int { return min(max(width/minGaugeWidth, 1), 2) }

// teamLines returns the height that the team needs to show every gauge.
func (c *Console) teamLines(width int) (lines int) {
	perLine := gaugesPerLine(width)
	for i := range c.snapshot.Robots {
		robot := &c.snapshot.Robots[i]
		lines += 1 + (len(budgetsOf(robot))+perLine-1)/perLine + min(len(robot.Rejected), 1) + len(c.sortieLines(robot, width))
	}
	return lines
}

func (c *Console) teamPanel(outer size) block {
	t, width := &c.theme, textWidth(outer)
	if c.teamLines(width) > outer.inner().height {
		return t.panel("Team", c.teamRows(width, outer.inner().height), outer)
	}
	var lines []string
	perLine := gaugesPerLine(width)
	for i := range c.snapshot.Robots {
		robot := &c.snapshot.Robots[i]
		left := c.robotLabel(i, width)
		if width >= 64 {
			left += t.dim.Render(fmt.Sprintf(" %-7s%s", robot.Kind, robot.Why))
		}
		lines = append(lines, t.ends(left, c.robotFigures(robot, width), width))
		for budgets := range slices.Chunk(budgetsOf(robot), perLine) {
			var line string
			for _, budget := range budgets {
				const figuresWidth = 13
				used, limit := *robot.Used.Of(budget), *robot.Budget.Of(budget)
				line += "   " + t.dim.Render(t.fit(budgetNames[budget], 7)) + c.budgetGauge(i, budget, used/limit, width/perLine-10-figuresWidth) +
					fmt.Sprintf("%*s", figuresWidth, spending(budget, used, limit))
			}
			lines = append(lines, line)
		}
		lines = append(lines, c.sortieLines(robot, width)...)
		if robot.Rejected != nil {
			lines = append(lines, "   "+t.warn.Render("left out: "+rejectionsText(robot.Rejected)))
		}
	}
	return t.panel("Team", lines, outer)
}

func rejectionsText(rejections mission.Rejections) string {
	var counts []string
	for _, rejection := range slices.Backward(rejections) {
		counts = append(counts, fmt.Sprintf("%d %s", rejection.Count, profiles.Printable(rejection.Reason)))
	}
	return strings.Join(counts, ", ")
}

// teamRows gives each robot one line, with the gauge of its tightest budget.
func (c *Console) teamRows(width, height int) []string {
	rows := make([]string, len(c.snapshot.Robots))
	for i := range rows {
		robot := &c.snapshot.Robots[i]
		label, figures := c.robotLabel(i, width), c.robotFigures(robot, width)
		if c.inSetup() {
			figures = c.theme.dim.Render(string(robot.Kind))
		} else if room := width - ansi.StringWidth(label+figures) - 2; room >= 3 {
			budget, share := robot.Used.Tightest(robot.Budget)
			label += " " + c.budgetGauge(i, budget, share, room)
		}
		rows[i] = c.theme.ends(label, figures, width)
	}
	return window(rows, c.robot, height)
}

// robotLabel is a robot's symbol, name and state.
func (c *Console) robotLabel(i, width int) string {
	t, robot := &c.theme, &c.snapshot.Robots[i]
	nameWidth := 1
	for _, other := range c.snapshot.Robots {
		nameWidth = max(nameWidth, ansi.StringWidth(other.Name))
	}
	pointer, name := " ", t.fit(robot.Name, min(nameWidth, max(width/4, 3)))
	if i == c.robot {
		pointer, name = t.key.Render(t.pointer), t.strong.Render(name)
	}
	style := lipgloss.NewStyle()
	switch robot.Activity {
	case view.Home, view.Ready:
		style = t.good
	case view.Held, view.Returning, view.Parking, view.Away, view.Swapping:
		style = t.warn
	case view.NotReady, view.Silent, view.Piloted, view.InFailsafe, view.Restarted, view.Stranded, view.Overdue:
		style = t.bad
	default:
	}
	return pointer + t.tag(i) + " " + name + " " + style.Render(fmt.Sprintf("%-10s", robot.Activity))
}

// robotFigures are its samples, battery and link, in fewer words where there is less room.
func (c *Console) robotFigures(robot *view.Robot, width int) string {
	t := &c.theme
	link := t.good.Render("ok")
	switch {
	case c.replaying() || robot.Activity == view.Home || robot.Activity == view.Away:
		link = t.dim.Render("--")
	case robot.SilenceS > robotlink.SilentAfterS/2:
		link = t.bad.Render(fmt.Sprintf("%.0fs", min(robot.SilenceS, 999)))
	case robot.LossPct >= 1 && width >= 70:
		link = t.warn.Render(fmt.Sprintf("%.0f%% lost", robot.LossPct))
	case robot.LossPct >= 1:
		link = t.warn.Render(fmt.Sprintf("-%.0f%%", robot.LossPct))
	}
	samples := fmt.Sprintf("%.0f", robot.Samples())
	if bad := robot.Rejected.Total(); bad > 0 && width >= 50 {
		samples += t.warn.Render(fmt.Sprintf("+%d bad", bad))
	}
	if width < 50 {
		return t.dim.Render("n=") + samples + " " + link
	}
	figures := samples + t.dim.Render(" samples  link ") + link
	if robot.BatteryPct != robotlink.Unknown {
		figures = t.dim.Render("battery ") + fmt.Sprintf("%.0f%%  ", robot.BatteryPct) + figures
	}
	return figures
}

func (c *Console) budgetGauge(robot int, budget profiles.Setting, share float64, width int) string {
	reserve := c.snapshot.Robots[robot].ReservePct / 100
	if budget == profiles.BudgetSamples {
		reserve = 0
	}
	return c.theme.gauge(share, reserve, width, c.theme.robot(robot))
}

// gauge is a bar that is filled to a share, with a share at its end marked as the reserve.
func (t *theme) gauge(share, reserve float64, width int, style *lipgloss.Style) string {
	width = max(width, 0)
	cells := func(share float64) int {
		if !(share > 0) {
			return 0
		}
		return int(math.Round(min(share, 1) * float64(width)))
	}
	full := cells(share)
	kept := min(cells(reserve), width-full)
	return style.Render(strings.Repeat(t.gaugeFull, full)) +
		t.frame.Render(strings.Repeat(t.gaugeEmpty, width-full-kept)+strings.Repeat(t.gaugeReserve, kept))
}
