package runner

import (
	"math"
	"time"

	"fieldfuse/mission"
	"fieldfuse/mission/view"
	"fieldfuse/profiles"
)

// clock is the links' time. With any real link it follows the wall. Otherwise it is virtual: it
// moves in the same steps at any speed, and the wall only sets how soon each is taken.
type clock struct {
	virtual bool
	tickS   float64
	nowS    float64
	// startS is when the mission started, or +Inf.
	startS float64
	speed  float64
	paused bool
	// anchor is a moment at which the clock read anchorS.
	anchor  time.Time
	anchorS float64
}

func newClock(profile *profiles.Profile, speed float64) clock {
	c := clock{virtual: profile.Simulated(), tickS: mission.TickS(profile), startS: math.Inf(1), speed: speed, anchor: time.Now()}
	if !c.virtual {
		c.speed = 1
	} else if speed == 0 {
		c.speed = view.WatchableSpeed(profile.ExpectedS())
	}
	return c
}

// missionS is the time since the start.
func (c *clock) missionS() float64 { return max(math.Round((c.nowS-c.startS)*1e6)/1e6, 0) }

func (c *clock) shown() view.Clock {
	return view.Clock{TS: c.missionS(), Speed: c.speed, Paused: c.paused}
}

func (c *clock) start() {
	c.startS = c.nowS
	c.set(c.speed, false)
}

func (c *clock) set(speed float64, paused bool) {
	if c.virtual {
		c.speed, c.paused = speed, paused
		c.anchorNow()
	}
}

func (c *clock) anchorNow() { c.anchor, c.anchorS = time.Now(), c.nowS }

// nextS is when the next tick falls, given when some robot is next due.
func (c *clock) nextS(dueS float64) float64 { return min(c.nowS+c.tickS, dueS) }

func (c *clock) untilTick(dueS float64) time.Duration {
	if c.virtual && (c.speed >= view.MaxSpeed || math.IsInf(c.startS, 1)) {
		return 0
	}
	delay := time.Until(c.anchor.Add(time.Duration((c.nextS(dueS) - c.anchorS) / c.speed * float64(time.Second))))
	if delay < -time.Second {
		c.set(c.speed, c.paused) // too far behind to catch up without a jump on screen
	}
	return delay
}

func (c *clock) tick(dueS float64) {
	if c.virtual {
		c.nowS = c.nextS(dueS)
	} else {
		c.nowS = c.anchorS + time.Since(c.anchor).Seconds()
	}
}
