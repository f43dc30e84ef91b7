package tui

import (
	"fmt"
	"math"
	"slices"

	"github.com/charmbracelet/x/ansi"

	"fieldfuse/core/geo"
	"fieldfuse/mission/view"
	"fieldfuse/profiles"
	"fieldfuse/tui/heatmap"
)

const maxZoom = 6

func (c *Console) layers() []view.Kind {
	layers := []view.Kind{view.Mean, view.Uncertainty, view.Own, view.Partition, view.Weight}
	if c.snapshot.HasTruth {
		layers = append(layers, view.Truth, view.Error)
	}
	return layers
}

func (c *Console) cycleLayer(key int) { c.layer = cycle(c.layers(), c.layer, direction(key)) }

// shownLayer is the partition while its settings are being edited, and in setup what the tours will leave unknown.
func (c *Console) shownLayer() view.Layer {
	if c.inSetup() && c.snapshot.Plan.Tours && c.setting < len(profiles.Budgets) {
		return view.Layer{Kind: view.Expected}
	}
	if c.inSetup() || c.editing && c.setting >= len(profiles.Budgets) {
		return view.Layer{Kind: view.Partition}
	}
	return view.Layer{Kind: c.layer, Method: c.method, Robot: c.robot}
}

func mapSpace(outer size) size {
	return size{outer.inner().width, outer.inner().height - mapFooterLines}
}

func (c *Console) mapQuery(outer size) view.Query {
	space := mapSpace(outer)
	pixels := heatmap.Fit(c.snapshot.Bounds, space.width, space.height)
	if c.zoom > 0 {
		pixels = heatmap.Around(c.zoomCentre, pixels.Cell.X/math.Exp2(float64(c.zoom)), space.width, space.height)
	}
	return view.Query{Pixels: pixels, Layers: []view.Layer{c.shownLayer()}, Method: c.method, Probe: c.cursor}
}

// moveCursor takes left, right, down or up. The first press puts it on the selected robot.
func (c *Console) moveCursor(key int) {
	pixels := c.mapQuery(c.layout().main).Pixels
	at := c.snapshot.Robots[c.robot].At
	if c.cursor != nil {
		at = c.cursor.Add([]geo.Point{{X: -2}, {X: 2}, {Y: -2}, {Y: 2}}[key].Scale(pixels.Cell.X))
	}
	bounds := c.snapshot.Bounds
	at = geo.Point{X: min(max(at.X, bounds.Min.X), bounds.Max.X), Y: min(max(at.Y, bounds.Min.Y), bounds.Max.Y)}
	if c.cursor = &at; !pixels.Bounds().Contains(at) {
		c.zoomCentre = at
	}
}

func (c *Console) changeZoom(key int) {
	c.zoom, c.zoomCentre = min(max(c.zoom+direction(key), 0), maxZoom), c.snapshot.Robots[c.robot].At
	if c.cursor != nil {
		c.zoomCentre = *c.cursor
	}
}

func (c *Console) layerName(layer view.Layer) string {
	robot := c.snapshot.Robots[layer.Robot].Name
	return map[view.Kind]string{
		view.Mean:        layer.Method.Title() + " mean",
		view.Uncertainty: layer.Method.Title() + " uncertainty (sd)",
		view.Own:         robot + "'s own map",
		view.Partition:   "Partition",
		view.Weight:      "FuDGE weight of " + robot,
		view.Expected:    "Routes and expected sd",
		view.Truth:       "Truth",
		view.Error:       layer.Method.Title() + " error",
	}[layer.Kind]
}

