// Package journal keeps a mission's records on disk: one line of JSON each, only ever appended.
package journal

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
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
	// MissionID is shared by the console and the agents of one mission.
	MissionID uint64            `json:"mission_id,omitempty,string"`
	Profile   *profiles.Profile `json:"profile"`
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
	file, _, err := profiles.Open(path, profiles.MaxInputBytes)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	stored, err := parse(file)
	if err != nil {
		return nil, profiles.Refuse(path, "%v", err)
	}
	stored.Path = path
	return stored, nil
}

func parse(text io.Reader) (*Mission, error) {
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, profiles.MaxInputBytes-1)
	var readBytes int64
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		line, _, ended := bytes.Cut(data, []byte("\n"))
		if !ended && (!atEOF || len(data) == 0) {
			return 0, nil, nil
		}
		readBytes += int64(len(line)) + 1
		return min(len(line)+1, len(data)), line, nil
	})
	lines.Scan()
	header, err := parseHeader(lines.Bytes())
	if err != nil {
		return nil, fmt.Errorf("line 1: %w", err)
	}
	stored := &Mission{Header: header, State: mission.NewState(header.Profile, header.Seed), wholeBytes: readBytes - 1}
	junkFrom := 0
	for line := 2; lines.Scan(); line++ {
		var record mission.Record
		switch whole := json.Unmarshal(lines.Bytes(), &record) == nil && record.N > 0; {
		case !whole && junkFrom == 0:
			junkFrom = line
		case !whole:
		case junkFrom > 0:
			return nil, fmt.Errorf("line %d is damaged, and whole records follow it; restore it from a copy, or cut the file before it", junkFrom)
		default:
			if err := stored.State.Apply(record); err != nil {
				return nil, fmt.Errorf("line %d: %w; restore it from a copy, or cut the file before it", line, err)
			}
			stored.Records, stored.wholeBytes = append(stored.Records, record), readBytes-1
		}
	}
	if junkFrom > 0 {
		stored.Skipped = fmt.Sprintf("the journal is cut short; line %d and any after it are not whole records and were skipped", junkFrom)
	}
	return stored, lines.Err()
}

func parseHeader(line []byte) (header Header, err error) {
	// The version is read alone first, because a newer profile may not parse at all.
	var version struct {
		Format int `json:"format_version"`
	}
	switch err := json.Unmarshal(line, &version); {
	case err != nil || version.Format < 1:
		return header, errors.New("this is not the header of a fieldfuse journal")
	case version.Format > Format:
		return header, fmt.Errorf("the journal is in format version %d, and this program reads up to %d; upgrade fieldfuse", version.Format, Format)
	}
	if err := json.Unmarshal(line, &header); err != nil {
		return header, err
	} else if header.Profile == nil {
		return header, errors.New("the header has no profile")
	}
	return header, header.Profile.Restore()
}
