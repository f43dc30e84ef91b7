package mission

import (
	"fieldfuse/core/geo"
	"fieldfuse/robotlink"
)

const (
	// measuredS of cruising on a heading give its speed, and only the last rememberedS count.
	measuredS, rememberedS = 4, 40
	// unmeasuredShare of its speed is what a robot is counted on to make into an unknown wind.
	unmeasuredShare = 0.6
)

// Pace is what a robot's real progress has shown.
type Pace struct {
	// Metres were made good in Seconds of cruising, on each heading.
	Metres, Seconds [geo.Headings]float64
	// LegS is the time that a leg takes beyond its cruising: turning, starting, stopping and
	// orders on their way. It is 0 until measured.
	LegS float64
}

func (p *Pace) speedMps(heading int) (speedMps float64, measured bool) {
	return p.Metres[heading] / max(p.Seconds[heading], measuredS), p.Seconds[heading] >= measuredS
}

// learnSpeed takes a new position, before it is entered. It leaves out the ends of a leg.
func (r *Robot) learnSpeed(tS float64, at geo.Point) {
	const maxStepS = 3
	seconds, endM := tS-r.PositionTS, 2+2*r.SpeedMps
	if !r.Doing(robotlink.GoTo) || r.Silent || seconds > maxStepS || r.At.DistanceTo(r.LegFrom) < endM || at.DistanceTo(r.Order.To) < endM {
		return
	}
	p, heading := &r.Pace, geo.HeadingOf(r.heading())
	kept := min(1, (rememberedS-seconds)/max(p.Seconds[heading], 1))
	p.Metres[heading] = kept*p.Metres[heading] + r.At.DistanceTo(r.Order.To) - at.DistanceTo(r.Order.To)
	p.Seconds[heading] = kept*p.Seconds[heading] + seconds
}

// learnLegTime takes the end of a go-to. It is quick to rise and slow to fall.
func (r *Robot) learnLegTime(tS float64) {
	const maxLegS = 20
	leg := r.Order.To.Sub(r.LegFrom)
	speedMps, measured := r.Pace.speedMps(geo.HeadingOf(leg))
	if !measured || speedMps <= 0 {
		speedMps = r.SpeedMps
	}
	extraS := min(max(tS-r.OrderTS-leg.Norm()/speedMps, 0), maxLegS)
	r.Pace.LegS = max(0.8*r.Pace.LegS+0.2*extraS, 0.7*extraS)
}

// speeds returns the speed to count on for each heading. Where there may be wind, a measured speed
// is taken at less, since a heading is 30 degrees wide, and one not yet measured is taken to be
// into the strongest wind that the others suggest.
func (r *Robot) speeds(mayBeWindy bool) (speedsMps [geo.Headings]float64) {
	const trusted, leastShare = 0.9, 0.1
	unknownMps := r.SpeedMps
	if mayBeWindy {
		unknownMps *= unmeasuredShare
		for heading := range speedsMps {
			if speedMps, measured := r.Pace.speedMps(heading); measured {
				unknownMps = min(unknownMps, speedMps, 2*r.SpeedMps-speedMps)
			}
		}
	}
	for heading := range speedsMps {
		speedsMps[heading] = unknownMps
		if speedMps, measured := r.Pace.speedMps(heading); measured && mayBeWindy {
			speedsMps[heading] = trusted * min(speedMps, r.SpeedMps)
		}
		speedsMps[heading] = max(speedsMps[heading], leastShare*r.SpeedMps)
	}
	return speedsMps
}
