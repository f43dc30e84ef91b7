package geo

import "math"

// Segment is the straight line between two points.
type Segment struct{ From, To Point }

// Nearest returns the point of the segment that is closest to p.
func (s Segment) Nearest(p Point) Point {
	along := s.To.Sub(s.From)
	lengthSquared := along.Dot(along)
	if lengthSquared == 0 {
		return s.From
	}
	return s.From.Towards(s.To, min(max(p.Sub(s.From).Dot(along)/lengthSquared, 0), 1))
}

// DistanceTo returns the distance from the segment to a point.
func (s Segment) DistanceTo(p Point) float64 { return s.Nearest(p).DistanceTo(p) }

// meets returns how far along s, from 0 to 1, it crosses or touches other. Parallel segments
// never meet.
func (s Segment) meets(other Segment) (share float64, ok bool) {
	const slack = 1e-9 // so that rounding cannot hide a touch at an end
	along, otherAlong, offset := s.To.Sub(s.From), other.To.Sub(other.From), other.From.Sub(s.From)
	denominator := along.Cross(otherAlong)
	if denominator*denominator <= 1e-24*along.Dot(along)*otherAlong.Dot(otherAlong) {
		return 0, false
	}
	share, otherShare := offset.Cross(otherAlong)/denominator, offset.Cross(along)/denominator
	return min(max(share, 0), 1), share >= -slack && share <= 1+slack && otherShare >= -slack && otherShare <= 1+slack
}

// within reports whether the segments come closer than a distance.
func (s Segment) within(other Segment, metres float64) bool {
	// Most pairs end here: other lies well to one side of the line through s.
	along := s.To.Sub(s.From)
	from, to := along.Cross(other.From.Sub(s.From)), along.Cross(other.To.Sub(s.From))
	if from*to > 0 && min(from*from, to*to) >= metres*metres*along.Dot(along) {
		return false
	}
	if _, ok := s.meets(other); ok {
		return true
	}
	return min(s.DistanceTo(other.From), s.DistanceTo(other.To), other.DistanceTo(s.From), other.DistanceTo(s.To)) < metres
}

// segmentIndex finds the segments near a line without looking at all of them.
type segmentIndex struct {
	segments []Segment
	grid     Grid
	cells    [][]int32
}

func newSegmentIndex(segments []Segment) *segmentIndex {
	index := &segmentIndex{segments: segments}
	if len(segments) == 0 {
		return index
	}
	bounds := BoundsOf()
	for _, s := range segments {
		bounds = bounds.Extend(s.From, s.To)
	}
	bounds = bounds.Pad(1)
	index.grid = GridOver(bounds, bounds.SizeM()/math.Ceil(math.Sqrt(float64(len(segments)))))
	index.cells = make([][]int32, index.grid.Len())
	for i, s := range segments {
		index.anyCell(s, 0, func(cell int) bool {
			index.cells[cell] = append(index.cells[cell], int32(i))
			return false
		})
	}
	return index
}

// anyCell visits every cell within reach of s until visit returns true.
func (x *segmentIndex) anyCell(s Segment, reachM float64, visit func(cell int) bool) bool {
	if len(x.cells) == 0 {
		return false
	}
	reachM += x.grid.Cell.X * 1e-6
	low, high := s.From, s.To
	if low.Y > high.Y {
		low, high = high, low
	}
	_, firstRow := x.grid.Locate(Point{low.X, low.Y - reachM})
	_, lastRow := x.grid.Locate(Point{high.X, high.Y + reachM})
	for row := firstRow; row <= lastRow; row++ {
		enter, leave := low.X, high.X
		if rise := high.Y - low.Y; rise > 0 {
			bottom := x.grid.Origin.Y + float64(row)*x.grid.Cell.Y
			enter = low.Towards(high, min(max((bottom-reachM-low.Y)/rise, 0), 1)).X
			leave = low.Towards(high, min(max((bottom+x.grid.Cell.Y+reachM-low.Y)/rise, 0), 1)).X
		}
		firstCol, _ := x.grid.Locate(Point{min(enter, leave) - reachM, low.Y})
		lastCol, _ := x.grid.Locate(Point{max(enter, leave) + reachM, low.Y})
		for col := firstCol; col <= lastCol; col++ {
			if visit(row*x.grid.Cols + col) {
				return true
			}
		}
	}
	return false
}

// anyNear offers each segment that may be within reach of s, some more than once, until test
// returns true.
func (x *segmentIndex) anyNear(s Segment, reachM float64, test func(i int) bool) bool {
	return x.anyCell(s, reachM, func(cell int) bool {
		for _, i := range x.cells[cell] {
			if test(int(i)) {
				return true
			}
		}
		return false
	})
}

// anyWithin reports whether some segment comes closer to s than a distance.
func (x *segmentIndex) anyWithin(s Segment, metres float64) bool {
	return x.anyNear(s, metres, func(i int) bool { return s.within(x.segments[i], metres) })
}

// distanceTo returns the distance from p to the nearest segment, or limitM if that is less.
func (x *segmentIndex) distanceTo(p Point, limitM float64) float64 {
	x.anyNear(Segment{p, p}, limitM, func(i int) bool {
		limitM = min(limitM, x.segments[i].DistanceTo(p))
		return false
	})
	return limitM
}
