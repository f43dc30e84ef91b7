package sim

import (
	"math"

	"fieldfuse/core/geo"
	"fieldfuse/robotlink"
	"fieldfuse/robotlink/mavlink"
)

// Vehicle imitates an ArduPilot rover, boat or copter. It implements port.Port as the ground
// station's end of a perfect radio: time passes for it as it is called.
type Vehicle struct {
	config Config
	sensor sensor
	parser mavlink.Parser
	sender mavlink.Sender
	// outbox and delivered swap, so that what Receive returned stays valid.
	outbox, delivered []byte
	streams           []stream
	nowS              float64

	mode     uint32
	armed    bool
	at       geo.Point
	velocity geo.Point
	heightM  float64
	usedWh   float64

	target        geo.Point
	targetHeightM float64
	speedMps      float64
}

// NewVehicle returns a vehicle that stands disarmed at its start.
func NewVehicle(config Config) *Vehicle {
	v := &Vehicle{
		config: config, sensor: newSensor(config),
		sender: mavlink.Sender{From: mavlink.Address{System: config.SysID, Component: mavlink.ComponentAutopilot}},
		at:     config.Start, target: config.Start, usedWh: config.UsedWh, speedMps: config.SpeedMps,
	}
	v.streams = v.defaultStreams()
	return v
}

// Receive implements port.Port.
func (v *Vehicle) Receive(nowS float64) []byte {
	v.advance(nowS)
	v.sendStreams()
	v.outbox, v.delivered = v.delivered[:0], v.outbox
	return v.delivered
}

// Send implements port.Port.
func (v *Vehicle) Send(nowS float64, data []byte) {
	v.advance(nowS)
	for frame := range v.parser.Feed(data) {
		v.obey(frame)
	}
}

// Fault implements port.Port.
func (v *Vehicle) Fault() error { return nil }

func (v *Vehicle) flies() bool { return v.config.Type == mavlink.TypeQuadrotor }

func (v *Vehicle) say(message mavlink.Message) { v.outbox = v.sender.Append(v.outbox, message) }

func (v *Vehicle) advance(nowS float64) {
	elapsedS := nowS - v.nowS
	if elapsedS <= 0 {
		return
	}
	v.nowS, v.velocity = nowS, geo.Point{}
	if !v.armed {
		return
	}
	v.usedWh += v.config.PowerW * elapsedS / 3600
	if v.flies() {
		v.changeHeight(elapsedS)
	}
	if awayM := v.config.Frame.TravelM(v.at, v.target); awayM <= v.speedMps*elapsedS {
		v.at = v.target
	} else {
		v.velocity = v.target.Sub(v.at).Scale(v.speedMps / awayM)
		v.at = v.at.Add(v.velocity.Scale(elapsedS))
	}
}

func (v *Vehicle) changeHeight(elapsedS float64) {
	switch {
	case v.targetHeightM > v.heightM:
		v.heightM = math.Min(v.targetHeightM, v.heightM+robotlink.ClimbMps*elapsedS)
	case v.mode == mavlink.CopterLand && v.heightM <= robotlink.LandingM:
		v.heightM = math.Max(0, v.heightM-robotlink.LandingMps*elapsedS)
	default:
		v.heightM = math.Max(v.targetHeightM, v.heightM-robotlink.DescentMps*elapsedS)
	}
	if v.mode == mavlink.CopterLand && v.heightM == 0 {
		v.armed = false
		v.say(v.heartbeat())
	}
}
