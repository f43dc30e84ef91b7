package fusion

import (
	"math"

	"fieldfuse/core/geo"
	"fieldfuse/core/gp"
	"fieldfuse/core/parallel"
)

// LogDensities returns, at each point q, the logarithm of
//
//	(1/n) Σⱼ N(q | xⱼ, diag(l_east², l_north²))
//
// over an expert's n samples. That is what the paper's text describes; its equation 4, as printed,
// would favour the farthest expert. It costs O(samples × points).
func LogDensities(expert gp.Model, points []geo.Point) []float64 {
	density, logs := newDensity(expert), make([]float64, len(points))
	parallel.Chunks(len(points), 256, func(from, to int) {
		for i := from; i < to; i++ {
			logs[i] = density.logAt(points[i], noSample)
		}
	})
	return logs
}

// Weights returns each expert's share at each point: its density over the sum of all.
func Weights(opinions []Opinion) [][]float64 {
	weights := make([][]float64, len(opinions))
	for k := range weights {
		weights[k] = make([]float64, len(opinions[k].LogDensity))
	}
	for i := range weights[0] {
		// Dividing through by the largest leaves weights even where every density underflows.
		largest, sum := math.Inf(-1), 0.0
		for _, opinion := range opinions {
			largest = max(largest, opinion.LogDensity[i])
		}
		for k, opinion := range opinions {
			weights[k][i] = math.Exp(opinion.LogDensity[i] - largest)
			sum += weights[k][i]
		}
		for k := range weights {
			weights[k][i] /= sum
		}
	}
	return weights
}

type density struct {
	hyper gp.Hyper
	// places are in lengths, and those of one sample in every stride.
	places []geo.Point
	stride int
}

const (
	noSample = -1
	// maxDensitySamples stand for all those of a longer log. The density is a mean, so that biases nothing.
	maxDensitySamples = 4000
)

func newDensity(expert gp.Model) density {
	d := density{hyper: expert.Hyper(), stride: 1 + (len(expert.Samples())-1)/maxDensitySamples}
	for i := 0; i < len(expert.Samples()); i += d.stride {
		d.places = append(d.places, d.hyper.InLengths(expert.Samples()[i].At))
	}
	return d
}

// logAt leaves out one sample, or noSample. It is a log-sum-exp in one pass.
func (d density) logAt(p geo.Point, without int) float64 {
	// A term this far below the largest cannot change the sum's last digit.
	const negligible = 40
	p = d.hyper.InLengths(p)
	least, sum, count := math.Inf(1), 0.0, 0.0
	for j, place := range d.places {
		if j*d.stride == without {
			continue
		}
		count++
		offset := place.Sub(p)
		if exponent := offset.Dot(offset) / 2; exponent < least {
			least, sum = exponent, 1+sum*math.Exp(exponent-least)
		} else if exponent < least+negligible {
			sum += math.Exp(least - exponent)
		}
	}
	return math.Log(sum/(count*2*math.Pi*d.hyper.LengthM.X*d.hyper.LengthM.Y)) - least
}
