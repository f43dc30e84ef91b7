package profiles

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

const (
	// The layout is judged by previewRows of data, within the first maxPreamble rows.
	previewRows = 200
	maxPreamble = 2000
)

// layout is how a table is written, as its first rows show.
type layout struct {
	separator byte
	// header is nil if there is none, and written is its row as the file has it.
	header, written []string
	// names holds the header as plainName leaves it.
	names []string
	// The data start at this byte and line.
	firstDataByte, firstDataLine int
	// preview holds the first data rows, and width is how many cells most of them have.
	preview [][]string
	width   int
	// decimals holds each column's decimal mark, where the preview shows it.
	decimals []decimalMark
}

// previewRow is a row, and the byte that it starts at.
type previewRow struct {
	cells []string
	at    int
}

// findLayout takes the separator that yields the most numbers, and the header from the rows above
// the numbers.
func findLayout(start string) (*layout, error) {
	if strings.Count(start[:min(len(start), 1024)], "\x00") > 2 {
		return nil, errors.New("is not text; save the table as CSV or .xlsx")
	}
	l, most := &layout{}, 0
	var rows []previewRow
	for _, separator := range []byte("\t;,| ") {
		if strings.IndexByte(start, separator) < 0 {
			continue
		}
		candidate, score := readPreview(start, separator)
		if score > most {
			l.separator, rows, most = separator, candidate, score
		}
		// A header with rows of numbers below it settles the matter.
		if score > len(start)+previewRows {
			break
		}
	}
	if most == 0 {
		return nil, errors.New("has no rows of numbers; a table needs a header such as x,y,value and a row for each sample")
	}
	l.splitHeader(rows, start)
	l.decimals = findDecimalMarks(l.preview, l.separator)
	if len(l.preview) > 0 {
		if err := l.checkWidth(l.preview[0]); err != nil {
			return nil, fmt.Errorf("line %d: %w", l.firstDataLine, err)
		}
	}
	return l, nil
}

// readPreview scores a separator by the numbers that it yields. A header that names both position
// columns outweighs them all.
func readPreview(start string, separator byte) (rows []previewRow, score int) {
	var cells []string
	dataRows, named := 0, false
	for rest := start; rest != "" && dataRows < previewRows && len(rows) < maxPreamble; {
		at := len(start) - len(rest)
		cells, rest = splitRow(cells[:0], rest, separator)
		rows = append(rows, previewRow{slices.Clone(cells), at})
		if numbers := countNumbers(cells); numbers >= 2 && !isComment(cells) {
			dataRows, score = dataRows+1, score+numbers
		} else if !named && namesPosition(cells) {
			named, score = true, score+len(start)
		}
	}
	return rows, score
}

func (l *layout) splitHeader(rows []previewRow, start string) {
	header, first := findHeader(rows)
	if l.firstDataByte = len(start); first < len(rows) {
		l.firstDataByte = rows[first].at
	}
	l.firstDataLine = 1 + strings.Count(start[:l.firstDataByte], "\n")
	for _, row := range rows[first:] {
		if !isComment(row.cells) {
			l.preview = append(l.preview, row.cells)
		}
	}
	l.width = usualWidth(rows[first:], func(row []string) int { return len(row) })
	if header < 0 {
		return
	}
	l.written, l.header = rows[header].cells, slices.Clone(rows[header].cells)
	if l.separator == ' ' {
		l.mendSpacedHeader()
	}
	// R's write.table gives the column of row names no heading.
	if l.width == len(l.header)+1 && start[rows[header].at] == '"' && start[l.firstDataByte] == '"' && countFilled(l.preview[0]) == l.width {
		l.header = slices.Insert(l.header, 0, "")
	}
	l.names = plainNames(l.header)
}

