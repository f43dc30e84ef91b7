package profiles

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// timeKind is how a column tells the time. A later kind is preferred to an earlier one.
type timeKind uint8

const (
	noTimeCells timeKind = iota
	dateCells
	numberCells
	clockCells
	stampCells
)

// timeColumns says where and how a table has its times.
type timeColumns struct {
	kind timeKind
	// date goes with a column of times of day.
	column, date int
	// unitS scales numbers, and zeroS is when they are 0.
	unitS, zeroS float64
	// packed numbers are hhmmss, as in NMEA.
	packed bool
	clock  Clock
	// inDoubt is true if the dates can be read two ways, and monthFirst if a heading says so.
	inDoubt, monthFirst bool
	warning             string
}

var (
	noTime = timeColumns{column: noColumn, date: noColumn}

	timeWords = []string{"time", "timestamp", "stamp", "datetime", "date", "utc", "epoch", "unix", "unixtime", "elapsed", "sec", "secs", "seconds", "millis", "zeit", "uhrzeit", "heure"}
	unitsS    = map[string]float64{"s": 1, "ms": 1e-3, "msec": 1e-3, "millis": 1e-3, "us": 1e-6, "usec": 1e-6, "μs": 1e-6, "ns": 1e-9,
		"min": 60, "minutes": 60, "h": 3600, "hr": 3600, "hours": 3600, "d": dayS, "days": dayS}
)

func namesTime(name string) bool {
	return slices.ContainsFunc(wordsOf(name), func(word string) bool { return slices.Contains(timeWords, word) })
}

// namesOnlyTime is true of t_s and Time (ms), but not of Time to Empty. A lone T is a temperature.
func namesOnlyTime(name string) bool {
	words := wordsOf(name)
	return (namesTime(name) || strings.HasPrefix(name, "t") && (cell(words, 0) == "t" || cell(words, 0) == "ts")) && !slices.ContainsFunc(words, func(word string) bool {
		return unitsS[word] == 0 && !slices.Contains(timeWords, word) && !slices.Contains([]string{"t", "ts", "gps", "boot"}, word)
	})
}

// timeKindOf knows only dates and clocks, as any number may be a time.
func (l *layout) timeKindOf(column int) timeKind {
	kind := noTimeCells
	if !l.mostly(column, func(text string) bool {
		m, ok := parseMoment(text)
		switch {
		case !ok:
		case !m.hasClock:
			kind = max(kind, dateCells)
		case !m.hasDate:
			kind = max(kind, clockCells)
		default:
			kind = stampCells
		}
		return ok
	}) {
		return noTimeCells
	}
	return kind
}

// findTime never refuses a table over times that nobody asked for: it warns, and does without.
func (l *layout) findTime(given string) (timeColumns, error) {
	if given == "none" {
		return noTime, nil
	}
	kinds := make([]timeKind, max(len(l.decimals), len(l.header))+1)
	for column := range l.decimals {
		kinds[column] = l.timeKindOf(column)
	}
	if given != "" {
		column, err := l.find("--time", given)
		switch {
		case err != nil:
			return noTime, err
		case kinds[column] == dateCells && kinds[column+1] == clockCells:
			column++
		case kinds[column] == noTimeCells && l.mostly(column, isNumber):
			kinds[column] = numberCells
		case kinds[column] == noTimeCells:
			return noTime, fmt.Errorf("--time is %s, which holds no times such as 2024-06-30 14:05:09, 14:05:09 or seconds; choose another column", l.list([]int{column}))
		}
		return l.timeAt(column, kinds), nil
	}
	for column, name := range l.header {
		if kinds[column] == noTimeCells && l.mostly(column, isNumber) && (namesOnlyTime(name) || namesTime(name) && l.numberedTime(column).clock == Calendar) {
			kinds[column] = numberCells
		}
	}
	var best []int
	for column, top := 0, slices.Max(kinds); column < len(kinds) && top != noTimeCells; column++ {
		if kinds[column] == top {
			best = append(best, column)
		}
	}
	if len(best) == 1 {
		return l.timeAt(best[0], kinds), nil
	}
	none := noTime
	if best != nil {
		none.warning = fmt.Sprintf("no time is used, as it could be any of %s; give fuse one as --time", l.list(best))
	}
	return none, nil
}

func (l *layout) timeAt(column int, kinds []timeKind) timeColumns {
	t := timeColumns{kind: kinds[column], column: column, date: noColumn, clock: Calendar}
	dated := column
	if t.kind == clockCells {
		t.clock = TimeOfDay
	}
	if t.kind == numberCells {
		t = l.numberedTime(column)
	}
	if t.clock == TimeOfDay {
		for other, kind := range kinds {
			if kind == dateCells && (t.date == noColumn || abs(other-column) < abs(t.date-column)) {
				t.date, t.clock, dated = other, Calendar, other
			}
		}
	}
	t.inDoubt, t.monthFirst = l.dateOrder(dated)
	return t
}

func abs(n int) int { return max(n, -n) }

