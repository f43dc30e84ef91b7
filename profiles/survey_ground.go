package profiles

import "fieldfuse/core/geo"

// OnEarth reports whether a frame's place on Earth is known, rather than made up or never given.
func OnEarth(frame geo.Frame) bool {
	return frame.Degrees || frame.Origin != nominalOrigin && frame.Origin != geo.LonLat{}
}

// AreaNear returns the ground near some places, within some bounds, to be mapped in cells of some size.
func AreaNear(places []geo.Point, bounds geo.Bounds, cellM float64) Area {
	// Every cell that holds a place has its centre in the area.
	const halfDiagonal = 0.71
	return Area{Outlines: [][]geo.Polygon{{geo.Footprint(places, halfDiagonal*cellM)}}, Bounds: bounds, CellM: cellM}
}

// Cells returns the cells of the area's map. Stations have those of the ground near them.
func (a Area) Cells(frame geo.Frame) geo.Cells {
	if len(a.Stations) > 0 {
		if CheckCells(a.Bounds, a.CellM) != nil {
			a.CellM = DefaultCellM(a.Bounds) // a profile with stations may give any size
		}
		a = AreaNear(a.Stations, a.Bounds, a.CellM)
	}
	return geo.GridOver(a.Bounds, a.CellM).Cells(NewGround(frame, a).Contains)
}
