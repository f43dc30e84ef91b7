package profiles

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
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
		"x,y,v\n":                          "no rows of numbers below its header",
		"x,y\n1,2\n":                       "no column of numbers",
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
	f.Add("x,y,value\n1,2,3\n", "x>0")
	f.Add("Title\nlon;lat;robot;v\n1,5;2,5;a;\"1.234,5\"\n", "robot=a")
	f.Add("# lat lon Date Time v (m)\n5108.34N 2°49'W 09/06/2022 11:49:05.28 -999\n5108.35N 2.5E 09/06/2022 11:50 3", "Date<2023-01-01")
	f.Add("time\tlat\tns\tlon\tew\tv\n1 Jan 2024 1:02 PM +01:00\t5108.3\tN\t249.1\tE\t1 234,5\n", "")
	f.Fuzz(func(t *testing.T, text, test string) {
		var columns Columns
		if condition, err := ParseCondition(test); err == nil {
			columns.Where = []Condition{condition}
		}
		table, err := parseTable(bufio.NewReaderSize(strings.NewReader(text), 512), columns, 0)
		if rows := len(table.Places); err == nil && (len(table.Values) != rows || len(table.Rows) != rows || table.TimesS != nil && len(table.TimesS) != rows ||
			slices.ContainsFunc(table.Values, math.IsNaN) || checkPoints(table.Degrees, table.Places...) != nil) {
			t.Errorf("%+v", table)
		}
	})
}

func TestPositionsAsNavigatorsWriteThem(t *testing.T) {
	for _, text := range []string{
		"lat,lon,v\n5108.4000S,00249.5000W,7\n",
		"lat,lon,v\n5108.4S,249.5W,7\n",
		"5108.4000S\t00249.5000W\t7\n",
		"lat;lon;v\n5108,4000 S;00249,5000 W;7\n",
		"lat,ns,lon,ew,v\n5108.4000,S,00249.5000,W,7\n",
		"lat,ns,lon,ew,v\n51.14,S,2.825,W,7\n",
		"lat,lon,v\nS 51°08.4',W 2°49.5',7\n",
		"lat,lon,v\n\"51°08'24\"\"S\",2°49'30\"W,7\n",
		"lat,lon,v\n-51° 8′ 24″,-2.825°,7\n",
		"GPS_Latitude,gpsLon,v\n51 08 24 S,2.825W,7\n",
	} {
		table, err := parseTable(reader(text), Columns{}, 0)
		if err != nil || !table.Degrees || table.Places[0].DistanceTo(geo.Point{X: -2.825, Y: -51.14}) > 1e-12 || table.Values[0] != 7 {
			t.Errorf("%q: %+v, %v", text, table, err)
		}
	}
}

func TestRowsThatCouldBeMisread(t *testing.T) {
	many := strings.Repeat("1,2,3.25\n", 12)
	for text, want := range map[string]string{
		"x,y,v\n" + many + "1,2,3.2":                                "12 rows, last 3.25 [line 14: cut short]",
		"x,y,v\n" + many + "1,2,4.25":                               "13 rows, last 4.25 []",
		"x,y,v\n1,2,3\n\x00\x00\x00":                                "1 rows, last 3 []",
		"x,y,v,note\n1,2,3,a\n1,2,4":                                "1 rows, last 3 [line 3: cut short]",
		"x,y,note,v\n1,2,\"open,3\n1,2,\"two\nlines\",4\n1,2,c,?\n": "2 rows, last 4 [line 5: no value]",
		"x y v id\n1 2 3 1\n1 2 4 2\n1 2 3\n":                       "2 rows, last 4 [line 4: cells are missing: it has 3, and most have 4]",
		"time id x y v (m)\n2024-06-30 12:00:00 9 1 2 3\n":          "1 rows, last 3 []",
		"\"x\" \"y\" \"v\"\n\"1\" 5 6 7\n":                          "1 rows, last 7 []",
		"x,y,hPa\n1,2,1000.3\n1,2,-999\n1,2,9999\n1,2,999.9\n":      "2 rows, last 999.9 [line 3: no value]",
		"site,x,y,v\na,1,2,3\nTotal,1,2,3\n":                        "1 rows, last 3 [line 3: a total]",
		"x,y,v\n1,2,3\n-9999,-9999,4\n":                             "1 rows, last 3 [line 3: no position]",
		"x,y,v\n1,2,3\ny,x,v\n4,5,6\n":                              "line 3: starts a second table with other columns; put each table in a file of its own",
	} {
		table, err := parseTable(reader(text), Columns{}, 0)
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprintf("%d rows, last %g %v", len(table.Values), table.Values[len(table.Values)-1], table.Skipped)
		}
		if got != want {
			t.Errorf("%q: got %s", text, got)
		}
	}
}

