package main

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"fieldfuse/core/geo"
	"fieldfuse/mission/rehearsal"
	"fieldfuse/profiles"
)

var fieldsOut = flag.String("fields-out", "", "keep the generated fields, and the lake's truth and profile, in this folder")

// squareM is the side of the benchmark survey.
const squareM = 1000.0

// squareField is a truth for the benchmark survey.
type squareField struct {
	path string
	sd   float64
}

// writeSquare stretches a raster's cells over the survey's square.
func writeSquare(t testing.TB, name string, raster *geo.Raster) squareField {
	t.Helper()
	side := raster.Grid.Cols
	if raster.Grid.Rows != side {
		t.Fatalf("%s is not square", name)
	}
	var text strings.Builder
	fmt.Fprintf(&text, "ncols %d\nnrows %d\nxllcorner 0\nyllcorner 0\ncellsize %v\n", side, side, squareM/float64(side))
	for row := side - 1; row >= 0; row-- {
		for _, value := range raster.Values[row*side : (row+1)*side] {
			fmt.Fprintf(&text, "%.6g ", value)
		}
		text.WriteString("\n")
	}
	return squareField{writeFile(t, name+".asc", text.String()), stat.PopStdDev(raster.Values, nil)}
}

// sharedField lays one of the shared grids on the survey's square.
func sharedField(t testing.TB, name string) squareField {
	t.Helper()
	raster, err := profiles.ReadGrid(sharedFile(t, "data/fields/"+name+".asc"))
	check(t, err)
	return writeSquare(t, name, &raster)
}

type surface func(geo.Point) float64

func between(random *rand.Rand, low, high float64) float64 { return low + (high-low)*random.Float64() }

func inlandPoint(random *rand.Rand) geo.Point {
	return geo.Point{X: between(random, 0.15, 0.85), Y: between(random, 0.15, 0.85)}.Scale(squareM)
}

// patchy is gentle ground with two rough patches.
func patchy(random *rand.Rand) surface {
	gentle, rough := rehearsal.Matern(random, 500), rehearsal.Matern(random, between(random, 60, 100))
	centres, radiusM := []geo.Point{inlandPoint(random), inlandPoint(random)}, between(random, 130, 200)
	return func(p geo.Point) float64 {
		nearestM := min(p.DistanceTo(centres[0]), p.DistanceTo(centres[1]))
		return 0.6*gentle(p) + 1.5*rough(p)*math.Exp(-nearestM*nearestM/(radiusM*radiusM))
	}
}

// plumes has three sources in one meandering wind. Each plume widens and thins as it goes.
func plumes(random *rand.Rand) surface {
	wind, meander := geo.Polar(1, between(random, 0, 2*math.Pi)), rehearsal.Matern(random, 400)
	var each []surface
	for range 3 {
		source, strength, widthM := inlandPoint(random), between(random, 0.5, 1), between(random, 30, 55)
		each = append(each, func(p geo.Point) float64 {
			downM, acrossM := wind.Dot(p.Sub(source)), wind.Cross(p.Sub(source))+40*(meander(p)-meander(source))
			spreadM := widthM + 0.15*max(downM, 0)
			return strength * widthM / spreadM * math.Exp(-(math.Pow(min(downM, 0), 2)+acrossM*acrossM)/(2*spreadM*spreadM))
		})
	}
	return func(p geo.Point) float64 { return each[0](p) + each[1](p) + each[2](p) }
}

// front is two bodies of water with a sharp, winding edge between them.
func front(random *rand.Rand) surface {
	through, normal, widthM := inlandPoint(random), geo.Polar(1, between(random, 0, 2*math.Pi)), between(random, 20, 50)
	meander, texture := rehearsal.Matern(random, 300), rehearsal.Matern(random, 250)
	return func(p geo.Point) float64 {
		return math.Tanh((normal.Dot(p.Sub(through))+90*(meander(p)-meander(through)))/widthM) + 0.1*texture(p)
	}
}

var fieldKinds = map[string]func(*rand.Rand) surface{
	"matern": func(random *rand.Rand) surface { return rehearsal.Matern(random, between(random, 120, 250)) },
	"patchy": patchy, "plumes": plumes, "front": front,
}

