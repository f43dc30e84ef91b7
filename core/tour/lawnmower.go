package tour

import (
	"cmp"
	"math"
	"slices"

	"fieldfuse/core/geo"
	"fieldfuse/core/gp"
	"fieldfuse/core/parallel"
)

// Lawnmower returns each robot's share of a pattern of parallel lanes: the one, of those that the
// budgets allow, that leaves the least expected error. It looks at where samples were taken, and never
// at their values or at anything fitted to them.
func Lawnmower(p *Problem) [][]geo.Point {
	l := newLawn(p)
	best := make([][]geo.Point, len(p.Robots))
	if len(l.open) == 0 {
		return best
	}
	// The present plan stands unless a new one is clearly better.
	const loyalty = 0.99
	prior, leastSD := l.prior(), math.Inf(1)
	if slices.ContainsFunc(p.Robots, func(r Robot) bool { return len(r.Tour) > 0 }) {
		for r := range l.mowers {
			best[r] = l.mowers[r].trim(l.mowers[r].Tour)
		}
		leastSD = loyalty * prior.ExpectedSD(best)
	}
	for _, finalist := range l.shortlist() {
		tours := l.settle(finalist)
		if sd := prior.ExpectedSD(tours); sd < leastSD {
			best, leastSD = tours, sd
		}
	}
	if p.Sites.Stations {
		l.addStations(best)
	}
	return best
}

// pattern says how lanes are laid and dealt out. The spacing along them follows from the budgets.
type pattern struct {
	radians, apartM float64
	// inset is how far a lane stops short of the edge, and stagger how far alternate lanes are shifted
	// each way, as shares of the spacing along it.
	inset, stagger float64
	// berth is how far it keeps from known samples, as a share of its mean spacing.
	berth float64
	// forgone is the share of its stops that may be left out, for being too dear to reach.
	forgone float64
	// flipped starts the first lane from its other end.
	flipped bool
	dealing dealing
	// deferred is how many of the first robots wait until the others have been dealt to.
	deferred int
}

// mowing is a pattern that has been shared out, by estimated costs.
type mowing struct {
	pattern
	shares [][]run
	// gap stands in for the expected error, at a small part of its cost.
	gap float64
}

// shortlist returns the most promising patterns: it tries directions and spacings, and then varies
// one thing at a time in the best of them.
func (l *lawn) shortlist() []mowing {
	var tried []mowing
	seen := map[pattern]bool{}
	try := func(patterns []pattern) {
		var fresh []mowing
		for _, p := range patterns {
			if !seen[p] {
				seen[p], fresh = true, append(fresh, mowing{pattern: p})
			}
		}
		parallel.Chunks(len(fresh), 1, func(from, to int) {
			for i := from; i < to; i++ {
				fresh[i].shares = l.share(fresh[i].pattern)
				fresh[i].gap = l.gap(fresh[i].shares)
			}
		})
		tried = append(tried, fresh...)
		slices.SortStableFunc(tried, func(a, b mowing) int { return cmp.Compare(a.gap, b.gap) })
	}
	// A small survey is quick to try, and gains most from lanes that happen to suit its homes.
	leaders, rounds, finalists, widths := 3, 4, 8, []float64{0.85, 1, 1.15, 1.3, 1.5, 1.75, 2.1}
	if l.Sites.AreaM2/(l.spacingM*l.spacingM) > 200 {
		leaders, rounds, finalists, widths = 1, 3, 2, []float64{1, 1.35, 1.8}
	}
	var first []pattern
	for _, radians := range l.directions() {
		across := l.extent(radians).Span().Y
		for _, width := range widths {
			for _, dealing := range l.dealings() {
				apartM := across / max(math.Round(across/(width*l.spacingM)), 1)
				first = append(first, pattern{radians: radians, apartM: apartM, inset: 0.5, berth: 0.6, dealing: dealing})
			}
		}
	}
	try(first)
	for range rounds {
		var next []pattern
		for _, leader := range tried[:min(leaders, len(tried))] {
			next = append(next, l.variants(leader.pattern)...)
		}
		try(next)
	}
	tried = slices.CompactFunc(tried, func(a, b mowing) bool { return a.gap == b.gap })
	return tried[:min(finalists, len(tried))]
}

