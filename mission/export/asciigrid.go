package export

import (
	"fmt"
	"io"
	"math"
	"strconv"

	"fieldfuse/core/geo"
)

// maxStretch bounds how many square cells stand for one of the map's. It is reached at latitude 83°.
const maxStretch = 8

func (r *Result) meanGrid(w io.Writer) error {
	mean, _ := r.Rasters()
	return writeASCIIGrid(w, r.Frame, mean, 10)
}

func (r *Result) sdGrid(w io.Writer) error {
	_, sd := r.Rasters()
	return writeASCIIGrid(w, r.Frame, sd, 7)
}

// writeASCIIGrid writes ESRI's format, whose cells must be square. In degrees the map's are not, so
// they are narrowed to their height, and each takes the value of the map's cell under its centre.
func writeASCIIGrid(w io.Writer, frame geo.Frame, raster *geo.Raster, digits int) error {
	exact := func(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }
	grid, noData := frame.GridToUser(raster.Grid), exact(*raster.NoData)
	stretch, size := grid.Cell.X/grid.Cell.Y, "cellsize "+exact(grid.Cell.Y)
	if stretch > maxStretch {
		stretch, size = 1, "dx "+exact(grid.Cell.X)+"\ndy "+exact(grid.Cell.Y) // as GDAL extends the format
	}
	cols := int(math.Ceil(float64(grid.Cols)*stretch - 1e-6))
	if _, err := fmt.Fprintf(w, "ncols %d\nnrows %d\nxllcorner %s\nyllcorner %s\n%s\nNODATA_value %s\n",
		cols, grid.Rows, exact(grid.Origin.X), exact(grid.Origin.Y), size, noData); err != nil {
		return err
	}
	return writeRows(w, grid.Rows, cols*(digits+3), func(text []byte, fromNorth int) []byte {
		row := raster.Values[(grid.Rows-1-fromNorth)*grid.Cols:]
		for col := range cols {
			if value := row[min(int((float64(col)+0.5)/stretch), grid.Cols-1)]; value == *raster.NoData {
				text = append(text, noData...)
			} else {
				text = appendDigits(text, value, digits)
			}
			text = append(text, ' ')
		}
		text[len(text)-1] = '\n'
		return text
	})
}
