package profiles

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"fieldfuse/core/geo"
)

const noColumn = -1

// picked holds the columns to read, counted from 0.
type picked struct {
	x, y         axis
	value, robot int
	time         timeColumns
	tests        []rowTest
	degrees      bool
}

// Names as plainName leaves them.
var (
	lonNames   = []string{"lon", "long", "lng", "longitude"}
	latNames   = []string{"lat", "latitude"}
	eastNames  = []string{"x", "east", "easting"}
	northNames = []string{"y", "north", "northing"}
	// qualifiers leave a position's name that of a position, as next or accel would not.
	qualifiers = []string{"gps", "gnss", "gcs", "utm", "wgs84", "wgs", "84", "deg", "degrees", "decimal", "dd", "m", "metres", "meters",
		"pos", "position", "pose", "coord", "coordinate", "point", "location", "local", "robot", "vehicle", "boat", "field"}
	// bookkeeping columns hold numbers but are never the quantity to map.
	bookkeeping = []string{"", "t", "ts", "time", "times", "timestamp", "date", "id", "index", "row", "no", "station", "robot", "unnamed0"}
)

// wordsOf splits a name at marks and at a capital after a small letter.
func wordsOf(name string) []string {
	var spaced strings.Builder
	var previous rune
	for _, c := range norm.NFKC.String(name) {
		if unicode.IsUpper(c) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(c))
		previous = c
	}
	return strings.FieldsFunc(spaced.String(), func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsNumber(c) })
}

func withoutUnit(name string) string {
	if open := strings.IndexAny(name, "(["); open >= 0 {
		if length := strings.IndexAny(name[open:], ")]"); length > 0 {
			return name[:open] + " " + name[open+length+1:]
		}
	}
	return name
}

// plainName drops a name's unit, marks and letter case, and what qualifies a position's.
func plainName(name string) string {
	words := wordsOf(withoutUnit(name))
	whole := strings.Join(words, "")
	core := strings.Join(slices.DeleteFunc(words, func(word string) bool { return slices.Contains(qualifiers, word) }), "")
	if core = strings.TrimPrefix(core, "gps"); isPositionName(core) {
		return core
	}
	return whole
}

func isPositionName(name string) bool {
	return slices.Contains(lonNames, name) || slices.Contains(latNames, name) || slices.Contains(eastNames, name) || slices.Contains(northNames, name)
}

func plainNames(header []string) []string {
	names := make([]string, len(header))
	for column, name := range header {
		names[column] = plainName(name)
	}
	return names
}

func columnsNamed(names []string, wanted ...string) (columns []int) {
	for column, name := range names {
		if slices.Contains(wanted, name) {
			columns = append(columns, column)
		}
	}
	return columns
}

func namesPair(names, first, second []string) bool {
	return columnsNamed(names, first...) != nil && columnsNamed(names, second...) != nil
}

func namesPosition(row []string) bool {
	// Every such name has one of these letters, which spares most faulty rows the work.
	if len(row) < 2 || !slices.ContainsFunc(row, func(text string) bool { return strings.ContainsAny(text, "xXlLsS") }) || isData(row) {
		return false
	}
	names := plainNames(row)
	return namesPair(names, lonNames, latNames) || namesPair(names, eastNames, northNames)
}

func (l *layout) name(column int) string {
	if column == noColumn {
		return ""
	}
	if name := cell(l.header, column); name != "" {
		return strings.Join(strings.Fields(strings.ToValidUTF8(name, "?")), " ")
	}
	return fmt.Sprintf("column %d", column+1)
}

// list shows a column without a name by its first cell.
func (l *layout) list(columns []int) string {
	names := make([]string, len(columns))
	for i, column := range columns {
		if names[i] = fmt.Sprintf("%.60q (%d)", l.name(column), column+1); l.header == nil && len(l.preview) > 0 {
			names[i] = fmt.Sprintf("%d (such as %.30q)", column+1, cell(l.preview[0], column))
		}
	}
	const most = 100
	if len(names) > most {
		names = append(names[:most], "...")
	}
	return strings.Join(names, ", ")
}

func (l *layout) numeric() []int { return l.columnsOf(isNumber) }

func (l *layout) pick(columns Columns) (p picked, err error) {
	p = picked{value: noColumn, robot: noColumn, time: noTime}
	if err := l.pickPosition(&p, columns); err != nil {
		return p, err
	}
	if p.degrees, err = l.inDegrees(p, columns.Degrees); err != nil || columns.PlacesOnly {
		return p, err
	}
	if !columns.Strict {
		if robots := columnsNamed(l.names, "robot"); robots != nil {
			p.robot = robots[0]
		}
		if p.time, err = l.findTime(columns.Time); err != nil {
			return p, err
		}
	}
	if p.value, err = l.findValue(columns.Value, p); err != nil {
		return p, err
	}
	if p.value == p.time.column && columns.Time == "" {
		p.time = noTime
	}
	p.tests, err = l.bind(columns.Where)
	return p, err
}

