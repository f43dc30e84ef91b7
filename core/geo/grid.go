package geo

import (
	"math"
	"math/bits"
)

// Grid is a lattice of cells, numbered row by row from the south-west corner.
type Grid struct {
	Origin Point `json:"origin"`
	// Cell is the width and height of one cell.
	Cell Point `json:"cell"`
	Cols int   `json:"cols"`
	Rows int   `json:"rows"`
}

// GridOver covers a rectangle with square cells, starting at its south-west corner.
func GridOver(bounds Bounds, cellM float64) Grid {
	count := func(spanM float64) int {
		// The tolerance keeps rounding from adding a row to a span of whole cells.
		return int(min(max(math.Ceil(spanM/cellM-1e-6), 1), math.MaxInt32))
	}
	return Grid{bounds.Min, Point{cellM, cellM}, count(bounds.Span().X), count(bounds.Span().Y)}
}

// Len returns the number of cells.
func (g Grid) Len() int { return g.Cols * g.Rows }

// Bounds returns the outer edges of the cells.
func (g Grid) Bounds() Bounds {
	return Bounds{g.Origin, g.Origin.Add(Point{g.Cell.X * float64(g.Cols), g.Cell.Y * float64(g.Rows)})}
}

// Centre returns the middle of a cell.
func (g Grid) Centre(cell int) Point {
	return g.Origin.Add(Point{(float64(cell%g.Cols) + 0.5) * g.Cell.X, (float64(cell/g.Cols) + 0.5) * g.Cell.Y})
}

// Centres returns the middles of the cells that keep accepts.
func (g Grid) Centres(keep func(Point) bool) []Point {
	var centres []Point
	for cell := range g.Len() {
		if centre := g.Centre(cell); keep(centre) {
			centres = append(centres, centre)
		}
	}
	return centres
}

// Locate returns the cell that holds p, or the nearest one.
func (g Grid) Locate(p Point) (col, row int) {
	return clampIndex((p.X-g.Origin.X)/g.Cell.X, g.Cols), clampIndex((p.Y-g.Origin.Y)/g.Cell.Y, g.Rows)
}

func clampIndex(position float64, count int) int {
	switch {
	case position >= float64(count):
		return count - 1
	case position > 0:
		return int(position)
	}
	return 0
}

// Raster is a value for each cell of a grid.
type Raster struct {
	Grid   Grid      `json:"grid"`
	Values []float64 `json:"values"`
	// NoData, when set, is the value of cells that have none.
	NoData *float64 `json:"no_data,omitempty"`
}

// At interpolates bilinearly between cell centres, leaving out those with no data. Beyond the
// outer centres the edge value holds. It fails where the nearest cell has no data.
func (r *Raster) At(p Point) (value float64, ok bool) {
	g := r.Grid
	if _, ok := r.cell(g.Locate(p)); !ok {
		return 0, false
	}
	x := min(max((p.X-g.Origin.X)/g.Cell.X-0.5, 0), float64(g.Cols-1))
	y := min(max((p.Y-g.Origin.Y)/g.Cell.Y-0.5, 0), float64(g.Rows-1))
	var sum, weights float64
	for row := int(y); row <= min(int(y)+1, g.Rows-1); row++ {
		for col := int(x); col <= min(int(x)+1, g.Cols-1); col++ {
			if value, ok := r.cell(col, row); ok {
				weight := (1 - math.Abs(x-float64(col))) * (1 - math.Abs(y-float64(row)))
				sum += weight * value
				weights += weight
			}
		}
	}
	return sum / weights, true
}

func (r *Raster) cell(col, row int) (float64, bool) {
	value := r.Values[row*r.Grid.Cols+col]
	return value, r.NoData == nil || value != *r.NoData
}

// RoundDown returns the greatest of 1, 2 or 5 times a power of ten that is no more than a positive value.
func RoundDown(value float64) float64 {
	power := math.Pow10(int(math.Floor(math.Log10(value) + 1e-9)))
	for _, step := range []float64{5, 2} {
		if step*power <= value {
			return step * power
		}
	}
	return power
}

// Bin groups points by the square cell of a size that each is in. It returns each point's group,
// and each group's first point. Groups are numbered as they first appear.
func Bin(points []Point, size float64) (groupOf, firstOf []int32) {
	// This is a hash table of its own because Go's map would take most of the time of a large map.
	shift := bits.LeadingZeros64(uint64(2 * len(points)))
	table, cells := make([]int32, 1<<(64-shift)), make([]Point, 0, len(points))
	groupOf = make([]int32, len(points))
	for i, p := range points {
		cell := Point{math.Floor(p.X/size) + 0.5, math.Floor(p.Y/size) + 0.5}
		high, low := bits.Mul64(math.Float64bits(cell.X)^0x9e3779b97f4a7c15, math.Float64bits(cell.Y)^0xc2b2ae3d27d4eb4f)
		slot := int((high ^ low) * 0x9e3779b97f4a7c15 >> shift)
		for table[slot] != 0 && cells[table[slot]-1] != cell {
			slot = (slot + 1) & (len(table) - 1)
		}
		if table[slot] == 0 {
			cells, firstOf = append(cells, cell), append(firstOf, int32(i))
			table[slot] = int32(len(cells))
		}
		groupOf[i] = table[slot] - 1
	}
	return groupOf, firstOf
}
