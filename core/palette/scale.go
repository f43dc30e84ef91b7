package palette

import (
	"math"

	"fieldfuse/core/geo"
)

// Scale maps values to colours.
type Scale struct {
	Low, High float64
	Palette   Palette
}

// ScaleOver returns a scale with round ends that holds every value but NaN. It fails if there are none.
func ScaleOver(colours Palette, planes ...[]float64) (Scale, bool) {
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

// Share returns how far up the scale a value is, from 0 to 1.
func (s Scale) Share(value float64) float64 { return min(max((value-s.Low)/(s.High-s.Low), 0), 1) }
