package sim

import (
	"math"
	"math/rand/v2"

	"fieldfuse/core/geo"
	"fieldfuse/robotlink"
	"fieldfuse/robotlink/mavlink"
)

// body is a robot's motion, battery and senses, whatever its firmware.
type body struct {
	config Config
	sensor sensor
	nowS   float64

	at, velocity            geo.Point
	heightM, climbMps       float64
	usedWh, odometerM       float64
	powered, driven, bogged bool
	// chargedAtWh is what it had used when its battery went in. A boat is moored while it is swapped.
	chargedAtWh float64
	moored      bool
	// route holds the places to go through. With none, a driven body stops and keeps station.
	route         []geo.Point
	targetHeightM float64
	speedMps      float64
	// blocked, if set, stops the body short of a place.
	blocked func(geo.Point) bool

	// gpsError follows gpsDrift, so that it wanders smoothly, as a filtered position does.
	gpsDrift, gpsError geo.Point
	gpsRandom          *rand.Rand
	// past holds recent places, for a sensor that reports late.
	past []pastPlace
}

type pastPlace struct {
	atS float64
	at  geo.Point
}

func newBody(config Config) body {
	return body{
		config: config, sensor: newSensor(config), at: config.Start, usedWh: config.UsedWh, speedMps: config.SpeedMps,
		gpsRandom: config.random(gpsNoise),
	}
}

func (b *body) batteryPct() float64 { return b.config.batteryPct(b.usedWh - b.chargedAtWh) }

func (b *body) flies() bool { return mavlink.Flies(b.config.Type) }

// fix is where the robot believes it is.
func (b *body) fix() geo.Point { return b.at.Add(b.gpsError) }

// reading is raw: what the profile's scale and offset turn into the field's value.
func (b *body) reading() float64 {
	at := b.at
	if len(b.past) > 0 {
		at = b.past[0].at
	}
	return (b.sensor.read(at) - b.config.Sensing.Offset) / b.config.Sensing.Scale
}

func (b *body) advance(nowS float64) {
	for b.nowS < nowS {
		untilS := nowS
		if b.config.AccelMps2 > 0 {
			untilS = min(nowS, b.nowS+0.125)
		}
		b.step(untilS - b.nowS)
		b.nowS = untilS
		if delayS := b.config.Sensing.DelayS; delayS > 0 {
			for b.past = append(b.past, pastPlace{b.nowS, b.at}); len(b.past) > 1 && b.past[1].atS <= b.nowS-delayS; {
				b.past = b.past[1:]
			}
		}
	}
}

func (b *body) step(seconds float64) {
	if b.powered {
		b.usedWh += b.config.PowerW * seconds / 3600
	}
	from := b.at
	b.changeHeight(seconds)
	b.move(seconds)
	b.odometerM += b.config.Frame.TravelM(from, b.at)
	if noiseM := b.config.GPSNoiseM; noiseM > 0 {
		const driftS, filterS = 30, 4
		kept := math.Exp(-seconds / driftS)
		kick := geo.Point{X: b.gpsRandom.NormFloat64(), Y: b.gpsRandom.NormFloat64()}.Scale(noiseM * math.Sqrt(1-kept*kept))
		b.gpsDrift = b.gpsDrift.Scale(kept).Add(kick)
		b.gpsError = b.gpsError.Towards(b.gpsDrift, 1-math.Exp(-seconds/filterS))
	}
}

func (b *body) changeHeight(seconds float64) {
	rateMps := robotlink.DescentMps
	if b.targetHeightM > b.heightM {
		rateMps = robotlink.ClimbMps
	} else if b.targetHeightM == 0 && b.heightM <= robotlink.LandingM {
		rateMps = robotlink.LandingMps
	}
	change := min(max(b.targetHeightM-b.heightM, -rateMps*seconds), rateMps*seconds)
	b.heightM, b.climbMps = b.heightM+change, change/seconds
}

// groundMps is the speed along a direction of a robot that steers into the wind to keep its line.
func (b *body) groundMps(direction geo.Point) float64 {
	wind := b.config.WindMps
	across := direction.Cross(wind)
	return max(math.Sqrt(max(b.speedMps*b.speedMps-across*across, 0))+direction.Dot(wind), 0)
}

func (b *body) move(seconds float64) {
	var wanted geo.Point
	accel := b.config.AccelMps2
	switch b.moored = b.moored && !b.driven; {
	case b.bogged, b.moored:
		b.velocity = geo.Point{}
		return
	case !b.driven && b.config.Type == mavlink.TypeBoat && b.odometerM > 0: // until it first moves, it is moored
		wanted = b.config.WindMps
	case b.driven && len(b.route) > 0:
		toGo := b.route[0].Sub(b.at)
		speedMps := b.groundMps(toGo.Unit())
		if toGo != (geo.Point{}) {
			speedMps *= toGo.Norm() / b.config.Frame.TravelM(b.at, b.route[0])
		}
		if accel > 0 {
			speedMps = min(speedMps, math.Sqrt(accel*toGo.Norm())) // braking with half in hand
		}
		if toGo.Norm() <= speedMps*seconds {
			b.at, b.route, b.velocity = b.route[0], b.route[1:], geo.Point{}
			return
		}
		const shortM = 2
		if b.blocked == nil || !b.blocked(b.at.Add(toGo.Unit().Scale(shortM+speedMps*seconds))) {
			wanted = toGo.Unit().Scale(speedMps)
		}
	}
	if change := wanted.Sub(b.velocity); accel > 0 && change.Norm() > accel*seconds {
		wanted = b.velocity.Add(change.Unit().Scale(accel * seconds))
	}
	b.velocity, b.at = wanted, b.at.Add(wanted.Scale(seconds))
}
