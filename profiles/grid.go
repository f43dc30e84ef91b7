package profiles

import (
	"bufio"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"fieldfuse/core/geo"
)

var gridKeys = []string{"ncols", "nrows", "xllcorner", "yllcorner", "xllcenter", "yllcenter", "cellsize", "dx", "dy", "nodata_value"}

// isGrid tells an ESRI ASCII grid from a table, whatever the file is called.
func isGrid(path string) bool {
	grid, _ := readText(path, anyText, MaxInputBytes, func(text *bufio.Reader) (bool, error) {
		start, _ := text.Peek(1024)
		words := strings.Fields(strings.ToLower(string(start)))
		return slices.Contains(words, "ncols") || slices.Contains(words, "nrows"), nil
	})
	return grid || strings.HasSuffix(strings.ToLower(path), ".asc")
}

// ReadGrid reads an ESRI ASCII grid, in the file's own coordinates.
func ReadGrid(path string) (geo.Raster, error) {
	return readText(path, anyText, MaxInputBytes, parseGrid)
}

func parseGrid(text *bufio.Reader) (geo.Raster, error) {
	var raster geo.Raster
	header := map[string]float64{}
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, MaxInputBytes-1)
	for line := 1; lines.Scan(); line++ {
		var err error
		switch words := strings.Fields(lines.Text()); {
		case len(words) == 0:
		case raster.Values == nil && !isGridNumber(words[0]):
			err = parseGridKey(words, header)
		case raster.Values == nil:
			if raster, err = rasterFor(header); err != nil {
				return raster, err
			}
			fallthrough
		default:
			err = appendGridValues(&raster, words)
		}
		if err != nil {
			return raster, fmt.Errorf("line %d: %w", line, err)
		}
	}
	grid := raster.Grid
	switch {
	case lines.Err() != nil:
		return raster, lines.Err()
	case raster.Values == nil:
		return raster, errors.New("has no values; an ESRI ASCII grid has a header, then rows of numbers")
	case len(raster.Values) < grid.Len():
		return raster, fmt.Errorf("has %d values, but ncols × nrows is %d; the file may be cut short", len(raster.Values), grid.Len())
	}
	// The file starts in the north, and a raster in the south.
	slices.Reverse(raster.Values)
	for row := range slices.Chunk(raster.Values, grid.Cols) {
		slices.Reverse(row)
	}
	return raster, nil
}

// gridNumber also takes a decimal comma, as GIS programs write in many countries.
func gridNumber(word string) (float64, error) {
	value, err := strconv.ParseFloat(strings.Replace(word, ",", ".", 1), 64)
	if err != nil {
		return 0, fmt.Errorf("%q is not a number", word)
	}
	return value, nil
}

func isGridNumber(word string) bool {
	_, err := gridNumber(word)
	return err == nil
}

func parseGridKey(words []string, header map[string]float64) (err error) {
	key := strings.Replace(strings.ToLower(words[0]), "centre", "center", 1)
	switch {
	case !slices.Contains(gridKeys, key) && len(header) == 0:
		return nil // a title
	case !slices.Contains(gridKeys, key):
		return fmt.Errorf("%q is not a key of an ESRI ASCII grid; %s", words[0], suggest(key, gridKeys))
	case len(words) != 2:
		return fmt.Errorf("%s must be followed by one number", key)
	}
	header[key], err = gridNumber(words[1])
	return err
}

func rasterFor(header map[string]float64) (geo.Raster, error) {
	var problem error
	// need returns the first of some keys that the header has, and its rank among them.
	need := func(allowed Range, keys ...string) (value float64, rank int) {
		for rank, key := range keys {
			if value, ok := header[key]; ok {
				if err := allowed.Check(value); err != nil && problem == nil {
					problem = fmt.Errorf("%s %w", key, err)
				}
				return value, rank
			}
		}
		if problem == nil {
			problem = fmt.Errorf("the header has no %s; add that line", keys[0])
		}
		return 0, 0
	}
	count, anywhere := Range{Min: 1, Max: MaxInputBytes / 2, Whole: true}, Range{Min: -huge, Max: huge}
	cols, _ := need(count, "ncols")
	rows, _ := need(count, "nrows")
	x, xCentred := need(anywhere, "xllcorner", "xllcenter")
	y, yCentred := need(anywhere, "yllcorner", "yllcenter")
	width, _ := need(positive, "cellsize", "dx")
	height, _ := need(positive, "cellsize", "dy")
	if problem == nil && cols*rows > count.Max {
		problem = fmt.Errorf("ncols × nrows is more than a file within the limit of %s can hold; crop the grid", sizeName(MaxInputBytes))
	}
	raster := geo.Raster{Values: []float64{}, Grid: geo.Grid{
		Origin: geo.Point{X: x - float64(xCentred)*width/2, Y: y - float64(yCentred)*height/2},
		Cell:   geo.Point{X: width, Y: height}, Cols: int(cols), Rows: int(rows),
	}}
	// The format's default. It also stands in for NaN, which JSON cannot hold.
	noData := -9999.0
	if value, ok := header["nodata_value"]; ok && !math.IsNaN(value) && !math.IsInf(value, 0) {
		noData = value
	}
	raster.NoData = &noData
	return raster, problem
}

func appendGridValues(raster *geo.Raster, words []string) error {
	if len(raster.Values)+len(words) > raster.Grid.Len() {
		return fmt.Errorf("there are more values than ncols × nrows, %d; mend the header", raster.Grid.Len())
	}
	for _, word := range words {
		value, err := gridNumber(word)
		if err != nil {
			return err
		}
		// Float grids mark no data by the largest float32, which header and cells round differently.
		if !(math.Abs(value) < 1e38) {
			value = *raster.NoData
		}
		raster.Values = append(raster.Values, value)
	}
	return nil
}
