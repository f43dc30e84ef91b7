package fusion

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"fieldfuse/core/geo"
	"fieldfuse/core/gp"
)

func sample(x, y, value float64) gp.Sample { return gp.Sample{At: geo.Point{X: x, Y: y}, Value: value} }

func hyper(east, north, signalSD, noiseSD float64) gp.Hyper {
	return gp.Hyper{Kernel: gp.SquaredExponential, LengthM: geo.Point{X: east, Y: north}, SignalSD: signalSD, NoiseSD: noiseSD}
}

func opinionsAt(at geo.Point, experts ...gp.Model) (opinions []Opinion) {
	for _, expert := range experts {
		opinions = append(opinions, OpinionOf(expert, []geo.Point{at}))
	}
	return opinions
}

// The figures were worked out in NumPy straight from the equations: each expert by solving the
// bordered kriging system, FuDGE's variance as equation 6 prints it, and gPoE by equations 7 to 10.
func TestAgainstFiguresFromTheEquations(t *testing.T) {
	experts := []gp.Model{
		gp.New(hyper(30, 20, 1.5, 0.2), []gp.Sample{sample(0, 0, 1), sample(40, 10, 2.5), sample(10, 50, 0.5)}),
		gp.New(hyper(50, 60, 2, 0.5), []gp.Sample{sample(100, 80, 6), sample(70, 95, 4)}),
	}
	for _, want := range []struct {
		at                                                  geo.Point
		firstWeight, fudgeMean, fudgeVar, gpoeMean, gpoeVar float64
	}{
		{geo.Point{X: 20, Y: 20}, 0.91802103, 1.96336702, 1.89427630, 1.81855733, 1.03369513},
		{geo.Point{X: 60, Y: 50}, 0.46750876, 3.01389865, 5.24230378, 4.16789774, 2.19977495},
		{geo.Point{X: 90, Y: 90}, 0.00693072, 5.15748947, 0.30916417, 5.18475600, 0.18056846},
		{geo.Point{X: 5000, Y: -3000}, 0.00000000, 5.00000000, 7.74414330, 2.34626518, 4.57040096},
	} {
		opinions := opinionsAt(want.at, experts...)
		fudge, gpoe := Fuse(FuDGE, opinions), Fuse(GPoE, opinions)
		got := []float64{Weights(opinions)[0][0], fudge.Mean[0], fudge.Var[0], gpoe.Mean[0], gpoe.Var[0]}
		for i, figure := range []float64{want.firstWeight, want.fudgeMean, want.fudgeVar, want.gpoeMean, want.gpoeVar} {
			if !(math.Abs(got[i]-figure) < 1e-6) {
				t.Errorf("at %v, figure %d is %.8f, want %.8f", want.at, i, got[i], figure)
			}
		}
	}
}

func scattered(random *rand.Rand, count int, west, offset float64) (samples []gp.Sample) {
	for range count {
		x, y := west+100*random.Float64(), 100*random.Float64()
		samples = append(samples, sample(x, y, math.Sin(x/20)+y/50+offset+0.05*random.NormFloat64()))
	}
	return samples
}

func TestCrossValidationMatchesLeavingEachSampleOut(t *testing.T) {
	random, h := rand.New(rand.NewPCG(1, 2)), hyper(25, 40, 1, 0.1)
	sets := [][]gp.Sample{scattered(random, 9, 0, 0), scattered(random, 1, 30, 0), scattered(random, 6, 60, 0)}
	var experts []gp.Model
	var squares float64
	for owner, set := range sets {
		experts = append(experts, gp.New(h, set))
		for i, held := range set {
			var opinions []Opinion
			for k, samples := range sets {
				if k == owner {
					samples = slices.Delete(slices.Clone(samples), i, i+1)
				}
				if len(samples) > 0 {
					opinion := opinionsAt(held.At, gp.New(h, samples))[0]
					opinion.LogDensity[0] += math.Log(float64(len(samples)) / float64(len(sets[k]))) // it is a gap, not fewer samples
					opinions = append(opinions, opinion)
				}
			}
			squares += math.Pow(Fuse(FuDGE, opinions).Mean[0]-held.Value, 2)
		}
	}
	got := CrossValidate(experts, gp.New(h, slices.Concat(sets...)), nil, nil).Scores[0]
	if want := math.Sqrt(squares / 16); got.Method != FuDGE || math.Abs(got.RMSE-want) > 1e-9 {
		t.Errorf("got %+v, want FuDGE with RMSE %v", got, want)
	}
}

