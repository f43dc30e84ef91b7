package heatmap

import (
	"math"
	"strconv"
	"strings"

	"fieldfuse/core/geo"
	"fieldfuse/core/palette"
)

// Scale maps values to colours, and to steps of the ASCII ramp.
type Scale palette.Scale

// ScaleOver is [palette.ScaleOver] for a terminal.
func ScaleOver(colours palette.Palette, planes ...[]float64) (Scale, bool) {
	scale, ok := palette.ScaleOver(colours, planes...)
	return Scale(scale), ok
}

// Shader returns how each value looks on a terminal.
func (s Scale) Shader(look Look) func(value float64) Pixel {
	steps := look.steps(s.Palette)
	return func(value float64) Pixel {
		share := palette.Scale(s).Share(value)
		step := func(count int) int { return min(max(int(share*float64(count)), 0), count-1) }
		return Pixel{steps[step(len(steps))], ramp[step(len(ramp))]}
	}
}

// Bar returns the scale from low to high, in some characters.
func (s Scale) Bar(width int, look Look) string {
	grid, shade := geo.Grid{Cols: max(width, 1), Rows: 2}, s.Shader(look)
	return New(grid, look, func(pixel int) Pixel {
		return shade(s.Low + (s.High-s.Low)*(float64(pixel%grid.Cols)+0.5)/float64(grid.Cols))
	}).Lines()[0]
}

// Label writes a value with the digits that tell it apart on this scale.
func (s Scale) Label(value float64) string { return Number(value, (s.High-s.Low)/50) }

// Number writes a value to about some precision.
func Number(value, precision float64) string {
	decimals := max(int(math.Ceil(-math.Log10(precision))), 0)
	if !(precision > 0) || decimals > 7 || math.Abs(value) >= 1e9 {
		return strconv.FormatFloat(value, 'g', 4, 64)
	}
	text := strconv.FormatFloat(value, 'f', decimals, 64)
	if strings.Trim(text, "-0.") == "" {
		return "0"
	}
	return text
}

// Ruler returns a bar of a round length on the ground, with its label, in at most some characters of bar.
func Ruler(grid geo.Grid, width int, ascii bool) string {
	lengthM := geo.RoundDown(grid.Cell.X * float64(width))
	label := strconv.FormatFloat(lengthM, 'g', 4, 64) + " m"
	if lengthM >= 1000 {
		label = strconv.FormatFloat(lengthM/1000, 'f', 0, 64) + " km"
	}
	inner := max(int(math.Round(lengthM/grid.Cell.X))-2, 0)
	if ascii {
		return "|" + strings.Repeat("-", inner) + "| " + label
	}
	return "├" + strings.Repeat("─", inner) + "┤ " + label
}
