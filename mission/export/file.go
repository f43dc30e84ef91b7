package export

import (
	"bufio"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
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
type drafts struct {
	files []*draft
	// hasty does not wait for the disk. It is for files that can be made again from their inputs.
	hasty bool
}

func (all *drafts) create(path string) (*draft, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(fmt.Sprintf("%s.%08x.partial", path, rand.Uint32()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, err
	}
	created := &draft{bufio.NewWriterSize(file, 64<<10), file, path}
	all.files = append(all.files, created)
	return created, nil
}

// finish gives every file its name, unless there has been an error; then it removes them.
func (all *drafts) finish(err error) error {
	for _, d := range all.files {
		if err = errors.Join(err, d.Flush()); err == nil && !all.hasty {
			err = d.file.Sync()
		}
		err = errors.Join(err, d.file.Close())
	}
	for _, d := range all.files {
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
	decimals := 4
	if p = frame.ToUser(p); frame.Degrees {
		decimals = 9
	}
	return appendRounded(append(appendRounded(row, p.X, decimals), ','), p.Y, decimals)
}

// textCell quotes text for CSV, and keeps a spreadsheet from taking it for a formula.
func textCell(text string) string {
	if strings.ContainsAny(text[:min(len(text), 1)], "=+-@\t\r") {
		text = "'" + text
	}
	if strings.ContainsAny(text, "\",;\t\r\n") {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}
