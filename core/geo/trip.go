package geo

import "math"

// Headings is how many directions a trip is split into, so that wind can be priced.
const Headings = 12

// HeadingOf returns the number of a displacement's direction: 0 for east, rising anticlockwise.
func HeadingOf(displacement Point) int {
	return int(math.Round(displacement.Angle()/(2*math.Pi)*Headings)+Headings) % Headings
}

// Trip is the size of a route.
type Trip struct {
	LengthM float64 `json:"length_m"`
	// Legs counts the straight stretches; a robot loses a little time at the end of each.
	Legs int `json:"legs"`
	// ByHeadingM splits the length by direction.
	ByHeadingM [Headings]float32 `json:"by_heading_m"`
}

func (t *Trip) addLeg(from, to Point, lengthM float64) {
	t.LengthM += lengthM
	t.Legs++
	t.ByHeadingM[HeadingOf(to.Sub(from))] += float32(lengthM)
}

// Reversed returns the same trip, the other way.
func (t Trip) Reversed() Trip {
	back := t
	for heading, metres := range t.ByHeadingM {
		back.ByHeadingM[(heading+Headings/2)%Headings] = metres
	}
	return back
}

// TripAlong measures a route from a point through waypoints.
func (f Frame) TripAlong(from Point, waypoints []Point) (trip Trip) {
	for _, to := range waypoints {
		trip.addLeg(from, to, f.TravelM(from, to))
		from = to
	}
	return trip
}
