package journal

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"fieldfuse/core/geo"
	"fieldfuse/mission"
	"fieldfuse/profiles"
	"fieldfuse/robotlink"
)

func storedJournal(t testing.TB) []byte {
	text, err := os.ReadFile("../../testdata/format-1/journal.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// smallJournal is a header with little in it, and a record of each routine kind.
func smallJournal(t testing.TB) []byte {
	stored, err := parse(bytes.NewReader(storedJournal(t)), 0)
	if err != nil {
		t.Fatal(err)
	}
	stored.Profile.Field.Truth = nil
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	_ = encoder.Encode(stored.Header)
	for _, record := range stored.Records[:slices.IndexFunc(stored.Records, func(r mission.Record) bool { return r.Sample != nil })+1] {
		if record.N < 6 || record.Sample != nil {
			record.N = bytes.Count(text.Bytes(), []byte("\n"))
			_ = encoder.Encode(record)
		}
	}
	return text.Bytes()
}

func TestJournalCutAtAnyByteGivesEveryWholeRecord(t *testing.T) {
	text := smallJournal(t)
	for _, junk := range []string{"", "\x00\x00\x00", "\xff\xfe{\n\x01\n\n[3]\n\x00"} {
		for end := range len(text) {
			stored, err := parse(strings.NewReader(string(text[:end])+junk), 0)
			records := bytes.Count(text[:end+1], []byte("\n")) - 1
			if records < 0 {
				if err == nil || !strings.Contains(err.Error(), "line 1: the header is cut short") && end > len(headerStart) {
					t.Fatalf("cut at %d, in the header: %v", end, err)
				}
				continue
			}
			if err != nil {
				t.Fatalf("cut at %d before %q: %v", end, junk, err)
			}
			clean, wholeBytes := junk == "" && (text[end] == '\n' || text[end-1] == '\n'), bytes.LastIndexByte(text[:end+1], '\n')
			if len(stored.Records) != records || stored.wholeBytes != int64(wholeBytes) ||
				clean != (stored.Skipped == "") || !clean && !strings.Contains(stored.Skipped, fmt.Sprintf("last %d bytes", end+len(junk)-wholeBytes)) {
				t.Fatalf("cut at %d before %q: %d records in %d bytes, want %d in %d; %q", end, junk, len(stored.Records), stored.wholeBytes, records, wholeBytes, stored.Skipped)
			}
		}
	}
}

func TestMegabytesOfZerosAreSkipped(t *testing.T) {
	stored, err := parse(bytes.NewReader(append(storedJournal(t), make([]byte, 3<<20)...)), 0)
	if err != nil || !stored.State.Phase.Over() || !strings.Contains(stored.Skipped, "from line 135") {
		t.Fatal(err, stored.Skipped)
	}
}

func TestRoutineRecordsTakeTheQuickWay(t *testing.T) {
	for _, record := range []mission.Record{
		{Position: &mission.Position{}},
		{Position: &mission.Position{At: geo.Point{X: -1.5, Y: 1e-9}, Used: profiles.Amounts{S: 1, M: 2, Samples: 3, Wh: 4}, Stale: true, MeterWh: -1, BatteryPct: 50, LossPct: 3}},
		{Position: &mission.Position{Used: profiles.Amounts{Wh: 1e30}}},
		{Sample: &robotlink.Reading{Value: 0.1 + 0.2, Passing: true}},
	} {
		record.N, record.TS, record.Robot = 7, 0.25, "rover"
		line, _ := json.Marshal(record)
		if got, ok := newDecoder([]string{"rover"}).routine(line); !ok || !reflect.DeepEqual(got, record) {
			t.Errorf("%s gave %+v", line, got)
		}
	}
}

func FuzzRoutineRecordsAgreeWithJSON(f *testing.F) {
	for line := range bytes.Lines(storedJournal(f)) {
		f.Add(bytes.TrimSpace(line))
	}
	for _, number := range []string{"01", "1.", ".5", "-", "+1", "1e", "1e999", "-0", "1E+2", "9007199254740993", "0.30000000000000004"} {
		f.Add([]byte(`{"n":1,"t_s":` + number + `,"robot":"rover","sample":{"at":{"x":1,"y":2},"value":3}}`))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		var want mission.Record
		if got, ok := newDecoder([]string{"rover", "boat"}).routine(line); ok && (json.Unmarshal(line, &want) != nil || !reflect.DeepEqual(got, want)) {
			t.Errorf("%s gave %+v, want %+v", line, got, want)
		}
	})
}

func TestDamageIsRefusedByLine(t *testing.T) {
	text := string(storedJournal(t))
	for _, c := range [][3]string{
		{`{"n":5,`, `{"n":5`, "line 6 is damaged"},
		{`{"n":5,`, `{"n":6,`, "line 6: record 6 is out of order"},
		{`"format_version":1`, `"format_version":99,"program":"fieldfuse v9","profile":7`, "format version 99, from fieldfuse v9"},
		{"}\n{\"n\":5,", "}\x00{\"n\":5,", "line 5 is damaged"},
		{`"name":"rover"`, `"name":"../rover"`, "looks like a path"},
		{`"robot":"rover"`, `"robot":"ghost"`, `no robot "ghost"`},
	} {
		if _, err := parse(strings.NewReader(strings.Replace(text, c[0], c[1], 1)), 0); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("got %v, want %s", err, c[2])
		}
	}
}

func FuzzJournal(f *testing.F) {
	f.Add(storedJournal(f)[:5000])
	f.Fuzz(func(t *testing.T, text []byte) {
		if stored, err := parse(bytes.NewReader(text), 0); err == nil && stored.State.N != len(stored.Records) {
			t.Errorf("%d records, but the state is at %d", len(stored.Records), stored.State.N)
		}
	})
}
