// Package screen decides which readings to believe: it finds spikes, readings that others at the
// same place contradict, offsets between sensors, noisy sensors and drift over time.
package screen

import (
	"math"
	"slices"

	"fieldfuse/core/gp"
)

// Reading is a sample with its time, in seconds or NaN, and the number of the robot that took it.
type Reading struct {
	gp.Sample
	TS    float64
	Robot int
}

// Reason says why a reading is left out.
type Reason string

// The reasons.
const (
	// Spike is a reading, or a short run of them, far from those close by on every side.
	Spike Reason = "spike"
	// Dropout is an exact zero among readings that are not near zero, as when a sounder has no echo.
	Dropout Reason = "dropout"
	// Contradicted is a stretch of a log that begins or ends with a jump, and that other readings at
	// the same place disagree with.
	Contradicted Reason = "contradicted"
)

// Reasons lists every reason.
var Reasons = []Reason{Spike, Dropout, Contradicted}

// Rejection is a reading that is in no map.
type Rejection struct {
	// Sample is its index among the readings.
	Sample int    `json:"sample"`
	Reason Reason `json:"reason"`
}

// Sensor is what the readings show of one robot's sensor.
type Sensor struct {
	Robot int `json:"robot"`
	// Offset is how much higher it reads than the datum, and OffsetSE the standard error of that. Both
	// are 0 for a robot that overlaps no other.
	Offset   float64 `json:"offset"`
	OffsetSE float64 `json:"offset_se"`
	// Datum is true of the robots whose level the maps keep.
	Datum bool `json:"datum,omitempty"`
	// Corrected says that the offset is clear, and is taken off the robot's readings.
	Corrected bool `json:"corrected,omitempty"`
	// NoiseSD is 0 if the readings are too few or too far apart to show it.
	NoiseSD float64 `json:"noise_sd,omitempty"`
	// Doubt is above 0 for a robot that is clearly noisier than the rest; see [gp.Sample].
	Doubt float64 `json:"doubt,omitempty"`
}

// Drift is a change of level over time that all the robots share, such as a tide.
type Drift struct {
	// Levels are at even steps from FromS to ToS, and average 0 over the readings.
	FromS  float64   `json:"from_s"`
	ToS    float64   `json:"to_s"`
	Levels []float64 `json:"levels"`
	// Size is the highest level less the lowest, and SizeSE the standard error of that.
	Size   float64 `json:"size"`
	SizeSE float64 `json:"size_se"`
	// Corrected says that the drift is clear, and is taken off the readings.
	Corrected bool `json:"corrected,omitempty"`
}

// At returns the level at a time: the first or last one outside the span, and 0 at an unknown time.
func (d *Drift) At(tS float64) float64 {
	if math.IsNaN(tS) {
		return 0
	}
	knot, share := between(tS, d.FromS, d.ToS, len(d.Levels))
	return (1-share)*d.Levels[knot] + share*d.Levels[knot+1]
}

// between returns the last of some evenly spaced knots before a time, and how far it is to the next.
func between(tS, fromS, toS float64, knots int) (knot int, share float64) {
	steps := min(max((tS-fromS)/(toS-fromS), 0), 1) * float64(knots-1)
	knot = min(int(steps), knots-2)
	return knot, steps - float64(knot)
}

// Findings is all that screening found. The zero value changes nothing.
type Findings struct {
	// Rejected is in the order of the readings.
	Rejected []Rejection `json:"rejected,omitempty"`
	// Lone lists readings that look like spikes, but are kept: none is near enough to rule out a hot spot.
	Lone []int `json:"lone,omitempty"`
	// Sensors is in the order of the robots, and empty unless there are several.
	Sensors []Sensor `json:"sensors,omitempty"`
	// Drift is nil unless places that were visited twice show some.
	Drift *Drift `json:"drift,omitempty"`
}

// Valid reports whether the findings can be applied to some readings of some robots.
func (f Findings) Valid(readings, robots int) bool {
	last := -1
	for _, rejection := range f.Rejected {
		if rejection.Sample <= last || rejection.Sample >= readings {
			return false
		}
		last = rejection.Sample
	}
	return (f.Rejected == nil || len(f.Rejected) < readings) && !slices.ContainsFunc(f.Lone, func(i int) bool { return i < 0 || i >= readings }) &&
		!slices.ContainsFunc(f.Sensors, func(s Sensor) bool { return s.Robot < 0 || s.Robot >= robots || s.Doubt < 0 }) &&
		(f.Drift == nil || len(f.Drift.Levels) >= 2 && f.Drift.ToS > f.Drift.FromS && !math.IsInf(f.Drift.ToS-f.Drift.FromS, 0))
}

// Changes reports whether applying the findings would alter any reading.
func (f Findings) Changes() bool {
	return len(f.Rejected) > 0 || f.Drift != nil && f.Drift.Corrected ||
		slices.ContainsFunc(f.Sensors, func(s Sensor) bool { return s.Corrected || s.Doubt > 0 })
}

// Apply returns the readings that are kept, corrected. They may go on past those that were screened.
func (f Findings) Apply(readings []Reading) []Reading {
	if !f.Changes() {
		return readings
	}
	var sensors []Sensor
	for _, sensor := range f.Sensors {
		sensors = append(sensors, make([]Sensor, max(sensor.Robot+1-len(sensors), 0))...)
		sensors[sensor.Robot] = sensor
	}
	kept, rejected := make([]Reading, 0, len(readings)), f.Rejected
	for i, reading := range readings {
		if len(rejected) > 0 && rejected[0].Sample == i {
			rejected = rejected[1:]
			continue
		}
		if reading.Robot < len(sensors) {
			sensor := &sensors[reading.Robot]
			if reading.Doubt = sensor.Doubt; sensor.Corrected {
				reading.Value -= sensor.Offset
			}
		}
		if f.Drift != nil && f.Drift.Corrected {
			reading.Value -= f.Drift.At(reading.TS)
		}
		kept = append(kept, reading)
	}
	return kept
}
