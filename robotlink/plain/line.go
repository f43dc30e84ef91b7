// Package plain is a protocol of checksummed text lines, for robots with no MAVLink and perhaps no
// GPS. docs/plain.md describes it.
package plain

import (
	"bytes"
	"fmt"
	"iter"
	"math"
	"strconv"
	"strings"
)

// The kinds of line.
const (
	// Report is robot, time_ms, order, x, y, reading, battery_pct, manual.
	Report = "R"
	// GoTo is robot, order, x, y, speed_mps.
	GoTo = "G"
	// Hold is robot, order.
	Hold = "H"
	// KeepAlive has no fields.
	KeepAlive = "K"
)

const maxLineBytes = 200

// Line is one message. A field that is empty is NaN.
type Line struct {
	Kind   string
	Fields []float64
}

// Append adds a line to a buffer: $KIND,field,field*CRC and a newline.
func (l Line) Append(buffer []byte) []byte {
	start := len(buffer) + 1
	buffer = append(append(buffer, '$'), l.Kind...)
	for _, field := range l.Fields {
		if buffer = append(buffer, ','); !math.IsNaN(field) {
			buffer = strconv.AppendFloat(buffer, field, 'f', -1, 64)
		}
	}
	return fmt.Appendf(buffer, "*%04X\n", checksum(buffer[start:]))
}

// Field returns a field, or NaN if the line ends before it.
func (l Line) Field(i int) float64 {
	if i >= len(l.Fields) {
		return math.NaN()
	}
	return l.Fields[i]
}

// checksum is CRC-16/CCITT-FALSE. NMEA's XOR would let one damaged goal in 256 through.
func checksum(text []byte) uint16 {
	crc := uint16(0xFFFF)
	for _, b := range text {
		crc ^= uint16(b) << 8
		for range 8 {
			crc = crc<<1 ^ crc>>15*0x1021
		}
	}
	return crc
}

// Parser finds lines in a stream. Whatever else a robot prints is passed over.
type Parser struct {
	buffer []byte
	// Junk counts the bytes since the last good line.
	Junk int
}

// Feed takes more bytes and yields the lines that they complete. The caller must take them all.
func (p *Parser) Feed(data []byte) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		for _, b := range data {
			p.Junk++
			if b == '$' || len(p.buffer) > maxLineBytes {
				p.buffer = p.buffer[:0]
			}
			if b != '\n' && b != '\r' {
				p.buffer = append(p.buffer, b)
				continue
			}
			line, ok := parse(p.buffer)
			if p.buffer = p.buffer[:0]; ok {
				if p.Junk = 0; !yield(line) {
					return
				}
			}
		}
	}
}

func parse(text []byte) (Line, bool) {
	text, starts := bytes.CutPrefix(text, []byte("$"))
	body, claimed, _ := bytes.Cut(text, []byte("*"))
	if crc, err := strconv.ParseUint(string(claimed), 16, 16); !starts || err != nil || uint16(crc) != checksum(body) {
		return Line{}, false
	}
	words := strings.Split(string(body), ",")
	line := Line{Kind: words[0]}
	for _, word := range words[1:] {
		// Arduino pads numbers with spaces, and prints nan or ovf for what it cannot.
		field, err := strconv.ParseFloat(strings.TrimSpace(word), 64)
		if err != nil || math.IsInf(field, 0) {
			field = math.NaN()
		}
		line.Fields = append(line.Fields, field)
	}
	return line, true
}
