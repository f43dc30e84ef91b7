package gp

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/optimize"

	"fieldfuse/core/geo"
	"fieldfuse/core/parallel"
)

// A likelihood costs the cube of its samples. Past maxWholeFit it is summed over one thin spread
// of the whole set, which shows the long range, and some dense patches, which show the short.
const (
	maxWholeFit  = 200
	spreadSize   = 128
	patchSize    = 64
	patchCount   = 12
	maxFitRounds = 60
)

// ErrNoFit says that no hyperparameters gave a finite likelihood.
var ErrNoFit = errors.New("no Gaussian process fits these samples")

// Fittable reports whether the samples' numbers are small enough to square and add.
func Fittable(samples []Sample) bool {
	const largest = 1e100
	return !slices.ContainsFunc(samples, func(s Sample) bool { return !(max(math.Abs(s.Value), s.At.Norm()) <= largest) })
}

// Fit returns the most probable hyperparameters, by marginal likelihood and the prior. An earlier
// fit, if given, is where the search starts. Fewer than two samples leave the prior as it is.
func Fit(samples []Sample, prior Prior, earlier *Hyper) (Hyper, error) {
	if len(samples) < 2 {
		return prior.Hyper(), nil
	}
	start := make([]float64, parameterCount)
	target := &posterior{prior: prior, groups: fitGroups(samples)}
	if earlier != nil {
		// An earlier fit to very different data can be a worse start than the prior.
		if warm := prior.parametersOf(*earlier); target.cost(warm) < target.cost(start) {
			start = warm
		}
	}
	result, _ := optimize.Minimize(
		optimize.Problem{Func: target.cost, Grad: target.gradientAt}, start,
		&optimize.Settings{GradientThreshold: 0.02, MajorIterations: maxFitRounds},
		&optimize.BFGS{Linesearcher: &optimize.Backtracking{}},
	)
	// A search that stalls reports an error, yet its best point is still good.
	if result == nil || math.IsInf(result.F, 0) || math.IsNaN(result.F) {
		return Hyper{}, ErrNoFit
	}
	return prior.hyperAt(result.X), nil
}

// distinct drops exact repeats, such as two robots' readings of one station's record. They would
// prove that there is no noise at all.
func distinct(samples []Sample) []Sample {
	seen := make(map[Sample]bool, len(samples))
	return slices.DeleteFunc(slices.Clone(samples), func(s Sample) (repeat bool) {
		repeat, seen[s] = seen[s], true
		return repeat
	})
}

func fitGroups(samples []Sample) [][]Sample {
	if len(samples) <= maxWholeFit {
		return [][]Sample{distinct(samples)}
	}
	groups := [][]Sample{distinct(geo.Thin(samples, spreadSize))}
	neighbours := geo.NewNeighbours(Places(samples))
	for _, anchor := range geo.Thin(samples, min(patchCount, len(samples)/patchSize)) {
		groups = append(groups, distinct(pick(samples, neighbours.NearestK(anchor.At, patchSize))))
	}
	return groups
}

// posterior is the negative log posterior of a parameter vector. It remembers its last gradient,
// which the optimiser asks for separately.
type posterior struct {
	prior    Prior
	groups   [][]Sample
	at       []float64
	gradient [parameterCount]float64
}

func (p *posterior) cost(x []float64) (cost float64) {
	// The optimiser calls this on a goroutine of its own, where a panic would end the process.
	defer func() {
		if recover() != nil {
			cost = math.Inf(1)
		}
	}()
	p.at = slices.Clone(x)
	if clear(p.gradient[:]); !p.prior.Flat {
		cost = priorCost(x, p.gradient[:])
	}
	if !(floats.Norm(x, math.Inf(1)) <= maxLogMisfit) {
		return math.Inf(1)
	}
	costs, gradients := make([]float64, len(p.groups)), make([][parameterCount]float64, len(p.groups))
	parallel.Chunks(len(p.groups), 1, func(i, _ int) {
		costs[i], gradients[i] = likelihoodCost(p.prior.hyperAt(x), p.groups[i])
	})
	for i := range costs {
		cost += costs[i]
		floats.Add(p.gradient[:], gradients[i][:])
	}
	return cost
}

func (p *posterior) gradientAt(gradient, x []float64) {
	if !slices.Equal(x, p.at) {
		p.cost(x)
	}
	copy(gradient, p.gradient[:])
}

// likelihoodCost returns the negative log marginal likelihood with the mean integrated out, up to
// a constant, and its gradient in the logarithms of the hyperparameters. With P as in
// exact.HeldOut and α = Py, the derivative along dK is ½·tr((P − ααᵀ)·dK). It costs O(n³).
func likelihoodCost(h Hyper, samples []Sample) (cost float64, gradient [parameterCount]float64) {
	n := len(samples)
	places, values, ones := make([]geo.Point, n), make([]float64, n), make([]float64, n)
	for i, s := range samples {
		places[i], values[i], ones[i] = h.InLengths(s.At), (s.Value-samples[0].Value)/h.SignalSD, 1
	}
	// LAPACK works in the upper triangle, which leaves the lower one free for the slopes.
	matrix := blas64.Symmetric{Uplo: blas.Upper, N: n, Stride: n, Data: make([]float64, n*n)}
	for i := range n {
		matrix.Data[i*n+i] = 1 + h.nugget(samples[i])
		for j := i + 1; j < n; j++ {
			offset := places[j].Sub(places[i])
			matrix.Data[i*n+j], matrix.Data[j*n+i] = h.Kernel.correlation(offset.Dot(offset))
		}
	}
	factor, ok := lapack64.Potrf(matrix)
	if !ok {
		return math.Inf(1), gradient
	}
	for i := range n {
		cost += math.Log(factor.Data[i*n+i])
	}
	inverse, _ := lapack64.Potri(factor)
	solve := func(x []float64) []float64 {
		y := make([]float64, n)
		blas64.Symv(1, inverse, blas64.Vector{N: n, Inc: 1, Data: x}, 0, blas64.Vector{N: n, Inc: 1, Data: y})
		return y
	}
	alpha, weights := solve(values), solve(ones)
	total := floats.Dot(weights, ones)
	floats.AddScaled(alpha, -floats.Dot(weights, values)/total, weights)
	misfit := floats.Dot(alpha, values)
	cost += (misfit+math.Log(total))/2 + float64(n-1)*math.Log(h.SignalSD)

	for i := range n {
		residual := func(j int) float64 { return inverse.Data[i*n+j] - weights[i]*weights[j]/total - alpha[i]*alpha[j] }
		gradient[noise] += residual(i) * (h.nugget(samples[i]) - minNugget)
		for j := i + 1; j < n; j++ {
			offset, pull := places[j].Sub(places[i]), residual(j)*matrix.Data[j*n+i]
			gradient[lengthEast] += pull * offset.X * offset.X
			gradient[lengthNorth] += pull * offset.Y * offset.Y
		}
	}
	// Scaling signal and noise together scales all of K.
	gradient[signal] = float64(n-1) - misfit - gradient[noise]
	return cost, gradient
}
