package tui

import (
	"math"

	"fieldfuse/core/geo"
	"fieldfuse/core/palette"
	"fieldfuse/mission/view"
	"fieldfuse/tui/heatmap"
)

// everyRobot and noRobots say whose marks to draw, where one robot is otherwise named.
const (
	everyRobot = -1
	noRobots   = -2
)

var (
	homeGlyph    = heatmap.Glyph{Rich: '⌂', ASCII: 'H'}
	goalGlyph    = heatmap.Glyph{Rich: '◎', ASCII: 'X'}
	sampleGlyph  = heatmap.Glyph{Rich: '•', ASCII: 'o'}
	stationGlyph = heatmap.Glyph{Rich: '·'}
	zoneGlyph    = heatmap.Glyph{Rich: '╱', ASCII: '/'}
)

// cellInk stands for a robot's cell without colour.
func cellInk(robot int) byte {
	const inks = ".:+=~-*^"
	return inks[robot%len(inks)]
}

// scaleFor fails if the planes hold nothing yet.
func (c *Console) scaleFor(kind view.Kind, planes ...[]float64) (heatmap.Scale, bool) {
	scale, ok := heatmap.ScaleOver(palette.Viridis, planes...)
	switch kind {
	case view.Uncertainty:
		scale.Low, scale.Palette = 0, palette.Magma
	case view.Expected:
		if scale.Palette = doubtShades; c.theme.look.Depth == heatmap.NoColour {
			scale.High = max(scale.High, 1) // so that less of it is heavy ink, which would hide the routes
		}
	case view.Weight:
		scale = heatmap.Scale{Low: 0, High: 1, Palette: palette.Magma}
	case view.Error:
		most := max(-scale.Low, scale.High)
		scale = heatmap.Scale{Low: -most, High: most, Palette: palette.Diverging}
	default:
	}
	return scale, ok
}

// paint draws one of a picture's planes, and the zones.
func (c *Console) paint(picture view.Picture, plane int, scale heatmap.Scale) *heatmap.Canvas {
	values, kind := picture.Planes[plane], picture.Query.Layers[plane].Kind
	inZone := func(pixel int) bool { return picture.Ground != nil && picture.Ground[pixel] == view.Zone }
	shade := scale.Shader(c.theme.look)
	canvas := heatmap.New(picture.Query.Pixels, c.theme.look, func(pixel int) (p heatmap.Pixel) {
		switch {
		case picture.Ground == nil || picture.Ground[pixel] == view.Outside:
			return p
		case math.IsNaN(values[pixel]):
			p = heatmap.Pixel{Colour: emptyGrey, Ink: '`'}
		case kind == view.Partition:
			owner := int(values[pixel])
			p = heatmap.Pixel{Colour: palette.Blend(robotColour(owner), black, 0.55), Ink: cellInk(owner)}
		default:
			p = shade(values[pixel])
		}
		if inZone(pixel) && c.theme.look.Depth == heatmap.FullColour { // with fewer, the tint would be another step of the scale
			p.Colour = palette.Blend(p.Colour, zoneRed, 0.15)
		}
		return p
	})
	if !c.hideTracks {
		canvas.Hatch(inZone, zoneGlyph, zoneRed)
	}
	c.drawContour(canvas, picture, plane)
	return canvas
}

// overlay draws the marks of one robot or of everyRobot. What matters most is drawn last.
func (c *Console) overlay(canvas *heatmap.Canvas, picture view.Picture, only int) {
	each := func(draw func(i int, robot *view.Robot, style heatmap.Style)) {
		for i := range c.snapshot.Robots {
			if only == everyRobot || only == i {
				draw(i, &c.snapshot.Robots[i], heatmap.Style{Ink: robotColour(i)})
			}
		}
	}
	if only == everyRobot && !c.hideTracks {
		for _, station := range picture.Stations {
			canvas.Mark(station, stationGlyph, heatmap.Style{Ink: white})
		}
		each(func(i int, _ *view.Robot, _ heatmap.Style) { c.drawTour(canvas, picture, i) })
		each(func(i int, robot *view.Robot, style heatmap.Style) {
			if picture.Tracks != nil {
				// The selected robot's whole track; the others' would hide the map.
				canvas.Path(recent(picture.Tracks[i], robot.At, picture.Query.Pixels, i == c.robot), 1, style.Ink, '\'')
			}
			canvas.Path(append([]geo.Point{robot.At}, robot.Route...), 3, white, 0)
			canvas.Path([]geo.Point{robot.Home, robot.Gate}, 1, white, '\'')
		})
		for _, outline := range picture.Foci {
			canvas.Path(outline, 1, focusGold, '$')
		}
	}
	each(func(i int, _ *view.Robot, style heatmap.Style) {
		if picture.Samples != nil && !c.hideTracks {
			for _, at := range picture.Samples[i] {
				canvas.Mark(at, sampleGlyph, style)
			}
		}
	})
	each(func(_ int, robot *view.Robot, style heatmap.Style) {
		if only == everyRobot {
			canvas.Mark(robot.Home, homeGlyph, heatmap.Style{Ink: style.Ink, Paper: black})
		}
		if robot.Goal != nil && only == everyRobot {
			canvas.Mark(*robot.Goal, goalGlyph, heatmap.Style{Ink: style.Ink, Paper: black})
		}
	})
	each(func(i int, robot *view.Robot, style heatmap.Style) {
		symbol := robotSymbol(i)
		canvas.Mark(robot.At, heatmap.Glyph{Rich: rune(symbol), ASCII: symbol}, heatmap.Style{Ink: black, Paper: style.Ink})
	})
}

// recent returns a track up to where the robot is now: all of it, or about one map's width.
func recent(track []geo.Point, at geo.Point, pixels geo.Grid, whole bool) []geo.Point {
	track = append(track[:len(track):len(track)], at)
	from, leftM := len(track)-1, pixels.Bounds().SizeM()
	for ; from > 0 && (whole || leftM > 0); from-- {
		leftM -= track[from].DistanceTo(track[from-1])
	}
	return track[from:]
}
