// Package transfer carries parcels between a console and the agent on a robot, in checked pieces
// that resume after a break. Each end offers at most one parcel in each slot; a newer one replaces it.
package transfer

import "errors"

// Slot keeps one kind of parcel apart from the rest. Lower slots are sent first.
type Slot uint8

const (
	slots = 8
	// MaxParcelBytes would take a SiK radio two hours.
	MaxParcelBytes = 32 << 20
)

// Line is one end of a line. One goroutine calls it, and no call blocks.
type Line interface {
	// Poll takes in what has arrived and sends what is due.
	Poll(nowS float64) Health
	// Offer sends a parcel until it has arrived, and again if the far end restarts. nil withdraws it.
	Offer(slot Slot, parcel []byte)
	// Take returns a parcel that has arrived whole, once.
	Take(slot Slot) (parcel []byte, ok bool)
	// Refuse asks again for the parcel that was last taken.
	Refuse(slot Slot)
	// Progress returns the shares, from 0 to 1, of our parcel that has gone and of theirs that has come.
	Progress(slot Slot) (sent, received float64)
}

// Health is how a line stands.
type Health struct {
	// Fault is nil while the far end is heard.
	Fault error
	// Damaged counts the parcels that failed their checksum since the last poll, and were asked for again.
	Damaged int
}

// ErrClash says that the far end is more than one agent.
var ErrClash = errors.New("two robots on this link share one sysid, so neither is commanded; give each its own")

// Direct returns the ends of a line that takes no time, for ideal robots.
func Direct() (Line, Line) {
	var there, back [slots]shelf
	return direct{&there, &back}, direct{&back, &there}
}

type direct struct{ out, in *[slots]shelf }

type shelf struct {
	parcel []byte
	taken  bool
}

func (direct) Poll(float64) Health               { return Health{} }
func (direct) Progress(Slot) (sent, got float64) { return 1, 0 }
func (d direct) Offer(slot Slot, parcel []byte)  { d.out[slot] = shelf{parcel: parcel} }
func (d direct) Refuse(slot Slot)                { d.in[slot].taken = false }

func (d direct) Take(slot Slot) ([]byte, bool) {
	was := d.in[slot]
	d.in[slot].taken = true
	return was.parcel, was.parcel != nil && !was.taken
}
