package readings

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fieldfuse/profiles"
)

func writeAll(t testing.TB, texts ...string) (paths []string) {
	t.Helper()
	folder := t.TempDir()
	for i, text := range texts {
		paths = append(paths, filepath.Join(folder, fmt.Sprintf("%d.csv", i)))
		if err := os.WriteFile(paths[i], []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return paths
}

func TestTimesAcrossInputs(t *testing.T) {
	for _, c := range []struct{ name, first, second, want string }{
		{"dates", "2024-06-30 10:00|2024-06-30 10:01", "2024-06-30 09:59", "[60 120 0]"},
		{"one day in doubt", "09/06/2022 10:00|09/06/2022 10:01", "09/06/2022 10:02", "[0 60 120]"},
		{"over midnight, day first", "09/06/2022 23:59", "10/06/2022 00:01", "[0 120]"},
		{"over midnight, month first", "06/09/2022 23:59|06/10/2022 00:00", "06/10/2022 00:01", "[0 60 120]"},
		{"settled by another log", "06/09/2022 10:00", "2022-06-09 10:01", "[0 60]"},
		{"a day or a month apart", "01/02/2022 10:00", "01/03/2022 10:00", "[NaN NaN] warned"},
		{"no dates", "23:58|23:59", "00:01", "[0 60 180]"},
		{"unlike clocks", "2024-06-30 10:00|2024-06-30 10:01", "17", "[0 60 NaN] warned"},
		{"a blank", "10:00|", "10:01", "[0 NaN 60] warned"},
	} {
		table := func(times string) string {
			return "x,y,v,time\n1,2,3," + strings.ReplaceAll(times, "|", "\n1,2,3,") + "\n"
		}
		set, err := Read(writeAll(t, table(c.first), table(c.second)), profiles.Columns{})
		if err != nil {
			t.Fatal(c.name, err)
		}
		var timesS []float64
		for _, sample := range set.Data.Samples {
			timesS = append(timesS, sample.TS)
		}
		got := fmt.Sprint(timesS)
		if set.Inputs[0].Warning+set.Inputs[1].Warning != "" {
			got += " warned"
		}
		if got != c.want {
			t.Errorf("%s: %s", c.name, got)
		}
	}
}

func TestSamplesKnowTheirOrigin(t *testing.T) {
	paths := writeAll(t, "x,y,Depth (m)\n1,2,3\n", "Title\nx,y,depth\n1,2,NA\n\n1,2,-9999\n1,2,5\n")
	set, err := Read(paths, profiles.Columns{})
	if err != nil {
		t.Fatal(err)
	}
	if path, row := set.Origin(1); path != paths[1] || row != 3 {
		t.Errorf("%s, row %d", path, row)
	}
	if name, unit := set.Quantity(); name != "Depth" || unit != "m" {
		t.Errorf("%q in %q", name, unit)
	}
}

func BenchmarkRead(b *testing.B) {
	for _, kind := range []struct{ name, header, row string }{
		{"metres", "x,y,value", "%.1[1]f,%.1[2]f,%.2[3]f\n"},
		{"degrees-timed", "time,lon,lat,depth", "2024-06-30T10:%02[4]d:00Z,%.6[1]f,%.6[2]f,%.2[3]f\n"},
	} {
		for _, rows := range []int{20_000, 1_000_000} {
			b.Run(fmt.Sprint(kind.name, "/", rows), func(b *testing.B) {
				random := rand.New(rand.NewPCG(1, 2))
				text := []byte(kind.header + "\n")
				for row := range rows {
					text = fmt.Appendf(text, kind.row, 90*random.Float64(), 80*random.Float64(), 50*random.Float64(), row%60)
				}
				paths := writeAll(b, string(text))
				b.ReportAllocs()
				for b.Loop() {
					if set, err := Read(paths, profiles.Columns{}); err != nil || len(set.Data.Samples) != rows {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