func (l *layout) pickPosition(p *picked, columns Columns) error {
	xNames, yNames := eastNames, northNames
	plane := namesPair(l.names, eastNames, northNames)
	wantsMetres := columns.Degrees != nil && !*columns.Degrees && plane
	if columnsNamed(l.names, slices.Concat(lonNames, latNames)...) != nil && !wantsMetres && (namesPair(l.names, lonNames, latNames) || !plane) {
		xNames, yNames = lonNames, latNames
	}
	x, err := l.findAxis("--x", columns.X, xNames, "EW")
	if err != nil {
		return err
	}
	y, err := l.findAxis("--y", columns.Y, yNames, "NS")
	if err != nil {
		return err
	}
	if x == y {
		return fmt.Errorf("x and y are both %s; name two columns", l.list([]int{x}))
	}
	p.x, p.y = l.axisOf(x, "EW"), l.axisOf(y, "NS")
	// Near the meridian, or once a spreadsheet has dropped the zeros, only one of them shows it.
	packed := p.x.packed || p.y.packed
	p.x.packed, p.y.packed = packed, packed
	return nil
}

// findAxis prefers a plain name, such as Latitude, to a qualified one, such as GPS Latitude.
func (l *layout) findAxis(flag, given string, names []string, hemispheres string) (int, error) {
	matches := columnsNamed(l.names, names...)
	plain := slices.DeleteFunc(slices.Clone(matches), func(column int) bool { return len(wordsOf(withoutUnit(l.header[column]))) > 1 })
	switch {
	case given != "":
		return l.find(flag, given)
	case len(plain) > 0:
		matches = plain
	case matches == nil:
		matches = l.hemispheres(hemispheres)
	}
	switch {
	case matches != nil:
		return l.only(flag, matches)
	case l.header == nil:
		return 0, l.noHeader()
	}
	return 0, fmt.Errorf("has no column called %s; rename one of %s, or give it to fuse as %s", names[0], l.list(l.numeric()), flag)
}

func (l *layout) noHeader() error {
	return fmt.Errorf("has no header; add one such as x,y,value or lon,lat,value, or give fuse --x, --y and --value from the columns %s", l.list(l.numeric()))
}

func (l *layout) only(flag string, matches []int) (int, error) {
	if len(matches) > 1 {
		return 0, fmt.Errorf("%s could be any of %s; choose one by its number", flag, l.list(matches))
	}
	return matches[0], nil
}

// find returns the column that the user gave: by its exact name, by its name in any letter case, by
// its number, or by its name without units and marks.
func (l *layout) find(flag, given string) (int, error) {
	given = strings.Join(strings.Fields(given), " ")
	var exact, folded []int
	for column := range l.header {
		if name := norm.NFC.String(l.name(column)); name == norm.NFC.String(given) {
			exact = append(exact, column)
		} else if strings.EqualFold(name, given) {
			folded = append(folded, column)
		}
	}
	number, err := strconv.Atoi(given)
	switch plain := plainName(given); {
	case exact != nil:
		return l.only(flag, exact)
	case folded != nil:
		return l.only(flag, folded)
	case err == nil && number >= 1 && number <= max(len(l.decimals), len(l.header)):
		return number - 1, nil
	case plain != "" && columnsNamed(l.names, plain) != nil:
		return l.only(flag, columnsNamed(l.names, plain))
	}
	return 0, fmt.Errorf("has no column %q for %s; its columns are %s", given, flag, l.list(l.columnsOf(func(string) bool { return true })))
}

func (l *layout) findValue(given string, p picked) (int, error) {
	if given != "" {
		return l.find("--value", given)
	}
	if named := columnsNamed(l.names, "value"); named != nil {
		return l.only("--value", named)
	}
	candidates := slices.DeleteFunc(l.numeric(), func(column int) bool {
		return column >= max(l.width, len(l.header)) || slices.Contains([]int{p.x.column, p.y.column, p.time.column, p.time.date}, column) ||
			column < len(l.names) && (slices.Contains(bookkeeping, l.names[column]) || isPositionName(l.names[column]))
	})
	switch len(candidates) {
	case 0:
		return 0, errors.New("has no column of numbers to map beside the position; add one, or give it to fuse as --value")
	case 1:
		return candidates[0], nil
	}
	return 0, fmt.Errorf("could be mapped by any of %s; give fuse one as --value, or call it \"value\"", l.list(candidates))
}

func (l *layout) inDegrees(p picked, given *bool) (bool, error) {
	x, name := p.x.column, cell(l.names, p.x.column)
	named := slices.Contains(lonNames, name) || p.x.angles || slices.ContainsFunc(wordsOf(cell(l.header, x)), func(word string) bool { return strings.HasPrefix(word, "deg") })
	switch {
	case slices.Contains(latNames, name) || p.x.angles && slices.Contains(l.hemispheres("NS"), x):
		return false, fmt.Errorf("--x is %q, a latitude; x is longitude and y is latitude", l.name(x))
	case given != nil && named && !*given:
		return false, fmt.Errorf("has %q, but positions are wanted in metres; call the columns x and y, or use degrees throughout", l.name(x))
	case given != nil:
		return *given, nil
	case named || slices.Contains(eastNames, name):
		return named, nil
	}
	// One stray fix does not make metres of a log in degrees.
	beyond := 0
	for _, row := range l.preview {
		lon, lonFault := l.number(row, x)
		lat, latFault := l.number(row, p.y.column)
		if lonFault == noFault && latFault == noFault && !(geo.LonLat{Lon: lon, Lat: lat}).Valid() && !(geo.LonLat{Lon: lat, Lat: lon}).Valid() {
			beyond++
		}
	}
	if beyond > len(l.preview)/4 {
		return false, nil
	}
	return false, fmt.Errorf("%s could be degrees or metres; say which with --coordinates", l.list([]int{x, p.y.column}))
}
