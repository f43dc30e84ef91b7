// Package autopilot drives ArduPilot and PX4 vehicles over MAVLink: it turns each order into the
// commands that the firmware needs, repeats them, and judges them by their effect.
package autopilot

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"fieldfuse/robotlink/mavlink"
	"fieldfuse/robotlink/port"
)

// heartbeatEveryS is four times the usual rate, so that ordinary loss trips no failsafe.
const heartbeatEveryS = 0.25

var never = math.Inf(-1)

// Bus is our end of one port. It hands each frame to the vehicle that sent it.
type Bus struct {
	port     port.Port
	parser   mavlink.Parser
	sender   mavlink.Sender
	vehicles []*Vehicle
	// forward, if set, gets every frame that arrives.
	forward         func(frame []byte)
	nextHeartbeatAt float64
	frame           []byte

	// What else is on the port helps to say why a robot is not heard.
	autopilots                    map[uint8]bool
	radioAt, rivalAt              float64
	noiseAtLastFrame, faultyPolls int
}

// NewBus starts speaking MAVLink on a port, as the ground station with an id.
func NewBus(p port.Port, stationID uint8, forward func(frame []byte)) *Bus {
	return &Bus{
		port: p, sender: mavlink.Sender{From: mavlink.Address{System: stationID, Component: mavlink.ComponentStation}}, forward: forward,
		autopilots: map[uint8]bool{}, radioAt: never, rivalAt: never,
	}
}

// NewOnboardBus speaks as a component of the vehicle itself. Its heartbeat is still a ground
// station's, since PX4's failsafe counts no other.
func NewOnboardBus(p port.Port, system uint8) *Bus {
	b := NewBus(p, system, nil)
	b.sender.From.Component = mavlink.ComponentAgent
	return b
}

func (b *Bus) poll(nowS float64) {
	if b.port.Fault() != nil {
		b.faultyPolls++
	}
	for frame := range b.parser.Feed(b.port.Receive(nowS)) {
		b.overhear(nowS, frame)
		for _, vehicle := range b.vehicles {
			vehicle.receive(nowS, frame)
		}
	}
	// If we are deaf, a robot that still hears us would wait for orders until its battery died.
	// Going quiet lets its failsafe bring it home.
	deaf := !slices.ContainsFunc(b.vehicles, func(v *Vehicle) bool { return !v.unheardFor(nowS, goQuietAfterS) })
	if nowS >= b.nextHeartbeatAt && !deaf {
		b.nextHeartbeatAt = max(b.nextHeartbeatAt+heartbeatEveryS, nowS+heartbeatEveryS/2)
		b.send(nowS, &mavlink.Heartbeat{
			Type: mavlink.TypeGCS, Autopilot: mavlink.AutopilotNone,
			SystemStatus: mavlink.StateActive, MavlinkVersion: mavlink.ProtocolVersion,
		}, false, b.vehicles...)
	}
}

const goQuietAfterS = 10

func (b *Bus) overhear(nowS float64, frame mavlink.Frame) {
	if b.forward != nil {
		b.forward(frame.Raw)
	}
	switch m := frame.Message.(type) {
	case nil:
		return
	case *mavlink.RadioStatus:
		b.radioAt = nowS
	case *mavlink.Heartbeat:
		if mavlink.IsAutopilot(m) {
			b.autopilots[frame.From.System] = true
		} else if m.Type == mavlink.TypeGCS && frame.From.System == b.sender.From.System {
			b.rivalAt = nowS
		}
	}
	b.noiseAtLastFrame = b.parser.Unframed()
}

// whySilent names the likeliest cause that a vehicle is not heard.
func (b *Bus) whySilent(nowS float64, system uint8) string {
	const noiseBytes = 100
	switch fault := b.port.Fault(); {
	case fault != nil:
		return fault.Error()
	case b.parser.Unframed()-b.noiseAtLastFrame > noiseBytes:
		return "bytes arrive, but no MAVLink; check the baud rate and the protocol"
	case !b.autopilots[system] && len(b.autopilots) > 0:
		return fmt.Sprintf("no heartbeat from sysid %d, but there is from %v; mend sysid", system, b.heard())
	case nowS-b.radioAt < staleAfterS:
		return "no heartbeat, though the local radio answers; check the robot's power and range, and both radios' NETID"
	}
	return "no heartbeat; check the robot's power, its radio and the link"
}

func (b *Bus) heard() []uint8 { return slices.Sorted(maps.Keys(b.autopilots)) }

// send writes one frame, and logs it for the vehicles that it concerns.
func (b *Bus) send(nowS float64, message mavlink.Message, urgent bool, concerned ...*Vehicle) {
	b.frame = b.sender.Append(b.frame[:0], message)
	b.port.Send(nowS, b.frame, urgent)
	for _, vehicle := range concerned {
		vehicle.config.Log(nowS, b.frame)
	}
}
