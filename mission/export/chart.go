package export

import (
	"bufio"
	"image/color"
	"path/filepath"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"fieldfuse/core/geo"
)

// Series is one line of a chart.
type Series struct {
	Name   string
	Points []geo.Point
}

// maxLegendRows bounds the picture. More lines than this could not be told apart anyway.
const maxLegendRows = 49

// lineColours are Okabe and Ito's, which colour-blind readers can tell apart.
var lineColours = []color.NRGBA{{0, 114, 178, 255}, {213, 94, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255}, {230, 159, 0, 255}, {86, 180, 233, 255}, {0, 0, 0, 255}}

// Chart draws lines, from zero up and with their names above, as PNG or SVG by the path's extension.
func Chart(path, xLabel, yLabel string, all []Series) error {
	const width, height, margin, legendRow = 20 * vg.Centimeter, 12 * vg.Centimeter, 12, 16
	chart, legend, grid := plot.New(), plot.NewLegend(), plotter.NewGrid()
	chart.X.Label.Text, chart.Y.Label.Text, chart.X.Label.Padding, chart.Y.Label.Padding = xLabel, yLabel, margin/2, margin/2
	legend.Top, legend.Left, legend.Padding, legend.ThumbnailWidth = true, true, 3, 30
	grid.Horizontal.Color, grid.Vertical.Color = color.Gray{Y: 225}, color.Gray{Y: 225}
	chart.Add(grid)
	for _, text := range []*font.Font{&chart.X.Label.TextStyle.Font, &chart.Y.Label.TextStyle.Font, &chart.X.Tick.Label.Font, &chart.Y.Tick.Label.Font, &legend.TextStyle.Font} {
		text.Variant = "Sans"
	}
	for i, series := range all {
		points := make(plotter.XYs, len(series.Points))
		for j, p := range series.Points {
			points[j] = plotter.XY(p)
		}
		line, marks, err := plotter.NewLinePoints(points)
		if err != nil {
			return err
		}
		colour := lineColours[i%len(lineColours)]
		line.Color, line.Width, line.Dashes = colour, 1.5, plotutil.Dashes(i/len(lineColours))
		marks.Color, marks.Shape = colour, plotutil.Shape(i)
		chart.Add(line, marks)
		legend.Add(series.Name, line, marks)
	}
	chart.X.Min, chart.Y.Min, chart.X.Max, chart.Y.Max = 0, 0, max(chart.X.Max, 0), 1.05*max(chart.Y.Max, 0)

	legendHeight := legendRow * vg.Length(min(len(all), maxLegendRows))
	var picture vg.CanvasWriterTo = vgsvg.New(width, height+legendHeight)
	if strings.EqualFold(filepath.Ext(path), ".png") {
		picture = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, height+legendHeight), vgimg.UseDPI(150))}
	}
	page := draw.New(picture)
	page.SetColor(color.White)
	page.Fill(page.Path())
	chart.Draw(draw.Crop(page, margin, -margin, margin, -2*margin-legendHeight))
	if len(all) <= maxLegendRows {
		legend.Draw(draw.Crop(page, 5*margin, 0, 0, -margin))
	}
	return writeFile(path, func(w *bufio.Writer) { _, _ = picture.WriteTo(w) })
}
