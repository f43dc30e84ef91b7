// Package journal keeps a mission's records on disk: one line of JSON each, only ever appended.
package journal

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"time"

	"fieldfuse/mission"
	"fieldfuse/profiles"
)

const (
	// FileName is the journal's name in a mission's folder.
	FileName = "journal.jsonl"
	// Format is the version of the journal that this program writes. Each version so far only adds
	// keys to the one before, so all are read alike.
	Format = 3
)

// Header is the first line: all that a replay needs beside the records.
type Header struct {
	Format    int       `json:"format_version"`
	StartedAt time.Time `json:"started_at"`
	Seed      uint64    `json:"seed"`
	// Program is the version that wrote the journal. The first ones did not say.
	Program string `json:"program,omitempty"`
	// Raw is true in a mission made from logs that were not to be screened.
	Raw bool `json:"raw,omitempty"`
	// MissionID is shared by the console and the agents of one mission.
	MissionID uint64            `json:"mission_id,omitempty,string"`
	Profile   *profiles.Profile `json:"profile"`
}

// Release is the version that a release was built as. It is set once, at start-up.
var Release string

// Program names this version: the release, or else the tag or commit that the toolchain stamped.
func Program() string {
	if Release != "" {
		return "fieldfuse " + Release
	}
	if build, ok := debug.ReadBuildInfo(); ok {
		return "fieldfuse " + build.Main.Version
	}
	return "fieldfuse"
}

// headerStart and recordStart are how the lines begin.
const headerStart, recordStart = `{"format_version":`, `{"n":`

// Is tells a mission from a table or a log: by being a folder, by its name, or by how it begins.
func Is(path string) bool {
	info, err := os.Stat(path)
	if err == nil && info.IsDir() || filepath.Ext(path) == ".jsonl" {
		return true
	}
	if err != nil || !info.Mode().IsRegular() {
		return false // and what is in a pipe can be read only once
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, len(headerStart))
	_, _ = file.ReadAt(start, 0)
	return string(start) == headerStart
}

// Mission is a stored mission.
type Mission struct {
	Header
	// Path is the journal's.
	Path    string
	Records []mission.Record
	// State is what the records add up to.
	State *mission.State
	// Skipped, if set, says what was left unread at the end of the file.
	Skipped string
	// wholeBytes is where the last whole record ends, short of its newline.
	wholeBytes int64
}

// Read opens a mission by its folder or its journal. A journal that was cut short gives every
// whole record; damage before the end is refused by line.
func Read(path string) (*Mission, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		if !Holds(path) {
			return nil, profiles.Refuse(path, "holds no mission: it has no %s; name the folder that a run wrote", FileName)
		}
		path = filepath.Join(path, FileName)
	}
	file, sizeBytes, err := profiles.Open(path, profiles.MaxInputBytes)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	stored, err := parse(file, sizeBytes)
	if err != nil {
		return nil, profiles.Refuse(path, "%v", err)
	}
	stored.Path = path
	return stored, nil
}

func parse(text io.Reader, sizeBytes int64) (*Mission, error) {
	// A list of records that never has to grow halves the memory that a long mission takes.
	const usualRecordBytes, mostExpected = 150, 1 << 20
	expected := min(sizeBytes/usualRecordBytes, mostExpected)
	lines := lineReader{reader: bufio.NewReaderSize(text, blockBytes)}
	lines.next()
	header, length, err := parseHeader(lines.text)
	if err != nil {
		return nil, errors.Join(lines.err, fmt.Errorf("line 1: %w", err))
	}
	stored := &Mission{Header: header, Records: make([]mission.Record, 0, expected), State: mission.NewState(header.Profile, header.Seed)}
	// junkFrom is the first line with anything but a whole record in it.
	junkFrom := 0
	keep := func(length int) {
		if stored.wholeBytes = lines.start + int64(length); len(bytes.TrimSpace(lines.text[length:])) > 0 {
			junkFrom = lines.number
		}
	}
	decoder := newDecoder(header.Profile.RobotNames())
	for keep(length); lines.next(); {
		switch record, length := decoder.decode(lines.text); {
		case length == 0:
			junkFrom = cmp.Or(junkFrom, lines.number)
		case junkFrom > 0:
			return nil, fmt.Errorf("line %d is damaged, and whole records follow it; %s", junkFrom, mend(junkFrom))
		default:
			if err := stored.State.Apply(record); err != nil {
				return nil, fmt.Errorf("line %d: %w; %s", lines.number, err, mend(lines.number))
			}
			stored.Records = append(stored.Records, record)
			keep(length)
		}
	}
	if junkFrom > 0 {
		stored.Skipped = fmt.Sprintf("the journal is cut short at %s; skipped its last %d bytes, from line %d, which hold no whole record",
			mission.ClockText(stored.State.TS), lines.end-stored.wholeBytes, junkFrom)
	}
	return stored, lines.err
}

func mend(damagedLine int) string {
	if damagedLine == 1 {
		return "restore it from a copy"
	}
	return fmt.Sprintf("restore it from a copy, or copy its first %d lines to another .jsonl file and open that", damagedLine-1)
}

const blockBytes = 256 << 10

// lineReader reads lines of any length, and knows where each is.
type lineReader struct {
	reader *bufio.Reader
	// text lacks the newline. A long run of zeros, such as a power cut leaves, is shortened.
	text   []byte
	number int
	// start and end are the offsets of this line and of the next.
	start, end int64
	err        error
}

func (l *lineReader) next() bool {
	l.text, l.start, l.number = l.text[:0], l.end, l.number+1
	for zeros := false; ; {
		part, err := l.reader.ReadSlice('\n')
		if l.end += int64(len(part)); !zeros {
			l.text = append(l.text, part...)
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			zeros = zeros || bytes.IndexByte(part, 0) >= 0
			continue
		}
		if !errors.Is(err, io.EOF) {
			l.err = err
		}
		l.text = bytes.TrimSuffix(l.text, []byte("\n"))
		return l.end > l.start && l.err == nil
	}
}

// decodeFirst decodes the value that a line starts with, and returns its length. Junk may follow.
func decodeFirst(line []byte, into any) (length int, err error) {
	decoder := json.NewDecoder(bytes.NewReader(line))
	err = decoder.Decode(into)
	return int(decoder.InputOffset()), err
}

func parseHeader(line []byte) (header Header, length int, err error) {
	// The version is read alone first, because a newer profile may not parse at all.
	var version struct {
		Format  int `json:"format_version"`
		Program any `json:"program"`
	}
	length, err = decodeFirst(line, &version)
	beforeZeros, _, _ := bytes.Cut(line, []byte{0})
	switch begun := min(len(beforeZeros), len(headerStart)); {
	case err != nil && string(line[:begun]) == headerStart[:begun]:
		return header, 0, errors.New("the header is cut short or damaged, and no record can be read without it; restore it from a copy, or replay the .tlog files")
	case err != nil || version.Format < 1:
		return header, 0, errors.New("this is not the header of a fieldfuse journal")
	case version.Format > Format:
		writer, _ := version.Program.(string)
		return header, 0, fmt.Errorf("the journal is in format version %d, from %s, and this program reads up to %d; upgrade fieldfuse",
			version.Format, cmp.Or(writer, "a later fieldfuse"), Format)
	}
	if err := json.Unmarshal(line[:length], &header); err != nil {
		return header, 0, err
	} else if header.Profile == nil {
		return header, 0, errors.New("the header has no profile")
	}
	return header, length, header.Profile.Restore()
}