// generatedField draws one of fieldKinds on the survey's square.
func generatedField(t testing.TB, kind string, seed uint64) squareField {
	t.Helper()
	value := fieldKinds[kind](rand.New(rand.NewPCG(seed, uint64(kind[1]))))
	cells := geo.GridOver(geo.Bounds{Max: geo.Point{X: squareM, Y: squareM}}, 10).Cells(func(geo.Point) bool { return true })
	return writeSquare(t, fmt.Sprintf("gen-%s-%d", kind, seed), cells.Raster(func(i int) float64 { return 20 + 10*value(cells.Centres[i]) }, math.NaN()))
}

// lakeTruth maps the soundings of Lake Vassivière over a rectangle round it, so that every place on the water has a depth.
func lakeTruth(t testing.TB) string {
	t.Helper()
	around := writeFile(t, "around.geojson", `{"type":"Polygon","coordinates":[[[1.84,45.775],[1.923,45.775],[1.923,45.821],[1.84,45.821],[1.84,45.775]]]}`)
	path := filepath.Join(t.TempDir(), "lake.asc")
	output, err := exec.Command(binary, "fuse", sharedFile(t, "data/logs/boat-vassiviere-soundings.csv"),
		"--area", around, "--method", "pooled", "--cell-m", "25", "--out", path).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return path
}

// lakeProfile is the text of a mission there for a slow boat, a fast boat and a short-lived copter.
func lakeProfile(t testing.TB, truth string) string {
	t.Helper()
	return fmt.Sprintf(`name = "lake"
[area]
file = %q
cell_m = 50
[field]
name = "depth"
unit = "m"
truth = %q
[[robot]]
name = "slow"
kind = "boat"
home = [1.8713, 45.7933]
speed_mps = 1.5
dwell_s = 20
noise_sd = 0.2
budget_s = 10800
[[robot]]
name = "fast"
kind = "boat"
home = [1.8713, 45.7933]
speed_mps = 5
dwell_s = 20
noise_sd = 0.2
budget_s = 7200
[[robot]]
name = "copter"
kind = "copter"
home = [1.8713, 45.7933]
speed_mps = 10
dwell_s = 15
noise_sd = 0.4
budget_s = 1200
`, sharedFile(t, "data/areas/lake-vassiviere.geojson"), truth)
}

func textOf(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	check(t, err)
	return string(text)
}

// keep writes a file to the folder of -fields-out, if there is one.
func keep(t testing.TB, name, text string) {
	if *fieldsOut != "" {
		check(t, os.WriteFile(filepath.Join(*fieldsOut, name), []byte(text), 0o644))
	}
}

func TestGeneratedFieldsFollowTheirSeeds(t *testing.T) {
	t.Parallel()
	for kind := range fieldKinds {
		var texts []string
		for _, seed := range []uint64{1, 2, 1} {
			field := generatedField(t, kind, seed)
			if texts = append(texts, textOf(t, field.path)); !(field.sd > 0.5 && field.sd < 20) {
				t.Errorf("%s %d has sd %v", kind, seed, field.sd)
			}
			keep(t, filepath.Base(field.path), textOf(t, field.path))
		}
		if texts[0] == texts[1] || texts[0] != texts[2] {
			t.Errorf("%s does not follow its seed", kind)
		}
	}
}

func TestASharedFieldKeepsItsCellsOnTheSquare(t *testing.T) {
	t.Parallel()
	original, err := profiles.ReadGrid(sharedFile(t, "data/fields/srtm-N43W080.asc"))
	check(t, err)
	laid, err := profiles.ReadGrid(sharedField(t, "srtm-N43W080").path)
	check(t, err)
	if !slices.Equal(laid.Values, original.Values) || laid.Grid.Bounds().Max.DistanceTo(geo.Point{X: squareM, Y: squareM}) > 1e-6 {
		t.Errorf("laid on %+v", laid.Grid)
	}
}

func TestAnUnlikeTeamMowsTheLake(t *testing.T) {
	t.Parallel()
	truth := lakeTruth(t)
	keep(t, "lake.asc", textOf(t, truth))
	keep(t, "lake.toml", lakeProfile(t, "lake.asc"))
	folder, summary := fly(t, writeFile(t, "lake.toml", lakeProfile(t, truth)), "--set", "plan.planner=lawnmower")
	if summary.Samples < 120 {
		t.Errorf("only %d samples", summary.Samples)
	}
	tracks := tracksOf(t, folder)
	for name, budgetS := range map[string]float64{"slow": 10800, "fast": 7200, "copter": 1200} {
		if spent := tracks[name][len(tracks[name])-1].tS / budgetS; spent < 0.7 || spent > 0.85 {
			t.Errorf("%s spent %.2f of its budget, of which 0.15 is reserve", name, spent)
		}
	}
}
