package tour

import (
	"math"
	"slices"

	"fieldfuse/core/geo"
	"fieldfuse/core/gp"
)

// Roughness returns, for each site, how many times the model's variance the real one seems to be
// there. It is the local mean square of the samples' held-out misses, each over what the model
// expected, and is drawn towards 1 where samples are few.
// Misses on a track are taken across gaps, since those between neighbouring readings show only noise.
func Roughness(model gp.Model, sites []geo.Point, spacingM float64) []float64 {
	const maxJudged, reach, priorWeight = 1500, 0.85, 0.2
	_, firsts := geo.Bin(gp.Places(model.Samples()), spacingM/4)
	firsts = geo.Thin(firsts, maxJudged)
	gapM := 0.0
	if len(model.Samples()) > 2*len(firsts) {
		gapM = spacingM / 2
	}
	places, radiiM := make([]geo.Point, len(firsts)), make([]float64, len(firsts))
	for i, first := range firsts {
		places[i], radiiM[i] = model.Samples()[first].At, gapM
	}
	blind, noiseVar := model.Blind(places, radiiM), model.Hyper().NoiseSD*model.Hyper().NoiseSD
	squares := make([]float64, len(firsts))
	for i, first := range firsts {
		miss := model.Samples()[first].Value - blind.Mean[i]
		squares[i] = miss * miss / (blind.Var[i] + noiseVar)
	}
	neighbours, reachM, roughness := geo.NewNeighbours(places), reach*spacingM, make([]float64, len(sites))
	var buffer [16]geo.Neighbour
	for site, at := range sites {
		sum, total := priorWeight, priorWeight
		for _, near := range neighbours.Near(buffer[:], at, len(buffer)) {
			weight := math.Exp(-near.SquareM2 / (2 * reachM * reachM))
			sum, total = sum+weight*squares[near.Index], total+weight
		}
		roughness[site] = sum / total
	}
	return roughness
}

// Doubtful returns, for each site, how likely the field is to be at a level: near 1 where the
// prediction could well be, and a little everywhere, since the model may be wrong.
func Doubtful(prediction gp.Prediction, level float64) []float64 {
	const least, widening = 0.01, 1.5
	doubt := make([]float64, len(prediction.Mean))
	for site, mean := range prediction.Mean {
		doubt[site] = least + math.Exp(-(mean-level)*(mean-level)/(2*widening*widening*prediction.Var[site]))
	}
	return doubt
}

// ExpectedSD returns the root of the mean variance over the sites, once some tours have been flown.
func (p *Problem) ExpectedSD(tours [][]geo.Point) float64 {
	const maxSites = 600
	samples := p.SamplesOn(tours)
	if len(samples) == 0 {
		return p.Hyper.SignalSD
	}
	var total float64
	sites := geo.Thin(p.Sites.At, maxSites)
	for _, variance := range gp.New(p.Hyper, samples).Predict(sites).Var {
		total += variance
	}
	return math.Sqrt(total / float64(len(sites)))
}

// SamplesOn returns the known samples, and then those that some tours would give, without values.
// Readings on the move are taken a few at a time.
func (p *Problem) SamplesOn(tours [][]geo.Point) []gp.Sample {
	const stepsAcross = 100
	samples := append([]gp.Sample{}, p.Known...)
	for r, tour := range tours {
		robot := &p.Robots[r]
		if robot.EveryM == 0 || len(tour) == 0 {
			for _, stop := range tour {
				samples = append(samples, gp.Sample{At: stop, Doubt: robot.Doubt})
			}
			continue
		}
		from, stepM := robot.Start, max(robot.EveryM, math.Sqrt(p.Sites.AreaM2)/stepsAcross)
		for _, to := range robot.Roads.through(robot.Start, append(slices.Clip(tour), robot.Home)) {
			for steps, step := math.Ceil(from.DistanceTo(to)/stepM), 1.0; step <= steps; step++ {
				samples = append(samples, gp.Sample{At: from.Towards(to, step/steps), Doubt: (1+robot.Doubt)*robot.EveryM/stepM - 1})
			}
			from = to
		}
	}
	return samples
}
