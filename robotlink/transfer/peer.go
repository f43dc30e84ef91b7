package transfer

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"slices"

	"fieldfuse/robotlink/mavlink"
)

const (
	// payloadType is in the range that MAVLink leaves for local use.
	payloadType = 0x8F46
	// piecesPerS nearly fills 57600 baud. The window slows it to suit a worse radio.
	piecesPerS, burstPieces, windowPieces = 38, 10, 24
	// quietS without a message, only one piece at a time is tried.
	quietS = 2
)

// peer is our side of the exchange with one far end. With a way to poll, it is a Line.
type peer struct {
	address mavlink.Address
	epoch   uint32
	out     [slots]outgoing
	in      [slots]incoming

	farEpoch         uint32
	heardAt, spokeAt float64
	// restarts counts the far end's recent changes of epoch.
	restarts, restartedAt float64
	credit, creditedAt    float64
	damaged               int
}

func newPeer(address mavlink.Address, epoch uint32) peer {
	return peer{address: address, epoch: epoch, heardAt: math.Inf(-1)}
}

func (p *peer) Offer(slot Slot, data []byte) {
	if out := &p.out[slot]; !slices.Equal(data, out.data) {
		out.parcel, out.flying = newParcel(data, crc32.ChecksumIEEE(data)), nil
	}
}

func (p *peer) Take(slot Slot) ([]byte, bool) {
	in := &p.in[slot]
	fresh := in.fresh
	in.fresh = false
	return in.data, fresh
}

func (p *peer) Refuse(slot Slot) {
	p.in[slot].startOver()
	p.in[slot].owed = true
}

func (p *peer) Progress(slot Slot) (sent, received float64) {
	return p.out[slot].share(), p.in[slot].share()
}

// ours returns a frame's message if it is part of this protocol, and for an address.
func ours(frame mavlink.Frame, to mavlink.Address) (*mavlink.Tunnel, bool) {
	m, ok := frame.Message.(*mavlink.Tunnel)
	return m, ok && m.PayloadType == payloadType && m.TargetSystem == to.System && m.TargetComponent == to.Component
}

func (p *peer) hear(nowS float64, message *mavlink.Tunnel) {
	payload := message.Payload[:min(int(message.PayloadLength), len(message.Payload))]
	var h header
	if _, err := binary.Decode(payload, binary.LittleEndian, &h); err != nil || h.Slot >= slots {
		return
	}
	if h.Epoch != p.farEpoch {
		// It has forgotten what it had.
		for slot := range p.out {
			p.out[slot].startOver()
		}
		p.farEpoch, p.restarts, p.restartedAt = h.Epoch, p.recentRestarts(nowS)+1, nowS
	}
	if p.heardAt = nowS; h.Receipt {
		p.out[h.Slot].settle(h, payload[headerBytes:])
	} else if p.in[h.Slot].add(h, payload[headerBytes:]) {
		p.damaged++
	}
}

func (p *peer) recentRestarts(nowS float64) float64 {
	const memoryS = 3
	if nowS-p.restartedAt > memoryS {
		return 0
	}
	return p.restarts
}

func (p *peer) speak(nowS float64, send func(*mavlink.Tunnel)) {
	say := func(slot int, h header, data []byte) {
		m := &mavlink.Tunnel{PayloadType: payloadType, TargetSystem: p.address.System, TargetComponent: p.address.Component}
		h.Slot, h.Epoch = Slot(slot), p.epoch
		_, _ = binary.Encode(m.Payload[:], binary.LittleEndian, h)
		m.PayloadLength = uint8(headerBytes + copy(m.Payload[headerBytes:], data))
		p.spokeAt = nowS
		send(m)
	}
	for slot := range p.in {
		if h, bitmap, due := p.in[slot].receipt(nowS); due {
			say(slot, h, bitmap)
		}
	}
	window := windowPieces
	if nowS-p.heardAt > quietS {
		window = 1
	}
	p.credit, p.creditedAt = min(p.credit+(nowS-p.creditedAt)*piecesPerS, burstPieces), nowS
	for slot := range p.out {
		for ; p.credit >= 1; p.credit-- {
			h, data, ok := p.out[slot].next(nowS, window)
			if !ok {
				break
			}
			say(slot, h, data)
		}
	}
	// An autopilot that has restarted forwards nothing to us until it hears from us.
	if nowS-p.spokeAt >= quietS {
		say(0, header{Receipt: true}, nil)
	}
}

func (p *peer) health(fault error) Health {
	health := Health{fault, p.damaged}
	p.damaged = 0
	return health
}
