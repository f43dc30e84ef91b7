package journal

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"fieldfuse/profiles"
)

// Holds reports whether a folder holds a mission.
func Holds(folder string) bool {
	_, err := os.Lstat(filepath.Join(folder, FileName))
	return err == nil
}

// resultNames are what a mission writes in its folder at the end.
var resultNames = []string{"samples.csv", "tracks.csv", "map.csv", "map.tif", "report.html", "summary.json", "maps"}

// IsResult reports whether a path is one of the results of a stored mission.
func IsResult(path string) bool {
	_, err := os.Lstat(path)
	path, _ = filepath.Abs(path)
	if folder := filepath.Dir(path); filepath.Base(folder) == "maps" {
		path = folder
	}
	return err == nil && slices.Contains(resultNames, filepath.Base(path)) && Holds(filepath.Dir(path))
}

// CheckFree refuses a folder that holds a mission, or files that one would replace.
func CheckFree(folder string) error {
	if Holds(folder) {
		return profiles.Refuse(folder, "already holds a mission, which is never overwritten; choose another folder with --out")
	}
	for _, name := range resultNames {
		if _, err := os.Lstat(filepath.Join(folder, name)); err == nil {
			return profiles.Refuse(folder, "already holds %s, which the mission would replace; choose another folder with --out", name)
		}
	}
	if info, err := os.Stat(folder); err == nil && !info.IsDir() {
		return profiles.Refuse(folder, "is a file; name a folder with --out")
	}
	return nil
}

// NewFolder makes a folder under a parent that no other process has.
func NewFolder(parent, profileName string, at time.Time) (string, error) {
	if err := os.MkdirAll(parent, 0o755); err != nil {
		return "", err
	}
	safe := strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) || unicode.IsDigit(c) {
			return c
		}
		return '-'
	}, profileName)
	first := filepath.Join(parent, cmp.Or(strings.Trim(safe, "-"), "mission")+at.Format("-20060102-150405"))
	for n, folder := 2, first; ; n, folder = n+1, fmt.Sprintf("%s-%d", first, n) {
		if err := os.Mkdir(folder, 0o755); !errors.Is(err, fs.ErrExist) {
			return folder, err
		}
	}
}
