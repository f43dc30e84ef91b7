package geo

import (
	"math"

	"github.com/paulmach/orb"
	orbgeo "github.com/paulmach/orb/geo"
)

const (
	// earthRadiusM is the radius in Definition 1 of Tiwari, Jeong and Chong (2018).
	earthRadiusM    = 6_371_000
	metresPerDegree = earthRadiusM * math.Pi / 180
	// orb measures on the equatorial radius.
	metresPerOrbMetre = earthRadiusM / orb.EarthRadius
)

// LonLat is a place on Earth in degrees.
type LonLat struct {
	Lon float64 `json:"lon"`
	Lat float64 `json:"lat"`
}

// Valid reports whether the numbers can be degrees at all.
func (l LonLat) Valid() bool { return math.Abs(l.Lon) <= 360 && math.Abs(l.Lat) <= 90 }

// Frame ties the local plane to Earth by an equirectangular projection, so north is up everywhere
// and a straight line in GeoJSON stays straight.
type Frame struct {
	// Degrees says that users give and get longitude and latitude, not local metres.
	Degrees bool `json:"degrees"`
	// Origin is the place on Earth of the local point OriginAt.
	Origin   LonLat `json:"origin"`
	OriginAt Point  `json:"origin_at,omitzero"`
}

// FrameAround returns a frame in degrees centred on points given as [lon, lat], which may lie
// either side of the antimeridian.
func FrameAround(lonLats []Point) Frame {
	first := lonLats[0]
	bounds := BoundsOf()
	for _, p := range lonLats {
		bounds = bounds.Extend(Point{first.X + wrapDegrees(p.X-first.X), p.Y})
	}
	centre := bounds.Centre()
	return Frame{Degrees: true, Origin: LonLat{wrapDegrees(centre.X), centre.Y}}
}

func wrapDegrees(degrees float64) float64 {
	if math.Abs(degrees) <= 180 {
		return degrees
	}
	return math.Remainder(degrees, 360)
}

func (f Frame) metresPerDegreeEast() float64 {
	return metresPerDegree * math.Cos(f.Origin.Lat*math.Pi/180)
}

// Project returns the local point of a place on Earth.
func (f Frame) Project(place LonLat) Point {
	return f.OriginAt.Add(Point{
		wrapDegrees(place.Lon-f.Origin.Lon) * f.metresPerDegreeEast(),
		(place.Lat - f.Origin.Lat) * metresPerDegree,
	})
}

// Unproject is the inverse of Project.
func (f Frame) Unproject(p Point) LonLat {
	p = p.Sub(f.OriginAt)
	return LonLat{wrapDegrees(f.Origin.Lon + p.X/f.metresPerDegreeEast()), f.Origin.Lat + p.Y/metresPerDegree}
}

// FromUser converts a point as users write it, [lon, lat] or metres, to the local plane.
func (f Frame) FromUser(p Point) Point {
	if f.Degrees {
		return f.Project(LonLat{p.X, p.Y})
	}
	return p
}

// AllFromUser applies FromUser to each point.
func (f Frame) AllFromUser(points []Point) []Point {
	local := make([]Point, len(points))
	for i, p := range points {
		local[i] = f.FromUser(p)
	}
	return local
}

// ToUser is the inverse of FromUser.
func (f Frame) ToUser(p Point) Point {
	if f.Degrees {
		place := f.Unproject(p)
		return Point{place.Lon, place.Lat}
	}
	return p
}

// TravelM returns the length of a straight leg: by haversine in a frame in degrees.
func (f Frame) TravelM(from, to Point) float64 {
	if f.Degrees {
		return orbgeo.DistanceHaversine(f.orbPoint(from), f.orbPoint(to)) * metresPerOrbMetre
	}
	return from.DistanceTo(to)
}

// Advance returns where a traveller stands after some metres of the leg that TravelM measures.
func (f Frame) Advance(from, to Point, metres float64) Point {
	lengthM := f.TravelM(from, to)
	switch {
	case metres >= lengthM:
		return to
	case !f.Degrees:
		return from.Towards(to, metres/lengthM)
	}
	start := f.orbPoint(from)
	reached := orbgeo.PointAtBearingAndDistance(start, orbgeo.Bearing(start, f.orbPoint(to)), metres/metresPerOrbMetre)
	return f.Project(LonLat{reached.Lon(), reached.Lat()})
}

// Circle returns a polygon that encloses a circle on the ground, so that keeping out of one keeps
// out of both.
func (f Frame) Circle(centre Point, radiusM float64) Polygon {
	const sides = 32
	// Away from the origin's latitude, a metre on the ground is not a metre east in the plane.
	stretch := 1 / f.TravelM(centre, centre.Add(Point{X: 1}))
	ring := make(Ring, sides)
	for i := range ring {
		spoke := Polar(radiusM/math.Cos(math.Pi/sides), 2*math.Pi*float64(i)/sides)
		ring[i] = centre.Add(Point{spoke.X * stretch, spoke.Y})
	}
	return Polygon{ring}
}

func (f Frame) orbPoint(p Point) orb.Point {
	place := f.Unproject(p)
	return orb.Point{place.Lon, place.Lat}
}
