// Package heatmap draws a grid of values in a terminal, north up and true to shape: two square
// pixels to a character in colour, or one step of a ramp to a character in plain ASCII.
package heatmap

import (
	"image/color"
	"math"
	"strconv"
	"unicode/utf8"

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
	// Ink stands for the colour in ASCII.
	Ink byte
}

// Canvas is a picture in the making.
type Canvas struct {
	grid   geo.Grid
	ascii  bool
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
func New(grid geo.Grid, ascii bool, paint func(pixel int) Pixel) *Canvas {
	c := &Canvas{grid: grid, ascii: ascii, pixels: make([]Pixel, grid.Len()), overlays: make([]overlay, grid.Len()/2)}
	for i := range c.pixels {
		c.pixels[i] = paint(i)
	}
	return c
}

// Lines returns the picture from north to south. Each line is as wide as the grid.
func (c *Canvas) Lines() []string {
	rows, cols := c.grid.Rows/2, c.grid.Cols
	lines := make([]string, rows)
	var pen pen
	for row := range rows {
		pen.text = pen.text[:0]
		for col := range cols {
			lower, upper, over := c.pixels[2*row*cols+col], c.pixels[(2*row+1)*cols+col], c.overlays[row*cols+col]
			if c.ascii {
				pen.text = append(pen.text, asciiCell(lower, upper, over))
			} else {
				pen.write(colourCell(lower.Colour, upper.Colour, over))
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

func colourCell(lower, upper color.RGBA, over overlay) overlay {
	switch {
	case over.glyph != 0 && over.paper != none:
	case over.glyph != 0 && lower != none && upper != none:
		over.paper = palette.Blend(lower, upper, 0.5)
	case over.glyph != 0 && lower != none:
		over.paper = lower
	case over.glyph != 0:
		over.paper = upper
	case upper != none:
		return overlay{glyph: '▀', ink: upper, paper: lower}
	case lower != none:
		return overlay{glyph: '▄', ink: lower}
	default:
		over.glyph = ' '
	}
	return over
}

// pen writes characters, with an escape sequence only where the style changes. Styling each
// character through lipgloss would take many times a frame's budget.
type pen struct {
	text       []byte
	ink, paper color.RGBA
	bold       bool
}

func (p *pen) write(cell overlay) {
	if cell.ink == none && p.ink != none || cell.paper == none && p.paper != none || p.bold && !cell.bold {
		p.reset()
	}
	if cell.bold && !p.bold {
		p.text = append(p.text, "\x1b[1m"...)
	}
	if cell.ink != p.ink {
		p.colour("\x1b[38;2", cell.ink)
	}
	if cell.paper != p.paper {
		p.colour("\x1b[48;2", cell.paper)
	}
	p.text, p.ink, p.paper, p.bold = utf8.AppendRune(p.text, cell.glyph), cell.ink, cell.paper, cell.bold
}

func (p *pen) colour(prefix string, c color.RGBA) {
	p.text = append(p.text, prefix...)
	for _, channel := range [...]uint8{c.R, c.G, c.B} {
		p.text = strconv.AppendUint(append(p.text, ';'), uint64(channel), 10)
	}
	p.text = append(p.text, 'm')
}

func (p *pen) reset() {
	if p.ink != none || p.paper != none || p.bold {
		p.text = append(p.text, "\x1b[m"...)
	}
	p.ink, p.paper, p.bold = none, none, false
}
