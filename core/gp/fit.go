package gp

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"

	"fieldfuse/core/geo"
)

// A likelihood costs the cube of its samples. Past maxWholeFit it is summed over some patches of
// the whole set, and of ever thinner subsets, so that every scale has its say.
const (
	maxWholeFit   = 96
	patchSamples  = 48
	finestPatches = 24
	coarsePatches = 8
)

const maxFitRounds = 40

// ErrNoFit says that no hyperparameters gave a finite likelihood.
var ErrNoFit = errors.New("no Gaussian process fits these samples")

// Fittable reports whether the samples' numbers are small enough to square and add.
func Fittable(samples []Sample) bool {
	const largest = 1e100
	return !slices.ContainsFunc(samples, func(s Sample) bool { return !(math.Abs(s.Value)+math.Abs(s.At.X)+math.Abs(s.At.Y) <= largest) })
}

// Fit returns the most probable hyperparameters, by marginal likelihood and the prior. An earlier
// fit, if given, is where the search starts. Fewer than two samples leave the prior as it is.
func Fit(samples []Sample, prior Prior, earlier *Hyper) (Hyper, error) {
	if len(samples) < 2 {
		return prior.Hyper(), nil
	}
	groups, overview := fitGroups(samples)
	switch best := searchFrom(prior, groups, prior.starts(earlier)); {
	case !(best.cost < math.Inf(1)):
		return Hyper{}, ErrNoFit
	case prior.Kernel == Auto && prior.Medians == nil:
		return withTrend(best, groups, overview), nil
	default:
		return prior.hyperAt(best.x), nil
	}
}

// searchFrom returns the best that any start leads to.
func searchFrom(prior Prior, groups [][]Sample, starts []parameters) search {
	// Many groups are more than it takes to tell the starts apart.
	const scoutedGroups = 18
	best := search{assessment: assessment{cost: math.Inf(1)}}
	for _, start := range starts {
		if s := descend(prior, geo.Thin(groups, scoutedGroups), start); s.cost < best.cost {
			best = s
		}
	}
	if len(groups) > scoutedGroups {
		return descend(prior, groups, best.x)
	}
	return best
}

// starts lie in the valleys that the posterior tends to have.
func (p Prior) starts(earlier *Hyper) []parameters {
	// Seen from a small noise, a noisy smooth field passes for a rough exact one.
	noisy := parameters{lengthEast: math.Ln2, lengthNorth: math.Ln2, noise: math.Log(3)}
	switch {
	case earlier != nil:
		return []parameters{p.parametersOf(*earlier), noisy}
	case p.Kernel != Auto:
		return []parameters{{noise: -1}, noisy}
	}
	// Smooth bumps on rough ground, or a rough texture on smooth ground.
	return []parameters{
		{lengthEast: -0.7, lengthNorth: -0.7, signal: -0.5, rough: 0.7, reach: 1, noise: -1.6},
		{lengthEast: 1, lengthNorth: 1, rough: 0.5, reach: -2.5, noise: -1.8}, noisy,
	}
}

// distinct drops exact repeats, such as two robots' readings of one station's record. They would
// prove that there is no noise at all.
func distinct(samples []Sample) (kept []Sample) {
	kept = make([]Sample, 0, len(samples))
	for _, sample := range samples {
		if !slices.Contains(kept, sample) {
			kept = append(kept, sample)
		}
	}
	return kept
}

// fitGroups also returns a few samples that span the whole set.
func fitGroups(samples []Sample) (groups [][]Sample, overview []Sample) {
	if len(samples) <= maxWholeFit {
		overview = distinct(samples)
		return [][]Sample{overview}, overview
	}
	samples = uncrowded(samples)
	for patches := finestPatches; ; patches = coarsePatches {
		for _, cluster := range geo.Clusters(Places(samples), patchSamples, patches) {
			groups = append(groups, distinct(pick(samples, cluster)))
		}
		if len(samples) > patchSamples || overview == nil {
			overview = samples
		}
		if len(samples) <= patchSamples {
			return groups, overview
		}
		// One of each four, and not always the same one, which would follow the columns of a grid.
		thinner := make([]Sample, len(samples)/4)
		for i := range thinner {
			mixed := uint64(i+1) * 0x9e3779b97f4a7c15
			thinner[i] = samples[4*i+int((mixed^mixed>>29)*0xbf58476d1ce4e5b9>>62)]
		}
		samples = thinner
	}
}

// uncrowded thins the spots where a robot stood for long. What changes there with time would
// otherwise pass for the finest detail of the whole map.
func uncrowded(samples []Sample) []Sample {
	const cellsAcross, timesUsual = 50, 4
	places := Places(samples)
	cellOf, firsts := geo.Bin(places, geo.BoundsOf(geo.Thin(places, 500)...).SizeM()/cellsAcross+1e-9)
	counts, seen := make([]int, len(firsts)), make([]int, len(firsts))
	for _, cell := range cellOf {
		counts[cell]++
	}
	most := max(timesUsual*slices.Sorted(slices.Values(counts))[len(counts)/2], 12)
	if slices.Max(counts) <= most {
		return samples
	}
	var kept []Sample
	for i, cell := range cellOf {
		if seen[cell]++; seen[cell]*most/counts[cell] > (seen[cell]-1)*most/counts[cell] {
			kept = append(kept, samples[i])
		}
	}
	return kept
}

// search is a point in the hunt for the most probable parameters.
type search struct {
	prior Prior
	x     parameters
	assessment
}

// descend is Fisher scoring with Levenberg's damping. It takes about ten rounds.
func descend(prior Prior, groups [][]Sample, start parameters) search {
	s := search{prior, start, prior.assess(start, groups)}
	const leastDamping, longestStep = 0.02, 1.5
	// With many samples, a gain that is far from chance can still be too small to change the map.
	enough, damping := 0.005+0.01*float64(len(groups)-1), leastDamping
	for range maxFitRounds {
		step, gain := s.newtonStep(damping)
		if !(gain > enough) {
			break
		}
		next, longest := s.x, 0.0
		for _, change := range step {
			longest = max(longest, math.Abs(change))
		}
		if longest > longestStep {
			damping *= 2
		}
		for i := range next {
			next[i] = min(max(next[i]-step[i]*min(1, longestStep/longest), -maxLogMisfit), maxLogMisfit)
		}
		if there := prior.assess(next, groups); there.cost < s.cost {
			s.x, s.assessment, damping = next, there, max(damping/2, leastDamping)
		} else {
			damping = max(8*damping, 2)
		}
	}
	return s
}

// newtonStep returns what to take from the parameters, and the gain that it promises.
func (s *search) newtonStep(damping float64) (step parameters, gain float64) {
	n := s.prior.freeParameters()
	matrix := blas64.Symmetric{Uplo: blas.Lower, N: n, Stride: n, Data: make([]float64, n*n)}
	for i := range n {
		copy(matrix.Data[i*n:], s.information[i][:i+1])
		matrix.Data[i*n+i] += damping
	}
	factor, ok := lapack64.Potrf(matrix)
	if !ok {
		return step, 0
	}
	copy(step[:n], s.gradient[:])
	lapack64.Potrs(factor, blas64.General{Rows: n, Cols: 1, Stride: 1, Data: step[:n]})
	for i := range n {
		gain += step[i] * s.gradient[i] / 2
	}
	return step, gain
}
