package gp

import (
	"math"
	"slices"

	"fieldfuse/core/geo"
)

// Kernel names how correlation falls with distance.
type Kernel string

// The kernels, from roughest to smoothest.
const (
	Matern32           Kernel = "matern32"
	Matern52           Kernel = "matern52"
	SquaredExponential Kernel = "squared-exponential"
)

// Kernels lists every kernel. The first is the default.
var Kernels = []Kernel{Matern32, Matern52, SquaredExponential}

// These rates make each Matérn correlation exp(−½) ≈ 0.61 at one length, as the squared
// exponential is, so that a length means the same to FuDGE whatever the kernel.
const (
	matern32Rate = 1.357676673946
	matern52Rate = 1.926252451489
)

// correlation takes a squared distance in lengths. Beside the correlation c it returns the slope
// −2·dc/d(r²), from which the likelihood's gradient follows.
func (k Kernel) correlation(rSquared float64) (c, slope float64) {
	switch k {
	case Matern32:
		s := matern32Rate * math.Sqrt(rSquared)
		decay := math.Exp(-s)
		return (1 + s) * decay, matern32Rate * matern32Rate * decay
	case Matern52:
		s := matern52Rate * math.Sqrt(rSquared)
		decay := math.Exp(-s)
		return (1 + s + s*s/3) * decay, matern52Rate * matern52Rate / 3 * (1 + s) * decay
	default:
		c = math.Exp(-rSquared / 2)
		return c, c
	}
}

// Hyper holds a GP's hyperparameters.
type Hyper struct {
	Kernel Kernel `json:"kernel"`
	// LengthM is the distance east (X) and north (Y) at which correlation falls to 0.61.
	LengthM  geo.Point `json:"length_m"`
	SignalSD float64   `json:"signal_sd"`
	NoiseSD  float64   `json:"noise_sd"`
}

// Valid reports whether a GP can be built on h.
func (h Hyper) Valid() bool {
	return slices.Contains(Kernels, h.Kernel) && min(h.LengthM.X, h.LengthM.Y, h.SignalSD, h.NoiseSD) > 0
}

// InLengths divides each axis by its length, so that plain distance gives the correlation.
func (h Hyper) InLengths(p geo.Point) geo.Point {
	return geo.Point{X: p.X / h.LengthM.X, Y: p.Y / h.LengthM.Y}
}

// correlations fills row with the correlation of p to each of points, all given in lengths.
func (h Hyper) correlations(row []float64, p geo.Point, points []geo.Point) {
	for i, q := range points {
		offset := q.Sub(p)
		row[i], _ = h.Kernel.correlation(offset.Dot(offset))
	}
}

// minNugget keeps the correlation matrix positive definite when places repeat and noise is nil.
const minNugget = 1e-8

// nugget is a sample's noise variance as a share of the signal's.
func (h Hyper) nugget(sample Sample) float64 {
	ratio := h.NoiseSD / h.SignalSD
	return ratio*ratio*(1+sample.Doubt) + minNugget
}
