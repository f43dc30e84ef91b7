package export

import (
	"bufio"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"fieldfuse/core/geo"
)

// draft is a file that takes its name only once it is whole.
type draft struct {
	*bufio.Writer
	file *os.File
	path string
}

// drafts are files that are written side by side.
type drafts []*draft

func (all *drafts) create(path string) (*draft, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	file, err := os.Create(path + ".partial")
	if err != nil {
		return nil, err
	}
	*all = append(*all, &draft{bufio.NewWriterSize(file, 64<<10), file, path})
	return (*all)[len(*all)-1], nil
}

// finish gives every file its name, unless there has been an error; then it removes them.
func (all drafts) finish(err error) error {
	for _, d := range all {
		err = errors.Join(err, d.Flush(), d.file.Sync(), d.file.Close())
	}
	for _, d := range all {
		if err == nil {
			err = os.Rename(d.file.Name(), d.path)
		}
		if err != nil {
			_ = os.Remove(d.file.Name())
		}
	}
	return err
}

// writeFile writes a file whole or not at all. A write error surfaces when it is flushed.
func writeFile(path string, write func(*bufio.Writer)) error {
	var files drafts
	file, err := files.create(path)
	if err == nil {
		write(file.Writer)
	}
	return files.finish(err)
}

// Copy copies a file, whole or not at all.
func Copy(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	var files drafts
	file, err := files.create(to)
	if err == nil {
		_, err = file.ReadFrom(source)
	}
	return files.finish(err)
}

func positionHeader(frame geo.Frame) string {
	if frame.Degrees {
		return "lon,lat"
	}
	return "x,y"
}

// appendPosition rounds to about a tenth of a millimetre, which also undoes the rounding of the projection.
func appendPosition(row []byte, frame geo.Frame, p geo.Point) []byte {
	perUnit := 1e4
	if p = frame.ToUser(p); frame.Degrees {
		perUnit = 1e9
	}
	return appendRounded(append(appendRounded(row, p.X, perUnit), ','), p.Y, perUnit)
}

func appendRounded(row []byte, value, perUnit float64) []byte {
	if value = math.Round(value*perUnit) / perUnit; value == 0 {
		return append(row, '0') // never −0
	}
	return strconv.AppendFloat(row, value, 'f', -1, 64)
}

// textCell quotes text for CSV, and keeps a spreadsheet from taking it for a formula.
func textCell(text string) string {
	if strings.ContainsAny(text[:min(len(text), 1)], "=+-@") {
		text = "'" + text
	}
	if strings.ContainsAny(text, "\",;") {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}
