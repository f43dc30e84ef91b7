package sim

import (
	"errors"

	"fieldfuse/core/geo"
)

var errUnplugged = errors.New("the radio is unplugged")

// Fault implements port.Port.
func (r *Robot) Fault() error {
	if r.unplugged {
		return errUnplugged
	}
	return nil
}

// Mishap is something that goes wrong in the field.
type Mishap string

// The mishaps.
const (
	Outage       Mishap = "outage"
	UplinkDown   Mishap = "uplink down"
	DownlinkDown Mishap = "downlink down"
	Unplugged    Mishap = "unplugged"
	Takeover     Mishap = "takeover"
	StuckSensor  Mishap = "stuck sensor"
	Bogged       Mishap = "bogged down"
	// Reboot happens when it is turned on; there is nothing to turn off.
	Reboot Mishap = "reboot"
)

// Suffer starts or ends a mishap.
func (r *Robot) Suffer(mishap Mishap, on bool) {
	switch mishap {
	case Outage:
		r.up.cut, r.down.cut = on, on
	case UplinkDown:
		r.up.cut = on
	case DownlinkDown:
		r.down.cut = on
	case Unplugged:
		r.unplugged = on
	case Takeover:
		r.brain.pilot(on)
	case StuckSensor:
		r.body.sensor.stuck = on
	case Bogged:
		r.body.bogged = on
	case Reboot:
		if on {
			r.brain.reboot()
		}
	}
}

// Truth is how a simulated robot really stands, to judge a mission by.
type Truth struct {
	At                         geo.Point
	HeightM, OdometerM, UsedWh float64
	// Obeying is false while a pilot, a failsafe or the current has the robot.
	Obeying bool
}

// Truth is never shown to the mission.
func (r *Robot) Truth() Truth {
	return Truth{r.body.at, r.body.heightM, r.body.odometerM, r.body.usedWh, r.brain.obeys()}
}
