package sim

import (
	"fieldfuse/robotlink/mavlink"
	"fieldfuse/robotlink/port"
)

// companion is the autopilot's second port, a wire to a companion computer. As in ArduPilot's
// routing, a message for another component is forwarded only once that has been heard from.
type companion struct {
	robot             *Robot
	fromWire, fromAir mavlink.Parser
	onWire, onAir     map[mavlink.Address]bool
	unread, delivered []byte
}

// Companion plugs a companion computer into the autopilot, and returns its end of the wire. The
// radio then carries only the autopilot's heartbeat, and what is forwarded.
func (r *Robot) Companion() port.Port {
	r.companion = &companion{robot: r, onWire: map[mavlink.Address]bool{}, onAir: map[mavlink.Address]bool{}}
	return r.companion
}

func (c *companion) Fault() error { return nil }

func (c *companion) Receive(nowS float64) []byte {
	c.robot.advance(nowS)
	c.robot.brain.think()
	c.delivered, c.unread = c.unread, c.delivered[:0]
	return c.delivered
}

func (c *companion) Send(nowS float64, data []byte, _ bool) {
	c.robot.advance(nowS)
	c.route(c.fromWire.Feed(data), c.onWire, c.onAir, c.robot.transmit)
}

func (c *companion) hearRadio(data []byte) {
	c.route(c.fromAir.Feed(data), c.onAir, c.onWire, func(frame []byte) { c.unread = append(c.unread, frame...) })
}

func (c *companion) route(frames func(func(mavlink.Frame) bool), near, far map[mavlink.Address]bool, forward func([]byte)) {
	for frame := range frames {
		near[frame.From] = true
		switch m := frame.Message.(type) {
		case *mavlink.Tunnel:
			if far[mavlink.Address{System: m.TargetSystem, Component: m.TargetComponent}] {
				forward(frame.Raw)
			}
			continue
		case *mavlink.Heartbeat:
			forward(frame.Raw)
		}
		c.robot.brain.hear(frame.Raw)
	}
}

// say takes one of the autopilot's own frames.
func (c *companion) say(frame []byte) {
	const idAt = 7
	if c.unread = append(c.unread, frame...); [3]byte(frame[idAt:]) == [3]byte{} {
		c.robot.transmit(frame) // a heartbeat
	}
}
