package tour

import "fieldfuse/core/geo"

// Lawnmower returns each robot's share of a pattern of lanes.
func Lawnmower(p *Problem) [][]geo.Point { return make([][]geo.Point, len(p.Robots)) }
