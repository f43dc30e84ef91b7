package main

import (
	"fmt"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/geojson"
	"github.com/paulmach/orb/planar"
	"gonum.org/v1/gonum/stat"

	"fieldfuse/core/geo"
	"fieldfuse/profiles"
)

// surveyError flies the benchmark survey, checks the tracks, and scores one map from the files alone.
func surveyError(t *testing.T, field string, budgetS, noiseSD float64, planner, method string, seed int, more ...string) float64 {
	path := sharedFile(t, "data/fields/km-"+field+".asc")
	folder, _ := fly(t, sharedFile(t, "profiles/survey.toml"), append(more, "--seed", fmt.Sprint(seed), "--set", "field.truth="+path, "--set", "plan.planner="+planner,
		"--set", fmt.Sprint("robot.budget_s=", budgetS), "--set", fmt.Sprint("robot.noise_sd=", noiseSD))...)
	tracks := tracksOf(t, folder)
	for name, track := range tracks {
		if last := track[len(track)-1]; last.tS > budgetS || last.at.DistanceTo(geo.Point{X: 500, Y: 10}) > 0.05 || len(tracks) != 3 {
			t.Errorf("%s ends at %+v", name, last)
		}
	}
	truth, err := profiles.ReadGrid(path)
	check(t, err)
	var squares []float64
	for _, row := range rowsOf(t, folder, "maps", method+".csv") {
		value, _ := truth.At(geo.Point{X: number(t, row[0]), Y: number(t, row[1])})
		squares = append(squares, math.Pow(number(t, row[2])-value, 2))
	}
	return math.Sqrt(stat.Mean(squares, nil)) / stat.PopStdDev(truth.Values, nil)
}

// The reference errors are those of an earlier, independent trial of the same planners.
func TestSurveyErrorsMatchTheReference(t *testing.T) {
	t.Parallel()
	for column, c := range []struct{ planner, method string }{{"rc-das", "fudge"}, {"ucb", "pooled"}} {
		var ratios []float64
		for _, row := range []struct {
			field            string
			noiseSD, budgetS float64
			reference        [2]float64
		}{
			{"jacksboro", 4.9, 1500, [2]float64{0.528, 0.361}}, {"jacksboro", 4.9, 3000, [2]float64{0.320, 0.272}},
			{"plume", 0.27, 1500, [2]float64{0.888, 0.794}}, {"plume", 0.27, 3000, [2]float64{0.834, 0.690}},
			{"rockies", 13.7, 1500, [2]float64{0.881, 0.686}}, {"rockies", 13.7, 3000, [2]float64{0.604, 0.530}},
		} {
			var errors []float64
			for seed := 1; seed <= 5; seed++ {
				errors = append(errors, surveyError(t, row.field, row.budgetS, row.noiseSD, c.planner, c.method, seed))
			}
			slices.Sort(errors)
			ratios = append(ratios, errors[2]/row.reference[column])
			t.Logf("%s, %s, %v s: %.3f against %.3f", c.planner, row.field, row.budgetS, errors[2], row.reference[column])
		}
		if ratio := stat.Mean(ratios, nil); ratio > 1.1 {
			t.Errorf("%s has %.2f times the reference error", c.planner, ratio)
		}
	}
	if got := surveyError(t, "jacksboro", 3000, 4.9, "full-das", "pooled", 1); got > 0.6 {
		t.Errorf("full-das has an error of %.2f", got)
	}
}

func TestLakeMissionFromTheShoreStaysOnTheWater(t *testing.T) {
	t.Parallel()
	outline := sharedFile(t, "data/areas/lake-vassiviere.geojson")
	text, err := os.ReadFile(outline)
	check(t, err)
	features, err := geojson.UnmarshalFeatureCollection(text)
	check(t, err)
	lake := features.Features[0].Geometry.(orb.MultiPolygon)
	shore := lake[0][0][len(lake[0][0])/3]
	boat := fmt.Sprintf("kind = 'boat'\nhome = [%v, %v]\nspeed_mps = 5\nbudget_m = 25000\n", shore[0], shore[1])
	folder, summary := fly(t, writeFile(t, "lake.toml", fmt.Sprintf(
		"[area]\nfile = %q\ncell_m = 50\n[field]\ntruth = %q\n[[robot]]\nname = 'a'\n%s[[robot]]\nname = 'b'\n%s",
		outline, sharedFile(t, "data/logs/boat-vassiviere-soundings.csv"), boat, boat)))
	if summary.Samples < 15 {
		t.Errorf("only %d samples", summary.Samples)
	}
	for name, track := range tracksOf(t, folder) {
		for i, fix := range track[1:] {
			for _, p := range []geo.Point{fix.at, fix.at.Towards(track[i].at, 0.5)} {
				if at := (orb.Point{p.X, p.Y}); planar.Distance(at, shore) > 1e-6 && !planar.MultiPolygonContains(lake, at) {
					t.Fatalf("%s is ashore at %v after %v s", name, at, fix.tS)
				}
			}
		}
	}
}

func TestSurveyThroughALossyLinkIsNearlyAsGood(t *testing.T) {
	t.Parallel()
	logRatio := 0.0
	const seeds = 5
	for field, noiseSD := range map[string]float64{"jacksboro": 4.9, "plume": 0.27, "rockies": 13.7} {
		for _, budgetS := range []float64{1500, 3000} {
			for seed := 1; seed <= seeds; seed++ {
				lossy := surveyError(t, field, budgetS, noiseSD, "ucb", "pooled", seed, "--set", "sim.loss_pct=30")
				logRatio += math.Log(lossy/surveyError(t, field, budgetS, noiseSD, "ucb", "pooled", seed)) / (6 * seeds)
			}
		}
	}
	if t.Logf("30%% loss gives %.3f times the error", math.Exp(logRatio)); math.Exp(logRatio) > 1.15 {
		t.Fail()
	}
}