func TestTimes(t *testing.T) {
	const june30 = 1719705600 + 23*3600 + 59*60
	for _, c := range []struct {
		header, first, second string
		clock                 Clock
		firstS                float64
	}{
		{"stamp", "2024-06-30T23:59:00Z", "2024-07-01T02:01:00.000+02:00", Calendar, june30},
		{"stamp", "20240630T235900", "20240701 000100", Calendar, june30},
		{"when", "6/30/24 11:59 PM", "7/1/24 12:01 AM", Calendar, june30},
		{"when", "30 Jun 2024 23:59", "\"Mon, July 1st, 2024 00:01:00 GMT\"", Calendar, june30},
		{"Datum,Uhrzeit", "30.06.2024,23:59:00", "01.07.2024,00:01:00", Calendar, june30},
		{"time,date", "23:59,30/06/2024", "00:01,01/07/2024", Calendar, june30},
		{"time", "23:59:00.5", "00:01:00.5", TimeOfDay, 86340.5},
		{"timestamp", "1719791940000", "1719792060000", Calendar, june30},
		{"t_s", "5", "125", Elapsed, 5},
		{"Time (min)", "1", "3", Elapsed, 60},
	} {
		table, err := parseTable(reader(fmt.Sprintf("x,y,v,%s\n1,2,3,%s\n1,2,3,%s\n", c.header, c.first, c.second)), Columns{}, 0)
		if err != nil || table.Clock != c.clock || table.SwappedS != nil || !slices.Equal(table.TimesS, []float64{c.firstS, c.firstS + 120}) {
			t.Errorf("%v: %+v, %v", c, table, err)
		}
	}
	table, err := parseTable(reader("x,y,v,start,end\n1,2,3,10:00,10:05\n"), Columns{}, 0)
	if err != nil || table.TimesS != nil || !strings.Contains(table.Warning, `"start" (4), "end" (5); give fuse one as --time`) {
		t.Errorf("%+v, %v", table, err)
	}
}

func TestFilters(t *testing.T) {
	const text = "x;y;value;Sal ppt;mode;time\n1;1;1,5;36,1;auto;2024-06-30 10:00\n\n2;2;2,5;1,2;auto;2024-06-30 11:00\n3;3;3,5;;hold;2024-07-01 12:00\n"
	for test, want := range map[string][]int32{
		"Sal ppt>30": {1}, "sal ppt <= 1.2": {2}, "4!=1,2": {1, 3}, "mode=AUTO": {1, 2}, "mode != 'auto'": {3}, "time>=11:00": {2, 3}, "time=2024-06-30": {1, 2},
	} {
		table, err := parseTable(reader(text), Columns{Where: where(t, test)}, 0)
		if err != nil || !slices.Equal(table.Rows, want) || table.Skipped[0].Rows != 3-len(want) {
			t.Errorf("%s: %+v, %v", test, table, err)
		}
	}
	for rows, want := range map[string][]int32{"2:": {2, 3}, ":2": {1, 2}, "2": {2}, "2:9": {2, 3}} {
		parsed, _ := ParseRowRange(rows)
		if table, err := parseTable(reader(text), Columns{Rows: parsed}, 0); err != nil || !slices.Equal(table.Rows, want) {
			t.Errorf("%s: %+v, %v", rows, table, err)
		}
	}
	for _, bad := range []string{"", "depth", ">3", "a>1 and b<2", "a=>1", "a>deep", "a>1,234", "d>01/02/2024"} {
		if _, err := ParseCondition(bad); err == nil {
			t.Errorf("%q was taken", bad)
		}
	}
}

