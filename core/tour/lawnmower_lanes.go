package tour

import (
	"cmp"
	"math"
	"slices"

	"fieldfuse/core/geo"
	"fieldfuse/core/gp"
)

// lawn is the ground to be mown. Patterns are tried on it in parallel, and only read it.
type lawn struct {
	*Problem
	mowers []mower
	// kinds holds the ground of each kind of robot.
	kinds []*ground
	// open holds the sites that somebody could take, and hull enough of their places to bound them.
	open []int
	hull []geo.Point
	// stepM is the sites' spacing, and spacingM about that of the finished survey's samples.
	stepM, spacingM float64
	// known indexes knownAt, and is nil if nothing has been sampled.
	known   *geo.Neighbours
	knownAt []geo.Point
	// probes are where patterns are judged, and knownM their distances from a known sample.
	probes []geo.Point
	knownM []float64
}

func newLawn(p *Problem) *lawn {
	l := &lawn{Problem: p, stepM: math.Sqrt(p.Sites.AreaM2 / float64(len(p.Sites.At))), knownAt: gp.Places(p.Known)}
	for r := range p.Robots {
		kind := slices.IndexFunc(l.kinds, func(g *ground) bool { return g.Roads == p.Robots[r].Roads })
		if kind < 0 {
			kind, l.kinds = len(l.kinds), append(l.kinds, newGround(p.Robots[r].Roads, p.Sites))
		}
		l.mowers = append(l.mowers, newMower(p, r, l.kinds[kind], kind))
	}
	var places []geo.Point
	for site, at := range p.Sites.At {
		if slices.ContainsFunc(l.mowers, func(m mower) bool { return m.reaches[site] }) {
			l.open, places = append(l.open, site), append(places, at)
		}
	}
	if len(l.open) == 0 {
		return l
	}
	for heading := range 72 {
		towards := geo.Polar(1, float64(heading)*math.Pi/36)
		l.hull = append(l.hull, slices.MaxFunc(places, func(a, b geo.Point) int { return cmp.Compare(a.Dot(towards), b.Dot(towards)) }))
	}
	l.spacingM = l.affordableSpacing()
	if len(l.knownAt) > 0 {
		l.known = geo.NewNeighbours(l.knownAt)
	}
	l.layProbes()
	return l
}

// maxStops bounds a pattern as it is shared out. Robots that can afford more put them in between.
const maxStops = 800

// affordableSpacing returns that of the square grid which would use up the budgets, leaving aside the way there and back.
func (l *lawn) affordableSpacing() float64 {
	const maxLanes = 100
	areaM2 := l.stepM * l.stepM * float64(len(l.open))
	coarseM := math.Sqrt(areaM2)
	return bisect(coarseM, coarseM/maxLanes, 12, func(spacingM float64) bool {
		var stops float64
		for _, m := range l.mowers {
			stops += 1 / m.load(Use{LengthM: spacingM, Stops: 1})
		}
		_, known := geo.Bin(l.knownAt, spacingM)
		return (stops+float64(len(known)))*spacingM*spacingM >= areaM2
	})
}

// bisect returns the positive value nearest to hard for which works is true, or else easy.
func bisect(easy, hard float64, steps int, works func(float64) bool) float64 {
	for range steps {
		if middle := math.Sqrt(easy * hard); works(middle) {
			easy = middle
		} else {
			hard = middle
		}
	}
	return easy
}

// layProbes shifts them within the lattice's cells, so that no pattern gains by falling in step with it.
func (l *lawn) layProbes() {
	const maxProbes, plastic = 1000, 1.324717957244746
	for i, probe := range geo.Thin(l.Sites.At, maxProbes) {
		if !l.Sites.Stations {
			probe = probe.Add(geo.Point{X: math.Mod(float64(i)/plastic, 1) - 0.5, Y: math.Mod(float64(i)/plastic/plastic, 1) - 0.5}.Scale(l.stepM))
		}
		l.probes, l.knownM = append(l.probes, probe), append(l.knownM, l.fromKnownM(probe))
	}
}

func (l *lawn) fromKnownM(p geo.Point) float64 {
	if l.known == nil {
		return math.Inf(1)
	}
	return p.DistanceTo(l.knownAt[l.known.Nearest(p)])
}

// turned returns a point as X along a unit direction and Y to its left.
func turned(p, along geo.Point) geo.Point { return geo.Point{X: along.Dot(p), Y: along.Cross(p)} }

// extent returns the bounds of the open ground, turned so that lanes run along X.
func (l *lawn) extent(radians float64) geo.Bounds {
	bounds, along := geo.BoundsOf(), geo.Polar(1, radians)
	for _, p := range l.hull {
		bounds = bounds.Extend(turned(p, along))
	}
	return bounds.Pad(l.stepM / 2)
}

// stretch is the part of a lane between two edges, in turned coordinates.
type stretch struct {
	lane        int
	y, from, to float64
}

