package tour

import "fieldfuse/core/geo"

// Sites is a fixed set of places: a lattice over the area, or the stations.
type Sites struct {
	At []geo.Point
	*geo.Neighbours
	// AreaM2 is the ground that they stand for. Stations are all the map there is.
	AreaM2   float64
	Stations bool
	// close holds, once asked for, the nearest others to each.
	close [][]int32
}

// closeSites are as many as lie within about four steps on a lattice.
const closeSites = 48

// NewSites indexes some places.
func NewSites(at []geo.Point, stations bool) *Sites {
	s := &Sites{At: at, Neighbours: geo.NewNeighbours(at), Stations: stations, close: make([][]int32, len(at))}
	probes := geo.Thin(at, 32)
	for _, p := range probes {
		near := s.Near(nil, p, 3)
		s.AreaM2 += near[len(near)-1].SquareM2 * float64(len(at)) / float64(len(probes))
	}
	s.AreaM2 = max(s.AreaM2, 1e-6)
	return s
}

func (s *Sites) closeTo(site int32) []int32 {
	if s.close[site] == nil {
		var buffer [closeSites + 1]geo.Neighbour
		s.close[site] = make([]int32, 0, closeSites)
		for _, near := range s.Near(buffer[:], s.At[site], closeSites+1)[1:] {
			s.close[site] = append(s.close[site], int32(near.Index))
		}
	}
	return s.close[site]
}

// Roads remembers the ways between sites, for one kind of robot. One goroutine at a time may use it.
type Roads struct {
	*geo.Router
	frame geo.Frame
	// places holds nil for a site that is not clear.
	places []*geo.Place
	// ways holds a row for each site that has been asked about, with no legs where nothing is known yet.
	ways [][]Way
}

// NewRoads takes the sites as the router has prepared them.
func NewRoads(router *geo.Router, frame geo.Frame, places []*geo.Place) *Roads {
	return &Roads{router, frame, places, make([][]Way, len(places))}
}

// Between returns the shortest way from one site to another.
func (r *Roads) Between(from, to int32) Way {
	if row := r.ways[from]; row != nil && row[to].Legs != 0 {
		return row[to]
	}
	return r.find(from, to)
}

func (r *Roads) find(from, to int32) Way {
	if r.ways[from] == nil {
		r.ways[from] = make([]Way, len(r.places))
	}
	row, a, b := r.ways[from], r.places[from], r.places[to]
	switch {
	case a == nil || b == nil:
		return NoWay
	case r.ways[to] != nil && r.ways[to][from].Legs != 0:
		row[to] = r.ways[to][from]
	case r.Sees(a.Point, b.Point):
		row[to] = Way{float32(r.frame.TravelM(a.Point, b.Point)), 1}
	default:
		// One search serves the whole row.
		routes := r.From(*a)
		for site, place := range r.places {
			if place != nil && row[site].Legs == 0 {
				trip, _ := routes.Trip(*place)
				row[site] = Way{float32(trip.LengthM), int32(max(trip.Legs, 1))}
			}
		}
	}
	return row[to]
}

// through returns the waypoints of a route by some stops. A leg from or to a home ashore is straight.
func (r *Roads) through(from geo.Point, stops []geo.Point) (waypoints []geo.Point) {
	for _, to := range stops {
		route := []geo.Point{to}
		if !r.Sees(from, to) && r.Clear(from) {
			if end, ok := r.Place(to); ok {
				route, _ = r.From(geo.Place{Point: from}).Route(end)
			}
		}
		waypoints, from = append(waypoints, route...), to
	}
	return waypoints
}
