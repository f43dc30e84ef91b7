package gp

import (
	"math"

	"fieldfuse/core/parallel"
	"fieldfuse/core/simd"
)

// assessment is a negative log posterior, with its gradient and Fisher's information.
type assessment struct {
	cost        float64
	gradient    parameters
	information [parameterCount]parameters
}

// add counts a term whose gradient is pull·slope, and whose information is weight·slope·slopeᵀ.
// Only the lower triangle is kept.
func (a *assessment) add(slope *parameters, pull, weight float64) {
	for i, s := range slope {
		a.gradient[i] += pull * s
		for j := range i + 1 {
			a.information[i][j] += weight * s * slope[j]
		}
	}
}

// nudge is the step of a finite difference.
const nudge = 1e-4

// variants holds a parameter vector in the signal's lane, and in each other lane the same with
// that lane's parameter nudged. So one batch gives a likelihood and all its derivatives.
type variants struct {
	kernel  simd.Kernel
	metrics [simd.Lanes]metric
	noise   simd.Vec
	// unit is what values are divided by, and jitter keeps the matrix positive definite.
	unit   float64
	jitter simd.Vec
}

func (p Prior) variantsAt(x parameters) *variants {
	v := &variants{unit: p.ValueSD}
	for lane := range simd.Lanes {
		nudged := x
		if lane != signal {
			nudged[lane] += nudge
		}
		h, curve := p.rawAt(nudged)
		signalSD, noiseSD := h.SignalSD/v.unit, h.NoiseSD/v.unit
		curve.setLane(&v.kernel, lane, signalSD*signalSD)
		v.metrics[lane], v.noise[lane], v.jitter[lane] = newMetric(h.LengthM, h.Form.Skew), noiseSD*noiseSD, minNugget*signalSD*signalSD
	}
	return v
}

// assess sums the likelihoods of some groups of samples, and the prior.
func (p Prior) assess(x parameters, groups [][]Sample) (total assessment) {
	v, parts := p.variantsAt(x), make([]assessment, len(groups))
	parallel.Chunks(len(groups), 2, func(from, to int) {
		b := batches.Get().(*batch)
		defer batches.Put(b)
		for i := from; i < to; i++ {
			parts[i] = v.likelihood(b, groups[i])
		}
	})
	total = p.belief(x)
	for _, part := range parts {
		total.cost += part.cost
		for i := range parameterCount {
			total.gradient[i] += part.gradient[i]
			for j := range i + 1 {
				total.information[i][j] += part.information[i][j]
			}
		}
	}
	return total
}

// likelihood is the marginal likelihood with the mean integrated out, up to a constant. It is the
// product of each sample's density given those before it, whose miss e and variance s give
//
//	cost = ½ Σ (ln s + e²/s)      information = Σ (∇e·∇eᵀ/s + ½·∇ln s·∇ln sᵀ)
func (v *variants) likelihood(b *batch, samples []Sample) (a assessment) {
	b.reset(len(samples))
	for i, sample := range samples {
		offset := sample.At.Sub(samples[0].At)
		for l := range simd.Lanes {
			at := v.metrics[l].apply(offset)
			b.places[i].X[l], b.places[i].Y[l], b.noise[i][l] = at.X, at.Y, v.noise[l]*(1+sample.Doubt)+v.jitter[l]
		}
		b.places[i].Spread, b.values[i] = simd.Vec{}, simd.Fill((sample.Value-samples[0].Value)/v.unit)
	}
	b.factorise(&v.kernel)
	a.cost = float64(len(samples)-1) * math.Log(v.unit)
	var uu, uw, misses, variances simd.Vec
	for i := range samples {
		for l, inversePivot := range b.inversePivot(i) {
			u, w, pivot, inverse := b.u[i][l], b.values[i][l], 1/inversePivot, 1/uu[l]
			misses[l], variances[l] = (w-u*uw[l]*inverse)*pivot, (1+u*u*inverse)*pivot*pivot
			uu[l], uw[l] = uu[l]+u*u, uw[l]+u*w
		}
		if i == 0 {
			continue // the first only shows the level
		}
		miss, precision := misses[signal], 1/variances[signal]
		var missSlope, logSlope parameters
		for l := range simd.Lanes {
			missSlope[l], logSlope[l] = (misses[l]-miss)*(1/nudge), (variances[l]*precision-1)*(1/nudge)
		}
		// Scaling every sd together leaves the miss alone, and scales its variance.
		missSlope[signal], logSlope[signal] = -missSlope[noise]-missSlope[rough], 2-logSlope[noise]-logSlope[rough]
		a.cost += (miss*miss*precision - math.Log(precision)) / 2
		a.add(&missSlope, miss*precision, precision)
		a.add(&logSlope, (1-miss*miss*precision)/2, 0.5)
	}
	return a
}
