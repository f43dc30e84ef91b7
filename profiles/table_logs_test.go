package profiles

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"fieldfuse/core/geo"
)

func where(t *testing.T, texts ...string) (conditions []Condition) {
	t.Helper()
	for _, text := range texts {
		condition, err := ParseCondition(text)
		if err != nil {
			t.Fatal(err)
		}
		conditions = append(conditions, condition)
	}
	return conditions
}

// The figures are those that were published with the logs. One of 0 is not checked.
func TestRealLogs(t *testing.T) {
	const auv, grohn = "auv-biscayne-ecomapper.csv", "boat-grohn-depth.csv"
	byNumber := Columns{X: "5", Y: "4", Value: "3", Degrees: new(true)}
	echoes := byNumber
	echoes.Where = where(t, "3>0", "3<5")
	box := func(west, east, south, north float64) geo.Bounds {
		return geo.Bounds{Min: geo.Point{X: west, Y: south}, Max: geo.Point{X: east, Y: north}}
	}
	for _, c := range []struct {
		file            string
		columns         Columns
		used, skipped   int
		low, high, mean float64
		bounds          geo.Bounds
		time            string
	}{
		{auv, Columns{Value: "ODO mg/L"}, 1811, 1, 6.36, 9.32, 7.0075, box(-80.13792064, -80.13682512, 25.91144464, 25.91282778), "Time hh:mm:ss"},
		{auv, Columns{Value: "57"}, 1811, 1, 19.15, 21.95, 21.4557, geo.Bounds{}, "Time hh:mm:ss"},
		{auv, Columns{Value: "DVL -Altitude (m)"}, 1811 - 378, 379, 0, 0, 0, geo.Bounds{}, "Time hh:mm:ss"},
		{auv, Columns{Value: "Temp C", Where: where(t, "Sal ppt>30")}, 1429, 383, 0, 0, 0, geo.Bounds{}, "Time hh:mm:ss"},
		{auv, Columns{Value: "Temp C", Rows: RowRange{1, 366}}, 366, 1446, 0, 0, 0, geo.Bounds{}, "Time hh:mm:ss"},
		{grohn, byNumber, 3665, 0, 0, 32.6, 1.0270, box(8.638165, 8.643456, 53.160656, 53.162056), "column 2"},
		{grohn, echoes, 3543, 122, 0.2, 3.8, 0.9671, box(8.638165, 8.643456, 53.160656, 53.162056), "column 2"},
		{"boat-vassiviere-soundings.csv", Columns{}, 8118, 0, 0.5, 30.9, 8.5746, box(1.84309, 1.91812, 45.77732, 45.81844), "timestamp"},
		{"soil-middelkerke-hi.dat", Columns{Value: "Cond.1"}, 5717, 0, 5.34, 139.53, 12.8244, box(2.817945, 2.821892, 51.137200, 51.139402), "Time"},
		{"rover-wifi-dataset4.datalog", Columns{Value: "C_level_a"}, 3228, 0, -81, -19, -46.4318, box(-3.141195, 7.243088, -5.023722, 20.319269), "temp_sec"},
	} {
		table, err := ReadTable(realFile(t, "logs/"+c.file), c.columns)
		if err != nil {
			t.Error(err)
			continue
		}
		skipped := 0
		for _, skip := range table.Skipped {
			skipped += skip.Rows
		}
		if len(table.Values) != c.used || skipped != c.skipped || table.TimeName != c.time || table.Clock != Calendar || table.Warning != "" ||
			table.Degrees != (c.time != "temp_sec") {
			t.Errorf("%s: %d rows, skipped %v, time %q, %s", c.file, len(table.Values), table.Skipped, table.TimeName, table.Warning)
		}
		if low, high, mean := slices.Min(table.Values), slices.Max(table.Values), stat.Mean(table.Values, nil); c.mean != 0 && (low != c.low || high != c.high || math.Abs(mean-c.mean) > 5e-5) {
			t.Errorf("%s: %g to %g, mean %g", c.file, low, high, mean)
		}
		if bounds := geo.BoundsOf(table.Places...); c.bounds != (geo.Bounds{}) && max(bounds.Min.DistanceTo(c.bounds.Min), bounds.Max.DistanceTo(c.bounds.Max)) > 1e-6 {
			t.Errorf("%s: %v", c.file, bounds)
		}
	}
}
