package autopilot

import (
	"fmt"
	"math"

	"fieldfuse/core/geo"
	"fieldfuse/robotlink"
	"fieldfuse/robotlink/mavlink"
)

// staleAfterS is how old a report may be and still describe the present.
const staleAfterS = 3

// Config describes a vehicle.
type Config struct {
	robotlink.Spec
	// SysID is 0 to take the first autopilot that is heard.
	SysID  uint8
	Sensor mavlink.Sensor
	// Log gets every frame to or from the vehicle.
	Log func(nowS float64, frame []byte)
}

// Vehicle is one autopilot. It implements robotlink.Link.
type Vehicle struct {
	config  Config
	bus     *Bus
	address mavlink.Address
	nowS    float64

	heartbeat   mavlink.Heartbeat
	heartbeatAt float64
	position    mavlink.GlobalPositionInt
	positionAt  float64
	hasFix      bool
	// stillSince is when the vehicle was last seen moving.
	stillSince float64
	loss       lossCounter
	modes      modeWatch
	dwell      dwell

	// streams and order are run side by side; they share no command.
	streams, order *task
	streamsAskedAt float64
	orderID        int
	telemetry      robotlink.Telemetry
}

// Add puts a vehicle on the bus.
func (b *Bus) Add(config Config) *Vehicle {
	never := math.Inf(-1)
	v := &Vehicle{
		config: config, bus: b, address: mavlink.Address{System: config.SysID},
		heartbeatAt: never, positionAt: never, streamsAskedAt: never, dwell: dwell{heardAt: never},
		telemetry: robotlink.Telemetry{MeterWh: robotlink.Unknown, BatteryPct: robotlink.Unknown},
	}
	b.vehicles = append(b.vehicles, v)
	return v
}

// Poll implements robotlink.Link.
func (v *Vehicle) Poll(nowS float64) robotlink.Telemetry {
	v.nowS = nowS
	v.bus.poll(nowS)
	v.keepStreams()
	v.runOrder()
	telemetry := v.telemetry
	v.telemetry.Readings, v.telemetry.Notices = nil, nil
	telemetry.SilenceS, telemetry.LossPct = nowS-v.heartbeatAt, v.loss.percent()
	telemetry.NotReady = v.notReady()
	return telemetry
}

// Send implements robotlink.Link.
func (v *Vehicle) Send(nowS float64, order robotlink.Order) {
	v.nowS, v.orderID = nowS, order.ID
	if order.Action == robotlink.Launch {
		v.modes.takeCommand(v.heartbeat.CustomMode)
		v.telemetry.Pilot = ""
	}
	v.order = &task{steps: v.stepsFor(order)}
	v.runOrder()
}

func (v *Vehicle) runOrder() {
	if v.order == nil {
		return
	}
	if ended, problem := v.order.run(v); ended {
		v.order, v.telemetry.Outcome = nil, robotlink.Outcome{OrderID: v.orderID, Problem: problem}
	}
}

func (v *Vehicle) fresh(atS float64) bool { return v.nowS-atS <= staleAfterS }

func (v *Vehicle) notReady() string {
	switch fault := v.bus.port.Fault(); {
	case fault != nil:
		return fault.Error()
	case !v.fresh(v.heartbeatAt):
		return "no heartbeat; check the power, the link, its baud rate and sysid"
	case v.heartbeat.Autopilot != mavlink.AutopilotArduPilot:
		return "the autopilot is not ArduPilot"
	case v.flies() != (v.config.AltitudeM > 0):
		return "the autopilot is another kind of vehicle; mend kind in the profile"
	case !v.fresh(v.positionAt):
		return "no GPS fix"
	case v.streams != nil:
		return "asking for telemetry"
	case !v.fresh(v.dwell.heardAt):
		return fmt.Sprintf("no readings of %s; check sensor in the profile", v.config.Sensor)
	}
	return ""
}

