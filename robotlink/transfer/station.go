package transfer

import (
	"errors"
	"fmt"

	"fieldfuse/robotlink"
	"fieldfuse/robotlink/mavlink"
	"fieldfuse/robotlink/port"
)

// Station is the console's end of one port. It sends no heartbeat and no command: the autopilots
// only forward for it, and learn the way back from its messages.
type Station struct {
	port   port.Port
	parser mavlink.Parser
	sender mavlink.Sender
	epoch  uint32
	agents []*agentLine
	// forward, if set, gets every frame that arrives.
	forward     func(frame []byte)
	autopilotAt float64
}

// NewStation starts on a port. The epoch must differ from that of any earlier process.
func NewStation(p port.Port, stationID uint8, epoch uint32, forward func(frame []byte)) *Station {
	from := mavlink.Address{System: stationID, Component: mavlink.ComponentStation}
	return &Station{port: p, sender: mavlink.Sender{From: from}, epoch: epoch, forward: forward, autopilotAt: -robotlink.SilentAfterS}
}

// Add returns the line to the agent of a vehicle, or for 0 to the first that is heard. Log gets
// every frame to or from that vehicle.
func (s *Station) Add(system uint8, log func(nowS float64, frame []byte)) Line {
	line := &agentLine{newPeer(mavlink.Address{System: system, Component: mavlink.ComponentAgent}, s.epoch), s, log}
	s.agents = append(s.agents, line)
	return line
}

func (s *Station) listen(nowS float64) {
	for frame := range s.parser.Feed(s.port.Receive(nowS)) {
		if s.forward != nil {
			s.forward(frame.Raw)
		}
		beat, isBeat := frame.Message.(*mavlink.Heartbeat)
		if isBeat = isBeat && mavlink.IsAutopilot(beat); isBeat {
			s.autopilotAt = nowS
		}
		for _, line := range s.agents {
			if line.address.System == 0 && isBeat {
				line.address.System = frame.From.System
			}
			if frame.From.System == line.address.System {
				line.log(nowS, frame.Raw)
			}
			if message, ok := ours(frame, s.sender.From); ok && frame.From == line.address {
				line.hear(nowS, message)
			}
		}
	}
}

type agentLine struct {
	peer
	station *Station
	log     func(nowS float64, frame []byte)
}

func (l *agentLine) Poll(nowS float64) Health {
	const clashRestarts = 4
	s := l.station
	if s.listen(nowS); l.recentRestarts(nowS) >= clashRestarts {
		return l.health(ErrClash)
	}
	if l.address.System != 0 {
		l.speak(nowS, func(message *mavlink.Tunnel) {
			frame := s.sender.Append(nil, message)
			s.port.Send(nowS, frame, false)
			l.log(nowS, frame)
		})
	}
	switch {
	case nowS-l.heardAt <= robotlink.SilentAfterS:
		return l.health(nil)
	case s.port.Fault() != nil:
		return l.health(s.port.Fault())
	case nowS-s.autopilotAt < robotlink.SilentAfterS:
		return l.health(fmt.Errorf("an autopilot is heard, but no agent of sysid %d; start fieldfuse agent on its companion computer", l.address.System))
	}
	return l.health(ErrUnheard)
}

// ErrUnheard says that nothing comes from a robot, as when it is out of range.
var ErrUnheard = errors.New("nothing is heard; check the robot's power, its radio and the link")
