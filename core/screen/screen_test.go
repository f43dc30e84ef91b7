package screen

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"fieldfuse/core/geo"
	"fieldfuse/core/gp"
)

type field func(geo.Point) float64

func hills(p geo.Point) float64 {
	return 10 + 2*math.Sin(p.X/130) + math.Cos(p.Y/90+p.X/200) + p.Y/400
}

func plume(widthM float64) field {
	return func(p geo.Point) float64 {
		return 1 + p.X/5000 + 30*math.Exp(-math.Pow(p.DistanceTo(geo.Point{X: 430, Y: 610})/widthM, 2)/2)
	}
}

func cliff(p geo.Point) float64 { return hills(p) + 20*math.Floor((p.X+0.3*p.Y)/700) }

func shore(p geo.Point) float64 { return max(hills(p)-10, 0) }

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 5)) }

func reading(random *rand.Rand, f field, at geo.Point, tS float64, robot int) Reading {
	value := f(at)
	if value != 0 {
		value = math.Abs(value + 0.05*random.NormFloat64())
	}
	return Reading{gp.Sample{At: at, Value: value}, tS, robot}
}

// scattered deals readings at random places on a 1 km square to the robots in turn.
func scattered(random *rand.Rand, f field, count, robots int) (readings []Reading) {
	for i := range count {
		readings = append(readings, reading(random, f, geo.Point{X: 1000 * random.Float64(), Y: 1000 * random.Float64()}, float64(i), i%robots))
	}
	return readings
}

// mown runs ten lanes east and west, and then ten across them, with a reading every 5 m.
func mown(random *rand.Rand, f field) (readings []Reading) {
	for i := range 4000 {
		lane, alongM := i/200, 5*float64(i%200)
		if lane%2 == 1 {
			alongM = 1000 - alongM
		}
		at := geo.Point{X: alongM, Y: 10 + 100*float64(lane%10)}
		if lane >= 10 {
			at = geo.Point{X: at.Y + 22, Y: at.X}
		}
		readings = append(readings, reading(random, f, at, float64(i), 0))
	}
	return readings
}

func rejected(f Findings, reason Reason) (samples []int) {
	for _, rejection := range f.Rejected {
		if rejection.Reason == reason {
			samples = append(samples, rejection.Sample)
		}
	}
	return samples
}

func TestCleanSurveysAreLeftAlone(t *testing.T) {
	for name, f := range map[string]field{"hills": hills, "plume": plume(20), "cliff": cliff, "shore": shore, "flat": func(geo.Point) float64 { return 3 }} {
		changed := 0
		for seed := range 12 {
			random := seeded(seed)
			surveys := [][]Reading{mown(random, f), scattered(random, f, 1000, 2)}
			for _, count := range []int{15, 30, 60, 120, 300} {
				surveys = append(surveys, scattered(random, f, count, 1), scattered(random, f, count, 3))
			}
			for _, readings := range surveys {
				if found := Screen(readings, 3); found.Changes() {
					t.Logf("%s, seed %d, %d readings: %+v %+v", name, seed, len(readings), found, found.Drift)
					changed++
				}
			}
		}
		if changed > 1 {
			t.Errorf("%s: %d of 144 clean surveys were changed", name, changed)
		}
	}
}

func TestSpikesGoAndAHotSpotStays(t *testing.T) {
	f := func(p geo.Point) float64 { return hills(p) + plume(8)(p) }
	for name, c := range map[string]struct {
		readings []Reading
		spikes   []int
	}{
		"track":     {mown(seeded(1), f), []int{0, 77, 500, 501, 502, 503, 504, 506, 2222, 3999}},
		"scattered": {scattered(seeded(2), f, 5000, 1), []int{3, 900, 901, 4000}},
	} {
		for _, i := range c.spikes {
			c.readings[i].Value += 25
		}
		if found := Screen(c.readings, 1); !slices.Equal(rejected(found, Spike), c.spikes) || len(found.Rejected) != len(c.spikes) {
			t.Errorf("%s: %+v", name, found.Rejected)
		}
	}
}

