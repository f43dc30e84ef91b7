package geo

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestDistancesAgreeWithASearch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		grid := Grid{Cell: Point{2, 2}, Cols: 1 + random.IntN(15), Rows: 1 + random.IntN(15)}
		seeds := make([]bool, grid.Len())
		for range 1 + random.IntN(8) {
			seeds[random.IntN(len(seeds))] = true
		}
		metres, nearest := distances(grid, seeds)
		for cell := range seeds {
			want := math.Inf(1)
			for other, seed := range seeds {
				if seed {
					want = min(want, grid.Centre(cell).DistanceTo(grid.Centre(other)))
				}
			}
			if !seeds[nearest[cell]] || math.Abs(metres[cell]-want)+math.Abs(grid.Centre(cell).DistanceTo(grid.Centre(nearest[cell]))-want) > 1e-9 {
				t.Fatalf("%+v, cell %d: got %g m, want %g", grid, cell, metres[cell], want)
			}
		}
	}
}

func TestFootprintFillsBetweenLinesButNotFarCorners(t *testing.T) {
	// Lines 100 m apart, sampled every 2 m, cover an L.
	var places []Point
	for y := 0.0; y <= 1000; y += 100 {
		for x := 0.0; x <= 300 || y <= 300 && x <= 1000; x += 2 {
			places = append(places, Point{x, y})
		}
	}
	ground := NewShape(Footprint(places, 5))
	for _, p := range GridOver(BoundsOf(places...), 10).Centres(func(Point) bool { return true }) {
		if inside, near := min(p.X, p.Y) <= 300, min(p.X, p.Y) < 430; inside && !ground.Contains(p) || !near && ground.Contains(p) {
			t.Fatalf("%v: mapped is %v", p, ground.Contains(p))
		}
	}
}

func TestFootprintHoldsEveryPlaceAndItsMargin(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for trial := range 30 {
		places, leastM := make([]Point, 1+trial*trial/4), math.Pow(10, 5*random.Float64()-2)
		for i := range places {
			places[i] = Point{5e5 + 100*random.NormFloat64(), 50 * float64(trial%3) * random.NormFloat64()}
		}
		ground := NewShape(Footprint(places, leastM))
		for _, p := range places {
			if !ground.Contains(p.Add(Polar(0.99*leastM, 7*random.Float64()))) {
				t.Fatalf("trial %d: ground within %g m of %v is out", trial, leastM, p)
			}
		}
	}
}

func TestContoursCloseRoundAHillAndStopAtMissingData(t *testing.T) {
	grid, top := Grid{Cell: Point{1, 2}, Cols: 60, Rows: 30}, Point{25, 33}
	for _, eastM := range []float64{60, 25} {
		cells := grid.Cells(func(p Point) bool { return p.X < eastM })
		lines := cells.Raster(func(i int) float64 { return -cells.Centres[i].DistanceTo(top) }, -9999).Contours(-20)
		if len(lines) != 1 || (lines[0][0] == lines[0][len(lines[0])-1]) != (eastM == 60) {
			t.Fatalf("east to %g m: got %v", eastM, lines)
		}
		for i, p := range lines[0][1:] {
			if before := lines[0][i]; math.Abs(p.DistanceTo(top)-20) > 0.05 || p.Sub(before).Cross(top.Sub(before)) < 0 {
				t.Fatalf("%v is off the level, or has the hill on its right", p)
			}
		}
	}
}
