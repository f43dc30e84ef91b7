package sensing

import (
	"cmp"

	"fieldfuse/core/geo"
	"fieldfuse/robotlink"
)

// patienceS is how long past its end a dwell waits for a first reading.
const patienceS = 4

// dwell averages the readings that are measured while a robot stands at a goal.
type dwell struct {
	sinceS float64
	// sum holds the good readings, as offsets from the first, so that like ones average exactly.
	first, sum robotlink.Reading
	count      float64
	// rejected is why the last bad one was bad.
	rejected string
}

func (d *dwell) add(reading robotlink.Reading) {
	if reading.Rejected != "" {
		d.rejected = reading.Rejected
		return
	}
	if d.count++; d.count == 1 {
		d.first = reading
	}
	d.sum.At, d.sum.Value = d.sum.At.Add(reading.At.Sub(d.first.At)), d.sum.Value+reading.Value-d.first.Value
}

// StartDwell starts averaging. Any order that follows must call StopDwell.
func (s *Sampler) StartDwell(nowS float64) { s.dwell = &dwell{sinceS: nowS} }

// StopDwell gives up a dwell, if there is one.
func (s *Sampler) StopDwell() { s.dwell = nil }

// FinishDwell reports whether the dwell is over, and if so yields its one sample. That is rejected,
// at the given place, if no reading was good.
func (s *Sampler) FinishDwell(nowS float64, at geo.Point) bool {
	d := s.dwell
	overS := nowS - d.sinceS - s.spec.DwellS - s.spec.DelayS
	if overS < 0 || d.count == 0 && d.rejected == "" && overS < patienceS {
		return false
	}
	sample := robotlink.Reading{At: at, Rejected: cmp.Or(d.rejected, NoReading)}
	if d.count > 0 {
		sample = robotlink.Reading{At: d.first.At.Add(d.sum.At.Scale(1 / d.count)), Value: tidy(d.first.Value + d.sum.Value/d.count)}
	}
	s.readings, s.dwell = append(s.readings, sample), nil
	return true
}
