package fusion

import (
	"math"
	"slices"

	"fieldfuse/core/geo"
	"fieldfuse/core/gp"
)

// maxHeldOut bounds the cost of cross-validation on long logs.
const maxHeldOut = 1000

// minValidated is the fewest samples that say anything about a method's error.
const minValidated = 3

// Score is how well a method predicts samples that were left out, one at a time.
type Score struct {
	Method Method  `json:"method"`
	RMSE   float64 `json:"cv_rmse"`
	// Coverage is the share of them inside the 95% interval for a new reading.
	Coverage float64 `json:"cv_coverage95"`
}

// Verdict compares the methods.
type Verdict struct {
	// Scores is in the order of Methods, then Mixture, and is empty when there are too few samples.
	Scores      []Score `json:"scores"`
	Recommended Method  `json:"recommended"`
}

// CrossValidate scores every method. The pooled model, and the mixture unless it is nil, must hold
// the experts' samples, expert by expert. Hyperparameters are not refitted.
//
// The pooled map is recommended unless another is better by more than chance: on a few dozen
// samples the lowest score alone is often luck.
func CrossValidate(experts []gp.Model, pooled gp.Model, mixture *GPMixture) Verdict {
	verdict := Verdict{Recommended: Pooled}
	samples := pooled.Samples()
	if len(samples) < minValidated {
		return verdict
	}
	held := toHoldOut(samples)

	maps := map[Method]Map{FuDGE: {}, GPoE: {}, Pooled: heldOutOpinion(pooled, held).Map}
	first := 0
	for k, expert := range experts {
		from, _ := slices.BinarySearch(held, first)
		to, _ := slices.BinarySearch(held, first+len(expert.Samples()))
		own := slices.Clone(held[from:to])
		for i := range own {
			own[i] -= first
		}
		opinions := opinionsWithout(experts, k, own)
		for _, method := range []Method{FuDGE, GPoE} {
			maps[method] = maps[method].join(Fuse(method, opinions))
		}
		first += len(expert.Samples())
	}

	methods, squares := Methods, map[Method][]float64{}
	if mixture != nil {
		methods, maps[Mixture] = append(slices.Clip(methods), Mixture), mixture.HeldOut(held)
	}
	for _, method := range methods {
		var covered float64
		for i, sample := range held {
			miss := samples[sample].Value - maps[method].Mean[i]
			squares[method] = append(squares[method], miss*miss)
			if math.Abs(miss) <= 1.96*math.Sqrt(maps[method].Var[i]+maps[method].NoiseVar[i]) {
				covered++
			}
		}
		meanSquare, _ := gp.MeanSD(squares[method])
		verdict.Scores = append(verdict.Scores, Score{method, math.Sqrt(meanSquare), covered / float64(len(held))})
	}
	for _, method := range methods {
		if clearlyLess(squares[method], squares[verdict.Recommended]) {
			verdict.Recommended = method
		}
	}
	return verdict
}

// toHoldOut passes over samples that have an exact twin, which would give the answer away, unless
// too few would be left.
func toHoldOut(samples []gp.Sample) []int {
	held, copies := geo.Thin(indices(len(samples)), maxHeldOut), map[gp.Sample]int{}
	for _, i := range held {
		copies[samples[i]] = 0
	}
	for _, sample := range samples {
		if count, isHeld := copies[sample]; isHeld {
			copies[sample] = count + 1
		}
	}
	if single := slices.DeleteFunc(slices.Clone(held), func(i int) bool { return copies[samples[i]] > 1 }); len(single) >= minValidated {
		return single
	}
	return held
}

// clearlyLess is a one-sided paired test at two standard errors.
func clearlyLess(a, b []float64) bool {
	gains, total := make([]float64, len(a)), 0.0
	for i := range gains {
		gains[i] = b[i] - a[i]
		total += b[i]
	}
	gain, sd := gp.MeanSD(gains)
	n := float64(len(gains))
	return gain > 2*sd/math.Sqrt(n) && gain > 0.01*total/n
}

// opinionsWithout asks every expert about some of the owner's samples, with each of them hidden
// from the owner. An owner of one sample then has no opinion.
func opinionsWithout(experts []gp.Model, owner int, own []int) []Opinion {
	points := make([]geo.Point, len(own))
	for i, sample := range own {
		points[i] = experts[owner].Samples()[sample].At
	}
	var opinions []Opinion
	for k, expert := range experts {
		switch {
		case k != owner:
			opinions = append(opinions, OpinionOf(expert, points))
		case len(expert.Samples()) > 1:
			opinion, density := heldOutOpinion(expert, own), newDensity(expert)
			for i, sample := range own {
				opinion.LogDensity = append(opinion.LogDensity, density.logAt(points[i], sample))
			}
			opinions = append(opinions, opinion)
		}
	}
	return opinions
}

func heldOutOpinion(model gp.Model, samples []int) Opinion {
	return Opinion{Map: withNoise(model, model.HeldOut(samples)), PriorVar: model.PriorVar()}
}

func (m Map) join(next Map) Map {
	m.Mean, m.Var, m.NoiseVar = append(m.Mean, next.Mean...), append(m.Var, next.Var...), append(m.NoiseVar, next.NoiseVar...)
	return m
}
