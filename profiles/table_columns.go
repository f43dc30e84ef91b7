package profiles

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"fieldfuse/core/geo"
)

const noColumn = -1

// picked holds the columns to read, counted from 0.
type picked struct {
	x, y, value, robot int
	degrees            bool
}

// Names as plainName leaves them.
var (
	lonNames   = []string{"lon", "long", "lng", "longitude", "londeg", "longitudedeg", "gpslon", "gpslongitude"}
	latNames   = []string{"lat", "latitude", "latdeg", "latitudedeg", "gpslat", "gpslatitude"}
	eastNames  = []string{"x", "xm", "east", "eastm", "easting"}
	northNames = []string{"y", "ym", "north", "northm", "northing"}
	// bookkeeping columns hold numbers but are never the quantity to map.
	bookkeeping = []string{"", "t", "ts", "time", "times", "timestamp", "date", "id", "index", "row", "no", "station", "robot", "unnamed0"}

	unitsAndMarks = regexp.MustCompile(`\(.*?\)|\[.*?\]|[^\pL\pN]`)
)

func plainName(name string) string { return unitsAndMarks.ReplaceAllString(strings.ToLower(name), "") }

func columnsNamed(header []string, names []string) (columns []int) {
	for column, name := range header {
		if slices.Contains(names, plainName(name)) {
			columns = append(columns, column)
		}
	}
	return columns
}

func namesPair(header, first, second []string) bool {
	return columnsNamed(header, first) != nil && columnsNamed(header, second) != nil
}

func namesPosition(row []string) bool {
	return countNumbers(row) < 2 && (namesPair(row, lonNames, latNames) || namesPair(row, eastNames, northNames))
}

func (l layout) name(column int) string {
	if column == noColumn {
		return ""
	}
	if name := cell(l.header, column); name != "" {
		return name
	}
	return fmt.Sprintf("column %d", column+1)
}

func (l layout) list(columns []int) string {
	names := make([]string, len(columns))
	for i, column := range columns {
		names[i] = fmt.Sprintf("%q (%d)", l.name(column), column+1)
	}
	return strings.Join(names, ", ")
}

// numeric returns the columns in which at least half the filled cells of the preview are numbers.
func (l layout) numeric() (columns []int) {
	for column := range l.decimals {
		numbers, others := 0, 0
		for _, row := range l.preview {
			if _, err := parseNumber(cell(row, column), decimalPoint); err == nil {
				numbers++
			} else if !errors.Is(err, errBlank) {
				others++
			}
		}
		if numbers > 0 && numbers >= others {
			columns = append(columns, column)
		}
	}
	return columns
}

func (l layout) pick(columns Columns) (p picked, err error) {
	p = picked{value: noColumn, robot: noColumn}
	xNames, yNames := eastNames, northNames
	wantsMetres := columns.Degrees != nil && !*columns.Degrees && namesPair(l.header, eastNames, northNames)
	if columnsNamed(l.header, slices.Concat(lonNames, latNames)) != nil && !wantsMetres &&
		(namesPair(l.header, lonNames, latNames) || !namesPair(l.header, eastNames, northNames)) {
		xNames, yNames = lonNames, latNames
	}
	if p.x, err = l.find("--x", columns.X, xNames); err != nil {
		return p, err
	}
	if p.y, err = l.find("--y", columns.Y, yNames); err != nil {
		return p, err
	}
	if p.x == p.y {
		return p, fmt.Errorf("x and y are both %s; name two columns", l.list([]int{p.x}))
	}
	if robots := columnsNamed(l.header, []string{"robot"}); robots != nil {
		p.robot = robots[0]
	}
	if p.degrees, err = l.inDegrees(p, columns.Degrees); err != nil || columns.PlacesOnly {
		return p, err
	}
	p.value, err = l.findValue(columns.Value, p)
	return p, err
}

// find returns the column that the user gave, or else the only one with one of the names.
func (l layout) find(flag, given string, names []string) (int, error) {
	matches := columnsNamed(l.header, names)
	if given != "" {
		matches = nil
		for column := range l.header {
			if strings.EqualFold(cell(l.header, column), strings.TrimSpace(given)) {
				matches = append(matches, column)
			}
		}
		if number, err := strconv.Atoi(given); err == nil && matches == nil && number >= 1 && number <= len(l.decimals) {
			return number - 1, nil
		}
		if matches == nil && plainName(given) != "" {
			matches = columnsNamed(l.header, []string{plainName(given)})
		}
	}
	switch {
	case len(matches) == 1:
		return matches[0], nil
	case len(matches) > 1:
		return 0, fmt.Errorf("%s could be any of %s; choose one by its number", flag, l.list(matches))
	case given != "":
		return 0, fmt.Errorf("has no column %q for %s; its columns of numbers are %s", given, flag, l.list(l.numeric()))
	case l.header == nil:
		return 0, errors.New("has no header; add one such as x,y,value or lon,lat,value, or give fuse --x, --y and --value as column numbers")
	}
	return 0, fmt.Errorf("has no column called %s; rename one of %s, or give it to fuse as %s", names[0], l.list(l.numeric()), flag)
}

func (l layout) findValue(given string, p picked) (int, error) {
	if given != "" || l.header == nil || columnsNamed(l.header, []string{"value"}) != nil {
		return l.find("--value", given, []string{"value"})
	}
	others := columnsNamed(l.header, slices.Concat(bookkeeping, lonNames, latNames, eastNames, northNames))
	candidates := slices.DeleteFunc(l.numeric(), func(column int) bool {
		return column == p.x || column == p.y || slices.Contains(others, column)
	})
	switch len(candidates) {
	case 0:
		return 0, errors.New("has no column of numbers to map beside the position; add one, or give it to fuse as --value")
	case 1:
		return candidates[0], nil
	}
	return 0, fmt.Errorf("could be mapped by any of %s; give fuse one as --value, or call it \"value\"", l.list(candidates))
}

func (l layout) inDegrees(p picked, given *bool) (bool, error) {
	name := plainName(cell(l.header, p.x))
	switch named := slices.Contains(lonNames, name); {
	case slices.Contains(latNames, name):
		return false, fmt.Errorf("--x is %q, a latitude; x is longitude and y is latitude", l.name(p.x))
	case given != nil && named && !*given:
		return false, fmt.Errorf("has %q, but positions are wanted in metres; call the columns x and y, or use degrees throughout", l.name(p.x))
	case given != nil:
		return *given, nil
	case named || slices.Contains(eastNames, name):
		return named, nil
	}
	for _, row := range l.preview {
		x, xErr := l.number(row, p.x)
		y, yErr := l.number(row, p.y)
		if xErr == nil && yErr == nil && !(geo.LonLat{Lon: x, Lat: y}).Valid() {
			return false, nil
		}
	}
	return false, fmt.Errorf("%s could be degrees or metres; say which with --coordinates", l.list([]int{p.x, p.y}))
}
