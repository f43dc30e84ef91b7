package heatmap

import (
	"math"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"fieldfuse/core/palette"
)

// xterm16 is xterm's own scheme. The 16 colours have no standard.
var xterm16 = palette.Palette{
	0x000000, 0xcd0000, 0x00cd00, 0xcdcd00, 0x0000ee, 0xcd00cd, 0x00cdcd, 0xe5e5e5,
	0x7f7f7f, 0xff0000, 0x00ff00, 0xffff00, 0x5c5cff, 0xff00ff, 0x00ffff, 0xffffff,
}

func TestEveryScaleRisesInLightnessAtEveryDepth(t *testing.T) {
	for _, depth := range []Depth{Colours16, Colours256, FullColour} {
		look := Look{Depth: depth}
		for name, colours := range map[string]palette.Palette{"viridis": palette.Viridis, "magma": palette.Magma, "diverging": palette.Diverging, "other": {0, 0xffffff}} {
			var lights []float64
			for _, step := range look.steps(colours) {
				shown := look.Colour(step)
				if basic, ok := shown.(ansi.BasicColor); ok {
					shown = palette.Hex(xterm16[basic])
				}
				lights = append(lights, palette.Luminance(shown))
			}
			for i := 1; i < len(lights); i++ {
				rises := name != "diverging" || i > len(lights)/2
				if rise := lights[i] - lights[i-1]; rise > 0 != rises || math.Abs(rise) < 1e-4 {
					t.Errorf("%s at depth %d, step %d: %.3f", name, depth, i, lights)
				}
			}
		}
	}
}
