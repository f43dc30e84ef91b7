package planning

import (
	"cmp"
	"math"
	"slices"

	"fieldfuse/core/geo"
	"fieldfuse/core/parallel"
	"fieldfuse/core/partition"
	"fieldfuse/core/plan"
	"fieldfuse/core/tour"
	"fieldfuse/mission"
	"fieldfuse/profiles"
)

// Planning costs the same however fine the map is.
const (
	latticeSites = 1000
	tourSites    = 2000
	maxStations  = 2500
)

// lattice holds the candidate sites and remembers the routes to them.
type lattice struct {
	// The lattice was made for this ground, and this part of the area.
	ground *profiles.Ground
	frame  geo.Frame
	within geo.Bounds
	*tour.Sites
	roads map[*geo.Router]*tour.Roads
	// places holds, by router, each site prepared for routing, or nil where it is not clear.
	places map[*geo.Router][]*geo.Place
	// backs holds the trips home from each site, by base.
	backs map[*geo.Base][]geo.Trip
	// outs holds the trips from where each robot last was.
	outs map[int]tripsFrom
	// cell holds the sites of an agent's part.
	cell   []bool
	cellOf part
}

type tripsFrom struct {
	base  *geo.Base
	start geo.Point
	trips []geo.Trip
}

var noTrip = geo.Trip{LengthM: math.Inf(1)}

// inReach returns the part of the area that the team's budgets could take it to, so that robots
// of short range in a large area still have fine choices.
func inReach(s *mission.State) geo.Bounds {
	reach := geo.BoundsOf()
	for i := range s.Robots {
		r := &s.Robots[i]
		around := geo.BoundsOf(r.Home).Pad(min(r.LifeS()*r.SpeedMps/2, cmp.Or(r.RangeM, math.Inf(1))))
		reach = reach.Extend(around.Min, around.Max)
	}
	if reach = reach.Overlap(s.Profile.Area.Bounds); len(s.Profile.Area.Stations) > 0 || !(min(reach.Span().X, reach.Span().Y) > 0) {
		return s.Profile.Area.Bounds
	}
	return reach
}

func newLattice(s *mission.State, within geo.Bounds) *lattice {
	profile := s.Profile
	l := &lattice{
		ground: s.Ground, within: within, roads: map[*geo.Router]*tour.Roads{}, frame: profile.Frame,
		places: map[*geo.Router][]*geo.Place{}, backs: map[*geo.Base][]geo.Trip{}, outs: map[int]tripsFrom{},
	}
	sites, count := geo.Thin(profile.Area.Stations, maxStations), latticeSites
	if plan.FollowsTours(profile.Plan.Planner) {
		count = tourSites
	}
	if len(sites) == 0 {
		sites = spread(within, count, func(p geo.Point) bool {
			for _, robot := range profile.Robots {
				if profile.Ground.Router(robot.Kind).Clear(p) {
					return true
				}
			}
			return false
		})
	}
	l.Sites = tour.NewSites(sites, len(profile.Area.Stations) > 0)
	return l
}

// spread returns about a number of evenly spaced points that keep accepts. The spacing shrinks
// to suit an area that fills little of its bounds.
func spread(bounds geo.Bounds, count int, keep func(geo.Point) bool) []geo.Point {
	const maxCells = 500 * latticeSites
	span := bounds.Span()
	for cells := float64(count); ; {
		grid := geo.GridOver(bounds, math.Sqrt(span.X*span.Y/cells))
		grid.Cell = geo.Point{X: span.X / float64(grid.Cols), Y: span.Y / float64(grid.Rows)}
		sites := grid.Centres(keep)
		if len(sites) == 0 && cells >= maxCells {
			return []geo.Point{bounds.Centre()}
		}
		if len(sites) >= count*3/4 || cells >= maxCells {
			return geo.Thin(sites, maxStations)
		}
		cells = min(cells*min(float64(count)/float64(len(sites)+1), 10), maxCells)
	}
}

func (l *lattice) placesFor(router *geo.Router) []*geo.Place {
	if l.places[router] == nil {
		places := make([]*geo.Place, len(l.At))
		parallel.Chunks(len(places), 64, func(from, to int) {
			for site := from; site < to; site++ {
				if place, ok := router.Place(l.At[site]); ok {
					places[site] = &place
				}
			}
		})
		l.places[router] = places
	}
	return l.places[router]
}

// roadsFor leaves out a robot's range, which is round and so seldom bends a route.
func (l *lattice) roadsFor(kind profiles.Kind) *tour.Roads {
	router := l.ground.Router(kind)
	if l.roads[router] == nil {
		l.roads[router] = tour.NewRoads(router, l.frame, l.placesFor(router))
	}
	return l.roads[router]
}

// terrain takes the pooled mean at the sites, or nil if nothing is known yet.
func (l *lattice) terrain(s *mission.State, mean []float64) partition.Terrain {
	terrain := partition.Terrain{InZones: s.Ground.InZones}
	if mean != nil {
		terrain.Predict = func(place geo.Point) float64 { return mean[l.Nearest(place)] }
	}
	return terrain
}

func (l *lattice) trips(base *geo.Base, measure func(geo.Place) (geo.Trip, bool)) []geo.Trip {
	trips := make([]geo.Trip, len(l.At))
	for site, place := range l.placesFor(base.Router) {
		if trips[site] = noTrip; place != nil {
			if trip, ok := measure(*place); ok {
				trips[site] = trip
			}
		}
	}
	return trips
}

func (l *lattice) tripsBack(base *geo.Base) []geo.Trip {
	if l.backs[base] == nil {
		l.backs[base] = l.trips(base, base.TripHome)
	}
	return l.backs[base]
}

func (l *lattice) tripsFrom(base *geo.Base, start geo.Point) []geo.Trip {
	if routes, ok := base.RoutesFrom(start); ok {
		return l.trips(base, routes.Trip)
	}
	return slices.Repeat([]geo.Trip{noTrip}, len(l.At))
}

func (l *lattice) tripsOut(robot int, base *geo.Base, start geo.Point) []geo.Trip {
	if known := l.outs[robot]; known.base != base || known.start != start {
		l.outs[robot] = tripsFrom{base, start, l.tripsFrom(base, start)}
	}
	return l.outs[robot].trips
}
