package heatmap

import (
	"image/color"
	"math"

	"fieldfuse/core/geo"
)

// Glyph is a symbol, and what stands for it in ASCII. With an ASCII of 0 it is not drawn there.
type Glyph struct {
	Rich  rune
	ASCII byte
}

// Style is how a symbol is coloured. A Paper that is not set lets the map show through.
type Style struct{ Ink, Paper color.RGBA }

// locate returns the character that shows p, and the dot within it on a braille cell's 2 × 4.
func (c *Canvas) locate(p geo.Point) (cell, dotCol, dotRow int, ok bool) {
	// The slack keeps a home on the very edge in view.
	if !c.grid.Bounds().Pad(c.grid.Cell.X / 2).Contains(p) {
		return 0, 0, 0, false
	}
	dots := geo.Grid{Origin: c.grid.Origin, Cell: c.grid.Cell.Scale(0.5), Cols: 2 * c.grid.Cols, Rows: 2 * c.grid.Rows}
	col, row := dots.Locate(p)
	return row/4*c.grid.Cols + col/2, col % 2, row % 4, true
}

// Mark draws a symbol at a place, over anything that is there.
func (c *Canvas) Mark(at geo.Point, glyph Glyph, style Style) {
	if c.look.ASCII() {
		glyph.Rich = rune(glyph.ASCII)
	}
	if cell, _, _, ok := c.locate(at); ok && glyph.Rich != 0 {
		c.overlays[cell] = overlay{glyph.Rich, style.Ink, style.Paper, true}
	}
}

// Hatch draws a symbol on each character whose two pixels are both covered.
func (c *Canvas) Hatch(covered func(pixel int) bool, glyph Glyph, ink color.RGBA) {
	if c.look.ASCII() {
		glyph.Rich = rune(glyph.ASCII)
	}
	cols := c.grid.Cols
	for cell := range c.overlays {
		if lower := cell/cols*2*cols + cell%cols; covered(lower) && covered(lower+cols) {
			c.overlays[cell] = overlay{glyph: glyph.Rich, ink: ink}
		}
	}
}

const braille = 0x2800

// brailleDots holds each dot's bit, by column and then by row from the bottom.
var brailleDots = [2][4]rune{{0x40, 0x04, 0x02, 0x01}, {0x80, 0x20, 0x10, 0x08}}

// Path draws a line through points in braille dots, one for every few steps: 1 is solid. In ASCII
// it uses a character instead, or draws nothing if that is 0.
func (c *Canvas) Path(points []geo.Point, every int, ink color.RGBA, ascii byte) {
	if c.look.ASCII() && ascii == 0 {
		return
	}
	const maxSteps = 4096 // for a leg that runs far outside a zoomed view
	step := 0
	for i := 1; i < len(points); i++ {
		steps := int(min(math.Ceil(2*points[i-1].DistanceTo(points[i])/c.grid.Cell.X), maxSteps))
		for along := range steps {
			if step++; step%every == 0 {
				c.dot(points[i-1].Towards(points[i], float64(along)/float64(steps)), ink, ascii)
			}
		}
	}
}

func (c *Canvas) dot(at geo.Point, ink color.RGBA, ascii byte) {
	cell, col, row, ok := c.locate(at)
	if !ok {
		return
	}
	glyph := rune(ascii)
	if !c.look.ASCII() {
		if glyph = braille | brailleDots[col][row]; c.overlays[cell].glyph&^0xFF == braille {
			glyph |= c.overlays[cell].glyph
		}
	}
	c.overlays[cell] = overlay{glyph: glyph, ink: ink}
}
