package tour

import (
	"math"
	"slices"

	"fieldfuse/core/geo"
)

// move tries one small change to the tours, at random.
func (s *search) move() {
	r := s.random.IntN(len(s.members))
	m, kind := &s.members[r], s.random.IntN(10)
	if len(m.tour) == 0 || kind == 0 {
		s.insert(r)
		return
	}
	switch i := s.random.IntN(len(m.tour)); {
	case kind == 1:
		s.remove(r, i)
	case kind <= 5:
		s.shift(r, i)
	default:
		s.rejoin(r, i)
	}
}

// allowance is how much worse this move may make things.
func (s *search) allowance() float64 { return s.temperature * s.random.ExpFloat64() }

// dearer returns a tour's load, and how much more it costs than the robot's present one.
func (s *search) dearer(m *member, tour []int32) (load, extra float64) {
	if load = m.loadOf(tour); math.IsInf(load, 1) || s.strict && load > 1 {
		return load, math.Inf(1)
	}
	return load, m.cost(load) - m.cost(m.load)
}

// draft joins some runs of sites in one of two scratch tours.
func (s *search) draft(which int, runs ...[]int32) []int32 {
	s.drafts[which] = s.drafts[which][:0]
	for _, run := range runs {
		s.drafts[which] = append(s.drafts[which], run...)
	}
	return s.drafts[which]
}

func (s *search) without(which int, tour []int32, from, to int) []int32 {
	return s.draft(which, tour[:from], tour[to:])
}

func (s *search) freeNear(m *member, site int32, steps int) (free int32, ok bool) {
	if near := s.Sites.closeTo(site); len(near) > 0 {
		free = near[s.random.IntN(min(steps, len(near)))]
		return free, m.open[free] && s.owner[free] == nobody
	}
	return 0, false
}

// insert adds a site where the detour to it is least. Half of the sites tried are beside a leg.
func (s *search) insert(r int) {
	m, site := &s.members[r], int32(s.random.IntN(len(s.owner)))
	at := func(i int) geo.Point {
		if i < 0 {
			return m.Start
		} else if i == len(m.tour) {
			return m.Home
		}
		return s.Sites.At[m.tour[i]]
	}
	if leg := s.random.IntN(2 * (len(m.tour) + 1)); leg <= len(m.tour) {
		site, _ = s.freeNear(m, int32(s.Sites.Nearest(at(leg-1).Towards(at(leg), s.random.Float64()))), 2*s.steps)
	}
	if !m.open[site] || s.owner[site] != nobody || s.planned >= maxPlanned {
		return
	}
	best, leastM, here := 0, math.Inf(1), s.Sites.At[site]
	for i := range len(m.tour) + 1 {
		if detourM := at(i-1).DistanceTo(here) + here.DistanceTo(at(i)) - at(i-1).DistanceTo(at(i)); detourM < leastM {
			best, leastM = i, detourM
		}
	}
	tour := s.draft(0, m.tour[:best], []int32{site}, m.tour[best:])
	if load, extra := s.dearer(m, tour); !math.IsInf(extra, 1) && s.gainAt(m, site, noSite)+s.allowance() > extra {
		s.gauge.plan(site, m.noise)
		s.adopt(r, tour, load)
	}
}

func (s *search) remove(r, i int) {
	m := &s.members[r]
	site, tour := m.tour[i], s.without(0, m.tour, i, i+1)
	if load, extra := s.dearer(m, tour); s.gainAt(m, site, site)+extra < s.allowance() {
		s.release(site)
		s.adopt(r, tour, load)
	}
}

// shift moves a site a little way. Both places are judged against the same neighbours, or the
// difference between two sets of them would pass for a gain.
func (s *search) shift(r, i int) {
	m := &s.members[r]
	from := m.tour[i]
	to, ok := s.freeNear(m, from, s.steps)
	if !ok {
		return
	}
	tour := s.draft(0, m.tour)
	tour[i] = to
	load, extra := s.dearer(m, tour)
	if math.IsInf(extra, 1) {
		return
	}
	s.gauge.around(&s.near, s.gauge.sites[from].Towards(s.gauge.sites[to], 0.5), from)
	if m.liking(to)*s.gauge.gain(to, m.noise, &s.near)-m.liking(from)*s.gauge.gain(from, m.noise, &s.near)+s.allowance() > extra {
		s.release(from)
		s.gauge.plan(to, m.noise)
		s.adopt(r, tour, load)
	}
}

