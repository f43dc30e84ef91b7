package export

import (
	"image"
	"image/color"
	"io"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"

	"fieldfuse/core/geo"
	"fieldfuse/core/palette"
)

var (
	contourInk = color.NRGBA{A: 90}
	sampleInk  = color.NRGBA{R: 255, G: 255, B: 255, A: 170}
	zoneInk    = palette.Hex(0xe5484d)
	// flagPaper is in neither of the maps' palettes.
	flagPaper = palette.Hex(0xdcb4bc)
)

// drawing is a plate, and what to draw on it once it has a canvas.
type drawing struct {
	*plate
	draw func()
}

func (d drawing) on(canvas vg.Canvas) {
	d.Canvas = canvas
	d.fill(vg.Rectangle{Max: d.page}.Path(), color.White)
	d.fill(d.box.Path(), landPaper)
	d.draw()
}

// png writes the mean, with its contours and the places of the samples.
func (r *Result) png(w io.Writer) error {
	const dotsPerPoint = 2
	figure := r.meanDrawing(760, 620, dotsPerPoint)
	canvas := vgimg.NewWith(vgimg.UseWH(figure.page.X, figure.page.Y), vgimg.UseDPI(dotsPerPoint*int(vg.Inch)))
	figure.on(canvas)
	_, err := vgimg.PngCanvas{Canvas: canvas}.WriteTo(w)
	return err
}

// view is the map's ground, with any homes and tracks that lie a little way outside it.
func (r *Result) view() geo.Bounds {
	view := r.Cells.Grid.Bounds()
	near := view.Pad(view.SizeM() / 4)
	for _, track := range r.Tracks {
		for _, line := range track.Lines {
			for _, place := range geo.Thin(line, 1000) {
				if near.Contains(place) {
					view = view.Extend(place)
				}
			}
		}
	}
	return view.Pad(view.SizeM() / 60)
}

func (r *Result) samples() (places []geo.Point) {
	for _, track := range r.Tracks {
		places = append(places, track.Samples...)
	}
	return places
}

func (r *Result) meanDrawing(width, height vg.Length, dotsPerPoint float64) drawing {
	const maxContourPoints = 30_000 // more would hide the map
	mean, _ := r.Rasters()
	scale, keys := r.Scale(), r.zoneKeys()
	flagged := slices.ContainsFunc(r.AtCells.Mean, r.Limits.exclude)
	if flagged {
		keys = append(keys, key{text: "outside the physical range", mark: func(p *plate, at vg.Point) { p.fill(square(5)(at), flagPaper) }})
	}
	samples, radius := r.samples(), vg.Length(0.6)
	if len(samples) < 1000 {
		radius = 1.7
	}
	sampleKey := key{text: "sample", mark: func(p *plate, at vg.Point) {
		p.fill(square(5)(at), scale.Palette.At(0.4))
		p.fill(diamond(2)(at), sampleInk)
	}}
	p := newPlate(r.Frame, r.view(), width, height, append([]key{sampleKey}, keys...))
	marks := p.marks(samples, 2, diamond(radius*1.3))
	if marks == nil {
		p = newPlate(r.Frame, r.view(), width, height, keys)
	}
	return drawing{p, func() {
		shown := resampled(mean, p.perM()*dotsPerPoint)
		p.picture(coloured(shown, scale, r.Limits), mean.Grid.Bounds())
		outlined := mean
		if coarse := p.perM() / 2; coarse*mean.Grid.Cell.X < 1 {
			outlined = resampled(mean, coarse)
		}
		var contours vg.Path
		for _, level := range contourLevels(scale) {
			contours = append(contours, p.lines(outlined.Contours(level))...)
		}
		if len(contours) <= maxContourPoints {
			p.stroke(contours, 0.5, contourInk)
		}
		p.fill(marks, sampleInk)
		r.drawArea(p)
		p.colourBar(scale, contourLevels(scale), r.Field.Unit)
		p.finish(r.Field.Name)
	}}
}

func (r *Result) sdDrawing(width, height vg.Length, dotsPerPoint float64) drawing {
	_, sd := r.Rasters()
	scale, _ := palette.ScaleOver(palette.Magma, []float64{math.Sqrt(slices.Min(r.AtCells.Var)), math.Sqrt(slices.Max(r.AtCells.Var))})
	p := newPlate(r.Frame, r.view(), width, height, r.zoneKeys())
	return drawing{p, func() {
		p.picture(coloured(resampled(sd, p.perM()*dotsPerPoint), scale, Limits{math.Inf(-1), math.Inf(1)}), sd.Grid.Bounds())
		r.drawArea(p)
		p.colourBar(scale, roundLevels(scale.Low, scale.High, 4), r.Field.Unit)
		p.finish("Standard deviation of " + r.Field.Name)
	}}
}

func robotInk(robot int) color.NRGBA { return lineColours[robot%len(lineColours)] }

