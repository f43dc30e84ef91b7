package profiles

import (
	"math"

	"fieldfuse/core/geo"
)

// Scatter returns a few hundred places that stand for all of the map's.
func (g *Ground) Scatter() []geo.Point {
	const places = 900
	if span := g.area.Bounds.Span(); len(g.area.Stations) == 0 {
		return geo.GridOver(g.area.Bounds, math.Sqrt(span.X*span.Y/places)).Centres(g.Contains)
	}
	return geo.Thin(g.area.Stations, places)
}
