package main

import (
	"encoding/base64"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"image/png"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"fieldfuse/core/geo"
)

// lopsided differs under every flip and turn of its ground, which is 600 m by 400.
func lopsided(p geo.Point) float64 {
	return 10 + p.X/20 + p.Y/5 + 15*math.Exp(-math.Pow(p.DistanceTo(geo.Point{X: 450, Y: 100})/120, 2))
}

// lopsidedTable samples the field on lines, but not in the north-east.
func lopsidedTable(t *testing.T, header string, place func(geo.Point) geo.Point) string {
	text := header + ",value\n"
	for y := 0.0; y <= 400; y += 40 {
		for x := 0.0; x <= 600 && (x <= 300 || y <= 200); x += 20 {
			p := geo.Point{X: x, Y: y}
			text += fmt.Sprintf("%.9f,%.9f,%.4f\n", place(p).X, place(p).Y, lopsided(p))
		}
	}
	return writeFile(t, "field.csv", text)
}

func lopsidedGrid(t *testing.T) string {
	text := "ncols 60\nnrows 40\nxllcorner 0\nyllcorner 0\ncellsize 10\n"
	for cell := range 60 * 40 {
		text += fmt.Sprintf("%.4f\n", lopsided(geo.Point{X: float64(5 + cell%60*10), Y: float64(395 - cell/60*10)}))
	}
	return writeFile(t, "field.asc", text)
}

func outputOf(t *testing.T, input, program string, args ...string) string {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skipf("needs %s, from gdal-bin", program)
	}
	var log strings.Builder
	command := exec.Command(program, args...)
	command.Stdin, command.Stderr = strings.NewReader(input), &log
	output, err := command.Output()
	if err != nil || program != binary && log.Len() > 0 {
		t.Fatalf("%s %v: %v\n%s", program, args, err, &log)
	}
	return string(output)
}

// readByGDAL returns one band at some places, which are in the file's coordinates (-geoloc) or in degrees (-wgs84).
func readByGDAL(t *testing.T, path, band, coordinates string, places []geo.Point) (values []float64) {
	t.Helper()
	var input strings.Builder
	for _, p := range places {
		fmt.Fprintf(&input, "%.10f %.10f\n", p.X, p.Y)
	}
	for word := range strings.FieldsSeq(outputOf(t, input.String(), "gdallocationinfo", "-valonly", "-b", band, coordinates, path)) {
		values = append(values, number(t, word))
	}
	if len(values) != len(places) {
		t.Fatalf("%s has %d of %d places", path, len(values), len(places))
	}
	return values
}

func TestGDALReadsTheRightValueAtKnownPlaces(t *testing.T) {
	const perDegreeM = 6_371_000 * math.Pi / 180
	onEarth := func(lon, lat float64) func(geo.Point) geo.Point {
		return func(p geo.Point) geo.Point {
			return geo.Point{X: lon + p.X/perDegreeM/math.Cos(lat*math.Pi/180), Y: lat + p.Y/perDegreeM}
		}
	}
	asIs := func(p geo.Point) geo.Point { return p }
	for name, c := range map[string]struct {
		header     string
		user, read func(geo.Point) geo.Point
		// origin, if set, makes it a mission.
		origin string
	}{
		"metres":       {"x,y", func(p geo.Point) geo.Point { return p.Add(geo.Point{X: 500_000, Y: 5e6}) }, nil, ""},
		"north":        {"lon,lat", onEarth(8.6, 63), onEarth(8.6, 63), ""},
		"south-west":   {"lon,lat", onEarth(-70.5, -33), onEarth(-70.5, -33), ""},
		"polar":        {"lon,lat", onEarth(20, 85), onEarth(20, 85), ""},
		"with origin":  {"x,y", asIs, onEarth(-71.2, 52.5), "origin = [-71.2, 52.5]"},
		"with nothing": {"x,y", asIs, nil, "# no origin"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			outputOf(t, "", "gdalinfo", "--version")
			input, stem := lopsidedTable(t, c.header, c.user), filepath.Join(t.TempDir(), "map")
			tif := stem + ".tif"
			if c.origin != "" {
				input, _ = fly(t, writeFile(t, "p.toml", fmt.Sprintf("[area]\ncoordinates = 'metres'\n%s\n[field]\ntruth = '%s'\n"+
					"[[robot]]\nname = 'a'\nlink = 'sim'\nspeed_mps = 20\ndwell_s = 1\nbudget_samples = 3\n", c.origin, lopsidedGrid(t))), "--from", input, "--set", "area.cell_m=10")
				tif = filepath.Join(input, "map.tif")
			}
			outputOf(t, "", binary, "fuse", input, "--cell-m=10", "--out", stem+".csv", "--out", stem+".tif", "--out", stem+".asc", "--out", stem+".geojson")

			// Every cell holds what the table does.
			rows, centres := rowsOf(t, stem+".csv"), []geo.Point{}
			for _, row := range rows {
				centres = append(centres, geo.Point{X: number(t, row[0]), Y: number(t, row[1])})
			}
			for _, band := range []struct {
				path, number string
				column       int
			}{{tif, "1", 2}, {tif, "2", 3}, {stem + ".asc", "1", 2}, {stem + "-sd.asc", "1", 3}} {
				for i, got := range readByGDAL(t, band.path, band.number, "-geoloc", centres) {
					if want := number(t, rows[i][band.column]); math.Abs(got-want) > 1e-5*want {
						t.Fatalf("%+v at %v: got %g, want %g", band, centres[i], got, want)
					}
				}
			}

			// The field is where it is on Earth. Half a cell north or south would add 1.
			coordinates, place := "-wgs84", c.read
			if place == nil {
				coordinates, place = "-geoloc", c.user
			}
			known := []geo.Point{{X: 15, Y: 25}, {X: 575, Y: 15}, {X: 45, Y: 375}, {X: 455, Y: 105}, {X: 575, Y: 385}}
			places := make([]geo.Point, len(known))
			for i, p := range known {
				places[i] = place(p)
			}
			for _, path := range []string{tif, stem + ".asc"} {
				values := readByGDAL(t, path, "1", coordinates, places)
				for i, p := range known[:4] {
					if math.Abs(values[i]-lopsided(p)) > 0.5 {
						t.Errorf("%s at %v: got %g, want %g", path, p, values[i], lopsided(p))
					}
				}
				info := outputOf(t, "", "gdalinfo", path)
				if c.origin == "" && values[4] != -9999 || !strings.Contains(info, "NoData Value=-9999") || strings.Contains(info, "ENGCRS") != (c.read == nil) {
					t.Errorf("%s has %g in its far corner, and\n%s", path, values[4], info)
				}
			}
			checkContours(t, stem+".geojson", place)
			if info := outputOf(t, "", "ogrinfo", "-al", "-so", stem+".geojson"); strings.Contains(info, "ENGCRS") != (c.read == nil) {
				t.Error(info)
			}
		})
	}
}

