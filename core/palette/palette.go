// Package palette turns a value into a colour, for the console and for exports.
package palette

import (
	"image/color"
	"math"
)

// Palette is a list of evenly spaced colours, as 0xRRGGBB, from the lowest value to the highest.
type Palette []uint32

var (
	// Viridis (van der Walt and Smith, CC0) rises evenly in lightness. It shows the field.
	Viridis = Palette{0x440154, 0x482475, 0x414487, 0x355f8d, 0x2a788e, 0x21918c, 0x22a884, 0x44bf70, 0x7ad151, 0xbddf26, 0xfde725}
	// Magma (by the same authors, CC0) also rises evenly. It shows uncertainty and weights.
	Magma = Palette{0x000004, 0x140e36, 0x3b0f70, 0x641a80, 0x8c2981, 0xb73779, 0xde4968, 0xf7705c, 0xfe9f6d, 0xfecf92, 0xfcfdbf}
	// Diverging is dark in the middle and lightens to blue below and orange above. It shows signed error.
	Diverging = Palette{0xa8d8ff, 0x4a9be0, 0x2a5580, 0x1c1c22, 0x80482a, 0xe0803a, 0xffd0a0}
)

// At returns the colour a share of the way up the palette. Shares outside 0 to 1 get the end colours.
func (p Palette) At(share float64) color.RGBA {
	if !(share > 0) {
		return Hex(p[0])
	}
	position := min(share, 1) * float64(len(p)-1)
	below := min(int(position), len(p)-2)
	return Blend(Hex(p[below]), Hex(p[below+1]), position-float64(below))
}

// Hex returns the colour 0xRRGGBB.
func Hex(rgb uint32) color.RGBA {
	return color.RGBA{R: uint8(rgb >> 16), G: uint8(rgb >> 8), B: uint8(rgb), A: 0xff}
}

// Blend returns the colour a share of the way from one to another.
func Blend(from, to color.RGBA, share float64) color.RGBA {
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + share*(float64(b)-float64(a)) + 0.5) }
	return color.RGBA{R: mix(from.R, to.R), G: mix(from.G, to.G), B: mix(from.B, to.B), A: 0xff}
}

// Luminance is a colour's relative luminance in sRGB, from 0 for black to 1 for white.
func Luminance(c color.Color) float64 {
	linear := func(channel uint32) float64 {
		share := float64(channel) / 0xffff
		if share <= 0.04045 {
			return share / 12.92
		}
		return math.Pow((share+0.055)/1.055, 2.4)
	}
	r, g, b, _ := c.RGBA()
	return 0.2126*linear(r) + 0.7152*linear(g) + 0.0722*linear(b)
}
