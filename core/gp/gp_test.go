package gp

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"fieldfuse/core/geo"
)

func hills(p geo.Point) float64 { return 500 + 10*math.Sin(p.X/60) + 6*math.Cos(p.Y/200) }

func survey(seed uint64, count int, noiseSD float64) []Sample {
	random, samples := rand.New(rand.NewPCG(seed, 0)), make([]Sample, count)
	for i := range samples {
		at := geo.Point{X: 1000 * random.Float64(), Y: 1000 * random.Float64()}
		samples[i] = Sample{At: at, Value: hills(at) + noiseSD*random.NormFloat64()}
	}
	return samples
}

func doubted(samples []Sample) []Sample {
	for i := range samples {
		samples[i].Doubt = float64(i % 3 * i)
	}
	return samples
}

func testHyper(kernel Kernel) Hyper { return Hyper{kernel, geo.Point{X: 90, Y: 200}, 8, 0.5} }

// krige is the plain way: it solves the bordered system of ordinary kriging.
func krige(t *testing.T, h Hyper, samples []Sample, at geo.Point) (mean, variance float64) {
	covariance := func(a, b geo.Point) float64 {
		offset := h.InLengths(a.Sub(b))
		c, _ := h.Kernel.correlation(offset.Dot(offset))
		return h.SignalSD * h.SignalSD * c
	}
	n := len(samples)
	system, right := mat.NewSymDense(n+1, nil), mat.NewVecDense(n+1, nil)
	for i, a := range samples {
		for j, b := range samples {
			system.SetSym(i, j, covariance(a.At, b.At))
		}
		system.SetSym(i, i, system.At(i, i)+h.NoiseSD*h.NoiseSD*(1+a.Doubt))
		system.SetSym(i, n, 1)
		right.SetVec(i, covariance(a.At, at))
	}
	right.SetVec(n, 1)
	var weights mat.VecDense
	if err := weights.SolveVec(system, right); err != nil {
		t.Fatal(err)
	}
	return floats.Dot(weights.RawVector().Data[:n], Values(samples)), h.SignalSD*h.SignalSD - mat.Dot(&weights, right)
}

func TestExactMatchesPlainKriging(t *testing.T) {
	for _, kernel := range Kernels {
		h, samples, points := testHyper(kernel), doubted(survey(1, 40, 0.5)), Places(survey(2, 300, 0))
		model := New(h, samples)
		check := func(what string, got Prediction, i int, from []Sample, at geo.Point) {
			if mean, variance := krige(t, h, from, at); !(math.Abs(got.Mean[i]-mean) < 1e-4 && math.Abs(got.Var[i]-variance) < 1e-4) {
				t.Fatalf("%s, %s %d: got %v ± %v, want %v ± %v", kernel, what, i, got.Mean[i], got.Var[i], mean, variance)
			}
		}
		predicted := model.Predict(points)
		for i, at := range points {
			check("point", predicted, i, samples, at)
		}
		for i, sample := range samples {
			check("held-out sample", model.HeldOut([]int{i}), 0, slices.Delete(slices.Clone(samples), i, i+1), sample.At)
		}
		check("far point", Prediction{model.Predict([]geo.Point{{X: 1e7}}).Mean, []float64{model.PriorVar()}}, 0, samples, geo.Point{X: 1e7})
	}
}

func TestEveryKernelFallsToTheSameCorrelationAtOneLength(t *testing.T) {
	for _, kernel := range Kernels {
		if c, _ := kernel.correlation(1); math.Abs(c-math.Exp(-0.5)) > 1e-9 {
			t.Errorf("%s: %v", kernel, c)
		}
	}
}

func TestForecastGrownBySampleEqualsFreshPrediction(t *testing.T) {
	h, samples, points := testHyper(Matern32), survey(3, maxExactSamples+2, 0.5), Places(survey(4, 200, 0))
	forecast := New(h, samples[:1]).Watch(points)
	for n := 2; n <= len(samples); n++ {
		forecast.Extend(Sample{At: geo.Point{X: 1}, Value: 1e6}) // a trial must leave no trace
		forecast = forecast.Extend(samples[n-1])
		if (n == 30 || n >= maxExactSamples) && !reflect.DeepEqual(forecast.Prediction(), New(h, samples[:n]).Predict(points)) {
			t.Fatalf("the predictions differ at %d samples", n)
		}
	}
}

