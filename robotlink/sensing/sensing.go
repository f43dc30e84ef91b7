// Package sensing turns a robot's raw readings into samples: it calibrates each, judges it, and
// places it where the robot was when it was measured.
package sensing

import (
	"math"
	"slices"
	"strconv"

	"fieldfuse/core/geo"
	"fieldfuse/robotlink"
)

// Why a reading is left out.
const (
	Stale      = "stale"
	Unhealthy  = "unhealthy"
	NotANumber = "not a number"
	OutOfRange = "out of range"
	Stuck      = "stuck sensor"
	NoFix      = "no fix"
	NoReading  = "no reading"
)

// maxGapS is the longest gap between two positions across which a reading may be placed.
const maxGapS = 2.5

// Raw is a reading as it arrives.
type Raw struct {
	Value float64
	// StampMs is the sender's clock, or 0. A repeated stamp is a repeated reading.
	StampMs   uint32
	Unhealthy bool
}

// measured is a reading, and when it was measured.
type measured struct {
	robotlink.Reading
	atS float64
}

type fix struct {
	atS float64
	at  geo.Point
}

// Sampler follows one sensor.
type Sampler struct {
	spec  robotlink.Sensing
	fixes []fix
	// unplaced wait for the position that follows them.
	unplaced []measured
	last     Raw
	heardAt  float64
	stuck    stuckWatch

	dwell *dwell
	// sinceSampleM is how far the robot has come since the last sample on the move.
	sinceSampleM float64
	lastAt       *geo.Point
	readings     []robotlink.Reading
	lowest       *robotlink.Reading
	loggedS      []float64
}

// New returns a sampler. With an EveryM below 0 it yields every reading, as for a log.
func New(spec robotlink.Sensing) *Sampler { return &Sampler{spec: spec, heardAt: math.Inf(-1)} }

// Latest returns the last reading's value, and when it came.
func (s *Sampler) Latest() (value, heardAtS float64) { return s.calibrate(s.last.Value), s.heardAt }

// Move takes a good position.
func (s *Sampler) Move(nowS float64, at geo.Point) {
	s.fixes = append(s.fixes, fix{nowS, at})
	for len(s.fixes) > 2 && s.fixes[1].atS < nowS-s.spec.DelayS-2*maxGapS {
		s.fixes = s.fixes[1:]
	}
	s.place(nowS)
}

// Read takes a reading.
func (s *Sampler) Read(nowS float64, raw Raw) {
	m := measured{atS: nowS - s.spec.DelayS}
	m.Value, m.Passing = s.calibrate(raw.Value), true
	switch {
	case math.IsNaN(m.Value) || math.Abs(m.Value) > 1e30:
		m.Value, m.Rejected = 0, NotANumber
	case raw.StampMs != 0 && raw == s.last:
		m.Rejected = Stale
	case raw.Unhealthy:
		m.Rejected = Unhealthy
	case m.Value < s.spec.Min || m.Value > s.spec.Max:
		m.Rejected = OutOfRange
	}
	s.last, s.heardAt, s.unplaced = raw, nowS, append(s.unplaced, m)
	s.place(nowS)
}

func (s *Sampler) calibrate(raw float64) float64 { return tidy(raw*s.spec.Scale + s.spec.Offset) }

// tidy keeps the digits that the wire's float32 has, and no more.
func tidy(value float64) float64 {
	var buffer [32]byte
	value, _ = strconv.ParseFloat(string(strconv.AppendFloat(buffer[:0], value, 'g', -1, 32)), 64)
	return value
}

func (s *Sampler) place(nowS float64) {
	for len(s.unplaced) > 0 {
		m := s.unplaced[0]
		after := slices.IndexFunc(s.fixes, func(f fix) bool { return f.atS >= m.atS })
		switch {
		case after >= 0 && s.fixes[after].atS == m.atS:
			m.At = s.fixes[after].at
		case after > 0 && s.fixes[after].atS-s.fixes[after-1].atS <= maxGapS:
			from, to := s.fixes[after-1], s.fixes[after]
			m.At = from.at.Towards(to.at, (m.atS-from.atS)/(to.atS-from.atS))
		case after < 0 && nowS-m.atS <= maxGapS:
			return
		default:
			if m.Rejected = NoFix; len(s.fixes) > 0 {
				m.At = s.fixes[len(s.fixes)-1].at
			}
		}
		s.unplaced = s.unplaced[1:]
		s.judge(m)
	}
}

func (s *Sampler) judge(m measured) {
	if m.Rejected != "" || s.spec.Noiseless {
		s.use(m)
		return
	}
	// A dwell cannot wait to learn whether repeats are the start of a stuck run.
	for _, settled := range s.stuck.see(m, s.spec.EveryM != 0) {
		s.use(settled)
	}
}

func (s *Sampler) use(m measured) {
	if m.Rejected == "" && (s.lowest == nil || m.Value < s.lowest.Value) {
		s.lowest = &m.Reading
	}
	switch {
	case s.dwell != nil && m.atS >= s.dwell.sinceS:
		if s.dwell.add(m.Reading); m.Rejected != "" {
			s.readings = append(s.readings, m.Reading)
		}
	case s.spec.EveryM < 0:
		s.readings, s.loggedS = append(s.readings, m.Reading), append(s.loggedS, m.atS)
	case s.spec.EveryM > 0:
		s.useOnTheMove(m.Reading)
	}
}

// useOnTheMove yields a reading once the robot has come far enough. A bad one is yielded too, and
// the next takes its place.
func (s *Sampler) useOnTheMove(reading robotlink.Reading) {
	if s.lastAt != nil {
		s.sinceSampleM += s.lastAt.DistanceTo(reading.At)
	}
	moved := s.lastAt == nil || *s.lastAt != reading.At
	if s.lastAt = &reading.At; s.sinceSampleM < s.spec.EveryM || !moved {
		return
	}
	if s.readings = append(s.readings, reading); reading.Rejected == "" {
		s.sinceSampleM = math.Mod(s.sinceSampleM, s.spec.EveryM)
	}
}

// Drain returns the samples and rejected readings since the last call, and the lowest good reading.
func (s *Sampler) Drain() (readings []robotlink.Reading, lowest *robotlink.Reading) {
	readings, lowest = s.readings, s.lowest
	s.readings, s.lowest = nil, nil
	return readings, lowest
}

// LoggedS returns when each reading of a log was measured, in the order that Drain gives them.
func (s *Sampler) LoggedS() []float64 { return s.loggedS }

// Flush settles whatever still waits, at the end of a log.
func (s *Sampler) Flush() {
	s.place(math.Inf(1))
	for _, m := range s.stuck.release("") {
		s.use(m)
	}
}

// Check is the sensor's line of preflight. Others lists what is arriving instead.
func (s *Sampler) Check(nowS float64, name string, others []string) robotlink.Check {
	const patienceS = 5
	value, heardAt := s.Latest()
	switch {
	case nowS-heardAt > patienceS && others != nil:
		return robotlink.NewCheck("sensor", robotlink.Waiting, "no readings of %s; set sensor to one of those arriving: %v", name, others)
	case nowS-heardAt > patienceS:
		return robotlink.NewCheck("sensor", robotlink.Waiting, "no readings of %s, or of any other sensor", name)
	case s.last.Unhealthy || !(value >= s.spec.Min && value <= s.spec.Max):
		// As a sounder is, ashore.
		return robotlink.NewCheck("sensor", robotlink.Advised, "%s reads %.4g, which would be left out", name, value)
	}
	return robotlink.NewCheck("sensor", robotlink.Passed, "%s reads %.4g", name, value)
}
