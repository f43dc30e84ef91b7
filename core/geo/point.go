// Package geo is plane geometry in local metres: the projection from degrees, areas with holes and
// zones, grids, and shortest routes that keep clear of edges.
package geo

import "math"

// Point is a place, or a displacement, in metres east (X) and north (Y).
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Add returns p + q.
func (p Point) Add(q Point) Point { return Point{p.X + q.X, p.Y + q.Y} }

// Sub returns p − q.
func (p Point) Sub(q Point) Point { return Point{p.X - q.X, p.Y - q.Y} }

// Scale returns p times a factor.
func (p Point) Scale(factor float64) Point { return Point{p.X * factor, p.Y * factor} }

// Dot returns the scalar product.
func (p Point) Dot(q Point) float64 { return p.X*q.X + p.Y*q.Y }

// Cross is positive when q points to the left of p.
func (p Point) Cross(q Point) float64 { return p.X*q.Y - p.Y*q.X }

// Norm returns the length of p.
func (p Point) Norm() float64 { return math.Sqrt(p.Dot(p)) }

// DistanceTo returns the distance in the plane. Travel is charged by [Frame.TravelM].
func (p Point) DistanceTo(q Point) float64 { return q.Sub(p).Norm() }

// Towards returns the point a share of the way from p to q.
func (p Point) Towards(q Point, share float64) Point { return p.Add(q.Sub(p).Scale(share)) }

// Angle returns the direction of p in radians, anticlockwise from east.
func (p Point) Angle() float64 { return math.Atan2(p.Y, p.X) }

// Polar returns the displacement of a length at an angle, anticlockwise from east.
func Polar(lengthM, radians float64) Point {
	sin, cos := math.Sincos(radians)
	return Point{lengthM * cos, lengthM * sin}
}

// Unit returns p scaled to length 1, or zero for zero.
func (p Point) Unit() Point {
	if norm := p.Norm(); norm > 0 {
		return p.Scale(1 / norm)
	}
	return p
}

func (p Point) left() Point { return Point{-p.Y, p.X} }

// Bounds is an upright rectangle.
type Bounds struct {
	Min Point `json:"min"`
	Max Point `json:"max"`
}

// BoundsOf returns the least rectangle that holds the points. Without points it is empty.
func BoundsOf(points ...Point) Bounds {
	inf := math.Inf(1)
	return Bounds{Point{inf, inf}, Point{-inf, -inf}}.Extend(points...)
}

// Extend grows the rectangle to hold the points.
func (b Bounds) Extend(points ...Point) Bounds {
	for _, p := range points {
		b.Min = Point{min(b.Min.X, p.X), min(b.Min.Y, p.Y)}
		b.Max = Point{max(b.Max.X, p.X), max(b.Max.Y, p.Y)}
	}
	return b
}

// Pad moves every side outwards.
func (b Bounds) Pad(metres float64) Bounds {
	return Bounds{b.Min.Sub(Point{metres, metres}), b.Max.Add(Point{metres, metres})}
}

// Overlap returns the rectangle common to both, which may be empty.
func (b Bounds) Overlap(other Bounds) Bounds {
	return Bounds{
		Point{max(b.Min.X, other.Min.X), max(b.Min.Y, other.Min.Y)},
		Point{min(b.Max.X, other.Max.X), min(b.Max.Y, other.Max.Y)},
	}
}

// Empty reports whether the rectangle holds no point at all.
func (b Bounds) Empty() bool { return !(b.Min.X <= b.Max.X && b.Min.Y <= b.Max.Y) }

// Contains includes the sides.
func (b Bounds) Contains(p Point) bool {
	return p.X >= b.Min.X && p.X <= b.Max.X && p.Y >= b.Min.Y && p.Y <= b.Max.Y
}

// Span returns the width and height.
func (b Bounds) Span() Point { return b.Max.Sub(b.Min) }

// SizeM returns the longer side: the one figure that priors and costs are scaled by.
func (b Bounds) SizeM() float64 { return max(b.Span().X, b.Span().Y) }

// Centre returns the middle.
func (b Bounds) Centre() Point { return b.Min.Towards(b.Max, 0.5) }

// Ring returns the four corners, anticlockwise.
func (b Bounds) Ring() Ring { return Ring{b.Min, {b.Max.X, b.Min.Y}, b.Max, {b.Min.X, b.Max.Y}} }
