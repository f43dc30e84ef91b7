package geo

// Cells is the part of a grid that is mapped.
type Cells struct {
	Grid Grid
	// Numbers holds the cells' numbers in the grid, rising, and Centres their middles.
	Numbers []int
	Centres []Point
}

// Cells returns the cells whose middles keep accepts.
func (g Grid) Cells(keep func(Point) bool) Cells {
	cells := Cells{Grid: g}
	for cell := range g.Len() {
		if keep(g.Centre(cell)) {
			cells.Numbers = append(cells.Numbers, cell)
		}
	}
	cells.Centres = make([]Point, len(cells.Numbers))
	for i, cell := range cells.Numbers {
		cells.Centres[i] = g.Centre(cell)
	}
	return cells
}

// Raster spreads a value for each of the cells over the whole grid.
func (c Cells) Raster(value func(i int) float64, noData float64) *Raster {
	raster := &Raster{Grid: c.Grid, Values: make([]float64, c.Grid.Len()), NoData: &noData}
	for cell := range raster.Values {
		raster.Values[cell] = noData
	}
	for i, cell := range c.Numbers {
		raster.Values[cell] = value(i)
	}
	return raster
}

// GridToUser returns a grid in the user's coordinates. In degrees its cells are wider than they are
// high, and one that crosses the antimeridian runs on past 180°.
func (f Frame) GridToUser(grid Grid) Grid {
	if f.Degrees {
		grid.Origin, grid.Cell = f.ToUser(grid.Origin), Point{grid.Cell.X / f.metresPerDegreeEast(), grid.Cell.Y / metresPerDegree}
	}
	return grid
}
