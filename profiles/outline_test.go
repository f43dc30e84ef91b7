package profiles

import (
	"archive/zip"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fieldfuse/core/geo"
)

const (
	islandKML = `<?xml version="1.0" encoding="ISO-8859-1"?><kml xmlns="http://www.opengis.net/kml/2.2"><Placemark><name>Lac & île</name>
<Point><coordinates>9,9</coordinates></Point><Polygon>
<innerBoundaryIs><LinearRing><coordinates>10.004,50.004 10.006,50.004 10.006,50.006 10.004,50.006</coordinates></LinearRing></innerBoundaryIs>
<outerBoundaryIs><LinearRing><coordinates> 10, 50, 0  10.01,50,0
10.01,50.01,0 10,50.01,0 10,50,0</coordinates></LinearRing></outerBoundaryIs></Polygon></Placemark></kml>`

	// The exclusions overlap each other, and one of them the edge.
	fencedPlan = `{"fileType":"Plan","geoFence":{
"polygons":[{"inclusion":true,"polygon":[[50,10],[50,10.01],[50.01,10.01],[50.01,10]]},
  {"inclusion":false,"polygon":[[50.0045,10.0045],[50.0045,10.02],[50.0055,10.02],[50.0055,10.0045]]}],
"circles":[{"inclusion":false,"circle":{"center":[50.005,10.005],"radius":100}},{"inclusion":true,"circle":{"center":[50,10],"radius":1100}}]}}`
)

func writeZip(t *testing.T, name string, parts map[string]string) string {
	t.Helper()
	var data strings.Builder
	archive := zip.NewWriter(&data)
	for name, text := range parts {
		part, _ := archive.Create(name)
		_, _ = part.Write([]byte(text))
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return write(t, t.TempDir(), name, data.String())
}

func TestAreasFromKMLAndPlans(t *testing.T) {
	frame := geo.FrameAround([]geo.Point{{X: 10, Y: 50}})
	island := map[geo.Point]bool{{X: 10.001, Y: 50.009}: true, {X: 10.005, Y: 50.005}: false, {X: 10.011, Y: 50.005}: false}
	for path, inside := range map[string]map[geo.Point]bool{
		write(t, t.TempDir(), "a.kml", islandKML):                                               island,
		writeZip(t, "a.kmz", map[string]string{"doc.kml": "<kml/>", "layers/a.kml": islandKML}): island,
		write(t, t.TempDir(), "a.plan", fencedPlan): {
			{X: 10.001, Y: 50.009}: true, {X: 10.005, Y: 50.005}: false, {X: 10.005, Y: 50.0058}: false, {X: 10.005, Y: 50.006}: true,
			{X: 10.009, Y: 50.005}: false, {X: 10.012, Y: 50.005}: false, {X: 10.0095, Y: 50.0095}: false,
		},
	} {
		area, err := ReadArea(path, frame)
		if err != nil {
			t.Fatal(err)
		}
		for place, want := range inside {
			if NewGround(frame, area).Contains(frame.FromUser(place)) != want {
				t.Errorf("%s: %v should be inside: %v", filepath.Base(path), place, want)
			}
		}
		if _, err := ReadArea(path, geo.Frame{}); err == nil || !strings.Contains(err.Error(), "is in degrees") {
			t.Errorf("in metres: %v", err)
		}
	}
}

func TestAPlansExclusionFencesBlockEveryRobot(t *testing.T) {
	folder := t.TempDir()
	write(t, folder, "a.plan", fencedPlan)
	write(t, folder, "a.kml", islandKML)
	for _, area := range []string{"file = 'a.plan'", "file = 'a.kml'\n[[area.zone]]\nfile = 'a.plan'"} {
		p, err := Load(write(t, folder, "p.toml", "[area]\n"+area+"\n[[robot]]\nname='a'\nlink='udp:14550'\nspeed_mps=2\nbudget_s=600\n"))
		if err != nil {
			t.Fatal(err)
		}
		for _, kind := range Kinds {
			if open := p.Ground.RegionFor(kind); open.Contains(p.Frame.FromUser(geo.Point{X: 10.008, Y: 50.005})) || !open.Contains(p.Frame.FromUser(geo.Point{X: 10.008, Y: 50.002})) {
				t.Errorf("%s: a %s has the wrong ground", area, kind)
			}
		}
	}
}

func TestANullCoordinateIsNotZero(t *testing.T) {
	if _, err := parseOutline(reader(`{"type":"Polygon","coordinates":[[[1,1],[null,2],[3,1]]]}`)); err == nil || !strings.Contains(err.Error(), "null") {
		t.Error(err)
	}
}

func realFile(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join("..", "..", "shared", "data", name)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("needs %s, which is not in the repository", path)
	}
	return path
}

// The areas are on the ellipsoid, and ours on a sphere.
func TestRealAreas(t *testing.T) {
	for name, want := range map[string]struct {
		rings, corners int
		areaM2         float64
		low, high      geo.Point
	}{
		"lake-vassiviere.geojson":   {10, 4425, 9_305_942, geo.Point{X: 1.84291139, Y: 45.77721865}, geo.Point{X: 1.91941997, Y: 45.81869033}},
		"sgp-tools-mission.plan":    {1, 4, 22_581, geo.Point{X: -118.39468, Y: 33.8096411}, geo.Point{X: -118.39305, Y: 33.81099}},
		"aerpaw-big-geofence.kml":   {1, 20, 474_778, geo.Point{X: -78.7012580, Y: 35.7221885}, geo.Point{X: -78.6914239, Y: 35.7304577}},
		"aerpaw-rover-geofence.kml": {1, 309, 113_499, geo.Point{X: -78.7008784, Y: 35.7271868}, geo.Point{X: -78.6960329, Y: 35.7305466}},
	} {
		outline, err := ReadOutline(realFile(t, "areas/"+name), true)
		if err != nil {
			t.Fatal(err)
		}
		corners, rings, areaM2 := outline.vertices(), 0, 0.0
		for _, polygon := range projectPolygons(geo.FrameAround(corners), outline.Polygons) {
			rings, areaM2 = rings+len(polygon), areaM2+2*polygon[0].AreaM2()
			for _, ring := range polygon {
				areaM2 -= ring.AreaM2()
			}
		}
		if bounds := geo.BoundsOf(corners...); rings != want.rings || len(corners) != want.corners || math.Abs(areaM2/want.areaM2-1) > 0.004 ||
			bounds.Min.DistanceTo(want.low)+bounds.Max.DistanceTo(want.high) > 2e-7 {
			t.Errorf("%s: %d rings, %d corners, %.0f m² in %v", name, rings, len(corners), areaM2, bounds)
		}
	}
}
