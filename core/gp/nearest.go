package gp

import (
	"math"
	"slices"
	"sync"

	"fieldfuse/core/geo"
	"fieldfuse/core/parallel"
	"fieldfuse/core/simd"
)

// nearest conditions each prediction on a few dozen samples of a pyramid (Vecchia 1988), so its
// cost at a point hardly grows with their number.
type nearest struct {
	hyper   Hyper
	samples []Sample
	pyramid func() *pyramid
}

func newNearest(hyper Hyper, samples []Sample) *nearest {
	return &nearest{hyper, samples, sync.OnceValue(func() *pyramid { return newPyramid(hyper.Correlation(), samples) })}
}

func (n *nearest) Hyper() Hyper      { return n.hyper }
func (n *nearest) Samples() []Sample { return n.samples }

// PriorVar takes the nearest samples to a far point as one clump, which fixes the level only to
// within the signal's variance.
func (n *nearest) PriorVar() float64 { return 2 * n.hyper.signalVar() }

const noSample = -1

// query is a point to predict at.
type query struct {
	at geo.Point
	// hidden, if set, says which sites not to use. without is a sample to take out of those that hold it.
	hidden  func(site int32) bool
	without int32
}

func (n *nearest) Predict(points []geo.Point) Prediction {
	return n.predictEach(len(points), func(i int) query { return query{points[i], nil, noSample} })
}

func (n *nearest) HeldOut(samples []int) Prediction {
	return n.predictEach(len(samples), func(i int) query {
		sample := int32(samples[i])
		return query{n.samples[sample].At, func(site int32) bool { return site == sample }, sample}
	})
}

func (n *nearest) Blind(points []geo.Point, radiiM []float64) Prediction {
	p := n.pyramid()
	return n.predictEach(len(points), func(i int) query {
		at := p.kernel.metric.apply(points[i])
		return query{points[i], func(index int32) bool {
			s := &p.sites[index]
			return p.kernel.metric.undo(s.at.Sub(at)).Norm() <= radiiM[i]+float64(s.reachM)+1e-6
		}, noSample}
	})
}

func (n *nearest) predictEach(count int, ask func(i int) query) Prediction {
	const chunk = 128
	p, prediction := n.pyramid(), NewPrediction(count)
	parallel.Chunks(count, chunk, func(from, to int) {
		w := workspaces.Get().(*workspace)
		defer workspaces.Put(w)
		w.chosen, w.tasks, w.order = w.chosen[:0], w.tasks[:0], w.order[:0]
		for i := from; i < to; i++ {
			t := task{query: ask(i), first: len(w.chosen)}
			w.chosen = p.choose(w.chosen, p.kernel.metric.apply(t.at), t.hidden, w.buffer[:])
			t.count = len(w.chosen) - t.first
			w.tasks, w.order = append(w.tasks, t), append(w.order, t.count*chunk+i-from)
		}
		// A batch costs as much as its largest system, so those of a size go together.
		slices.Sort(w.order)
		for i := range w.order {
			w.order[i] %= chunk
		}
		for lanes := range slices.Chunk(w.order, simd.Lanes) {
			w.solve(p, lanes, Prediction{prediction.Mean[from:], prediction.Var[from:]})
		}
	})
	return prediction
}

type task struct {
	query
	first, count int
}

// workspace holds what one goroutine needs, so that a prediction allocates nothing.
type workspace struct {
	batch
	chosen []choice
	tasks  []task
	order  []int
	buffer [64]geo.Neighbour
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// solve predicts for some tasks, of which the last is the largest.
func (w *workspace) solve(p *pyramid, tasks []int, into Prediction) {
	// A smaller system is filled up with samples so noisy that they change nothing.
	const unheard = 1e30
	size, noise := w.tasks[tasks[len(tasks)-1]].count, p.kernel.Nugget(0)-minNugget
	w.reset(size)
	var datums simd.Vec
	for l := range simd.Lanes {
		t := &w.tasks[tasks[min(l, len(tasks)-1)]]
		origin := p.kernel.metric.apply(t.at)
		for i, c := range w.chosen[t.first:][:t.count] {
			s := p.sites[c.site]
			if t.without != noSample && p.holds(c.site, t.without) {
				own := p.sites[t.without]
				own.weight = -own.weight
				s.absorb(own)
			}
			if i == 0 {
				datums[l] = s.value
			}
			w.places[i].X[l], w.places[i].Y[l], w.places[i].Spread[l] = s.at.X-origin.X, s.at.Y-origin.Y, s.spread
			w.noise[i][l], w.values[i][l] = noise/s.weight+minNugget+c.blur, s.value-datums[l]
		}
		for i := t.count; i < size; i++ {
			w.places[i].X[l], w.places[i].Y[l], w.places[i].Spread[l], w.noise[i][l], w.values[i][l] = 0, 0, 0, unheard, 0
		}
	}
	w.factorise(&p.kernel.lanes)
	all := w.sumsAt(&simd.Place{}, &p.kernel.lanes)
	for l, i := range tasks {
		above, share := all[l].predict()
		into.Mean[i], into.Var[i] = datums[l]+above+p.kernel.Trend.at(w.tasks[i].at), p.kernel.signalVar()*share
		if w.tasks[i].count == 0 {
			into.Mean[i], into.Var[i] = 0, math.Inf(1)
		}
	}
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
