// Package autopilot drives ArduPilot vehicles over MAVLink: it turns each order into the commands
// that the firmware needs, repeats them, and judges them by their effect.
package autopilot

import (
	"fieldfuse/robotlink/mavlink"
	"fieldfuse/robotlink/port"
)

// heartbeatEveryS is four times the usual rate, so that ordinary loss trips no failsafe.
const heartbeatEveryS = 0.25

// stationAddress is the id that ArduPilot's link-loss failsafe listens for by default.
var stationAddress = mavlink.Address{System: 255, Component: 190}

// Bus is our end of one port. It hands each frame to the vehicle that sent it.
type Bus struct {
	port            port.Port
	parser          mavlink.Parser
	sender          mavlink.Sender
	vehicles        []*Vehicle
	nextHeartbeatAt float64
	frame           []byte
}

// NewBus starts speaking MAVLink on a port.
func NewBus(p port.Port) *Bus { return &Bus{port: p, sender: mavlink.Sender{From: stationAddress}} }

func (b *Bus) poll(nowS float64) {
	for frame := range b.parser.Feed(b.port.Receive(nowS)) {
		for _, vehicle := range b.vehicles {
			vehicle.receive(nowS, frame)
		}
	}
	if nowS >= b.nextHeartbeatAt {
		b.nextHeartbeatAt = max(b.nextHeartbeatAt+heartbeatEveryS, nowS+heartbeatEveryS/2)
		b.send(nowS, &mavlink.Heartbeat{
			Type: mavlink.TypeGCS, Autopilot: mavlink.AutopilotNone,
			SystemStatus: mavlink.StateActive, MavlinkVersion: mavlink.ProtocolVersion,
		}, b.vehicles...)
	}
}

// send writes one frame, and logs it for the vehicles that it concerns.
func (b *Bus) send(nowS float64, message mavlink.Message, concerned ...*Vehicle) {
	b.frame = b.sender.Append(b.frame[:0], message)
	b.port.Send(nowS, b.frame)
	for _, vehicle := range concerned {
		vehicle.config.Log(nowS, b.frame)
	}
}
