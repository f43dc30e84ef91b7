package mavlink

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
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
	// BadStamps counts the records that were given a neighbour's time, since no checksum covers their own.
	BadStamps int `json:"bad_stamps,omitempty"`
	// FirstByte is the offset at which the damage starts.
	FirstByte int `json:"first_damaged_byte,omitempty"`
}

// String is empty for a log with no damage.
func (d TlogDamage) String() string {
	if d == (TlogDamage{}) {
		return ""
	}
	text := fmt.Sprintf("passed over %d bytes that are in no whole record, and %d damaged frames", d.SkippedBytes, d.BadFrames)
	if d.BadStamps > 0 {
		text += fmt.Sprintf(", and mended %d times", d.BadStamps)
	}
	return fmt.Sprintf("%s; the damage starts at byte %d", text, d.FirstByte)
}

// ReadTlog calls visit on each good record. It goes record by record, because stamps contain the
// bytes that start frames. After junk it moves on to a frame that it can check.
func ReadTlog(from io.Reader, visit func(at time.Time, frame Frame)) (damage TlogDamage, err error) {
	const maxRecord = stampBytes + headerV2 + maxPayload + checksumBytes + signatureBytes
	reader, inStep := bufio.NewReaderSize(from, 64<<10), true
	var last time.Time
	for offset := 0; ; {
		data, err := reader.Peek(3 * maxRecord)
		if err != nil && !errors.Is(err, io.EOF) {
			return damage, err
		}
		if len(data) == 0 {
			return damage, nil
		}
		before := damage
		if len(data) <= stampBytes {
			damage.SkippedBytes += len(data)
			return damage.since(before, offset), nil
		}
		h, state := readHeader(data[stampBytes:])
		length := stampBytes + h.frameBytes
		frame, checked := checkedFrame(data[stampBytes:])
		// A frame that cannot be checked is believed only between two records.
		believed := inStep && state == wholeHeader && length <= len(data) && follows(data[length:], data)
		take := func(frame Frame) {
			if last = soundTime(data, last); !last.Equal(stampOf(data)) {
				damage.BadStamps++
			}
			visit(last, frame)
		}
		switch inStep = checked == wholeHeader || believed; {
		case checked == wholeHeader:
			take(frame)
		case !believed:
			length = 1 + bytesBeforeStart(data[stampBytes+1:])
			damage.SkippedBytes += length
		case definitions.byID[h.ID] != nil:
			damage.BadFrames++
		default:
			h.Raw = data[stampBytes:length]
			take(h.Frame)
		}
		_, _ = reader.Discard(length)
		damage, offset = damage.since(before, offset), offset+length
	}
}

// bytesBeforeStart counts the bytes that come before the first that could start a frame.
func bytesBeforeStart(data []byte) int {
	for _, start := range []byte{startV2, startV1} {
		if at := bytes.IndexByte(data, start); at >= 0 {
			data = data[:at]
		}
	}
	return len(data)
}

// since notes the offset, if the damage there is the first.
func (d TlogDamage) since(before TlogDamage, offset int) TlogDamage {
	if before == (TlogDamage{}) && d != before {
		d.FirstByte = offset
	}
	return d
}

func stampOf(record []byte) time.Time { return time.UnixMicro(int64(binary.BigEndian.Uint64(record))) }

// soundTime returns the time of the first of some records, given that of the one before, if any. A
// stamp that leaps away from neighbours which agree is damaged, and would stretch a replay over years.
func soundTime(records []byte, last time.Time) time.Time {
	const leap, leapAtAnEnd = 10 * time.Second, 24 * time.Hour
	own := stampOf(records)
	if own.Sub(last).Abs() < leap {
		return own
	}
	var stamps []time.Time
	for len(stamps) < 3 && len(records) > stampBytes {
		h, state := readHeader(records[stampBytes:])
		if state != wholeHeader {
			break
		}
		stamps, records = append(stamps, stampOf(records)), records[min(stampBytes+h.frameBytes, len(records)):]
	}
	agree := func(a, b time.Time) bool { return a.Sub(b).Abs() < leap }
	switch {
	case last.IsZero():
		if len(stamps) == 3 && agree(stamps[1], stamps[2]) && own.Sub(stamps[1]).Abs() > leapAtAnEnd {
			return stamps[1]
		}
	case len(stamps) > 1 && agree(last, stamps[1]), len(stamps) == 1 && own.Sub(last).Abs() > leapAtAnEnd:
		return last
	}
	return own
}

// follows reports whether next could be the record after another, or the end of the log. The top
// three bytes of a stamp change every twelve days.
func follows(next, record []byte) bool {
	return bytes.HasPrefix(record, next[:min(len(next), 3)]) && (len(next) <= stampBytes || next[stampBytes] == startV1 || next[stampBytes] == startV2)
}
