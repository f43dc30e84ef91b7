package profiles

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// decimalMark says how to read a number such as 1,234 or 1.234, in which the one mark could be
// either a decimal mark or a thousands separator.
type decimalMark uint8

const (
	// Both together leave either mark in doubt.
	decimalPoint decimalMark = 1 << iota
	decimalComma
	// decimalUnknown takes a point as decimal, as nearly all loggers mean it, and refuses a comma.
	decimalUnknown decimalMark = 0
	// decimalCommaElsewhere takes a comma as decimal, and refuses a point.
	decimalCommaElsewhere decimalMark = 4
)

// fault says why a cell gave no number. It is no error value, because a column may have millions.
type fault uint8

const (
	noFault fault = iota
	blankCell
	notANumber
	ambiguousNumber
)

func (f fault) describe(text string) string {
	switch f {
	case blankCell:
		return "a cell is blank"
	case ambiguousNumber:
		return fmt.Sprintf("%q could be a decimal or a number of thousands; save the table with decimal points and no thousands separators", text)
	default:
		return fmt.Sprintf("%.60q is not a number", text)
	}
}

var (
	blanks      = []string{"", "-", "--", "–", "—", ".", "?", "na", "n/a", "#n/a", "nan", "-nan", "null", "none", "nodata"}
	powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}
)

func isDigit(c byte) bool { return c-'0' <= 9 }

func countDigits(text string) (count int) {
	for count < len(text) && isDigit(text[count]) {
		count++
	}
	return count
}

// parseShort reads a decimal of up to 15 digits. Both they and their power of ten are exact as
// floats, so one division rounds as strconv.ParseFloat does.
func parseShort(text string, point byte) (float64, bool) {
	negative := text != "" && text[0] == '-'
	if negative {
		text = text[1:]
	}
	if text == "" || len(text) > len(powersOfTen)-1 {
		return 0, false
	}
	var digits int64
	decimals := 0
	for i := range len(text) {
		switch c := text[i]; {
		case isDigit(c):
			digits = digits*10 + int64(c-'0')
		case c == point && decimals == 0 && i < len(text)-1:
			decimals = len(text) - 1 - i
		default:
			return 0, false
		}
	}
	value := float64(digits) / powersOfTen[decimals]
	if negative {
		return -value, true
	}
	return value, true
}

func parseNumber(text string, mark decimalMark) (float64, fault) {
	point := byte('.')
	switch mark {
	case decimalComma, decimalCommaElsewhere:
		point = ','
	case decimalPoint | decimalComma:
		point = '0' // a digit, so only whole numbers are plain
	default:
	}
	if value, ok := parseShort(text, point); ok {
		return value, noFault
	}
	return parseSpelled(text, mark)
}

// parseSpelled reads any number, however it is written.
func parseSpelled(text string, mark decimalMark) (float64, fault) {
	if len(text) <= 6 && slices.ContainsFunc(blanks, func(blank string) bool { return strings.EqualFold(blank, text) }) {
		return 0, blankCell
	}
	plain, ascii := strings.TrimPrefix(text, "'"), true // with which a spreadsheet keeps a number as text
	if plain != "" && plain[0] >= 'A' && plain[0] <= 'z' {
		return 0, notANumber
	}
	grouped := false
	for i := range len(plain) {
		switch c := plain[i]; {
		case c > '~':
			ascii, grouped = false, true
		case c == ',' || c == ' ' || c == '\'':
			grouped = true
		case !isDigit(c) && c != '.' && c != '-' && c != '+' && c != 'e' && c != 'E':
			return 0, notANumber
		}
	}
	if !ascii {
		plain = strings.Map(plainSign, norm.NFKC.String(plain))
	}
	if hasEitherMark(plain) {
		switch comma := strings.Contains(plain, ","); {
		case comma && mark == decimalPoint, !comma && mark == decimalComma:
			plain = withoutThousands(plain)
		case comma && mark != decimalComma && mark != decimalCommaElsewhere, !comma && mark > decimalComma:
			return 0, ambiguousNumber
		}
	} else if grouped || strings.Count(plain, ".") > 1 {
		plain = withoutThousands(plain)
	}
	value, err := strconv.ParseFloat(strings.Replace(plain, ",", ".", 1), 64)
	if err != nil || math.IsInf(value, 0) || math.IsNaN(value) || strings.HasSuffix(plain, ",") {
		return 0, notANumber
	}
	return value, noFault
}

