package geo

import (
	"container/heap"
	"math"
	"slices"

	"fieldfuse/core/parallel"
)

const (
	// minClearanceM applies even with no margin: MAVLink rounds positions to about a centimetre,
	// which must not put a robot on the wrong side of an edge.
	minClearanceM = 0.04
	// roundingM is how much further out than the clearance routes bend, for the same reason.
	roundingM = 0.02
)

// Router finds shortest routes that stay in a region, clear of its boundary. It searches a
// visibility graph of the boundary's corners. It is immutable and safe for concurrent use.
type Router struct {
	region Region
	frame  Frame
	// walls may be simplified; clearanceM then includes the error.
	walls      *segmentIndex
	clearanceM float64
	trueWalls  *segmentIndex
	zoneEdges  *segmentIndex
	corners    []corner
	sights     [][]sight
}

// sight is a clear straight leg to a corner.
type sight struct {
	corner  int
	lengthM float64
}

// NewRouter prepares routes that keep marginM from the region's boundary.
func NewRouter(region Region, frame Frame, marginM float64) *Router {
	trueWalls := region.Walls()
	walls, toleranceM := simplifyWalls(trueWalls)
	var zoneEdges []Segment
	for _, zone := range region.Outside {
		zoneEdges = append(zoneEdges, slices.Concat(zone.rings()...)...)
	}
	r := &Router{
		region:     region,
		frame:      frame,
		walls:      newSegmentIndex(segmentsOf(walls)),
		clearanceM: max(marginM, minClearanceM) + toleranceM,
		trueWalls:  newSegmentIndex(segmentsOf(trueWalls)),
		zoneEdges:  newSegmentIndex(zoneEdges),
	}
	for _, wall := range walls {
		for _, c := range cornersOf(wall, r.offsetM()) {
			if r.Clear(c.at) {
				r.corners = append(r.corners, c)
			}
		}
	}
	r.corners = Thin(r.corners, maxCorners)
	r.linkCorners()
	return r
}

func (r *Router) offsetM() float64 { return r.clearanceM + roundingM }

func (r *Router) linkCorners() {
	earlier := make([][]sight, len(r.corners))
	parallel.Chunks(len(r.corners), 32, func(from, to int) {
		for i := from; i < to; i++ {
			a := r.corners[i]
			for j, b := range r.corners[:i] {
				if a.grazes(b.at, r.offsetM()) && b.grazes(a.at, r.offsetM()) && r.Sees(a.at, b.at) {
					earlier[i] = append(earlier[i], sight{j, r.frame.TravelM(a.at, b.at)})
				}
			}
		}
	})
	r.sights = make([][]sight, len(r.corners))
	for i, sights := range earlier {
		r.sights[i] = append(r.sights[i], sights...)
		for _, s := range sights {
			r.sights[s.corner] = append(r.sights[s.corner], sight{i, s.lengthM})
		}
	}
}

// Region returns the ground that routes stay in.
func (r *Router) Region() Region { return r.region }

// Clear reports whether a robot may stand at p.
func (r *Router) Clear(p Point) bool { return r.region.Contains(p) && r.Sees(p, p) }

// Sees reports whether the leg from a clear point stays clear.
func (r *Router) Sees(from, to Point) bool {
	return !r.walls.anyWithin(Segment{from, to}, r.clearanceM)
}

// Place is a clear point with its view of the corners worked out, for use in many searches.
type Place struct {
	Point
	sights []sight
}

// Place prepares p. It fails if p is not clear.
func (r *Router) Place(p Point) (Place, bool) {
	place := Place{Point: p}
	if !r.Clear(p) {
		return place, false
	}
	for i, c := range r.corners {
		if c.grazes(p, r.offsetM()) && r.Sees(p, c.at) {
			place.sights = append(place.sights, sight{i, r.frame.TravelM(p, c.at)})
		}
	}
	return place, true
}

// Tree holds the shortest routes from one start to everywhere.
type Tree struct {
	router *Router
	// lead holds the waypoints from the start to root, when the start itself is not clear.
	lead     []Point
	leadTrip Trip
	root     Point
	trips    []Trip
	previous []int
}

const fromRoot = -1

// From returns the shortest routes from a place.
func (r *Router) From(start Place) *Tree { return r.search(start.Point) }

// search runs Dijkstra's algorithm from the end of lead, or from start if there is none.
func (r *Router) search(start Point, lead ...Point) *Tree {
	t := &Tree{
		router: r, lead: lead, leadTrip: r.frame.TripAlong(start, lead), root: start,
		trips: make([]Trip, len(r.corners)), previous: make([]int, len(r.corners)),
	}
	if len(lead) > 0 {
		t.root = lead[len(lead)-1]
	}
	for i := range t.trips {
		t.trips[i].LengthM = math.Inf(1)
	}
	queue := &sightQueue{}
	relax := func(from int, soFar Trip, sights []sight) {
		for _, s := range sights {
			if lengthM := soFar.LengthM + s.lengthM; lengthM < t.trips[s.corner].LengthM-1e-9 {
				t.trips[s.corner], t.previous[s.corner] = soFar, from
				t.trips[s.corner].addLeg(t.at(from), t.at(s.corner), s.lengthM)
				heap.Push(queue, sight{s.corner, lengthM})
			}
		}
	}
	root, _ := r.Place(t.root)
	relax(fromRoot, t.leadTrip, root.sights)
	for queue.Len() > 0 {
		if next := heap.Pop(queue).(sight); next.lengthM == t.trips[next.corner].LengthM {
			relax(next.corner, t.trips[next.corner], r.sights[next.corner])
		}
	}
	return t
}

// Trip measures the shortest route to a place. It fails if there is none.
func (t *Tree) Trip(to Place) (Trip, bool) {
	trip, _ := t.lastCorner(to)
	return trip, !math.IsInf(trip.LengthM, 1)
}

func (t *Tree) at(corner int) Point {
	if corner == fromRoot {
		return t.root
	}
	return t.router.corners[corner].at
}

func (t *Tree) lastCorner(to Place) (trip Trip, last int) {
	if t.router.Sees(t.root, to.Point) {
		trip = t.leadTrip
		trip.addLeg(t.root, to.Point, t.router.frame.TravelM(t.root, to.Point))
		return trip, fromRoot
	}
	best, leastM := sight{}, math.Inf(1)
	for _, s := range to.sights {
		if lengthM := t.trips[s.corner].LengthM + s.lengthM; lengthM < leastM-1e-9 {
			best, leastM = s, lengthM
		}
	}
	if math.IsInf(leastM, 1) {
		return Trip{LengthM: leastM}, 0
	}
	trip = t.trips[best.corner]
	trip.addLeg(t.at(best.corner), to.Point, best.lengthM)
	return trip, best.corner
}

// Route returns the waypoints of the shortest route: not its start, but its end.
func (t *Tree) Route(to Place) ([]Point, bool) {
	trip, last := t.lastCorner(to)
	if math.IsInf(trip.LengthM, 1) {
		return nil, false
	}
	backwards := []Point{to.Point}
	for c := last; c != fromRoot; c = t.previous[c] {
		backwards = append(backwards, t.router.corners[c].at)
	}
	slices.Reverse(backwards)
	return slices.Concat(t.lead, backwards), true
}

type sightQueue []sight

func (q sightQueue) Len() int           { return len(q) }
func (q sightQueue) Less(i, j int) bool { return q[i].lengthM < q[j].lengthM }
func (q sightQueue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *sightQueue) Push(s any)        { *q = append(*q, s.(sight)) }

func (q *sightQueue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