func TestWorkbook(t *testing.T) {
	sheet := func(rows string) string { return "<worksheet><sheetData>" + rows + "</sheetData></worksheet>" }
	table := sheet(`<row r="3"><c r="B3" t="s"><v>0</v></c><c r="C3" t="s"><v>1</v></c><c r="E3" t="s"><v>2</v></c><c r="F3" t="s"><v>3</v></c></row>
		<row r="4"><c r="B4"><v>1.125</v></c><c r="C4"><v>2</v></c><c r="E4"><v>3E-2</v></c><c r="F4" s="1"><v>0.5</v></c></row>
		<row r="6"><c r="B6"><v>1</v></c><c r="C6"><v>2</v></c></row>`)
	parts := map[string]string{
		"xl/workbook.xml":            `<workbook xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"><sheets><sheet name="Notes" r:id="a"/><sheet name="Log" r:id="b"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="a" Target="a.xml"/><Relationship Id="b" Target="b.xml"/></Relationships>`,
		"xl/styles.xml":              `<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="21"/></cellXfs></styleSheet>`,
		"xl/sharedStrings.xml":       `<sst><si><t>x</t></si><si><t>y</t></si><si><t>depth</t></si><si><t>time</t></si></sst>`,
		"xl/a.xml":                   sheet(""),
		"xl/b.xml":                   table,
	}
	got, err := ReadTable(writeZip(t, "a.xlsx", parts), Columns{})
	if want := "[{1.125 2}] [0.03] [43200] [line 6: no value]"; err != nil || fmt.Sprint(got.Places, got.Values, got.TimesS, got.Skipped) != want {
		t.Errorf("%+v, %v", got, err)
	}
	parts["xl/a.xml"] = table
	path := writeZip(t, "a.xlsx", parts)
	if _, err := ReadTable(path, Columns{}); err == nil || !strings.Contains(err.Error(), "--sheet") {
		t.Errorf("two tables: %v", err)
	}
	if _, err := ReadTable(path, Columns{Sheet: "log"}); err != nil {
		t.Error(err)
	}
}

// Pieces on all cores, over several blocks, give what one row after another does.
func TestPiecesAgreeWithOnePass(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	text.WriteString("x,y,robot,t_s,value\n")
	for row := range 30_000 {
		fmt.Fprintf(&text, "%.3f,%d,r%d,%d,%s\n", random.NormFloat64(), row, random.IntN(1+row/1000), row, []string{"1.5", "2", "2.5\n", "NA", "x", "-9999"}[random.IntN(6)])
	}
	pieces, err := parseTable(reader(text.String()), Columns{}, 0)
	whole, wholeErr := parseTable(reader(text.String()), Columns{Rows: RowRange{First: 1}}, 0)
	quoted, quotedErr := parseTable(reader(strings.ReplaceAll(text.String(), ",r1,", `,"r1",`)), Columns{}, 0)
	if err := errors.Join(err, wholeErr, quotedErr); err != nil || len(whole.Values) < 14_000 || !reflect.DeepEqual(pieces, whole) || !reflect.DeepEqual(quoted, whole) {
		t.Errorf("%d, %d and %d rows, %v", len(pieces.Values), len(whole.Values), len(quoted.Values), err)
	}
}

func FuzzShortNumbersAgreeWithStrconv(f *testing.F) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 50 {
		f.Add(strconv.FormatFloat(random.NormFloat64()*1000, 'f', random.IntN(12), 64))
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got, ok := parseShort(text, '.'); ok {
			if want, err := strconv.ParseFloat(text, 64); err != nil || math.Float64bits(got) != math.Float64bits(want) {
				t.Errorf("%q: %v, not %v", text, got, want)
			}
		}
	})
}

func FuzzSplitAgreesWithEncodingCSV(f *testing.F) {
	f.Add("a,b", "two\nlines", `say "so"`)
	f.Fuzz(func(t *testing.T, a, b, c string) {
		var text strings.Builder
		_ = csv.NewWriter(&text).WriteAll([][]string{{a, b, c}, {"next"}})
		row, rest := splitRow(nil, text.String(), ',')
		if want := []string{strings.TrimSpace(a), strings.TrimSpace(b), strings.TrimSpace(c)}; text.Len() < maxQuotedBytes && (!slices.Equal(row, want) || rest != "next\n") {
			t.Errorf("%q: %q", text.String(), row)
		}
	})
}
