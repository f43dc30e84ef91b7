package tui

import (
	"fmt"
	"slices"

	"fieldfuse/core/geo"
	"fieldfuse/mission/view"
	"fieldfuse/tui/heatmap"
)

// tiling is a number of small maps of one size, each under a line of title.
type tiling struct {
	pixels     geo.Grid
	cols, rows int
}

func (t tiling) height() int { return t.rows * (t.pixels.Rows/2 + 1) }

// tile finds the arrangement that makes some maps largest.
func (c *Console) tile(within size, count int) tiling {
	var best tiling
	for cols := 1; cols <= count; cols++ {
		rows := (count + cols - 1) / cols
		pixels := heatmap.Fit(c.snapshot.Bounds, within.width/cols-2, within.height/rows-1)
		if cols == 1 || pixels.Cell.X <= best.pixels.Cell.X {
			best = tiling{pixels, cols, rows}
		}
	}
	return best
}

// tiles draws each layer of a picture, on one scale. Each has its title and one robot's marks, or
// those of noRobots.
func (c *Console) tiles(picture view.Picture, within size, scale heatmap.Scale, label func(view.Layer) (title string, marks int)) block {
	t, layers := &c.theme, picture.Query.Layers
	arrangement := c.tile(within, len(layers))
	cell := size{within.width / arrangement.cols, picture.Query.Pixels.Rows/2 + 1}
	if cell.width < picture.Query.Pixels.Cols || arrangement.height() > within.height {
		return t.fill([]string{t.dim.Render("too many maps for this window")}, within)
	}
	var tiles []block
	for i, layer := range layers {
		title, marks := label(layer)
		canvas := c.paint(picture, i, scale)
		c.overlay(canvas, picture, marks)
		left := (cell.width - picture.Query.Pixels.Cols) / 2
		tiles = append(tiles, append(block{t.fit(spaces(left)+title, cell.width)},
			centre(canvas.Lines(), picture.Query.Pixels.Cols, size{cell.width, cell.height - 1})...))
	}
	var all block
	for row := range slices.Chunk(tiles, arrangement.cols) {
		all = append(all, centre(beside(row...), len(row)*cell.width, size{within.width, cell.height})...)
	}
	return centre(all, within.width, within)
}

func (c *Console) ownLayers() []view.Layer {
	layers := make([]view.Layer, len(c.snapshot.Robots))
	for robot := range layers {
		layers[robot] = view.Layer{Kind: view.Own, Robot: robot}
	}
	return layers
}

func (c *Console) tilesQuery(within size, layers []view.Layer) view.Query {
	return view.Query{Pixels: c.tile(within, len(layers)).pixels, Layers: layers, Method: c.method}
}

func (c *Console) labelTile(layer view.Layer) (title string, marks int) {
	t := &c.theme
	if layer.Kind != view.Own {
		return t.title.Render(c.layerName(layer)), noRobots
	}
	robot := c.snapshot.Robots[layer.Robot]
	return t.tag(layer.Robot) + " " + robot.Name + t.dim.Render(fmt.Sprintf(" %s %.0f", t.dot, robot.Samples())), layer.Robot
}

func (c *Console) expertsQuery(outer size) view.Query {
	return c.tilesQuery(outer.inner(), c.ownLayers())
}

// expertsPanel has a legend of its own unless it shares the main map's scale.
func (c *Console) expertsPanel(picture view.Picture, shared *heatmap.Scale, outer size) block {
	title := c.theme.title.Render("Each robot's own map")
	scale, ok := c.scaleFor(view.Own, picture.Planes...)
	if shared != nil {
		scale = *shared
	} else if ok {
		title += "  " + c.legend(view.Own, scale, outer.width/3)
	}
	return c.theme.box(title, c.tiles(picture, outer.inner(), scale, c.labelTile), outer)
}

func sideBySideSpace(outer size) size { return size{outer.inner().width, outer.inner().height - 1} }

func (c *Console) sideBySideQuery(outer size) view.Query {
	return c.tilesQuery(sideBySideSpace(outer), append(c.ownLayers(), view.Layer{Kind: view.Mean, Method: c.method}))
}

func (c *Console) sideBySidePanel(outer size) block {
	return c.tilesPanel("Side by side, on one scale", c.pictureFor(c.sideBySideQuery(outer)), outer, c.labelTile)
}

// tilesPanel is a box of maps with their one legend.
func (c *Console) tilesPanel(title string, picture view.Picture, outer size, label func(view.Layer) (string, int)) block {
	t, width := &c.theme, textWidth(outer)
	scale, ok := c.scaleFor(view.Mean, picture.Planes...)
	legend := t.dim.Render(c.whyBlank())
	if ok {
		legend = c.legend(view.Mean, scale, width*2/3)
	}
	ruler := t.dim.Render(heatmap.Ruler(picture.Query.Pixels, min(width/8, 16), t.ascii))
	footer := t.fill([]string{t.ends(legend, ruler, width)}, size{outer.inner().width, 1})
	return t.box(t.title.Render(title), append(c.tiles(picture, sideBySideSpace(outer), scale, label), footer...), outer)
}
