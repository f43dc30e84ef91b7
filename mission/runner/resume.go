package runner

import (
	"path/filepath"
	"slices"
	"time"

	"fieldfuse/mission"
	"fieldfuse/mission/journal"
	"fieldfuse/robotlink"
)

// takeUp carries on a mission from its journal. The time that has passed meanwhile is charged.
func (r *Runner) takeUp(stored *journal.Mission, writer *journal.Writer) {
	r.state, r.writer, r.files.Folder = stored.State, writer, filepath.Dir(stored.Path)
	r.clock.startS = r.clock.nowS - stored.State.TS
	if stored.State.Phase != mission.Running {
		return
	}
	for robot, link := range r.fleet.Links {
		if rejoiner, ok := link.(robotlink.Rejoiner); ok && r.state.Robots[robot].Launched() {
			rejoiner.Rejoin(r.clock.nowS, r.state.Robots[robot].Order, r.state.Robots[robot].Control == robotlink.Pilot)
		}
	}
	// A computer with no clock of its own wakes in the past, and cannot tell how long it was off.
	gapS := time.Since(stored.StartedAt).Seconds() - stored.State.TS
	r.telemetry = slices.Repeat([]robotlink.Telemetry{{MeterWh: robotlink.Unknown, BatteryPct: robotlink.Unknown}}, len(r.fleet.Links))
	_ = r.step(mission.Resumed{TimeUnknown: gapS < -1})
	r.clock.startS -= max(gapS, 0)
	r.logFrames(stored.StartedAt)
}
