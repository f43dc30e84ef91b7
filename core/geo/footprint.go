package geo

import (
	"math"
	"slices"
)

const (
	// footprintCells is how many cells across a footprint is worked out on.
	footprintCells = 200
	// gapQuantile picks a gap that is wide for the survey, but not one of its few widest.
	gapQuantile = 0.8
	// discInGaps sizes the disc that finds unsurveyed ground, so that one missed line is bridged.
	discInGaps = 2.2
	// marginInGaps is under 1, since beyond the last line a map has support from one side only.
	marginInGaps = 0.6
)

// Footprint returns the ground that some places can be said to cover: a margin round each, and the
// gaps between them that are not far wider than is usual among them. So the ground between survey
// lines is in, and bays and corners that the survey never entered are out. The margin is at least
// leastM. The rings enclose the ground by the even-odd rule, as a [Shape] reads them.
func Footprint(places []Point, leastM float64) Polygon {
	bounds := BoundsOf(places...)
	sizeM := max(bounds.SizeM(), leastM)
	gapM := usualGapM(places, GridOver(bounds, sizeM/footprintCells))
	discM := max(discInGaps*gapM, sizeM/50, 2*leastM)

	// This is a morphological closing: ground is out if a disc that holds no place can cover it.
	around := bounds.Pad(1.1*discM + sizeM/50)
	grid := GridOver(around, around.SizeM()/(1.5*footprintCells))
	marginM := max(min(marginInGaps*gapM, sizeM/10), leastM) + 1.5*grid.Cell.X
	fromPlaces, _ := distances(grid, occupied(grid, places))
	vacant := make([]bool, grid.Len())
	for cell, metres := range fromPlaces {
		vacant[cell] = metres > discM
	}
	fromVacant, _ := distances(grid, vacant)
	var rings Polygon
	for _, ring := range (&Raster{Grid: grid, Values: fromVacant}).Contours(max(discM-marginM, grid.Cell.X/2)) {
		rings = append(rings, ring[1:])
	}
	return rings
}

// usualGapM returns how far from a place the ground that is nearest to it usually reaches, within
// the hull of them all. Along survey lines that is half their spacing, however dense the samples.
func usualGapM(places []Point, grid Grid) float64 {
	taken := occupied(grid, places)
	metres, nearest := distances(grid, taken)
	hull, reachM := hullOf(grid.Centres(func(p Point) bool {
		col, row := grid.Locate(p)
		return taken[row*grid.Cols+col]
	})), make([]float64, grid.Len())
	for cell, owner := range nearest {
		if centre := grid.Centre(cell); metres[cell] > reachM[owner] && !slices.ContainsFunc(hull, func(side Segment) bool {
			return side.To.Sub(side.From).Unit().Cross(centre.Sub(side.From)) < -grid.Cell.X
		}) {
			reachM[owner] = metres[cell]
		}
	}
	var reaches []float64
	for cell, isTaken := range taken {
		if isTaken {
			reaches = append(reaches, reachM[cell])
		}
	}
	slices.Sort(reaches)
	return reaches[int(gapQuantile*float64(len(reaches)))]
}

func occupied(grid Grid, places []Point) []bool {
	taken := make([]bool, grid.Len())
	for _, p := range places {
		col, row := grid.Locate(p)
		taken[row*grid.Cols+col] = true
	}
	return taken
}

// hullOf returns the sides of the convex hull, anticlockwise, of points sorted by Y and then X.
func hullOf(sorted []Point) (sides []Segment) {
	for range 2 {
		var chain []Point
		for _, p := range sorted {
			for n := len(chain); n > 1 && chain[n-1].Sub(chain[n-2]).Cross(p.Sub(chain[n-1])) <= 0; n-- {
				chain = chain[:n-1]
			}
			chain = append(chain, p)
		}
		sides = append(sides, Wall(chain).segments()...)
		slices.Reverse(sorted)
	}
	return sides
}

// distances returns how far each cell of a square grid is from the nearest seed, and which that is.
// It is Felzenszwalb and Huttenlocher's exact transform, and needs at least one seed.
func distances(grid Grid, seeds []bool) (metres []float64, nearest []int) {
	cols, far := grid.Cols, grid.Cols+grid.Rows
	// climb is the rows from each cell to the nearest seed in its column.
	climb := make([]int, len(seeds))
	for cell, seed := range seeds {
		switch {
		case seed:
		case cell < cols:
			climb[cell] = -far
		default:
			climb[cell] = climb[cell-cols] - 1
		}
	}
	for cell := len(seeds) - cols - 1; cell >= 0; cell-- {
		if above := climb[cell+cols]; above >= 0 && above+1 < -climb[cell] {
			climb[cell] = above + 1
		}
	}
	metres, nearest = make([]float64, len(seeds)), make([]int, len(seeds))
	// Along a row, each column's seed gives a parabola. These hold their lower envelope.
	owners, starts := make([]int, cols), make([]float64, cols)
	for first := 0; first < len(seeds); first += cols {
		up, top := climb[first:first+cols], 0
		owners[0], starts[0] = 0, math.Inf(-1)
		for col := 1; col < cols; col++ {
			for ; ; top-- {
				rival := owners[top]
				if start := float64(up[col]*up[col]+col*col-up[rival]*up[rival]-rival*rival) / float64(2*(col-rival)); start > starts[top] {
					top++
					owners[top], starts[top] = col, start
					break
				}
			}
		}
		for col := cols - 1; col >= 0; col-- {
			for starts[top] > float64(col) {
				top--
			}
			owner := owners[top]
			metres[first+col] = grid.Cell.X * Point{float64(col - owner), float64(up[owner])}.Norm()
			nearest[first+col] = first + up[owner]*cols + owner
		}
	}
	return metres, nearest
}
