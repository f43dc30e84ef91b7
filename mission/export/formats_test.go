package export

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fieldfuse/core/geo"
	"fieldfuse/core/gp"
	"fieldfuse/core/screen"
	"fieldfuse/mission/model"
	"fieldfuse/profiles"
)

// roughResult has as many scattered samples as cells, on a square of some cells a side.
func roughResult(side int) *Result {
	random := rand.New(rand.NewPCG(1, 2))
	r := &Result{Frame: geo.Frame{Degrees: true, Origin: geo.LonLat{Lon: 8, Lat: 53}}, Limits: Limits{0, math.Inf(1)}}
	r.Cover(profiles.Area{Bounds: geo.Bounds{Max: geo.Point{X: 1000, Y: 1000}}, CellM: 1000 / float64(side)})
	r.AtPoints.Prediction, r.AtPoints.NoiseVar = gp.NewPrediction(len(r.Points)), make([]float64, len(r.Points))
	var data model.Data
	for i, p := range r.Points {
		r.AtPoints.Mean[i], r.AtPoints.Var[i] = 1+math.Sin(p.X/70)*math.Cos(p.Y/40)+0.1*random.NormFloat64(), random.Float64()
		data.Samples = append(data.Samples, model.Sample{Sample: gp.Sample{At: geo.Point{X: 1000 * random.Float64(), Y: 1000 * random.Float64()}}})
	}
	r.AtCells, r.Tracks = r.AtPoints, TracksThrough([]string{"a"}, data)
	return r
}

func writeAs(t testing.TB, r *Result, path string) {
	t.Helper()
	output, err := OutputTo(path)
	if err == nil {
		err = r.Write([]Output{output})
	}
	if err != nil {
		t.Fatal(err)
	}
}

func BenchmarkAMillionCellsAndSamples(b *testing.B) {
	r := roughResult(1000)
	for _, extension := range []string{"csv", "tif", "asc", "geojson", "png", "html"} {
		b.Run(extension, func(b *testing.B) {
			for b.Loop() {
				writeAs(b, r, filepath.Join(b.TempDir(), "map."+extension))
			}
		})
	}
}

func TestTheReportListsWhatScreeningFound(t *testing.T) {
	r, path := roughResult(10), filepath.Join(t.TempDir(), "report.html")
	data := model.Data{Samples: []model.Sample{{Sample: gp.Sample{Value: 26.3}, TS: 75}, {Sample: gp.Sample{Value: -7.5}, TS: math.NaN(), Robot: 1}, {}}}
	fit := model.Fit{Screening: screen.Findings{
		Rejected: []screen.Rejection{{Sample: 0, Reason: screen.Spike}, {Sample: 1, Reason: screen.Spike}},
		Sensors:  []screen.Sensor{{Robot: 0, Datum: true}, {Robot: 1, Offset: -1.21, OffsetSE: 0.03, Corrected: true}},
	}}
	r.Screening = ScreeningOf(data, fit, []string{"a", "<i>b"}, r.Frame, func(sample int) (string, int) { return "log.csv", 2683 + sample })
	writeAs(t, r, path)
	page, _ := os.ReadFile(path)
	for _, want := range []string{">26.3<", ">-7.5<", ">2684<", ">01:15<", "-1.21 ± 0.03", "offset removed", "&lt;i&gt;b"} {
		if !strings.Contains(string(page), want) {
			t.Errorf("the report lacks %q", want)
		}
	}
	if err := JSON(path, r.Screening); err != nil {
		t.Error(err)
	}
	if limits := LimitsOf(data, fit, nil); limits.Min != 0 {
		t.Errorf("a screened reading set the range to %v", limits)
	}
}

func TestBreachesOfASensorsRangeAreCounted(t *testing.T) {
	team := &profiles.Profile{Robots: []profiles.Robot{{Calibration: profiles.Calibration{Min: -5, Max: 8}}, {Calibration: profiles.Calibration{Min: -2, Max: 10}}}}
	r := &Result{Limits: LimitsOf(model.Data{Earlier: []gp.Sample{{Value: -1}}}, model.Fit{}, team)}
	r.AtPoints.Mean = []float64{-6, -3, 9, 11, 12}
	if got, want := r.Breaches(), []Breach{{"below", -5, 1, -6}, {"above", 10, 2, 12}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTracksBreakAtJumpsAndScatterHasNone(t *testing.T) {
	var places []geo.Point
	for i := range 200 {
		places = append(places, geo.Point{X: float64(i % 100), Y: float64(i / 100 * 30)})
	}
	if lines := linesThrough(places); len(lines) != 2 || len(lines[1]) != 100 {
		t.Errorf("got %v", lines)
	}
	if lines := roughResult(20).Tracks[0].Lines; lines != nil {
		t.Errorf("got %v", lines)
	}
}

func TestRastersKeepExtremeValues(t *testing.T) {
	r := roughResult(3)
	r.AtCells.Mean[0] = -9999
	if mean, _ := r.Rasters(); *mean.NoData > -2*9999 || float64(float32(*mean.NoData)) != *mean.NoData || r.floatBits() != 32 {
		t.Errorf("no-data is %g, in %d bits", *mean.NoData, r.floatBits())
	}
	if r.AtCells.Mean[0] = 1e9 + 0.5; r.floatBits() != 64 {
		t.Error("32 bits would lose the half")
	}
}
