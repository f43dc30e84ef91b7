package plain

import (
	"math"
	"slices"
	"testing"
)

func linesIn(text string) []Line { return slices.Collect(new(Parser).Feed([]byte(text))) }

func TestChecksumIsCCITT(t *testing.T) {
	if got := checksum([]byte("123456789")); got != 0x29B1 {
		t.Errorf("got %04X", got)
	}
}

func TestLinesAmongNoise(t *testing.T) {
	good := string(Line{Report, []float64{1, 250, 7, -1.5, 2.25, math.NaN(), 90}}.Append(nil))
	damaged := good[:10] + "9" + good[11:]
	lines := linesIn("booting...\r\n" + good[:9] + good + damaged + good[:len(good)-1] + "\r\n")
	if len(lines) != 2 || lines[1].Field(3) != -1.5 || !math.IsNaN(lines[0].Field(5)) || !math.IsNaN(lines[0].Field(7)) {
		t.Errorf("%q gave %v", good, lines)
	}
}

func FuzzLines(f *testing.F) {
	f.Add(string(Line{GoTo, []float64{1, 2, 3.5, 4, 1}}.Append([]byte("$R,"))))
	f.Fuzz(func(t *testing.T, text string) {
		for _, line := range linesIn(text) {
			if slices.ContainsFunc(line.Fields, func(field float64) bool { return math.IsInf(field, 0) }) {
				t.Errorf("%v", line)
			}
		}
	})
}
