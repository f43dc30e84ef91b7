package sim

import (
	"math"

	"fieldfuse/core/geo"
	"fieldfuse/robotlink/plain"
)

// plainBrain is a robot that speaks the plain protocol, as its manual page asks.
type plainBrain struct {
	body   *body
	say    func([]byte)
	parser plain.Parser

	bootedAt, heardAt, nextReportAt float64
	order                           float64
	manual                          bool
}

func (p *plainBrain) hear(data []byte) {
	b := p.body
	for line := range p.parser.Feed(data) {
		if p.heardAt = b.nowS; line.Field(0) != float64(b.config.SysID) || p.manual {
			continue
		}
		p.order, b.route, b.powered, b.driven = line.Field(1), nil, true, true
		if line.Kind == plain.GoTo {
			b.route, b.speedMps = []geo.Point{b.config.Frame.FromUser(geo.Point{X: line.Field(2), Y: line.Field(3)})}, min(line.Field(4), b.config.SpeedMps)
		}
	}
}

func (p *plainBrain) think() {
	const stopAfterS, reportEveryS = 3, 0.25
	b := p.body
	if b.nowS-p.heardAt > stopAfterS {
		b.route = nil
	}
	if b.nowS < p.nextReportAt {
		return
	}
	p.nextReportAt = max(p.nextReportAt+reportEveryS, b.nowS+reportEveryS/2)
	at, manual := plain.Rounded(b.config.Frame, b.fix()), 0.0
	if p.manual {
		manual = 1
	}
	p.say(plain.Line{Kind: plain.Report, Fields: []float64{
		float64(b.config.SysID), math.Round(1000 * (b.nowS - p.bootedAt)), p.order, at.X, at.Y, b.reading(), b.batteryPct(), manual,
	}}.Append(nil))
}

func (p *plainBrain) reboot()        { p.bootedAt, p.order, p.body.route = p.body.nowS, 0, nil }
func (p *plainBrain) pilot(has bool) { p.manual, p.body.route = has, nil }
func (p *plainBrain) obeys() bool    { return !p.manual }
func (p *plainBrain) resting() bool  { return len(p.body.route) == 0 }
func (p *plainBrain) recharged()     { p.body.powered, p.body.driven = false, false }
