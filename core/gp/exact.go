package gp

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"fieldfuse/core/geo"
	"fieldfuse/core/parallel"
)

// exact is ordinary kriging (Rasmussen and Williams 2006, section 2.7, with one constant basis
// function and a vague prior on it). With R + nugget·I = L·Lᵀ, u = L⁻¹1, w = L⁻¹y, and v = L⁻¹r
// for the correlations r of a point to the samples:
//
//	level = u·w / u·u
//	mean  = level + v·w − level·(v·u)
//	var   = σ²·(1 − v·v + (1 − v·u)² / u·u)
//
// A sample adds one row to L and changes no earlier one, at a cost of O(n²).
type exact struct {
	hyper   Hyper
	samples []Sample
	// places are the samples' places in lengths.
	places []geo.Point
	rows   [][]float64
	u, w   []float64
}

func newExact(hyper Hyper, samples []Sample) *exact {
	return (&exact{hyper: hyper}).extend(samples)
}

func (e *exact) extend(samples []Sample) *exact {
	known := len(e.samples)
	grown := &exact{
		hyper:   e.hyper,
		samples: slices.Concat(e.samples, samples),
		places:  slices.Grow(slices.Clip(e.places), len(samples)),
		rows:    slices.Grow(slices.Clip(e.rows), len(samples)),
		u:       slices.Grow(slices.Clip(e.u), len(samples)),
		w:       slices.Grow(slices.Clip(e.w), len(samples)),
	}
	storage := make([]float64, len(samples)*(2*known+len(samples)+1)/2)
	for i, sample := range samples {
		n, nugget := known+i, e.hyper.nugget(sample)
		row, place := storage[:n+1], e.hyper.InLengths(sample.At)
		storage = storage[n+1:]
		e.hyper.correlations(row, place, grown.places)
		for j, earlier := range grown.rows {
			row[j] = (row[j] - floats.Dot(earlier[:j], row[:j])) / earlier[j]
		}
		// The pivot's square is at least the nugget, but for rounding.
		row[n] = math.Sqrt(max(1+nugget-floats.Dot(row[:n], row[:n]), nugget))
		grown.u = append(grown.u, (1-floats.Dot(row[:n], grown.u))/row[n])
		grown.w = append(grown.w, (sample.Value-grown.datum()-floats.Dot(row[:n], grown.w))/row[n])
		grown.places, grown.rows = append(grown.places, place), append(grown.rows, row)
	}
	return grown
}

// datum is taken off every value, so that a large offset costs no precision.
func (e *exact) datum() float64 { return e.samples[0].Value }

func (e *exact) signalVar() float64 { return e.hyper.SignalSD * e.hyper.SignalSD }

func (e *exact) Hyper() Hyper      { return e.hyper }
func (e *exact) Samples() []Sample { return e.samples }
func (e *exact) PriorVar() float64 { return e.signalVar() * (1 + 1/floats.Dot(e.u, e.u)) }

func (e *exact) Predict(points []geo.Point) Prediction {
	prediction := NewPrediction(len(points))
	parallel.Chunks(len(points), blockPoints, func(from, to int) {
		newBlock(e.hyper, points[from:to]).catchUp(e).write(e, prediction.Mean[from:to], prediction.Var[from:to])
	})
	return prediction
}

// HeldOut uses the closed form (Dubrule 1983). With P = K⁻¹ − K⁻¹11ᵀK⁻¹ / 1ᵀK⁻¹1, sample i misses
// the others' prediction by (Py)ᵢ / Pᵢᵢ, and that miss has variance 1 / Pᵢᵢ.
func (e *exact) HeldOut(samples []int) Prediction {
	prediction := NewPrediction(len(samples))
	uu := floats.Dot(e.u, e.u)
	level := floats.Dot(e.u, e.w) / uu
	parallel.Chunks(len(samples), 32, func(from, to int) {
		for k := from; k < to; k++ {
			i := samples[k]
			// Column i of L⁻¹, whose first i entries are zero.
			column := make([]float64, len(e.rows)-i)
			column[0] = 1 / e.rows[i][i]
			for j := 1; j < len(column); j++ {
				row := e.rows[i+j][i:]
				column[j] = -floats.Dot(row[:j], column[:j]) / row[j]
			}
			withOnes := floats.Dot(column, e.u[i:])
			precision := floats.Dot(column, column) - withOnes*withOnes/uu
			prediction.Mean[k] = e.samples[i].Value - (floats.Dot(column, e.w[i:])-level*withOnes)/precision
			prediction.Var[k] = e.signalVar() * max(1/precision-e.hyper.nugget(e.samples[i]), minNugget)
		}
	})
	return prediction
}

func (e *exact) Watch(points []geo.Point) Forecast {
	forecast := exactForecast{model: e, points: points}
	for chunk := range slices.Chunk(points, blockPoints) {
		forecast.blocks = append(forecast.blocks, newBlock(e.hyper, chunk))
	}
	return forecast.Extend()
}
