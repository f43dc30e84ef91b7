package screen

import (
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"fieldfuse/core/geo"
	"fieldfuse/core/gp"
)

// table says where a file's columns are, from 1. Times are as hh:mm:ss, and 0 is none.
type table struct {
	path              string
	x, y, value, time int
	degrees           bool
}

var (
	grohn      = table{"logs/boat-grohn-depth.csv", 5, 4, 3, 2, true}
	vassiviere = table{"logs/boat-vassiviere-soundings.csv", 1, 2, 3, 0, true}
)

func ecoMapper(value int) table {
	return table{"logs/auv-biscayne-ecomapper.csv", 2, 1, value, 0, true}
}

func (f table) read(t testing.TB) (readings []Reading) {
	text, err := os.ReadFile("../../../shared/data/" + f.path)
	if err != nil {
		t.Skip("the real data are absent: ", err)
	}
	for line := range strings.Lines(string(text)) {
		fields := strings.Split(strings.TrimSpace(line), ",")
		if len(fields) == 1 {
			fields = strings.Fields(line)
		}
		if len(fields) < max(f.x, f.y, f.value) {
			continue
		}
		number := func(column int) float64 {
			field := strings.TrimRight(fields[column-1], "NE")
			value, err := strconv.ParseFloat(field, 64)
			if err != nil {
				return math.NaN()
			} else if field != fields[column-1] {
				return math.Floor(value/100) + math.Mod(value, 100)/60
			}
			return value
		}
		r := Reading{Sample: gp.Sample{At: geo.Point{X: number(f.x), Y: number(f.y)}, Value: number(f.value)}, TS: math.NaN()}
		if f.time > 0 {
			clock, _ := time.Parse(time.TimeOnly, fields[f.time-1])
			r.TS = clock.Sub(clock.Truncate(24 * time.Hour)).Seconds()
		}
		if !math.IsNaN(r.Value + r.At.X) {
			readings = append(readings, r)
		}
	}
	if f.degrees {
		frame := geo.FrameAround([]geo.Point{readings[0].At})
		for i := range readings {
			readings[i].At = frame.FromUser(readings[i].At)
		}
	}
	return readings
}

func TestCleanRealDataLoseNextToNothing(t *testing.T) {
	tables := []table{vassiviere, {"heaton/train.csv", 1, 2, 3, 0, false}, {"logs/rover-wifi-dataset4.datalog", 4, 5, 20, 0, false}}
	for _, name := range []string{"meuse", "coalash", "rainfall", "jacksboro200", "jacksboro2000", "jacksboro20000"} {
		tables = append(tables, table{"points/" + name + "-train.csv", 1, 2, 3, 0, false})
	}
	for _, f := range tables {
		readings := f.read(t)
		for robots := 1; robots <= 2; robots++ {
			for i := range readings {
				readings[i].Robot, readings[i].TS = i%robots, float64(i)
			}
			found := Screen(readings, robots)
			lost := len(found.Rejected)
			t.Logf("%s, %d robots: %d of %d left out", f.path, robots, lost, len(readings))
			if found.Rejected = nil; lost > len(readings)/500 || found.Changes() {
				t.Errorf("%s, %d robots: %d left out, %+v, %+v", f.path, robots, lost, found, found.Drift)
			}
		}
	}
}

func TestGrohnLosesItsZerosSpikesAndTide(t *testing.T) {
	readings := grohn.read(t)
	found := Screen(readings, 1)
	t.Logf("%d dropouts, %d spikes, %+v", len(rejected(found, Dropout)), len(rejected(found, Spike)), found.Drift)
	// At the jetty the log begins with 0.8 m and ends with 0.4 m, in steps of 0.1 m.
	if drift := found.Drift; drift == nil || !drift.Corrected || math.Abs(drift.Size-0.4) > 0.15 {
		t.Errorf("the tide was %+v", drift)
	}
	kept := gp.Values(samplesOf(Findings{Rejected: found.Rejected}.Apply(readings)))
	if len(kept) < 3500 || slices.Min(kept) == 0 || slices.Max(kept) > 7 {
		t.Errorf("%d depths are kept, from %v to %v", len(kept), slices.Min(kept), slices.Max(kept))
	}
}

func TestTheEcoMapperLosesItsRowsOutOfTheWater(t *testing.T) {
	const inWater = 1432
	for name, column := range map[string]int{"temperature": 57, "salinity": 59, "oxygen": 67} {
		found := Screen(ecoMapper(column).read(t), 1).Rejected
		before := slices.IndexFunc(found, func(r Rejection) bool { return r.Sample >= inWater })
		t.Logf("%s: %d left out in the water, and %d after", name, before, len(found)-before)
		if before < 0 || before > 30 || len(found)-before < 374 {
			t.Errorf("%s: %v", name, found)
		}
	}
}

func samplesOf(readings []Reading) (samples []gp.Sample) {
	for _, r := range readings {
		samples = append(samples, r.Sample)
	}
	return samples
}

// splits share soundings between two boats in several ways.
func splits(readings []Reading) map[string]func(i int) int {
	random, places := seeded(1), gp.Places(samplesOf(readings))
	index, bounds := geo.NewNeighbours(places), geo.BoundsOf(places...)
	return map[string]func(int) int{
		"alternate rows": func(i int) int { return i % 2 },
		"at random":      func(int) int { return random.IntN(2) },
		// The tracks zigzag, so one boat has the zigs and the other the zags.
		"by track": func(i int) int {
			var tilt float64
			for _, j := range index.NearestK(places[i], 7) {
				tilt += (places[j].X - places[i].X) * (places[j].Y - places[i].Y)
			}
			return int(1+math.Copysign(1, tilt)) / 2
		},
		"halves that share a tenth": func(i int) int {
			return min(max(int(math.Floor((places[i].X-bounds.Min.X)/bounds.Span().X*10-4.5+float64(i%2))), 0), 1)
		},
	}
}

func TestADeepBoatIsFoundOnVassiviere(t *testing.T) {
	all := vassiviere.read(t)
	// The map is scored on a tenth of the soundings, by the same process for each set.
	hyper := gp.Hyper{Kernel: gp.Matern32, LengthM: geo.Point{X: 80, Y: 80}, SignalSD: 6, NoiseSD: 0.3}
	var clean, held []Reading
	for i, r := range all {
		if i%10 == 0 {
			held = append(held, r)
		} else {
			clean = append(clean, r)
		}
	}
	rmse := func(readings []Reading) float64 {
		var squares float64
		for i, mean := range gp.New(hyper, samplesOf(readings)).Predict(gp.Places(samplesOf(held))).Mean {
			squares += (mean - held[i].Value) * (mean - held[i].Value)
		}
		return math.Sqrt(squares / float64(len(held)))
	}
	cleanRMSE := rmse(Screen(clean, 1).Apply(clean))
	for name, boat := range splits(clean) {
		readings := slices.Clone(clean)
		for i := range readings {
			readings[i].Robot = boat(i)
			readings[i].Value += 1.2 * float64(readings[i].Robot)
		}
		found := Screen(readings, 2)
		deep, ratio := found.Sensors[1], rmse(found.Apply(readings))/cleanRMSE
		t.Logf("%s: %.3f ± %.3f m; RMSE %.3f of the clean map's, and %.2f uncorrected", name, deep.Offset, deep.OffsetSE, ratio, rmse(readings)/cleanRMSE)
		if !deep.Corrected || math.Abs(deep.Offset-1.2) > 0.1 || ratio > 1.05 {
			t.Errorf("%s: %+v, RMSE %v of the clean map's", name, deep, ratio)
		}
	}
}