func TestOneHighSampleOfASparsePlumeIsKeptAndNamed(t *testing.T) {
	random := seeded(0)
	readings := append(scattered(random, plume(20), 60, 1), reading(random, plume(20), geo.Point{X: 430, Y: 610}, 60, 0))
	if found := Screen(readings, 1); found.Changes() || !slices.Contains(found.Lone, 60) {
		t.Errorf("%+v", found)
	}
}

func TestASecondPassBearsOutASharpFeature(t *testing.T) {
	wreck := geo.Point{X: 332, Y: 410}
	readings := mown(seeded(1), func(p geo.Point) float64 { return hills(p) - 6*float64(max(1-int(p.DistanceTo(wreck)/7), 0)) })
	if once, twice := Screen(readings[:2000], 1), Screen(readings, 1); len(once.Rejected) == 0 || twice.Changes() {
		t.Errorf("one pass: %+v; two: %+v", once, twice)
	}
}

func TestASensorOnDeckIsOutvoted(t *testing.T) {
	random := seeded(1)
	readings := mown(random, hills)
	for i := range 5000 {
		at := readings[3999].At.Add(geo.Point{X: random.NormFloat64(), Y: random.NormFloat64()})
		readings = append(readings, reading(random, func(geo.Point) float64 { return 2 }, at, float64(4000+i), 0))
	}
	if got := rejected(Screen(readings, 1), Contradicted); len(got) != 5000 || got[0] != 4000 {
		t.Errorf("%d readings were contradicted", len(got))
	}
}

func TestTheDatumIsTheMajorityOrElseTheFirst(t *testing.T) {
	for _, c := range []struct{ offsets, want []float64 }{
		{[]float64{1, 0}, []float64{0, -1}},
		{[]float64{1, 0, 0}, []float64{1, 0, 0}},
		{[]float64{0, 1, 2}, []float64{0, 1, 2}},
		{[]float64{2, 2, 0, 0, 0}, []float64{2, 2, 0, 0, 0}},
	} {
		readings := scattered(seeded(1), hills, 60*len(c.want), len(c.want))
		for i := range readings {
			readings[i].Value += c.offsets[readings[i].Robot]
		}
		sensors := Screen(readings, len(c.want)).Sensors
		for robot, want := range c.want {
			if got := sensors[robot]; got.Corrected != (want != 0) || got.Datum == got.Corrected || got.Corrected && math.Abs(got.Offset-want) > 0.1 {
				t.Errorf("offsets %v: %+v", c.offsets, got)
			}
		}
	}
}

func TestTheOrderOfFilesChangesNothing(t *testing.T) {
	readings := scattered(seeded(3), hills, 4500, 3)
	for i := range readings {
		readings[i].Value += float64(readings[i].Robot / 2)
	}
	readings[10].Value = 99
	reordered := slices.Clone(readings)
	for i := range reordered {
		reordered[i].Robot = 2 - reordered[i].Robot
	}
	slices.SortStableFunc(reordered, func(a, b Reading) int { return a.Robot - b.Robot })
	want, got := Screen(readings, 3).Apply(readings), Screen(reordered, 3).Apply(reordered)
	slices.SortFunc(got, func(a, b Reading) int { return int(a.TS - b.TS) })
	if len(want) != 4499 || !slices.EqualFunc(got, want, func(a, b Reading) bool { return math.Abs(a.Value-b.Value) < 1e-6 }) {
		t.Errorf("the readings differ: %d and %d are kept", len(want), len(got))
	}
}

func TestRobotsFarApartAreNotCompared(t *testing.T) {
	readings := scattered(seeded(1), hills, 600, 3)
	for i := range readings {
		if r := &readings[i]; r.Robot == 0 {
			r.At.X, r.Value = r.At.X+5000, r.Value+7
		} else if r.Robot == 2 {
			r.Value++
		}
	}
	if got := Screen(readings, 3).Sensors; got[0].Corrected || got[0].Datum || !got[1].Datum || math.Abs(got[2].Offset-1) > 0.05 {
		t.Errorf("%+v", got)
	}
}

