package fusion

import (
	"math"
	"slices"

	"fieldfuse/core/geo"
	"fieldfuse/core/gp"
	"fieldfuse/core/parallel"
)

// Equation numbers in this file are those of Shi et al. (2020).

const (
	emRounds = 3
	// minPrior floors a share before each E-step, since equation 4 could never raise one from 0.
	minPrior = 0.1
	// A sample with less than minShare in a component is left out of it. In a quiet field even
	// σ²/share would be too little noise to hide a sample from another regime.
	minShare = 1e-3
)

// maxEMSamples bounds the cost of EM. Each further sample copies the shares of one of these.
const maxEMSamples = 599

// GPMixture is a mixture of GPs. Each component has an expert, and a gate that says where the
// expert holds. It is immutable.
type GPMixture struct {
	samples    []gp.Sample
	components []component
}

type component struct {
	// shares holds, for each sample, the probability that it is this component's.
	shares []float64
	// members numbers the samples that the expert holds. With none, it is nil.
	members      []int
	expert, gate gp.Model
}

// NewMixture shares samples out among the components by EM, with the hyperparameters kept. The
// fit may be one to fewer samples.
func NewMixture(fit MixtureFit, samples []gp.Sample) *GPMixture {
	few := geo.Thin(samples, maxEMSamples)
	m := fit.conditioned(few, fit.cells(few))
	for range emRounds {
		m = fit.conditioned(few, m.expect())
	}
	if len(few) < len(samples) {
		m = fit.conditioned(samples, m.lendShares(samples))
	}
	parallel.Chunks(len(m.components), 1, func(k, _ int) {
		m.components[k].gate = gp.New(fit.Components[k].Gate, m.gateSamples(k))
	})
	return m
}

// conditioned is the M-step (equations 5 and 6): a sample's noise variance is divided by its share.
func (f MixtureFit) conditioned(samples []gp.Sample, shares [][]float64) *GPMixture {
	m := &GPMixture{samples, make([]component, len(shares))}
	parallel.Chunks(len(shares), 1, func(k, _ int) {
		c := &m.components[k]
		var held []gp.Sample
		for i, sample := range samples {
			if share := shares[k][i]; share >= minShare {
				sample.Doubt = (1+sample.Doubt)/share - 1
				c.members, held = append(c.members, i), append(held, sample)
			}
		}
		if c.shares = shares[k]; held != nil {
			c.expert = gp.New(f.Components[k].Expert, held)
		}
	})
	return m
}

// expect is the E-step (equation 4). Each sample is predicted from the others, or an expert would
// always find its own samples the likeliest.
func (m *GPMixture) expect() [][]float64 {
	all, opinions := indices(len(m.samples)), make([]Opinion, len(m.components))
	parallel.Chunks(len(opinions), 1, func(k, _ int) {
		c := m.components[k]
		opinions[k].LogDensity = slices.Repeat([]float64{-math.MaxFloat64}, len(all))
		if c.expert != nil {
			held := m.expertWithout(c, all)
			for i, sample := range m.samples {
				opinions[k].LogDensity[i] = math.Log(max(c.shares[i], minPrior)) + held.logDensity(i, sample.Value)
			}
		}
	})
	return Weights(opinions)
}

// logDensity is that of a reading at a point, up to a constant.
func (m Map) logDensity(point int, value float64) float64 {
	miss, variance := value-m.Mean[point], m.Var[point]+m.NoiseVar[point]
	return -(miss*miss/variance + math.Log(variance)) / 2
}

// expertWithout predicts each of some samples by one expert, with that sample hidden from it.
func (m *GPMixture) expertWithout(c component, samples []int) Map {
	var own, ownRows, otherRows []int
	var others []geo.Point
	for row, sample := range samples {
		if member, found := slices.BinarySearch(c.members, sample); found {
			own, ownRows = append(own, member), append(ownRows, row)
		} else {
			others, otherRows = append(others, m.samples[sample].At), append(otherRows, row)
		}
	}
	whole := gp.NewPrediction(len(samples))
	if whole.Put(otherRows, c.expert.Predict(others)); len(c.members) > 1 {
		whole.Put(ownRows, c.expert.HeldOut(own))
	} else if own != nil {
		// Without its one sample the expert knows nothing but the level of the rest.
		level, sd := gp.MeanSD(gp.Values(slices.Delete(slices.Clone(m.samples), c.members[0], c.members[0]+1)))
		whole.Put(ownRows, gp.Prediction{Mean: []float64{level}, Var: []float64{sd*sd + c.expert.PriorVar()}})
	}
	return withNoise(c.expert, whole)
}

// lendShares gives each of many samples the shares of the most alike of the nearest that m holds,
// which keeps a step in the field sharp.
func (m *GPMixture) lendShares(many []gp.Sample) [][]float64 {
	const nearest = 4
	neighbours, shares := geo.NewNeighbours(gp.Places(m.samples)), newShares(len(m.components), len(many))
	parallel.Chunks(len(many), 1024, func(from, to int) {
		for i := from; i < to; i++ {
			near := neighbours.NearestK(many[i].At, nearest)
			lender := near[least(len(near), func(j int) float64 { return math.Abs(m.samples[near[j]].Value - many[i].Value) })]
			for k, c := range m.components {
				shares[k][i] = c.shares[lender]
			}
		}
	})
	return shares
}

// gateSamples are what a gate learns from: a component's share at each sample's place. The paper
// does not say how shares reach other places; its authors' code does it so.
func (m *GPMixture) gateSamples(k int) []gp.Sample {
	shares := make([]gp.Sample, len(m.samples))
	for i, sample := range m.samples {
		shares[i] = gp.Sample{At: sample.At, Value: m.components[k].shares[i]}
	}
	return shares
}

// Map returns the mixture's mean and variance at some points (equations 1 and 2).
func (m *GPMixture) Map(points []geo.Point) Map {
	return m.mix(func(c component) (Map, gp.Prediction) { return MapOf(c.expert, points), c.gate.Predict(points) })
}

// HeldOut predicts each of some samples with its value hidden from the experts, and its shares
// from the gates.
func (m *GPMixture) HeldOut(samples []int) Map {
	return m.mix(func(c component) (Map, gp.Prediction) { return m.expertWithout(c, samples), c.gate.HeldOut(samples) })
}

func (m *GPMixture) mix(ask func(component) (expert Map, gate gp.Prediction)) Map {
	// A gate can overshoot below 0. Where all do, this floor makes the weights equal.
	const minGate = 1e-9
	var opinions []Opinion
	for _, c := range m.components {
		if c.expert == nil {
			continue
		}
		expert, gate := ask(c)
		for i, share := range gate.Mean {
			gate.Mean[i] = math.Log(max(share, minGate))
		}
		opinions = append(opinions, Opinion{Map: expert, LogDensity: gate.Mean})
	}
	return Mix(opinions, Weights(opinions))
}

func newShares(components, samples int) [][]float64 {
	return slices.Collect(slices.Chunk(make([]float64, components*samples), samples))
}

func indices(count int) []int {
	all := make([]int, count)
	for i := range all {
		all[i] = i
	}
	return all
}

// least returns the first index below count with the least cost.
func least(count int, cost func(int) float64) (index int) {
	lowest := math.Inf(1)
	for i := range count {
		if c := cost(i); c < lowest {
			index, lowest = i, c
		}
	}
	return index
}
