package profiles

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"fieldfuse/core/geo"
	"fieldfuse/core/parallel"
)

// Why rows are skipped.
const (
	noPosition         = "no position"
	impossiblePosition = "impossible position"
	noValue            = "no value"
	valueNotANumber    = "value is not a number"
	aTotal             = "a total"
	cutShort           = "cut short"
	cellsMissing       = "cells are missing"
)

// pieceBytes is how much text one core takes at a time.
const pieceBytes = 64 << 10

// rowReader turns rows of text into a table.
type rowReader struct {
	layout  *layout
	picked  *picked
	columns *Columns
	// needsAllCells is true where spaces part the cells, so that a missing one shifts the rest.
	needsAllCells bool

	table Table
	// line is that of the row being read, and rows counts those so far.
	line, rows int
	sentinels  sentinelLines
}

func newRowReader(l *layout, p *picked, columns *Columns) *rowReader {
	table := Table{
		Degrees: p.degrees, XName: l.name(p.x.column), YName: l.name(p.y.column), ValueName: l.name(p.value), TimeName: l.name(p.time.column),
		Places: []geo.Point{}, Clock: p.time.clock, Warning: p.time.warning,
	}
	if p.value != noColumn {
		table.Values, table.Rows = []float64{}, []int32{}
	}
	if p.robot != noColumn {
		table.Robots = []uint8{}
	}
	if p.time.column != noColumn {
		table.TimesS = []float64{}
	}
	if p.time.inDoubt {
		table.SwappedS = []float64{}
	}
	return &rowReader{layout: l, picked: p, columns: columns, table: table, line: l.firstDataLine,
		needsAllCells: l.separator == ' ' && l.mostly(l.width-1, isNumber)}
}

// readBlock returns the text that must wait for the next block. Quotes may hide line ends, and --rows
// needs each row's number, so either keeps the work on one core.
func (r *rowReader) readBlock(block string, last bool) (rest string, err error) {
	quoted := strings.Contains(block, `"`)
	if !quoted && r.columns.Rows == (RowRange{}) {
		err = r.readPieces(block)
	} else {
		keepBytes := 0
		if quoted && !last {
			keepBytes = min(maxQuotedBytes, len(block)/2)
		}
		r.table.reserve(strings.Count(block, "\n") + 1)
		rest, err = r.readRows(block, keepBytes, quoted)
	}
	if err == nil && len(r.table.Places) > MaxSamples {
		err = errTooManyRows
	}
	return rest, err
}

// readPieces lets each core fill its own stretch of the table's spare capacity, and then closes the gaps.
func (r *rowReader) readPieces(block string) error {
	type piece struct {
		rowReader
		text     string
		at, line int
		err      error
	}
	pieces := make([]piece, 0, len(block)/pieceBytes+1)
	room := 0
	for block != "" {
		end := min(pieceBytes, len(block))
		if length := strings.IndexByte(block[end:], '\n'); length >= 0 {
			end += length + 1
		} else {
			end = len(block)
		}
		pieces = append(pieces, piece{text: block[:end], at: len(r.table.Places) + room, line: r.line + room})
		room, block = room+strings.Count(block[:end], "\n"), block[end:]
	}
	r.table.reserve(room + 1)
	parallel.Chunks(len(pieces), 1, func(i, _ int) {
		p, own := &pieces[i], *r
		own.table.move(p.at, p.at, 0)
		own.line, own.rows, own.table.Skipped, own.table.RobotNames = p.line, 0, nil, nil
		_, p.err = own.readRows(p.text, 0, false)
		p.rowReader = own
	})
	for i := range pieces {
		if err := cmp.Or(pieces[i].err, r.join(&pieces[i].rowReader, pieces[i].at)); err != nil {
			return err
		}
	}
	return nil
}

