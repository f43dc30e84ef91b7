// Package heatmap draws a grid of values in a terminal, north up and true to shape: two square
// pixels to a character, or one without UTF-8, or a step of a ramp of ink without colour.
package heatmap

import (
	"cmp"
	"image/color"
	"math"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"fieldfuse/core/geo"
	"fieldfuse/core/palette"
)

// ramp rises in ink. It has no space, so that the lowest values differ from ground outside the area.
const ramp = ".:-=+*#%@"

// Fit returns the largest grid of square pixels that shows the bounds within some characters.
func Fit(bounds geo.Bounds, cols, rows int) geo.Grid {
	cols, rows = max(cols, 1), max(rows, 1)
	span := bounds.Span()
	pixelM := max(span.X/float64(cols), span.Y/float64(2*rows))
	if wholeRows := math.Floor(span.Y/pixelM/2 + 1e-6); wholeRows >= 4 {
		pixelM = span.Y / (2 * wholeRows) // so that no character is half in the area
	}
	whole := func(pixels float64) int { return max(int(math.Ceil(pixels-1e-6)), 1) }
	return Around(bounds.Centre(), pixelM, min(whole(span.X/pixelM), cols), min(whole(span.Y/pixelM/2), rows))
}

// Around returns the grid of some characters that is centred on a point.
func Around(centre geo.Point, pixelM float64, cols, rows int) geo.Grid {
	half := geo.Point{X: float64(cols) / 2, Y: float64(rows)}.Scale(pixelM)
	return geo.Grid{Origin: centre.Sub(half), Cell: geo.Point{X: pixelM, Y: pixelM}, Cols: cols, Rows: 2 * rows}
}

// Pixel is how one pixel looks. The zero value is empty.
type Pixel struct {
	Colour color.RGBA
	// Ink stands for the colour where there is none.
	Ink byte
}

// Canvas is a picture in the making.
type Canvas struct {
	grid   geo.Grid
	look   Look
	pixels []Pixel
	// overlays holds what is drawn over each character, from the south-west.
	overlays []overlay
}

type overlay struct {
	glyph      rune
	ink, paper color.RGBA
	bold       bool
}

// New returns a canvas with every pixel painted. The grid is one from Fit or Around.
func New(grid geo.Grid, look Look, paint func(pixel int) Pixel) *Canvas {
	c := &Canvas{grid: grid, look: look, pixels: make([]Pixel, grid.Len()), overlays: make([]overlay, grid.Len()/2)}
	for i := range c.pixels {
		c.pixels[i] = paint(i)
	}
	return c
}

// Lines returns the picture from north to south. Each line is as wide as the grid.
func (c *Canvas) Lines() []string {
	rows, cols := c.grid.Rows/2, c.grid.Cols
	lines := make([]string, rows)
	pen := pen{look: c.look}
	for row := range rows {
		pen.text = pen.text[:0]
		for col := range cols {
			lower, upper, over := c.pixels[2*row*cols+col], c.pixels[(2*row+1)*cols+col], c.overlays[row*cols+col]
			if c.look.Depth == NoColour {
				pen.text = append(pen.text, asciiCell(lower, upper, over))
			} else {
				pen.write(c.colourCell(lower.Colour, upper.Colour, over))
			}
		}
		pen.reset()
		lines[rows-1-row] = string(pen.text)
	}
	return lines
}

func asciiCell(lower, upper Pixel, over overlay) byte {
	switch {
	case over.glyph != 0:
		return byte(over.glyph)
	case upper.Ink != 0:
		return upper.Ink
	case lower.Ink != 0:
		return lower.Ink
	}
	return ' '
}

var none color.RGBA

func (c *Canvas) colourCell(lower, upper color.RGBA, over overlay) overlay {
	switch ground := cmp.Or(upper, lower); {
	case over.glyph != 0:
		if c.look.Depth == Colours16 && over.paper != none && sameHue(over.paper, ground) {
			over.ink, over.paper = palette.Hex(0xffffff), palette.Hex(0) // a label of the ground's own hue would be lost
		}
		over.paper = cmp.Or(over.paper, ground)
		over.ink = c.legible(over.ink, over.paper)
		return over
	case upper == lower || c.look.ASCII():
		return overlay{glyph: ' ', paper: ground}
	case upper != none:
		return overlay{glyph: '▀', ink: upper, paper: lower}
	}
	return overlay{glyph: '▄', ink: lower}
}

// legible returns an ink that shows on some paper, or on the terminal's own, which may be white.
func (c *Canvas) legible(ink, paper color.RGBA) color.RGBA {
	switch {
	case ink == none:
	case paper == none:
		return c.look.MidTone(ink)
	case c.look.Depth == Colours16 && palette.Luminance(paper) > 0.5:
		return palette.Hex(0)
	case c.look.Depth == Colours16 && sameHue(ink, paper):
		return palette.Hex(0xffffff)
	}
	return ink
}

// pen writes characters, with an escape sequence only where the style changes. Styling each
// character through lipgloss would take many times a frame's budget.
type pen struct {
	look       Look
	text       []byte
	ink, paper color.RGBA
	bold       bool
}

func (p *pen) write(cell overlay) {
	if cell.glyph == ' ' && cell.paper != none {
		cell.ink = p.ink // which does not show
	}
	if cell.ink == none && p.ink != none || cell.paper == none && p.paper != none || p.bold && !cell.bold {
		p.reset()
	}
	if cell.bold && !p.bold {
		p.text = append(p.text, "\x1b[1m"...)
	}
	if cell.ink != p.ink {
		p.text = append(p.text, ansi.Style{}.ForegroundColor(p.look.Colour(cell.ink)).String()...)
	}
	if cell.paper != p.paper {
		p.text = append(p.text, ansi.Style{}.BackgroundColor(p.look.Colour(cell.paper)).String()...)
	}
	p.text, p.ink, p.paper, p.bold = utf8.AppendRune(p.text, cell.glyph), cell.ink, cell.paper, cell.bold
}

func (p *pen) reset() {
	if p.ink != none || p.paper != none || p.bold {
		p.text = append(p.text, "\x1b[m"...)
	}
	p.ink, p.paper, p.bold = none, none, false
}
