package mavlink

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"time"
)

// A .tlog has no header. Each record is a big-endian count of Unix microseconds, then one frame.
const stampBytes = 8

// AppendTlog adds one record of a .tlog to a buffer.
func AppendTlog(buffer []byte, at time.Time, frame []byte) []byte {
	// pymavlink reads the two low bits as a link number.
	return append(binary.BigEndian.AppendUint64(buffer, uint64(at.UnixMicro())&^3), frame...)
}

// TlogDamage counts what a .tlog held beside good records.
type TlogDamage struct {
	BadFrames    int `json:"bad_frames"`
	SkippedBytes int `json:"skipped_bytes"`
}

// ReadTlog calls visit on each good record. It goes record by record, because stamps contain the
// bytes that start frames. After junk it moves on a byte at a time, to a frame that it can check.
func ReadTlog(from io.Reader, visit func(at time.Time, frame Frame)) (damage TlogDamage, err error) {
	const maxRecord = stampBytes + headerV2 + maxPayload + checksumBytes + signatureBytes
	reader, inStep := bufio.NewReaderSize(from, 64<<10), true
	for {
		data, err := reader.Peek(maxRecord + stampBytes + 1)
		if err != nil && !errors.Is(err, io.EOF) {
			return damage, err
		}
		if len(data) <= stampBytes {
			damage.SkippedBytes += len(data)
			return damage, nil
		}
		h, state := readHeader(data[stampBytes:])
		length := stampBytes + h.frameBytes
		frame, checked := checkedFrame(data[stampBytes:])
		// A frame that cannot be checked is believed only between two records.
		believed := inStep && state == wholeHeader && length <= len(data) && follows(data[length:], data)
		at := time.UnixMicro(int64(binary.BigEndian.Uint64(data)))
		switch inStep = checked == wholeHeader || believed; {
		case checked == wholeHeader:
			visit(at, frame)
		case !believed:
			length = 1
			damage.SkippedBytes++
		case definitions.byID[h.ID] != nil:
			damage.BadFrames++
		default:
			h.Raw = data[stampBytes:length]
			visit(at, h.Frame)
		}
		_, _ = reader.Discard(length)
	}
}

// follows reports whether next could be the record after another, or the end of the log. The top
// three bytes of a stamp change every twelve days.
func follows(next, record []byte) bool {
	return bytes.HasPrefix(record, next[:min(len(next), 3)]) && (len(next) <= stampBytes || next[stampBytes] == startV1 || next[stampBytes] == startV2)
}
