package tui

import (
	"strings"
	"testing"
	"time"

	"fieldfuse/mission"
	"fieldfuse/mission/journal"
	"fieldfuse/mission/replay"
	"fieldfuse/mission/view"
)

func storedAs(t *testing.T, format string, edits ...func(*journal.Mission)) *replay.Player {
	t.Helper()
	read, err := journal.Read("../testdata/" + format)
	if err != nil {
		t.Fatal(err)
	}
	for _, edit := range edits {
		edit(read)
	}
	return replay.New(read, format, 1, func() time.Time { return time.Time{} })
}

func TestAReplayIsLabelledAndShowsTheLogsOwnTime(t *testing.T) {
	c := sized(storedAs(t, "format-2", func(m *journal.Mission) {
		m.StartedAt, m.Program, m.Skipped = time.Date(2019, 5, 6, 7, 8, 0, 0, time.UTC), "fieldfuse v0.3.0", "the journal is cut short"
	}), 80, 24)
	want(t, c.keys(""), "REPLAY", "2019-05-06 07:08:00 UTC", "the journal is cut short")
	want(t, c.keys("j 2 x enter"), `"2x" is not a time`)
	want(t, c.keys("esc j 0 : 2 5 enter"), "00:25/", "07:08:25", "paused", "◆━━", "●─")
	want(t, c.keys("y"), "seed 1, recorded by fieldfuse v0.3.0", "the journal is cut short")
}

func TestReplayKeysStepJumpAndFuse(t *testing.T) {
	c := sized(storedAs(t, "format-1"), 80, 24)
	want(t, c.keys("f"), "no samples to fuse")
	want(t, c.keys(". . . ,"), "Sample 2: ", "2 samples")
	want(t, c.keys(">"), "turning home")
	want(t, c.keys("<"), "mission started")
	want(t, c.keys("<"), "no earlier event")
	for c.keys(". . . . F"); c.snapshot.Fusing; c.refresh() {
		time.Sleep(time.Millisecond)
	}
	c.refresh()
	want(t, c.keys("t"), "Fusion of 4 samples", "held-out RMSE", "too few samples for a mixture")
	if screen := c.keys("."); c.snapshot.Fusion != nil {
		t.Errorf("the fusion outlived its moment:\n%s", screen)
	}
}

func TestReasonsAreReadableInFull(t *testing.T) {
	reason := strings.Repeat("a long reason ", 9) + "THE-END"
	for _, window := range []size{{80, 24}, {200, 50}} {
		c := sized(storedAs(t, "format-1", func(m *journal.Mission) {
			for i, record := range m.Records {
				if record.TurnHome != nil {
					m.Records[i].TurnHome = &mission.TurnHome{Cause: mission.Spent, Reason: reason}
				}
			}
		}), window.width, window.height)
		screen := c.keys("y end")
		if want(t, screen, "goal: "); strings.Count(screen, "THE-END") != len(c.snapshot.Robots)+1 {
			t.Errorf("not every reason is whole:\n%s", screen)
		}
	}
}

func TestTypedTimes(t *testing.T) {
	clock := view.Clock{TS: 1000, EndS: 4000}
	for text, want := range map[string]float64{"750": 750, "12:30": 750, "1:05:00": 3900, "1h5m": 3900, "+90": 1090, "-5m": 700, "-1:00": 940, "50%": 2000, "0": 0} {
		if got, ok := parseTime(text, clock); !ok || got != want {
			t.Errorf("%s gave %g, %t", text, got, ok)
		}
	}
	for _, text := range []string{"", "nan", "inf", "1:75", "1:2:3:4", "--5m", "noon", "%"} {
		if _, ok := parseTime(text, clock); ok {
			t.Errorf("%q was taken", text)
		}
	}
}
