package robotlink

import (
	"fmt"
	"math"

	"fieldfuse/core/geo"
)

const (
	// exactM is arrival to within the wire's rounding.
	exactM = 0.02
	// settleS is how long a robot near its target must come no closer to have arrived.
	settleS = 1.5
	// stuckS is long enough for a slow boat to turn round.
	stuckS = 30
)

// Approach judges a go-to by its effect. Arrival messages can be lost, and some autopilots send none.
type Approach struct {
	spec  Spec
	order Order
	// firstM and bestM are the first and the least distance to the target.
	firstM, bestM, awayM float64
	// idleS is how long, of the time that the robot was heard, it has come no closer.
	idleS, seenAt float64
}

// NewApproach starts watching a go-to.
func NewApproach(spec Spec, order Order, nowS float64, from geo.Point) *Approach {
	awayM := from.DistanceTo(order.To)
	return &Approach{spec: spec, order: order, firstM: awayM, bestM: awayM, awayM: math.Inf(1), seenAt: nowS}
}

// See takes a new position.
func (a *Approach) See(nowS float64, at geo.Point) {
	a.awayM = at.DistanceTo(a.order.To)
	a.idleS, a.seenAt = a.idleS+min(nowS-a.seenAt, 1), nowS
	if a.awayM < a.bestM-min(0.2, a.spec.SpeedMps/2) {
		a.bestM, a.idleS = a.awayM, 0
	}
}

// Taken restarts the wait for progress, now that the robot is known to have the order.
func (a *Approach) Taken() { a.idleS = 0 }

// Underway reports whether the robot has clearly come closer.
func (a *Approach) Underway() bool { return a.firstM-a.bestM > max(a.spec.NearM, 1) }

// IdleS returns how long the robot has come no closer.
func (a *Approach) IdleS() float64 { return a.idleS }

// Reached reports whether the robot is at the target beyond doubt.
func (a *Approach) Reached() bool {
	return a.awayM <= exactM || a.order.Passing && a.awayM <= a.spec.PassM
}

// Result says whether the go-to is over, and what went wrong if anything did.
func (a *Approach) Result() (over bool, problem string) {
	switch {
	case a.Reached(), a.awayM <= a.spec.NearM && a.idleS >= settleS:
		return true, ""
	case a.idleS >= stuckS:
		return true, fmt.Sprintf("stuck: no progress for %d s", stuckS)
	}
	return false, ""
}
