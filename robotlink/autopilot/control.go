package autopilot

import (
	"slices"
	"strings"

	"fieldfuse/robotlink"
	"fieldfuse/robotlink/mavlink"
)

const (
	// lostLinkGapS of silence is enough for a link-loss failsafe of 5 s to have fired: the way up
	// may have failed a little before the way down.
	lostLinkGapS = 3
	// evidenceS is how long to listen for signs of another failsafe before taking a vehicle back.
	evidenceS = 3
)

// controlWatch tells our own mode changes from anyone else's, and gathers the signs of whose they were.
type controlWatch struct {
	commanding bool
	holder     robotlink.Control
	why        string
	current    uint32
	// asked holds the modes that we have requested and not yet seen, oldest first.
	asked []uint32
	// disarming is true while a disarm is what we expect.
	disarming, restarted bool

	// changedAt is when we lost command, or the mode changed again. afterGap says that a silence
	// came just before.
	changedAt float64
	afterGap  bool

	batteryAlarmAt, fenceAlarmAt, linkAlarmAt float64
	breaches                                  uint16
	landedState                               uint8
}

func newControlWatch() controlWatch {
	return controlWatch{batteryAlarmAt: never, fenceAlarmAt: never, linkAlarmAt: never}
}

func (w *controlWatch) take(current uint32) {
	w.commanding, w.holder, w.why, w.current, w.asked, w.disarming, w.restarted = true, robotlink.Ours, "", current, nil, false, false
}

func (w *controlWatch) ask(modes ...uint32) {
	if !slices.Equal(w.asked[max(len(w.asked)-len(modes), 0):], modes) {
		w.asked = append(w.asked, modes...)
	}
}

// settledIn reports whether the vehicle is in a mode, with no request of ours to leave it on the way.
func (w *controlWatch) settledIn(mode uint32) bool { return w.current == mode && len(w.asked) == 0 }

func (w *controlWatch) seeHeartbeat(nowS, gapS float64, mode uint32, disarmed bool) {
	changed, ours := mode != w.current, slices.Index(w.asked, mode)
	w.current = mode
	switch {
	case w.commanding && disarmed && w.disarming:
		w.asked = nil // a landed vehicle may also fall back to another mode
	case w.commanding && ours >= 0 && !disarmed:
		w.asked = w.asked[ours+1:]
	case changed || disarmed:
		if w.commanding {
			w.commanding, w.holder = false, robotlink.Pilot
		}
		w.changedAt, w.afterGap = nowS, gapS >= lostLinkGapS
	}
}

func (w *controlWatch) restart() {
	if w.commanding || w.holder != robotlink.Ours {
		w.commanding, w.holder, w.restarted = false, robotlink.Restarted, true
	}
}

func (w *controlWatch) seeFence(nowS float64, status *mavlink.FenceStatus) {
	if status.BreachStatus != 0 || status.BreachCount > w.breaches {
		w.fenceAlarmAt = nowS
	}
	w.breaches = status.BreachCount
}

// seeText adds to what the status messages show. A text can be lost, so none is relied on alone.
func (w *controlWatch) seeText(nowS float64, text string) {
	switch text = strings.ToLower(text); {
	case strings.Contains(text, "prearm"):
	case strings.Contains(text, "battery") && (strings.Contains(text, "failsafe") || strings.Contains(text, "low") || strings.Contains(text, "critical")):
		w.batteryAlarmAt = nowS
	case strings.Contains(text, "fence") && (strings.Contains(text, "breach") || strings.Contains(text, "violat")):
		w.fenceAlarmAt = nowS
	case strings.Contains(text, "gcs failsafe"), strings.Contains(text, "ground station lost"), strings.Contains(text, "data link lost"):
		w.linkAlarmAt = nowS
	}
}

// judgeControl says who has a vehicle that is no longer ours.
func (v *Vehicle) judgeControl() {
	w := &v.control
	if w.holder == robotlink.Ours {
		return
	}
	mode, since := v.firmware.modeName(w.current), w.changedAt-evidenceS
	automatic := slices.Contains(v.firmware.lostLinkModes, w.current)
	lostLink := automatic && (w.afterGap || w.linkAlarmAt >= since)
	switch {
	case w.restarted:
		w.holder, w.why = robotlink.Restarted, "it has rebooted"
	case !v.armed():
		w.holder, w.why = robotlink.Restarted, "it has disarmed"
	case v.landing():
		w.holder, w.why = robotlink.Failsafe, "it is landing"
	case automatic && w.batteryAlarmAt >= since:
		w.holder, w.why = robotlink.Failsafe, "battery failsafe, "+mode
	case automatic && w.fenceAlarmAt >= since && (v.fresh(w.fenceAlarmAt) || v.speedMps() > v.stillMps()):
		w.holder, w.why = robotlink.Failsafe, "fence failsafe, "+mode
	case automatic && w.fenceAlarmAt >= since:
		w.holder, w.why = robotlink.Pilot, "stopped after a fence failsafe"
	case automatic && v.heartbeat.SystemStatus == mavlink.StateCritical:
		w.holder, w.why = robotlink.Failsafe, "failsafe, "+mode
	case lostLink && (v.heardAt-w.changedAt < evidenceS || !v.heardFromBatterySince(w.changedAt)):
		w.holder, w.why = robotlink.Failsafe, "failsafe, "+mode
	case lostLink:
		w.holder, w.why = robotlink.Released, "link-loss failsafe, "+mode
	default:
		w.holder, w.why = robotlink.Pilot, mode
	}
}

func (v *Vehicle) heardFromBatterySince(atS float64) bool {
	return v.batteryStatusAt == never || v.batteryStatusAt >= atS
}

// landing also knows the last part of a return by its descent, in case the state is not sent.
func (v *Vehicle) landing() bool {
	const descentCmps = 30
	mode := v.control.current
	return v.flies() && (mode == v.firmware.park || v.control.landedState == mavlink.LandedLanding ||
		slices.Contains(v.firmware.lostLinkModes, mode) && (v.position.Vz > descentCmps && v.speedMps() < 1 || !v.airborne()))
}
