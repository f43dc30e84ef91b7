package replay

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"fieldfuse/mission"
	"fieldfuse/mission/journal"
	"fieldfuse/mission/model"
	"fieldfuse/mission/readings"
	"fieldfuse/mission/view"
	"fieldfuse/profiles"
	"fieldfuse/robotlink/mavlink"
)

var logStart = time.Date(2019, 5, 6, 7, 8, 9, 0, time.UTC)

// boatLog has a position each second, and depths once the boat is armed, after 3 s. It also
// returns where each position's record ends.
func boatLog(seconds int) (log []byte, fixEnds []int) {
	sender := mavlink.Sender{From: mavlink.Address{System: 1, Component: 1}}
	for s := range seconds {
		add := func(message mavlink.Message) {
			log = mavlink.AppendTlog(log, logStart.Add(time.Duration(s)*time.Second), sender.Append(nil, message))
		}
		add(&mavlink.GlobalPositionInt{Lat: int32(450000000 + 300*s), Lon: int32(20000000 + 20*s*s)})
		if fixEnds = append(fixEnds, len(log)); s == 3 {
			add(&mavlink.Heartbeat{Type: 11, Autopilot: 3, BaseMode: mavlink.ModeFlagArmed | 1, CustomMode: 15})
		}
		if s >= 3 {
			add(&mavlink.WaterDepth{TimeBootMs: uint32(s), Distance: 4 + float32(s)/10, Healthy: 1})
		}
	}
	return log, fixEnds
}

func fromLogs(paths ...string) (*journal.Mission, error) {
	set, err := readings.ReadWhole(paths, profiles.Columns{Value: "WATER_DEPTH.distance"})
	if err != nil {
		return nil, err
	}
	var fused model.Fusion
	if !set.Data.Empty() {
		fused = must(set.Data.Fuse())
	}
	return FromSet(set, must(set.Area("", nil)), fused)
}

func TestATlogPlaysOnItsOwnClockWithTracksEventsAndFits(t *testing.T) {
	log, _ := boatLog(40)
	stored := must(fromLogs(write(t, filepath.Join(t.TempDir(), "boat.tlog"), log)))
	w := watch(stored)
	if _ = w.do(view.Seek, 2); len(w.state.Tracks[0]) != 3 || len(w.state.Samples) != 0 || !w.Snapshot().Timeline.StartedAt.Equal(logStart) {
		t.Errorf("before the first reading: %+v", w.Snapshot())
	}
	if _ = w.do(view.JumpToEvent, 1); w.clock.TS != 3 || w.Snapshot().Timeline.Latest[0].Text != "armed, in GUIDED" || w.state.Robots[0].Kind != profiles.Boat {
		t.Errorf("at the first event: %+v", w.Snapshot().Timeline)
	}
	if _ = w.do(view.Seek, 22); len(w.state.Samples) != 20 || w.state.Fit().Samples != 15 || w.state.Robots[0].Used.Samples != 20 || w.state.Fusion != nil {
		t.Errorf("%d samples, and a fit to %d", len(w.state.Samples), w.state.Fit().Samples)
	}
}

func TestATlogCutAtAnyBytePlaysEveryWholeRecord(t *testing.T) {
	log, fixEnds := boatLog(5)
	path := filepath.Join(t.TempDir(), "boat.tlog")
	for end := range len(log) {
		// A frame's last bytes may be zeros, but these are not.
		stored, err := fromLogs(write(t, path, append(log[:end:end], 0xEE, 0, 0, 0xFD)))
		fixes, _ := slices.BinarySearch(fixEnds, end+1)
		if fixes == 0 && err != nil && strings.Contains(err.Error(), "holds no MAVLink records") {
			continue
		}
		if err != nil || len(stored.State.Tracks[0]) != fixes ||
			!slices.ContainsFunc(stored.State.Log, func(e mission.Entry) bool { return strings.Contains(e.Text, "bytes that are in no whole record") }) {
			t.Fatalf("cut at %d, after %d positions: %v, %+v", end, fixes, err, stored)
		}
	}
}

func TestAnyNameInALogBecomesASafeOne(t *testing.T) {
	var names []string
	for _, name := range []string{"../up", "a/b", "a:b", "A-B", "", "\x1b[2J", strings.Repeat("é", 90), strings.Repeat("é", 91), "boat 1"} {
		safe := robotName(name, names)
		if err := profiles.CheckRobotName(safe); err != nil || slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, safe) }) {
			t.Errorf("%q became %q: %v", name, safe, err)
		}
		names = append(names, safe)
	}
}
