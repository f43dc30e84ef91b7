package journal

import (
	"bytes"
	"strconv"

	"fieldfuse/core/geo"
	"fieldfuse/mission"
	"fieldfuse/robotlink"
)

// decoder reads records. Nearly all are positions and samples, which it reads several times faster
// than encoding/json, provided that they are exactly as the writer spells them.
type decoder struct {
	// robots lets every record share its robot's name.
	robots map[string]string
	// rest is what is left of the line, and failed is true once it has been other than expected.
	rest   []byte
	failed bool
}

func newDecoder(robots []string) *decoder {
	d := &decoder{robots: map[string]string{}}
	for _, name := range robots {
		d.robots[name] = name
	}
	return d
}

// decode returns the record that a line starts with and its length, which is 0 if there is none.
func (d *decoder) decode(line []byte) (mission.Record, int) {
	if record, ok := d.routine(line); ok {
		return record, len(line)
	}
	var record mission.Record
	length, err := decodeFirst(line, &record)
	if err != nil || record.N < 1 {
		return mission.Record{}, 0
	}
	return record, length
}

func (d *decoder) routine(line []byte) (record mission.Record, ok bool) {
	d.rest, d.failed = line, false
	d.expect(recordStart)
	n, err := strconv.Atoi(string(d.numeral()))
	record.N, record.TS = n, d.number(`,"t_s":`)
	d.expect(`,"robot":"`)
	name, rest, _ := bytes.Cut(d.rest, []byte(`"`))
	if record.Robot, d.rest = d.robots[string(name)], rest; d.failed || err != nil || n < 1 || record.Robot == "" {
		return record, false
	}
	switch {
	case d.accept(`,"position":{`):
		record.Position = d.position()
	case d.accept(`,"sample":{`):
		record.Sample = &robotlink.Reading{At: d.place(), Value: d.number(`,"value":`), Passing: d.accept(`,"passing":true`)}
	default:
		return record, false
	}
	return record, !d.failed && string(d.rest) == "}}"
}

func (d *decoder) position() *mission.Position {
	p := &mission.Position{At: d.place()}
	d.expect(`,"used":{`)
	comma := ""
	amount := func(key string) float64 {
		if !bytes.HasPrefix(d.rest[min(len(comma), len(d.rest)):], []byte(key)) {
			return 0
		}
		d.expect(comma)
		comma = ","
		return d.number(key)
	}
	p.Used.S, p.Used.M, p.Used.Samples, p.Used.Wh = amount(`"s":`), amount(`"m":`), amount(`"samples":`), amount(`"wh":`)
	d.expect("}")
	p.Stale, p.MeterWh, p.BatteryPct = d.accept(`,"stale":true`), d.number(`,"meter_wh":`), d.number(`,"battery_pct":`)
	if d.accept(`,"loss_pct":`) {
		p.LossPct = d.number("")
	}
	return p
}

func (d *decoder) place() geo.Point {
	at := geo.Point{X: d.number(`"at":{"x":`), Y: d.number(`,"y":`)}
	d.expect("}")
	return at
}

func (d *decoder) accept(text string) bool {
	found := len(d.rest) >= len(text) && string(d.rest[:len(text)]) == text
	if found {
		d.rest = d.rest[len(text):]
	}
	return found
}

func (d *decoder) expect(text string) { d.failed = !d.accept(text) || d.failed }

func (d *decoder) number(after string) float64 {
	d.expect(after)
	value, err := strconv.ParseFloat(string(d.numeral()), 64)
	d.failed = d.failed || err != nil
	return value
}

// numeral takes a number by JSON's grammar, which is narrower than strconv's.
func (d *decoder) numeral() []byte {
	from := d.rest
	if d.accept("-"); !d.accept("0") {
		d.digits()
	}
	if d.accept(".") {
		d.digits()
	}
	if d.accept("e-") || d.accept("e+") {
		d.digits()
	}
	return from[:len(from)-len(d.rest)]
}

func (d *decoder) digits() {
	count := 0
	for count < len(d.rest) && d.rest[count]-'0' <= 9 {
		count++
	}
	d.rest, d.failed = d.rest[count:], d.failed || count == 0
}
