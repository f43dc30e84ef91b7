package tour

import (
	"math"
	"math/rand/v2"
	"slices"

	"fieldfuse/core/geo"
	"fieldfuse/core/gp"
)

const (
	// maxPlanned bounds the sites in one plan. A team that can afford more adds them as it goes.
	maxPlanned = 1200
	// maxMoves bounds a search, to about a second.
	maxMoves = 300_000
	// A search from nothing makes coldMoves for each site that it expects to plan. One that starts
	// from a plan makes fewer, and so cool that it only mends it. Heat is a share of a site's gain.
	coldMoves, coldHeat = 1000.0, 0.7
	warmMoves, warmHeat = 100.0, 0.02
	// A stop that costs a robot less than dearStopS gets that much less search, down to leastEffort.
	// No search is smaller than that for leastStops.
	dearStopS, leastEffort, leastStops = 35, 0.15, 4
)

// search is simulated annealing on the whole team's tours. It maximises the variance taken off the
// map, less a price on each robot's budget. The prices are raised and lowered until the tours just fit.
type search struct {
	*Problem
	gauge   *gauge
	random  *rand.Rand
	members []member
	// owner holds each site's robot, or nobody, and position its place in that robot's tour.
	owner, position []int32
	planned         int
	// temperature is in units of gain. While strict, no move may break a budget.
	temperature float64
	strict      bool
	near        nearby
	drafts      [2][]int32
	// steps is how many of a site's closest others a shift may reach.
	steps int
	// spacingM is about how far apart samples will be.
	spacingM float64
}

const nobody = -1

type member struct {
	*Robot
	tour []int32
	open []bool
	// load is the share of its spare budget that the tour takes, and price what the whole of it is worth.
	load, price float64
	noise       float64
	// direct is the use of going straight home, and use that of the tour.
	direct, use Use
	// expected is about how many sites it can afford.
	expected float64
	// scaleM is about how long its tour will be.
	scaleM float64
}

// Improve returns each robot's tour. It starts from their present ones, if any has one.
func Improve(p *Problem) [][]geo.Point {
	s := newSearch(p)
	var expected, effort float64
	for _, m := range s.members {
		expected, effort = expected+m.expected, effort+m.expected*min(max(m.Seconds(Use{s.spacingM, 1, 1})/dearStopS, leastEffort), 1)
	}
	moves, heat := warmMoves, warmHeat
	if float64(s.planned) < expected/4 {
		moves, heat = coldMoves, coldHeat
	}
	s.anneal(int(min(moves*max(effort, leastStops), maxMoves)), heat)
	tours := make([][]geo.Point, len(s.members))
	for r, m := range s.members {
		for _, site := range m.tour {
			tours[r] = append(tours[r], p.Sites.At[site])
		}
	}
	return tours
}

func newSearch(p *Problem) *search {
	spacingM := p.Spacing()
	kernel := planningHyper(p.Hyper, len(p.Known), spacingM).Correlation()
	s := &search{
		Problem: p, spacingM: spacingM, gauge: newGauge(p, kernel, spacingM), random: rand.New(rand.NewPCG(p.Seed, uint64(len(p.Known)))),
		owner: slices.Repeat([]int32{nobody}, len(p.Sites.At)), position: make([]int32, len(p.Sites.At)),
	}
	s.steps = min(max(int(spacingM*spacingM*float64(len(p.Sites.At))/p.Sites.AreaM2), 8), closeSites)
	for r := range p.Robots {
		robot := &p.Robots[r]
		m := member{Robot: robot, open: make([]bool, len(p.Sites.At)), noise: kernel.Nugget(robot.Doubt), direct: Use{}.Along(robot.Direct), expected: robot.stopsAt(spacingM)}
		m.scaleM = spacingM * max(m.expected, 1)
		if robot.EveryM > 0 {
			m.noise /= max(spacingM/robot.EveryM, 1) // a site stands for the readings on the leg to it
		}
		for site := range m.open {
			m.open[site] = !p.Closed[site] && robot.Reaches(site) && m.liking(int32(site)) > 0
		}
		s.members = append(s.members, m)
		var tour []int32
		for _, at := range robot.Tour {
			if site := int32(p.Sites.Nearest(at)); m.open[site] && s.owner[site] == nobody {
				tour, s.owner[site] = append(tour, site), int32(r)
				s.gauge.plan(site, m.noise)
			}
		}
		s.adopt(r, tour, m.loadOf(tour))
	}
	return s
}

