package journal

import (
	"bytes"
	"os"
	"strings"
	"testing"
)

func storedJournal(t testing.TB) []byte {
	text, err := os.ReadFile("../../testdata/format-1/journal.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestJournalCutAnywhereGivesEveryWholeRecord(t *testing.T) {
	text := storedJournal(t)
	for end := bytes.IndexByte(text, '\n') + 1; end < len(text); end += 97 {
		stored, err := parse(bytes.NewReader(text[:end]))
		if err != nil {
			t.Fatal(err)
		}
		want, midRecord := bytes.Count(text[:end+1], []byte("\n"))-1, text[end] != '\n' && text[end-1] != '\n'
		if len(stored.Records) != want || (stored.Skipped != "") != midRecord {
			t.Fatalf("cut at %d: %d records, want %d; %q", end, len(stored.Records), want, stored.Skipped)
		}
	}
}

func TestDamageIsRefusedByLine(t *testing.T) {
	text := string(storedJournal(t))
	for _, c := range [][3]string{
		{`{"n":5,`, `{"n":5`, "line 6 is damaged"},
		{`{"n":5,`, `{"n":6,`, "line 6: record 6 is out of order"},
		{`"format_version":1`, `"format_version":99`, "format version 99"},
		{`"name":"rover"`, `"name":"../rover"`, "looks like a path"},
		{`"robot":"rover"`, `"robot":"ghost"`, `no robot "ghost"`},
	} {
		if _, err := parse(strings.NewReader(strings.Replace(text, c[0], c[1], 1))); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("got %v, want %s", err, c[2])
		}
	}
}

func FuzzJournal(f *testing.F) {
	f.Add(storedJournal(f)[:5000])
	f.Fuzz(func(t *testing.T, text []byte) {
		if stored, err := parse(bytes.NewReader(text)); err == nil && stored.State.N != len(stored.Records) {
			t.Errorf("%d records, but the state is at %d", len(stored.Records), stored.State.N)
		}
	})
}
