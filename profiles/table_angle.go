package profiles

import (
	"math"
	"slices"
	"strings"
)

// angle is a position as navigators write it: 5108.3406N, N 51°08.34' or -3°10'20".
type angle struct {
	// parts holds degrees, minutes and seconds, or all of them packed in the first.
	parts    [3]float64
	count    int
	negative bool
	// hemisphere is N, S, E, W or 0.
	hemisphere byte
	// wholeDigits counts those of the first part.
	wholeDigits int
}

// parseAngle takes only text with a hemisphere letter or a degree sign.
func parseAngle(text string) (a angle, ok bool) {
	if len(text) < 2 || len(text) > 40 {
		return a, false
	}
	switch first, last := text[0]&^0x20, text[len(text)-1]&^0x20; {
	case strings.IndexByte("NSEW", last) >= 0:
		a.hemisphere, text = last, text[:len(text)-1]
	case strings.IndexByte("NSEW", first) >= 0:
		a.hemisphere, text = first, text[1:]
	case !strings.Contains(text, "°") && !strings.Contains(text, "º"):
		return a, false
	}
	text, a.negative = strings.CutPrefix(strings.TrimSpace(text), "-")
	a.wholeDigits = countDigits(text)
	for ; text != "" && a.count < len(a.parts); a.count++ {
		end := countDigits(text)
		if end == 0 {
			return a, false
		}
		mark := decimalPoint
		if end < len(text) && (text[end] == '.' || text[end] == ',') {
			if text[end] == ',' {
				mark = decimalComma
			}
			end += 1 + countDigits(text[end+1:])
		}
		var fault fault
		if a.parts[a.count], fault = parseNumber(text[:end], mark); fault != noFault {
			return a, false
		}
		text = strings.TrimLeft(text[end:], ` °º'′’"″”:`)
	}
	return a, text == "" && a.count > 0
}

// isAngle leaves out labels such as S1, W12 and 3N, which are far commoner than whole degrees.
func isAngle(text string) bool {
	a, ok := parseAngle(text)
	return ok && (a.count > 1 || a.hemisphere == 0 || strings.ContainsAny(text, ".,°"))
}

// degrees unpacks ddmm.mmmm if told to.
func (a angle) degrees(packed bool) (float64, bool) {
	if packed && a.count == 1 {
		a.parts[1] = math.Mod(a.parts[0], 100)
		a.parts[0] = math.Floor(a.parts[0] / 100)
	}
	degrees := a.parts[0] + a.parts[1]/60 + a.parts[2]/3600
	if a.negative || a.hemisphere == 'S' || a.hemisphere == 'W' {
		degrees = -degrees
	}
	return degrees, a.parts[1] <= 60 && a.parts[2] <= 60
}

// axis is one of the two position columns.
type axis struct {
	column int
	// letters are its hemispheres, and letterColumn the column beside it that holds them, if any.
	letters      string
	letterColumn int
	// angles is true if its cells are written as angles, and packed if as NMEA's ddmm.mmmm.
	angles, packed bool
}

func (l *layout) axisOf(column int, letters string) axis {
	x := axis{column: column, letters: letters, letterColumn: noColumn}
	if l.mostly(column+1, func(text string) bool { return len(text) == 1 && strings.Contains(letters, strings.ToUpper(text)) }) &&
		l.mostly(column, func(text string) bool { return isDigit(text[0]) }) {
		x.letterColumn = column + 1
	}
	x.angles = x.letterColumn != noColumn || l.mostly(column, isAngle)
	x.packed = x.angles && slices.ContainsFunc(l.preview, func(row []string) bool {
		a, ok := x.angle(row)
		return ok && a.count == 1 && a.wholeDigits >= 4
	})
	return x
}

func (x axis) angle(row []string) (angle, bool) {
	return parseAngle(cell(row, x.column) + cell(row, x.letterColumn))
}

// hemispheres returns the columns that hold angles with one of two letters.
func (l *layout) hemispheres(letters string) []int {
	return l.columnsOf(func(text string) bool {
		a, _ := parseAngle(text)
		return isAngle(text) && strings.IndexByte(letters, a.hemisphere) >= 0
	})
}

func (l *layout) coordinate(row []string, x *axis) (float64, fault) {
	value, fault := l.number(row, x.column)
	if fault == blankCell || fault == noFault && x.letterColumn == noColumn && !x.packed {
		return value, fault
	}
	if a, ok := x.angle(row); ok && (a.hemisphere == 0 || strings.IndexByte(x.letters, a.hemisphere) >= 0) {
		if degrees, ok := a.degrees(x.packed); ok {
			return degrees, noFault
		}
	}
	return 0, max(fault, notANumber)
}
