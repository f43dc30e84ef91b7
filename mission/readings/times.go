package readings

import (
	"math"
	"slices"
	"strings"
	"time"

	"fieldfuse/profiles"
)

func unixS(at time.Time) float64 { return float64(at.UnixMicro()) / 1e6 }

// startS returns the moment on the input's clock that its table's times count from.
func (input Input) startS() float64 {
	switch {
	case input.stored != nil:
		return unixS(input.stored.StartedAt)
	case !input.firstRecord.IsZero():
		return unixS(input.firstRecord)
	}
	return 0
}

const dayS = 24 * 60 * 60

// settleDates deals with dates such as 09/06/2022, whose day and month could be either way round. That
// does not matter if all times shift alike. Otherwise the order must make one outing of them.
func (s *Set) settleDates() {
	if !slices.ContainsFunc(s.Inputs, func(input Input) bool { return input.table.SwappedS != nil }) {
		return
	}
	asRead, swapped, shifts := emptySpan, emptySpan, emptySpan
	for _, input := range s.Inputs {
		table, startS := input.table, input.startS()
		for row, atS := range table.TimesS {
			otherS := atS
			if table.SwappedS != nil {
				otherS = table.SwappedS[row]
			}
			if table.Clock == profiles.Calendar && !math.IsNaN(atS+otherS) {
				asRead, swapped, shifts = asRead.with(startS+atS), swapped.with(startS+otherS), shifts.with(otherS-atS)
			}
		}
	}
	// Logs of one date a month would be a day apart if misread.
	const outingS = 20 * 60 * 60
	for i := range s.Inputs {
		switch table := &s.Inputs[i].table; {
		case table.SwappedS == nil || shifts.lengthS() < 1 || asRead.lengthS() < outingS:
		case swapped.lengthS() < outingS:
			table.TimesS = table.SwappedS
		default:
			table.TimesS, table.Clock, s.Inputs[i].Time = nil, profiles.NoClock, ""
			s.Inputs[i].warn("its times are not used, as its dates could have the day or the month first; write them as 2024-06-30, or end the heading in d/m/y or m/d/y")
		}
	}
}

type span struct{ fromS, toS float64 }

var emptySpan = span{math.Inf(1), math.Inf(-1)}

func (s span) with(atS float64) span { return span{min(s.fromS, atS), max(s.toS, atS)} }
func (s span) lengthS() float64      { return s.toS - s.fromS }

// alignDays puts each log without dates on the day that starts it nearest to the first such log.
func (s *Set) alignDays() {
	firstS := math.NaN()
	for _, input := range s.Inputs {
		if timesS := input.table.TimesS; input.table.Clock == profiles.TimeOfDay {
			ownS := timesS[slices.IndexFunc(timesS, func(atS float64) bool { return !math.IsNaN(atS) })]
			if math.IsNaN(firstS) {
				firstS = ownS
			}
			daysS := dayS * math.Round((firstS-ownS)/dayS)
			for row := range timesS {
				timesS[row] += daysS
			}
		}
	}
}

// addTimes gives each sample its seconds from the earliest of all, or NaN. Clocks of different
// kinds cannot be compared, so only the kind that most samples have is used.
func (s *Set) addTimes() {
	s.settleDates()
	s.alignDays()
	clock, samplesOn := profiles.NoClock, map[profiles.Clock]int{}
	for _, input := range s.Inputs {
		if samplesOn[input.table.Clock] += len(input.table.TimesS) + len(input.journeys); samplesOn[input.table.Clock] > samplesOn[clock] {
			clock = input.table.Clock
		}
	}
	// The earliest is kept in two parts, so that a mission's times lose no digits to its date.
	startS, earliestS := 0.0, math.Inf(1)
	for _, input := range s.Inputs {
		ownS := input.startS()
		timesS := input.table.TimesS
		if input.journeys != nil {
			timesS = []float64{0} // the log's first record
		}
		for _, atS := range timesS {
			if input.table.Clock == clock && ownS-startS+atS < earliestS {
				startS, earliestS = ownS, atS
			}
		}
	}
	if clock == profiles.Calendar {
		s.StartedAt = time.UnixMicro(int64(math.Round((startS + earliestS) * 1e6))).UTC()
	}
	rest := s.Data.Samples
	for i, input := range s.Inputs {
		samples, timesS, shiftS := rest[:input.RowsUsed], input.table.TimesS, input.startS()-startS-earliestS
		if rest = rest[input.RowsUsed:]; timesS != nil && input.table.Clock != clock {
			timesS, s.Inputs[i].Time = nil, ""
			s.Inputs[i].warn("its times are not used, as they count from another moment than the other inputs'; give all a date and a time")
		}
		if input.table.Clock == clock {
			s.addJourneys(input.journeys, shiftS)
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
