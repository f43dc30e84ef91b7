package profiles

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// RowRange is a range of rows, counted from 1 below the header. An end of 0 is open.
type RowRange struct{ First, Last int }

// ParseRowRange reads FIRST:LAST, in which either may be left out, or one row's number.
func ParseRowRange(text string) (RowRange, error) {
	first, last, isRange := strings.Cut(strings.Replace(text, "-", ":", 1), ":")
	if !isRange {
		last = first
	}
	from, fromErr := strconv.Atoi(cmp.Or(strings.TrimSpace(first), "1"))
	to, toErr := strconv.Atoi(cmp.Or(strings.TrimSpace(last), strconv.Itoa(math.MaxInt32)))
	if fromErr != nil || toErr != nil || from < 1 || to < from || strings.HasPrefix(text, "-") {
		return RowRange{}, errors.New("write it as FIRST:LAST, counted from 1 below the header, such as 1:366")
	}
	return RowRange{from, to}, nil
}

func (r RowRange) excludes(row int) bool { return row < r.First || r.Last > 0 && row > r.Last }

// Condition compares one column with a number, a time or a text.
type Condition struct {
	column, operand string
	// reason is why a row that fails it is skipped.
	reason string
	// holds says whether it is met by a cell that is less, equal and greater.
	holds            [3]bool
	number           float64
	moment           moment
	isNumber, isTime bool
}

var comparisons = map[string][3]bool{
	"<": {true, false, false}, "<=": {true, true, false}, "=": {false, true, false}, "==": {false, true, false},
	">": {false, false, true}, ">=": {false, true, true}, "!=": {true, false, true}, "<>": {true, false, true},
}

// ParseCondition reads one comparison, such as "Sal ppt>30".
func ParseCondition(text string) (Condition, error) {
	const operators = "<>=!"
	at := max(strings.IndexAny(text, operators), 0)
	rest := strings.TrimLeft(text[at:], operators)
	unquoted := func(text string) string { return strings.Trim(text, ` "'`) }
	holds, known := comparisons[text[at:len(text)-len(rest)]]
	c := Condition{column: unquoted(text[:at]), operand: unquoted(rest), holds: holds, reason: fmt.Sprintf("fail --where %q", text)}
	if !known || c.column == "" || strings.ContainsAny(rest, "<>=") {
		return c, errors.New("write one comparison by <, <=, >, >=, = or !=, in quotes, such as 'depth>0'; repeat --where for more")
	}
	var fault fault
	c.number, fault = parseNumber(c.operand, decimalUnknown)
	c.isNumber = fault == noFault
	c.moment, c.isTime = parseMoment(c.operand)
	switch {
	case fault == ambiguousNumber:
		return c, errors.New("write the number with a decimal point and no thousands separator")
	case c.isTime && c.moment.dateS != c.moment.swappedS:
		return c, errors.New("write the date as 2024-06-30")
	case !c.isNumber && !c.isTime && holds[0] != holds[2]:
		return c, fmt.Errorf("%q is no number, date or time; compare text by = or !=", c.operand)
	}
	return c, nil
}

func (c *Condition) holdsFor(value, operand float64) bool {
	return !math.IsNaN(value) && c.holds[cmp.Compare(value, operand)+1]
}

func (c *Condition) holdsForText(text string) bool {
	return strings.EqualFold(text, c.operand) == c.holds[1]
}

// rowTest is a condition with its column found.
type rowTest struct {
	Condition
	at                  int
	inDoubt, monthFirst bool
}

func (l *layout) bind(conditions []Condition) ([]rowTest, error) {
	var tests []rowTest
	for _, condition := range conditions {
		column, err := l.find("--where", condition.column)
		if err != nil {
			return nil, err
		}
		test := rowTest{Condition: condition, at: column}
		if test.inDoubt, test.monthFirst = l.dateOrder(column); test.inDoubt {
			// A day above 12 shows the order.
			for _, row := range l.preview {
				if m, ok := parseMoment(cell(row, column)); ok && math.IsNaN(m.dateS+m.swappedS) {
					test.inDoubt, test.monthFirst = false, math.IsNaN(m.dateS)
				}
			}
		}
		tests = append(tests, test)
	}
	return tests, nil
}

// passes compares a position in degrees however it is written. A cell with no number, or no time,
// meets only !=.
func (l *layout) passes(row []string, test *rowTest, p *picked) (bool, error) {
	text, differs := cell(row, test.at), test.holds[0] && test.holds[2]
	if test.isTime {
		return test.passesTime(text, differs)
	} else if !test.isNumber {
		return test.holdsForText(text), nil
	}
	value, fault := l.number(row, test.at)
	for _, x := range []*axis{&p.x, &p.y} {
		if x.column == test.at {
			value, fault = l.coordinate(row, x)
		}
	}
	switch fault {
	case noFault:
		return test.holdsFor(value, test.number), nil
	case ambiguousNumber:
		return false, errors.New(fault.describe(text))
	default:
		return differs, nil
	}
}

// passesTime compares as written, and only the parts that the operand has.
func (test *rowTest) passesTime(text string, differs bool) (bool, error) {
	m, ok := parseMoment(text)
	want := test.moment
	if !ok || want.hasDate && !m.hasDate || !want.hasDate && !m.hasClock {
		return differs, nil
	}
	if !want.hasClock {
		m.clockS = 0
	}
	if !want.hasDate {
		m.dateS, m.swappedS = 0, 0
	}
	dayFirst, monthFirst := test.holdsFor(m.dateS+m.clockS, want.dateS+want.clockS), test.holdsFor(m.swappedS+m.clockS, want.dateS+want.clockS)
	if test.inDoubt && dayFirst != monthFirst {
		return false, fmt.Errorf("%q could have its day or its month first; for --where, end the heading in d/m/y or m/d/y", text)
	}
	return test.monthFirst && monthFirst || !test.monthFirst && dayFirst, nil
}

const outsideRows = "outside --rows"

// Filter applies the rows and conditions of columns to a table that was not read from text. Its
// columns are the position, the value, robot and t_s.
func (t *Table) Filter(columns Columns) error {
	if columns.Rows == (RowRange{}) && columns.Where == nil {
		return nil
	}
	header := []string{"x", "y", "value", t.ValueName, "t_s", "robot"}
	if t.Degrees {
		header[0], header[1] = "lon", "lat"
	}
	tests := make([]func(i int) bool, len(columns.Where))
	for n, c := range columns.Where {
		column := slices.IndexFunc(header, func(name string) bool { return strings.EqualFold(name, c.column) })
		if column < 0 || column < len(header)-1 && !c.isNumber {
			return fmt.Errorf("has no %q for --where; compare robot with a name, or one of %q with a number", c.column, header[:len(header)-1])
		}
		tests[n] = func(i int) bool {
			if column == len(header)-1 {
				return c.holdsForText(t.RobotOf(i))
			}
			return c.holdsFor([]float64{t.Places[i].X, t.Places[i].Y, t.Values[i], t.Values[i], t.TimesS[i]}[column], c.number)
		}
	}
	t.Rows = make([]int32, len(t.Places))
	for i := range t.Rows {
		t.Rows[i] = int32(i + 1)
	}
	t.keep(func(i int) bool {
		failed := slices.IndexFunc(tests, func(test func(int) bool) bool { return !test(i) })
		switch {
		case columns.Rows.excludes(i + 1):
			t.count(Skip{Reason: outsideRows, Rows: 1})
		case failed >= 0:
			t.count(Skip{Reason: columns.Where[failed].reason, Rows: 1})
		default:
			return true
		}
		return false
	})
	return t.checkNotEmpty()
}