// join takes over the rows that a piece's reader put in the table from at onwards.
func (r *rowReader) join(piece *rowReader, at int) error {
	first := len(r.table.Places)
	r.table.move(first, at, len(piece.table.Places)-at)
	var robots [MaxRobots]uint8
	for i, name := range piece.table.RobotNames {
		var err error
		if robots[i], err = r.table.NumberRobot(name); err != nil {
			return err
		}
	}
	for i := first; i < len(r.table.Robots); i++ {
		r.table.Robots[i] = robots[r.table.Robots[i]]
	}
	for i := first; i < len(r.table.Rows); i++ {
		r.table.Rows[i] += int32(r.rows)
	}
	for _, skip := range piece.table.Skipped {
		r.table.count(skip)
	}
	for i, line := range piece.sentinels {
		r.sentinels[i] = cmp.Or(r.sentinels[i], line)
	}
	r.line, r.rows = piece.line, r.rows+piece.rows
	return nil
}

// readRows reads until no more than keepBytes are left.
func (r *rowReader) readRows(text string, keepBytes int, quoted bool) (string, error) {
	row := make([]string, 0, r.layout.width+8)
	for len(text) > keepBytes {
		var rest string
		if row, rest = splitRow(row[:0], text, r.layout.separator); !isComment(row) {
			if err := r.add(row, rest == "" && text[len(text)-1] != '\n'); err != nil {
				return "", fmt.Errorf("line %d: %w", r.line, err)
			}
		}
		if r.line++; quoted {
			r.line += strings.Count(text[:len(text)-len(rest)], "\n") - 1
		}
		text = rest
	}
	return text, nil
}

// add reads one row, which is unended if the file stops before its line end.
func (r *rowReader) add(row []string, unended bool) error {
	l, p := r.layout, r.picked
	x, xFault := l.coordinate(row, &p.x)
	y, yFault := l.coordinate(row, &p.y)
	if xFault == notANumber && yFault == notANumber {
		if isHeader, err := r.isHeaderAgain(row); isHeader {
			return err
		}
	}
	if r.rows++; r.columns.Rows.excludes(r.rows) {
		return r.skip(outsideRows, nil)
	}
	if err := l.checkWidth(row); err != nil {
		return err
	}
	for i := range p.tests {
		if passes, err := l.passes(row, &p.tests[i], p); !passes {
			return cmp.Or(err, r.skip(p.tests[i].reason, nil))
		}
	}
	value, valueFault := 0.0, noFault
	if p.value != noColumn {
		value, valueFault = l.number(row, p.value)
	}
	switch place := (geo.Point{X: x, Y: y}); {
	case xFault != noFault:
		return r.skipFault(noPosition, xFault, cell(row, p.x.column))
	case yFault != noFault:
		return r.skipFault(noPosition, yFault, cell(row, p.y.column))
	case p.robot != 0 && isTotal(row[0]):
		return r.skip(aTotal, nil)
	case r.needsAllCells && len(row) < l.width && !unended:
		return r.skip(cellsMissing, func() string { return fmt.Sprintf("it has %d, and most have %d", len(row), l.width) })
	case !r.columns.Strict && (p.degrees && place == geo.Point{} || x == y && x <= -999 && sentinelIndex(x) >= 0 && r.isFarOff(x)):
		return r.skip(noPosition, nil)
	case !isPlace(p.degrees, place):
		return r.skip(impossiblePosition, func() string { return checkPoints(p.degrees, place).Error() })
	case valueFault == blankCell || math.Abs(value) > 1e30:
		return r.skip(noValue, nil)
	case valueFault != noFault:
		return r.skipFault(valueNotANumber, valueFault, cell(row, p.value))
	case unended && !r.columns.Strict && r.isCut(row):
		return r.skip(cutShort, nil)
	default:
		return r.accept(row, place, value)
	}
}

// isTotal knows the labels of the rows that spreadsheets put below a table.
func isTotal(label string) bool {
	return label >= "A" && slices.ContainsFunc([]string{"total", "totals", "grand total", "sum", "mean", "average"}, func(word string) bool {
		return strings.EqualFold(word, strings.TrimSuffix(label, ":"))
	})
}

