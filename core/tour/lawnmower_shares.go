package tour

import (
	"cmp"
	"math"
	"slices"

	"fieldfuse/core/geo"
)

// dealing is a way to cut one path through all the lanes into a piece for each robot.
type dealing int

const (
	// byHome hands out pieces from the path's start, to the robots in the order that the lanes pass them.
	byHome dealing = iota
	// weakestFirst lets each robot, from the least able up, pick the piece that it can do most of.
	weakestFirst
	// confinedFirst does so from the robot with least ground up, which leaves zones to those that may enter.
	confinedFirst
)

func (l *lawn) dealings() []dealing {
	const maxPicking = 8 // beyond this many robots picking is slow, and leaves the last ones scraps
	switch {
	case len(l.mowers) == 1 || len(l.mowers) > maxPicking && len(l.kinds) == 1:
		return []dealing{byHome}
	case len(l.kinds) == 1:
		return []dealing{byHome, weakestFirst}
	}
	return []dealing{byHome, weakestFirst, confinedFirst}
}

// turns returns the robots in the order that they are dealt to.
func (l *lawn) turns(p pattern) []int {
	order, keys, along := make([]int, len(l.mowers)), make([]float64, len(l.mowers)), geo.Polar(1, p.radians)
	for r, m := range l.mowers {
		switch order[r] = r; p.dealing {
		case byHome:
			keys[r] = along.Cross(m.Start.Towards(m.Home, 0.5))
		case weakestFirst:
			keys[r] = -m.load(Use{l.spacingM, 1, 1})
		case confinedFirst:
			for _, back := range m.Back {
				if back.Exists() {
					keys[r]++
				}
			}
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(keys[a], keys[b]) })
	return slices.Concat(order[p.deferred:], order[:p.deferred])
}

// share finds the closest spacing along a pattern's lanes that the team can afford, and each robot's runs.
func (l *lawn) share(p pattern) [][]run {
	stretches, turns := l.stretches(p), l.turns(p)
	var lengthM float64
	for _, s := range stretches {
		lengthM += s.to - s.from
	}
	closestM := max(p.apartM/4, lengthM/maxStops)
	if l.Sites.Stations {
		closestM = min(p.apartM, l.stepM) / 8
	}
	var path []stop
	pathAt := func(alongM float64) []stop { return stopsOf(l.chain(l.lay(p, stretches, alongM), p.flipped)) }
	widestM := max(1.6*p.apartM, closestM)
	bisect(widestM, closestM, 5, func(alongM float64) bool {
		closer := pathAt(alongM)
		if _, left := l.deal(closer, turns, p.dealing, 1); float64(left) > p.forgone*float64(len(closer)) {
			return false
		}
		path = closer
		return true
	})
	// Everybody works to the same share of its budget, so that what is left over is spread evenly.
	limit := 1.0
	if path == nil {
		path = pathAt(widestM)
	} else {
		limit = bisect(1, 1.0/64, 8, func(limit float64) bool {
			_, left := l.deal(path, turns, p.dealing, limit)
			return left == 0
		})
	}
	pieces, _ := l.deal(path, turns, p.dealing, limit)
	shares := make([][]run, len(pieces))
	for r, piece := range pieces {
		if m := &l.mowers[r]; len(piece) > 0 {
			shares[r] = runsOf(piece)
			untangle(shares[r], m.ground.aboutM, m.aboutOutM, m.aboutBackM)
			l.thicken(m, shares[r], m.about(shares[r]))
		}
	}
	return shares
}

func stopsOf(runs []run) (stops []stop) {
	for _, r := range runs {
		stops = append(stops, r.stops...)
	}
	return stops
}

// chain puts runs in order, each starting near the end of the last. In a convex area that is the
// usual back and forth; in any other it finishes one bay before the next.
func (l *lawn) chain(runs []run, flipped bool) []run {
	// The kind of robot with the most edges to go round sets the order.
	aboutM := slices.MaxFunc(l.kinds, func(a, b *ground) int { return len(a.edges) - len(b.edges) }).aboutM
	if flipped && len(runs) > 0 {
		reverse(runs[:1])
	}
	for done := 1; done < len(runs); done++ {
		from, next, backwards, leastM := runs[done-1].last(), done, false, math.Inf(1)
		for i := done; i < len(runs); i++ {
			for end, to := range [2]stop{runs[i].first(), runs[i].last()} {
				if from.DistanceTo(to.Point) < leastM {
					if lengthM := aboutM(from, to); lengthM < leastM {
						next, backwards, leastM = i, end == 1, lengthM
					}
				}
			}
		}
		if runs[done], runs[next] = runs[next], runs[done]; backwards {
			reverse(runs[done : done+1])
		}
	}
	free := func(stop) float64 { return 0 }
	untangle(runs, aboutM, free, free)
	return runs
}

