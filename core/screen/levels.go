package screen

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"fieldfuse/core/geo"
	"fieldfuse/core/gp"
)

const (
	// A finding is clear at this many standard errors. A drift is worth telling of at fewer.
	clearSEs, likelySEs = 4, 3
	// minContrasts is the fewest from which anything is estimated.
	minContrasts = 10
	// minRevisits is the fewest from which a drift is, since it has a shape as well as a size.
	minRevisits = 30
	// More contrasts than these would add little but time.
	maxContrasts, contrastsPerRobot = 3000, 200
	// tuningContrasts stand for the rest when the variogram is chosen.
	tuningContrasts = 200
	levelHuberSDs   = 1.5
)

// levels is a model of the readings' errors: an offset for each robot, and then the drift at some knots.
type levels struct {
	estimate
	robots int
	drift  *Drift
}

func (l levels) corrected(r *Reading) float64 {
	if l.drift == nil {
		return r.Value - l.beta[r.Robot]
	}
	return r.Value - l.beta[r.Robot] - l.drift.At(r.TS)
}

// compare estimates offsets, drift and noise from the readings that are neither rejected nor suspect.
func (s *survey) compare() (sensors []Sensor, drift *Drift) {
	span, robots := s.span(), len(s.walks)
	spanS := span.ToS - span.FromS
	if robots == 1 && spanS == 0 {
		return nil, nil
	}
	contrasts := s.contrasts(spanS)
	revisits := 0
	var reachesM []float64
	for i := range contrasts {
		if contrasts[i].revisit {
			revisits++
		}
	}
	knots := []int{0, 2, 3, 5, 9}
	if revisits < minRevisits {
		knots, contrasts = knots[:1], slices.DeleteFunc(contrasts, func(c contrast) bool { return !c.mixed })
	}
	if len(contrasts) < minContrasts {
		return nil, nil
	}

	contrasts = geo.Thin(contrasts, max(maxContrasts, contrastsPerRobot*robots))
	few := slices.Clone(geo.Thin(contrasts, tuningContrasts))
	for _, c := range few {
		reachesM = append(reachesM, distanceM(c.members[0], c.members[neighbours]))
	}
	model := variogram{unitM: max(quantile(reachesM, 0.5), s.narrowestM/100), nugget: 0.1, roots: 1}
	model.weigh(few)
	model.tuned(few, fitLevels(few, robots, span, knots[len(knots)/2]).corrected).weigh(contrasts)

	best := fitLevels(contrasts, robots, span, 0)
	steady := best
	for _, count := range knots[1:] {
		if next := fitLevels(contrasts, robots, span, count); next.predictsBetter(best.estimate) {
			best = next
		}
	}
	if drift = s.judgeDrift(best); drift == nil || !drift.Corrected {
		best = steady
	}
	if robots > 1 {
		sensors = best.sensors()
		measureNoise(sensors, slices.DeleteFunc(contrasts, func(c contrast) bool { return !c.mixed }), best)
	}
	return sensors, drift
}

// span returns a drift with only its times set. They are equal if the readings have none.
func (s *survey) span() Drift {
	span := Drift{FromS: math.Inf(1), ToS: math.Inf(-1)}
	for _, w := range s.walks {
		for _, i := range w.order {
			if tS := s.readings[i].TS; !math.IsNaN(tS) {
				span.FromS, span.ToS = min(span.FromS, tS), max(span.ToS, tS)
			}
		}
	}
	if math.IsInf(span.ToS-span.FromS, 0) {
		return Drift{}
	}
	return span
}

func fitLevels(contrasts []contrast, robots int, span Drift, knots int) levels {
	r := newRegression(len(contrasts), robots+knots, folds*max(robots-1, 1))
	for i := range contrasts {
		c, row := &contrasts[i], r.row(i)
		perSD := 1 / math.Sqrt(c.variance)
		for k, member := range c.members {
			weight := c.weights[k] * perSD
			r.y[i] += weight * (member.Value - c.members[0].Value)
			if row[member.Robot] += weight; knots > 0 && !math.IsNaN(member.TS) {
				knot, share := between(member.TS, span.FromS, span.ToS, knots)
				row[robots+knot] += weight * (1 - share)
				row[robots+knot+1] += weight * share
			}
		}
	}
	// As if one weak contrast said that each knot is level with the last. Time that no revisit spans
	// then has no drift, and robots that worked one after the other differ by an offset.
	const stiffness = 0.1
	for j := robots + 1; j < r.columns; j++ {
		r.prior[j*r.columns+j] += stiffness
		r.prior[(j-1)*r.columns+j-1] += stiffness
		r.prior[j*r.columns+j-1] -= stiffness
	}
	l := levels{estimate: r.fit(levelHuberSDs), robots: robots}
	if knots > 0 {
		span.Levels, l.drift = l.beta[robots:], &span
	}
	return l
}

// predictsBetter compares the misses on folds that were left out, at one standard error.
func (e estimate) predictsBetter(other estimate) bool {
	gain, sd := gp.MeanSD(floats.SubTo(make([]float64, len(e.losses)), other.losses, e.losses))
	return gain > sd/math.Sqrt(float64(len(e.losses)))
}