// stretches clips a pattern's lanes to the ground that some robot may be on. Stations need no clipping.
func (l *lawn) stretches(p pattern) (stretches []stretch) {
	along, extent := geo.Polar(1, p.radians), l.extent(p.radians)
	back := geo.Point{X: along.X, Y: -along.Y}
	lanes := max(int(math.Round(extent.Span().Y/p.apartM)), 1)
	firstY, cuts := extent.Centre().Y-p.apartM*float64(lanes-1)/2, make([][]float64, lanes)
	for _, kind := range l.kinds {
		for _, edge := range kind.edges {
			a, b := turned(edge.From, along), turned(edge.To, along)
			for lane := max(int(math.Ceil((min(a.Y, b.Y)-firstY)/p.apartM)), 0); lane < lanes; lane++ {
				y := firstY + float64(lane)*p.apartM
				if y >= max(a.Y, b.Y) || a.Y == b.Y {
					break
				}
				cuts[lane] = append(cuts[lane], min(max(a.Towards(b, (y-a.Y)/(b.Y-a.Y)).X, extent.Min.X), extent.Max.X))
			}
		}
	}
	for lane, xs := range cuts {
		xs = append(xs, extent.Min.X, extent.Max.X)
		slices.Sort(xs)
		for i, to := range xs[1:] {
			s := stretch{lane, firstY + float64(lane)*p.apartM, xs[i], to}
			middle := turned(geo.Point{X: (s.from + s.to) / 2, Y: s.y}, back)
			if s.to > s.from && (l.Sites.Stations || slices.ContainsFunc(l.kinds, func(g *ground) bool { return g.Region().Contains(middle) })) {
				stretches = append(stretches, s)
			}
		}
	}
	return stretches
}

// stop is a place in a pattern.
type stop struct {
	geo.Point
	// site is one near it, whose routes stand in for its own.
	site int
	// Stops that follow one another on a lane have the same line, and ranks one apart.
	line, rank int
	// kinds has a bit set for each kind of robot that may stand there.
	kinds uint64
}

// lay returns a pattern's stops, in unbroken runs, lane by lane.
func (l *lawn) lay(p pattern, stretches []stretch, alongM float64) (runs []run) {
	if l.Sites.Stations {
		return l.layStations(p, stretches, alongM)
	}
	back, berthM := geo.Polar(1, -p.radians), p.berth*math.Sqrt(p.apartM*alongM)
	if !slices.ContainsFunc(l.mowers, func(m mower) bool { return m.EveryM == 0 }) {
		berthM = p.berth * p.apartM / 2
	}
	var stops []stop
	for line, s := range stretches {
		count := math.Floor((s.to-s.from)/alongM + 1.6 - 2*min(p.inset, 0.5))
		stepM := (s.to - s.from) / max(count-1+2*p.inset, 1e-9)
		shift := p.stagger * float64(1-s.lane%2*2)
		for rank := range int(count) {
			at := turned(geo.Point{X: s.from + (float64(rank)+p.inset+shift)*stepM, Y: s.y}, back)
			if next, ok := l.stopAt(at); ok && l.fromKnownM(at) >= berthM {
				next.line, next.rank = line, rank
				stops = append(stops, next)
			}
		}
	}
	return runsOf(stops)
}

// stopAt fails where no robot could sample.
func (l *lawn) stopAt(at geo.Point) (stop, bool) {
	var buffer [3]geo.Neighbour
	for _, near := range l.Sites.Near(buffer[:], at, len(buffer)) {
		s := stop{Point: at, site: near.Index}
		for kind, g := range l.kinds {
			if g.places[s.site] != nil && near.SquareM2 < 4*l.stepM*l.stepM && g.Sees(l.Sites.At[s.site], at) {
				s.kinds |= 1 << kind
			}
		}
		if s.kinds != 0 {
			return s, slices.ContainsFunc(l.mowers, func(m mower) bool { return m.mayTake(s) })
		}
	}
	return stop{}, false
}

// layStations puts each station on its nearest lane, and keeps the most central in each step along it.
func (l *lawn) layStations(p pattern, lanes []stretch, alongM float64) []run {
	type entry struct {
		stop
		step int
		offM float64
	}
	along, entries := geo.Polar(1, p.radians), make([]entry, 0, len(l.open))
	for _, site := range l.open {
		at := turned(l.Sites.At[site], along)
		lane := min(max(int(math.Round((at.Y-lanes[0].y)/p.apartM)), 0), len(lanes)-1)
		step := math.Floor((at.X - lanes[lane].from) / alongM)
		centre := geo.Point{X: lanes[lane].from + (step+0.5)*alongM, Y: lanes[lane].y}
		entries = append(entries, entry{stop{Point: l.Sites.At[site], site: site, line: lane, kinds: math.MaxUint64}, int(step), at.DistanceTo(centre)})
	}
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(a.line-b.line, a.step-b.step, cmp.Compare(a.offM, b.offM), a.site-b.site)
	})
	var stops []stop
	for rank, e := range slices.CompactFunc(entries, func(a, b entry) bool { return a.line == b.line && a.step == b.step }) {
		e.rank = rank
		stops = append(stops, e.stop)
	}
	return runsOf(stops)
}

// run is a piece of a lane, in the order that it is mown.
type run struct {
	stops []stop
	// extra is how many more stops are fitted in between its ends.
	extra int
}

func (r run) first() stop { return r.stops[0] }
func (r run) last() stop  { return r.stops[len(r.stops)-1] }

func (s stop) adjoins(other stop) bool {
	return s.line == other.line && (s.rank == other.rank+1 || s.rank == other.rank-1)
}

func runsOf(stops []stop) (runs []run) {
	for from, to := 0, 1; to <= len(stops); to++ {
		if to == len(stops) || !stops[to].adjoins(stops[to-1]) {
			runs, from = append(runs, run{stops: stops[from:to:to]}), to
		}
	}
	return runs
}
