package autopilot

import (
	"slices"
	"strings"

	"fieldfuse/robotlink"
	"fieldfuse/robotlink/mavlink"
)

const (
	// evidenceS is how long to listen for signs of another failsafe before taking a vehicle back.
	evidenceS = 3
	// inFlightS is how long a request may be on its way.
	inFlightS = 1.5
	// Above drivenMps a vehicle is not just keeping station.
	drivenMps = 1
)

// controlWatch tells our own mode changes from anyone else's, and gathers the signs of whose they were.
type controlWatch struct {
	commanding bool
	holder     robotlink.Control
	why        string
	current    uint32
	// asked holds the modes that we have requested and not yet seen, oldest first.
	asked   []uint32
	askedAt float64
	// disarming is true while a disarm is what we expect.
	disarming, restarted bool

	// lostAt is when we lost command. afterGap says that a silence came just before, and inFailsafe
	// that the vehicle said it was in one.
	lostAt               float64
	afterGap, inFailsafe bool
	// piloted is true once anything since then was a person's doing. Only the operator undoes it.
	piloted bool

	batteryAlarmAt, fenceAlarmAt, linkAlarmAt float64
	breaches                                  uint16
	landedState                               uint8
}

func newControlWatch() controlWatch {
	return controlWatch{batteryAlarmAt: never, fenceAlarmAt: never, linkAlarmAt: never}
}

func (w *controlWatch) take(current uint32) {
	w.commanding, w.holder, w.why, w.current, w.asked = true, robotlink.Ours, "", current, nil
	w.disarming, w.restarted, w.piloted = false, false, false
}

// letGo leaves a vehicle as it was before its first launch: nobody's.
func (w *controlWatch) letGo() {
	w.take(w.current)
	w.commanding = false
}

func (w *controlWatch) ask(nowS float64, modes ...uint32) {
	if !slices.Equal(w.asked[max(len(w.asked)-len(modes), 0):], modes) {
		w.asked, w.askedAt = append(w.asked, modes...), nowS
	}
}

// settledIn reports whether the vehicle is in a mode, with no request of ours to leave it on the way.
func (w *controlWatch) settledIn(mode uint32) bool { return w.current == mode && len(w.asked) == 0 }

func (w *controlWatch) lose(nowS float64, afterGap, inFailsafe bool) {
	w.commanding, w.holder, w.lostAt, w.afterGap, w.inFailsafe = false, robotlink.Pilot, nowS, afterGap, inFailsafe
}

// seeHeartbeat is given the heartbeat before the one that has just come, and the time between them.
func (v *Vehicle) seeHeartbeat(before mavlink.Heartbeat, gapS float64) {
	w, mode := &v.control, v.heartbeat.CustomMode
	changed, ours := mode != w.current, slices.Index(w.asked, mode)
	disarmed := before.BaseMode&mavlink.ModeFlagArmed != 0 && !v.armed()
	// PX4's failsafes begin in the hold mode that we fly it in, and any go-to would cancel them.
	hidden := v.isPX4() && v.armed() && v.critical() && before.SystemStatus != mavlink.StateCritical
	switch w.current = mode; {
	case !w.commanding:
		w.piloted = w.piloted || changed && !v.critical()
	case disarmed && w.disarming:
		w.asked = nil // a landed vehicle may also fall back to another mode
	case disarmed || hidden || changed && ours < 0:
		w.lose(v.nowS, gapS >= v.firmware.lostLinkGapS, v.critical())
		w.piloted = !slices.Contains(v.firmware.failsafeModes, mode)
	case ours == 0 || ours > 0 && (changed || v.nowS-w.askedAt > inFlightS):
		// A heartbeat that was already on its way says nothing of the requests before that one.
		w.asked = w.asked[ours+1:]
	}
}

func (v *Vehicle) critical() bool { return v.heartbeat.SystemStatus == mavlink.StateCritical }

