package cli

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/charmbracelet/x/term"

	"fieldfuse/mission/check"
	"fieldfuse/mission/export"
	"fieldfuse/mission/view"
	"fieldfuse/profiles"
	"fieldfuse/tui"
)

type checkCommand struct {
	missionFlags
	Out  string `placeholder:"DIR_OR_FILE.plan" help:"Write each robot's route as a QGroundControl .plan."`
	JSON bool   `name:"json" help:"Print the findings and the routes as JSON."`
}

func (*checkCommand) Help() string {
	return "Example:\n\n    fieldfuse check demo --set robot.budget_s=1800"
}

func (c *checkCommand) Run(env *environment) error {
	profile, err := c.load(env)
	if err != nil {
		return err
	}
	if c.Out != "" {
		if err := export.CheckRoutes(c.Out, profile); err != nil {
			return err
		}
	}
	report, err := check.Profile(profile, c.Seed)
	if err != nil {
		return err
	}
	var files []export.RouteFile
	if c.Out != "" && report.Refusal == nil {
		if files, err = export.Routes(c.Out, report.State); err != nil {
			return err
		}
	}
	if c.JSON {
		return cmp.Or(export.WriteJSON(env.out, struct {
			*check.Report
			Files []export.RouteFile `json:"files,omitempty"`
		}{report, files}), report.Refusal)
	}
	rows := checkRows(report)
	for _, file := range files {
		rows = append(rows, []string{"Wrote " + file.String()})
	}
	if cols, height, err := term.GetSize(os.Stdout.Fd()); err == nil {
		const mostCols, mostRows, leastRows = 120, 44, 20
		lines, err := tui.Portrait(view.Still{Viewer: view.NewViewer(profile), State: report.State}, min(cols, mostCols), max(min(height-len(rows)-3, mostRows), leastRows), env.look)
		if err != nil {
			return err
		}
		_, _ = fmt.Fprint(env.out, strings.Join(lines, "\n")+"\n")
	}
	return cmp.Or(printTable(env.out, rows), report.Refusal)
}

func checkRows(report *check.Report) [][]string {
	profile, area := report.State.Profile, report.Area
	line := func(format string, args ...any) []string { return []string{fmt.Sprintf(format, args...)} }
	comms, places := "", fmt.Sprintf("%d cells of %.4g m", area.Places, profile.Area.CellM)
	if report.Silent {
		comms = ", in silence"
	}
	if area.Stations {
		places = fmt.Sprintf("%d stations", area.Places)
	}
	if area.Zones > 0 {
		places += fmt.Sprintf("; zones: %d", area.Zones)
	}
	if area.ClosedShare > 0 {
		places += ", closing " + check.Percent(area.ClosedShare) + " to every robot"
	}
	if area.Foci > 0 {
		places += fmt.Sprintf("; foci: %d", area.Foci)
	}
	rows := [][]string{
		line("%s: %s (%s), planned by %s%s.", report.Name, profile.Field.Name, cmp.Or(profile.Aim(), "the whole map"), report.Planner, comms),
		line("Area: %.0f by %.0f m, %s.", area.SpanM.X, area.SpanM.Y, places), nil,
		{"robot", "kind", "samples", "seconds", "metres", "watt-hours", "link"},
	}
	for _, robot := range report.Robots {
		row := []string{robot.Name, string(robot.Kind)}
		for _, budget := range []profiles.Setting{profiles.BudgetSamples, profiles.BudgetS, profiles.BudgetM, profiles.BudgetWh} {
			row = append(row, plannedOf(robot, budget))
		}
		if row = append(row, robot.Link); robot.Link != profiles.SimLink {
			row[len(row)-1] += ", " + robot.Sensor
		}
		rows = append(rows, row)
	}
	if rows = append(rows, nil); report.Outlook == nil {
		rows = append(rows, line("These are budgets: %s chooses one goal at a time, so it has no routes yet.", report.Planner))
	} else {
		budgets, sds := []string{"With every budget"}, []string{"expected sd, of the field's"}
		for _, prospect := range report.Outlook {
			budgets, sds = append(budgets, fmt.Sprintf("x%g", prospect.BudgetTimes)), append(sds, check.Percent(prospect.ExpectedSD))
		}
		rows = append(rows, budgets, sds)
	}
	if rows = append(rows, nil); len(report.Warnings) == 0 {
		return append(rows, line("Nothing is wrong that can be seen without the robots."))
	}
	for _, warning := range report.Warnings {
		rows = append(rows, line("Warning: %s", warning))
	}
	return rows
}

// plannedOf writes what a robot is planned to use, out of any budget.
func plannedOf(robot check.Robot, budget profiles.Setting) string {
	var parts []string
	if robot.Planned != nil {
		parts = append(parts, fmt.Sprintf("%.0f", *robot.Planned.Of(budget)))
	}
	if limit := *robot.Budget.Of(budget); limit > 0 {
		parts = append(parts, fmt.Sprintf("%.10g", limit))
	}
	return cmp.Or(strings.Join(parts, " of "), "-")
}
