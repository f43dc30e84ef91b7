package profiles

import (
	"errors"
	"fmt"
	"math"
	"regexp"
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

var (
	errBlank = errors.New("a cell is blank")
	blanks   = []string{"", "-", "--", "na", "n/a", "#n/a", "nan", "null", "none", "nodata"}

	// eitherMark matches what could be a decimal or a number of thousands.
	eitherMark = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}[.,]\d{3}$`)
	// grouped matches numbers with thousands separators, and captures the whole part and the decimals.
	grouped = []*regexp.Regexp{
		regexp.MustCompile(`^([-+]?[1-9]\d{0,2}(?:,\d{3})+)(\.\d+)?$`),
		regexp.MustCompile(`^([-+]?[1-9]\d{0,2}(?:\.\d{3})+)(,\d+)?$`),
		regexp.MustCompile(`^([-+]?[1-9]\d{0,2}(?:[' \x{2019}]\d{3})+)([.,]\d+)?$`),
	}
	separators = regexp.MustCompile(`[^-+\d]`)
)

type ambiguousNumber string

func (text ambiguousNumber) Error() string {
	return fmt.Sprintf("%q could be a decimal or a number of thousands; save the table with decimal points and no thousands separators", string(text))
}

// markOf returns the decimal mark that a cell proves, if any.
func markOf(text string) decimalMark {
	last := strings.LastIndexAny(text, ".,")
	if _, err := parseNumber(text, decimalPoint); err != nil || last < 0 || eitherMark.MatchString(text) {
		return decimalUnknown
	}
	// A mark that appears twice separates thousands, so the decimal mark is the other one.
	if (text[last] == ',') == (strings.Count(text, text[last:last+1]) == 1) {
		return decimalComma
	}
	return decimalPoint
}

// findDecimalMarks judges each column by its own cells first, and then by the rest of the table.
// Semicolons suggest a country where a point separates thousands.
func findDecimalMarks(rows [][]string, separator rune) []decimalMark {
	var marks []decimalMark
	var overall decimalMark
	for _, row := range rows {
		for column := range row {
			if column == len(marks) {
				marks = append(marks, decimalUnknown)
			}
			marks[column] |= markOf(cell(row, column))
			overall |= marks[column]
		}
	}
	for column, mark := range marks {
		switch {
		case mark == decimalUnknown && overall == decimalComma:
			marks[column] = decimalCommaElsewhere
		case mark == decimalUnknown && overall == decimalPoint:
			marks[column] = decimalPoint
		case overall == decimalUnknown && separator == ';':
			marks[column] = decimalPoint | decimalComma
		}
	}
	return marks
}

func (l layout) number(row []string, column int) (float64, error) {
	mark := decimalUnknown
	if column < len(l.decimals) {
		mark = l.decimals[column]
	}
	return parseNumber(cell(row, column), mark)
}

func parseNumber(text string, mark decimalMark) (float64, error) {
	if mark&(decimalComma|decimalCommaElsewhere) == 0 {
		if value, ok := parseFinite(text); ok {
			return value, nil
		}
	}
	if slices.Contains(blanks, strings.ToLower(text)) {
		return 0, errBlank
	}
	plain := strings.Replace(norm.NFKC.String(text), "−", "-", 1)
	if eitherMark.MatchString(plain) {
		comma := strings.Contains(plain, ",")
		switch {
		case comma && mark == decimalPoint, !comma && mark == decimalComma:
			plain = separators.ReplaceAllString(plain, "")
		case comma && mark != decimalComma && mark != decimalCommaElsewhere, !comma && mark > decimalComma:
			return 0, ambiguousNumber(text)
		}
	} else {
		plain = withoutThousands(plain)
	}
	if value, ok := parseFinite(strings.Replace(plain, ",", ".", 1)); ok && !strings.HasSuffix(plain, ",") {
		return value, nil
	}
	return 0, fmt.Errorf("%q is not a number", text)
}

func withoutThousands(text string) string {
	for _, pattern := range grouped {
		if parts := pattern.FindStringSubmatch(text); parts != nil {
			return separators.ReplaceAllString(parts[1], "") + parts[2]
		}
	}
	return text
}

func parseFinite(text string) (float64, bool) {
	value, err := strconv.ParseFloat(text, 64)
	return value, err == nil && !math.IsNaN(value) && !math.IsInf(value, 0)
}
