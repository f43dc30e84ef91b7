package gp

import (
	"slices"

	"fieldfuse/core/geo"
	"fieldfuse/core/parallel"
)

const nearestSamples = 32

// nearest conditions each prediction on the samples that are most correlated with it, so its cost
// at a point hardly grows with their number.
type nearest struct {
	hyper      Hyper
	samples    []Sample
	neighbours *geo.Neighbours
}

func newNearest(hyper Hyper, samples []Sample) *nearest {
	places := make([]geo.Point, len(samples))
	for i, s := range samples {
		places[i] = hyper.InLengths(s.At)
	}
	return &nearest{hyper, samples, geo.NewNeighbours(places)}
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
			near := n.neighbours.NearestK(n.hyper.InLengths(at), nearestSamples)
			near = slices.DeleteFunc(near, func(sample int) bool { return sample == without })
			local := newExact(n.hyper, pick(n.samples, near))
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
