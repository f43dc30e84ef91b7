package profiles

import (
	"math"
	"slices"
)

// Loggers write these for "no reading".
var sentinels = [...]float64{-99, -99.9, -99.99, -999, -999.9, -999.99, -999.25, -9999, -9999.9, -9999.99, -99999, -999999, -32768, -32767,
	999, 999.9, 999.99, 9999, 9999.9, 9999.99, 99999, 999999, 32767, 65535}

// sentinelLines holds the first line with each of the sentinels, or 0.
type sentinelLines [len(sentinels)]int

func sentinelIndex(value float64) int {
	if value > -99 && value < 999 {
		return -1
	}
	return slices.Index(sentinels[:], value)
}

// dropSentinels keeps one that is an ordinary reading of this quantity, as 999.9 is of air pressure:
// other readings are of its size, and it is no commoner than those close to it.
func (t *Table) dropSentinels(lines sentinelLines) {
	var dropped []float64
	skip := Skip{Reason: noValue, FirstLine: math.MaxInt}
	for i, sentinel := range sentinels {
		if lines[i] == 0 {
			continue
		}
		same, near, alike := 0, 0, false
		for _, value := range t.Values {
			switch ratio := value / sentinel; {
			case value == sentinel:
				same++
			case ratio > 0.5 && ratio < 2 && sentinelIndex(value) < 0:
				if alike = true; math.Abs(ratio-1) < 0.05 {
					near++
				}
			}
		}
		if !alike || same > max(near, 1) {
			dropped, skip.Rows, skip.FirstLine = append(dropped, sentinel), skip.Rows+same, min(skip.FirstLine, lines[i])
		}
	}
	if dropped != nil {
		t.count(skip)
		t.keep(func(i int) bool { return !slices.Contains(dropped, t.Values[i]) })
	}
}
