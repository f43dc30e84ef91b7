package profiles

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

const previewRows = 500

// layout is how a table is written, as its first rows show.
type layout struct {
	separator rune
	// bareCR is true where lines end in a carriage return alone, as older Mac spreadsheets save them.
	bareCR bool
	// header is nil if there is none.
	header        []string
	firstDataLine int
	// preview holds the first data rows.
	preview [][]string
	// decimals holds each column's decimal mark, where the preview shows it.
	decimals []decimalMark
}

// findLayout takes the separator that yields the most numbers, and the header from the rows above
// the numbers.
func findLayout(text *bufio.Reader) (layout, error) {
	start, err := text.Peek(previewBytes)
	if end := bytes.LastIndexAny(start, "\r\n"); err == nil && end > 0 {
		start = start[:end]
	}
	if bytes.IndexByte(start, 0) >= 0 {
		return layout{}, errors.New("is not text; save the table as CSV")
	}
	var best layout
	var bestRows [][]string
	var bestLines []int
	most := 0
	for _, separator := range "\t;,| " {
		candidate := layout{separator: separator, bareCR: bytes.IndexByte(start, '\n') < 0}
		rows, lines := candidate.readPreview(start)
		numbers := 0
		for _, row := range rows {
			if isData(row) {
				numbers += countNumbers(row)
			}
			// A header that names both position columns settles it.
			if namesPosition(row) {
				numbers += len(start)
			}
		}
		if numbers > most {
			best, bestRows, bestLines, most = candidate, rows, lines, numbers
		}
	}
	if most == 0 {
		return best, errors.New("has no rows of numbers; a table needs a header such as x,y,value and a row for each sample")
	}
	best.splitHeader(bestRows, bestLines)
	best.decimals = findDecimalMarks(best.preview, best.separator)
	if len(best.preview) > 0 {
		if err := best.checkWidth(best.preview[0]); err != nil {
			return best, fmt.Errorf("line %d: %w", best.firstDataLine, err)
		}
	}
	return best, nil
}

func (l layout) rows(text io.Reader) *csv.Reader {
	if l.bareCR {
		text = transform.NewReader(text, runes.Map(func(c rune) rune {
			if c == '\r' {
				return '\n'
			}
			return c
		}))
	}
	reader := csv.NewReader(text)
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.ReuseRecord = l.separator, -1, true, true
	reader.TrimLeadingSpace = l.separator != '\t' // which would swallow an empty cell
	return reader
}

func (l layout) readPreview(start []byte) (rows [][]string, lines []int) {
	reader := l.rows(bytes.NewReader(start))
	for len(rows) < previewRows {
		row, err := reader.Read()
		if err != nil {
			break
		}
		line, _ := reader.FieldPos(0)
		rows, lines = append(rows, slices.Clone(row)), append(lines, line)
	}
	return rows, lines
}

func (l *layout) splitHeader(rows [][]string, lines []int) {
	header := slices.IndexFunc(rows, namesPosition)
	first := header + 1 + slices.IndexFunc(rows[header+1:], isData)
	if first <= header {
		l.header, l.firstDataLine = rows[header], lines[header]+1
		return
	}
	// Without known names, the header is the nearest row above the numbers that is about as wide.
	for above := first - 1; header < 0 && above >= 0; above-- {
		if countFilled(rows[above]) >= max(2, countFilled(rows[first])-2) && countNumbers(rows[above]) == 0 {
			header = above
		}
	}
	if header >= 0 {
		l.header = rows[header]
		if l.separator == ' ' && l.header[0] == "#" {
			l.header = l.header[1:]
		}
	}
	// Rows between header and data that hold a number are faulty data, not units or notes.
	for first > header+1 && header >= 0 && countNumbers(rows[first-1]) > 0 {
		first--
	}
	l.firstDataLine, l.preview = lines[first], slices.DeleteFunc(rows[first:], isComment)
}

// checkWidth spots a row whose decimal commas were taken for separators.
func (l layout) checkWidth(row []string) error {
	if l.separator == ',' && l.header != nil && len(row) > len(l.header) && countNumbers(row[len(l.header):]) > 0 {
		return fmt.Errorf("has %d fields and the header %d; if numbers have decimal commas, save the table with semicolons between columns", len(row), len(l.header))
	}
	return nil
}

func isData(row []string) bool { return !isComment(row) && countNumbers(row) >= 2 }

// isComment includes empty rows.
func isComment(row []string) bool {
	return countFilled(row) == 0 || strings.HasPrefix(cell(row, 0), "#") && !strings.HasPrefix(cell(row, 0), "#N/A")
}

func countFilled(row []string) (count int) {
	for column := range row {
		if cell(row, column) != "" {
			count++
		}
	}
	return count
}

func countNumbers(row []string) (count int) {
	for column := range row {
		if _, err := parseNumber(cell(row, column), decimalPoint); err == nil {
			count++
		}
	}
	return count
}

// cell is empty past the end of a short row.
func cell(row []string, column int) string {
	if column >= len(row) {
		return ""
	}
	return strings.TrimSpace(row[column])
}
