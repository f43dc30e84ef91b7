package mavlink

import "iter"

// maxGapBytes bounds what is kept while no known frame arrives.
const maxGapBytes = 4096

// Parser finds frames of either version in a stream that may hold noise and cut frames.
//
// Only a known message can be checked, so the length that any other claims is never trusted to
// skip by. Instead, the gap before each checked frame is looked at again: unknown frames that fill
// it exactly are real.
type Parser struct {
	buffer []byte
	// scanned is the length of the gap so far.
	scanned int
	// noiseBytes counts what was in no frame.
	noiseBytes int
}

// Feed takes more bytes and yields the frames that they complete. The caller must take them all.
func (p *Parser) Feed(data []byte) iter.Seq[Frame] {
	return func(yield func(Frame) bool) {
		p.buffer = append(p.buffer, data...)
		gap, at := 0, p.scanned
		defer func() {
			if excess := at - gap - maxGapBytes; excess > 0 {
				gap, p.noiseBytes = gap+excess, p.noiseBytes+excess
			}
			p.buffer, p.scanned = p.buffer[:copy(p.buffer, p.buffer[gap:])], at-gap
		}()
		for at < len(p.buffer) {
			frame, state := checkedFrame(p.buffer[at:])
			if state == cutHeader {
				return
			} else if state == notAHeader {
				at++
				continue
			}
			before := p.buffer[gap:at]
			at += len(frame.Raw)
			gap = at
			if !p.yieldUnknown(before, yield) || !yield(frame) {
				return
			}
		}
	}
}

// checkedFrame reads a known frame at the start of data. It gives cutHeader if more bytes could
// still make one.
func checkedFrame(data []byte) (Frame, headerState) {
	h, state := readHeader(data)
	if state != wholeHeader {
		return Frame{}, state
	}
	switch d := definitions.byID[h.ID]; {
	case d == nil:
		return Frame{}, notAHeader
	case len(data) < h.frameBytes:
		return Frame{}, cutHeader
	default:
		if frame, ok := h.decode(d, data); ok {
			return frame, wholeHeader
		}
		return Frame{}, notAHeader
	}
}

func (p *Parser) yieldUnknown(gap []byte, yield func(Frame) bool) bool {
	for len(gap) > 0 && !fillsExactly(gap) {
		gap = gap[1:]
		p.noiseBytes++
	}
	for len(gap) > 0 {
		h, _ := readHeader(gap)
		h.Raw, gap = gap[:h.frameBytes], gap[h.frameBytes:]
		if definitions.byID[h.ID] != nil {
			p.noiseBytes += h.frameBytes // known, so its checksum failed
		} else if !yield(h.Frame) {
			return false
		}
	}
	return true
}

func fillsExactly(gap []byte) bool {
	for len(gap) > 0 {
		h, state := readHeader(gap)
		if state != wholeHeader || h.frameBytes > len(gap) {
			return false
		}
		gap = gap[h.frameBytes:]
	}
	return true
}

// Unframed returns how many bytes so far have been in no frame, or are in none yet.
func (p *Parser) Unframed() int { return p.noiseBytes + p.scanned }
