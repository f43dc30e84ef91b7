package heatmap

import (
	"math"
	"strconv"
	"strings"

	"fieldfuse/core/geo"
	"fieldfuse/core/palette"
)

// Scale maps values to colours.
type Scale struct {
	Low, High float64
	Palette   palette.Palette
}

// ScaleOver returns a scale with round ends that holds every value but NaN. It fails if there are none.
func ScaleOver(colours palette.Palette, planes ...[]float64) (Scale, bool) {
	low, high := math.Inf(1), math.Inf(-1)
	for _, plane := range planes {
		for _, value := range plane {
			if value < low {
				low = value
			}
			if value > high {
				high = value
			}
		}
	}
	if !(low <= high) {
		return Scale{0, 1, colours}, false
	}
	if least := max(math.Abs(low), 1e-3) * 1e-6; high-low < least {
		// A flat map sits in the middle of its scale.
		half := max(math.Abs(low)/10, 1e-3)
		low, high = low-half, high+half
	}
	// Round ends also keep the colours still while the map changes a little.
	step := geo.RoundDown((high - low) / 12)
	return Scale{math.Floor(low/step) * step, math.Ceil(high/step) * step, colours}, true
}

// Pixel returns how a value looks.
func (s Scale) Pixel(value float64) Pixel {
	share := min(max((value-s.Low)/(s.High-s.Low), 0), 1)
	return Pixel{s.Palette.At(share), ramp[min(int(share*float64(len(ramp))), len(ramp)-1)]}
}

// Bar returns the scale from low to high, in some characters.
func (s Scale) Bar(width int, ascii bool) string {
	grid := geo.Grid{Cols: max(width, 1), Rows: 2}
	return New(grid, ascii, func(pixel int) Pixel {
		return s.Pixel(s.Low + (s.High-s.Low)*(float64(pixel%grid.Cols)+0.5)/float64(grid.Cols))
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
