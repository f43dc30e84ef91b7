package geo

import "math"

// Ring is a closed line; its last point joins its first.
type Ring []Point

// Polygon is an outer ring followed by its holes. The direction of a ring does not matter.
type Polygon []Ring

// edges leaves out those of no length, as from a repeated closing point.
func (r Ring) edges() []Segment {
	edges := make([]Segment, 0, len(r))
	for i, from := range r {
		if to := r[(i+1)%len(r)]; to != from {
			edges = append(edges, Segment{from, to})
		}
	}
	return edges
}

// LengthM returns the distance round the ring.
func (r Ring) LengthM() (metres float64) {
	for _, edge := range r.edges() {
		metres += edge.From.DistanceTo(edge.To)
	}
	return metres
}

// AreaM2 returns the enclosed area of a ring that does not cross itself.
func (r Ring) AreaM2() float64 {
	var twice float64
	for _, edge := range r.edges() {
		twice += edge.From.Sub(r[0]).Cross(edge.To.Sub(r[0]))
	}
	return math.Abs(twice) / 2
}

// SelfCrossing returns a point where two edges cross, if there is one.
func (r Ring) SelfCrossing() (at Point, found bool) {
	index := newSegmentIndex(r.edges())
	for _, edge := range index.segments {
		if index.anyNear(edge, 0, func(j int) bool {
			share, ok := edge.meets(index.segments[j])
			at = edge.From.Towards(edge.To, share)
			return ok && share > 1e-6 && share < 1-1e-6
		}) {
			return at, true
		}
	}
	return Point{}, false
}

// Shape is the union of some polygons, indexed for fast tests.
type Shape struct {
	polygons []Polygon
	bounds   Bounds
	// bands lists, for each horizontal strip, the edges that enter it, in order of polygon.
	bands [][]ownedEdge
}

type ownedEdge struct {
	Segment
	polygon int
}

// NewShape indexes the polygons, which may touch or overlap.
func NewShape(polygons ...Polygon) *Shape {
	s := &Shape{polygons: polygons, bounds: BoundsOf()}
	var edges []ownedEdge
	var climbM float64
	for i, polygon := range polygons {
		for _, ring := range polygon {
			s.bounds = s.bounds.Extend(ring...)
			for _, edge := range ring.edges() {
				edges = append(edges, ownedEdge{edge, i})
				climbM += math.Abs(edge.To.Y - edge.From.Y)
			}
		}
	}
	// As many bands as keep the index within a few entries an edge, however spiky the outline.
	bands := 1
	if climbM > 0 {
		bands += int(2 * float64(len(edges)) * s.bounds.Span().Y / climbM)
	}
	s.bands = make([][]ownedEdge, min(bands, len(edges)+1))
	for _, edge := range edges {
		for band := s.band(min(edge.From.Y, edge.To.Y)); band <= s.band(max(edge.From.Y, edge.To.Y)); band++ {
			s.bands[band] = append(s.bands[band], edge)
		}
	}
	return s
}

func (s *Shape) band(y float64) int {
	return clampIndex((y-s.bounds.Min.Y)/s.bounds.Span().Y*float64(len(s.bands)), len(s.bands))
}

// Contains reports whether p is in some polygon and in none of that polygon's holes.
func (s *Shape) Contains(p Point) bool {
	if !s.bounds.Contains(p) {
		return false
	}
	inside, polygon := false, 0
	for _, edge := range s.bands[s.band(p.Y)] {
		if edge.polygon != polygon {
			if inside {
				return true
			}
			polygon = edge.polygon
		}
		a, b := edge.From, edge.To
		if (a.Y > p.Y) != (b.Y > p.Y) && p.X < a.X+(p.Y-a.Y)/(b.Y-a.Y)*(b.X-a.X) {
			inside = !inside
		}
	}
	return inside
}

// rings returns the edges of every ring, ring by ring.
func (s *Shape) rings() [][]Segment {
	var rings [][]Segment
	for _, polygon := range s.polygons {
		for _, ring := range polygon {
			rings = append(rings, ring.edges())
		}
	}
	return rings
}
