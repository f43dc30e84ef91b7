package profiles

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/text/unicode/norm"

	"fieldfuse/core/geo"
)

// Columns says how to read a table. The zero value finds everything by name.
type Columns struct {
	// X, Y, Value and Time are column names, or numbers from 1. Time may be "none".
	X, Y, Value, Time string
	// Sheet names one of a workbook's.
	Sheet string
	// Degrees, when set, says whether positions are longitude and latitude.
	Degrees *bool
	// Only these Rows are read, and of them those that meet every condition.
	Rows  RowRange
	Where []Condition
	// PlacesOnly reads no value.
	PlacesOnly bool
	// Strict refuses a row that cannot be read, rather than counting it as skipped, and reads no
	// times or robots. It is for tables whose rows each matter, such as stations.
	Strict bool
}

// Table holds the usable rows of a table in order, with places in the file's own coordinates.
type Table struct {
	Degrees bool
	// These name the columns that were read.
	XName, YName, ValueName, TimeName string

	Places []geo.Point
	Values []float64
	// Robots indexes RobotNames. It is nil unless the table has a robot column.
	Robots     []uint8
	RobotNames []string
	// Rows numbers each usable row among all below the header, from 1. It may be nil for 1, 2, 3...
	Rows []int32
	// TimesS is nil if no time is known, and NaN for a row without one.
	TimesS []float64
	// SwappedS is nil unless the dates could as well have day and month the other way round.
	SwappedS []float64
	Clock    Clock

	Skipped []Skip
	// Warning is about the table as a whole.
	Warning string
}

// Clock says what times count from.
type Clock uint8

// The clocks.
const (
	NoClock Clock = iota
	// Elapsed counts from a moment that the table does not give.
	Elapsed
	// TimeOfDay counts from the midnight before the first row.
	TimeOfDay
	// Calendar counts from 1970.
	Calendar
)

// Skip counts the rows that were left out for one reason.
type Skip struct {
	Reason string `json:"reason"`
	Rows   int    `json:"rows"`
	// FirstLine is 0 in a file that has no lines.
	FirstLine int `json:"first_line,omitempty"`
	// Detail is what was wrong on that line, if the reason does not say it all.
	Detail string `json:"detail,omitempty"`
}

func (s Skip) String() string {
	if s.FirstLine == 0 {
		return s.Reason
	}
	return strings.TrimSuffix(fmt.Sprintf("line %d: %s: %s", s.FirstLine, s.Reason, s.Detail), ": ")
}

var (
	errNoRows        = errors.New("has no rows of numbers below its header")
	errTooManyRows   = errors.New("is over the limit of 5 million samples; thin or split it")
	errTooManyRobots = fmt.Errorf("is over the limit of %d robots; fuse fewer, or rename the robot column", MaxRobots)
)

// ReadTable reads places and values from text as loggers and spreadsheets save it, or from a workbook.
func ReadTable(path string, columns Columns) (Table, error) {
	if isZip(path) {
		return readWorkbook(path, columns)
	}
	const mostLines = MaxSamples + maxPreamble
	lines := countInLarge(path, '\n', mostLines)
	if lines > mostLines {
		return Table{}, Refuse(path, "%v", errTooManyRows)
	}
	return readText(path, anyText, MaxInputBytes, func(text *bufio.Reader) (Table, error) { return parseTable(text, columns, lines) })
}

// parseTable reads a buffer's worth of rows at a time, with room for as many as are expected.
func parseTable(text *bufio.Reader, columns Columns, expectedRows int) (Table, error) {
	blocks := blockReader{text: text}
	block, last, err := blocks.peek()
	if err != nil {
		return Table{}, err
	}
	// The layout outlives the block.
	start := block[:min(len(block), previewBytes)]
	if end := strings.LastIndexByte(start, '\n'); len(start) < len(block) && end > 0 {
		start = start[:end]
	}
	if !last {
		start = strings.Clone(start)
	}
	layout, err := findLayout(start)
	if err != nil {
		return Table{}, err
	}
	if len(layout.preview) == 0 {
		return Table{}, errNoRows
	} else if expectedRows-(layout.firstDataLine-1) > MaxSamples {
		return Table{}, errTooManyRows
	}
	picked, err := layout.pick(columns)
	if err != nil {
		return Table{}, err
	}
	reader := newRowReader(layout, &picked, &columns)
	reader.table.reserve(expectedRows + 1)
	for done := layout.firstDataByte; ; done = 0 {
		rest, err := reader.readBlock(block[done:], last)
		if err != nil {
			return Table{}, err
		} else if last {
			return reader.finish()
		}
		_, _ = text.Discard(len(block) - len(rest))
		if block, last, err = blocks.peek(); err != nil {
			return Table{}, err
		}
	}
}

type blockReader struct {
	text *bufio.Reader
	// bareCR is true where lines end in a carriage return alone, as older Mac spreadsheets save them.
	bareCR bool
}

