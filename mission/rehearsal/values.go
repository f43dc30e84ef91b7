package rehearsal

import (
	"math"

	"fieldfuse/profiles"
	"fieldfuse/robotlink/mavlink"
)

// span is a range of values.
type span struct{ low, high float64 }

// endless is past any limit that a person would write, and short of the one that stands for none.
const endless = 1e29

func (s span) width() float64 { return s.high - s.low }

// within returns the overlap of two spans, or the first if they have none.
func (s span) within(other span) span {
	if both := (span{max(s.low, other.low), min(s.high, other.high)}); both.width() > 0 {
		return both
	}
	return s
}

// calibrated turns raw readings into the field's values.
func (s span) calibrated(c profiles.Calibration) span {
	a, b := s.low*c.Scale+c.Offset, s.high*c.Scale+c.Offset
	return span{min(a, b), max(a, b)}
}

// valuesFor returns a range that every sensor can send and will believe, that no boat backs out of,
// and that has any contour in its middle.
func valuesFor(profile *profiles.Profile) span {
	// A share at each end is left for noise.
	const spare = 0.1
	valid := span{math.Inf(-1), math.Inf(1)}
	for _, robot := range profile.Robots {
		valid = valid.within(span{robot.Calibration.Min, robot.Calibration.Max})
	}
	allowed := valid
	for _, robot := range profile.Robots {
		sendable, _ := rawRanges(robot)
		if allowed = allowed.within(sendable.calibrated(robot.Calibration)); robot.LeastDepthM > 0 {
			allowed = allowed.within(span{robot.LeastDepthM, math.Inf(1)})
		}
	}

	_, usual := rawRanges(profile.Robots[0])
	values := usual.calibrated(profile.Robots[0].Calibration)
	if valid.low > -endless && valid.high < endless {
		values = valid
	}
	if threshold := profile.Plan.Threshold; profile.Plan.Objective == profiles.Contour && threshold > allowed.low && threshold < allowed.high {
		reach := min(max(values.width(), math.Abs(threshold))/2, threshold-allowed.low, allowed.high-threshold)
		values = span{threshold - reach, threshold + reach}
	}
	shift := max(allowed.low-values.low, 0) + min(allowed.high-values.high, 0)
	values = allowed.within(span{values.low + shift, values.high + shift})
	return span{values.low + spare*values.width(), values.high - spare*values.width()}
}

// rawRanges returns the readings that a robot's message can carry, and some likely ones.
func rawRanges(robot profiles.Robot) (sendable, usual span) {
	sendable, usual = span{-endless, endless}, span{1, 21}
	sensor, err := mavlink.ParseSensor(robot.Sensor)
	if err != nil || robot.Protocol == profiles.Plain {
		return sendable, usual
	}
	carries := func(value float64) bool {
		reading, _ := sensor.Read(sensor.Message(value, 0))
		return reading.Value == value
	}
	if carries(0.5) {
		if name := sensor.String(); name == "WATER_DEPTH.distance" || name == "RANGEFINDER.distance" {
			sendable.low = 0
		}
		return sendable, usual
	}
	// Whole numbers are mostly hundredths of a unit.
	for sendable = (span{0, math.MaxInt8}); sendable.high < math.MaxInt32 && carries(2*sendable.high+1); {
		sendable.high = 2*sendable.high + 1
	}
	if carries(-1) {
		sendable.low = -sendable.high
	}
	return sendable, sendable.within(span{100, 2100})
}
