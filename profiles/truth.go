package profiles

import (
	"math"

	"fieldfuse/core/geo"
)

// Truth is what simulated sensors read: a raster, or a value at each of some stations.
type Truth struct {
	Raster   *geo.Raster `json:"raster,omitempty"`
	Stations []geo.Point `json:"stations,omitempty"`
	Values   []float64   `json:"values,omitempty"`
}

// Reader returns a function that gives the field at a place: bilinear in a raster, else the nearest
// station's value. It fails where a raster has no data.
func (t *Truth) Reader() func(geo.Point) (float64, bool) {
	if t.Raster != nil {
		return t.Raster.At
	}
	neighbours := geo.NewNeighbours(t.Stations)
	return func(p geo.Point) (float64, bool) { return t.Values[neighbours.Nearest(p)], true }
}

// crop keeps the cells that interpolation within bounds needs, since the journal stores them all.
func crop(raster geo.Raster, bounds geo.Bounds) *geo.Raster {
	whole := raster.Grid
	bounds = bounds.Pad(math.Max(whole.Cell.X, whole.Cell.Y))
	west, south := whole.Locate(bounds.Min)
	east, north := whole.Locate(bounds.Max)
	cropped := &geo.Raster{NoData: raster.NoData, Grid: geo.Grid{
		Origin: whole.Origin.Add(geo.Point{X: float64(west) * whole.Cell.X, Y: float64(south) * whole.Cell.Y}),
		Cell:   whole.Cell, Cols: east - west + 1, Rows: north - south + 1,
	}}
	for row := south; row <= north; row++ {
		cropped.Values = append(cropped.Values, raster.Values[row*whole.Cols+west:row*whole.Cols+east+1]...)
	}
	return cropped
}
