package sim

import (
	"slices"

	"fieldfuse/core/geo"
	"fieldfuse/robotlink/mavlink"
)

// mode is what an autopilot is doing, whatever its firmware calls it.
type mode int

const (
	manual mode = iota
	guided
	// stopped cuts a surface robot's motors, and loiter keeps station.
	stopped
	loiter
	takingOff
	returning
	retracing
	landing
)

var (
	roverModes = map[mode]uint32{
		manual: mavlink.RoverManual, guided: mavlink.RoverGuided, stopped: mavlink.RoverHold, loiter: mavlink.RoverLoiter,
		returning: mavlink.RoverRTL, retracing: mavlink.RoverSmartRTL,
	}
	copterModes = map[mode]uint32{
		manual: mavlink.CopterLoiter, guided: mavlink.CopterGuided, loiter: mavlink.CopterBrake,
		returning: mavlink.CopterRTL, retracing: mavlink.CopterSmartRTL, landing: mavlink.CopterLand,
	}
	px4Modes = map[mode]uint32{
		manual: mavlink.PX4Position, guided: mavlink.PX4Hold, takingOff: mavlink.PX4Takeoff, returning: mavlink.PX4Return, landing: mavlink.PX4Land,
	}
)

// autopilot imitates ArduPilot Rover, ArduCopter or PX4.
type autopilot struct {
	*body
	transmit func([]byte)
	parser   mavlink.Parser
	sender   mavlink.Sender
	frame    []byte
	modes    map[mode]uint32
	params   map[string]int32
	streams  []stream
	fence    fence

	bootedAt, bootWh float64
	mode             mode
	armed            bool
	armedAt          float64
	// commanded is false once a pilot or a failsafe has changed the mode.
	commanded bool
	// home is where it was armed, and trail the corners of its way from there.
	home  geo.Point
	trail []geo.Point
	// target is the last go-to, and takeOffM the height that a take-off waits to climb to.
	target   geo.Point
	takeOffM float64

	// stationAt is when the ground station was last heard, or 0 if it never was.
	stationAt            float64
	linkLost, batteryLow bool
	// PX4 holds until actsAt before a failsafe's action, and stays latched in it until told another mode.
	actsAt  float64
	action  mode
	latched bool
}

// groundAltitudeM is above sea level. It is not 0, so that a height in the wrong frame shows.
const groundAltitudeM = 100

func newAutopilot(b *body, transmit func([]byte)) *autopilot {
	a := &autopilot{
		body: b, transmit: transmit, sender: mavlink.Sender{From: mavlink.Address{System: b.config.SysID, Component: mavlink.ComponentAutopilot}},
		// Unlike one from the factory, it is set up for the field: on link loss it retraces its way.
		modes: roverModes, params: map[string]int32{"FS_GCS_ENABLE": 1, "FS_ACTION": 3, "SYSID_MYGCS": int32(b.config.StationID), "FENCE_ENABLE": 0, "FENCE_TYPE": 7},
	}
	if a.isPX4() {
		a.modes, a.mode, a.params = px4Modes, guided, map[string]int32{"NAV_DLL_ACT": 2, "GF_ACTION": 2}
	} else if a.flies() {
		a.modes, a.params["FS_GCS_ENABLE"] = copterModes, 3
		delete(a.params, "FS_ACTION")
	}
	a.streams = a.defaultStreams()
	return a
}

func (a *autopilot) isPX4() bool { return a.config.Firmware == PX4 }

func (a *autopilot) say(message mavlink.Message) {
	a.frame = a.sender.Append(a.frame[:0], message)
	a.transmit(a.frame)
}

func (a *autopilot) tell(severity uint8, text string) {
	message := &mavlink.StatusText{Severity: severity}
	copy(message.Text[:], text)
	a.say(message)
}

// enter changes mode, and says so at once, as the firmwares do.
func (a *autopilot) enter(m mode, commanded bool) {
	if commanded || m == manual {
		a.latched, a.actsAt = false, 0
	}
	if a.commanded = commanded; m == a.mode {
		return
	}
	a.mode, a.route, a.targetHeightM, a.speedMps = m, nil, a.heightM, a.config.SpeedMps
	switch m {
	case returning:
		a.route = []geo.Point{a.home}
	case retracing:
		a.route = slices.Clone(a.trail)
		slices.Reverse(a.route)
	case landing:
		a.targetHeightM = 0
	default:
	}
	a.setArmed(a.armed)
}

