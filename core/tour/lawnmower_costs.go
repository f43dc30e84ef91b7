package tour

import (
	"cmp"
	"math"
	"slices"

	"fieldfuse/core/geo"
)

// landmarks is how many sites' routes to all the others are measured.
const landmarks = 12

// ground estimates routes for one kind of robot, since a search would wait too long for real ones.
type ground struct {
	*Roads
	sites *Sites
	edges []geo.Segment
	// toLandmarksM is nil where every way is straight.
	toLandmarksM [][landmarks]float32
	// measured remembers real routes round corners.
	measured map[geo.Segment]Way
}

func newGround(roads *Roads, sites *Sites) *ground {
	g := &ground{Roads: roads, sites: sites, measured: map[geo.Segment]Way{}}
	for _, wall := range roads.Region().Walls() {
		for i := 1; i < len(wall) && !sites.Stations; i++ {
			g.edges = append(g.edges, geo.Segment{From: wall[i-1], To: wall[i]})
		}
	}
	// Each landmark is the site farthest from those before it, which puts them at the ends of bays.
	table, nearestM := make([][landmarks]float32, len(sites.At)), slices.Repeat([]float32{NoWay.LengthM}, len(sites.At))
	for mark := range landmarks {
		for site, place := range roads.places {
			if place == nil {
				nearestM[site] = -1
			}
		}
		from := slices.Index(nearestM, slices.Max(nearestM))
		for site := range table {
			way := roads.Between(int32(from), int32(site))
			if nearestM[site] = min(nearestM[site], way.LengthM); way.Exists() {
				table[site][mark] = way.LengthM
			}
			if way.Exists() && way.Legs > 1 {
				g.toLandmarksM = table
			}
		}
	}
	return g
}

// aboutM estimates the route between two stops. By the triangle inequality, it is at least the
// difference of their distances from any landmark.
func (g *ground) aboutM(a, b stop) float64 {
	straightM := a.DistanceTo(b.Point)
	if g.toLandmarksM == nil || g.places[a.site] == nil || g.places[b.site] == nil {
		return straightM
	}
	var leastM float32
	ours, theirs := &g.toLandmarksM[a.site], &g.toLandmarksM[b.site]
	for mark := range landmarks {
		if apartM := ours[mark] - theirs[mark]; apartM > leastM {
			leastM = apartM
		} else if -apartM > leastM {
			leastM = -apartM
		}
	}
	return straightM + max(float64(leastM)-g.sites.At[a.site].DistanceTo(g.sites.At[b.site]), 0)
}

// way returns the real route between two points.
func (g *ground) way(from, to geo.Point) Way {
	if g.Sees(from, to) {
		return Way{float32(g.frame.TravelM(from, to)), 1}
	}
	leg := geo.Segment{From: from, To: to}
	if _, known := g.measured[leg]; !known {
		g.measured[leg] = NoWay
		start, isClear := g.Place(from)
		if end, isClearToo := g.Place(to); isClear && isClearToo {
			trip, _ := g.From(start).Trip(end)
			g.measured[leg] = WayOf(trip)
		}
	}
	return g.measured[leg]
}

// mower is a robot with what it takes to price its lanes.
type mower struct {
	*Robot
	ground *ground
	kind   int
	// reaches says which sites it could take, if it took no other.
	reaches []bool
	// outM and backM are how much longer than straight its ways to and from each site are.
	outM, backM []float64
	// rangeM is the farthest that it is known to be allowed from home.
	rangeM float64
	// base and fromStart are nil if it has no way home.
	base      *geo.Base
	fromStart *geo.Tree
}

func newMower(p *Problem, r int, g *ground, kind int) mower {
	m := mower{Robot: &p.Robots[r], ground: g, kind: kind, reaches: make([]bool, len(p.Sites.At))}
	if base, ok := g.Base(m.Home); ok {
		if routes, ok := base.RoutesFrom(m.Start); ok {
			m.base, m.fromStart = base, routes
		}
	}
	for site, at := range p.Sites.At {
		m.reaches[site] = m.base != nil && !p.Closed[site] && m.Reaches(site)
		m.outM = append(m.outM, float64(m.Out[site].LengthM)-m.Start.DistanceTo(at))
		m.backM = append(m.backM, float64(m.Back[site].LengthM)-m.Home.DistanceTo(at))
		if m.Back[site].Exists() {
			m.rangeM = max(m.rangeM, m.Home.DistanceTo(at))
		}
	}
	return m
}

func (m *mower) mayTake(s stop) bool {
	return m.reaches[s.site] && s.kinds>>m.kind&1 == 1 && m.Home.DistanceTo(s.Point) <= m.rangeM
}

// load returns the share of its tightest budget that a use takes.
func (m *mower) load(u Use) float64 {
	const least = 1e-9
	return max(m.Seconds(u)/max(m.LeftS, least), u.LengthM/max(m.LeftM, least), m.Samples(u)/max(m.LeftSamples, least), least)
}

