package mission

import (
	"fieldfuse/core/geo"
	"fieldfuse/profiles"
)

// Itinerary is a robot's tour as it will be travelled: round zones and shores, and home.
type Itinerary struct {
	// Path starts where the robot will next be free. It is empty for a robot with no tour.
	Path []geo.Point
	// Stops holds the indices in Path of the tour's goals.
	Stops []int
}

// Itinerary leaves out the stops that the robot can no longer get to, as the robot will.
func (b *Books) Itinerary(robot int) Itinerary {
	r := &b.Robots[robot]
	base, err := b.Base(robot)
	if err != nil || len(r.Tour) == 0 || !r.Working() && r.DueTS == 0 || r.Parked != nil {
		return Itinerary{}
	}
	it := Itinerary{Path: []geo.Point{b.TourStart(robot)}}
	for _, stop := range r.Tour {
		if route, ok := routeBetween(base, it.Path[len(it.Path)-1], stop); ok {
			it.Path = append(it.Path, route...)
			it.Stops = append(it.Stops, len(it.Path)-1)
		}
	}
	home, _ := base.RouteHome(it.Path[len(it.Path)-1])
	it.Path = append(it.Path, home...)
	return it
}

// TourStart returns where a robot's tour begins. That of a robot left to its agent is as it was briefed.
func (b *Books) TourStart(robot int) geo.Point {
	switch r := &b.Robots[robot]; {
	case r.DueTS > 0:
		return r.Home
	case r.Goal != nil:
		return r.Goal.At
	default:
		return r.At
	}
}

func routeBetween(base *geo.Base, from, to geo.Point) ([]geo.Point, bool) {
	if base.Clear(from) && base.Sees(from, to) {
		return []geo.Point{to}, true
	}
	place, isClear := base.Place(to)
	routes, canLeave := base.RoutesFrom(from)
	if !isClear || !canLeave {
		return nil, false
	}
	return routes.Route(place)
}

// Price returns what an itinerary is expected to take, with launch and landing.
func (b *Books) Price(robot int, it Itinerary) profiles.Amounts {
	if len(it.Path) == 0 {
		return profiles.Amounts{}
	}
	r, tariff, rates := &b.Robots[robot], b.Tariff(robot), b.Rates(robot)
	trip, stops := b.Profile.Frame.TripAlong(it.Path[0], it.Path[1:]), float64(len(it.Stops))
	cost := tariff.time(tariff.launchS() + trip.LengthM*rates.PerMS + float64(trip.Legs)*rates.PerLegS + stops*rates.PerStopS).Plus(tariff.goingHome(geo.Trip{}))
	if cost.M, cost.Samples = trip.LengthM, stops; r.SampleEveryM > 0 {
		cost.Samples = min(float64(int(trip.LengthM/r.SampleEveryM)), r.Usable().Samples)
	}
	return cost
}

// Planned reports whether there are tours, and nothing has changed since they were made.
func (b *Books) Planned() bool { return b.Tours != nil && b.Tours.Premises == b.Premises }