func (a *autopilot) setArmed(armed bool) {
	if armed && !a.armed {
		a.home, a.trail, a.armedAt = a.at, []geo.Point{a.at}, a.nowS
	}
	// The simulated pilot keeps station.
	a.armed, a.powered, a.driven = armed, armed, armed && a.mode != stopped
	a.say(a.heartbeat())
}

func (a *autopilot) think() {
	if a.actsAt > 0 && a.nowS >= a.actsAt {
		a.actsAt = 0
		a.enter(a.action, false)
	}
	a.watchLink()
	a.watchBattery()
	a.watchFence()
	if a.armed && a.flies() {
		a.fly()
	}
	a.sendStreams()
}

func (a *autopilot) fly() {
	const disarmDelayS = 10
	homeward := a.mode == returning || a.mode == retracing
	switch {
	case a.mode == takingOff && a.heightM < a.takeOffM:
		a.targetHeightM = a.takeOffM
	case a.mode == takingOff:
		a.enter(guided, a.commanded)
	case homeward && len(a.route) == 0 && a.heightM > 0:
		a.targetHeightM = 0
	case a.heightM == 0 && a.targetHeightM == 0 && (homeward || a.mode == landing || a.nowS-a.armedAt > disarmDelayS):
		a.setArmed(false)
	}
}

// failsafe acts at once on ArduPilot, and on PX4 after holding for COM_FAIL_ACT_T.
func (a *autopilot) failsafe(action mode) {
	const holdS = 5
	if a.route = nil; a.isPX4() && a.mode < returning {
		a.latched, a.actsAt, a.action, action = true, a.nowS+holdS, action, guided
	}
	a.enter(action, false)
}

// watchLink fires after FS_GCS_TIMEOUT, plus FS_TIMEOUT on Rover; on PX4 after COM_DL_LOSS_T. No
// firmware resumes when the link returns.
func (a *autopilot) watchLink() {
	timeoutS, actions, setting := 6.5, map[int32]mode{1: returning, 2: stopped, 3: retracing, 4: retracing}, a.params["FS_ACTION"]*min(a.params["FS_GCS_ENABLE"], 1)
	if a.isPX4() {
		timeoutS, actions, setting = 10, map[int32]mode{1: guided, 2: returning, 3: landing}, a.params["NAV_DLL_ACT"]
	} else if a.flies() {
		timeoutS, actions, setting = 5, map[int32]mode{1: returning, 3: retracing, 4: retracing, 5: landing}, a.params["FS_GCS_ENABLE"]
	}
	lost := a.stationAt > 0 && a.nowS-a.stationAt > timeoutS && setting != 0
	if lost == a.linkLost {
		return
	}
	if a.linkLost = lost; !lost {
		if a.actsAt > 0 && !a.batteryLow {
			a.latched, a.actsAt = false, 0
		}
		a.tell(mavlink.SeverityInfo, "GCS Failsafe Cleared")
		return
	}
	// Rover's failsafe leaves HOLD alone, and Copter's the modes that it counts as the pilot's.
	exempt := a.mode == stopped || a.mode >= returning || a.flies() && !a.isPX4() && (a.mode == manual || a.mode == loiter)
	if action, acts := actions[setting]; acts && a.armed && !exempt {
		a.tell(mavlink.SeverityWarning, map[bool]string{true: "GCS Failsafe", false: "Radio Failsafe"}[a.flies()])
		a.failsafe(action)
	}
}

func (a *autopilot) watchBattery() {
	const failsafePct = 7
	if pct := a.batteryPct(); pct >= 0 && pct <= failsafePct && a.armed && !a.batteryLow {
		a.batteryLow = true
		a.tell(mavlink.SeverityWarning, "Battery Failsafe")
		if a.mode != landing && a.mode != returning {
			a.failsafe(returning)
		}
	}
}

// reboot leaves a copter on the ground where it was, rather than simulate its fall.
func (a *autopilot) reboot() {
	a.bootedAt, a.bootWh, a.stationAt, a.linkLost, a.streams = a.nowS, a.usedWh, 0, false, a.defaultStreams()
	a.sender = mavlink.Sender{From: a.sender.From}
	a.heightM, a.armed = 0, false
	if a.enter(manual, false); a.isPX4() {
		a.enter(guided, false)
	}
	a.targetHeightM = 0
	a.setArmed(false)
}

func (a *autopilot) pilot(has bool) {
	if has {
		a.enter(manual, false)
	}
}

func (a *autopilot) obeys() bool {
	adrift := a.config.Type == mavlink.TypeBoat && !a.driven
	return a.commanded && !adrift || a.odometerM == 0
}

func (a *autopilot) resting() bool { return !a.armed }
func (a *autopilot) recharged()    { a.batteryLow = false }
