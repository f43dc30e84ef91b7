package gp

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"fieldfuse/core/geo"
)

// Prior scales the weak log-normal priors on the hyperparameters. Without them a dozen samples
// give intervals that are far too narrow.
type Prior struct {
	Kernel Kernel
	// SizeM is the size of the area.
	SizeM float64
	// ValueSD is the spread to expect of the values; see SpreadOf.
	ValueSD float64
	// Flat leaves the priors out, for plain maximum likelihood. The scales still say where to start.
	Flat bool
	Expectation
	// Medians, if set, are in place of those that the scales give.
	Medians *Hyper
}

// Expectation holds medians that the user has given. One that is 0 follows from the scales.
type Expectation struct {
	LengthM float64 `json:"length_m,omitempty"`
	NoiseSD float64 `json:"noise_sd,omitempty"`
}

// The priors' medians, as shares of the scales above, and their spreads in natural logarithms.
const (
	medianLength = 0.1
	medianNoise  = 0.3
	medianRough  = 0.35
	medianReach  = 3.0
	logSDLength  = 1.0
	logSDAspect  = 0.6
	logSDSignal  = 0.7
	logSDNoise   = 1.3
	logSDRough   = 1.5
	logSDReach   = 1.7
	sdSkew       = 0.25
	sdSmoothness = 1.5
)

const (
	maxLogMisfit  = 12 // how far a parameter may go from its median
	constantShare = 1e-3
)

// SpreadOf returns the standard deviation of the samples. Where they have none, it returns a
// stand-in: for one sample its own size, since nothing is known yet; for a constant field, little.
func SpreadOf(samples []Sample) float64 {
	if len(samples) == 0 {
		return 1
	}
	size := math.Abs(samples[0].Value)
	if size == 0 {
		size = 1
	}
	if len(samples) == 1 {
		return size
	}
	values := Values(samples)
	if slices.Min(values) == slices.Max(values) {
		return constantShare * size
	}
	_, sd := MeanSD(values)
	return sd
}

// MeanSD returns the mean and standard deviation of two values or more.
func MeanSD(values []float64) (mean, sd float64) {
	// Without weights, gonum adds in an order that depends on the slice's address, and one seed
	// would not always give one result.
	return stat.MeanStdDev(values, slices.Repeat([]float64{1}, len(values)))
}

// parameters holds each hyperparameter's distance from its median, on a scale with no bounds. The
// lengths and the signal are those of the smooth part alone.
type parameters [parameterCount]float64

const (
	lengthEast = iota
	lengthNorth
	signal
	noise
	// The rest are the Auto kernel's.
	rough
	reach
	skew
	smoothness
	parameterCount
)

// maxSkew allows a field to be stretched about fourteen times along a diagonal.
const maxSkew = 0.99

func (p Prior) freeParameters() int {
	if p.Kernel == Auto {
		return parameterCount
	}
	return rough
}

// Hyper returns the hyperparameters to use before any fit: the priors' medians.
func (p Prior) Hyper() Hyper { return p.hyperAt(parameters{}) }

// rawAt gives lengths in the curve's own unit, rather than where it falls to 0.61.
func (p Prior) rawAt(x parameters) (Hyper, curve) {
	lengthM := cmp.Or(p.LengthM, medianLength*p.SizeM)
	median := parameters{lengthM, lengthM, p.ValueSD, cmp.Or(p.NoiseSD, medianNoise*p.ValueSD), medianRough * p.ValueSD, medianReach}
	if p.Medians != nil {
		other := p
		other.Medians = nil
		for i, offset := range other.parametersOf(*p.Medians) {
			x[i] += offset
		}
	}
	for i := range skew {
		x[i] = median[i] * math.Exp(x[i])
	}
	h := Hyper{Kernel: p.Kernel, LengthM: geo.Point{X: x[lengthEast], Y: x[lengthNorth]}, SignalSD: x[signal], NoiseSD: x[noise]}
	if p.Kernel == Auto {
		h.SignalSD = math.Hypot(x[signal], x[rough])
		h.Form = Form{maxSkew * math.Tanh(x[skew]), 1 / (1 + math.Exp(-x[smoothness])), x[rough] * x[rough] / h.signalVar(), x[reach]}
	}
	h.LengthM = h.LengthM.Scale(1 / unitLengths[p.Kernel])
	return h, curveOf(h.Kernel, h.Form)
}

// unitLengths says where each kernel's smooth part falls to 0.61, at its median smoothness.
var unitLengths = map[Kernel]float64{
	Auto: curve{smoothness: 0.5, reach: 1}.length(), Matern32: curveOf(Matern32, Form{}).length(),
	Matern52: curveOf(Matern52, Form{}).length(), SquaredExponential: math.Sqrt(0.5),
}

func (p Prior) hyperAt(x parameters) Hyper {
	h, curve := p.rawAt(x)
	h.LengthM = h.LengthM.Scale(curve.length())
	return h
}

// parametersOf undoes hyperAt.
func (p Prior) parametersOf(h Hyper) (x parameters) {
	unbounded := func(h Hyper, unitM geo.Point) parameters {
		f, x := h.Form, parameters{math.Log(unitM.X), math.Log(unitM.Y), math.Log(h.SignalSD), math.Log(h.NoiseSD)}
		if h.Kernel == Auto {
			x[signal], x[rough] = x[signal]+math.Log1p(-f.RoughShare)/2, x[signal]+math.Log(f.RoughShare)/2
			x[reach], x[skew], x[smoothness] = math.Log(f.RoughReach), math.Atanh(f.Skew/maxSkew), math.Log(f.Smoothness/(1-f.Smoothness))
		}
		return x
	}
	if h.Kernel != p.Kernel {
		return x
	}
	median, _ := p.rawAt(parameters{})
	from, to := unbounded(median, median.LengthM), unbounded(h, h.LengthM.Scale(1/curveOf(h.Kernel, h.Form).length()))
	for i := range x {
		x[i] = min(max(to[i]-from[i], -maxLogMisfit), maxLogMisfit)
	}
	return x
}

// belief returns the negative log prior, up to a constant. The lengths are tied, because ground
// that is smooth one way is usually smooth the other.
func (p Prior) belief(x parameters) (a assessment) {
	if p.Flat {
		return a
	}
	for _, slope := range []parameters{
		{lengthEast: 0.5 / logSDLength, lengthNorth: 0.5 / logSDLength}, {lengthEast: 1 / logSDAspect, lengthNorth: -1 / logSDAspect},
		{signal: 1 / logSDSignal}, {noise: 1 / logSDNoise}, {rough: 1 / logSDRough}, {reach: 1 / logSDReach}, {skew: 1 / sdSkew}, {smoothness: 1 / sdSmoothness},
	} {
		z := 0.0
		for i := range x {
			z += slope[i] * x[i]
		}
		a.cost += z * z / 2
		a.add(&slope, z, 1)
	}
	return a
}
