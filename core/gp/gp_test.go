package gp

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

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

func testHyper(kernel Kernel) Hyper {
	h := Hyper{Kernel: kernel, LengthM: geo.Point{X: 90, Y: 200}, SignalSD: 8, NoiseSD: 0.5}
	if kernel == Auto {
		h.Form = Form{Skew: 0.4, Smoothness: 0.3, RoughShare: 0.2, RoughReach: 5}
	}
	return h
}

// krige is the plain way: it solves the bordered system of ordinary kriging.
func krige(t *testing.T, h Hyper, samples []Sample, at geo.Point) (mean, variance float64) {
	kernel := h.Correlation()
	covariance := func(a, b geo.Point) float64 { return h.SignalSD * h.SignalSD * kernel.Between(a, b) }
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
		for _, offset := range []geo.Point{{X: 90}, {Y: -200}} {
			if c := testHyper(kernel).Correlation().Between(geo.Point{}, offset); math.Abs(c-math.Exp(-0.5)) > 1e-9 {
				t.Errorf("%s at %v: %v", kernel, offset, c)
			}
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

// plainCost is the restricted likelihood as textbooks write it, up to a constant.
func plainCost(t *testing.T, h Hyper, samples []Sample) float64 {
	n, kernel := len(samples), h.Correlation()
	covariance, ones, values := mat.NewSymDense(n, nil), mat.NewVecDense(n, slices.Repeat([]float64{1}, n)), mat.NewVecDense(n, Values(samples))
	for i, a := range samples {
		for j, b := range samples {
			covariance.SetSym(i, j, h.signalVar()*kernel.Between(a.At, b.At))
		}
		covariance.SetSym(i, i, h.signalVar()*(1+h.Nugget(a.Doubt)))
	}
	var factor mat.Cholesky
	var weights, alpha mat.VecDense
	if !factor.Factorize(covariance) || factor.SolveVecTo(&weights, ones) != nil || factor.SolveVecTo(&alpha, values) != nil {
		t.Fatal("the covariance is singular")
	}
	total, level := mat.Dot(&weights, ones), mat.Dot(&weights, values)
	return (factor.LogDet() + math.Log(total) + mat.Dot(&alpha, values) - level*level/total) / 2
}

func TestLikelihoodAndGradientMatchThePlainFormula(t *testing.T) {
	for _, kernel := range Kernels {
		prior, samples := Prior{Kernel: kernel, SizeM: 1000, ValueSD: 1, Flat: true}, doubted(survey(7, 25, 0.5))
		at := parameters{0.3, -0.2, 1.4, 1.5, 2, -0.4, 0.5, 0.2}
		got, cost := prior.assess(at, [][]Sample{samples}), plainCost(t, prior.hyperAt(at), samples)
		if math.Abs(got.cost-cost) > 1e-6 {
			t.Errorf("%s: the cost is %v, want %v", kernel, got.cost, cost)
		}
		for i := range prior.freeParameters() {
			above, below := at, at
			above[i], below[i] = at[i]+1e-4, at[i]-1e-4
			want := (plainCost(t, prior.hyperAt(above), samples) - plainCost(t, prior.hyperAt(below), samples)) / 2e-4
			if back := prior.parametersOf(prior.hyperAt(at)); math.Abs(got.gradient[i]-want) > 0.02 || math.Abs(back[i]-at[i]) > 1e-9 {
				t.Errorf("%s, parameter %d: slope %v, want %v; it comes back as %v", kernel, i, got.gradient[i], want, back[i])
			}
		}
	}
}

func withValues(samples []Sample, noiseSD float64, field func(geo.Point) float64) []Sample {
	random := rand.New(rand.NewPCG(1, 1))
	for i := range samples {
		samples[i].Value = field(samples[i].At) + noiseSD*random.NormFloat64()
	}
	return samples
}

func fitted(t testing.TB, samples []Sample) Hyper {
	h, err := Fit(samples, Prior{Kernel: Auto, SizeM: 1000, ValueSD: SpreadOf(samples)}, nil)
	if err != nil || !h.Valid() {
		t.Fatal(h, err)
	}
	return h
}

func TestFitFindsDiagonalRidgesAndATrend(t *testing.T) {
	for _, sign := range []float64{1, -1} {
		h := fitted(t, withValues(survey(1, 800, 0), 0.1, func(p geo.Point) float64 { return math.Sin((p.X-sign*p.Y)/40) + math.Sin((p.X+sign*p.Y)/300) }))
		if sign*h.Form.Skew < 0.7 || h.Trend != (Trend{}) {
			t.Errorf("ridges: %+v", h)
		}
	}
	h := fitted(t, withValues(survey(2, 90, 0), 1, func(p geo.Point) float64 { return 0.02*p.X - 0.01*p.Y }))
	if h.Trend.PerM.DistanceTo(geo.Point{X: 0.02, Y: -0.01}) > 0.002 || math.Abs(h.NoiseSD-1) > 0.3 {
		t.Errorf("a slope: %+v", h)
	}
}

// tracks are dense lines with wide gaps between.
func tracks(noiseSD float64) (samples []Sample) {
	for i := range 6 * 500 {
		samples = append(samples, Sample{At: geo.Point{X: 200 * float64(i/500), Y: 2 * float64(i%500)}})
	}
	return withValues(samples, noiseSD, hills)
}

func TestNearestBridgesTracksWithNoSeams(t *testing.T) {
	h, samples := testHyper(Auto), tracks(0.5)
	var line []geo.Point
	for step := range 20_000 {
		line = append(line, geo.Point{X: 30 + float64(step)/25, Y: 300 + float64(step)/100})
	}
	got, want := newNearest(h, samples).Predict(line), newExact(h, geo.Thin(samples, 1500)).Predict(geo.Thin(line, 200))
	for i := range want.Mean {
		if math.Abs(got.Mean[100*i]-want.Mean[i]) > 0.25*math.Sqrt(want.Var[i])+0.25 {
			t.Fatalf("at %v: got %v, want %v ± %v", line[100*i], got.Mean[100*i], want.Mean[i], math.Sqrt(want.Var[i]))
		}
	}
	// The field itself changes by under 0.01 from one point to the next.
	for i := range line[1:] {
		if jump := math.Abs(got.Mean[i+1] - got.Mean[i]); jump > 0.05 {
			t.Fatalf("the map jumps by %v at %v", jump, line[i])
		}
	}
}

func TestHiddenSamplesLeaveNoTrace(t *testing.T) {
	h, samples := testHyper(Auto), tracks(0.5)
	const one = 1250
	at, spoilt := samples[one].At, slices.Clone(samples)
	spoilt[one].Value = 1e6
	if got, want := New(h, spoilt).HeldOut([]int{one}), New(h, samples).HeldOut([]int{one}); math.Abs(got.Mean[0]-want.Mean[0]) > 1e-6 {
		t.Errorf("held out: %v against %v", got, want)
	}
	for i := range spoilt {
		if spoilt[i].At.DistanceTo(at) <= 50 {
			spoilt[i].Value = 1e6
		}
	}
	points, radiiM := []geo.Point{at, at}, []float64{50, 5000}
	if got, want := New(h, spoilt).Blind(points, radiiM), New(h, samples).Blind(points, radiiM); !reflect.DeepEqual(got, want) || !math.IsInf(got.Var[1], 1) {
		t.Errorf("blind: %v against %v", got, want)
	}
}

func BenchmarkFitAndPredict(b *testing.B) {
	for _, count := range []int{200, 2000, 20_000, 200_000} {
		samples, points := survey(1, count, 0.5), Places(survey(2, 10_000, 0))
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				New(fitted(b, samples), samples).Predict(points)
			}
		})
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
	model := New(Hyper{Kernel: Matern32, LengthM: geo.Point{X: 100, Y: 100}, SignalSD: 5, NoiseSD: 0.1}, samples)
	fmt.Printf("%.1f\n", model.Predict([]geo.Point{{X: 50}}).Mean[0])
	// Output: 15.0
}
