package gp

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"fieldfuse/core/geo"
	"fieldfuse/core/parallel"
	"fieldfuse/core/simd"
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
	kernel  *Correlation
	samples []Sample
	places  []simd.Place
	rows    [][]float64
	u, w    []float64
}

// sums are the products that a prediction is made of, as named above.
type sums struct{ uu, uw, vv, vu, vw float64 }

// predict returns the mean, less the datum, and the variance as a share of the signal's.
func (s sums) predict() (mean, share float64) {
	unexplained := 1 - s.vu
	return s.uw/s.uu*unexplained + s.vw, max(1-s.vv+unexplained*unexplained/s.uu, minNugget)
}

func newExact(hyper Hyper, samples []Sample) *exact {
	return (&exact{kernel: hyper.Correlation()}).extend(samples)
}

func (e *exact) extend(samples []Sample) *exact {
	known := len(e.samples)
	grown := &exact{
		kernel:  e.kernel,
		samples: slices.Concat(e.samples, samples),
		places:  e.kernel.pack(slices.Clone(e.places), known, Places(samples)...),
		rows:    slices.Grow(slices.Clip(e.rows), len(samples)),
		u:       slices.Grow(slices.Clip(e.u), len(samples)),
		w:       slices.Grow(slices.Clip(e.w), len(samples)),
	}
	storage, correlations := make([]float64, len(samples)*(2*known+len(samples)+1)/2), make([]simd.Vec, len(grown.places))
	for i, sample := range samples {
		n, nugget := known+i, e.kernel.Nugget(sample.Doubt)
		row := storage[:n+1]
		storage = storage[n+1:]
		e.kernel.ToEach(correlations, e.kernel.InUnits(sample.At), grown.places[:n/simd.Lanes+1])
		for j, earlier := range grown.rows {
			row[j] = (correlations[j/simd.Lanes][j%simd.Lanes] - floats.Dot(earlier[:j], row[:j])) / earlier[j]
		}
		// The pivot's square is at least the nugget, but for rounding.
		row[n] = math.Sqrt(max(1+nugget-floats.Dot(row[:n], row[:n]), nugget))
		grown.rows = append(grown.rows, row)
		grown.u, grown.w = whiten(grown.u, row, 1), whiten(grown.w, row, sample.Value-grown.datum(sample.At))
	}
	return grown
}

// whiten extends L⁻¹x by the next entry of x.
func whiten(solved, row []float64, next float64) []float64 {
	n := len(solved)
	return append(solved, (next-floats.Dot(row[:n], solved))/row[n])
}

func (e *exact) whitened(of func(Sample) float64) (solved []float64) {
	for i, row := range e.rows {
		solved = whiten(solved, row, of(e.samples[i]))
	}
	return solved
}

// contrast is the product of two whitened vectors, with the level taken out of each.
func (e *exact) contrast(a, b []float64) float64 {
	return floats.Dot(a, b) - floats.Dot(a, e.u)*floats.Dot(b, e.u)/floats.Dot(e.u, e.u)
}

// datum is taken off every value: the trend, and an offset that would cost precision.
func (e *exact) datum(at geo.Point) float64 { return e.samples[0].Value + e.kernel.Trend.at(at) }

func (e *exact) Hyper() Hyper      { return e.kernel.Hyper }
func (e *exact) Samples() []Sample { return e.samples }
func (e *exact) PriorVar() float64 { return e.kernel.signalVar() * (1 + 1/floats.Dot(e.u, e.u)) }

func (e *exact) Predict(points []geo.Point) Prediction {
	prediction := NewPrediction(len(points))
	parallel.Chunks(len(points), 8*blockPoints, func(from, to int) {
		rows, storage := make([]*simd.Block, len(e.rows)), make([]simd.Block, len(e.rows))
		for ; from < to; from += blockPoints {
			b := newBlock(e.kernel, points[from:min(from+blockPoints, to)])
			b.rows = rows[:0]
			b.catchUp(e, storage)
			b.write(e, prediction.Mean[from:], prediction.Var[from:])
		}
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
			prediction.Var[k] = e.kernel.signalVar() * max(1/precision-e.kernel.Nugget(e.samples[i].Doubt), minNugget)
		}
	})
	return prediction
}

// Blind is exact where no sample is hidden, or only one at the point itself. Elsewhere it goes by
// nearest neighbours, since each point would need a factorisation of its own.
func (e *exact) Blind(points []geo.Point, radiiM []float64) Prediction {
	var open, single, singles, rest []int
	for i, p := range points {
		hidden, last := 0, 0
		for j := range e.samples {
			if e.samples[j].At.DistanceTo(p) <= radiiM[i] {
				hidden, last = hidden+1, j
			}
		}
		switch {
		case hidden == 0:
			open = append(open, i)
		case hidden == 1 && e.samples[last].At == p && len(e.samples) > 1:
			single, singles = append(single, i), append(singles, last)
		default:
			rest = append(rest, i)
		}
	}
	prediction := NewPrediction(len(points))
	prediction.Put(open, e.Predict(pick(points, open)))
	if prediction.Put(single, e.HeldOut(singles)); rest != nil {
		prediction.Put(rest, newNearest(e.kernel.Hyper, e.samples).Blind(pick(points, rest), pick(radiiM, rest)))
	}
	return prediction
}

func (e *exact) Watch(points []geo.Point) Forecast {
	forecast := exactForecast{model: e, points: points}
	for chunk := range slices.Chunk(points, blockPoints) {
		forecast.blocks = append(forecast.blocks, newBlock(e.kernel, chunk))
	}
	return forecast.Extend()
}
