package autopilot

import (
	"math"
	"slices"

	"fieldfuse/core/geo"
	"fieldfuse/robotlink"
	"fieldfuse/robotlink/mavlink"
	"fieldfuse/robotlink/sensing"
)

func (v *Vehicle) receive(nowS float64, frame mavlink.Frame) {
	v.nowS = nowS
	beat, isBeat := frame.Message.(*mavlink.Heartbeat)
	if isBeat && mavlink.IsAutopilot(beat) && v.address.Component == 0 && (v.address.System == 0 || v.address.System == frame.From.System) {
		v.address, v.firstHeardAt = frame.From, nowS
	}
	if _, isRadio := frame.Message.(*mavlink.RadioStatus); isRadio {
		v.config.Log(nowS, frame.Raw)
		return
	}
	if frame.From.System != v.address.System {
		return
	}
	v.config.Log(nowS, frame.Raw)
	if frame.From == v.address {
		v.identity.countFrame(nowS, frame.Seq)
		v.streams.count(frame.ID)
		v.receiveFromAutopilot(frame.Message)
	}
	// A sensor may be on another component, such as a companion computer.
	if v.inPreflight() {
		v.sensors.note(frame.Message)
	}
	if wanted := v.config.SensorComponent; (wanted == 0 || wanted == frame.From.Component) && v.identity.problem(nowS) == "" {
		if reading, ok := v.config.Sensor.Read(frame.Message); ok {
			v.sampler.Read(nowS, sensing.Raw(reading))
		}
	}
}

func (v *Vehicle) receiveFromAutopilot(message mavlink.Message) {
	switch m := message.(type) {
	case *mavlink.Heartbeat:
		if v.rejoining != nil {
			v.rejoin(*m)
		} else {
			v.receiveHeartbeat(*m)
		}
	case *mavlink.GPSRawInt:
		v.gps = *m
	case *mavlink.GlobalPositionInt:
		v.receivePosition(*m)
	case *mavlink.PositionTargetGlobalInt:
		v.target = v.config.Frame.Project(mavlink.Place(m.LatInt, m.LonInt))
	case *mavlink.BatteryStatus:
		v.receiveBattery(m)
	case *mavlink.SysStatus:
		if v.status = *m; v.batteryStatusAt == never {
			v.telemetry.BatteryPct = max(float64(m.BatteryRemaining), robotlink.Unknown)
		}
	case *mavlink.FenceStatus:
		v.seeFence(m)
	case *mavlink.ExtendedSysState:
		v.control.landedState = m.LandedState
	case *mavlink.CommandAck:
		if v.isForUs(m.TargetSystem) {
			v.order.acknowledge(m)
			v.streams.task.acknowledge(m)
		}
	case *mavlink.ParamValue:
		if name := mavlink.Text(m.ParamID[:]); v.wantsParam(name) {
			v.params[name] = mavlink.ParamNumber(v.heartbeat.Autopilot, m.ParamValue)
		}
	case *mavlink.MissionRequest:
		v.sendFenceItem(*m)
	case *mavlink.MissionRequestInt:
		v.sendFenceItem(mavlink.MissionRequest(*m))
	case *mavlink.MissionAck:
		if v.isForUs(m.TargetSystem) && m.MissionType == mavlink.MissionTypeFence {
			v.fence.acknowledge(m.Type)
		}
	case *mavlink.StatusText:
		if text, whole := v.texts.add(m); whole {
			if v.seeText(text); m.Severity <= mavlink.SeverityWarning && v.texts.isNews(v.nowS, text) {
				v.telemetry.Notices = append(v.telemetry.Notices, text)
			}
		}
	}
}

// isForUs leaves out the answers to another ground station. MAVLink 1 does not say whose they are.
func (v *Vehicle) isForUs(system uint8) bool {
	return system == 0 || system == v.bus.sender.From.System
}

func (v *Vehicle) receiveHeartbeat(beat mavlink.Heartbeat) {
	if v.telemetry.OrderID > 0 && firmwareOf(beat) != v.firmware {
		v.identity.stranger = true
		return
	}
	before, gapS := v.heartbeat, v.nowS-v.heardAt
	if v.swapping && gapS > robotlink.SilentAfterS {
		v.forgetChecks() // it may have been off, which its clock will show only later
	}
	v.heartbeat, v.heardAt, v.firmware = beat, v.nowS, firmwareOf(beat)
	v.seeHeartbeat(before, gapS)
	if !v.control.commanding {
		v.order, v.approach = nil, nil
	}
}

func (v *Vehicle) receivePosition(position mavlink.GlobalPositionInt) {
	if v.identity.seeClock(v.nowS, position.TimeBootMs, v.bus.faultyPolls) {
		v.control.restart()
		v.streams, v.gps, v.order, v.approach = streamKeeper{}, mavlink.GPSRawInt{}, nil, nil
		if v.swapping {
			v.forgetChecks()
		}
	}
	// ArduPilot goes on sending positions without a fix: zeros, or the last one.
	if v.gps.FixType < mavlink.Fix3D || position.Lat == 0 && position.Lon == 0 {
		return
	}
	at := v.config.Frame.Project(mavlink.Place(position.Lat, position.Lon))
	// Millimetres lose nothing of the wire's centimetre, and keep the journal short.
	at = geo.Point{X: math.Round(at.X*1000) / 1000, Y: math.Round(at.Y*1000) / 1000}
	if v.identity.seePlace(v.nowS, at, v.config.SpeedMps); v.identity.problem(v.nowS) != "" {
		return
	}
	v.position, v.positionAt, v.telemetry.Fixed, v.telemetry.At = position, v.nowS, true, at
	if v.sampler.Move(v.nowS, at); v.approach != nil {
		v.approach.See(v.nowS, at)
	}
}

func (v *Vehicle) receiveBattery(status *mavlink.BatteryStatus) {
	if status.ChargeState >= mavlink.ChargeLow && status.ChargeState <= mavlink.ChargeEmergency {
		v.raise(&v.control.batteryAlarmAt)
	}
	if status.ID != 0 {
		return
	}
	v.batteryStatusAt, v.telemetry.BatteryPct = v.nowS, max(float64(status.BatteryRemaining), robotlink.Unknown)
	if status.EnergyConsumed >= 0 {
		v.telemetry.MeterWh = float64(status.EnergyConsumed) * mavlink.WhPerEnergyUnit
	}
}

// sensorList names the sensors that have been heard.
type sensorList []string

func (l *sensorList) note(message mavlink.Message) {
	const maxSensors = 40
	for _, sensor := range mavlink.SensorsIn(message) {
		if name := sensor.String(); !slices.Contains(*l, name) && len(*l) < maxSensors {
			*l = append(*l, name)
		}
	}
}
