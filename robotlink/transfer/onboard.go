package transfer

import (
	"fieldfuse/robotlink/mavlink"
	"fieldfuse/robotlink/port"
)

// Onboard is an agent's end of the port to its autopilot. It is a Line to the console, and also a
// port.Port, by which the agent commands that autopilot.
type Onboard struct {
	peer
	port.Port
	parser mavlink.Parser
	sender mavlink.Sender
	// unread is what the last poll found.
	unread []byte
}

// NewOnboard starts on a port. The epoch must differ from that of any earlier process.
func NewOnboard(p port.Port, epoch uint32) *Onboard {
	// Until a console speaks, the usual address serves to teach the autopilot where we are.
	return &Onboard{peer: newPeer(mavlink.Address{System: 255, Component: mavlink.ComponentStation}, epoch), Port: p}
}

// System returns the vehicle's id, or 0 until its autopilot has been heard.
func (o *Onboard) System() uint8 { return o.sender.From.System }

// Receive implements port.Port. It gives what the last Poll found.
func (o *Onboard) Receive(float64) []byte {
	unread := o.unread
	o.unread = nil
	return unread
}

// Poll implements Line.
func (o *Onboard) Poll(nowS float64) Health {
	o.unread = o.Port.Receive(nowS)
	for frame := range o.parser.Feed(o.unread) {
		if beat, ok := frame.Message.(*mavlink.Heartbeat); ok && o.System() == 0 && mavlink.IsAutopilot(beat) {
			o.sender.From = mavlink.Address{System: frame.From.System, Component: mavlink.ComponentAgent}
		}
		if message, ok := ours(frame, o.sender.From); ok {
			o.address = frame.From
			o.hear(nowS, message)
		}
	}
	if o.System() != 0 {
		o.speak(nowS, func(message *mavlink.Tunnel) { o.Send(nowS, o.sender.Append(nil, message), false) })
	}
	return o.health(o.Fault())
}
