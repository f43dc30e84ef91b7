package gp

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"fieldfuse/core/geo"
	"fieldfuse/core/parallel"
	"fieldfuse/core/simd"
)

const blockPoints = len(simd.Block{}) * simd.Lanes

// block holds v = L⁻¹r (see exact) for some points, one row a sample, and the sums that a
// prediction needs. Each new sample costs O(samples × points).
type block struct {
	points     []geo.Point
	places     []simd.Place
	rows       []*simd.Block
	vv, vu, vw simd.Block
}

func newBlock(kernel *Correlation, points []geo.Point) block {
	return block{points: points, places: kernel.pack(make([]simd.Place, len(simd.Block{})), 0, points...)}
}

// catchUp adds rows for the samples of e that the block lacks, and keeps them in storage.
func (b *block) catchUp(e *exact, storage []simd.Block) {
	for n := len(b.rows); n < len(e.rows); n, storage = n+1, storage[1:] {
		v := &storage[0]
		e.kernel.ToEach(v[:], e.kernel.InUnits(e.samples[n].At), b.places)
		simd.SubtractRows(v, b.rows, e.rows[n])
		inversePivot, u, w := 1/e.rows[n][n], e.u[n], e.w[n]
		for i := range v {
			for l := range simd.Lanes {
				solved := v[i][l] * inversePivot
				v[i][l] = solved
				b.vv[i][l] += solved * solved
				b.vu[i][l] += solved * u
				b.vw[i][l] += solved * w
			}
		}
		b.rows = append(b.rows, v)
	}
}

func (b *block) write(e *exact, mean, variance []float64) {
	uu, uw := floats.Dot(e.u, e.u), floats.Dot(e.u, e.w)
	for k, p := range b.points {
		i, l := k/simd.Lanes, k%simd.Lanes
		above, share := sums{uu, uw, b.vv[i][l], b.vu[i][l], b.vw[i][l]}.predict()
		mean[k], variance[k] = e.datum(p)+above, e.kernel.signalVar()*share
	}
}

type exactForecast struct {
	model  *exact
	points []geo.Point
	blocks []block
}

func (f exactForecast) Prediction() Prediction {
	prediction := NewPrediction(len(f.points))
	for i := range f.blocks {
		f.blocks[i].write(f.model, prediction.Mean[i*blockPoints:], prediction.Var[i*blockPoints:])
	}
	return prediction
}

func (f exactForecast) Extend(samples ...Sample) Forecast {
	if len(f.model.samples)+len(samples) > maxExactSamples {
		return New(f.model.Hyper(), slices.Concat(f.model.samples, samples)).Watch(f.points)
	}
	f.model, f.blocks = f.model.extend(samples), slices.Clone(f.blocks)
	parallel.Chunks(len(f.blocks), 8, func(from, to int) {
		for i := from; i < to; i++ {
			b := &f.blocks[i]
			missing := len(f.model.rows) - len(b.rows)
			b.rows = slices.Grow(slices.Clip(b.rows), missing)
			b.catchUp(f.model, make([]simd.Block, missing))
		}
	})
	return f
}