// dateOrder goes by a heading such as "Date m/d/y".
func (l *layout) dateOrder(column int) (inDoubt, monthFirst bool) {
	heading := strings.ToLower(cell(l.header, column))
	monthFirst = strings.Contains(heading, "m/d")
	return !monthFirst && !strings.Contains(heading, "d/m") && l.mostly(column, func(text string) bool {
		m, ok := parseMoment(text)
		return ok && m.hasDate && (m.dateS != m.swappedS || countDigits(text) < 4)
	}), monthFirst
}

// numberedTime takes the unit from the numbers' size if they count from 1970, and else from the name.
func (l *layout) numberedTime(column int) timeColumns {
	t := timeColumns{kind: numberCells, column: column, date: noColumn, unitS: 1, clock: Elapsed}
	var values []float64
	for _, row := range l.preview {
		if value, fault := l.number(row, column); fault == noFault {
			values = append(values, value)
		}
	}
	if slices.Sort(values); values == nil {
		return t
	}
	usual, words := values[len(values)/2], wordsOf(cell(l.header, column))
	named := slices.IndexFunc(words, func(word string) bool { return unitsS[word] > 0 })
	for _, unitS := range []float64{1, 1e-3, 1e-6, 1e-9} {
		if usual*unitS > 6e8 && usual*unitS < 4e9 && (named < 0 || unitsS[words[named]] == unitS) {
			t.unitS, t.clock = unitS, Calendar
			return t
		}
	}
	switch {
	case named >= 0:
		t.unitS = unitsS[words[named]]
	// A spreadsheet's days. As seconds, such close numbers would be over 200 rows a second.
	case usual > 30_000 && usual < 70_000 && (strings.Contains(cell(l.names, column), "date") ||
		usual != math.Round(usual) && values[len(values)-1]-values[0] < float64(len(values))/200):
		t.unitS, t.zeroS, t.clock = dayS, -25569*dayS, Calendar
	case looksPacked(values):
		t.packed, t.clock = true, TimeOfDay
	}
	return t
}

// looksPacked is true of many sorted numbers that pass a hundred and never end in 60 to 99.
func looksPacked(values []float64) bool {
	endings := map[int]bool{}
	for _, value := range values {
		if value < 0 || value >= 240000 || int(value)%100 >= 60 || int(value)/100%100 >= 60 {
			return false
		}
		endings[int(value)%100] = true
	}
	return len(endings) >= 12 && int(values[0])/100 != int(values[len(values)-1])/100
}

// timeOf returns a row's time with its date read each way, or NaN.
func (l *layout) timeOf(row []string, t *timeColumns) (atS, swappedS float64) {
	var m moment
	ok := false
	if t.kind != numberCells {
		m, ok = parseMoment(cell(row, t.column))
		ok = ok && m.hasDate == (t.kind != clockCells)
	} else if value, fault := l.number(row, t.column); fault == noFault && math.Abs(value) < 1e20 {
		if m.clockS = t.zeroS + value*t.unitS; t.packed {
			m.clockS = value - 40*math.Floor(value/100) - 2400*math.Floor(value/10000)
		}
		ok = t.clock != Calendar || value > 0 // 0 is a clock that is not yet set
	}
	if ok && t.date != noColumn {
		var day moment
		day, ok = parseMoment(cell(row, t.date))
		m.dateS, m.swappedS, ok = day.dateS, day.swappedS, ok && day.hasDate
	}
	if !ok {
		return math.NaN(), math.NaN()
	}
	if t.monthFirst {
		m.dateS = m.swappedS
	}
	return m.dateS + m.clockS - m.zoneS, m.swappedS + m.clockS - m.zoneS
}

// settleTimes carries times of day over midnight, and drops a reading of the dates under which
// fewer of them exist.
func (t *Table) settleTimes() {
	unknown := countNaN(t.TimesS)
	if swapped := countNaN(t.SwappedS); t.SwappedS != nil && (swapped != unknown || slices.Equal(t.TimesS, t.SwappedS)) {
		if swapped < unknown {
			t.TimesS, unknown = t.SwappedS, swapped
		}
		t.SwappedS = nil
	}
	if unknown == len(t.TimesS) {
		t.TimesS, t.SwappedS, t.Clock = nil, nil, NoClock
	} else if unknown > 0 {
		t.Warning = fmt.Sprintf("%d rows have no readable time in %q, and are mapped without one", unknown, t.TimeName)
	}
	if t.Clock != TimeOfDay {
		return
	}
	previousS, daysS := math.NaN(), 0.0
	for i, atS := range t.TimesS {
		switch stepS := atS - previousS; {
		case math.IsNaN(atS):
			continue
		case stepS < -dayS/2:
			daysS += dayS
		case stepS > dayS*5/6: // rows that are out of order cross it backwards
			daysS -= dayS
		}
		t.TimesS[i], previousS = atS+daysS, atS
	}
}

func countNaN(values []float64) (count int) {
	for _, value := range values {
		if math.IsNaN(value) {
			count++
		}
	}
	return count
}
