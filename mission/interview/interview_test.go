package interview

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fieldfuse/core/geo"
	"fieldfuse/mission/fleet"
	"fieldfuse/profiles"
	"fieldfuse/robotlink/port"
	"fieldfuse/robotlink/traffic"
)

var radios = map[string]traffic.Report{
	"shared": {
		Robots: []*traffic.Robot{
			{SysID: 1, Vehicle: "PX4", Kind: "copter", At: &geo.Point{X: 10, Y: 50}},
			{SysID: 2, Vehicle: "ArduPilot boat", Kind: "boat"},
			{SysID: 3, Vehicle: "a plane \x1b[2J"},
		},
		Sensors: []*traffic.Sensor{
			{Name: "SCALED_PRESSURE.press_abs", SysID: 1, Component: 1},
			{Name: "DISTANCE_SENSOR.current_distance", SysID: 1, Component: 1},
			{Name: "DISTANCE_SENSOR.current_distance", SysID: 1, Component: 25},
			{Name: `NAMED_VALUE_FLOAT.a"\`, SysID: 2, Component: 1},
		},
	},
	"room":  {Robots: []*traffic.Robot{{SysID: 4, Plain: true, At: &geo.Point{X: 3, Y: 4}}}},
	"nofix": {Robots: []*traffic.Robot{{SysID: 1, Kind: "rover"}}},
}

// answer also checks that whatever is written can be flown.
func answer(t *testing.T, path, radio, answers string) (profile *profiles.Profile, said string, err error) {
	t.Helper()
	var questions strings.Builder
	text, err := Run(Config{
		Path: path, Links: []port.Address{{Scheme: port.Serial, Target: radio, Baud: 9600}}, Answers: strings.NewReader(answers), Questions: &questions,
		Listen: func(a port.Address) (traffic.Report, error) { return radios[a.Target], nil },
	})
	if said = questions.String(); strings.Contains(said, "\x1b") {
		t.Errorf("the terminal is sent %q", said)
	}
	if err != nil {
		if _, refused := errors.AsType[*profiles.InputError](err); !refused {
			t.Errorf("%v is no refusal", err)
		}
		return nil, said, err
	}
	if profile, err = profiles.Parse(path, text); err != nil || fleet.Check(profile) != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return profile, said, nil
}

func TestDefaultsFollowWhatWasHeard(t *testing.T) {
	p, said, err := answer(t, "a.toml", "shared", "\n\n\n\n\n\n\n200 m")
	if err != nil || len(p.Robots) != 2 {
		t.Fatalf("%v\n%s", err, said)
	}
	copter, boat := p.Robots[0], p.Robots[1]
	if copter.Sensor != "DISTANCE_SENSOR.current_distance" || copter.Calibration.Scale != 0.01 || copter.Calibration.Component != 1 || copter.Budget.S != 480 || copter.Firmware != "px4" {
		t.Errorf("%+v", copter)
	}
	if boat.Sensor != `NAMED_VALUE_FLOAT.a"\` || boat.SysID != 2 || !boat.HomeAtLaunch || boat.Link != "serial:shared?baud=9600" {
		t.Errorf("%+v", boat)
	}
	if span := p.Area.Bounds.Span(); math.Abs(span.X-400) > 1 || math.Abs(span.Y-400) > 1 || p.Field.Unit != "m" {
		t.Errorf("an area of %v, in %q", span, p.Field.Unit)
	}
}

func TestBadAnswersAreAskedAgain(t *testing.T) {
	folder := t.TempDir()
	outline := filepath.Join(folder, "my lake.geojson")
	if err := os.WriteFile(outline, []byte(`{"type":"Polygon","coordinates":[[[11,50],[11.01,50],[11,50.01],[11,50]]]}`), 0o644); err != nil {
		t.Fatal(err)
	}
	p, said, err := answer(t, filepath.Join(folder, "a.toml"), "shared", strings.Join([]string{
		"radio", "serial:shared", "", "../x", "kite", "9", "NO.such", "3", "KITE", "-",
		"a\tb", `"height"`, "", "", "-5", "NaN", "missing.kml", "'" + outline + "'", "fast", "0", "7",
	}, "\r\n"))
	if err != nil || len(p.Robots) != 1 || p.Robots[0].Name != "kite" || p.Robots[0].Calibration.Component != 25 || p.Robots[0].SpeedMps != 7 || p.Field.Name != `"height"` {
		t.Fatalf("%v %+v\n%s", err, p, said)
	}
	for _, want := range []string{"write serial:DEVICE", "already known", "looks like a path", "no sensor has", "another robot has", "the radius", "missing.kml", "give a number", "Before the start: kite"} {
		if !strings.Contains(said, want) {
			t.Errorf("no %q in\n%s", want, said)
		}
	}
}

func TestAPlainRobotMapsARoomInMetres(t *testing.T) {
	p, said, err := answer(t, "a.toml", "room", "\n\n\nsignal\ndBm\n\n\n4\n")
	if err != nil || p.Frame.Degrees || p.Robots[0].Protocol != profiles.Plain || p.Area.Bounds.Centre().DistanceTo(geo.Point{X: 3, Y: 4}) > 0.01 {
		t.Fatalf("%v %+v\n%s", err, p, said)
	}
}

func TestInputThatEndsTooSoonIsRefused(t *testing.T) {
	for _, c := range [][3]string{
		{"silent", "", "no robot has been heard"},
		{"shared", "", "the area has no default"},
		{"nofix", "", "Sensor to map"},
		{"nofix", "\n\nRANGEFINDER.distance\n\n\n50\n", "the area has no default"},
		{"shared", strings.Repeat("x", 1<<20), "one short answer a line"},
	} {
		if _, said, err := answer(t, "a.toml", c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%v, want %q after\n%s", err, c[2], said)
		}
	}
}
