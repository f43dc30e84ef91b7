package journal

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// ErrInUse says that another process is running a mission.
var ErrInUse = errors.New("is being run by another process")

// lock is held for as long as a process may write in a folder. The system frees it if that dies.
func lock(folder string) (*flock.Flock, error) {
	held := flock.New(filepath.Join(folder, ".lock"))
	if locked, err := held.TryLock(); err != nil || locked {
		return held, err
	}
	return nil, &os.PathError{Op: "the mission in", Path: folder, Err: ErrInUse}
}

func unlock(held *flock.Flock) {
	_ = os.Remove(held.Path())
	_ = held.Unlock()
}

// Reopen reads a mission and goes on writing it. What a crash left after the last whole record is
// moved to a file beside the journal.
func Reopen(folder string) (*Mission, *Writer, error) {
	held, err := lock(folder)
	if err != nil {
		return nil, nil, err
	}
	stored, err := Read(folder)
	var file *os.File
	if err == nil {
		file, err = openAtEnd(stored)
	}
	if err != nil {
		unlock(held)
		return nil, nil, err
	}
	w, err := newWriter(folder, stored.Profile, held, file)
	return stored, w, err
}

func openAtEnd(stored *Mission) (*os.File, error) {
	file, err := os.OpenFile(stored.Path, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	if stored.Skipped != "" {
		var cut *os.File
		if cut, err = os.OpenFile(stored.Path+".cut", os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644); err == nil {
			_, err = io.Copy(cut, io.NewSectionReader(file, stored.wholeBytes, 1<<62))
			err = errors.Join(err, cut.Close())
		}
	}
	if err == nil {
		// The last record may be whole but for its line's end.
		_, seekErr := file.Seek(stored.wholeBytes, io.SeekStart)
		_, writeErr := file.WriteString("\n")
		err = errors.Join(seekErr, writeErr, file.Truncate(stored.wholeBytes+1))
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