func (v *Vehicle) receive(nowS float64, frame mavlink.Frame) {
	v.nowS = nowS
	beat, isBeat := frame.Message.(*mavlink.Heartbeat)
	if isBeat && beat.Autopilot != mavlink.AutopilotNone && v.address.Component == 0 &&
		(v.address.System == 0 || v.address.System == frame.From.System) {
		v.address = frame.From
	}
	if frame.From.System != v.address.System {
		return
	}
	v.config.Log(nowS, frame.Raw)
	if frame.From == v.address {
		v.loss.count(frame.Seq)
		v.receiveFromAutopilot(frame.Message)
	}
	// A sensor may be on another component, such as a companion computer.
	if frame.Message != nil {
		if value, ok := v.config.Sensor.Read(frame.Message); ok {
			v.dwell.add(nowS, value, v.fresh(v.positionAt))
		}
	}
}

func (v *Vehicle) receiveFromAutopilot(message mavlink.Message) {
	switch m := message.(type) {
	case *mavlink.Heartbeat:
		v.heartbeat, v.heartbeatAt = *m, v.nowS
		if v.modes.takenOver(m.CustomMode) {
			v.order, v.telemetry.Pilot = nil, fmt.Sprintf("mode %d", m.CustomMode)
		}
	case *mavlink.GPSRawInt:
		v.hasFix = m.FixType >= mavlink.Fix3D
	case *mavlink.GlobalPositionInt:
		// ArduPilot goes on sending positions without a fix: zeros, or the last one.
		if v.hasFix && (m.Lat != 0 || m.Lon != 0) {
			v.move(*m)
		}
	case *mavlink.BatteryStatus:
		if m.ID == 0 {
			v.telemetry.BatteryPct = max(float64(m.BatteryRemaining), robotlink.Unknown)
			if m.EnergyConsumed >= 0 {
				v.telemetry.MeterWh = float64(m.EnergyConsumed) * mavlink.WhPerEnergyUnit
			}
		}
	case *mavlink.CommandAck:
		if m.TargetSystem == 0 || m.TargetSystem == v.bus.sender.From.System {
			v.order.acknowledge(m)
			v.streams.acknowledge(m)
		}
	case *mavlink.StatusText:
		if m.Severity <= mavlink.SeverityWarning {
			v.telemetry.Notices = append(v.telemetry.Notices, mavlink.Text(m.Text[:]))
		}
	}
}

func (v *Vehicle) move(position mavlink.GlobalPositionInt) {
	v.position, v.positionAt = position, v.nowS
	at := v.config.Frame.Project(mavlink.Place(position.Lat, position.Lon))
	// Millimetres lose nothing of the wire's centimetre, and keep the journal short.
	v.telemetry.Fixed, v.telemetry.At = true, geo.Point{X: math.Round(at.X*1000) / 1000, Y: math.Round(at.Y*1000) / 1000}
	if v.speedMps() > min(0.3, v.config.SpeedMps/4) {
		v.stillSince = v.nowS
	}
}

func (v *Vehicle) speedMps() float64 {
	return math.Hypot(float64(v.position.Vx), float64(v.position.Vy)) / 100
}

func (v *Vehicle) heightM() float64 { return float64(v.position.RelativeAlt) / 1000 }
func (v *Vehicle) armed() bool      { return v.heartbeat.BaseMode&mavlink.ModeFlagArmed != 0 }

func (v *Vehicle) flies() bool {
	return v.heartbeat.Type != mavlink.TypeRover && v.heartbeat.Type != mavlink.TypeBoat
}

// lossCounter estimates recent loss from gaps in a sender's sequence numbers.
type lossCounter struct {
	started        bool
	last           uint8
	lost, expected float64
}

func (c *lossCounter) count(seq uint8) {
	const memory = 0.99 // about the last hundred frames
	// A long jump is a restart, a repeat or an outage, none of which says how many were lost.
	if gap := float64(seq - c.last - 1); c.started && gap < 64 {
		c.lost, c.expected = c.lost*memory+gap, c.expected*memory+gap+1
	}
	c.started, c.last = true, seq
}

func (c *lossCounter) percent() float64 { return 100 * c.lost / max(c.expected, 1) }