func (r *Result) tracksDrawing(width, height vg.Length) drawing {
	const maxPathPoints = 40_000
	var keys []key
	for robot, track := range r.Tracks {
		keys = append(keys, key{text: track.Robot, mark: func(p *plate, at vg.Point) {
			p.stroke(through(at, [2]vg.Length{-7, 0}, [2]vg.Length{7, 0}), 1.2, robotInk(robot))
			p.fill(diamond(2.6)(at), robotInk(robot))
		}})
	}
	screened := r.screenedPlaces()
	if screened != nil {
		keys = append(keys, key{text: "screened out", mark: func(p *plate, at vg.Point) { p.stroke(cross(at), 1, ink) }})
	}
	p := newPlate(r.Frame, r.view(), width, height, append(keys, r.zoneKeys()...))
	return drawing{p, func() {
		mean, _ := r.Rasters()
		white := palette.Scale{High: 1, Palette: palette.Palette{0xffffff, 0xffffff}}
		p.picture(coloured(resampled(mean, p.perM()/2), white, Limits{math.Inf(-1), math.Inf(1)}), mean.Grid.Bounds())
		r.drawArea(p)
		share := maxPathPoints / len(r.Tracks)
		for robot, track := range r.Tracks {
			path := p.lines(track.Lines)
			if len(path) > share {
				path = nil
			}
			p.stroke(path, 0.9, robotInk(robot))
			if len(track.Samples) < 500 {
				p.fill(p.marks(track.Samples, 2, diamond(2.6)), robotInk(robot))
			} else if path == nil {
				p.fill(p.marks(geo.Thin(track.Samples, max(maxMarks/len(r.Tracks), 500)), 2, diamond(1.2)), robotInk(robot))
			}
		}
		p.stroke(p.marks(geo.Thin(screened, maxMarks), 6, cross), 1, ink)
		p.finish("Tracks and samples")
	}}
}

func (r *Result) zoneKeys() []key {
	if len(r.Area.Zones) == 0 {
		return nil
	}
	return []key{{text: "zone", mark: func(p *plate, at vg.Point) { p.stroke(square(4.5)(at), 1.2, zoneInk) }}}
}

func (r *Result) drawArea(p *plate) {
	outline := func(polygons []geo.Polygon) vg.Path {
		var lines [][]geo.Point
		for _, ring := range slices.Concat(polygons...) {
			lines = append(lines, slices.Concat(ring, ring[:min(len(ring), 1)]))
		}
		return p.lines(lines)
	}
	p.stroke(outline(slices.Concat(r.Area.Outlines...)), 0.6, faintInk)
	for _, zone := range r.Area.Zones {
		p.stroke(outline(zone.Polygons), 2.8, sampleInk)
		p.stroke(outline(zone.Polygons), 1.2, zoneInk)
	}
}

func diamond(r vg.Length) func(vg.Point) vg.Path {
	return func(at vg.Point) vg.Path {
		return through(at, [2]vg.Length{r, 0}, [2]vg.Length{0, r}, [2]vg.Length{-r, 0}, [2]vg.Length{0, -r})
	}
}

func square(r vg.Length) func(vg.Point) vg.Path {
	return func(at vg.Point) vg.Path {
		return vg.Rectangle{Min: at.Sub(vg.Point{X: r, Y: r}), Max: at.Add(vg.Point{X: r, Y: r})}.Path()
	}
}

func cross(at vg.Point) vg.Path {
	return append(through(at, [2]vg.Length{-3, -3}, [2]vg.Length{3, 3}), through(at, [2]vg.Length{-3, 3}, [2]vg.Length{3, -3})...)
}

// resampled returns a raster over the same ground, with about some cells to the metre.
func resampled(raster *geo.Raster, cellsPerM float64) *geo.Raster {
	span := raster.Grid.Bounds().Span()
	cols, rows := math.Ceil(span.X*cellsPerM), math.Ceil(span.Y*cellsPerM)
	grid := geo.Grid{Origin: raster.Grid.Origin, Cell: geo.Point{X: span.X / cols, Y: span.Y / rows}, Cols: int(cols), Rows: int(rows)}
	values := make([]float64, grid.Len())
	for cell := range values {
		var known bool
		if values[cell], known = raster.At(grid.Centre(cell)); !known {
			values[cell] = *raster.NoData
		}
	}
	return &geo.Raster{Grid: grid, Values: values, NoData: raster.NoData}
}

// coloured returns a raster's picture, north up, which is clear where there is no data.
func coloured(raster *geo.Raster, scale palette.Scale, limits Limits) image.Image {
	const steps, flagged, empty = 254, 254, 255
	grid := raster.Grid
	picture := image.NewPaletted(image.Rect(0, 0, grid.Cols, grid.Rows), append(shades(scale.Palette, steps), flagPaper, color.Transparent))
	for cell, value := range raster.Values {
		shade := uint8(min(scale.Share(value)*steps, steps-1))
		if value == *raster.NoData {
			shade = empty
		} else if limits.exclude(value) {
			shade = flagged
		}
		picture.Pix[(grid.Rows-1-cell/grid.Cols)*grid.Cols+cell%grid.Cols] = shade
	}
	return picture
}