func TestNearestIsCloseToExact(t *testing.T) {
	h, samples, points := testHyper(Matern32), survey(5, 500, 0.5), Places(survey(6, 300, 0))
	fast, plain := newNearest(h, samples), newExact(h, samples)
	for _, pair := range [][2]Prediction{{fast.Predict(points), plain.Predict(points)}, {fast.HeldOut([]int{3, 77}), plain.HeldOut([]int{3, 77})}} {
		got, want := pair[0], pair[1]
		for i := range got.Mean {
			if !(math.Abs(got.Mean[i]-want.Mean[i]) < 0.5*math.Sqrt(want.Var[i]) && math.Abs(got.Var[i]/want.Var[i]-1) < 0.15) {
				t.Fatalf("point %d: got %v ± %v, want %v ± %v", i, got.Mean[i], got.Var[i], want.Mean[i], want.Var[i])
			}
		}
	}
}

func TestGradientMatchesFiniteDifferences(t *testing.T) {
	for _, kernel := range Kernels {
		target := &posterior{prior: Prior{Kernel: kernel, SizeM: 1000, ValueSD: 8}, groups: [][]Sample{survey(7, 25, 0.5), doubted(survey(8, 10, 0.5))}}
		at, got := []float64{0.3, -0.2, 0.4, -0.5}, make([]float64, parameterCount)
		want := fd.Gradient(nil, target.cost, at, &fd.Settings{Formula: fd.Central})
		if target.gradientAt(got, at); !floats.EqualApprox(got, want, 1e-4) {
			t.Errorf("%s: got %v, want %v", kernel, got, want)
		}
	}
}

func TestFitFindsNoiseAndAnisotropy(t *testing.T) {
	for _, count := range []int{150, 1500} {
		samples := survey(9, count, 1)
		prior := Prior{Kernel: Matern52, SizeM: 1000, ValueSD: SpreadOf(samples), Flat: count > 1000}
		cold, err := Fit(samples, prior, nil)
		if err != nil || math.Abs(cold.NoiseSD-1) > 0.25 || cold.LengthM.Y < 2*cold.LengthM.X {
			t.Errorf("%d samples: %+v, %v", count, cold, err)
		}
		if warm, _ := Fit(samples, prior, &cold); math.Abs(warm.NoiseSD/cold.NoiseSD-1) > 0.01 {
			t.Errorf("%d samples: a warm start moved from %+v to %+v", count, cold, warm)
		}
	}
}

func TestAwkwardSamplesGiveSoundMaps(t *testing.T) {
	spot := geo.Point{X: 5, Y: 5}
	for name, samples := range map[string][]Sample{
		"one sample":      {{At: spot, Value: 7}},
		"one place":       {{At: spot, Value: 6}, {At: spot, Value: 7}, {At: spot, Value: 8}},
		"repeats":         slices.Repeat([]Sample{{At: spot, Value: 7}}, 700),
		"constant field":  {{At: spot, Value: 7}, {At: geo.Point{X: 50}, Value: 7}, {At: geo.Point{Y: 80}, Value: 7}},
		"no noise at all": append(survey(1, 150, 0), Sample{At: spot, Value: hills(spot)}, Sample{At: spot, Value: hills(spot)}),
	} {
		for _, kernel := range Kernels {
			h, err := Fit(samples, Prior{Kernel: kernel, SizeM: 1000, ValueSD: SpreadOf(samples)}, nil)
			got, want := New(h, samples).Predict([]geo.Point{spot, {X: 900, Y: 900}}), 7.0
			if len(samples) == 152 {
				want = hills(spot)
			}
			if err != nil || !(math.Abs(got.Mean[0]-want) < 0.01 && got.Var[0] > 0 && got.Var[1] > 0 && got.Var[1] < 1e6) {
				t.Errorf("%s, %s: %+v, %v", name, kernel, got, err)
			}
		}
	}
}

func Example() {
	samples := []Sample{{At: geo.Point{X: 0}, Value: 10}, {At: geo.Point{X: 100}, Value: 20}}
	model := New(Hyper{Matern32, geo.Point{X: 100, Y: 100}, 5, 0.1}, samples)
	fmt.Printf("%.1f\n", model.Predict([]geo.Point{{X: 50}}).Mean[0])
	// Output: 15.0
}