// raise notes a battery or fence alarm. A failsafe that chooses the mode which the vehicle is
// already in shows in no other way.
func (v *Vehicle) raise(alarmAt *float64) {
	w := &v.control
	isNew := v.nowS-*alarmAt > 2*staleAfterS
	if *alarmAt = v.nowS; isNew && w.commanding && (w.current == v.firmware.ownReturn || !v.flies() && !v.isPX4() && w.current == mavlink.RoverHold) {
		w.lose(v.nowS, false, true)
		v.order, v.approach = nil, nil
	}
}

func (w *controlWatch) restart() {
	if w.commanding || w.holder != robotlink.Ours {
		w.commanding, w.holder, w.restarted = false, robotlink.Restarted, true
	}
}

func (v *Vehicle) seeFence(status *mavlink.FenceStatus) {
	if status.BreachStatus != 0 || status.BreachCount > v.control.breaches {
		v.raise(&v.control.fenceAlarmAt)
	}
	v.control.breaches = status.BreachCount
}

// seeText adds to what the status messages show. A text can be lost, so none is relied on alone.
func (v *Vehicle) seeText(text string) {
	text = strings.ToLower(text)
	has := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
	}
	switch {
	case has("arm:"):
	case has("battery") && has("failsafe", "low", "critical"):
		v.raise(&v.control.batteryAlarmAt)
	case has("fence") && has("breach", "violat"):
		v.raise(&v.control.fenceAlarmAt)
	case has("gcs failsafe", "ground station lost", "data link lost"):
		v.control.linkAlarmAt = v.nowS
	}
}

// judgeControl says who has a vehicle that is no longer ours.
func (v *Vehicle) judgeControl() {
	const px4DelayS = 10 // twice COM_FAIL_ACT_T, after which a failsafe that still holds will go on holding
	w := &v.control
	if w.holder == robotlink.Ours {
		return
	}
	mode, since := v.firmware.modeName(w.current), w.lostAt-evidenceS
	automatic := slices.Contains(v.firmware.failsafeModes, w.current)
	lostLink := automatic && !w.piloted && (w.afterGap || w.inFailsafe && w.linkAlarmAt >= since)
	// PX4 stays critical for as long as it returns, even with the link back. Its fence could have sent it too.
	const fenceReturns = 3
	latched := v.isPX4() && lostLink && w.current == mavlink.PX4Return && v.params["GF_ACTION"] != fenceReturns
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
	case automatic && w.fenceAlarmAt >= since, v.isPX4() && v.critical() && w.current == mavlink.PX4Hold && v.nowS-w.lostAt > px4DelayS:
		w.holder, w.why = robotlink.Pilot, "stopped by a failsafe"
	case automatic && v.critical() && !latched, lostLink && (v.heardAt-w.lostAt < evidenceS || !v.heardFromBatterySince(w.lostAt)):
		w.holder, w.why = robotlink.Failsafe, "failsafe, "+mode
	case lostLink:
		w.holder, w.why = robotlink.Released, "link-loss failsafe, "+mode
	default:
		w.holder, w.why = robotlink.Pilot, mode
	}
}

// engaged says why a vehicle that we have never commanded must be left alone, if it must.
func (v *Vehicle) engaged() string {
	switch {
	case !v.armed():
	case v.airborne() && v.landing():
		return "it is landing"
	case v.critical() || v.fresh(v.control.batteryAlarmAt) || v.fresh(v.control.fenceAlarmAt):
		return "it is in a failsafe"
	case v.speedMps() > drivenMps:
		return "someone else is driving it"
	}
	return ""
}

func (v *Vehicle) heardFromBatterySince(atS float64) bool {
	return v.batteryStatusAt == never || v.batteryStatusAt >= atS
}

// landing also knows the last part of a return by its descent, in case the state is not sent.
func (v *Vehicle) landing() bool {
	const descentCmps = 30
	mode := v.control.current
	return v.flies() && (mode == v.firmware.park || v.control.landedState == mavlink.LandedLanding ||
		slices.Contains(v.firmware.failsafeModes, mode) && mode != v.firmware.hold && (v.position.Vz > descentCmps && v.speedMps() < 1 || !v.airborne()))
}