// rejoin makes a site follow or precede one of its neighbours, which may be another robot's.
func (s *search) rejoin(r, i int) {
	a := s.members[r].tour
	s.gauge.around(&s.near, s.gauge.sites[a[i]], a[i])
	other, j := r, s.random.IntN(2)*(len(a)-1) // failing a neighbour, an end of its own tour
	if pick := s.random.IntN(screeningSamples * 2 / 3); pick < s.near.count && s.near.marks[pick].site != noSite {
		other, j = int(s.owner[s.near.marks[pick].site]), int(s.position[s.near.marks[pick].site])
	}
	b, kind, side := s.members[other].tour, s.random.IntN(4), s.random.IntN(2)
	end := min(i+1+s.random.IntN(3), len(a))
	switch {
	case other == r && kind < 2:
		// 2-opt turns a run round.
		tour := s.draft(0, a)
		slices.Reverse(tour[min(i, j)+side*s.random.IntN(2) : max(i, j)+max(side, s.random.IntN(2))])
		s.retour(r, tour, r, nil, nil, nil)
	case other == r && (j < i || j >= end):
		// Or-opt moves a short one.
		if j += side; j > i {
			j -= end - i
		}
		rest := s.without(1, a, i, end)
		tour := s.draft(0, rest[:j], a[i:end], rest[j:])
		if kind == 2 {
			slices.Reverse(tour[j : j+end-i])
		}
		s.retour(r, tour, r, nil, nil, nil)
	case other == r:
	case kind < 2:
		j += side
		theirs := s.draft(1, b[:j], a[i:end], b[j:])
		if kind == 1 {
			slices.Reverse(theirs[j : j+end-i])
		}
		s.retour(r, s.without(0, a, i, end), other, theirs, a[i:end], nil)
	case kind == 2:
		// Two robots swap the rest of their tours.
		s.retour(r, s.draft(0, a[:i+side], b[j+1-side:]), other, s.draft(1, b[:j+1-side], a[i+side:]), a[i+side:], b[j+1-side:])
	default:
		// One takes the start of the other's tour backwards, for the end of its own.
		ours, theirs := s.draft(0, a[:i+side], b[:j+side]), s.draft(1, a[i+side:], b[j+side:])
		slices.Reverse(ours[i+side:])
		slices.Reverse(theirs[:len(a)-i-side])
		s.retour(r, ours, other, theirs, a[i+side:], b[:j+side])
	}
}

// retour tries new tours of the same sites for one robot or two, of which given go from the first
// to the second and taken the other way.
func (s *search) retour(r int, ours []int32, other int, theirs, given, taken []int32) {
	a, b := &s.members[r], &s.members[other]
	ourLoad, extra := s.dearer(a, ours)
	if other == r {
		if extra < s.allowance() {
			s.adopt(r, ours, ourLoad)
		}
		return
	}
	if slices.ContainsFunc(given, func(site int32) bool { return !b.open[site] }) || slices.ContainsFunc(taken, func(site int32) bool { return !a.open[site] }) {
		return
	}
	theirLoad, theirExtra := s.dearer(b, theirs)
	// Sites are worth more or less to the other robot only if the two differ.
	alike := a.noise == b.noise && a.Liking == nil && b.Liking == nil
	if extra += theirExtra; !alike && (len(given)+len(taken) <= 3 && !math.IsInf(extra, 1) || extra < s.temperature) {
		extra += s.lossInHanding(given, a, b) + s.lossInHanding(taken, b, a)
	}
	if !(extra < s.allowance()) {
		return
	}
	for _, handed := range []struct {
		sites []int32
		noise float64
	}{{given, b.noise}, {taken, a.noise}} {
		for _, site := range handed.sites {
			s.gauge.unplan(site)
			s.gauge.plan(site, handed.noise)
		}
	}
	s.adopt(r, ours, ourLoad)
	s.adopt(other, theirs, theirLoad)
}

func (s *search) lossInHanding(sites []int32, from, to *member) (loss float64) {
	for _, site := range sites {
		loss += s.gainAt(from, site, site) - to.liking(site)*s.gauge.gain(site, to.noise, &s.near)
	}
	return loss
}
