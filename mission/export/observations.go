package export

import (
	"bufio"
	"errors"
	"path/filepath"

	"fieldfuse/mission"
)

// Observations writes a mission's samples and tracks.
func Observations(folder string, s *mission.State) error {
	return errors.Join(writeSamples(filepath.Join(folder, "samples.csv"), s), writeTracks(filepath.Join(folder, "tracks.csv"), s))
}

// Text writes a short file.
func Text(path, text string) error {
	return writeFile(path, func(w *bufio.Writer) { _, _ = w.WriteString(text) })
}
