package journal

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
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

// CheckFree refuses a folder that holds a mission.
func CheckFree(folder string) error {
	if Holds(folder) {
		return profiles.Refuse(folder, "already holds a mission, which is never overwritten; choose another folder with --out")
	}
	if info, err := os.Stat(folder); err == nil && !info.IsDir() {
		return profiles.Refuse(folder, "is a file; name a folder with --out")
	}
	return nil
}

// NewFolder makes a folder under missions/ that no other process has.
func NewFolder(profileName string, at time.Time) (string, error) {
	const parent = "missions"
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
