package profiles

import (
	"bufio"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"fieldfuse/core/geo"
)

const (
	slopeGrid = "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 50\nNODATA_value -9999\n1 2\n3 4\n"
	plain     = `[area]
coordinates = "metres"
[field]
truth = "slope.asc"
[[robot]]
name = "a"
home = [10, 10]
speed_mps = 2
budget_s = 600
`
)

func write(t *testing.T, folder, name, text string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func load(t *testing.T, text string, overrides ...string) (*Profile, error) {
	t.Helper()
	folder := t.TempDir()
	write(t, folder, "slope.asc", slopeGrid)
	write(t, folder, "short.asc", strings.TrimSuffix(slopeGrid, "4\n"))
	write(t, folder, "line.geojson", `{"type":"LineString","coordinates":[[0,0],[1,1]]}`)
	write(t, folder, "parts.geojson", `{"type":"MultiPolygon","coordinates":[
		[[[0,0],[60,0],[60,100],[0,100],[0,0]],[[20,40],[40,40],[40,60],[20,60],[20,40]]],[[[80,0],[100,0],[100,20],[80,20],[80,0]]]]}`)
	return Load(write(t, folder, "p.toml", text), overrides...)
}

func reader(text string) *bufio.Reader {
	return bufio.NewReaderSize(strings.NewReader(text), previewBytes)
}

func TestRefusalsNameTheFileTheKeyAndTheMend(t *testing.T) {
	swap := func(old, with string) string { return strings.Replace(plain, old, with, 1) }
	area := func(keys string) string { return swap("[field]", keys+"\n[field]") }
	second := "[[robot]]\nname = \"A\"\nspeed_mps = 1\nbudget_m = 5\n"
	for _, c := range [][2]string{
		{swap("budget_s", "budgit_s"), `line 9: unknown key "robot.budgit_s"; the nearest known one is "robot.budget_s"`},
		{swap("speed_mps", "dwell"), `"robot.dwell_s"`},
		{"cell_m = 5\n" + plain, `"area.cell_m"`},
		{swap("600", "-5"), `robot "a": budget_s is -5; give a number above 0`},
		{swap("600", "nan"), `budget_s is NaN`},
		{swap("600", `"600"`), `line 9: robot.budget_s must be a number`},
		{swap("600", "600,5"), `line 9: `},
		{swap("budget_s = 600", ""), `give at least one budget`},
		{swap("speed_mps = 2", ""), `speed_mps is missing`},
		{plain + "primitives = { speed = 1.5 }", `primitives.speed is 1.5; give a number from -1 to 1`},
		{plain + `kind = "raver"`, `did you mean "rover"?`},
		{plain + second, `"A" is a duplicate`},
		{plain + strings.Repeat(second, 64), `the limit is 64 robots`},
		{swap(`"a"`, `"../a"`), `looks like a path`},
		{swap(`"a"`, `"a\u001b[2J"`), `cannot be a file name`},
		{swap("[10, 10]", "[10, 900]"), `home is 800 m from the area`},
		{swap("[10, 10]", "[10]"), `write a point as [x, y]`},
		{area("[[area.zone]]\nname = \"rocks\"\ncircle = { centre = [0, 0], radius_m = 40 }"), `home is inside zone "rocks"`},
		{area("[[area.zone]]\nname = \"rocks\""), `exactly one of circle, polygon or file`},
		{area("polygon = [[0, 0], [90, 90], [90, 0], [0, 90]]"), `area.polygon crosses itself at [45, 45]`},
		{area("polygon = [[0, 0], [900, 0], [0, 90]]"), `field.truth covers only`},
		{area("cell_m = 0.01"), `the limit is 4 million map cells`},
		{area("margin_m = 60"), `lower area.margin_m`},
		{area(`file = "line.geojson"`), `line.geojson: holds no Polygon`},
		{area(`file = "slope.asc"`), `slope.asc: line 1:`},
		{swap("slope", "short"), `short.asc: has 3 values, but ncols × nrows is 4`},
		{swap("slope", "absent"), `absent.asc: cannot be read`},
		{swap(`coordinates = "metres"`, ""), `set coordinates to "metres"`},
		{plain + "#" + strings.Repeat(" ", MaxProfileBytes), `over the limit of 1 MB`},
	} {
		_, err := load(t, c[0])
		if refusal, ok := errors.AsType[*InputError](err); !ok || filepath.Base(refusal.File) != "p.toml" || !strings.Contains(refusal.Problem, c[1]) {
			t.Errorf("got %v\nwant %s", err, c[1])
		}
	}
}

func TestPrimitivesDeriveAsInTableI(t *testing.T) {
	team, _, _ := strings.Cut(plain, "[[robot]]")
	for i, robot := range [][2]float64{{1, 200}, {2, 200}, {5, 25}} {
		team += fmt.Sprintf("[[robot]]\nname = \"r%d\"\nspeed_mps = %g\nbudget_s = %g\n", i, robot[0], robot[1])
	}
	p, err := load(t, team)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range [][2]float64{{1, 0.75}, {0.5, 0.75}, {0.2, 1}} {
		if got := p.Robots[i].Primitives; got.Speed != want[0] || got.Battery != want[1] {
			t.Errorf("robot %d: %+v, want %v", i, got, want)
		}
	}
}

func TestAreaWithAHoleAndTwoParts(t *testing.T) {
	for polygon, want := range map[string]int{"": 60 - 4 + 4, "area.polygon=[[0,0],[100,0],[100,30],[0,30]]": 18 + 4} {
		p, err := load(t, plain, strings.Fields("area.file=parts.geojson area.cell_m=10 "+polygon)...)
		if err != nil {
			t.Fatal(err)
		}
		if cells := p.MapPoints(); len(cells) != want || cells[0] != (geo.Point{X: 5, Y: 5}) {
			t.Errorf("%q: %d cells from %v, want %d", polygon, len(cells), cells[0], want)
		}
	}
}

func TestOverrides(t *testing.T) {
	p, err := Load("demo", "plan.planner=RC-DAS", "robot.budget_s=900", "robot.hare.budget_s=60", "robot.primitives.speed=-0.5", "plan.weights.speed=7")
	if err != nil {
		t.Fatal(err)
	}
	if p.Plan.Planner != "rc-das" || p.Robots[0].Budget.S != 900 || p.Robots[1].Budget != (Amounts{S: 60, M: 16000}) ||
		p.Robots[2].Primitives.Speed != -0.5 || p.Plan.Weights.Speed != 7 || p.Plan.Weights.Battery != 1.5 {
		t.Errorf("%+v\n%+v", p.Plan, p.Robots)
	}
	for override, want := range map[string]string{
		"plan.planer=ucb": `"plan.planner"`, "robot.fox.budget_s=1": `no robot is called "fox"`, "robot.budget_s=soon": "must be a number", "seed": "KEY=VALUE",
	} {
		if _, err := Load("demo", override); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", override, err)
		}
	}
}

