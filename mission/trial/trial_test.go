package trial

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"fieldfuse/core/fusion"
	"fieldfuse/mission/model"
	"fieldfuse/mission/runner"
	"fieldfuse/profiles"
)

// Student's sleep data, with the figures that R's t.test gives for them.
func TestStatisticsAgainstKnownValues(t *testing.T) {
	variant := func(logs ...float64) (v Variant) {
		for _, log := range logs {
			v.Flights = append(v.Flights, &Flight{Scores: map[fusion.Method]Score{fusion.FuDGE: {RMSE: math.Exp(log)}}})
		}
		return v
	}
	rows := Summarise([]Variant{
		variant(0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2),
		variant(1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4),
	})
	got := []float64{math.Log(rows[0].RMSE), math.Log(rows[0].RMSELow), math.Log(rows[0].RMSEHigh), *rows[1].PVariant}
	for i, want := range []float64{0.75, -0.5297804, 2.0297804, 0.0028329} {
		if !(math.Abs(got[i]-want) < 1e-6) {
			t.Errorf("figure %d is %.7f, want %.7f", i, got[i], want)
		}
	}
	if rows[0].PVariant != nil || rows[0].PMethod != nil {
		t.Error("a row was tested against itself")
	}
}

func TestCurveGoesByWhenSamplesWereTaken(t *testing.T) {
	profile, err := profiles.Load("demo", "robot.budget_samples=6")
	if err != nil {
		t.Fatal(err)
	}
	s, err := runner.Rehearse(profile, 1)
	if err != nil {
		t.Fatal(err)
	}
	scorer, batched := model.NewScorer(profile, profile.Field.Truth, 300), s.Data()
	batched.Samples = slices.SortedStableFunc(slices.Values(s.Samples), func(a, b model.Sample) int { return a.Robot - b.Robot })
	want, _ := errorCurve(s.Data(), s.TS, scorer)
	if got, err := errorCurve(batched, s.TS, scorer); err != nil || !reflect.DeepEqual(got, want) || want[CurveSteps-1] == 0 || want[2] == want[CurveSteps-1] {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}
