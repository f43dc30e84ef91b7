package mavlink

import (
	"bytes"
	"testing"
	"time"
)

// someLog has stamps that are full of the bytes that start frames.
func someLog(records int) (log []byte) {
	var sender Sender
	for i := range records {
		log = AppendTlog(log, time.UnixMicro(0x05FDFEFDFEFD00+int64(4*i)), sender.Append(nil, &GlobalPositionInt{Lat: int32(i), Hdg: 0x101}))
	}
	return log
}

func countRecords(log []byte) (records int, damage TlogDamage) {
	damage, _ = ReadTlog(bytes.NewReader(log), func(_ time.Time, frame Frame) {
		if frame.Message != nil {
			records++
		}
	})
	return records, damage
}

func TestTlogCutOrDamagedGivesEveryWholeRecord(t *testing.T) {
	log := someLog(10)
	size := len(log) / 10
	for end := range len(log) {
		if records, damage := countRecords(log[:end]); records != end/size || damage.SkippedBytes != end%size {
			t.Fatalf("cut at %d: %d records, %+v", end, records, damage)
		}
		damaged := bytes.Clone(log)
		damaged[end] ^= 0x55
		if records, _ := countRecords(damaged); records < 9 {
			t.Fatalf("damage at %d: only %d records", end, records)
		}
	}
}

func FuzzTlog(f *testing.F) {
	f.Add(someLog(3))
	f.Fuzz(func(t *testing.T, log []byte) {
		seen := 0
		damage, err := ReadTlog(bytes.NewReader(log), func(_ time.Time, frame Frame) { seen += stampBytes + len(frame.Raw) })
		if seen += damage.SkippedBytes; err != nil || seen > len(log) || damage.BadFrames == 0 && seen != len(log) {
			t.Errorf("%d of %d bytes are accounted for: %v", seen, len(log), err)
		}
	})
}