// planningHyper guards against an early fit. One that has put the field down to noise, or to lengths
// shorter than any plan could resolve, would make all places alike, and robots would stay near home.
func planningHyper(h gp.Hyper, samples int, spacingM float64) gp.Hyper {
	const halfTrusted, leastLength, leastNoise, mostNoise = 60, 0.8, 0.01, 0.08
	trust := float64(samples) / (float64(samples) + halfTrusted)
	lengthM, stretch := max(math.Sqrt(h.LengthM.X*h.LengthM.Y), leastLength*spacingM), math.Pow(h.LengthM.X/h.LengthM.Y, trust/2)
	h.LengthM, h.Form.Skew, h.NoiseSD = geo.Point{X: lengthM * stretch, Y: lengthM / stretch}, h.Form.Skew*trust, min(max(h.NoiseSD, leastNoise*h.SignalSD), mostNoise*h.SignalSD)
	return h
}

// stopsAt returns how many sites a robot could visit, if they were some distance apart.
func (r *Robot) stopsAt(spacingM float64) float64 {
	each := Use{spacingM, 1, 1}
	return min(max(min(r.LeftS/r.Seconds(each), r.LeftM/each.LengthM, r.LeftSamples/r.Samples(each)), 0), maxPlanned)
}

// Spacing returns about how far apart samples will be, once the team has spent its budgets.
func (p *Problem) Spacing() float64 {
	places, finestM := gp.Places(p.Known), math.Sqrt(p.Sites.AreaM2/maxPlanned)
	spacingM := math.Sqrt(p.Sites.AreaM2 / 100)
	for range 6 {
		_, known := geo.Bin(places, spacingM/2)
		count := float64(len(known)) + 4
		for r := range p.Robots {
			count += p.Robots[r].stopsAt(spacingM)
		}
		spacingM = max(math.Sqrt(p.Sites.AreaM2/count), finestM)
	}
	return spacingM
}

func (m *member) liking(site int32) float64 {
	if m.Liking == nil {
		return 1
	}
	return m.Liking[site]
}

// useOf measures only where a tour differs from the present one, since most moves change little.
func (m *member) useOf(tour []int32) Use {
	old := m.tour
	if len(tour) == 0 {
		return m.direct
	} else if len(old) == 0 || math.IsInf(m.use.LengthM, 1) {
		return m.useBetween(tour, 0, len(tour))
	}
	shared, head, tail := min(len(tour), len(old)), 0, 0
	for head < shared && tour[head] == old[head] {
		head++
	}
	for head+tail < shared && tour[len(tour)-1-tail] == old[len(old)-1-tail] {
		tail++
	}
	if 2*(head+tail) < len(old) {
		return m.useBetween(tour, 0, len(tour))
	}
	added, removed := m.useBetween(tour, head, len(tour)-tail), m.useBetween(old, head, len(old)-tail)
	return Use{m.use.LengthM - removed.LengthM + added.LengthM, m.use.Legs - removed.Legs + added.Legs, float64(len(tour))}
}

// useBetween counts the stops tour[from:to] of a tour that has some, and the ways to and from them.
func (m *member) useBetween(tour []int32, from, to int) Use {
	use := Use{Stops: float64(to - from)}
	if from == 0 {
		use, from = use.Along(m.Out[tour[0]]), 1
	}
	if to == len(tour) {
		use, to = use.Along(m.Back[tour[to-1]]), to-1
	}
	for i := from; i <= to; i++ {
		use = use.Along(m.Roads.Between(tour[i-1], tour[i]))
	}
	return use
}

// loadOf is the greatest share of any budget that a tour takes, beyond what going home would.
func (m *member) loadOf(tour []int32) float64 {
	use := m.useOf(tour)
	if len(tour) == 0 || math.IsInf(use.LengthM, 1) {
		return use.LengthM - m.direct.LengthM
	}
	share := func(used, anyway, left float64) float64 { return (used - anyway) / max(left-anyway, 1e-9) }
	load := max(share(m.Seconds(use), m.Seconds(m.direct), m.LeftS), share(use.LengthM, m.direct.LengthM, m.LeftM))
	// Where only samples are counted, a shorter way to the same sites is still the better.
	const tieBreak = 1e-3
	return max(load, share(m.Samples(use), 0, m.LeftSamples)*(1-tieBreak)+tieBreak*use.LengthM/(use.LengthM+m.scaleM))
}

