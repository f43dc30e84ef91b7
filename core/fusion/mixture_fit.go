package fusion

import (
	"errors"
	"slices"

	"fieldfuse/core/geo"
	"fieldfuse/core/gp"
	"fieldfuse/core/parallel"
)

// The limits of a mixture.
const (
	MinComponents = 2
	MaxComponents = 12
	// SamplesPerComponent is the fewest samples that a component is made for.
	SamplesPerComponent = 3
)

// MixtureFit holds a mixture's hyperparameters, and where its EM starts.
type MixtureFit struct {
	Components []ComponentFit `json:"components"`
	// MetresPerUnit is what a difference in value counts for, in the distance to a centre.
	MetresPerUnit float64 `json:"metres_per_unit"`
}

// ComponentFit is one component's part in a fit.
type ComponentFit struct {
	// Centre is that of the Voronoi cell whose samples the component starts with.
	Centre gp.Sample `json:"centre"`
	Expert gp.Hyper  `json:"expert"`
	Gate   gp.Hyper  `json:"gate"`
}

// Valid reports whether a mixture can be built on the fit.
func (f MixtureFit) Valid() bool {
	return len(f.Components) >= MinComponents && len(f.Components) <= MaxComponents &&
		!slices.ContainsFunc(f.Components, func(c ComponentFit) bool { return !c.Expert.Valid() || !c.Gate.Valid() })
}

// FitMixture fits up to some number of components, or returns nil if the samples are too few for
// two. Each has few samples of its own, so its priors are centred on the fit of one GP to all.
//
// EM finds only a local optimum. It is started from cells of places, as in the paper, and from
// cells of places and values, which follow a step in the field; the better at held-out samples is kept.
func FitMixture(samples []gp.Sample, components int, prior gp.Prior, pooled gp.Hyper) (best *MixtureFit, err error) {
	if components = min(components, MaxComponents, len(samples)/SamplesPerComponent); components < MinComponents {
		return nil, nil
	}
	prior.Medians = &pooled
	gatePrior := gp.Prior{Kernel: gp.Matern32, SizeM: prior.SizeM, ValueSD: 0.5}
	few, held := geo.Thin(samples, maxEMSamples), toHoldOut(samples)
	var bestScore float64
	for _, metresPerUnit := range []float64{0, prior.SizeM / 2 / prior.ValueSD} {
		fit := &MixtureFit{slices.Repeat([]ComponentFit{{Expert: pooled, Gate: gatePrior.Hyper()}}, components), metresPerUnit}
		fit.findCentres(few)
		// The pooled hyperparameters are too rough for either side of a step, and EM under them would
		// blur it. So the experts are first fitted to their cells.
		if err := fit.refit(fit.conditioned(few, fit.cells(few)), prior, gatePrior); err != nil {
			return nil, err
		}
		if err := fit.refit(NewMixture(*fit, samples), prior, gatePrior); err != nil {
			return nil, err
		}
		predicted, score := NewMixture(*fit, samples).HeldOut(held), 0.0
		for i, sample := range held {
			score += predicted.logDensity(i, samples[sample].Value)
		}
		if best == nil || score > bestScore {
			best, bestScore = fit, score
		}
	}
	return best, nil
}

// refit maximises each expert's marginal likelihood, and each gate's if there are gates, with the shares kept.
func (f *MixtureFit) refit(m *GPMixture, prior, gatePrior gp.Prior) error {
	failures := make([]error, len(f.Components))
	parallel.Chunks(len(f.Components), 1, func(k, _ int) {
		fit, c := &f.Components[k], m.components[k]
		if c.expert != nil {
			fit.Expert, failures[k] = gp.Fit(c.expert.Samples(), prior, &fit.Expert)
		}
		if c.gate != nil && failures[k] == nil {
			fit.Gate, failures[k] = gp.Fit(c.gate.Samples(), gatePrior, &fit.Gate)
		}
	})
	return errors.Join(failures...)
}

// nearestCentre returns which of the first few centres is nearest a sample, and its squared distance.
func (f MixtureFit) nearestCentre(sample gp.Sample, centres int) (k int, squareM2 float64) {
	square := func(k int) float64 {
		centre := f.Components[k].Centre
		offset, riseM := sample.At.Sub(centre.At), (sample.Value-centre.Value)*f.MetresPerUnit
		return offset.Dot(offset) + riseM*riseM
	}
	k = least(centres, square)
	return k, square(k)
}

// cells gives each sample wholly to the nearest centre (equation 3 of Shi et al.).
func (f MixtureFit) cells(samples []gp.Sample) [][]float64 {
	shares := newShares(len(f.Components), len(samples))
	for i, sample := range samples {
		k, _ := f.nearestCentre(sample, len(f.Components))
		shares[k][i] = 1
	}
	return shares
}

// findCentres is k-means, from samples that are far apart.
func (f *MixtureFit) findCentres(samples []gp.Sample) {
	const rounds = 15
	f.Components[0].Centre = samples[0]
	for k := 1; k < len(f.Components); k++ {
		f.Components[k].Centre = samples[least(len(samples), func(i int) float64 {
			_, square := f.nearestCentre(samples[i], k)
			return -square
		})]
	}
	for range rounds {
		for k, shares := range f.cells(samples) {
			var sum gp.Sample
			var count float64
			for i, share := range shares {
				sum.At, sum.Value, count = sum.At.Add(samples[i].At.Scale(share)), sum.Value+share*samples[i].Value, count+share
			}
			if count > 0 {
				f.Components[k].Centre = gp.Sample{At: sum.At.Scale(1 / count), Value: sum.Value / count}
			}
		}
	}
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
