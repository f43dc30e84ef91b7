package geo

import (
	"cmp"
	"slices"
)

// Base is a home and the routes to and from it. A home that is not clear, such as one ashore, is
// joined to the region by one straight leg to its gate.
type Base struct {
	*Router
	Home Point
	// Gate is where the leg from home ends. It is home itself when home is clear.
	Gate     Point
	fromHome *Tree
}

// Base prepares routes for a home. It fails if no straight leg joins home to clear ground.
func (r *Router) Base(home Point) (*Base, bool) {
	for gate := range r.entries(home) {
		b := &Base{Router: r, Home: home, Gate: gate}
		if gate == home {
			b.fromHome = r.search(home)
		} else {
			b.fromHome = r.search(home, gate)
		}
		return b, true
	}
	return nil, false
}

// onHomeLeg allows for a robot that strays from the leg by up to the clearance.
func (b *Base) onHomeLeg(p Point) bool {
	return !b.Clear(p) && Segment{b.Home, b.Gate}.DistanceTo(p) <= b.clearanceM
}

// RoutesFrom returns the routes from wherever a robot stands. One that is not clear first makes
// for the nearest clear point that is joined to home.
func (b *Base) RoutesFrom(p Point) (*Tree, bool) {
	if b.onHomeLeg(p) {
		return b.search(p, b.Gate), true
	}
	entry, _, ok := b.wayIn(p)
	switch {
	case !ok:
		return nil, false
	case entry == p:
		return b.search(p), true
	}
	return b.search(p, entry), true
}

// TripHome measures the shortest route from a place to home.
func (b *Base) TripHome(from Place) (Trip, bool) {
	out, ok := b.fromHome.Trip(from)
	return out.Reversed(), ok
}

// Straight reports whether the line between a home and p stays out of the zones, and in the area
// but for any stretch ashore at home.
func (r *Router) Straight(home, p Point) bool { return r.canEnter(Segment{home, p}) }

// RouteHome returns the waypoints of the shortest route from anywhere to home.
func (b *Base) RouteHome(from Point) ([]Point, bool) {
	if b.onHomeLeg(from) {
		return []Point{b.Home}, true
	}
	entry, route, ok := b.wayIn(from)
	if !ok {
		return nil, false
	}
	if entry == from {
		route = route[:len(route)-1]
	}
	slices.Reverse(route)
	return append(route, b.Home), true
}

// wayIn returns the first entry from p that home can reach, and the route from home to it.
func (b *Base) wayIn(p Point) (entry Point, fromHome []Point, ok bool) {
	for entry := range b.entries(p) {
		place, _ := b.Place(entry)
		if route, ok := b.fromHome.Route(place); ok {
			return entry, route, true
		}
	}
	return Point{}, nil, false
}

// entries yields clear points that one straight leg joins to p, nearest first: p itself if it is clear.
func (r *Router) entries(p Point) func(yield func(Point) bool) {
	return func(yield func(Point) bool) {
		if r.Clear(p) && !yield(p) {
			return
		}
		for _, candidate := range r.entryCandidates(p) {
			if r.Clear(candidate) && r.canEnter(Segment{p, candidate}) && !yield(candidate) {
				return
			}
		}
	}
}

// entryCandidates lists points just inside the walls nearest to p. Sliding along a wall finds
// room where the nearest point is in a tight corner.
func (r *Router) entryCandidates(p Point) []Point {
	const nearestWalls = 48
	walls := slices.Clone(r.walls.segments)
	slices.SortStableFunc(walls, func(a, b Segment) int { return cmp.Compare(a.DistanceTo(p), b.DistanceTo(p)) })
	var candidates []Point
	for _, wall := range walls[:min(len(walls), nearestWalls)] {
		step := wall.To.Sub(wall.From).Unit().Scale(r.offsetM())
		inside := wall.Nearest(p).Add(step.left())
		candidates = append(candidates, inside)
		for steps := 1.0; steps <= 256; steps *= 2 {
			candidates = append(candidates, inside.Add(step.Scale(steps)), inside.Sub(step.Scale(steps)))
		}
	}
	slices.SortStableFunc(candidates, func(a, b Point) int { return cmp.Compare(a.DistanceTo(p), b.DistanceTo(p)) })
	return candidates
}

// canEnter reports whether a leg never leaves the region once in it, and comes no closer to a
// zone than it starts or than the clearance.
func (r *Router) canEnter(leg Segment) bool {
	along := leg.To.Sub(leg.From)
	leaves := r.trueWalls.anyNear(leg, 0, func(i int) bool {
		wall := r.trueWalls.segments[i]
		_, meets := leg.meets(wall)
		return meets && wall.To.Sub(wall.From).Cross(along) < 0
	})
	if leaves {
		return false
	}
	roomM := r.zoneEdges.distanceTo(leg.From, r.clearanceM)
	if r.region.Excludes(leg.From) || roomM == 0 {
		return true // already in a zone or on its edge, where the only way is out
	}
	return !r.zoneEdges.anyWithin(leg, 0.99*roomM)
}