// cost rises ever more steeply, so that a budget is a soft wall while its price is being found.
func (m *member) cost(load float64) float64 {
	const steepness = 8
	return m.price * math.Exp(min(steepness*(load-1), 200)) / steepness
}

func (s *search) adopt(r int, tour []int32, load float64) {
	m := &s.members[r]
	s.planned += len(tour) - len(m.tour)
	m.use = m.useOf(tour)
	m.tour, m.load = append(m.tour[:0], tour...), load
	for i, site := range m.tour {
		s.owner[site], s.position[site] = int32(r), int32(i)
	}
}

// gainAt is what a robot's sample at a site is worth, as if another site were not planned.
func (s *search) gainAt(m *member, site, without int32) float64 {
	s.gauge.around(&s.near, s.gauge.sites[site], without)
	return m.liking(site) * s.gauge.gain(site, m.noise, &s.near)
}

// typicalGain is that of a planned site, or of an open one if there are none.
func (s *search) typicalGain() float64 {
	var total, count float64
	for r := range s.members {
		m := &s.members[r]
		for _, site := range geo.Thin(m.tour, 1+24/len(s.members)) {
			total, count = total+s.gainAt(m, site, site), count+1
		}
	}
	for site := 0; count == 0 && site < len(s.owner); site += 1 + len(s.owner)/24 {
		total += s.gainAt(&s.members[0], int32(site), noSite) / 24
	}
	return max(total/max(count, 1), 1e-300)
}

// firstPrice is, for a tour that is nearly full, one at which it would keep its sites. A wrong
// price would shake a good plan to pieces.
func (s *search) firstPrice(m *member, typical float64) float64 {
	var prices []float64
	for i := 0; i < len(m.tour) && m.load > 0.8; i += 1 + len(m.tour)/20 {
		if saved := m.load - m.loadOf(s.without(0, m.tour, i, i+1)); saved > 0 {
			prices = append(prices, s.gainAt(m, m.tour[i], m.tour[i])/saved)
		}
	}
	if slices.Sort(prices); len(prices) >= 4 {
		return max(0.8*prices[len(prices)/4], 1e-3*typical)
	}
	return typical * max(m.expected, 1)
}

func (s *search) anneal(moves int, heat float64) {
	const rounds, strictRounds = 100, 10
	typical := s.typicalGain()
	for r := range s.members {
		s.members[r].price = s.firstPrice(&s.members[r], typical)
	}
	for round := range rounds {
		left := float64(rounds-strictRounds-round) / (rounds - strictRounds)
		if round%10 == 0 && round > 0 {
			typical = s.typicalGain()
		}
		if s.temperature = heat * typical * max(left, 0) * left; left == 0 {
			s.makeFit()
		}
		for range moves / rounds {
			s.move()
		}
		for r := range s.members {
			m := &s.members[r]
			if s.strict {
				m.price *= 0.85 // what is left over is worth nothing
			} else {
				m.price = max(m.price*math.Exp(min(max((m.load-1)*(0.5+2*heat), -0.3), 0.3)), 1e-3*typical)
			}
		}
	}
}

// makeFit drops the sites that give least for what they cost, until every tour is affordable.
func (s *search) makeFit() {
	for r := range s.members {
		for m := &s.members[r]; len(m.tour) > 0 && !(m.load <= 1); {
			worst, least := 0, math.Inf(1)
			for i, site := range m.tour {
				if value := s.gainAt(m, site, site) / max(m.load-m.loadOf(s.without(0, m.tour, i, i+1)), 1e-12); value < least {
					worst, least = i, value
				}
			}
			s.release(m.tour[worst])
			shorter := s.without(0, m.tour, worst, worst+1)
			s.adopt(r, shorter, m.loadOf(shorter))
		}
	}
	s.strict = true
}

func (s *search) release(site int32) {
	s.gauge.unplan(site)
	s.owner[site] = nobody
}
