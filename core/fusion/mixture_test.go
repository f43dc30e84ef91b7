package fusion

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"fieldfuse/core/geo"
	"fieldfuse/core/gp"
)

// The figures were worked out in Python from equations 1 to 6 of Shi et al., by solving a bordered
// kriging system afresh for every prediction.
func TestMixtureAgainstFiguresFromTheEquations(t *testing.T) {
	gate := hyper(30, 40, 0.5, 0.2)
	m := NewMixture(
		MixtureFit{Components: []ComponentFit{{sample(0, 0, 0), hyper(40, 60, 1.2, 0.3), gate}, {sample(100, 0, 0), hyper(30, 30, 1.5, 0.5), gate}}},
		[]gp.Sample{
			sample(0, 0, 1), sample(20, 30, 1.6), sample(35, 5, 2.2), sample(45, 40, 4.6),
			sample(55, 10, 2.9), sample(70, 35, 5.5), sample(90, 0, 4.4), sample(100, 40, 6.1),
		})
	got := m.Map([]geo.Point{{X: 10, Y: 10}, {X: 50, Y: 25}, {X: 85, Y: 20}}).join(m.HeldOut([]int{4}))
	for name, pair := range map[string][2][]float64{
		"shares":    {m.components[0].shares, {0.981261, 0.987932, 0.953594, 0.002136, 0.450798, 0.009683, 0.193462, 0.013296}},
		"means":     {got.Mean, {1.266837, 3.574527, 5.051342, 3.760708}},
		"variances": {got.Var, {0.052577, 0.467270, 0.403396, 0.898879}},
	} {
		if !floats.EqualApprox(pair[0], pair[1], 1e-5) {
			t.Errorf("%s: got %v, want %v", name, pair[0], pair[1])
		}
	}
}

// twoRegimes is a smooth plain, and beyond a slanting cliff a rough plateau.
func twoRegimes(random *rand.Rand, count int) (samples []gp.Sample) {
	for range count {
		x, y := 100*random.Float64(), 100*random.Float64()
		value := y/50 + 0.05*random.NormFloat64()
		if x+y/2 > 70 {
			value += 10 + math.Sin(x/6)*math.Cos(y/6)
		}
		samples = append(samples, sample(x, y, value))
	}
	return samples
}

func fitted(t *testing.T, samples []gp.Sample, components int) (gp.Model, *GPMixture) {
	t.Helper()
	prior := gp.Prior{Kernel: gp.Matern32, SizeM: 100, ValueSD: gp.SpreadOf(samples)}
	pooled, _ := gp.Fit(samples, prior, nil)
	fit, err := FitMixture(samples, components, prior, pooled)
	if err != nil || !fit.Valid() {
		t.Fatalf("got %+v, %v", fit, err)
	}
	return gp.New(pooled, samples), NewMixture(*fit, samples)
}

func TestMixtureTellsTwoRegimesApart(t *testing.T) {
	// The larger count is past what EM itself takes.
	for _, count := range []int{150, 2 * maxEMSamples} {
		random := rand.New(rand.NewPCG(5, 6))
		samples, unseen := twoRegimes(random, count), twoRegimes(random, 400)
		pooled, mixture := fitted(t, samples, 2)
		first := mixture.components[0].shares
		for i, s := range samples {
			if together := s.Value > 5 == (samples[0].Value > 5); together != (math.Abs(first[i]-first[0]) < 0.5) {
				t.Fatalf("%d samples: %+v is in the wrong component", count, s)
			}
		}
		judge := func(m Map) (medianMiss, meanLogDensity float64) {
			var misses []float64
			for i, s := range unseen {
				misses = append(misses, math.Abs(m.Mean[i]-s.Value))
				meanLogDensity += m.logDensity(i, s.Value) / float64(len(unseen))
			}
			slices.Sort(misses)
			return misses[len(misses)/2], meanLogDensity
		}
		miss, density := judge(mixture.Map(gp.Places(unseen)))
		oneMiss, oneDensity := judge(MapOf(pooled, gp.Places(unseen)))
		if t.Logf("%d samples: median miss %.3f against %.3f, log density %.2f against %.2f", count, miss, oneMiss, density, oneDensity); !(miss < oneMiss && density > oneDensity) {
			t.Error("one GP is as good")
		}
	}
}

func TestAwkwardSamplesGiveSoundMixtures(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for name, samples := range map[string][]gp.Sample{
		"one place":    slices.Repeat([]gp.Sample{sample(5, 5, 7), sample(5, 5, 8)}, 6),
		"one reading":  slices.Repeat([]gp.Sample{sample(5, 5, 7)}, 12),
		"a lone spike": append(scattered(random, 20, 0, 0), sample(900, 900, 1e6)),
		"just enough":  scattered(random, 2*SamplesPerComponent, 0, 0),
	} {
		_, mixture := fitted(t, samples, MaxComponents)
		got := mixture.Map([]geo.Point{{X: 5, Y: 5}, {X: 1e6}}).join(mixture.HeldOut(indices(len(samples))))
		if sum := floats.Sum(got.Mean) + floats.Sum(got.Var); math.IsNaN(sum) || math.IsInf(sum, 0) || floats.Min(got.Var) <= 0 {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func (m Map) join(next Map) Map {
	m.Mean, m.Var, m.NoiseVar = append(m.Mean, next.Mean...), append(m.Var, next.Var...), append(m.NoiseVar, next.NoiseVar...)
	return m
}
