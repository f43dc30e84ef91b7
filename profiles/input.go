package profiles

import (
	"bufio"
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/net/html/charset"
)

// The limits on input. Past one, input is refused before much time or memory goes on it.
const (
	MaxRobots       = 64
	MaxSamples      = 5_000_000
	MaxCells        = 4_000_000
	MaxVertices     = 100_000
	MaxProfileBytes = 1 << 20
	MaxInputBytes   = 2 << 30
)

// InputError refuses something that the user gave. It names the place and the mend.
type InputError struct {
	File    string
	Problem string
}

func (e *InputError) Error() string { return e.File + ": " + e.Problem }

// Refuse returns an InputError about a file, or about whatever else the user must change.
func Refuse(file, format string, args ...any) error {
	return &InputError{file, fmt.Sprintf(format, args...)}
}

// builtinPrefix starts the name of a data file that is inside the binary.
const builtinPrefix = "builtin:"

//go:embed builtin
var builtinFiles embed.FS

// Builtins lists the built-in profiles.
func Builtins() []string {
	paths, _ := fs.Glob(builtinFiles, "builtin/*.toml")
	for i, path := range paths {
		paths[i] = strings.TrimSuffix(strings.TrimPrefix(path, "builtin/"), ".toml")
	}
	return paths
}

// Open opens a file for reading, or refuses it if it is missing or too large.
func Open(path string, maxBytes int64) (file fs.File, size int64, err error) {
	if name, ok := strings.CutPrefix(path, builtinPrefix); ok {
		file, err = builtinFiles.Open("builtin/" + name)
	} else {
		file, err = os.Open(path)
	}
	if err != nil {
		return nil, 0, Refuse(path, "cannot be read (%v); check the path", errors.Unwrap(err))
	}
	switch info, statErr := file.Stat(); {
	case statErr != nil:
		err = statErr
	case info.IsDir():
		err = Refuse(path, "is a folder; name a file")
	case info.Size() > maxBytes:
		err = Refuse(path, "is over the limit of %s; make it smaller", sizeName(maxBytes))
	default:
		return file, info.Size(), nil
	}
	_ = file.Close()
	return nil, 0, err
}

func sizeName(bytes int64) string {
	if bytes >= 1<<30 {
		return fmt.Sprintf("%d GB", bytes>>30)
	}
	return fmt.Sprintf("%d MB", bytes>>20)
}

// A byte-order mark overrides either content type.
const (
	utf8Text = "text/plain; charset=utf-8"
	anyText  = "text/plain"
)

const previewBytes = 256 << 10

// readText hands parse the file as UTF-8.
func readText[T any](path, contentType string, maxBytes int64, parse func(*bufio.Reader) (T, error)) (result T, err error) {
	file, _, err := Open(path, maxBytes)
	if err != nil {
		return result, err
	}
	defer file.Close()
	decoded, err := charset.NewReader(io.LimitReader(file, maxBytes), contentType)
	if errors.Is(err, io.EOF) {
		return result, Refuse(path, "is empty")
	} else if err != nil {
		return result, err
	}
	text := bufio.NewReaderSize(decoded, previewBytes)
	if first, _, _ := text.ReadRune(); first != '\uFEFF' {
		_ = text.UnreadRune()
	}
	if result, err = parse(text); err != nil {
		return result, Refuse(path, "%v", err)
	}
	return result, nil
}

// holdsMoreThan counts a byte without parsing, so that a file far past a limit is refused at once.
func holdsMoreThan(path string, mark byte, limit int) bool {
	file, size, err := Open(path, MaxInputBytes)
	if err != nil {
		return false // the reader that follows says why
	}
	defer file.Close()
	if size <= int64(limit) {
		return false
	}
	buffer := make([]byte, 1<<20)
	for err == nil && limit >= 0 {
		var n int
		n, err = file.Read(buffer)
		limit -= bytes.Count(buffer[:n], []byte{mark})
	}
	return limit < 0
}