// directions returns the compass's main ones, and those along and across the narrowest strip that holds the ground.
func (l *lawn) directions() []float64 {
	narrowest, leastM := 0.0, math.Inf(1)
	for degrees := range 180 {
		radians := float64(degrees) * math.Pi / 180
		if widthM := l.extent(radians).Span().Y; widthM < leastM*0.999 {
			narrowest, leastM = radians, widthM
		}
	}
	return []float64{0, math.Pi / 2, math.Pi / 4, 3 * math.Pi / 4, narrowest, math.Mod(narrowest+math.Pi/2, math.Pi)}
}

func (l *lawn) variants(p pattern) (variants []pattern) {
	vary := func(change func(*pattern)) {
		variants = append(variants, p)
		change(&variants[len(variants)-1])
	}
	for _, sign := range []float64{-1, 1} {
		vary(func(v *pattern) { v.apartM *= 1 + sign*0.03 })
		vary(func(v *pattern) { v.apartM *= 1 + sign*0.14 })
		vary(func(v *pattern) { v.radians += sign * math.Pi / 12 })
		vary(func(v *pattern) { v.inset = max(v.inset+sign*0.15, 0.2) })
		vary(func(v *pattern) { v.stagger = min(max(v.stagger+sign*0.2, -0.2), 0.2) })
		if l.known != nil {
			vary(func(v *pattern) { v.berth = max(v.berth+sign*0.15, 0.15) })
		}
	}
	vary(func(v *pattern) { v.forgone += 0.06 })
	vary(func(v *pattern) { v.flipped = !v.flipped })
	vary(func(v *pattern) { v.radians = math.Mod(v.radians+math.Pi, 2*math.Pi) })
	for _, dealing := range l.dealings() {
		for deferred := range min(len(l.mowers), 3) {
			vary(func(v *pattern) { v.dealing, v.deferred = dealing, deferred })
		}
	}
	return variants
}

// gap sums, over the ground, a measure of the distance to the nearest sample that grows as its square at first.
func (l *lawn) gap(shares [][]run) (total float64) {
	var places []geo.Point
	for r, runs := range shares {
		m := &l.mowers[r]
		stops := m.stopsOn(runs)
		if m.EveryM == 0 || len(stops) == 0 {
			places = append(places, stops...)
			continue
		}
		from, stepM := m.Start, max(m.EveryM, l.spacingM/3)
		for _, to := range append(stops, m.Home) {
			if m.Roads.Sees(from, to) {
				for steps, step := math.Ceil(from.DistanceTo(to)/stepM), 1.0; step < steps; step++ {
					places = append(places, from.Towards(to, step/steps))
				}
			}
			places, from = append(places, to), to
		}
	}
	if len(places) == 0 {
		return math.Inf(1)
	}
	planned := geo.NewNeighbours(places)
	for i, probe := range l.probes {
		gapM := min(probe.DistanceTo(places[planned.Nearest(probe)]), l.knownM[i])
		total += gapM * gapM / (l.spacingM + gapM)
	}
	return total
}

// prior returns the problem under a kernel that owes nothing to the field.
func (l *lawn) prior() *Problem {
	lengthM := 1.5 * l.spacingM
	prior := &Problem{
		Sites: &Sites{At: l.probes, AreaM2: l.Sites.AreaM2}, Robots: slices.Clone(l.Robots),
		Hyper: gp.Hyper{Kernel: gp.Matern32, LengthM: geo.Point{X: lengthM, Y: lengthM}, SignalSD: 1, NoiseSD: 0.05},
	}
	for r := range prior.Robots {
		if robot := &prior.Robots[r]; robot.EveryM > 0 {
			robot.EveryM = max(robot.EveryM, l.spacingM/3) // closer readings add work, and little else
		}
	}
	_, firsts := geo.Bin(l.knownAt, l.spacingM/3)
	for _, first := range firsts {
		prior.Known = append(prior.Known, gp.Sample{At: l.knownAt[first]})
	}
	return prior
}
