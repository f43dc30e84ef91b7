package cli

import (
	"fmt"
	"math"
	"strings"

	"fieldfuse/core/geo"
	"fieldfuse/mission/export"
	"fieldfuse/tui/heatmap"
)

func seriesMark(series int) byte { return 'A' + byte(series%26) }

// lineChart draws each series in ASCII: its letter at its points, and dots between them.
func lineChart(xLabel, yLabel string, all []export.Series) (chart [][]string) {
	const cols, rows, margin, shared = 64, 14, 10, '*'
	bounds := geo.BoundsOf()
	for _, series := range all {
		bounds = bounds.Extend(series.Points...)
	}
	bounds.Min.X = 0
	span := bounds.Span()
	if !(min(span.X, span.Y) > 0) {
		return nil
	}
	lines := make([][]byte, rows+1)
	for row := range lines {
		lines[row] = []byte(strings.Repeat(" ", cols+1))
	}
	cell := func(p geo.Point) *byte {
		return &lines[int(math.Round((bounds.Max.Y-p.Y)/span.Y*rows))][int(math.Round(p.X/span.X*cols))]
	}
	for _, series := range all {
		for i := 1; i < len(series.Points); i++ {
			from, to := series.Points[i-1], series.Points[i]
			for x := from.X; x < to.X; x += span.X / cols {
				*cell(from.Towards(to, (x-from.X)/(to.X-from.X))) = '.'
			}
		}
	}
	for i, series := range all {
		for _, p := range series.Points {
			if mark := cell(p); *mark == ' ' || *mark == '.' || *mark == seriesMark(i) {
				*mark = seriesMark(i)
			} else {
				*mark, yLabel = shared, strings.TrimSuffix(yLabel, " (* is several)")+" (* is several)"
			}
		}
	}
	add := func(label string, line string) {
		chart = append(chart, []string{strings.TrimRight(fmt.Sprintf("%*s %s", margin, label, line), " ")})
	}
	add("", yLabel)
	for row, line := range lines {
		label := ""
		if row%2 == 0 {
			label = heatmap.Number(bounds.Max.Y-span.Y*float64(row)/rows, span.Y/50)
		}
		add(label, "|"+string(line))
	}
	add("", "+"+strings.Repeat("-", cols+1))
	add("", fmt.Sprintf(" 0%*s%*s", (cols+len(xLabel))/2, xLabel, (cols-len(xLabel)+1)/2, heatmap.Number(span.X, span.X/100)))
	return chart
}
