// Package mavlink reads and writes MAVLink frames and .tlog files, for the messages that fieldfuse
// uses. It follows the MAVLink developer guide's "Packet Serialization".
package mavlink

import (
	"encoding/binary"
	"reflect"
)

const (
	startV1, startV2   = 0xFE, 0xFD
	headerV1, headerV2 = 6, 10
	checksumBytes      = 2
	signatureBytes     = 13
	flagSigned         = 0x01
	maxPayload         = 255
)

// Message is a pointer to one of this package's message structs.
type Message any

// Address names a component of a system.
type Address struct{ System, Component uint8 }

// Frame is one frame as it was received.
type Frame struct {
	From Address
	Seq  uint8
	ID   uint32
	// Message is nil for an id that this package does not know, whose checksum cannot be tested.
	Message Message
	// Raw is valid only until the reader is next used.
	Raw []byte
}

type definition struct {
	name       string
	id         uint32
	crcExtra   byte
	kind       reflect.Type
	firstField string
}

func define[T any](name string, id uint32, crcExtra byte) *definition {
	return &definition{name, id, crcExtra, reflect.TypeFor[T](), reflect.TypeFor[T]().Field(0).Name}
}

type definitionIndex struct {
	byID   map[uint32]*definition
	byType map[reflect.Type]*definition
	byName map[string]*definition
}

func index(all ...*definition) definitionIndex {
	x := definitionIndex{map[uint32]*definition{}, map[reflect.Type]*definition{}, map[string]*definition{}}
	for _, d := range all {
		x.byID[d.id], x.byType[d.kind], x.byName[d.name] = d, d, d
	}
	return x
}

func definitionOf(message Message) *definition {
	return definitions.byType[reflect.TypeOf(message).Elem()]
}

// IDOf returns a message's id.
func IDOf(message Message) uint32 { return definitionOf(message).id }

// NameOf returns a message's name, such as HEARTBEAT.
func NameOf(message Message) string { return definitionOf(message).name }

// Sender frames messages from one address, in MAVLink 2.
type Sender struct {
	From Address
	seq  uint8
}

// Append adds a message's frame to a buffer.
func (s *Sender) Append(buffer []byte, message Message) []byte {
	d, start := definitionOf(message), len(buffer)
	buffer = append(buffer, startV2, 0, 0, 0, s.seq, s.From.System, s.From.Component, byte(d.id), byte(d.id>>8), byte(d.id>>16))
	s.seq++
	buffer, _ = binary.Append(buffer, binary.LittleEndian, message) // every message has a fixed size
	for len(buffer) > start+headerV2+1 && buffer[len(buffer)-1] == 0 {
		buffer = buffer[:len(buffer)-1]
	}
	buffer[start+1] = byte(len(buffer) - start - headerV2)
	return binary.LittleEndian.AppendUint16(buffer, checksum(buffer[start+1:], d.crcExtra))
}

// checksum is CRC-16/MCRF4XX over the data and then the message's CRC_EXTRA.
func checksum(data []byte, crcExtra byte) uint16 {
	add := func(crc uint16, b byte) uint16 {
		b ^= byte(crc)
		b ^= b << 4
		return crc>>8 ^ uint16(b)<<8 ^ uint16(b)<<3 ^ uint16(b)>>4
	}
	crc := uint16(0xFFFF)
	for _, b := range data {
		crc = add(crc, b)
	}
	return add(crc, crcExtra)
}

// header is what the first bytes of a frame claim.
type header struct {
	Frame
	payloadAt, payloadBytes, frameBytes int
}

type headerState int

const (
	notAHeader headerState = iota
	cutHeader
	wholeHeader
)

func readHeader(data []byte) (header, headerState) {
	switch {
	case data[0] != startV1 && data[0] != startV2:
		return header{}, notAHeader
	case data[0] == startV1 && len(data) >= headerV1:
		frame := Frame{Seq: data[2], From: Address{data[3], data[4]}, ID: uint32(data[5])}
		return header{frame, headerV1, int(data[1]), headerV1 + int(data[1]) + checksumBytes}, wholeHeader
	case len(data) < headerV2:
		return header{}, cutHeader
	case data[2]&^flagSigned != 0:
		return header{}, notAHeader
	}
	frame := Frame{Seq: data[4], From: Address{data[5], data[6]}, ID: uint32(data[7]) | uint32(data[8])<<8 | uint32(data[9])<<16}
	return header{frame, headerV2, int(data[1]), headerV2 + int(data[1]) + checksumBytes + int(data[2])*signatureBytes}, wholeHeader
}

// decode reads a whole frame of a known message. It fails if the checksum does.
func (h header) decode(d *definition, data []byte) (Frame, bool) {
	end := h.payloadAt + h.payloadBytes
	if checksum(data[1:end], d.crcExtra) != binary.LittleEndian.Uint16(data[end:]) {
		return Frame{}, false
	}
	// Senders cut trailing zeros, and newer ones add fields.
	var payload [maxPayload]byte
	copy(payload[:], data[h.payloadAt:end])
	frame := h.Frame
	frame.Raw, frame.Message = data[:h.frameBytes], reflect.New(d.kind).Interface()
	_, err := binary.Decode(payload[:], binary.LittleEndian, frame.Message)
	return frame, err == nil
}
