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

// Score is how well a method predicts samples that were left out.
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

// CrossValidate scores every method on gaps like those of a map at some targets. Each held-out
// sample is predicted without the samples within a radius of it, and the radii are the targets'
// distances from their nearest samples. Leaving out one at a time would flatter a map of tracks.
// The mixture may be nil. Hyperparameters are not refitted.
//
// The pooled map is recommended unless another is better by more than chance: on a few dozen
// samples the lowest score alone is often luck.
func CrossValidate(experts []gp.Model, pooled gp.Model, mixture *GPMixture, targets []geo.Point) Verdict {
	verdict := Verdict{Recommended: Pooled}
	samples := pooled.Samples()
	if len(samples) < minValidated {
		return verdict
	}
	held, radiiM, seen := holdOut(pooled, targets)
	if len(held) < minValidated {
		return verdict
	}
	points := gp.Places(held)
	maps, opinions := map[Method]Map{Pooled: withNoise(pooled, seen)}, make([]Opinion, len(experts))
	for k, expert := range experts {
		opinion, density := Opinion{Map: blind(expert, points, radiiM, maps[Pooled]), PriorVar: expert.PriorVar()}, newDensity(expert)
		for i, p := range points {
			opinion.LogDensity = append(opinion.LogDensity, density.logAt(p, radiiM[i]))
		}
		opinions[k] = opinion
	}
	maps[FuDGE], maps[GPoE] = Fuse(FuDGE, opinions), Fuse(GPoE, opinions)

	methods, squares := Methods, map[Method][]float64{}
	if mixture != nil {
		methods, maps[Mixture] = append(slices.Clip(methods), Mixture), mixture.mix(func(c component) (Map, gp.Prediction) {
			return blind(c.expert, points, radiiM, maps[Pooled]), c.gate.Blind(points, radiiM)
		})
	}
	for _, method := range methods {
		var covered float64
		for i, sample := range held {
			miss := sample.Value - maps[method].Mean[i]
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

// holdOut returns the samples to predict, each with its gap, and the pooled prediction. It passes over one whose gap would
// hide every other.
func holdOut(pooled gp.Model, targets []geo.Point) (held []gp.Sample, radiiM []float64, predicted gp.Prediction) {
	const maxGaps, goldenShare = 500, 0.6180339887498949
	samples, gapsM := pooled.Samples(), []float64{}
	places := gp.Places(samples)
	neighbours := geo.NewNeighbours(places)
	for _, target := range geo.Thin(targets, maxGaps) {
		gapsM = append(gapsM, places[neighbours.Nearest(target)].DistanceTo(target))
	}
	slices.Sort(gapsM)
	spanM := geo.BoundsOf(places...).SizeM()
	for i, sample := range geo.Thin(samples, maxHeldOut) {
		radiusM := 0.0
		if _, share := math.Modf(float64(i) * goldenShare); len(gapsM) > 0 {
			// Some sample is always half of the span away.
			radiusM = min(gapsM[int(share*float64(len(gapsM)))], spanM/4)
		}
		held, radiiM = append(held, sample), append(radiiM, radiusM)
	}
	blind, kept := pooled.Blind(gp.Places(held), radiiM), 0
	for i := range held {
		if !math.IsInf(blind.Var[i], 1) {
			held[kept], radiiM[kept], kept = held[i], radiiM[i], kept+1
			predicted.Mean, predicted.Var = append(predicted.Mean, blind.Mean[i]), append(predicted.Var, blind.Var[i])
		}
	}
	return held[:kept], radiiM[:kept], predicted
}

// blind gives an expert that has nothing left the pooled mean, and its own prior variance.
func blind(expert gp.Model, points []geo.Point, radiiM []float64, pooled Map) Map {
	own := withNoise(expert, expert.Blind(points, radiiM))
	for i, variance := range own.Var {
		if math.IsInf(variance, 1) {
			own.Mean[i], own.Var[i] = pooled.Mean[i], expert.PriorVar()
		}
	}
	return own
}
