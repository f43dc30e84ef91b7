package sim

import (
	"math"
	"math/rand/v2"
	"slices"
)

// Radio describes a simulated link. The zero value is perfect.
type Radio struct {
	LossPct, LatencyS, Baud float64
	// RangeM is from where the robot starts.
	RangeM float64
}

const (
	// fadeS is the mean length of a burst of loss: a few of a SiK radio's turns.
	fadeS = 0.3
	// bufferBytes is what a SiK radio holds before it drops.
	bufferBytes = 2048
	bitsPerByte = 10
)

// channel is one direction of a radio link.
type channel struct {
	Radio
	random *rand.Rand
	cut    bool
	// The link is fading, or clear, until changesAt.
	fading    bool
	changesAt float64
	// busyUntil is when the last byte so far will have been sent.
	busyUntil float64
	flying    []packet
	spare     [][]byte
}

type packet struct {
	arrivesAt float64
	frame     []byte
}

func newChannel(config Config, p purpose) channel {
	return channel{Radio: config.Radio, random: config.random(p), fading: true}
}

func (c *channel) send(nowS float64, frame []byte, inRange bool) {
	sentAt := max(nowS, c.busyUntil)
	if c.Baud > 0 {
		if (sentAt-nowS)*c.Baud/bitsPerByte > bufferBytes {
			return
		}
		sentAt += float64(len(frame)) * bitsPerByte / c.Baud
	}
	if c.busyUntil = sentAt; c.cut || !inRange || c.fades(sentAt) {
		return
	}
	var buffer []byte
	if last := len(c.spare) - 1; last >= 0 {
		buffer, c.spare = c.spare[last][:0], c.spare[:last]
	}
	c.flying = append(c.flying, packet{sentAt + c.LatencyS, append(buffer, frame...)})
}

// fades follows Gilbert's model in time: fades and clear spells of random length take turns.
func (c *channel) fades(atS float64) bool {
	if c.LossPct == 0 {
		return false
	}
	for c.changesAt <= atS {
		meanS := fadeS
		if c.fading = !c.fading; !c.fading {
			meanS *= (100 - c.LossPct) / c.LossPct
		}
		c.changesAt += math.Max(meanS*c.random.ExpFloat64(), 1e-6)
	}
	return c.fading
}

func (c *channel) deliver(nowS float64, to func(frame []byte)) {
	arrived := 0
	for ; arrived < len(c.flying) && c.flying[arrived].arrivesAt <= nowS; arrived++ {
		to(c.flying[arrived].frame)
		c.spare = append(c.spare, c.flying[arrived].frame)
	}
	c.flying = slices.Delete(c.flying, 0, arrived)
}