type feature struct {
	Properties struct {
		Kind, Robot, Field string
		Level              float64
	}
	Geometry struct{ Coordinates json.RawMessage }
}

func featuresOf(t *testing.T, path string) []feature {
	var collection struct{ Features []feature }
	text, err := os.ReadFile(path)
	check(t, err)
	check(t, json.Unmarshal(text, &collection))
	return collection.Features
}

func checkContours(t *testing.T, path string, place func(geo.Point) geo.Point) {
	corner, checked := place(geo.Point{}), 0
	perM := place(geo.Point{X: 1, Y: 1}).Sub(corner)
	for _, f := range featuresOf(t, path) {
		if f.Properties.Kind != "contour" {
			continue
		}
		var lines [][][2]float64
		check(t, json.Unmarshal(f.Geometry.Coordinates, &lines))
		for _, line := range lines {
			for _, at := range line {
				if p := (geo.Point{X: (at[0] - corner.X) / perM.X, Y: (at[1] - corner.Y) / perM.Y}); p.X < 300 || p.Y < 200 {
					if checked++; math.Abs(lopsided(p)-f.Properties.Level) > 0.5 {
						t.Fatalf("the contour at %g passes %v, where the field is %g", f.Properties.Level, p, lopsided(p))
					}
				}
			}
		}
	}
	if checked < 200 {
		t.Errorf("the contours have only %d points", checked)
	}
}

func TestNamesStayText(t *testing.T) {
	const script, formula = "<script>alert(1)</script>", "=1+1"
	table, stem := "x,y,robot,"+script+"\n", filepath.Join(t.TempDir(), "map")
	for i := range 12 {
		table += fmt.Sprintf("%d,%d,%s,%d\n", 10*i, i%3*20, []string{script, formula}[i%2], 5+i)
	}
	outputOf(t, "", binary, "fuse", writeFile(t, "t.csv", table), "--out", stem+".html", "--out", stem+".geojson", "--out", stem+".png")
	folder, _ := fly(t, writeFile(t, "p.toml", fmt.Sprintf("name = '%s'\n[area]\ncoordinates = 'metres'\n[field]\nname = '%[1]s'\nunit = '<b>'\ntruth = '%s'\n"+
		"[[robot]]\nname = '%s'\nlink = 'sim'\nspeed_mps = 20\ndwell_s = 1\nbudget_samples = 4\n",
		script, lopsidedGrid(t), formula)))

	for _, path := range []string{stem + ".html", filepath.Join(folder, "report.html")} {
		text, err := os.ReadFile(path)
		check(t, err)
		page := strings.ReplaceAll(string(text), "&#43;", "+")
		if strings.Contains(page, "<script") || strings.Contains(page, "ZgotmplZ") || !strings.Contains(page, "&lt;script&gt;alert(1)") || !strings.Contains(page, formula) {
			t.Errorf("%s does not show the names as text", path)
		}
		pictures := regexp.MustCompile(`base64,([^"]+)`).FindAllStringSubmatch(page, -1)
		for _, picture := range pictures {
			svg, err := base64.StdEncoding.DecodeString(picture[1])
			check(t, err)
			if check(t, xml.Unmarshal(svg, new(struct{}))); strings.Contains(string(svg), "<script") {
				t.Errorf("a picture in %s holds a script", path)
			}
		}
		if len(pictures) != 3 {
			t.Errorf("%s has %d pictures", path, len(pictures))
		}
	}
	names := map[string]bool{}
	for _, f := range featuresOf(t, stem+".geojson") {
		names["robot "+f.Properties.Robot], names["field "+f.Properties.Field] = true, true
	}
	if !names["robot "+script] || !names["robot "+formula] || !names["field "+script] {
		t.Errorf("the GeoJSON has the names %v", names)
	}
	for _, name := range []string{"samples.csv", "tracks.csv"} {
		if got := rowsOf(t, folder, name)[0][1]; got != "'"+formula {
			t.Errorf("%s names the robot %q", name, got)
		}
	}
	picture, err := os.Open(stem + ".png")
	check(t, err)
	defer picture.Close()
	_, err = png.Decode(picture)
	check(t, err)
}