func TestSavedProfileLoadsTheSameFromAnotherFolder(t *testing.T) {
	own, err := load(t, plain)
	demo, demoErr := Load("demo")
	if err := errors.Join(err, demoErr); err != nil {
		t.Fatal(err)
	}
	for _, p := range []*Profile{own, demo} {
		p.Robots[0].Budget, p.Plan.Weights.Speed = Amounts{M: 750}, 0
		DerivePrimitives(p.Robots)
		p.Robots[0].Primitives.Speed = 0
		path := filepath.Join(t.TempDir(), "saved.toml")
		if err := p.Source.Save(path, p.Robots, p.Plan.Weights); err != nil {
			t.Fatal(err)
		}
		saved, err := Load(path)
		if err != nil {
			t.Fatal(err)
		}
		if !reflect.DeepEqual([]any{saved.Robots, saved.Plan, saved.Area, saved.Field}, []any{p.Robots, p.Plan, p.Area, p.Field}) {
			t.Errorf("%s came back changed", p.Name)
		}
		if p.Source.Save(path, p.Robots, p.Plan.Weights) == nil {
			t.Error("a file was replaced")
		}
	}
}

func TestGridSpellings(t *testing.T) {
	for _, text := range []string{
		slopeGrid,
		"NCOLS 2\r\nNROWS 2\r\nXLLCENTER 25\r\nYLLCENTER 25\r\nCELLSIZE 50\r\n\r\n 1,0 2,0 3,0\r\n 4,0",
	} {
		raster, err := parseGrid(reader(text))
		northWest, _ := raster.At(geo.Point{X: 25, Y: 75})
		southEast, _ := raster.At(geo.Point{X: 75, Y: 25})
		if err != nil || northWest != 1 || southEast != 4 {
			t.Errorf("%q: %v and %v, %v", text, northWest, southEast, err)
		}
	}
}

func FuzzGrid(f *testing.F) {
	f.Add(slopeGrid)
	f.Fuzz(func(t *testing.T, text string) {
		if raster, err := parseGrid(reader(text)); err == nil {
			if value, ok := raster.At(raster.Grid.Origin); len(raster.Values) != raster.Grid.Len() || ok && math.IsNaN(value) {
				t.Errorf("%+v", raster)
			}
		}
	})
}

func FuzzOutline(f *testing.F) {
	f.Add(`{"type":"Feature","geometry":{"type":"Polygon","coordinates":[[[0,0],[9,0],[0,9],[0,0]]]}}`)
	f.Add(`{"type":"FeatureCollection","features":[null,{"type":"Feature","geometry":null}]}`)
	f.Add(islandKML)
	f.Add(fencedPlan)
	f.Add(`{"type":"GeometryCollection","geometries":[null]}`)
	f.Fuzz(func(t *testing.T, text string) {
		if outline, err := parseOutline(reader(text)); err == nil && len(outline.vertices()) < 3 {
			t.Errorf("%v", outline)
		}
	})
}
