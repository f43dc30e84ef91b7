package tui

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"fieldfuse/mission"
	"fieldfuse/mission/view"
)

func (c *Console) eventsPanel(outer size) block {
	t, log := &c.theme, c.snapshot.Log
	height, width := outer.inner().height, textWidth(outer)
	var lines []string
	for _, entry := range log[max(len(log)-height, 0):] {
		who, stamp := t.dim.Render(t.dot), mission.ClockText(entry.TS)
		if entry.Robot >= 0 {
			who = t.tag(entry.Robot)
		}
		lead := t.dim.Render(stamp) + " " + who + " "
		if entry.Level == mission.Detail {
			lines = append(lines, lead+t.dim.Render(entry.Text))
			continue
		}
		// What matters is wrapped, not cut.
		text := entry.Text
		if entry.Level == mission.Warning {
			text = "! " + text
		}
		for _, line := range wrap(text, width-len(stamp)-3) {
			if entry.Level == mission.Warning {
				line = t.warn.Render(line)
			}
			lines, lead = append(lines, lead+line), spaces(len(stamp)+3)
		}
	}
	return t.panel("Events", lines[max(len(lines)-height, 0):], outer)
}

// errorsPanel is a sparkline of the map's error from the first sample to now.
func (c *Console) errorsPanel(picture view.Picture, outer size) block {
	t, errors := &c.theme, picture.Errors
	title := "Error, held out"
	if c.snapshot.HasTruth {
		title = "Error"
	}
	if len(errors) == 0 {
		return t.panel(title, []string{t.dim.Render("waiting for samples")}, outer)
	}
	last := errors[len(errors)-1]
	title = strings.TrimSpace(fmt.Sprintf("%s %s RMSE %s %s", title, t.dot, figure(last.RMSE), c.snapshot.Unit))
	width, height := textWidth(outer), outer.inner().height
	heights := make([]float64, width)
	latest := 0
	for col := range heights {
		atS := last.TS - (last.TS-errors[0].TS)*float64(width-1-col)/float64(width)
		for latest+1 < len(errors) && errors[latest+1].TS <= atS {
			latest++
		}
		heights[col] = errors[latest].RMSE
	}
	return t.panel(title, t.sparkline(heights, height), outer)
}

// sparkline draws bars from 0 to the greatest value, over some lines.
func (t *theme) sparkline(values []float64, height int) []string {
	const eighths = 8
	top := max(slices.Max(values), 1e-300)
	lines := make([]string, height)
	for row := range lines {
		bars := make([]rune, len(values))
		for col, value := range values {
			level := max(int(math.Round(value/top*float64(eighths*height))), 1) - eighths*(height-1-row)
			bars[col] = t.sparks[min(max(level, 0), eighths)]
		}
		lines[row] = t.key.Render(string(bars))
	}
	return lines
}
