package export

import (
	"slices"

	"fieldfuse/core/geo"
	"fieldfuse/mission"
)

// fenceOf returns the edge of the ground that a robot may use, and the holes in it. Zones that cross
// the edge are cut out of it, and a passage is added to a home ashore, since a robot outside its fence cannot arm.
func fenceOf(s *mission.State, robot int, base *geo.Base) (edge geo.Ring, holes []geo.Ring) {
	const roomM = 10
	area := s.Profile.Area
	outlines := area.Outlines
	if len(outlines) == 0 {
		// Routes round a zone may leave the stations' bounds.
		outlines = [][]geo.Polygon{{{area.Bounds.Extend(s.Itinerary(robot).Path...).Pad(roomM).Ring()}}}
	}
	region := geo.Region{Outside: s.Ground.RegionFor(s.Robots[robot].Kind).Outside}
	for _, outline := range outlines {
		if base.Home != base.Gate {
			along := base.Gate.Sub(base.Home).Unit().Scale(roomM)
			aside, from, to := geo.Point{X: -along.Y, Y: along.X}, base.Home.Sub(along), base.Gate.Add(along)
			outline = append(slices.Clip(outline), geo.Polygon{{from.Add(aside), from.Sub(aside), to.Sub(aside), to.Add(aside)}})
		}
		region.Inside = append(region.Inside, geo.NewShape(outline...))
	}
	rings := ringsOf(region.Walls())
	for _, ring := range rings {
		if !clockwise(ring) && encloses(ring, base.Gate) && (edge == nil || ring.AreaM2() < edge.AreaM2()) {
			edge = ring
		}
	}
	within := geo.NewShape(geo.Polygon{edge})
	return edge, slices.DeleteFunc(rings, func(ring geo.Ring) bool {
		return !clockwise(ring) || !within.Contains(ring[0].Towards(ring[1], 0.5))
	})
}

func encloses(ring geo.Ring, p geo.Point) bool { return geo.NewShape(geo.Polygon{ring}).Contains(p) }

// ringsOf joins walls end to end. The ground is on their left, so a hole runs clockwise.
func ringsOf(walls []geo.Wall) (rings []geo.Ring) {
	const touchingM = 1e-4
	for len(walls) > 0 {
		ring := geo.Ring(walls[0])
		for walls = walls[1:]; ; {
			last := len(ring) - 1
			if ring[last].DistanceTo(ring[0]) < touchingM {
				if last >= 3 {
					rings = append(rings, ring[:last])
				}
				break
			}
			next := slices.IndexFunc(walls, func(wall geo.Wall) bool { return wall[0].DistanceTo(ring[last]) < touchingM })
			if next < 0 {
				break // a stretch that two outlines share comes twice
			}
			ring = append(ring[:last:last], walls[next]...)
			walls = slices.Delete(walls, next, next+1)
		}
	}
	return rings
}

func clockwise(ring geo.Ring) bool {
	var twiceAreaM2 float64
	for i := 2; i < len(ring); i++ {
		twiceAreaM2 += ring[i-1].Sub(ring[0]).Cross(ring[i].Sub(ring[0]))
	}
	return twiceAreaM2 < 0
}
