package mavlink

import (
	"bytes"
	"math/rand/v2"
	"slices"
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

func TestADamagedStampTakesItsNeighboursTime(t *testing.T) {
	log := someLog(5)
	size := len(log) / 5
	for record := range 5 {
		damaged := bytes.Clone(log)
		damaged[record*size+1] ^= 0x40
		damage, _ := ReadTlog(bytes.NewReader(damaged), func(at time.Time, _ Frame) {
			if at.Sub(stampOf(log)).Abs() > time.Millisecond {
				t.Errorf("with record %d damaged, one is at %v", record, at)
			}
		})
		if damage != (TlogDamage{BadStamps: 1, FirstByte: record * size}) {
			t.Errorf("record %d: %+v", record, damage)
		}
	}
	// A log that goes on the next week has no damage.
	var sender Sender
	for range 2 {
		log = AppendTlog(log, stampOf(log).AddDate(0, 0, 7), sender.Append(nil, &GlobalPositionInt{}))
	}
	if records, damage := countRecords(log); records != 7 || damage.String() != "" {
		t.Errorf("%d records, %v", records, damage)
	}
}

func TestTlogEndingInJunkGivesEveryRecord(t *testing.T) {
	log, noise := someLog(10), make([]byte, 5000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	for _, junk := range [][]byte{make([]byte, 5000), noise, bytes.Repeat([]byte{startV2}, 5000)} {
		if records, damage := countRecords(slices.Concat(log, junk)); records != 10 || damage != (TlogDamage{SkippedBytes: 5000, FirstByte: len(log)}) {
			t.Errorf("%d records, %#v", records, damage)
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