func TestRecommendation(t *testing.T) {
	for name, c := range map[string]struct {
		secondWest, secondOffset float64
		pooled                   bool
	}{"like sensors": {0, 0, true}, "a step between the robots' ground": {100, 30, false}} {
		random, h := rand.New(rand.NewPCG(3, 4)), hyper(25, 60, 1, 0.05)
		first, second := scattered(random, 80, 0, 0), scattered(random, 80, c.secondWest, c.secondOffset)
		verdict := CrossValidate([]gp.Model{gp.New(h, first), gp.New(h, second)}, gp.New(h, slices.Concat(first, second)), nil, nil)
		if (verdict.Recommended == Pooled) != c.pooled {
			t.Errorf("%s: %+v", name, verdict)
		}
	}
}

// Silent robots may read one station's record twice.
func TestExactRepeatsFlatterNeitherTheFitNorTheScore(t *testing.T) {
	once := scattered(rand.New(rand.NewPCG(5, 6)), 20, 0, 0)
	twice, prior := slices.Concat(once, once[:8]), gp.Prior{Kernel: gp.Matern32, SizeM: 100, ValueSD: 1}
	want, _ := gp.Fit(once, prior, nil)
	if got, _ := gp.Fit(twice, prior, nil); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if held := toHoldOut(twice); !slices.Equal(held, indices(20)[8:]) {
		t.Errorf("held out %v", held)
	}
}

func lanes(count int, field func(geo.Point) float64) (samples []gp.Sample) {
	for i := range count {
		at := geo.Point{X: 100 * float64(i%10), Y: 900 * float64(i) / float64(count)}
		samples = append(samples, gp.Sample{At: at, Value: field(at)})
	}
	return samples
}

func TestCrossValidationFindsTheErrorBetweenTracks(t *testing.T) {
	field := func(p geo.Point) float64 { return math.Sin(p.X/37+p.Y/61) + math.Sin(p.Y/29-p.X/53) }
	model := gp.New(gp.Hyper{Kernel: gp.Matern32, LengthM: geo.Point{X: 50, Y: 50}, SignalSD: 1, NoiseSD: 0.01}, lanes(5000, field))
	cells := geo.GridOver(geo.Bounds{Max: geo.Point{X: 900, Y: 900}}, 13).Centres(func(geo.Point) bool { return true })
	var truth float64
	for i, mean := range model.Predict(cells).Mean {
		truth += math.Pow(mean-field(cells[i]), 2) / float64(len(cells))
	}
	blocks, singly := CrossValidate([]gp.Model{model}, model, nil, cells).Scores[2].RMSE, CrossValidate([]gp.Model{model}, model, nil, nil).Scores[2].RMSE
	if truth = math.Sqrt(truth); blocks < truth/3 || blocks > 2*truth || singly > truth/20 {
		t.Errorf("the map's error is %v; in blocks %v, and one at a time %v", truth, blocks, singly)
	}
}

func TestDensityOfALongLogMatchesThePlainSum(t *testing.T) {
	samples, lengthM := lanes(20_000, func(geo.Point) float64 { return 0 }), geo.Point{X: 30, Y: 70}
	points := geo.GridOver(geo.Bounds{Min: geo.Point{X: -80}, Max: geo.Point{X: 900, Y: 1100}}, 93).Centres(func(geo.Point) bool { return true })
	for i, got := range LogDensities(gp.New(gp.Hyper{Kernel: gp.Matern32, LengthM: lengthM, SignalSD: 1, NoiseSD: 1}, samples), points) {
		var sum float64
		for _, sample := range samples {
			offset := sample.At.Sub(points[i])
			x, y := offset.X/lengthM.X, offset.Y/lengthM.Y
			sum += math.Exp(-(x*x+y*y)/2) / (2 * math.Pi * lengthM.X * lengthM.Y)
		}
		if want := math.Log(sum / float64(len(samples))); math.Abs(got-want) > 0.04 {
			t.Errorf("at %v: got %v, want %v", points[i], got, want)
		}
	}
}
