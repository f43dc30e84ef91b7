package profiles

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"fieldfuse/core/geo"
)

// Columns says how to read a table. The zero value finds everything by name.
type Columns struct {
	// X, Y and Value are column names, or numbers from 1.
	X, Y, Value string
	// Degrees, when set, says whether positions are longitude and latitude.
	Degrees *bool
	// PlacesOnly reads no value.
	PlacesOnly bool
	// Strict refuses a row that cannot be read, rather than counting it as skipped. It is for
	// tables whose rows each matter, such as stations.
	Strict bool
}

// Table holds the usable rows of a table, with places in the file's own coordinates.
type Table struct {
	Degrees   bool
	ValueName string
	Places    []geo.Point
	Values    []float64
	// Robots is empty unless the table has a robot column.
	Robots []string
	// Rows numbers each usable row among all below the header, from 1. It is nil if they are 1, 2, 3...
	Rows []int32
	// TimesS is nil if no time is known, and NaN for a row without one.
	TimesS  []float64
	Clock   Clock
	Skipped []Skip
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

var errTooManyRows = errors.New("is over the limit of 5 million samples; thin or split it")

// Loggers write these for "no reading".
var sentinels = []float64{-999, -999.9, -999.99, -9999, -9999.9, -9999.99, -99999, 999.99, 9999.99}

// ReadTable reads places and values from text as loggers and spreadsheets save it.
func ReadTable(path string, columns Columns) (Table, error) {
	if holdsMoreThan(path, '\n', MaxSamples+previewRows) {
		return Table{}, Refuse(path, "%v", errTooManyRows)
	}
	return readText(path, anyText, MaxInputBytes, func(text *bufio.Reader) (Table, error) { return parseTable(text, columns) })
}

func parseTable(text *bufio.Reader, columns Columns) (Table, error) {
	layout, err := findLayout(text)
	if err != nil {
		return Table{}, err
	}
	picked, err := layout.pick(columns)
	if err != nil {
		return Table{}, err
	}
	reader := rowReader{layout: layout, picked: picked, strict: columns.Strict, names: map[string]string{}}
	reader.table = Table{Degrees: picked.degrees, ValueName: layout.name(picked.value)}
	rows := layout.rows(text)
	for {
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			return reader.finish()
		} else if err != nil {
			return Table{}, err
		}
		if line, _ := rows.FieldPos(0); line >= layout.firstDataLine && !isComment(row) {
			if err := reader.add(row, line); err != nil {
				return Table{}, fmt.Errorf("line %d: %w", line, err)
			}
		}
	}
}

type rowReader struct {
	layout layout
	picked picked
	strict bool
	// names holds one copy of each robot's name, so that a name does not keep its whole row alive.
	names map[string]string
	table Table
	row   int32
}

func (r *rowReader) add(row []string, line int) error {
	if len(r.table.Places) == MaxSamples {
		return errTooManyRows
	}
	if err := r.layout.checkWidth(row); err != nil {
		return err
	}
	r.row++
	var numbers [3]float64
	var missing [3]error
	for i, column := range []int{r.picked.x, r.picked.y, r.picked.value} {
		if column != noColumn {
			numbers[i], missing[i] = r.layout.number(row, column)
		}
		if ambiguous, ok := errors.AsType[ambiguousNumber](missing[i]); ok {
			return ambiguous
		}
	}
	place, value := geo.Point{X: numbers[0], Y: numbers[1]}, numbers[2]
	switch badPlace := checkPoints(r.table.Degrees, place); {
	case slices.Equal(row, r.layout.header):
		// Logs that were joined end to end repeat their header.
	case missing[0] != nil || missing[1] != nil:
		return r.skip(line, "no position", cmp.Or(missing[0], missing[1]))
	case badPlace != nil:
		return r.skip(line, "impossible position", badPlace)
	case r.table.Degrees && place == geo.Point{} && !r.strict:
		return r.skip(line, "no position", nil)
	case errors.Is(missing[2], errBlank) || slices.Contains(sentinels, value) || math.Abs(value) > 1e30:
		return r.skip(line, "no value", nil)
	case missing[2] != nil:
		return r.skip(line, "value is not a number", missing[2])
	default:
		r.table.Places, r.table.Values = append(r.table.Places, place), append(r.table.Values, value)
		r.table.Rows = append(r.table.Rows, r.row)
		if r.picked.robot != noColumn {
			r.table.Robots = append(r.table.Robots, r.robotName(cell(row, r.picked.robot)))
		}
	}
	return nil
}

func (r *rowReader) robotName(text string) string {
	if _, known := r.names[text]; !known {
		r.names[strings.Clone(text)] = strings.Clone(text)
	}
	return r.names[text]
}

// skip counts a row. In a strict table, a row with a fault is an error instead.
func (r *rowReader) skip(line int, reason string, fault error) error {
	if r.strict && fault != nil {
		return fmt.Errorf("%s: %w; mend or remove the row", reason, fault)
	}
	i := slices.IndexFunc(r.table.Skipped, func(s Skip) bool { return s.Reason == reason })
	if i < 0 {
		i, r.table.Skipped = len(r.table.Skipped), append(r.table.Skipped, Skip{Reason: reason, FirstLine: line})
		if fault != nil {
			r.table.Skipped[i].Detail = fault.Error()
		}
	}
	r.table.Skipped[i].Rows++
	return nil
}

func (r *rowReader) finish() (Table, error) {
	switch {
	case len(r.table.Places) > 0:
		return r.table, nil
	case len(r.table.Skipped) == 0:
		return Table{}, errors.New("has no rows of numbers below its header")
	}
	return Table{}, fmt.Errorf("has no usable row (%s); check the columns, that longitude and latitude are not swapped, and whether positions are degrees or metres",
		r.table.Skipped[0])
}
