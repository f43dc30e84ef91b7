package gp

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"fieldfuse/core/geo"
	"fieldfuse/core/parallel"
)

// blockPoints keeps a block's rows within a core's cache.
const blockPoints = 128

// block holds v = L⁻¹r (see exact) for some points, one row a sample, and the sums that a
// prediction needs. Each new sample costs O(samples × points).
type block struct {
	places     []geo.Point
	rows       [][]float64
	vv, vu, vw []float64
}

func newBlock(hyper Hyper, points []geo.Point) block {
	places := make([]geo.Point, len(points))
	for i, p := range points {
		places[i] = hyper.InLengths(p)
	}
	// The sums can share their zeros, because catchUp copies them before adding.
	zeros := make([]float64, len(points))
	return block{places: places, vv: zeros, vu: zeros, vw: zeros}
}

// catchUp returns the block with rows for the samples of e that it lacks.
func (b block) catchUp(e *exact) block {
	missing := len(e.rows) - len(b.rows)
	b.rows = slices.Grow(slices.Clip(b.rows), missing)
	b.vv, b.vu, b.vw = slices.Clone(b.vv), slices.Clone(b.vu), slices.Clone(b.vw)
	for v := range slices.Chunk(make([]float64, missing*len(b.places)), len(b.places)) {
		n := len(b.rows)
		e.hyper.correlations(v, e.places[n], b.places)
		subtractRows(v, e.rows[n], b.rows)
		inversePivot, u, w := 1/e.rows[n][n], e.u[n], e.w[n]
		for i := range v {
			v[i] *= inversePivot
			b.vv[i] += v[i] * v[i]
			b.vu[i] += v[i] * u
			b.vw[i] += v[i] * w
		}
		b.rows = append(b.rows, v)
	}
	return b
}

// subtractRows takes factors[j]·rows[j] from v, for every row. It is the inner loop of prediction.
func subtractRows(v, factors []float64, rows [][]float64) {
	for j, row := range rows {
		floats.AddScaled(v, -factors[j], row)
	}
}

func (b block) write(e *exact, mean, variance []float64) {
	uu := floats.Dot(e.u, e.u)
	level := floats.Dot(e.u, e.w) / uu
	for i := range b.places {
		unexplained := 1 - b.vu[i]
		mean[i] = e.datum() + level*unexplained + b.vw[i]
		variance[i] = e.signalVar() * max(1-b.vv[i]+unexplained*unexplained/uu, minNugget)
	}
}

type exactForecast struct {
	model  *exact
	points []geo.Point
	blocks []block
}

func (f exactForecast) Prediction() Prediction {
	prediction := NewPrediction(len(f.points))
	for i, b := range f.blocks {
		b.write(f.model, prediction.Mean[i*blockPoints:], prediction.Var[i*blockPoints:])
	}
	return prediction
}

func (f exactForecast) Extend(samples ...Sample) Forecast {
	if len(f.model.samples)+len(samples) > maxExactSamples {
		return New(f.model.hyper, slices.Concat(f.model.samples, samples)).Watch(f.points)
	}
	f.model, f.blocks = f.model.extend(samples), slices.Clone(f.blocks)
	parallel.Chunks(len(f.blocks), 1, func(i, _ int) { f.blocks[i] = f.blocks[i].catchUp(f.model) })
	return f
}
