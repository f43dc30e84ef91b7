package autopilot

import "fieldfuse/core/geo"

// identity watches that the frames from one address come from one vehicle, and the same one as before.
type identity struct {
	started        bool
	seq            uint8
	lost, expected float64

	// Two vehicles with one id look like one whose counter and place jump back and forth.
	jumps, jumpedAt, clashAt float64
	at                       *geo.Point
	placedAt                 float64

	bootS, clockedAt float64
	faultyPolls      int
	// stranger is true once a different vehicle has answered on a port that was reopened.
	stranger bool
}

const clashMemoryS = 5

func (id *identity) problem(nowS float64) string {
	switch {
	case id.stranger:
		return "another robot now answers on this port; plug its own radio back in, and use the stable name that fieldfuse ports shows"
	case nowS-id.clashAt < clashMemoryS:
		return "two robots on this link share one sysid, so neither is commanded; give each its own"
	}
	return ""
}

func (id *identity) jump(nowS float64) {
	const clashJumps = 5
	if nowS-id.jumpedAt > 2 {
		id.jumps = 0
	}
	if id.jumps, id.jumpedAt = id.jumps+1, nowS; id.jumps >= clashJumps {
		id.clashAt = nowS
	}
}

// countFrame estimates recent loss from gaps in the sequence numbers.
func (id *identity) countFrame(nowS float64, seq uint8) {
	const memory = 0.995 // about the last two hundred frames
	switch gap := float64(seq - id.seq - 1); {
	case !id.started, seq == id.seq:
	case gap < 64:
		id.lost, id.expected = id.lost*memory+gap, id.expected*memory+gap+1
	default:
		id.jump(nowS) // once, this is only a restart or an outage
	}
	id.started, id.seq = true, seq
}

func (id *identity) lossPct() float64 { return 100 * id.lost / max(id.expected, 20) }

func (id *identity) seePlace(nowS float64, at geo.Point, speedMps float64) {
	const slackM = 5
	if id.at != nil && at.DistanceTo(*id.at) > slackM+max(10*speedMps, 30)*(nowS-id.placedAt+0.1) {
		id.jump(nowS)
	}
	id.at, id.placedAt = &at, nowS
}

// seeClock reports a reboot. Autopilots all ship with one id, so after a port has been reopened it
// is the time since boot that shows whether the same one is there.
func (id *identity) seeClock(nowS float64, timeBootMs uint32, faultyPolls int) (rebooted bool) {
	const toleranceS = 5
	bootS, sinceS := float64(timeBootMs)/1000, nowS-id.clockedAt
	known := id.bootS > 0
	rebooted = known && bootS < id.bootS-1 && bootS <= sinceS+toleranceS
	continues := bootS >= id.bootS+sinceS-toleranceS && bootS <= id.bootS+sinceS+toleranceS
	if known && (faultyPolls != id.faultyPolls || id.stranger) {
		if id.stranger = !rebooted && !continues; id.stranger {
			return false
		}
	}
	id.bootS, id.clockedAt, id.faultyPolls = bootS, nowS, faultyPolls
	return rebooted
}

// uptimeS is 0 until the vehicle's clock has been heard.
func (id *identity) uptimeS(nowS float64) float64 {
	if id.bootS == 0 {
		return 0
	}
	return id.bootS + nowS - id.clockedAt
}
