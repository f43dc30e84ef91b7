// Package sim simulates robots on the far side of the wire. A [Vehicle] shares nothing with the
// mission but MAVLink bytes, so a simulated mission runs the real link code.
package sim

import (
	"math"
	"math/rand/v2"

	"fieldfuse/core/geo"
	"fieldfuse/robotlink"
	"fieldfuse/robotlink/mavlink"
)

// Config describes a simulated robot.
type Config struct {
	robotlink.Spec
	// Type is the MAV_TYPE of a rover, a boat or a quadrotor.
	Type   uint8
	SysID  uint8
	Sensor mavlink.Sensor
	// Start and UsedWh may come from a journal, to carry on where a robot left off.
	Start  geo.Point
	UsedWh float64
	PowerW float64
	// BatteryWh is 0 for a battery that never runs down.
	BatteryWh float64
	// Field gives the truth, and fails where there is none.
	Field   func(geo.Point) (float64, bool)
	NoiseSD float64
	// Seed and Stream choose the robot's own random numbers.
	Seed, Stream uint64
}

// purpose keeps each use of chance on its own stream, so that one does not shift another.
type purpose uint64

const sensorNoise purpose = iota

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
}

func newSensor(config Config) sensor {
	return sensor{config: config, random: config.random(sensorNoise)}
}

// read returns NaN where the field has no value.
func (s *sensor) read(at geo.Point) float64 {
	if s.at == nil || *s.at != at {
		s.at, s.value = &at, math.NaN()
		if truth, ok := s.config.Field(at); ok {
			s.value = truth + s.config.NoiseSD*s.random.NormFloat64()
		}
	}
	return s.value
}