// peek returns the whole lines in the buffer without copying them, so they last only until the next
// call. What is kept from them must be cloned.
func (b *blockReader) peek() (lines string, last bool, err error) {
	block, err := b.text.Peek(b.text.Size())
	if last = errors.Is(err, io.EOF); err != nil && !last {
		return "", false, err
	}
	if start := block[:min(len(block), 4096)]; b.bareCR || bytes.Count(start, []byte("\r")) > 2*bytes.Count(start, []byte("\n")) {
		b.bareCR = true
		for i, c := range block {
			if c == '\r' {
				block[i] = '\n'
			}
		}
	}
	if last {
		// A card that lost power pads its file with zeros, and DOS ended one with ^Z.
		block = bytes.TrimRight(block, "\x00\x1a")
	} else if block = block[:bytes.LastIndexByte(block, '\n')+1]; len(block) == 0 {
		return "", false, fmt.Errorf("has a line over the limit of %s; a table has a line for each sample", sizeName(blockBytes))
	}
	return unsafe.String(unsafe.SliceData(block), len(block)), last, nil
}

// RobotOf returns the name in a row's robot column, if any.
func (t *Table) RobotOf(row int) string {
	if t.Robots == nil {
		return ""
	}
	return t.RobotNames[t.Robots[row]]
}

// NumberRobot returns a robot's index in RobotNames, where it adds a new one. Letter case does not count.
func (t *Table) NumberRobot(name string) (uint8, error) {
	robot := slices.Index(t.RobotNames, name)
	if robot < 0 {
		robot = slices.IndexFunc(t.RobotNames, func(known string) bool { return strings.EqualFold(norm.NFKC.String(known), norm.NFKC.String(name)) })
	}
	if robot < 0 {
		if robot = len(t.RobotNames); robot == MaxRobots {
			return 0, errTooManyRobots
		}
		t.RobotNames = append(t.RobotNames, strings.Clone(name))
	}
	return uint8(robot), nil
}

// count adds skipped rows to those with the same reason.
func (t *Table) count(skip Skip) {
	for i := range t.Skipped {
		if known := &t.Skipped[i]; known.Reason == skip.Reason {
			if known.Rows += skip.Rows; skip.FirstLine < known.FirstLine {
				known.FirstLine, known.Detail = skip.FirstLine, skip.Detail
			}
			return
		}
	}
	t.Skipped = append(t.Skipped, skip)
}

// rowSlice is any of the slices that hold something for each row.
type rowSlice interface {
	reserve(rows int)
	// move copies count rows, which may lie in the spare capacity, and then ends the slice after them.
	move(to, from, count int)
}

type sliceOf[T any] struct{ rows *[]T }

func (s sliceOf[T]) reserve(rows int) {
	if length := len(*s.rows); *s.rows != nil && cap(*s.rows) < length+rows {
		// Unlike slices.Grow, make leaves fresh memory untouched until the cores fill it.
		*s.rows = append(make([]T, 0, length+max(rows, length/2)), *s.rows...)
	}
}

func (s sliceOf[T]) move(to, from, count int) {
	if rows := *s.rows; rows != nil {
		*s.rows = rows[:to+copy(rows[to:to+count], rows[from:from+count])]
	}
}

func (t *Table) slices() []rowSlice {
	return []rowSlice{sliceOf[geo.Point]{&t.Places}, sliceOf[float64]{&t.Values}, sliceOf[uint8]{&t.Robots},
		sliceOf[int32]{&t.Rows}, sliceOf[float64]{&t.TimesS}, sliceOf[float64]{&t.SwappedS}}
}

func (t *Table) reserve(rows int) {
	for _, slice := range t.slices() {
		slice.reserve(rows)
	}
}

func (t *Table) move(to, from, count int) {
	for _, slice := range t.slices() {
		slice.move(to, from, count)
	}
}

// keep drops the rows that fail a test.
func (t *Table) keep(test func(row int) bool) {
	kept := make([]bool, len(t.Places)+1)
	for row := range t.Places {
		kept[row] = test(row)
	}
	all, to, from := t.slices(), 0, 0
	for row, keep := range kept {
		if !keep {
			for _, slice := range all {
				slice.move(to, from, row-from)
			}
			to, from = to+row-from, row+1
		}
	}
}

func (t *Table) checkNotEmpty() error {
	switch {
	case len(t.Places) > 0:
		return nil
	case len(t.Skipped) == 0:
		return errNoRows
	}
	commonest := slices.MaxFunc(t.Skipped, func(a, b Skip) int { return a.Rows - b.Rows })
	mend := "check --rows and --where"
	switch commonest.Reason {
	case noPosition, impossiblePosition:
		mend = "check the columns, that longitude and latitude are not swapped, and whether positions are degrees or metres"
	case noValue, valueNotANumber:
		mend = fmt.Sprintf("choose another column than %q with --value", t.ValueName)
	}
	return fmt.Errorf("has no usable row (%s); %s", commonest, mend)
}
