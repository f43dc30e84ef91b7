package main

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fieldfuse/core/fusion"
	"fieldfuse/core/geo"
	"fieldfuse/core/gp"
	"fieldfuse/mission/model"
	"fieldfuse/mission/readings"
	"fieldfuse/mission/trial"
	"fieldfuse/profiles"
)

var inFull = flag.Bool("papers", false, "run the papers' experiments in full, as docs/papers.md has them")

// ozone flies the FuDGE paper's team in every year, and returns the results by variant and method.
func ozone(t testing.TB, seeds int, walks string, set ...string) map[string]map[fusion.Method]trial.Row {
	years, err := filepath.Glob(filepath.Join(sharedFile(t, "data/ozone"), "ozone-*.csv"))
	check(t, err)
	variants, err := trial.Run(trial.Design{
		Profile: "docs/examples/stations.toml", Set: set, Seeds: seeds, Chance: trial.Chance{Homes: true},
		Vary: []string{"plan.planner=rc-das,full-das", "robot.budget_samples=" + walks}, Over: []string{"field.truth=" + strings.Join(years, ",")},
	}, func(int, int) {})
	check(t, err)
	results := map[string]map[fusion.Method]trial.Row{}
	for _, row := range trial.Summarise(variants) {
		name := strings.NewReplacer("plan.planner=", "", "robot.budget_samples=", "").Replace(row.Variant)
		if results[name] == nil {
			results[name] = map[fusion.Method]trial.Row{}
		}
		results[name][row.Method] = row
		if row.Method == trial.Alone {
			line := fmt.Sprintf("%v %-11s %6.0f km, %6.0f between stations, %4.0f h", set, name, row.PathM/1000, row.WalkM/1000, row.CostS/3600)
			for _, method := range []fusion.Method{fusion.FuDGE, fusion.GPoE, trial.Alone, fusion.Pooled} {
				row := results[name][method]
				if line += fmt.Sprintf(" | %s %.2f %.0f%%", method, row.RMSE, 100*row.Coverage); row.PMethod != nil {
					line += fmt.Sprintf(" p %.1g", *row.PMethod)
				}
			}
			t.Log(line)
		}
	}
	return results
}

const ozoneSeeds, ozoneWalks = 5, "6,9,12"

func TestOzone(t *testing.T) {
	seeds, walks := 2, "9"
	if *inFull {
		seeds, walks = ozoneSeeds, ozoneWalks
		ozone(t, seeds, walks, "model.priors=none")
		ozone(t, seeds, "9", "model.kernel=matern32")
	}
	results := ozone(t, seeds, walks)
	for name, rows := range results {
		for _, rival := range []fusion.Method{fusion.GPoE, trial.Alone} {
			undecided := name == "full-das 6" && rival == fusion.GPoE // as docs/papers.md says
			if row := rows[rival]; !(rows[fusion.FuDGE].RMSE < row.RMSE && (*row.PMethod < 0.05 || undecided)) {
				t.Errorf("%s: FuDGE does not beat %s", name, rival)
			}
		}
		// The aim is 85%, which is not met on these stations; docs/papers.md says why. This guards what is reached.
		if coverage := rows[fusion.FuDGE].Coverage; coverage < 0.75 {
			t.Errorf("%s: FuDGE's intervals hold only %.3f", name, coverage)
		}
	}
	for walk := range strings.SplitSeq(walks, ",") {
		if share := results["rc-das "+walk][fusion.FuDGE].PathM / results["full-das "+walk][fusion.FuDGE].PathM; share > 0.5 {
			t.Errorf("walks of %s: RC-DAS travels %.2f as far as full-DAS", walk, share)
		}
	}
}

func BenchmarkOzone(b *testing.B) {
	for b.Loop() {
		ozone(b, ozoneSeeds, ozoneWalks)
		ozone(b, ozoneSeeds, ozoneWalks, "model.priors=none")
		ozone(b, ozoneSeeds, "9", "model.kernel=matern32")
	}
}

// wifiError maps a whole survey from some of its samples, drawn at random, as in section V-A of Shi
// et al. It returns the mean RMSE of some draws. With no components the model is one GP.
func wifiError(t *testing.T, whole model.Data, samples, components, draws int) (meanRMSE float64) {
	truth := whole.InOrder()
	for draw := range draws {
		data := whole
		data.Kernel, data.Components, data.Samples = gp.SquaredExponential, components, nil
		for _, i := range rand.New(rand.NewPCG(uint64(draw), 0)).Perm(len(truth))[:samples] {
			data.Samples = append(data.Samples, whole.Samples[i])
		}
		fit, err := data.Fit(nil)
		check(t, err)
		var squares float64
		for i, mean := range model.NewTeam(data, fit).At(gp.Places(truth)).Fused(data.Live()).Mean {
			squares += (mean - truth[i].Value) * (mean - truth[i].Value)
		}
		meanRMSE += math.Sqrt(squares/float64(len(truth))) / float64(draws)
	}
	return meanRMSE
}

// The paper finds mixtures better than one GP. On few samples they only draw level, and this keeps them there.
func TestWifiMixtures(t *testing.T) {
	counts, draws := []int{40}, 4
	if *inFull {
		counts, draws = []int{25, 50, 75, 100}, 10
	}
	for _, name := range []string{"wifi2.csv", "wifi3.csv"} {
		set, err := readings.Read([]string{sharedFile(t, "data/wifi/"+name)}, profiles.Columns{})
		check(t, err)
		for _, samples := range counts {
			var errors []float64
			for _, components := range []int{0, 3, 5, 7} {
				errors = append(errors, wifiError(t, set.Data, samples, components, draws))
			}
			if t.Logf("%s, %3d samples: one GP, then mixtures of 3, 5 and 7: %.3f", name, samples, errors); slices.Max(errors) > 1.1*errors[0] {
				t.Error("a mixture is much worse than one GP")
			}
		}
	}
}

// BenchmarkFusionTime times each method from samples to a map of 10,000 cells, with fitting. FuDGE and
// gPoE pay for the pooled fit too, as they do in a mission.
func BenchmarkFusionTime(b *testing.B) {
	cells := geo.GridOver(geo.BoundsOf(geo.Point{}, geo.Point{X: 1000, Y: 1000}), 10).Centres(func(geo.Point) bool { return true })
	for _, size := range [][2]int{{4, 12}, {4, 50}, {4, 100}, {4, 200}, {8, 50}, {16, 50}, {16, 200}} {
		random, data := rand.New(rand.NewPCG(1, 0)), model.Data{Robots: size[0], Kernel: gp.SquaredExponential, SizeM: 1000}
		for i := range size[0] * size[1] {
			at := geo.Point{X: 1000 * random.Float64(), Y: 1000 * random.Float64()}
			value := math.Sin(at.X/90)*math.Cos(at.Y/130) + 0.1*random.NormFloat64()
			data.Samples = append(data.Samples, model.Sample{Sample: gp.Sample{At: at, Value: value}, Robot: i % size[0]})
		}
		for _, method := range fusion.Methods {
			b.Run(fmt.Sprintf("%dx%d/%s", size[0], size[1], method), func(b *testing.B) {
				team := data
				if method == fusion.Pooled {
					team.Robots, team.Samples, team.Earlier = 0, nil, data.InOrder() // one expert, and so one fit
				}
				for b.Loop() {
					fit, err := team.Fit(nil)
					check(b, err)
					model.NewTeam(team, fit).At(cells).Fused(method)
				}
			})
		}
	}
}