func (m *mower) aboutOutM(s stop) float64  { return m.Start.DistanceTo(s.Point) + m.outM[s.site] }
func (m *mower) aboutBackM(s stop) float64 { return m.Home.DistanceTo(s.Point) + m.backM[s.site] }

// onward adds the step from one stop to the next. A robot that samples on the move halts only to turn.
func (m *mower) onward(u Use, from, to stop) Use {
	switch {
	case m.EveryM == 0 || m.ground.sites.Stations:
		u.Legs++
	case !from.adjoins(to):
		u.Legs += 2
	}
	return Use{u.LengthM + m.ground.aboutM(from, to), u.Legs, u.Stops + 1}
}

// roundTrip adds, to the steps between two stops, the first of them and the ways there and home.
func (m *mower) roundTrip(steps Use, first, last stop) Use {
	return Use{steps.LengthM + m.aboutOutM(first) + m.aboutBackM(last), steps.Legs + 2, steps.Stops + 1}
}

// about estimates what some runs take, without their extra stops.
func (m *mower) about(runs []run) (u Use) {
	stops := stopsOf(runs)
	for i := 1; i < len(stops); i++ {
		u = m.onward(u, stops[i-1], stops[i])
	}
	return m.roundTrip(u, stops[0], stops[len(stops)-1])
}

// ends returns the real ways to a tour's first stop, and home from its last.
func (m *mower) ends(first, last geo.Point) (u Use) {
	start, isClear := m.ground.Place(first)
	end, isClearToo := m.ground.Place(last)
	if m.base == nil || !isClear || !isClearToo {
		return u.Along(NoWay)
	}
	out, _ := m.fromStart.Trip(start)
	back, _ := m.base.TripHome(end)
	return u.Along(WayOf(out)).Along(WayOf(back))
}

// exactly returns what a tour of at least one stop really takes.
func (m *mower) exactly(tour []geo.Point) Use {
	u := m.ends(tour[0], tour[len(tour)-1])
	for i := 1; i < len(tour); i++ {
		u = u.Along(m.ground.way(tour[i-1], tour[i]))
	}
	u.Stops = float64(len(tour))
	return u
}

// trim returns as much of a tour as the robot can afford.
func (m *mower) trim(tour []geo.Point) []geo.Point {
	tour = slices.DeleteFunc(slices.Clone(tour), func(p geo.Point) bool { return !m.ground.Clear(p) })
	for len(tour) > 0 && !m.Fits(m.exactly(tour)) {
		tour = tour[:len(tour)-1]
	}
	return tour
}

// settle turns estimates into tours that really fit. A robot that is over gives up its last stops,
// and one with budget to spare samples its lanes more closely.
func (l *lawn) settle(plan mowing) [][]geo.Point {
	tours := make([][]geo.Point, len(l.mowers))
	for r, share := range plan.shares {
		m, stops := &l.mowers[r], stopsOf(share)
		for ; len(stops) > 0; stops = stops[:len(stops)-1] {
			runs := runsOf(stops)
			if use := m.exactly(m.stopsOn(runs)); m.Fits(use) {
				l.thicken(m, runs, use)
				tours[r] = m.trim(m.stopsOn(runs))
				break
			}
		}
	}
	return tours
}

// addStations spends what is left on the stations that a pattern passed over, those farthest from
// a sample first, each where it adds the least to somebody's route.
func (l *lawn) addStations(tours [][]geo.Point) {
	taken := slices.Concat(append([][]geo.Point{l.knownAt}, tours...)...)
	awayM, uses := slices.Repeat([]float64{1}, len(l.Sites.At)), make([]Use, len(tours))
	if len(taken) > 0 {
		index := geo.NewNeighbours(taken)
		for _, site := range l.open {
			awayM[site] = l.Sites.At[site].DistanceTo(taken[index.Nearest(l.Sites.At[site])])
		}
	}
	for r, tour := range tours {
		if len(tour) > 0 {
			uses[r] = l.mowers[r].exactly(tour)
		}
	}
	for _, site := range slices.SortedStableFunc(slices.Values(l.open), func(a, b int) int { return cmp.Compare(awayM[b], awayM[a]) }) {
		at, taker, where, leastM := l.Sites.At[site], -1, 0, math.Inf(1)
		for r, tour := range tours {
			m := &l.mowers[r]
			for i, from := 0, m.Start; i <= len(tour) && awayM[site] > 0 && m.reaches[site]; i++ {
				to := m.Home
				if i < len(tour) {
					to = tour[i]
				}
				moreM := from.DistanceTo(at) + at.DistanceTo(to) - from.DistanceTo(to)
				if moreM < leastM && m.Fits(Use{uses[r].LengthM + moreM, uses[r].Legs + 1, uses[r].Stops + 1}) {
					taker, where, leastM = r, i, moreM
				}
				from = to
			}
		}
		if taker >= 0 {
			longer := slices.Insert(slices.Clone(tours[taker]), where, at)
			if use := l.mowers[taker].exactly(longer); l.mowers[taker].Fits(use) {
				tours[taker], uses[taker] = longer, use
			}
		}
	}
}
