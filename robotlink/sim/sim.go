// Package sim simulates robots on the far side of the wire. A [Robot] shares nothing with the
// mission but bytes, so a simulated mission runs the real link code.
package sim

import (
	"math"
	"math/rand/v2"

	"fieldfuse/core/geo"
	"fieldfuse/robotlink"
	"fieldfuse/robotlink/mavlink"
)

// Firmware is what a simulated robot runs.
type Firmware string

// The firmwares.
const (
	ArduPilot Firmware = "ardupilot"
	PX4       Firmware = "px4"
	Plain     Firmware = "plain"
)

// Config describes a simulated robot. What is left at zero is perfect.
type Config struct {
	robotlink.Spec
	Firmware Firmware
	// Type is the MAV_TYPE of a rover, a boat or a quadrotor.
	Type             uint8
	SysID, StationID uint8
	Sensor           mavlink.Sensor
	// Start and UsedWh may come from a journal, to carry on where a robot left off.
	Start  geo.Point
	UsedWh float64
	PowerW float64
	// BatteryWh is 0 for a battery that never runs down.
	BatteryWh float64
	// SwapS is how long a change of battery takes. With a Crew, one follows whenever the robot is back.
	SwapS float64
	Crew  bool
	// Field gives the truth, and fails where there is none.
	Field   func(geo.Point) (float64, bool)
	NoiseSD float64
	// WindMps, or the current, adds to the robot's own speed. It also carries off a boat that is not driven.
	WindMps              geo.Point
	AccelMps2, GPSNoiseM float64
	Radio                Radio
	// Seed and Stream choose the robot's own random numbers.
	Seed, Stream uint64
}

// purpose keeps each use of chance on its own stream, so that one does not shift another.
type purpose uint64

const (
	sensorNoise purpose = iota
	gpsNoise
	uplinkLoss
	downlinkLoss
)

func (c Config) random(p purpose) *rand.Rand {
	return rand.New(rand.NewPCG(c.Seed, c.Stream<<8|uint64(p)))
}

// batteryPct returns what is left after using some energy.
func (c Config) batteryPct(usedWh float64) float64 {
	if c.BatteryWh == 0 {
		return robotlink.Unknown
	}
	return math.Floor(100 * max(1-usedWh/c.BatteryWh, 0))
}

// sensor reads the field with noise. It keeps the same error while the robot stands still, so that
// the noise of a sample is NoiseSD however many readings a dwell averages.
type sensor struct {
	config Config
	random *rand.Rand
	at     *geo.Point
	value  float64
	stuck  bool
}

func newSensor(config Config) sensor {
	return sensor{config: config, random: config.random(sensorNoise)}
}

// read returns NaN where the field has no value.
func (s *sensor) read(at geo.Point) float64 {
	if s.at == nil || *s.at != at && !s.stuck {
		s.at, s.value = &at, math.NaN()
		if truth, ok := s.config.Field(at); ok {
			s.value = truth + s.config.NoiseSD*s.random.NormFloat64()
		}
	}
	return s.value
}

// brain is a robot's firmware.
type brain interface {
	// hear takes bytes from the radio, and think lets time pass. Both may say things.
	hear(data []byte)
	think()
	reboot()
	// pilot gives the robot to a pilot, who stops it.
	pilot(has bool)
	// obeys is true while the robot does only what the ground station last told it to.
	obeys() bool
	// resting is true while its battery could be taken out, and recharged says that a full one is in.
	resting() bool
	recharged()
}

// Robot is a simulated robot behind its radio. It implements port.Port as the ground station's end:
// time passes for it as it is called.
type Robot struct {
	body     body
	brain    brain
	up, down channel
	// delivered stays valid until the next Receive.
	delivered []byte
	unplugged bool
	companion *companion
	crew      crew
}

// New returns a robot that stands disarmed at its start.
func New(config Config) *Robot {
	r := &Robot{body: newBody(config), up: newChannel(config, uplinkLoss), down: newChannel(config, downlinkLoss)}
	say := func(frame []byte) {
		if r.companion != nil {
			r.companion.say(frame)
		} else {
			r.transmit(frame)
		}
	}
	if config.Firmware == Plain {
		r.brain = &plainBrain{body: &r.body, say: say}
	} else {
		r.brain = newAutopilot(&r.body, say)
	}
	return r
}

func (r *Robot) transmit(frame []byte) { r.down.send(r.body.nowS, frame, r.inRange()) }

func (r *Robot) inRange() bool {
	rangeM := r.body.config.Radio.RangeM
	return !r.unplugged && (rangeM == 0 || r.body.at.DistanceTo(r.body.config.Start) <= rangeM)
}

func (r *Robot) advance(nowS float64) {
	r.body.advance(nowS)
	switch r.tend(); {
	case r.crew.batteryOut:
		r.up.deliver(nowS, func([]byte) {})
	case r.companion != nil:
		r.up.deliver(nowS, r.companion.hearRadio)
	default:
		r.up.deliver(nowS, r.brain.hear)
	}
}

// Receive implements port.Port.
func (r *Robot) Receive(nowS float64) []byte {
	if r.advance(nowS); !r.crew.batteryOut {
		r.brain.think()
	}
	r.delivered = r.delivered[:0]
	r.down.deliver(nowS, func(frame []byte) { r.delivered = append(r.delivered, frame...) })
	return r.delivered
}

// Send implements port.Port. What a radio has been given cannot be taken back, however urgent the next frame.
func (r *Robot) Send(nowS float64, frame []byte, _ bool) {
	r.up.send(nowS, frame, r.inRange())
	r.advance(nowS)
}