// mapPanel stretches its scale to hold any planes that are shown alike.
func (c *Console) mapPanel(picture view.Picture, alike [][]float64, outer size) block {
	t, layer := &c.theme, picture.Query.Layers[0]
	scale, hasScale := c.scaleFor(layer.Kind, slices.Concat(picture.Planes, alike)...)
	canvas := c.paint(picture, 0, scale)
	c.overlay(canvas, picture, everyRobot)
	if c.cursor != nil {
		canvas.Mark(*c.cursor, heatmap.Glyph{Rich: '┼', ASCII: '?'}, heatmap.Style{Ink: black, Paper: white})
	}
	title := t.title.Render(c.layerName(layer))
	if index := slices.Index(c.layers(), layer.Kind); c.started() {
		title += t.dim.Render(fmt.Sprintf(" %d/%d", index+1, len(c.layers())))
	} else if c.snapshot.Plan.Current && picture.ExpectedSD > 0 {
		if layer.Kind != view.Expected {
			title += t.dim.Render(" " + t.dot + " expected sd")
		}
		title += " " + percent(picture.ExpectedSD)
	}
	width := textWidth(outer)
	ruler := t.dim.Render(heatmap.Ruler(picture.Query.Pixels, min(width/5, 20), t.ascii) + t.either(" ↑N", " ^N"))
	legend := t.dim.Render(c.whyBlank())
	if room := width - ansi.StringWidth(ruler) - 2; layer.Kind == view.Partition {
		legend = c.partitionLegend(room)
	} else if hasScale {
		legend = c.legend(layer.Kind, scale, room)
	} else if layer.Kind == view.Expected {
		legend = ""
	}
	footer := t.fill([]string{t.ends(legend, ruler, width), c.reading(picture, scale, width)}, size{outer.inner().width, mapFooterLines})
	return t.box(title, append(centre(canvas.Lines(), picture.Query.Pixels.Cols, mapSpace(outer)), footer...), outer)
}

func (c *Console) legend(kind view.Kind, scale heatmap.Scale, width int) string {
	low, high := scale.Label(scale.Low), scale.Label(scale.High)
	if kind == view.Expected {
		low, high = percent(scale.Low), percent(scale.High)
	} else if kind != view.Weight && c.snapshot.Unit != "" {
		high += " " + c.snapshot.Unit
	}
	return low + " " + scale.Bar(min(width-ansi.StringWidth(low+high)-2, 40), c.theme.look) + " " + high
}

func (c *Console) partitionLegend(width int) string {
	var named, bare string
	for i, robot := range c.snapshot.Robots {
		swatch := string(cellInk(i))
		if c.theme.look.Depth != heatmap.NoColour {
			swatch = c.theme.robot(i).Render(c.theme.either("■", "#"))
		}
		named, bare = named+swatch+" "+robot.Name+"  ", bare+swatch+string(robotSymbol(i))+" "
	}
	if ansi.StringWidth(named) > width {
		return bare
	}
	return named
}

// reading is the place, mean and sd under the cursor, or else a key to the symbols.
func (c *Console) reading(picture view.Picture, scale heatmap.Scale, width int) string {
	t := &c.theme
	if c.cursor == nil && c.inSetup() {
		return c.symbolKey(picture, c.outlookLine(width), width)
	} else if c.cursor == nil {
		return c.symbolKey(picture, "", width)
	}
	at, pixels := c.snapshot.Frame.ToUser(*c.cursor), picture.Query.Pixels
	precision := pixels.Cell.X / 2
	if c.snapshot.Frame.Degrees {
		precision /= 1e5
	}
	text := heatmap.Number(at.X, precision) + ", " + heatmap.Number(at.Y, precision)
	if probe := picture.Probe; probe != nil {
		text += t.dim.Render("  mean ") + t.strong.Render(heatmap.Number(probe.Mean, probe.SD/10)) +
			t.dim.Render(" sd ") + heatmap.Number(probe.SD, probe.SD/10) + " " + c.snapshot.Unit
	}
	col, row := pixels.Locate(*c.cursor)
	if kind, plane := picture.Query.Layers[0].Kind, picture.Planes[0]; plane != nil && slices.Contains([]view.Kind{view.Weight, view.Truth, view.Error, view.Expected}, kind) {
		if value := plane[row*pixels.Cols+col]; kind == view.Expected && !math.IsNaN(value) {
			text += t.dim.Render("  expected sd ") + percent(value)
		} else if !math.IsNaN(value) {
			text += t.dim.Render("  "+string(kind)+" ") + scale.Label(value)
		}
	}
	return t.fit(text, width)
}

// whyBlank stands in place of the legend of a map that has no samples.
func (c *Console) whyBlank() string {
	if c.snapshot.Plan.Silent && !c.snapshot.Phase.Over() {
		return "samples come on return"
	}
	return "no samples yet"
}
