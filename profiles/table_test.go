package profiles

import (
	"math"
	"slices"
	"strings"
	"testing"

	"fieldfuse/core/geo"
)

func TestTablesAsPeopleSaveThem(t *testing.T) {
	for name, text := range map[string]string{
		"clean":           "lon,lat,ozone\n-91.404,39.933,1045.5\n-88.23,40.124,49\n",
		"mark and CRLF":   "\uFEFFLongitude, Latitude, Ozone (ppb)\r\n-91.404, 39.933, 1045.5\r\n-88.23, 40.124, 49",
		"old Mac":         "lon,lat,ozone\r-91.404,39.933,1045.5\r-88.23,40.124,49\r",
		"European":        "sep=;\nLON;LAT;OZONE\n-91,404;39,933;1.045,5\n;;\n-88,23;40,124;49\n",
		"title and units": "Survey 7,1987,6\n\nlat\tlon\tozone\ndeg\tdeg\tppb\n39.933\t-91.404\t1045.5\n\n40.124\t-88.23\t49\n",
		"spaces":          "# lon lat ozone\n  -91.404   39.933 1045.5\n  -88.23    40.124   49 \n",
		"quoted":          ",\"lon\",\"lat\",\"site\",\"ozone\"\n0,\"-91.404\",\"39.933\",\"Quincy, IL\",\"1,045.5\"\n1,-88.23,40.124,x,49\n",
		"gaps":            "lon,lat,ozone\n-91.404,39.933,1045.5\n0,0,3\n-90,40,NA\n-90,40,-9999\nlon,lat,ozone\n-88.23,40.124,49\n-88",
		"UTF-16":          "\xff\xfe" + strings.Join(strings.Split("lon\tlat\tv\n-91.404\t39.933\t1045.5\n-88.23\t40.124\t49\n", ""), "\x00") + "\x00",
	} {
		table, err := ReadTable(write(t, t.TempDir(), "t.csv", text), Columns{})
		if err != nil || !table.Degrees || !slices.Equal(table.Values, []float64{1045.5, 49}) ||
			!slices.Equal(table.Places, []geo.Point{{X: -91.404, Y: 39.933}, {X: -88.23, Y: 40.124}}) {
			t.Errorf("%s: %+v, %v", name, table, err)
		}
	}
}

func TestAmbiguousTablesAreRefusedWithTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"x,y,depth,temp\n1,2,3,4\n":        `any of "depth" (3), "temp" (4); give fuse one as --value`,
		"1,2,3\n4,5,6\n":                   "has no header",
		"a,b,c\n1,2,3\n":                   "has no column called x",
		"x;y;v\n1;2;1,234\n":               `line 2: "1,234" could be a decimal or a number of thousands`,
		"x,y,v\n1,5,2,5,3,5\n":             "decimal commas",
		"lon,lat,v\n40.1,-122.3,7\n":       "not swapped",
		"x;y;v\n1;2;1.022\n3;4;640\n":      `"1.022" could be a decimal or a number of thousands`,
		"x,y,v\n":                          "no column of numbers",
		"lon,lat,lon,v\n1.5,2.5,3.5,4.5\n": "could be any of",
	} {
		if _, err := parseTable(reader(text), Columns{}, 0); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestColumnsByNumberAndRobots(t *testing.T) {
	table, err := parseTable(reader("7,5000,6000\n8,5001,6001\n"), Columns{X: "2", Y: "3", Value: "1"}, 0)
	if err != nil || table.Degrees || !slices.Equal(table.Values, []float64{7, 8}) {
		t.Errorf("%+v, %v", table, err)
	}
	table, err = parseTable(reader("t_s,robot,x,y,value\n1,a,0,0,5\n2,b,1,1,oops\n3,b,1,1,6\n"), Columns{}, 0)
	if err != nil || !slices.Equal(table.RobotNames, []string{"a", "b"}) || !slices.Equal(table.Skipped, []Skip{{"value is not a number", 1, 3, `"oops" is not a number`}}) {
		t.Errorf("%+v, %v", table, err)
	}
}

func FuzzTable(f *testing.F) {
	f.Add("x,y,value\n1,2,3\n")
	f.Add("Title\nlon;lat;robot;v\n1,5;2,5;a;\"1.234,5\"\n")
	f.Fuzz(func(t *testing.T, text string) {
		table, err := parseTable(reader(text), Columns{}, 0)
		if err == nil && (len(table.Values) != len(table.Places) || slices.ContainsFunc(table.Values, math.IsNaN) || checkPoints(table.Degrees, table.Places...) != nil) {
			t.Errorf("%+v", table)
		}
	})
}
