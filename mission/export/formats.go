package export

import (
	"errors"
	"io"
	"path/filepath"
	"strings"

	"fieldfuse/core/parallel"
	"fieldfuse/profiles"
)

// part is one file of an output, and what writes it.
type part struct {
	path  string
	write func(*Result, io.Writer) error
}

// Output is a map's file in the format that its name asks for, and any files that go beside it.
type Output struct {
	parts []part
	// NeedsGrid is true for all but a table. NeedsScores is true for the report.
	NeedsGrid, NeedsScores bool
}

// OutputTo returns the output for a path.
func OutputTo(path string) (Output, error) {
	extension := filepath.Ext(path)
	stem := strings.TrimSuffix(path, extension)
	switch strings.ToLower(extension) {
	case ".csv":
		return Output{parts: []part{{path, (*Result).CSV}}}, nil
	case ".tif", ".tiff":
		return Output{parts: []part{{path, (*Result).geoTIFF}}, NeedsGrid: true}, nil
	case ".asc":
		return Output{parts: []part{
			{path, (*Result).meanGrid}, {stem + ".prj", (*Result).prj}, {stem + "-sd" + extension, (*Result).sdGrid}, {stem + "-sd.prj", (*Result).prj},
		}, NeedsGrid: true}, nil
	case ".geojson":
		return Output{parts: []part{{path, (*Result).geoJSON}}, NeedsGrid: true}, nil
	case ".png":
		return Output{parts: []part{{path, (*Result).png}}, NeedsGrid: true}, nil
	case ".html", ".htm":
		return Output{parts: []part{{path, (*Result).report}}, NeedsGrid: true, NeedsScores: true}, nil
	}
	return Output{}, profiles.Refuse(path, "is in a format that cannot be written; end the name in .csv, .tif, .asc, .geojson, .png or .html")
}

// Paths lists the output's files. The one that was named comes first.
func (o Output) Paths() (paths []string) {
	for _, part := range o.parts {
		paths = append(paths, part.path)
	}
	return paths
}

// Write writes some outputs: all of them whole, or none.
func (r *Result) Write(outputs []Output) error {
	var parts []part
	for _, output := range outputs {
		parts = append(parts, output.parts...)
	}
	files := drafts{hasty: true}
	return files.finish(r.writeParts(&files, parts))
}

func (r *Result) writeParts(files *drafts, parts []part) (err error) {
	writers, failures := make([]*draft, len(parts)), make([]error, len(parts))
	for i, part := range parts {
		if writers[i], err = files.create(part.path); err != nil {
			return err
		}
	}
	parallel.Chunks(len(parts), 1, func(i, _ int) { failures[i] = parts[i].write(r, writers[i]) })
	return errors.Join(failures...)
}
