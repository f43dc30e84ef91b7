package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fieldfuse/mission/export"
	"fieldfuse/mission/journal"
	"fieldfuse/profiles"
)

// outputsTo returns the outputs for some paths. It refuses any whose files would replace an input,
// a mission's own file, or each other.
func outputsTo(paths, inputs []string) (outputs []export.Output, err error) {
	owners := map[string]string{}
	for _, path := range paths {
		output, err := export.OutputTo(path)
		if err != nil {
			return nil, err
		}
		if owners[absolute(path)] == absolute(path) {
			continue // named twice
		}
		for _, file := range output.Paths() {
			if owner, taken := owners[absolute(file)]; taken {
				return nil, profiles.Refuse(file, "would be written for both %s and %s; rename one", filepath.Base(owner), filepath.Base(path))
			}
			if err := checkReplaceable(file, inputs); err != nil {
				return nil, err
			}
			owners[absolute(file)] = absolute(path)
		}
		outputs = append(outputs, output)
	}
	return outputs, nil
}

func absolute(path string) string {
	path, _ = filepath.Abs(path)
	return path
}

func checkReplaceable(path string, inputs []string) error {
	target, err := os.Stat(path)
	switch {
	case err != nil:
		return nil //nolint:nilerr // nothing is there, or writing will say what is wrong
	case target.IsDir():
		return profiles.Refuse(path, "is a folder; name a file")
	case slices.ContainsFunc(inputs, func(input string) bool {
		source, _ := os.Stat(input)
		return os.SameFile(source, target)
	}):
		return profiles.Refuse(path, "is also an input, and would be lost; write the map to another file")
	}
	if stem, isPrj := strings.CutSuffix(path, ".prj"); isPrj {
		if _, err := os.Stat(stem + ".shp"); err == nil {
			return profiles.Refuse(path, "belongs to a shapefile, and would be lost; give the grid another name")
		}
	}
	return checkNotOwn(path)
}

func checkNotOwn(path string) error {
	if journal.IsResult(path) {
		return profiles.Refuse(path, "is one of a mission's own files, and would be lost; write to another file")
	}
	return nil
}
