package main

import (
	"flag"
	"fmt"
	"math"
	"slices"
	"testing"

	"fieldfuse/core/geo"
	"fieldfuse/mission/export"
	"fieldfuse/mission/trial"
)

var (
	tourSeeds  = flag.Int("tour-seeds", 0, "measure the planners in full, with this many seeds, as docs/measurements.md has them")
	budgetsPNG = flag.String("budgets-png", "", "draw error against budget in this file")
)

var (
	surveyFields = []string{"km-jacksboro", "km-plume", "km-rockies"}
	keptBack     = []string{"srtm-N17E073", "srtm-N43W080", "srtm-N47W124", "mount-st-helens", "small_crm"}
)

// flown is how the recommended maps of some missions turned out.
type flown struct {
	rmse, coverage float64
	curve          []geo.Point
}

func flyMany(t *testing.T, profile string, chance trial.Chance, set ...string) flown {
	variants, err := trial.Run(trial.Design{Profile: profile, Set: set, Seeds: max(*tourSeeds, 2), Chance: chance}, func(int, int) {})
	check(t, err)
	row := trial.Summarise(variants)[0]
	return flown{row.RMSE, row.Coverage, variants[0].Curve()}
}

// survey gives the error as a share of the field's sd.
func survey(t *testing.T, field squareField, planner string, budgetS float64, set ...string) flown {
	result := flyMany(t, sharedFile(t, "profiles/survey.toml"), trial.Chance{}, append(set, "field.truth="+field.path, "plan.planner="+planner,
		fmt.Sprint("robot.budget_s=", budgetS), fmt.Sprint("robot.noise_sd=", 0.03*field.sd))...)
	result.rmse /= field.sd
	return result
}

func geometricMean(values []float64) (mean float64) {
	for _, value := range values {
		mean += math.Log(value) / float64(len(values))
	}
	return math.Exp(mean)
}

// By default this flies two seeds at the smaller budget, which is enough to catch a planner that has broken.
func TestTourBeatsTheLawnmower(t *testing.T) {
	groups, budgetsS := map[string][]squareField{}, []float64{1500}
	for _, name := range surveyFields {
		groups["survey"] = append(groups["survey"], sharedField(t, name))
	}
	if *tourSeeds > 0 {
		budgetsS = append(budgetsS, 3000)
		for _, name := range keptBack {
			groups["kept back"] = append(groups["kept back"], sharedField(t, name))
		}
		for _, kind := range []string{"matern", "patchy", "plumes", "front"} {
			groups["generated"] = append(groups["generated"], generatedField(t, kind, 3))
		}
	}
	for group, fields := range groups {
		var ratios []float64
		var coverage float64
		for i, field := range fields {
			for _, budgetS := range budgetsS {
				tour, mown := survey(t, field, "tour", budgetS), survey(t, field, "lawnmower", budgetS)
				t.Logf("%s %d, %v s: tour %.3f, lawnmower %.3f: %.2f; coverage %.2f", group, i+1, budgetS, tour.rmse, mown.rmse, tour.rmse/mown.rmse, tour.coverage)
				ratios, coverage = append(ratios, tour.rmse/mown.rmse), coverage+tour.coverage/float64(len(fields)*len(budgetsS))
			}
		}
		if t.Logf("%s: %.3f of the lawnmower's error, %.2f at worst; coverage %.3f", group, geometricMean(ratios), slices.Max(ratios), coverage); geometricMean(ratios) > 0.9 || coverage < 0.88 {
			t.Fail()
		}
	}
}

// Half of the smaller budget cannot take a robot to the far side and back, so that is only measured.
func TestTourOnHalfTheBudgetMatchesThePapersPlanners(t *testing.T) {
	for _, budgetS := range []float64{3000, 1500}[:1+min(*tourSeeds, 1)] {
		var ratios []float64
		for _, name := range surveyFields {
			field := sharedField(t, name)
			tour, ucb, das := survey(t, field, "tour", budgetS/2), survey(t, field, "ucb", budgetS), survey(t, field, "rc-das", budgetS)
			t.Logf("%s, %v s: tour on half %.3f, ucb %.3f, rc-das %.3f", name, budgetS, tour.rmse, ucb.rmse, das.rmse)
			ratios = append(ratios, tour.rmse/min(ucb.rmse, das.rmse))
		}
		if t.Logf("%v s: %.3f of the better one's error", budgetS, geometricMean(ratios)); budgetS == 3000 && geometricMean(ratios) > 1 {
			t.Fail()
		}
	}
}

func TestTourInOtherSettings(t *testing.T) {
	if *tourSeeds == 0 {
		t.Skip("takes minutes; give -tour-seeds")
	}
	var ratios []float64
	for _, name := range surveyFields {
		field := sharedField(t, name)
		tour, mown := survey(t, field, "tour", 1500, "robot.sample_every_m=5"), survey(t, field, "lawnmower", 1500, "robot.sample_every_m=5")
		t.Logf("on the move, %s: tour %.3f, lawnmower %.3f; coverage %.2f", name, tour.rmse, mown.rmse, tour.coverage)
		ratios = append(ratios, tour.rmse/mown.rmse)
	}
	lake := writeFile(t, "lake.toml", lakeProfile(t, lakeTruth(t)))
	tour, mown := flyMany(t, lake, trial.Chance{}, "plan.planner=tour"), flyMany(t, lake, trial.Chance{}, "plan.planner=lawnmower")
	if t.Logf("lake: tour %.3f, lawnmower %.3f; coverage %.2f", tour.rmse, mown.rmse, tour.coverage); tour.rmse > mown.rmse || geometricMean(ratios) > 1 {
		t.Error("the lawnmower is better")
	}
	for _, name := range []string{"wifi2", "wifi3"} {
		set, chance := []string{"field.truth=" + smoothedWifi(t, name), "area.zone=[]"}, trial.Chance{Homes: true, Obstacles: 2, ObstacleRadiusM: 0.5}
		ucb := flyMany(t, "wifi", chance, set...)
		half := flyMany(t, "wifi", chance, append(set, "plan.planner=tour", "plan.initial_samples=0", "robot.budget_s=100", "robot.uav.budget_s=25")...)
		t.Logf("%s: ucb ends at %.3f; tour in half the time at %.3f, with coverage %.2f", name, ucb.rmse, half.rmse, half.coverage)
	}
}

func TestDrawErrorAgainstBudget(t *testing.T) {
	if *budgetsPNG == "" {
		t.Skip("give -budgets-png")
	}
	var all []export.Series
	for _, planner := range []string{"tour", "lawnmower", "ucb", "rc-das", "full-das", "random"} {
		series := export.Series{Name: planner}
		for _, budgetS := range []float64{750, 1125, 1500, 2250, 3000} {
			var errors []float64
			for _, name := range surveyFields {
				errors = append(errors, survey(t, sharedField(t, name), planner, budgetS).rmse)
			}
			series.Points = append(series.Points, geo.Point{X: budgetS, Y: geometricMean(errors)})
		}
		all = append(all, series)
	}
	check(t, export.Chart(*budgetsPNG, "each robot's budget, s", "RMSE over the field's sd", all))
}