func plainSign(c rune) rune {
	switch c {
	case '−', '–':
		return '-'
	case '’':
		return '\''
	}
	return c
}

// leadingGroup returns where the first thousands separator could be, or -1.
func leadingGroup(text string) int {
	digits := strings.TrimLeft(text, "+-")
	count := countDigits(digits)
	if count < 1 || count > 3 || digits[0] == '0' || len(digits) < count+4 || countDigits(digits[count+1:]) != 3 ||
		strings.IndexByte(",.' ", digits[count]) < 0 {
		return -1
	}
	return len(text) - len(digits) + count
}

// hasEitherMark is true of what could be a decimal or a number of thousands.
func hasEitherMark(text string) bool {
	at := leadingGroup(text)
	return at >= 0 && at == len(text)-4 && (text[at] == '.' || text[at] == ',')
}

// withoutThousands leaves text alone unless it is groups of three, and then perhaps decimals.
func withoutThousands(text string) string {
	end := leadingGroup(text)
	if end < 0 {
		return text
	}
	separator := text[end]
	for end < len(text) && text[end] == separator && countDigits(text[end+1:]) == 3 {
		end += 4
	}
	if rest := text[end:]; rest != "" && (rest[0] == separator || rest[0] != '.' && rest[0] != ',' || countDigits(rest[1:]) != len(rest)-1) {
		return text
	}
	return strings.ReplaceAll(text[:end], string(separator), "") + text[end:]
}

// isNumber includes angles.
func isNumber(text string) bool {
	_, fault := parseNumber(text, decimalPoint)
	return fault == noFault || fault == notANumber && isAngle(text)
}

// markOf returns the decimal mark that a cell proves, if any.
func markOf(text string) decimalMark {
	last := max(strings.LastIndexByte(text, '.'), strings.LastIndexByte(text, ','))
	if last < 0 || hasEitherMark(strings.Map(plainSign, text)) {
		return decimalUnknown
	}
	if _, fault := parseNumber(text, decimalPoint); fault != noFault {
		return decimalUnknown
	}
	// A mark that appears twice separates thousands, so the decimal mark is the other one.
	if (text[last] == ',') == (strings.IndexByte(text, text[last]) == last) {
		return decimalComma
	}
	return decimalPoint
}

// findDecimalMarks judges each column by its own cells first, and then by the rest of the table.
// Semicolons suggest a country where a point separates thousands.
func findDecimalMarks(rows [][]string, separator byte) []decimalMark {
	var marks []decimalMark
	var overall decimalMark
	for _, row := range rows {
		for column, text := range row {
			if column == len(marks) {
				marks = append(marks, decimalUnknown)
			}
			marks[column] |= markOf(text)
			overall |= marks[column]
		}
	}
	for column, mark := range marks {
		switch {
		case mark == decimalUnknown && overall == decimalComma:
			marks[column] = decimalCommaElsewhere
		case mark == decimalUnknown && overall == decimalPoint:
			marks[column] = decimalPoint
		case mark == decimalUnknown && separator == ';':
			marks[column] = decimalPoint | decimalComma
		}
	}
	return marks
}

func (l *layout) number(row []string, column int) (float64, fault) {
	mark := decimalUnknown
	if column < len(l.decimals) {
		mark = l.decimals[column]
	}
	return parseNumber(cell(row, column), mark)
}
