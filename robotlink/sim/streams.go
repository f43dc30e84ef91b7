package sim

import (
	"math"

	"fieldfuse/robotlink/mavlink"
)

// stream is a message that the vehicle sends again and again.
type stream struct {
	id   uint32
	make func() mavlink.Message
	// everyS is 0 for a stream that is off.
	everyS, nextAt float64
}

func (v *Vehicle) defaultStreams() []stream {
	// Until asked, Rover streams at 1 Hz and Copter sends only its heartbeat.
	everyS := 1.0
	if v.flies() {
		everyS = 0
	}
	return []stream{
		{id: mavlink.IDOf(&mavlink.Heartbeat{}), make: v.heartbeat, everyS: 1},
		{id: mavlink.IDOf(&mavlink.GPSRawInt{}), make: v.gps, everyS: everyS},
		{id: mavlink.IDOf(&mavlink.GlobalPositionInt{}), make: v.position, everyS: everyS},
		{id: mavlink.IDOf(&mavlink.BatteryStatus{}), make: v.battery, everyS: everyS},
		{id: v.config.Sensor.MessageID(), make: v.reading, everyS: everyS},
	}
}

func (v *Vehicle) setInterval(id uint32, everyS float64) mavlink.Result {
	for i := range v.streams {
		if v.streams[i].id == id {
			v.streams[i].everyS, v.streams[i].nextAt = max(everyS, 0), v.nowS
			return mavlink.Accepted
		}
	}
	return mavlink.Denied
}

func (v *Vehicle) sendStreams() {
	for i := range v.streams {
		if s := &v.streams[i]; s.everyS > 0 && v.nowS >= s.nextAt {
			s.nextAt = max(s.nextAt+s.everyS, v.nowS+s.everyS/2)
			v.say(s.make())
		}
	}
}

func (v *Vehicle) timeBootMs() uint32 { return uint32(int64(v.nowS * 1000)) }

func (v *Vehicle) heartbeat() mavlink.Message {
	beat := &mavlink.Heartbeat{
		CustomMode: v.mode, Type: v.config.Type, Autopilot: mavlink.AutopilotArduPilot,
		BaseMode: mavlink.ModeFlagCustom, SystemStatus: mavlink.StateStandby, MavlinkVersion: mavlink.ProtocolVersion,
	}
	if v.armed {
		beat.BaseMode, beat.SystemStatus = beat.BaseMode|mavlink.ModeFlagArmed, mavlink.StateActive
	}
	return beat
}

func (v *Vehicle) gps() mavlink.Message {
	lat, lon := mavlink.DegreesE7(v.config.Frame.Unproject(v.at))
	return &mavlink.GPSRawInt{
		TimeUsec: uint64(v.nowS * 1e6), Lat: lat, Lon: lon, Alt: int32(v.heightM * 1000), Eph: 100, Epv: 150,
		Vel: uint16(v.velocity.Norm() * 100), Cog: math.MaxUint16, FixType: mavlink.Fix3D, SatellitesVisible: 12,
	}
}

func (v *Vehicle) position() mavlink.Message {
	lat, lon := mavlink.DegreesE7(v.config.Frame.Unproject(v.at))
	return &mavlink.GlobalPositionInt{
		TimeBootMs: v.timeBootMs(), Lat: lat, Lon: lon, Alt: int32(v.heightM * 1000), RelativeAlt: int32(v.heightM * 1000),
		Vx: int16(math.Round(v.velocity.Y * 100)), Vy: int16(math.Round(v.velocity.X * 100)), Hdg: math.MaxUint16,
	}
}

func (v *Vehicle) battery() mavlink.Message {
	const millivolts = 14800
	status := &mavlink.BatteryStatus{
		CurrentConsumed: int32(v.usedWh / millivolts * 1e6), EnergyConsumed: int32(v.usedWh / mavlink.WhPerEnergyUnit),
		Temperature: math.MaxInt16, CurrentBattery: -1, BatteryRemaining: int8(v.config.batteryPct(v.usedWh)),
	}
	for cell := range status.Voltages {
		status.Voltages[cell] = math.MaxUint16
	}
	status.Voltages[0] = millivolts
	return status
}

func (v *Vehicle) reading() mavlink.Message {
	return v.config.Sensor.Message(v.sensor.read(v.at), v.timeBootMs())
}