// findHeader returns the header's row, or -1, and the first row of data.
func findHeader(rows []previewRow) (header, first int) {
	// A title may hold a number or two, so the data start with a row about as full as most.
	enough := max(2, usualWidth(rows, countFilled)*2/3)
	isFull := func(row previewRow) bool { return isData(row.cells) && countFilled(row.cells) >= enough }
	header = slices.IndexFunc(rows, func(row previewRow) bool { return namesPosition(row.cells) })
	if header >= 0 {
		if first = header + 1; !slices.ContainsFunc(rows[first:], isFull) {
			return header, first
		}
		// A note may name the columns too, and rows without a digit are units or notes.
		for ; !isData(rows[first].cells) && (isComment(rows[first].cells) || !slices.ContainsFunc(rows[first].cells, startsWithDigit)); first++ {
			if namesPosition(rows[first].cells) && (!isComment(rows[first].cells) || isComment(rows[header].cells)) {
				header = first
			}
		}
		return header, first
	}
	// Without known names, the header is the nearest row above the numbers that is about as wide.
	first = slices.IndexFunc(rows, isFull)
	for above := first - 1; above >= 0; above-- {
		if cells := rows[above].cells; countFilled(cells) >= max(2, countFilled(rows[first].cells)-2) && !slices.ContainsFunc(cells, startsWithDigit) && countNumbers(cells) == 0 {
			return above, above + 1
		}
	}
	return -1, slices.IndexFunc(rows, func(row previewRow) bool { return isData(row.cells) })
}

func startsWithDigit(text string) bool { return countDigits(strings.TrimPrefix(text, "-")) > 0 }

// usualWidth returns the median of a measure of the data rows.
func usualWidth(rows []previewRow, measure func([]string) int) int {
	var widths []int
	for _, row := range rows {
		if isData(row.cells) {
			widths = append(widths, measure(row.cells))
		}
	}
	if slices.Sort(widths); widths == nil {
		return 0
	}
	return widths[len(widths)/2]
}

// mendSpacedHeader lines names up with cells, where spaces also come before a unit or between a
// date and its time.
func (l *layout) mendSpacedHeader() {
	if l.header[0] == "#" || l.header[0] == "%" {
		l.header = l.header[1:]
	}
	for i := len(l.header) - 1; i > 0; i-- {
		if strings.HasPrefix(l.header[i], "(") || strings.HasPrefix(l.header[i], "[") {
			l.header = slices.Replace(l.header, i-1, i+1, l.header[i-1]+" "+l.header[i])
		}
	}
	for i := 0; i < len(l.header) && len(l.header) < l.width; i++ {
		if l.timeKindOf(i) == dateCells && l.timeKindOf(i+1) == clockCells && !namesTime(cell(l.header, i+1)) {
			l.header = slices.Insert(l.header, i+1, "")
		}
	}
}

// checkWidth spots a row whose decimal commas were taken for separators.
func (l *layout) checkWidth(row []string) error {
	if len(row) > len(l.header) && l.separator == ',' && l.header != nil && countNumbers(row[len(l.header):]) > 0 {
		return fmt.Errorf("has %d fields and the header %d; name every column, and if numbers have decimal commas, save the table with semicolons between columns", len(row), len(l.header))
	}
	return nil
}

func isData(row []string) bool {
	numbers := 0
	for _, text := range row {
		if isNumber(text) {
			if numbers++; numbers == 2 {
				return !isComment(row)
			}
		}
	}
	return false
}

// mostly reports whether at least half the filled cells of a column's preview pass a test.
func (l *layout) mostly(column int, test func(text string) bool) bool {
	const enough = 25
	passed, failed := 0, 0
	for _, row := range l.preview {
		if text := cell(row, column); text != "" && test(text) {
			passed++
		} else if _, fault := parseNumber(text, decimalPoint); fault != blankCell {
			failed++
		}
		if passed+failed >= enough && (passed == 0 || failed == 0) {
			break
		}
	}
	return passed > 0 && passed >= failed
}

func (l *layout) columnsOf(test func(text string) bool) (columns []int) {
	for column := range l.decimals {
		if l.mostly(column, test) {
			columns = append(columns, column)
		}
	}
	return columns
}