func TestANoisyRobotIsDoubted(t *testing.T) {
	random := seeded(1)
	readings := scattered(random, hills, 3000, 3)
	for i := 1; i < len(readings); i += 3 {
		readings[i].Value += 0.2 * random.NormFloat64()
	}
	got := Screen(readings, 3).Sensors
	if got[0].Doubt+got[2].Doubt > 0 || got[1].Doubt < 8 || got[1].Doubt > 32 || math.Abs(got[1].NoiseSD-0.206) > 0.02 {
		t.Errorf("want a doubt near 16: %+v", got)
	}
}

func TestATideIsTakenOff(t *testing.T) {
	clean := mown(seeded(1), hills)
	tide := func(tS float64) float64 { return 0.3 * math.Cos(tS/4000*math.Pi) }
	readings := slices.Clone(clean)
	for i := range readings {
		readings[i].Value += tide(readings[i].TS)
	}
	found := Screen(readings, 1)
	for i, r := range found.Apply(readings) {
		if math.Abs(r.Value-clean[i].Value) > 0.05 {
			t.Fatalf("reading %d is off by %v after %+v", i, r.Value-clean[i].Value, found.Drift)
		}
	}
	if drift := Screen(readings[:2000], 1).Drift; drift != nil {
		t.Errorf("no place was visited twice, yet %+v", drift)
	}
}

// Findings go into journals, which hold only finite numbers.
func TestOddReadingsGiveValidFindings(t *testing.T) {
	odd := []float64{0, 0, 1, -1, 1e-300, 1e99, 1e300, math.NaN(), math.Inf(1)}
	for seed := range 400 {
		random := seeded(seed)
		robots := 1 + random.IntN(4)
		readings := scattered(random, hills, random.IntN(150), robots)
		for range random.IntN(4) {
			value, part, share := odd[random.IntN(len(odd))], random.IntN(4), []float64{0.02, 0.5, 1}[random.IntN(3)]
			for i := range readings {
				if r := &readings[i]; random.Float64() < share {
					*[]*float64{&r.Value, &r.At.X, &r.At.Y, &r.TS}[part] = value
				}
			}
		}
		found := Screen(readings, robots)
		if _, err := json.Marshal(found); err != nil || !found.Valid(len(readings), robots) || !reflect.DeepEqual(found, Screen(readings, robots)) {
			t.Fatalf("seed %d: %+v, %v", seed, found, err)
		}
	}
}

func TestWeightsSolveTheKrigingSystem(t *testing.T) {
	const n = 1 + neighbours
	readings, v, contrasts := scattered(seeded(1), hills, n, 1), variogram{300, 0.05, 1}, make([]contrast, 1)
	system, want := mat.NewDense(n, n, nil), mat.NewVecDense(n, nil)
	gamma := func(j, k int) float64 {
		return math.Pow(distanceM(&readings[j], &readings[k])/v.unitM, 1.5) + v.nugget*float64(min(max(j-k, k-j), 1))
	}
	for j := range n {
		contrasts[0].members[j] = &readings[j]
		for k := range n {
			if j > 0 && k > 0 {
				system.Set(j, k, gamma(j, k))
			} else if j+k > 0 {
				system.Set(j, k, 1)
			}
		}
		want.SetVec(j, gamma(j, 0))
	}
	want.SetVec(0, 1)
	if err := want.SolveVec(system, want); err != nil {
		t.Fatal(err)
	}
	v.weigh(contrasts)
	for j := 1; j < n; j++ {
		if got := -contrasts[0].weights[j]; math.Abs(got-want.AtVec(j)) > 1e-9 {
			t.Errorf("neighbour %d has share %v, want %v", j, got, want.AtVec(j))
		}
	}
}

func BenchmarkScreen(b *testing.B) {
	for _, c := range []struct {
		count, robots int
		timed         bool
	}{{30, 3, true}, {20_000, 1, false}, {20_000, 1, true}, {20_000, 2, true}, {1_000_000, 1, false}, {1_000_000, 4, true}} {
		readings := scattered(seeded(1), hills, c.count, c.robots)
		for i := range readings {
			if !c.timed {
				readings[i].TS = math.NaN()
			}
		}
		b.Run(fmt.Sprintf("readings=%d/robots=%d/timed=%v", c.count, c.robots, c.timed), func(b *testing.B) {
			for b.Loop() {
				Screen(readings, c.robots)
			}
		})
	}
}
