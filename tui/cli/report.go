package cli

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"fieldfuse/core/fusion"
	"fieldfuse/mission/export"
	"fieldfuse/mission/model"
	"fieldfuse/profiles"
)

// printTable aligns rows of cells.
func printTable(w io.Writer, rows [][]string) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i := range row {
			row[i] = profiles.Printable(row[i])
		}
		_, _ = fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	return table.Flush()
}

func scoreRows(scores []fusion.Score, chosen fusion.Method, truth map[fusion.Method]float64, mark string) [][]string {
	if len(scores) == 0 {
		return nil
	}
	rows := [][]string{{"method", "held-out RMSE", "in 95% interval"}}
	if truth != nil {
		rows[0] = append(rows[0], "true RMSE")
	}
	for _, score := range scores {
		row := []string{score.Method.Title(), fmt.Sprintf("%.4g", score.RMSE), fmt.Sprintf("%.0f%%", 100*score.Coverage)}
		if truth != nil {
			row = append(row, fmt.Sprintf("%.4g", truth[score.Method]))
		}
		if row = append(row, ""); score.Method == chosen {
			row[len(row)-1] = mark
		}
		rows = append(rows, row)
	}
	rows[0] = append(rows[0], "")
	return append(rows, nil)
}

func reportMission(env *environment, summary export.Summary, folder string, asJSON bool) error {
	if asJSON {
		return export.WriteJSON(env.out, summary)
	}
	rows := [][]string{{"robot", "samples", "seconds", "metres", "watt-hours", "home"}}
	for _, robot := range summary.Robots {
		home := "yes"
		if !robot.Home {
			home = "NO"
		}
		rows = append(rows, []string{
			robot.Name, fmt.Sprint(robot.Samples), fmt.Sprintf("%.0f", robot.UsedS), fmt.Sprintf("%.0f", robot.UsedM), fmt.Sprintf("%.1f", robot.UsedWh), home,
		})
	}
	rows = append(append(rows, nil), scoreRows(summary.Scores, summary.Method, summary.TruthRMSE, "recommended")...)
	for _, name := range summary.LeftOut {
		rows = append(rows, []string{model.LeftOutText(name)})
	}
	for _, finding := range summary.Screening.Findings {
		rows = append(rows, []string{"Screening: " + finding})
	}
	for _, breach := range summary.OutOfRange {
		rows = append(rows, []string{"Note: " + breach.String()})
	}
	if summary.Earlier != nil {
		rows = append(rows, []string{fmt.Sprintf("The maps also rest on %d earlier samples.", summary.Earlier.Samples)})
	}
	last := fmt.Sprintf("Mission %s with %d samples. Files are in %s", summary.State, summary.Samples, folder)
	if summary.Samples == 0 {
		last = fmt.Sprintf("Mission %s with no samples, so there is no map. Its journal is in %s", summary.State, folder)
	}
	return printTable(env.out, append(rows, []string{last}))
}
