package planning_test

import (
	"slices"
	"strings"
	"testing"

	"fieldfuse/core/fusion"
	"fieldfuse/core/geo"
	"fieldfuse/mission"
	"fieldfuse/mission/model"
	"fieldfuse/mission/planning"
	"fieldfuse/mission/runner"
	"fieldfuse/profiles"
)

func fly(t *testing.T, seed uint64, overrides ...string) (*profiles.Profile, *mission.State) {
	t.Helper()
	profile, err := profiles.Load("wifi", append(overrides, "sim.ideal=true")...)
	if err != nil {
		t.Fatal(err)
	}
	s, err := runner.Rehearse(profile, seed)
	if err != nil || s.Phase != mission.Finished {
		t.Fatal(s.Phase, err)
	}
	return profile, s
}

func logged(s *mission.State, text string) (lines int) {
	for _, entry := range s.Log {
		lines += strings.Count(entry.Text, text)
	}
	return lines
}

func TestAMissionStartsAtRandomAndStopsAtItsSampleCount(t *testing.T) {
	for _, count := range []int{2, 6, 11} {
		profile, _ := profiles.Load("wifi", "sim.ideal=true")
		profile.Plan.StopSamples = count
		s, err := runner.Rehearse(profile, 1)
		if err != nil || len(s.Samples) != count || logged(s, "at random") != min(count, 6) || logged(s, "turning home: stop_samples") != 3 {
			t.Errorf("%d samples for %d, %v: %v", len(s.Samples), count, err, s.Log)
		}
	}
}

func TestAMissionStopsNearItsTargetError(t *testing.T) {
	for seed := range uint64(4) {
		profile, s := fly(t, seed, "plan.stop_error=0.8")
		rmse := model.NewScorer(profile, profile.Field.Truth, 1000).RMSE(model.NewTeam(s.Data(), s.Fusion.Fit), fusion.Pooled)[fusion.Pooled]
		if logged(s, "turning home: stop_error") < 2 || rmse > 1.3*0.8 || s.TS > 160 {
			t.Errorf("seed %d: RMSE %.2f after %d samples and %.0f s", seed, rmse, len(s.Samples), s.TS)
		}
	}
	if _, s := fly(t, 1, "plan.stop_error=1000"); len(s.Samples) < 20 || len(s.Samples) > 30 {
		t.Errorf("a lax target stopped it at %d samples", len(s.Samples))
	}
}

func TestASmallBetaSeeksThePeak(t *testing.T) {
	nearPeak := func(beta string) (share float64) {
		for seed := range uint64(3) {
			_, s := fly(t, seed, "plan.beta="+beta, "plan.initial_samples=12", "plan.stop_samples=42")
			for _, sample := range s.Samples[12:] {
				if sample.At.DistanceTo(geo.Point{X: 2.5, Y: 11.5}) < 1.5 {
					share += 1.0 / 90
				}
			}
		}
		return share
	}
	// That circle is 6% of the area, and only the one robot of three whose cell it is may go there.
	if seeking, mapping := nearPeak("0.01"), nearPeak("50"); seeking < 0.2 || seeking < 3*mapping {
		t.Errorf("%.2f of the samples are at the peak, against %.2f when mapping", seeking, mapping)
	}
}

func TestTopographyCostsMoveCells(t *testing.T) {
	const declared = `plan.primitive=[{name="mud",type="zone",zones=["marsh"]},{name="heat",type="sensor"}]`
	profile, flown := fly(t, 1, declared, `area.zone=[{name="marsh",circle={centre=[7,1.5],radius_m=1},blocks=[]}]`, "plan.stop_samples=40",
		"plan.weights={mud=10,heat=10}", "robot.ugv-2.primitives.mud=1", "robot.uav.working_range=[0,9]")
	marsh, besideIt, peak, besideUAV := geo.Point{X: 7, Y: 2}, geo.Point{X: 7, Y: 2.7}, geo.Point{X: 2.5, Y: 11.5}, geo.Point{X: 8, Y: 13}
	s := mission.NewState(profile, 1)
	var advisor planning.Advisor
	owners := func() []int {
		owners, err := advisor.Owners(s, []geo.Point{marsh, besideIt, peak, besideUAV})
		if err != nil {
			t.Fatal(err)
		}
		return owners
	}
	if got := owners(); got[0] == 1 || !slices.Equal(got[1:], []int{1, 2, 2}) {
		t.Errorf("before any sample: %v", got)
	}
	s.Samples, s.Fits = flown.Samples, flown.Fits
	if got := owners(); got[2] == 2 || got[3] != 2 {
		t.Errorf("once the peak is known to be past the copter's range: %v", got)
	}
}
