package gp

import (
	"slices"

	"fieldfuse/core/geo"
	"fieldfuse/core/parallel"
)

// A prediction uses the nearest samples, and then the nearest of ever thinner subsets. Along a
// survey track the nearest all lie on one short line, and say nothing of the tracks beside it.
const (
	nearestSamples = 24
	coarseSamples  = 8
	thinning       = 8
)

// nearest conditions each prediction on the samples that are most correlated with it, so its cost
// at a point hardly grows with their number.
type nearest struct {
	hyper   Hyper
	samples []Sample
	// levels[k] indexes one sample in every thinning^k.
	levels []*geo.Neighbours
}

func newNearest(hyper Hyper, samples []Sample) *nearest {
	n := &nearest{hyper: hyper, samples: samples}
	for stride := 1; stride == 1 || len(samples)/stride >= 2*coarseSamples && len(n.levels) < 4; stride *= thinning {
		var places []geo.Point
		for i := 0; i < len(samples); i += stride {
			places = append(places, hyper.InLengths(samples[i].At))
		}
		n.levels = append(n.levels, geo.NewNeighbours(places))
	}
	return n
}

func (n *nearest) neighboursOf(at geo.Point, without int) (near []int) {
	count, stride := nearestSamples, 1
	for _, level := range n.levels {
		for _, i := range level.NearestK(n.hyper.InLengths(at), count) {
			if sample := i * stride; sample != without && !slices.Contains(near, sample) {
				near = append(near, sample)
			}
		}
		count, stride = coarseSamples, stride*thinning
	}
	return near
}

func (n *nearest) Hyper() Hyper      { return n.hyper }
func (n *nearest) Samples() []Sample { return n.samples }

// PriorVar takes the nearest samples to a far point as one clump, which fixes the level only to
// within the signal's variance.
func (n *nearest) PriorVar() float64 { return 2 * n.hyper.SignalSD * n.hyper.SignalSD }

func (n *nearest) Predict(points []geo.Point) Prediction {
	return n.predictEach(len(points), func(i int) (geo.Point, int) { return points[i], -1 })
}

func (n *nearest) HeldOut(samples []int) Prediction {
	return n.predictEach(len(samples), func(i int) (geo.Point, int) { return n.samples[samples[i]].At, samples[i] })
}

func (n *nearest) predictEach(count int, query func(i int) (at geo.Point, without int)) Prediction {
	prediction := NewPrediction(count)
	parallel.Chunks(count, 64, func(from, to int) {
		for i := from; i < to; i++ {
			at, without := query(i)
			local := newExact(n.hyper, pick(n.samples, n.neighboursOf(at, without)))
			newBlock(n.hyper, []geo.Point{at}).catchUp(local).write(local, prediction.Mean[i:], prediction.Var[i:])
		}
	})
	return prediction
}

func (n *nearest) Watch(points []geo.Point) Forecast {
	return nearestForecast{n.hyper, n.samples, points}
}

// nearestForecast keeps nothing between calls: the model is cheap to build afresh.
type nearestForecast struct {
	hyper   Hyper
	samples []Sample
	points  []geo.Point
}

func (f nearestForecast) Prediction() Prediction { return New(f.hyper, f.samples).Predict(f.points) }

func (f nearestForecast) Extend(samples ...Sample) Forecast {
	f.samples = slices.Concat(f.samples, samples)
	return f
}
