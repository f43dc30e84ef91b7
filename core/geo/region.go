package geo

import (
	"math"
	"slices"
)

// Region is the ground inside every one of some shapes and outside all of some others. With no
// shape to be inside, it has no outer edge.
type Region struct {
	Inside  []*Shape
	Outside []*Shape
}

// Contains reports whether p is in the region.
func (r Region) Contains(p Point) bool {
	for _, shape := range r.Inside {
		if !shape.Contains(p) {
			return false
		}
	}
	return !r.Excludes(p)
}

// Excludes reports whether p is in one of the shapes to stay out of.
func (r Region) Excludes(p Point) bool {
	return slices.ContainsFunc(r.Outside, func(shape *Shape) bool { return shape.Contains(p) })
}

// Wall is a stretch of a region's boundary, with the region on its left.
type Wall []Point

// Walls returns the boundary. Edges that do not separate the region from the rest, such as one
// between adjoining polygons or that of a zone on land, are left out.
func (r Region) Walls() []Wall {
	var rings [][]Segment
	for _, shape := range slices.Concat(r.Inside, r.Outside) {
		rings = append(rings, shape.rings()...)
	}
	index := newSegmentIndex(slices.Concat(rings...))
	var walls []Wall
	first := 0
	for _, ring := range rings {
		for _, stretch := range cutAtMeetings(index, first, len(ring)) {
			left, right := r.sidesOf(stretch)
			if right {
				slices.Reverse(stretch)
			}
			if left != right {
				walls = append(walls, stretch)
			}
		}
		first += len(ring)
	}
	return walls
}

// cutAtMeetings splits one ring of the index wherever another edge meets it. What lies either
// side of the ring can change only there.
func cutAtMeetings(index *segmentIndex, first, count int) []Wall {
	var stretches []Wall
	var current Wall
	extend := func(p Point) {
		if len(current) == 0 || current[len(current)-1].DistanceTo(p) > 1e-6 {
			current = append(current, p)
		}
	}
	cut := func() {
		if len(current) > 1 {
			stretches = append(stretches, current)
			current = Wall{current[len(current)-1]}
		}
	}
	for i := range count {
		edge := index.segments[first+i]
		var shares []float64
		index.anyNear(edge, 0, func(j int) bool {
			adjacent := j == first+(i+1)%count || j == first+(i+count-1)%count
			if share, ok := edge.meets(index.segments[j]); ok && !adjacent {
				shares = append(shares, share)
			}
			return false
		})
		slices.Sort(shares)
		extend(edge.From)
		for _, share := range shares {
			extend(edge.From.Towards(edge.To, share))
			cut()
		}
		extend(edge.To)
	}
	cut()
	return stretches
}

func (r Region) sidesOf(stretch Wall) (left, right bool) {
	var longest Segment
	for _, s := range stretch.segments() {
		if s.From.DistanceTo(s.To) > longest.From.DistanceTo(longest.To) {
			longest = s
		}
	}
	const probeM = 1e-5
	middle, aside := longest.From.Towards(longest.To, 0.5), longest.To.Sub(longest.From).Unit().left().Scale(probeM)
	return r.Contains(middle.Add(aside)), r.Contains(middle.Sub(aside))
}

func (w Wall) segments() []Segment {
	segments := make([]Segment, len(w)-1)
	for i := range segments {
		segments[i] = Segment{w[i], w[i+1]}
	}
	return segments
}

func segmentsOf(walls []Wall) []Segment {
	var segments []Segment
	for _, wall := range walls {
		segments = append(segments, wall.segments()...)
	}
	return segments
}

// Bounds returns the rectangle around the boundary. It is empty if the region is.
func (r Region) Bounds() Bounds { return BoundsOf(slices.Concat(r.Walls()...)...) }

// DistanceToWalls returns how far p is from the nearest wall.
func DistanceToWalls(walls []Wall, p Point) float64 {
	distanceM := math.Inf(1)
	for _, wall := range walls {
		for i := range wall[1:] {
			distanceM = min(distanceM, Segment{wall[i], wall[i+1]}.DistanceTo(p))
		}
	}
	return distanceM
}