func reverse(runs []run) {
	slices.Reverse(runs)
	for _, r := range runs {
		slices.Reverse(r.stops)
	}
}

// untangle shortens the ways between runs by 2-opt. It never breaks a run.
func untangle(runs []run, betweenM func(a, b stop) float64, outM, backM func(stop) float64) {
	const maxPasses, leastGainM = 6, 1e-6
	into := func(i int, s stop) float64 {
		if i == 0 {
			return outM(s)
		}
		return betweenM(runs[i-1].last(), s)
	}
	outOf := func(j int, s stop) float64 {
		if j == len(runs)-1 {
			return backM(s)
		}
		return betweenM(s, runs[j+1].first())
	}
	leavingM := make([]float64, len(runs))
	measure := func(from, to int) {
		for j := max(from, 0); j <= to; j++ {
			leavingM[j] = outOf(j, runs[j].last())
		}
	}
	measure(0, len(runs)-1)
	for pass, improved := 0, true; improved && pass < maxPasses; pass++ {
		improved = false
		for i := range runs {
			enteringM := into(i, runs[i].first())
			for j := i; j < len(runs); j++ {
				nowM := enteringM + leavingM[j] - leastGainM
				if i > 0 && runs[i-1].last().DistanceTo(runs[j].last().Point) > nowM {
					continue
				}
				if newM := into(i, runs[j].last()); newM+outOf(j, runs[i].first()) < nowM {
					reverse(runs[i : j+1])
					measure(i-1, j)
					enteringM, improved = newM, true
				}
			}
		}
	}
}

// deal gives each robot a piece of a path, within a share of its budget, and counts the stops left over.
func (l *lawn) deal(path []stop, turns []int, how dealing, limit float64) (pieces [][]stop, left int) {
	pieces, path = make([][]stop, len(l.mowers)), slices.Clone(path)
	mine, sums := make([]int, 0, len(path)), make([]Use, 0, len(path))
	for turn, r := range turns {
		m, picks := &l.mowers[r], how != byHome || turn == len(turns)-1
		// A window slides over the stops that the robot may take. sums holds the steps up to each.
		mine, sums = mine[:0], sums[:0]
		from, bestFrom, bestTo := 0, 0, 0
		for i := 0; i < len(path) && (picks || from == 0 || bestTo == 0); i++ {
			if !m.mayTake(path[i]) {
				continue
			}
			var sum Use
			if last := len(mine) - 1; last >= 0 {
				sum = m.onward(sums[last], path[mine[last]], path[i])
			}
			for mine, sums = append(mine, i), append(sums, sum); from < len(mine); from++ {
				steps := Use{sum.LengthM - sums[from].LengthM, sum.Legs - sums[from].Legs, sum.Stops - sums[from].Stops}
				if m.load(m.roundTrip(steps, path[mine[from]], path[i])) <= limit {
					break
				}
			}
			if len(mine)-from > bestTo-bestFrom {
				bestFrom, bestTo = from, len(mine)
			}
		}
		pieces[r] = make([]stop, 0, bestTo-bestFrom)
		for _, i := range mine[bestFrom:bestTo] {
			pieces[r], path[i].kinds = append(pieces[r], path[i]), 0
		}
		path = slices.DeleteFunc(path, func(s stop) bool { return s.kinds == 0 })
	}
	return pieces, len(path)
}

// thicken spends what a robot has left on more stops, each in the run whose stops are farthest apart.
func (l *lawn) thicken(m *mower, runs []run, use Use) {
	const closest = 0.2 // of the mean spacing: samples closer than that add next to nothing
	for m.EveryM == 0 && !l.Sites.Stations {
		widest, widestM := -1, closest*l.spacingM
		for i, r := range runs {
			if stepM := r.first().DistanceTo(r.last().Point) / float64(len(r.stops)+r.extra); stepM > widestM {
				widest, widestM = i, stepM
			}
		}
		if use = (Use{use.LengthM, use.Legs + 1, use.Stops + 1}); widest < 0 || !m.Fits(use) {
			return
		}
		runs[widest].extra++
	}
}

// stopsOn returns a robot's goals on some runs: only their ends, if it samples on the move.
func (m *mower) stopsOn(runs []run) (goals []geo.Point) {
	for _, r := range runs {
		for i, s := range r.stops {
			isEnd := i == 0 || i == len(r.stops)-1
			if i > 0 && isEnd && r.extra > 0 {
				for step, steps := 1, i+r.extra; step < steps; step++ {
					goals = append(goals, r.first().Towards(s.Point, float64(step)/float64(steps)))
				}
			}
			if isEnd || m.ground.sites.Stations || m.EveryM == 0 && r.extra == 0 {
				goals = append(goals, s.Point)
			}
		}
	}
	return goals
}
