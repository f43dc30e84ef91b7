package profiles

import (
	"archive/zip"
	"bufio"
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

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

const (
	previewBytes = 256 << 10
	// blockBytes is how much of a large file is in memory at a time.
	blockBytes = 1 << 20
)

// readText hands parse the file as UTF-8.
func readText[T any](path, contentType string, maxBytes int64, parse func(*bufio.Reader) (T, error)) (result T, err error) {
	file, size, err := Open(path, maxBytes)
	if err != nil {
		return result, err
	}
	defer file.Close()
	if size == 0 {
		size = blockBytes // a pipe
	}
	return parseText(path, io.LimitReader(file, maxBytes), int(min(size+4096, blockBytes)), contentType, parse)
}

func parseText[T any](path string, file io.Reader, bufferBytes int, contentType string, parse func(*bufio.Reader) (T, error)) (result T, err error) {
	text := bufio.NewReaderSize(file, bufferBytes)
	start, _ := text.Peek(min(text.Size(), previewBytes))
	if len(start) == 0 {
		return result, Refuse(path, "is empty")
	}
	// Decoding would cost more than parsing, so what is UTF-8 already is left alone. The preview
	// may end within a letter.
	if !utf8.Valid(bytes.TrimRight(start, "\uFFFD")) {
		encoding, _, _ := charset.DetermineEncoding(start, contentType)
		text = bufio.NewReaderSize(encoding.NewDecoder().Reader(text), blockBytes)
	}
	if first, _, _ := text.ReadRune(); first != '\uFEFF' {
		_ = text.UnreadRune()
	}
	if result, err = parse(text); err != nil {
		return result, Refuse(path, "%v", err)
	}
	return result, nil
}

// countInLarge counts a byte without parsing, and stops past a limit, so that a file far beyond it is
// refused at once. It gives 0 for a file that fits in one block.
func countInLarge(path string, mark byte, limit int) (count int) {
	file, size, err := Open(path, MaxInputBytes)
	if err != nil {
		return 0 // the reader that follows says why
	}
	defer file.Close()
	if size < blockBytes {
		return 0
	}
	buffer := make([]byte, 128<<10)
	for err == nil && count <= limit {
		var n int
		n, err = file.Read(buffer)
		count += bytes.Count(buffer[:n], []byte{mark})
	}
	return count
}

// isZip tells a workbook or a KMZ file by its first bytes.
func isZip(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false // a pipe can be read only once
	}
	file, _, err := Open(path, MaxInputBytes)
	if err != nil {
		return false
	}
	defer file.Close()
	var start [4]byte
	_, _ = io.ReadFull(file, start[:])
	return string(start[:]) == "PK\x03\x04"
}

// openZip refuses an archive that unpacks to more than an input may.
func openZip(path string) (*zip.ReadCloser, error) {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return nil, Refuse(path, "is damaged (%v); save it again", err)
	}
	var total float64
	for _, part := range archive.File {
		total += float64(part.UncompressedSize64)
	}
	if total > MaxInputBytes {
		_ = archive.Close()
		return nil, Refuse(path, "unpacks to over the limit of %s; make it smaller", sizeName(MaxInputBytes))
	}
	return archive, nil
}
