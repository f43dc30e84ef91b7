package model

import (
	"encoding/json"
	"math"
	"reflect"
	"strings"
	"testing"

	"fieldfuse/core/geo"
)

func TestAStoredFusionRebuildsTheCorrectedMaps(t *testing.T) {
	clean, flawed := survey(2, 500), survey(2, 500)
	for i := range flawed.Samples {
		flawed.Samples[i].Value += 3 * float64(flawed.Samples[i].Robot)
	}
	flawed.Samples[40].Value = 500
	points := []geo.Point{flawed.Samples[40].At, flawed.Samples[41].At}
	cleanFit, _ := clean.Fit(nil)
	fused, err := flawed.Fuse()
	text, _ := json.Marshal(fused)
	var stored Fusion
	if err != nil || json.Unmarshal(text, &stored) != nil || !stored.Valid(flawed) || stored.Samples != 1000 {
		t.Fatalf("%s, %v", text, err)
	}
	for _, method := range flawed.Methods() {
		got, want := NewTeam(flawed, stored.Fit).At(points).Fused(method), NewTeam(clean, cleanFit).At(points).Fused(method)
		if math.Abs(got.Mean[0]-want.Mean[0])+math.Abs(got.Mean[1]-want.Mean[1]) > 0.1 || !reflect.DeepEqual(got, NewTeam(flawed, fused.Fit).At(points).Fused(method)) {
			t.Errorf("%s: got %v, want %v", method, got.Mean, want.Mean)
		}
	}
	if said := stored.Warnings([]string{"a", "b"}); len(said) != 2 || !strings.Contains(said[0], "left out 1 reading") || !strings.Contains(said[1], "against a, whose level") {
		t.Errorf("said %q", said)
	}
	flawed.Raw = true
	if fit, _ := flawed.Fit(nil); fit.Screening.Changes() {
		t.Errorf("raw data were screened: %+v", fit.Screening)
	}
}

func TestOffsetsStoredBeforeScreeningAreOnlyReported(t *testing.T) {
	data, old := survey(2, 10), Fusion{Offsets: []Offset{{1, 0.5}}}
	if said := old.Warnings([]string{"a", "b"}); len(said) != 1 || !strings.HasPrefix(said[0], "b reads +0.5") || !reflect.DeepEqual(data.Screened(old.Fit), data) {
		t.Errorf("said %q", said)
	}
}
