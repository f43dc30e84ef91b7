package transfer

import (
	"hash/crc32"
	"slices"
)

// header starts every message. A piece's data follows it, or a receipt's bitmap.
type header struct {
	Receipt bool
	Slot    Slot
	// Epoch changes when the sender restarts.
	Epoch uint32
	// Count numbers each sending of a piece. A receipt gives the last that it saw, so any before it
	// that has not come is lost.
	Count uint16
	// Checksum and Size are the whole parcel's, and so name it.
	Checksum, Size uint32
	// Index is the piece's. In a receipt it is the first that is missing, where the bitmap starts.
	Index uint32
}

const (
	headerBytes = 20
	pieceBytes  = 128 - headerBytes
	// spanPieces are as many as one receipt can speak of.
	spanPieces = 8 * pieceBytes
)

// parcel is what either end knows of one.
type parcel struct {
	data     []byte
	checksum uint32
	// arrived says which pieces the receiver has. first is the first that it lacks.
	arrived []bool
	first   int
}

func newParcel(data []byte, checksum uint32) parcel {
	return parcel{data: data, checksum: checksum, arrived: make([]bool, (len(data)+pieceBytes-1)/pieceBytes)}
}

func (p *parcel) is(h header) bool { return h.Checksum == p.checksum && int(h.Size) == len(p.data) }
func (p *parcel) whole() bool      { return p.first == len(p.arrived) }
func (p *parcel) share() float64   { return float64(p.first) / float64(max(len(p.arrived), 1)) }
func (p *parcel) span() []bool     { return p.arrived[p.first:min(p.first+spanPieces, len(p.arrived))] }

func (p *parcel) piece(index int) []byte {
	return p.data[index*pieceBytes : min((index+1)*pieceBytes, len(p.data))]
}

func (p *parcel) header(count uint16, index int) header {
	return header{Count: count, Checksum: p.checksum, Size: uint32(len(p.data)), Index: uint32(index)}
}

func (p *parcel) startOver() {
	clear(p.arrived)
	p.first = 0
}

// outgoing is a parcel on offer.
type outgoing struct {
	parcel
	count  uint16
	flying []flight
}

type flight struct {
	index  int
	count  uint16
	sentAt float64
}

// next returns the piece to send, if fewer than window are on their way.
func (o *outgoing) next(nowS float64, window int) (h header, data []byte, ok bool) {
	const lostAfterS = 0.75
	o.flying = slices.DeleteFunc(o.flying, func(f flight) bool { return nowS-f.sentAt >= lostAfterS })
	if len(o.flying) >= window {
		return h, nil, false
	}
	for offset, arrived := range o.span() {
		if index := o.first + offset; !arrived && !slices.ContainsFunc(o.flying, func(f flight) bool { return f.index == index }) {
			o.count++
			o.flying = append(o.flying, flight{index, o.count, nowS})
			return o.header(o.count, index), o.piece(index), true
		}
	}
	return h, nil, false
}

// settle takes a receipt as the whole truth, so one that asks for everything again is obeyed.
func (o *outgoing) settle(h header, bitmap []byte) {
	if !o.is(h) || h.Index > uint32(len(o.arrived)) {
		return
	}
	o.first = int(h.Index)
	for offset := range o.span() {
		o.span()[offset] = offset/8 < len(bitmap) && bitmap[offset/8]>>(offset%8)&1 == 1
	}
	o.flying = slices.DeleteFunc(o.flying, func(f flight) bool { return int16(h.Count-f.count) >= 0 })
}

// incoming is a parcel that is being put together.
type incoming struct {
	parcel
	count uint16
	// owed is true while a piece has had no receipt, and fresh until a whole parcel is taken.
	owed, fresh bool
	receiptAt   float64
}

// add takes a piece. It reports a parcel whose pieces have all come, yet whose checksum fails.
func (in *incoming) add(h header, data []byte) (damaged bool) {
	if h.Size == 0 || h.Size > MaxParcelBytes || uint64(h.Index)*pieceBytes >= uint64(h.Size) {
		return false
	}
	if !in.is(h) {
		in.parcel, in.fresh = newParcel(make([]byte, h.Size), h.Checksum), false
	}
	if in.count, in.owed = h.Count, true; in.arrived[h.Index] {
		return false
	}
	copy(in.piece(int(h.Index)), data)
	for in.arrived[h.Index] = true; !in.whole() && in.arrived[in.first]; {
		in.first++
	}
	if in.fresh = in.whole() && crc32.ChecksumIEEE(in.data) == in.checksum; in.whole() && !in.fresh {
		in.startOver()
		return true
	}
	return false
}

// receipt returns one if it is due. An unfinished parcel keeps asking, since a receipt can be lost too.
func (in *incoming) receipt(nowS float64) (h header, bitmap []byte, due bool) {
	const promptS, remindS = 0.1, 1
	if waitedS := nowS - in.receiptAt; (!in.owed || waitedS < promptS) && (in.whole() || waitedS < remindS) {
		return h, nil, false
	}
	in.owed, in.receiptAt = false, nowS
	bitmap = make([]byte, (len(in.span())+7)/8)
	for offset, arrived := range in.span() {
		if arrived {
			bitmap[offset/8] |= 1 << (offset % 8)
		}
	}
	h = in.header(in.count, in.first)
	h.Receipt = true
	return h, bitmap, true
}
