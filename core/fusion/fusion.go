// Package fusion combines the robots' Gaussian processes into one map, and scores the ways of
// doing so. Equation numbers are those of Tiwari, Jeong and Chong, IEEE T-RO 34(3), 2018.
package fusion

import (
	"cmp"
	"math"
	"slices"

	"fieldfuse/core/geo"
	"fieldfuse/core/gp"
)

// Method names a way to make one map from all the samples.
type Method string

// The methods.
const (
	// FuDGE mixes the robots' experts by how near their samples are.
	FuDGE Method = "fudge"
	// GPoE multiplies the experts, each raised to how much it has learnt.
	GPoE Method = "gpoe"
	// Pooled is one GP on everyone's samples.
	Pooled Method = "pooled"
	// Mixture is a mixture of GPs on everyone's samples. It is made only when asked for.
	Mixture Method = "mixture"
)

// Methods lists the methods that every mission has.
var Methods = []Method{FuDGE, GPoE, Pooled}

// Title returns the name as the papers write it.
func (m Method) Title() string {
	return cmp.Or(map[Method]string{FuDGE: "FuDGE", GPoE: "gPoE"}[m], string(m))
}

// Map holds, for each of some points, the field's mean and variance, and the variance that noise
// would add to a new reading.
type Map struct {
	gp.Prediction
	NoiseVar []float64
}

func newMap(points int) Map { return Map{gp.NewPrediction(points), make([]float64, points)} }

// MapOf returns a single model's own map.
func MapOf(model gp.Model, points []geo.Point) Map { return withNoise(model, model.Predict(points)) }

func withNoise(model gp.Model, prediction gp.Prediction) Map {
	noiseSD := model.Hyper().NoiseSD
	return Map{prediction, slices.Repeat([]float64{noiseSD * noiseSD}, len(prediction.Mean))}
}

// Opinion is all that fusion needs from one expert about some points.
type Opinion struct {
	Map
	PriorVar float64
	// LogDensity is from [LogDensities]. Only [Weights] reads it.
	LogDensity []float64
}

// OpinionOf asks an expert about some points.
func OpinionOf(expert gp.Model, points []geo.Point) Opinion {
	return Opinion{MapOf(expert, points), expert.PriorVar(), LogDensities(expert, points)}
}

// Mix returns the mean and variance of a mixture of the opinions (equations 5 and 6). With
// [Weights] it is FuDGE.
func Mix(opinions []Opinion, weights [][]float64) Map {
	mixed := newMap(len(opinions[0].Mean))
	for i := range mixed.Mean {
		for k, opinion := range opinions {
			mixed.Mean[i] += weights[k][i] * opinion.Mean[i]
		}
		for k, opinion := range opinions {
			disagreement := opinion.Mean[i] - mixed.Mean[i]
			mixed.Var[i] += weights[k][i] * (opinion.Var[i] + disagreement*disagreement)
			mixed.NoiseVar[i] += weights[k][i] * opinion.NoiseVar[i]
		}
	}
	return mixed
}

// Product returns the generalised product of experts (equations 7 to 10).
func Product(opinions []Opinion) Map {
	// Far from all samples every β is 0. This floor makes the weights equal there.
	const minBeta = 1e-12
	product := newMap(len(opinions[0].Mean))
	for i := range product.Mean {
		var betas, precision float64
		for _, opinion := range opinions {
			beta := max(math.Log(opinion.PriorVar/opinion.Var[i])/2, minBeta)
			betas += beta
			precision += beta / opinion.Var[i]
			product.Mean[i] += beta / opinion.Var[i] * opinion.Mean[i]
			product.NoiseVar[i] += beta * opinion.NoiseVar[i]
		}
		product.Mean[i] /= precision
		product.Var[i] = betas / precision
		product.NoiseVar[i] /= betas
	}
	return product
}

// Fuse combines at least one opinion by FuDGE or GPoE.
func Fuse(method Method, opinions []Opinion) Map {
	if method == GPoE {
		return Product(opinions)
	}
	return Mix(opinions, Weights(opinions))
}
