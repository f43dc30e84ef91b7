package tui

import (
	"cmp"
	"fmt"
	"slices"

	"fieldfuse/core/fusion"
	"fieldfuse/mission/view"
	"fieldfuse/profiles"
)

// resultSizes splits the body between the maps and the verdict.
func (c *Console) resultSizes(outer size) (maps, verdict size) {
	verdict = size{outer.width, min(len(c.verdictLines(view.Picture{}, textWidth(outer)))+2, outer.height-5)}
	return size{outer.width, outer.height - verdict.height}, verdict
}

func (c *Console) resultQuery(outer size) view.Query {
	var layers []view.Layer
	for _, method := range c.snapshot.Methods {
		layers = append(layers, view.Layer{Kind: view.Mean, Method: method})
	}
	maps, _ := c.resultSizes(outer)
	query := c.tilesQuery(sideBySideSpace(maps), layers)
	query.Score = true
	return query
}

func (c *Console) resultPanel(outer size) block {
	t, fused := &c.theme, c.snapshot.Fusion
	maps, verdict := c.resultSizes(outer)
	picture := c.pictureFor(c.resultQuery(outer))
	label := func(layer view.Layer) (string, int) {
		if fused != nil && layer.Method == fused.Recommended {
			return t.chosen.Render(layer.Method.Title() + " " + t.star), noRobots
		}
		return t.strong.Render(layer.Method.Title()), noRobots
	}
	title := "Result"
	if fused != nil {
		title = fmt.Sprintf("Fusion of %d samples", fused.Samples)
	}
	return append(c.tilesPanel("Fused maps, on one scale", picture, maps, label), t.panel(title, c.verdictLines(picture, textWidth(verdict)), verdict)...)
}

func (c *Console) verdictLines(picture view.Picture, width int) []string {
	t, s := &c.theme, &c.snapshot
	var lines []string
	switch {
	case s.Fusion == nil && s.Samples == 0:
		lines = wrap("No samples were taken, so there is no map. The event log says why.", width)
	case s.Fusion == nil:
		lines = wrap("The fusion failed, so these are the last good maps. The event log says why.", width)
	case len(s.Fusion.Scores) == 0:
		lines = wrap("There are too few samples to compare the methods, so the pooled map is recommended.", width)
	default:
		lines = c.scoreTable(picture)
	}
	if s.Fusion != nil {
		for _, warning := range s.Fusion.Warnings {
			for _, line := range wrap("! "+warning, width) {
				lines = append(lines, t.warn.Render(line))
			}
		}
	}
	for _, robot := range s.Robots {
		if robot.Activity == view.Stranded {
			lines = append(lines, t.bad.Render(fmt.Sprintf("! %s is not home: %s", robot.Name, robot.Why)))
		}
	}
	var files string
	switch {
	case s.Files.Problem != "":
		files = "! " + s.Files.Problem
	case s.Clock.Replay && (s.Files.Folder == "" || !s.Phase.Over()):
		return lines // logs have no folder, and a mission's files are of its end
	case !s.Phase.Over():
		files = "The mission goes on. Its files will be in " + s.Files.Folder
	case !s.Files.Done:
		files = "Writing the files to " + s.Files.Folder
	case s.Samples == 0:
		files = "The journal is in " + s.Files.Folder
	default:
		files = "Files are in " + s.Files.Folder + ": report.html, map.tif, map.csv, maps/, samples.csv, tracks.csv, summary.json"
	}
	return append(lines, wrap(profiles.Printable(files), width)...)
}

func (c *Console) scoreTable(picture view.Picture) []string {
	t, fused := &c.theme, c.snapshot.Fusion
	row := func(method, heldOut, coverage, truth string) string {
		if !c.snapshot.HasTruth {
			truth = ""
		}
		return fmt.Sprintf("%-7s %14s %17s %11s", method, heldOut, coverage, truth)
	}
	lines := []string{t.dim.Render(row("method", "held-out RMSE", "in 95% interval", "true RMSE"))}
	for _, score := range fused.Scores {
		truth := ""
		if rmse, ok := picture.TruthRMSE[score.Method]; ok {
			truth = figure(rmse) + " " + c.snapshot.Unit
		}
		line := row(score.Method.Title(), figure(score.RMSE)+" "+c.snapshot.Unit, fmt.Sprintf("%.0f%%", 100*score.Coverage), truth)
		if score.Method == fused.Recommended {
			line = t.chosen.Render(line + "  " + t.star + " recommended")
		}
		lines = append(lines, line)
	}
	lowest := slices.MinFunc(fused.Scores, func(a, b fusion.Score) int { return cmp.Compare(a.RMSE, b.RMSE) })
	// A difference too small to show in the table needs no explaining.
	if slices.ContainsFunc(fused.Scores, func(s fusion.Score) bool {
		return s.Method == fused.Recommended && figure(s.RMSE) != figure(lowest.RMSE)
	}) {
		lines = append(lines, t.dim.Render(lowest.Method.Title()+" scores lower, but by no more than chance."))
	}
	return lines
}
