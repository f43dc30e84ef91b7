package sim

// crew is the people who change a robot's battery. They hold it while it rests at home, have the
// battery out for the second half of SwapS, and leave it restarted with a full one.
type crew struct {
	called, working, batteryOut bool
	sinceS                      float64
}

// CallCrew asks for one swap, as soon as the robot rests.
func (r *Robot) CallCrew() { r.crew.called = true }

func (r *Robot) tend() {
	// homeM allows for a boat that has loitered, and for GPS.
	const homeM = 10
	c, b := &r.crew, &r.body
	isBack := b.config.Crew && b.usedWh > b.chargedAtWh && b.at.DistanceTo(b.config.Start) <= min(homeM, 3*b.config.NearM)
	switch workedS := b.nowS - c.sinceS; {
	case !c.batteryOut && (!c.called && !isBack || !r.brain.resting()):
		c.working = false
	case !c.working:
		c.working, c.sinceS, b.moored = true, b.nowS, true
	case workedS >= b.config.SwapS:
		*c, b.chargedAtWh, b.moored = crew{}, b.usedWh, true
		r.brain.recharged()
		r.brain.reboot()
	default:
		c.batteryOut = workedS >= b.config.SwapS/2
	}
}