// isFarOff is true of a coordinate that is over twice as far out as the first rows' are.
func (r *rowReader) isFarOff(x float64) bool {
	return !slices.ContainsFunc(r.layout.preview, func(row []string) bool {
		other, _ := r.layout.number(row, r.picked.x.column)
		return other != x && other < x/2
	})
}

func (r *rowReader) accept(row []string, place geo.Point, value float64) error {
	t := &r.table
	if t.Robots != nil {
		robot, err := t.NumberRobot(strings.ToValidUTF8(cell(row, r.picked.robot), "?"))
		if err != nil {
			return err
		}
		t.Robots = append(t.Robots, robot)
	}
	if t.Places = append(t.Places, place); t.Values != nil {
		t.Values, t.Rows = append(t.Values, value), append(t.Rows, int32(r.rows))
	}
	if i := sentinelIndex(value); i >= 0 && r.sentinels[i] == 0 {
		r.sentinels[i] = r.line
	}
	if t.TimesS != nil {
		atS, swappedS := r.layout.timeOf(row, &r.picked.time)
		if t.TimesS = append(t.TimesS, atS); t.SwappedS != nil {
			t.SwappedS = append(t.SwappedS, swappedS)
		}
	}
	return nil
}

// isHeaderAgain passes over the headers of logs that were joined end to end, if they agree.
func (r *rowReader) isHeaderAgain(row []string) (bool, error) {
	if slices.Equal(row, r.layout.written) {
		return true, nil
	} else if r.layout.header == nil || !namesPosition(row) {
		return false, nil
	}
	names := plainNames(row)
	for _, column := range []int{r.picked.x.column, r.picked.y.column, r.picked.value} {
		if cell(names, column) != cell(r.layout.names, column) {
			return true, errors.New("starts a second table with other columns; put each table in a file of its own")
		}
	}
	return true, nil
}

// isCut reports whether the file stops within a number that is read: cells are missing after it, or it
// has fewer decimals than the many rows before it all have.
func (r *rowReader) isCut(row []string) bool {
	l, last := r.layout, len(row)-1
	if last != r.picked.x.column && last != r.picked.y.column && last != r.picked.value {
		return false
	}
	decimalsOf := func(text string) int {
		if mark := strings.LastIndexAny(text, ".,"); mark >= 0 {
			return len(text) - mark - 1
		}
		return 0
	}
	const many = 10
	before := l.preview[:max(len(l.preview)-1, 0)]
	if len(before) > 0 && !slices.ContainsFunc(before, func(other []string) bool { return len(other) <= len(row) }) {
		return true
	}
	return len(before) >= many && decimalsOf(row[last]) < decimalsOf(cell(before[0], last)) && !slices.ContainsFunc(before, func(other []string) bool {
		return decimalsOf(cell(other, last)) != decimalsOf(cell(before[0], last))
	})
}

func (r *rowReader) skipFault(reason string, f fault, text string) error {
	if f == ambiguousNumber {
		return errors.New(f.describe(text))
	}
	return r.skip(reason, func() string { return f.describe(text) })
}

// skip counts a row, and describes the first for each reason. In a strict table, a row with a fault
// to describe is an error instead.
func (r *rowReader) skip(reason string, describe func() string) error {
	if r.columns.Strict && describe != nil {
		return fmt.Errorf("%s: %s; mend or remove the row", reason, describe())
	}
	skip := Skip{Reason: reason, Rows: 1, FirstLine: r.line}
	if describe != nil && !slices.ContainsFunc(r.table.Skipped, func(s Skip) bool { return s.Reason == reason }) {
		skip.Detail = describe()
	}
	r.table.count(skip)
	return nil
}

func (r *rowReader) finish() (Table, error) {
	r.table.dropSentinels(r.sentinels)
	r.table.settleTimes()
	return r.table, r.table.checkNotEmpty()
}
