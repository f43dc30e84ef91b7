package autopilot

import (
	"math"
	"strconv"

	"fieldfuse/core/geo"
	"fieldfuse/robotlink"
)

// dwell averages the readings that arrive while a robot stands at a goal.
type dwell struct {
	heardAt float64
	sum     float64
	count   int
	// rejected is why the last bad reading was bad.
	rejected string
}

func (d *dwell) restart() { *d = dwell{heardAt: d.heardAt} }

func (d *dwell) add(nowS, value float64, hasPosition bool) {
	d.heardAt = nowS
	switch {
	case math.IsNaN(value) || math.IsInf(value, 0):
		d.rejected = "not a number"
	case !hasPosition:
		d.rejected = "no fix"
	default:
		d.sum += value
		d.count++
	}
}

func (d *dwell) empty() bool { return d.count == 0 && d.rejected == "" }

func (d *dwell) reading(at geo.Point) robotlink.Reading {
	switch {
	case d.empty():
		return robotlink.Reading{At: at, Rejected: "no reading"}
	case d.count == 0:
		return robotlink.Reading{At: at, Rejected: d.rejected}
	}
	// Keep the digits that the wire's float32 has, and no more.
	mean, _ := strconv.ParseFloat(strconv.FormatFloat(d.sum/float64(d.count), 'g', -1, 32), 64)
	return robotlink.Reading{At: at, Value: mean}
}
