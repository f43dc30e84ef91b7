package sim

import (
	"math"

	"fieldfuse/robotlink/mavlink"
)

// stream is a message that the vehicle sends again and again.
type stream struct {
	id uint32
	// make returns nil when there is nothing to send.
	make func() mavlink.Message
	// everyS is 0 for a stream that is off.
	everyS, nextAt float64
}

func (a *autopilot) defaultStreams() []stream {
	// Until asked, Rover and PX4 stream at 1 Hz, and Copter sends only its heartbeat.
	everyS := 1.0
	if a.flies() && !a.isPX4() {
		everyS = 0
	}
	return []stream{
		{id: mavlink.IDOf(&mavlink.Heartbeat{}), make: a.heartbeat, everyS: 1},
		{id: mavlink.IDOf(&mavlink.SysStatus{}), make: a.status, everyS: everyS},
		{id: mavlink.IDOf(&mavlink.GPSRawInt{}), make: a.gps, everyS: everyS},
		{id: mavlink.IDOf(&mavlink.GlobalPositionInt{}), make: a.position, everyS: everyS},
		{id: mavlink.IDOf(&mavlink.BatteryStatus{}), make: a.battery, everyS: everyS},
		{id: mavlink.IDOf(&mavlink.FenceStatus{}), make: a.fenceStatus, everyS: everyS},
		{id: mavlink.IDOf(&mavlink.PositionTargetGlobalInt{}), make: a.positionTarget, everyS: everyS},
		{id: mavlink.IDOf(&mavlink.ExtendedSysState{}), make: a.landedState},
		{id: a.config.Sensor.MessageID(), make: func() mavlink.Message { return a.config.Sensor.Message(a.reading(), a.timeBootMs()) }, everyS: everyS},
	}
}

func (a *autopilot) streamOf(id uint32) *stream {
	for i := range a.streams {
		if a.streams[i].id == id {
			return &a.streams[i]
		}
	}
	return nil
}

func (a *autopilot) setInterval(id uint32, everyS float64) mavlink.Result {
	s := a.streamOf(id)
	if s == nil || a.isPX4() && id == mavlink.IDOf(&mavlink.Heartbeat{}) {
		return mavlink.Denied
	}
	s.everyS, s.nextAt = max(everyS, 0), a.nowS
	return mavlink.Accepted
}

func (a *autopilot) sendOnce(id uint32) mavlink.Result {
	s := a.streamOf(id)
	if s == nil {
		return mavlink.Failed
	}
	a.sendStream(s)
	return mavlink.Accepted
}

func (a *autopilot) sendStream(s *stream) {
	if message := s.make(); message != nil {
		a.say(message)
	}
}

func (a *autopilot) sendStreams() {
	for i := range a.streams {
		if s := &a.streams[i]; s.everyS > 0 && a.nowS >= s.nextAt {
			s.nextAt = max(s.nextAt+s.everyS, a.nowS+s.everyS/2)
			a.sendStream(s)
		}
	}
}

func (a *autopilot) timeBootMs() uint32 { return uint32(int64((a.nowS - a.bootedAt) * 1000)) }

func (a *autopilot) autopilotID() uint8 {
	if a.isPX4() {
		return mavlink.AutopilotPX4
	}
	return mavlink.AutopilotArduPilot
}

func (a *autopilot) heartbeat() mavlink.Message {
	beat := &mavlink.Heartbeat{
		CustomMode: a.modes[a.mode], Type: a.config.Type, Autopilot: a.autopilotID(),
		BaseMode: mavlink.ModeFlagCustom, SystemStatus: mavlink.StateStandby, MavlinkVersion: mavlink.ProtocolVersion,
	}
	if a.armed {
		beat.BaseMode, beat.SystemStatus = beat.BaseMode|mavlink.ModeFlagArmed, mavlink.StateActive
	}
	// Rover's status does not show a battery failsafe.
	if a.latched || a.linkLost || a.batteryLow && a.flies() {
		beat.SystemStatus = mavlink.StateCritical
	}
	return beat
}

func (a *autopilot) status() mavlink.Message {
	status := &mavlink.SysStatus{
		OnboardControlSensorsPresent: mavlink.SensorPrearm, OnboardControlSensorsEnabled: mavlink.SensorPrearm,
		VoltageBattery: math.MaxUint16, CurrentBattery: -1, BatteryRemaining: int8(a.batteryPct()),
	}
	if a.armed || a.whyNotArm() == "" {
		status.OnboardControlSensorsHealth = mavlink.SensorPrearm
	}
	return status
}

func (a *autopilot) altitudeMm() int32 { return int32((groundAltitudeM + a.heightM) * 1000) }

func (a *autopilot) gps() mavlink.Message {
	lat, lon := mavlink.DegreesE7(a.config.Frame.Unproject(a.fix()))
	return &mavlink.GPSRawInt{
		TimeUsec: uint64(a.timeBootMs()) * 1000, Lat: lat, Lon: lon, Alt: a.altitudeMm(), Eph: 100, Epv: 150,
		Vel: uint16(a.velocity.Norm() * 100), Cog: math.MaxUint16, FixType: mavlink.Fix3D, SatellitesVisible: 12,
	}
}

func (a *autopilot) position() mavlink.Message {
	lat, lon := mavlink.DegreesE7(a.config.Frame.Unproject(a.fix()))
	cmps := func(mps float64) int16 { return int16(math.Round(mps * 100)) }
	return &mavlink.GlobalPositionInt{
		TimeBootMs: a.timeBootMs(), Lat: lat, Lon: lon, Alt: a.altitudeMm(), RelativeAlt: a.altitudeMm() - groundAltitudeM*1000,
		Vx: cmps(a.velocity.Y), Vy: cmps(a.velocity.X), Vz: cmps(-a.climbMps), Hdg: math.MaxUint16,
	}
}

func (a *autopilot) positionTarget() mavlink.Message {
	if a.mode != guided || !a.armed {
		return nil
	}
	lat, lon := mavlink.DegreesE7(a.config.Frame.Unproject(a.target))
	return &mavlink.PositionTargetGlobalInt{TimeBootMs: a.timeBootMs(), LatInt: lat, LonInt: lon, Alt: float32(groundAltitudeM + a.targetHeightM)}
}

func (a *autopilot) landedState() mavlink.Message {
	state := &mavlink.ExtendedSysState{LandedState: mavlink.LandedInAir}
	if a.heightM == 0 {
		state.LandedState = mavlink.LandedOnGround
	} else if a.targetHeightM == 0 {
		state.LandedState = mavlink.LandedLanding
	}
	return state
}

func (a *autopilot) battery() mavlink.Message {
	const millivolts = 14800
	sinceBootWh := a.usedWh - a.bootWh
	status := &mavlink.BatteryStatus{
		CurrentConsumed: int32(sinceBootWh / millivolts * 1e6), EnergyConsumed: int32(sinceBootWh / mavlink.WhPerEnergyUnit),
		Temperature: math.MaxInt16, CurrentBattery: -1, BatteryRemaining: int8(a.batteryPct()), ChargeState: mavlink.ChargeOK,
	}
	for cell := range status.Voltages {
		status.Voltages[cell] = math.MaxUint16
	}
	if status.Voltages[0] = millivolts; a.batteryLow {
		status.ChargeState = mavlink.ChargeLow
	}
	return status
}
