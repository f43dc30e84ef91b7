package readings

import (
	"math"
	"strings"
	"time"

	"fieldfuse/profiles"
)

func unixS(at time.Time) float64 { return float64(at.UnixMicro()) / 1e6 }

// startS returns the moment on the input's clock that its table's times count from.
func (input Input) startS() float64 {
	if input.stored == nil {
		return 0
	}
	return unixS(input.stored.StartedAt)
}

// addTimes gives each sample its seconds from the earliest of all, or NaN. Clocks of different
// kinds cannot be compared, so only the kind that most samples have is used.
func (s *Set) addTimes() {
	clock, samplesOn := profiles.NoClock, map[profiles.Clock]int{}
	for _, input := range s.Inputs {
		if samplesOn[input.table.Clock] += len(input.table.TimesS); samplesOn[input.table.Clock] > samplesOn[clock] {
			clock = input.table.Clock
		}
	}
	// The earliest is kept in two parts, so that a mission's times lose no digits to its date.
	startS, earliestS := 0.0, math.Inf(1)
	for _, input := range s.Inputs {
		for _, atS := range input.table.TimesS {
			if input.table.Clock == clock && input.startS()-startS+atS < earliestS {
				startS, earliestS = input.startS(), atS
			}
		}
	}
	rest := s.Data.Samples
	for i, input := range s.Inputs {
		samples, timesS, shiftS := rest[:input.RowsUsed], input.table.TimesS, input.startS()-startS-earliestS
		if rest = rest[input.RowsUsed:]; timesS != nil && input.table.Clock != clock {
			timesS = nil
			s.Inputs[i].warn("its times are not used, as they count from another moment than the other inputs'; give all a date and a time")
		}
		for row := range samples {
			if samples[row].TS = math.NaN(); timesS != nil {
				samples[row].TS = timesS[row] + shiftS
			}
		}
	}
}

func (input *Input) warn(text string) {
	input.Warning = strings.Trim(input.Warning+"; "+text, "; ")
}
