package profiles

import (
	"encoding/json"
	"math"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"fieldfuse/core/geo"
	"fieldfuse/core/partition"
)

const withPrimitives = plain + `primitives = { mud = 0.8, Gait = -0.5 }
working_range = [0, 3]
[[area.zone]]
name = "marsh"
circle = { centre = [10, 10], radius_m = 20 }
blocks = []
[plan]
weights = { speed = 3, mud = 4 }
[[plan.primitive]]
name = "mud"
type = "zone"
zones = ["marsh"]
[[plan.primitive]]
name = "gait"
type = "distance"
[[plan.primitive]]
name = "heat"
type = "sensor"
`

func TestNamedPrimitivesAreReadOverriddenSavedAndRestored(t *testing.T) {
	p, err := load(t, withPrimitives, "plan.weights.heat=9", "robot.a.primitives.MUD=0.25", "plan.weights={battery=0}", "robot.primitives.speed=0.5")
	if err != nil {
		t.Fatal(err)
	}
	for setting, want := range map[Setting]float64{
		"weights.speed": 3, "weights.battery": 0, "weights.mud": 4, "weights.gait": 1, "weights.heat": 9,
		"primitives.mud": 0.25, "primitives.gait": -0.5, "primitives.heat": 1, "primitives.speed": 0.5, "primitives.battery": 1,
	} {
		got := p.Robots[0].Of(setting)
		if setting.IsWeight() {
			got = WeightOf(&p.Plan.Weights, setting)
		}
		if *got != want {
			t.Errorf("%s is %v, want %v", setting, *got, want)
		}
	}
	*p.Robots[0].Of("primitives.heat"), *WeightOf(&p.Plan.Weights, "weights.gait") = 0.5, 2
	path := filepath.Join(t.TempDir(), "saved.toml")
	if err := p.Source.Save(path, p.Robots, p.Plan.Weights); err != nil {
		t.Fatal(err)
	}
	saved, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	var stored Profile
	text, _ := json.Marshal(p)
	if err := json.Unmarshal(text, &stored); err != nil || stored.Restore() != nil {
		t.Fatal(err, stored.Restore())
	}
	for _, again := range []*Profile{saved, &stored} {
		if !reflect.DeepEqual([]any{again.Robots, again.Plan, again.Area}, []any{p.Robots, p.Plan, p.Area}) {
			t.Errorf("came back as %+v", again)
		}
	}
	if stored.Robots[0].Primitives.Named = nil; stored.Restore() == nil {
		t.Error("a robot that lacks the team's primitives was restored")
	}
}

func TestBadPrimitivesAreRefused(t *testing.T) {
	for _, c := range [][3]string{
		{"mud = 0.8", "mood = 0.8", `robot "a": unknown key "primitives.mood"; the nearest known one is "primitives.mud"`},
		{"speed = 3", "sped = 3", `unknown key "plan.weights.sped"; the nearest known one is "plan.weights.speed"`},
		{"mud = 0.8", "mud = -0.8", "primitives.mud is -0.8; give a number from 0 to 1"},
		{"mud = 0.8", `mud = "deep"`, "line 10: robot.primitives"},
		{"mud = 4", "mud = -4", "plan.weights.mud is -4"},
		{`"heat"`, `"speed"`, `"speed" is taken`},
		{`"heat"`, `"mud"`, `"mud" is taken`},
		{`"heat"`, `"a.b"`, "use up to 40 small letters"},
		{`type = "sensor"`, "", "type is missing"},
		{`"sensor"`, `"distance"`, "working_range has no effect"},
		{"[0, 3]", "[3, 0]", "[lowest, highest]"},
		{"[0, 3]", "[0, inf]", "[lowest, highest]"},
		{`["marsh"]`, `["marhs"]`, "is no zone; choose from marsh"},
		{`zones = ["marsh"]`, "", "zones is missing"},
		{`type = "zone"`, `type = "sensor"`, "zones is only for"},
		{"\"zone\"\nzones = [\"marsh\"]", `"distance"`, "blocks is empty"},
	} {
		if _, err := load(t, strings.Replace(withPrimitives, c[0], c[1], 1)); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("got %v\nwant %s", err, c[2])
		}
	}
}

func TestWifiIsTableIOnTheFieldThatItsCommentGives(t *testing.T) {
	p, err := Load("wifi")
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []partition.Primitives{{Speed: 1, Battery: 0.75}, {Speed: 0.5, Battery: 0.75}, {Speed: 0.2, Battery: 1}} {
		if want.Traverse = 1; !reflect.DeepEqual(p.Robots[i].Primitives, want) {
			t.Errorf("robot %d: %+v, want %+v", i, p.Robots[i].Primitives, want)
		}
	}
	raster := p.Field.Truth.Raster
	for cell, got := range raster.Values {
		var want float64
		for _, router := range [][4]float64{{2, 3, 12, 2.2}, {7, 7.5, 9, 1.8}, {2.5, 11.5, 14, 2}} {
			widths := raster.Grid.Centre(cell).DistanceTo(geo.Point{X: router[0], Y: router[1]}) / router[3]
			want += router[2] / (1 + widths*widths)
		}
		if math.Abs(got-want) > 0.0051 {
			t.Fatalf("at %v: %v, want %v", raster.Grid.Centre(cell), got, want)
		}
	}
}
