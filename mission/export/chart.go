package export

import (
	"bufio"
	"path/filepath"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"

	"fieldfuse/core/geo"
)

// Series is one line of a chart.
type Series struct {
	Name   string
	Points []geo.Point
}

// Chart draws lines, from zero up, in the format that the path's extension names.
func Chart(path, xLabel, yLabel string, all []Series) error {
	chart := plot.New()
	chart.X.Label.Text, chart.Y.Label.Text, chart.Legend.Top = xLabel, yLabel, true
	chart.Add(plotter.NewGrid())
	var lines []any
	for _, series := range all {
		points := make(plotter.XYs, len(series.Points))
		for i, p := range series.Points {
			points[i] = plotter.XY(p)
		}
		lines = append(lines, series.Name, points)
	}
	if err := plotutil.AddLinePoints(chart, lines...); err != nil {
		return err
	}
	chart.X.Min, chart.Y.Min = 0, 0
	picture, err := chart.WriterTo(20*vg.Centimeter, 12*vg.Centimeter, strings.ToLower(filepath.Ext(path)[1:]))
	if err != nil {
		return err
	}
	return writeFile(path, func(w *bufio.Writer) { _, _ = picture.WriteTo(w) })
}
