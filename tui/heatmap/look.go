package heatmap

import (
	"image/color"
	"slices"

	"github.com/charmbracelet/x/ansi"

	"fieldfuse/core/palette"
)

// Depth is how many colours a terminal has.
type Depth int

// The depths, from the least.
const (
	NoColour Depth = iota
	Colours16
	Colours256
	FullColour
)

// Look is what a terminal can show. The zero value is plain ASCII.
type Look struct {
	Depth Depth
	UTF8  bool
}

// ASCII says whether symbols are plain. Half blocks and braille are no use without colour.
func (l Look) ASCII() bool { return !l.UTF8 || l.Depth == NoColour }

// Colour returns the terminal's stand-in for a colour.
func (l Look) Colour(c color.RGBA) color.Color {
	switch l.Depth {
	case Colours16:
		return basicColour(c)
	case Colours256:
		return ansi.Convert256(c)
	default:
		return c
	}
}

// MidTone darkens a colour, if need be, until it can be read on white as well as on black.
func (l Look) MidTone(c color.RGBA) color.RGBA {
	const lightest = 0.3 // a contrast of 3 to 1 with white
	for palette.Luminance(l.Colour(c)) > lightest {
		c = palette.Blend(c, palette.Hex(0), 0.03)
	}
	return c
}

// basicColour goes by hue, because the nearest of the 16 to any soft colour is a grey.
func basicColour(c color.RGBA) ansi.BasicColor {
	least, most := int(min(c.R, c.G, c.B)), int(max(c.R, c.G, c.B))
	if chroma := most - least; chroma < 0x20 || chroma < most/4 {
		return [...]ansi.BasicColor{ansi.Black, ansi.BrightBlack, ansi.BrightBlack, ansi.BrightBlack, ansi.BrightBlack, ansi.White, ansi.White, ansi.BrightWhite}[most/0x20]
	}
	var index ansi.BasicColor
	for bit, channel := range [...]uint8{c.R, c.G, c.B} {
		if 5*(int(channel)-least) > 2*(most-least) {
			index |= 1 << bit
		}
	}
	if most > 0xc0 {
		index += ansi.BrightBlack
	}
	return index
}

// sameHue says whether two colours are, among the 16, one hue or its bright twin. Greys have no hue.
func sameHue(a, b color.RGBA) bool {
	hue := basicColour(a) % ansi.BrightBlack
	return hue != ansi.Black && hue == basicColour(b)%ansi.BrightBlack
}

// ladder stands for a palette where there are few colours. Taking the nearest to each of its
// colours would go up and down in lightness.
type ladder struct {
	palette     palette.Palette
	of256, of16 []ansi.IndexedColor
}

var (
	ladders = []ladder{
		{palette.Viridis, []ansi.IndexedColor{53, 54, 24, 25, 30, 31, 36, 41, 77, 113, 149, 184, 226}, []ansi.IndexedColor{4, 12, 6, 10, 11}},
		{palette.Magma, []ansi.IndexedColor{16, 17, 53, 54, 90, 126, 162, 168, 203, 209, 216, 223, 230}, []ansi.IndexedColor{0, 4, 5, 9, 11, 15}},
		{palette.Diverging, []ansi.IndexedColor{153, 117, 74, 32, 25, 24, 235, 94, 130, 166, 208, 215, 223}, []ansi.IndexedColor{14, 12, 4, 0, 1, 9, 11}},
	}
	// greys stands for any other palette.
	greys = ladder{nil, []ansi.IndexedColor{232, 233, 234, 235, 236, 237, 238, 240, 242, 244, 246, 248}, []ansi.IndexedColor{0, 8, 7}}
)

// fullSteps is few enough that neighbours share a colour, and that a small change to a map leaves
// most characters as they were. It is odd, so that a diverging scale has a middle.
const fullSteps = 25

// steps returns the colours that show a palette, from low to high.
func (l Look) steps(colours palette.Palette) (steps []color.RGBA) {
	if l.Depth == FullColour {
		for step := range fullSteps {
			steps = append(steps, colours.At(float64(step)/(fullSteps-1)))
		}
		return steps
	}
	chosen := greys
	if i := slices.IndexFunc(ladders, func(l ladder) bool { return slices.Equal(l.palette, colours) }); i >= 0 {
		chosen = ladders[i]
	}
	indices := chosen.of16
	if l.Depth == Colours256 {
		indices = chosen.of256
	}
	for _, index := range indices {
		steps = append(steps, color.RGBAModel.Convert(index).(color.RGBA))
	}
	return steps
}
