package heatmap

import (
	"math"
	"slices"
	"strings"
	"testing"

	"fieldfuse/core/geo"
	"fieldfuse/core/palette"
)

func TestNorthIsUpAndTheShapeIsTrue(t *testing.T) {
	grid, scale := Fit(geo.Bounds{Max: geo.Point{X: 60, Y: 80}}, 30, 4), Scale{0, 80, palette.Viridis}
	paint := func(pixel int) Pixel { return scale.Shader(Look{FullColour, true})(grid.Centre(pixel).Y) }
	canvas := New(grid, Look{}, paint)
	canvas.Mark(geo.Point{X: 59, Y: 1}, Glyph{ASCII: 'H'}, Style{})
	if got, want := canvas.Lines(), []string{"@@@@@@", "######", "======", "-----H"}; !slices.Equal(got[:3], want[:3]) || got[3][5] != 'H' {
		t.Errorf("got %q, want %q", got, want)
	}
	if top := New(grid, Look{FullColour, true}, paint).Lines()[0]; !strings.HasSuffix(top, "▀▀▀▀▀▀\x1b[m") || strings.Count(top, "\x1b") != 3 {
		t.Errorf("got %q", top)
	}
}

func TestScaleHasRoundEndsAndSurvivesFlatMaps(t *testing.T) {
	if scale, _ := ScaleOver(nil, []float64{263.2, math.NaN(), 988}); scale.Low != 250 || scale.High != 1000 {
		t.Errorf("%+v", scale)
	}
	if scale, _ := ScaleOver(nil, []float64{0, 0}); !(scale.Low < 0 && scale.High > 0) {
		t.Errorf("%+v", scale)
	}
	if _, ok := ScaleOver(nil, []float64{math.NaN()}); ok {
		t.Error("a scale over nothing")
	}
}
