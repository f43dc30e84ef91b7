package gp

import (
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
	// Medians, if set, are in place of those that the scales give.
	Medians *Hyper
}

// The priors' medians, as shares of the scales above, and their spreads in natural logarithms.
const (
	medianLength  = 0.1
	medianNoise   = 0.1
	logSDLength   = 1.0
	logSDAspect   = 0.6
	logSDSignal   = 0.7
	logSDNoise    = 1.3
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

// Hyper returns the hyperparameters to use before any fit: the priors' medians.
func (p Prior) Hyper() Hyper {
	if p.Medians != nil {
		return *p.Medians
	}
	return Hyper{p.Kernel, geo.Point{X: 1, Y: 1}.Scale(medianLength * p.SizeM), p.ValueSD, medianNoise * p.ValueSD}
}

// A parameter vector holds the logarithm of each hyperparameter over its median.
const (
	lengthEast = iota
	lengthNorth
	signal
	noise
	parameterCount
)

func (p Prior) hyperAt(x []float64) Hyper {
	h := p.Hyper()
	h.LengthM.X *= math.Exp(x[lengthEast])
	h.LengthM.Y *= math.Exp(x[lengthNorth])
	h.SignalSD *= math.Exp(x[signal])
	h.NoiseSD *= math.Exp(x[noise])
	return h
}

func (p Prior) parametersOf(h Hyper) []float64 {
	median := p.Hyper()
	return []float64{
		lengthEast:  math.Log(h.LengthM.X / median.LengthM.X),
		lengthNorth: math.Log(h.LengthM.Y / median.LengthM.Y),
		signal:      math.Log(h.SignalSD / median.SignalSD),
		noise:       math.Log(h.NoiseSD / median.NoiseSD),
	}
}

// priorCost returns the negative log prior, up to a constant, and sets its gradient. The lengths
// are tied, because ground that is smooth one way is usually smooth the other.
func priorCost(x, gradient []float64) float64 {
	length := (x[lengthEast] + x[lengthNorth]) / 2 / logSDLength
	aspect := (x[lengthEast] - x[lengthNorth]) / logSDAspect
	signalZ, noiseZ := x[signal]/logSDSignal, x[noise]/logSDNoise
	gradient[lengthEast] = length/2/logSDLength + aspect/logSDAspect
	gradient[lengthNorth] = length/2/logSDLength - aspect/logSDAspect
	gradient[signal] = signalZ / logSDSignal
	gradient[noise] = noiseZ / logSDNoise
	return (length*length + aspect*aspect + signalZ*signalZ + noiseZ*noiseZ) / 2
}
