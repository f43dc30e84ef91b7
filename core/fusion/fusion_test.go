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
			var others []gp.Model
			for k, samples := range sets {
				if k == owner {
					samples = slices.Delete(slices.Clone(samples), i, i+1)
				}
				if len(samples) > 0 {
					others = append(others, gp.New(h, samples))
				}
			}
			squares += math.Pow(Fuse(FuDGE, opinionsAt(held.At, others...)).Mean[0]-held.Value, 2)
		}
	}
	got := CrossValidate(experts, gp.New(h, slices.Concat(sets...)), nil).Scores[0]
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
		verdict := CrossValidate([]gp.Model{gp.New(h, first), gp.New(h, second)}, gp.New(h, slices.Concat(first, second)), nil)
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
