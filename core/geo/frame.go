package geo

import (
	"math"

	"github.com/paulmach/orb"
	orbgeo "github.com/paulmach/orb/geo"
)

const (
	// EarthRadiusM is the radius in Definition 1 of Tiwari, Jeong and Chong (2018).
	EarthRadiusM    = 6_371_000
	metresPerDegree = EarthRadiusM * math.Pi / 180
	// orb measures on the equatorial radius.
	metresPerOrbMetre = EarthRadiusM / orb.EarthRadius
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

// Advance returns where a traveller stands after some metres of a leg. It keeps to the straight
// line in the plane, which is the one that routes are checked along.
func (f Frame) Advance(from, to Point, metres float64) Point {
	leftM := f.TravelM(from, to) - metres
	if leftM <= 0 {
		return to
	}
	// Over a continent, equal shares of that line are not equal distances, but near enough for
	// the secant method to need only a few steps.
	share, overM, slope := 0.0, metres, -(leftM + metres)
	for range 50 {
		next := min(max(share-overM/slope, 0), 1)
		if math.Abs(overM) < 1e-7 || math.Abs(next-share) < 1e-14 {
			break
		}
		nextOverM := f.TravelM(from.Towards(to, next), to) - leftM
		if secant := (nextOverM - overM) / (next - share); secant < 0 {
			slope = secant
		}
		share, overM = next, nextOverM
	}
	return from.Towards(to, share)
}

// Ring returns points evenly spaced on a circle on the ground.
func (f Frame) Ring(centre Point, radiusM float64, sides int) Ring {
	ring := make(Ring, sides)
	for i := range ring {
		turn := float64(i) / float64(sides)
		if ring[i] = centre.Add(Polar(radiusM, 2*math.Pi*turn)); f.Degrees {
			place := orbgeo.PointAtBearingAndDistance(f.orbPoint(centre), 90-360*turn, radiusM/metresPerOrbMetre)
			ring[i] = f.Project(LonLat{place.Lon(), place.Lat()})
		}
	}
	return ring
}

// Circle returns a polygon that encloses a circle on the ground, so that keeping out of one keeps
// out of both.
func (f Frame) Circle(centre Point, radiusM float64, sides int) Polygon {
	// The projection bends the sides of a very large circle inwards.
	bulge := (1/math.Cos(math.Pi/float64(sides)) - 1) * (1 + 10*radiusM/EarthRadiusM)
	return Polygon{f.Ring(centre, radiusM*(1+bulge), sides)}
}

func (f Frame) orbPoint(p Point) orb.Point {
	place := f.Unproject(p)
	return orb.Point{place.Lon, place.Lat}
}
