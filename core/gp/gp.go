// Package gp is Gaussian-process regression in the plane, with a fitted constant mean.
package gp

import "fieldfuse/core/geo"

// maxExactSamples is where exact inference, whose cost at each point is the square of the sample
// count, gives way to nearest neighbours.
const maxExactSamples = 600

// Sample is one reading.
type Sample struct {
	At    geo.Point `json:"at"`
	Value float64   `json:"value"`
	// Doubt adds this many times the model's noise variance to the sample's own.
	Doubt float64 `json:"-"`
}

// Prediction holds, for each of some points, the mean and the variance of the field. A new reading
// would also vary by the noise.
type Prediction struct {
	Mean, Var []float64
}

// NewPrediction allocates a prediction for a number of points.
func NewPrediction(points int) Prediction {
	return Prediction{Mean: make([]float64, points), Var: make([]float64, points)}
}

// Put copies a part into some of the points.
func (p Prediction) Put(points []int, part Prediction) {
	for i, point := range points {
		p.Mean[point], p.Var[point] = part.Mean[i], part.Var[i]
	}
}

// Model is a GP conditioned on samples. Models are immutable and safe for concurrent use.
type Model interface {
	Hyper() Hyper
	Samples() []Sample
	// PriorVar is the variance far from every sample.
	PriorVar() float64
	Predict(points []geo.Point) Prediction
	// HeldOut predicts each of the given samples from the others. It needs two samples or more.
	HeldOut(samples []int) Prediction
	// Blind predicts at each point without the samples within a radius of it. Where that leaves none,
	// the variance is +Inf.
	Blind(points []geo.Point, radiiM []float64) Prediction
	// Watch predicts at points that will be asked for again as samples arrive.
	Watch(points []geo.Point) Forecast
}

// Forecast is a prediction at fixed points that is cheap to bring up to date.
type Forecast interface {
	Prediction() Prediction
	// Extend returns the forecast given more samples. The receiver stays valid, so a planner can
	// try samples out. The result does not depend on how samples are split between calls.
	Extend(samples ...Sample) Forecast
}

// New conditions a GP on samples, of which there must be at least one. Repeated places are fine.
func New(hyper Hyper, samples []Sample) Model {
	if len(samples) > maxExactSamples {
		return newNearest(hyper, samples)
	}
	return newExact(hyper, samples)
}

// Places returns where the samples were taken.
func Places(samples []Sample) []geo.Point {
	places := make([]geo.Point, len(samples))
	for i, s := range samples {
		places[i] = s.At
	}
	return places
}

// Values returns what the samples read.
func Values(samples []Sample) []float64 {
	values := make([]float64, len(samples))
	for i, s := range samples {
		values[i] = s.Value
	}
	return values
}

func pick[T any](all []T, indices []int) []T {
	picked := make([]T, len(indices))
	for i, index := range indices {
		picked[i] = all[index]
	}
	return picked
}