func (s *survey) judgeDrift(l levels) *Drift {
	if l.drift == nil {
		return nil
	}
	drift := *l.drift
	drift.Size, drift.SizeSE = l.gap(l.robots+floats.MaxIdx(drift.Levels), l.robots+floats.MinIdx(drift.Levels))
	// The highest and lowest knots were picked by the data, which one more standard error allows for.
	if !(drift.Size > (likelySEs+1)*drift.SizeSE) {
		return nil
	}
	var sum, count float64
	for _, w := range s.walks {
		for _, i := range w.order {
			if tS := s.readings[i].TS; !math.IsNaN(tS) {
				sum, count = sum+drift.At(tS), count+1
			}
		}
	}
	drift.Levels, drift.Corrected = slices.Clone(drift.Levels), drift.Size > (clearSEs+1)*drift.SizeSE
	floats.AddConst(-sum/count, drift.Levels)
	return &drift
}

// sensors sets each robot against the datum's other robots, weighted by how well it is tied to each.
func (l levels) sensors() []Sensor {
	sensors, datum := make([]Sensor, l.robots), l.datum()
	for robot := range sensors {
		sensors[robot].Robot = robot
	}
	for robot := range sensors {
		sensor, direction := &sensors[robot], make([]float64, len(l.beta))
		if !slices.ContainsFunc(sensors, func(other Sensor) bool { return l.tie(robot, other.Robot) > 0 }) {
			continue
		}
		for _, other := range datum {
			tie := l.tie(robot, other)
			direction[other] -= tie
			direction[robot] += tie
		}
		if sensor.Datum = slices.Contains(datum, robot); direction[robot] > 0 {
			floats.Scale(1/direction[robot], direction)
			sensor.Offset, sensor.OffsetSE = l.along(direction)
			sensor.Corrected = !sensor.Datum && math.Abs(sensor.Offset) > likelySEs*sensor.OffsetSE
		}
	}
	return sensors
}

// tie returns the precision of the gap between two robots, or 0 if no overlaps link them. The gap
// is then known only through the prior, to thousands of standard deviations.
func (l levels) tie(a, b int) float64 {
	const untiedSDs = 100
	if _, se := l.gap(a, b); se > 0 && se < untiedSDs*l.sd {
		return 1 / (se * se)
	}
	return 0
}

// datum drops the robot that clearly disagrees with the most others, until the rest agree. Among
// equals it drops the one that is most at odds, and then the last.
func (l levels) datum() (datum []int) {
	apartSEs := make([]float64, l.robots*l.robots)
	for a := range l.robots {
		datum = append(datum, a)
		for b := range a {
			if gap, se := l.gap(a, b); se > 0 {
				apartSEs[a*l.robots+b], apartSEs[b*l.robots+a] = math.Abs(gap)/se, math.Abs(gap)/se
			}
		}
	}
	for {
		worst, worstOdds := 0, []float64{0, 0}
		for k, a := range datum {
			odds := []float64{0, 0}
			for _, b := range datum {
				if apart := apartSEs[a*l.robots+b]; apart > clearSEs {
					odds[0]++
				} else {
					odds[1] += math.Floor(apart)
				}
			}
			if slices.Compare(odds, worstOdds) >= 0 {
				worst, worstOdds = k, odds
			}
		}
		if worstOdds[0] == 0 {
			return datum
		}
		datum = slices.Delete(datum, worst, worst+1)
	}
}

// measureNoise regresses each squared contrast on its parts: every robot's noise, and the field.
// Only contrasts that span robots are used, so that rough ground is not taken for a noisy sensor.
func measureNoise(sensors []Sensor, contrasts []contrast, l levels) {
	// Squares have long tails by nature, so only the wildest are tamed.
	const huberSDs, minVarianceRatio, maxDoubt = 6, 2, 400
	if len(contrasts) < minRevisits {
		return
	}
	r, own := newRegression(len(contrasts), l.robots+1, folds*(l.robots-1)), make([]int, l.robots)
	for i := range contrasts {
		c, row := &contrasts[i], r.row(i)
		for k, member := range c.members {
			row[member.Robot] += c.weights[k] * c.weights[k] / c.variance
		}
		miss := c.of(l.corrected)
		row[l.robots], r.y[i] = c.fieldVar/c.variance, miss*miss/c.variance
		own[c.members[0].Robot]++
	}
	e := r.fit(huberSDs)
	var measured []int
	for robot, count := range own {
		if count >= minContrasts {
			measured = append(measured, robot)
		}
	}
	if len(measured) < 2 {
		return
	}
	slices.SortFunc(measured, func(a, b int) int { return cmp.Compare(e.beta[a], e.beta[b]) })
	usual := measured[(len(measured)-1)/2]
	for _, robot := range measured {
		direction := make([]float64, r.columns)
		direction[robot] = 1
		if variance, se := e.along(direction); variance > 2*se {
			sensors[robot].NoiseSD = math.Sqrt(variance)
		}
		// The usual noise is known no better than the difference is, which keeps the doubt modest.
		excess, se := e.gap(robot, usual)
		if base := max(e.beta[usual], se); excess > clearSEs*se && excess > (minVarianceRatio-1)*base && e.beta[robot] > 0 {
			sensors[robot].NoiseSD, sensors[robot].Doubt = math.Sqrt(e.beta[robot]), min(excess/base, maxDoubt)
		}
	}
}
