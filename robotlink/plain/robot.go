package plain

import (
	"fmt"
	"math"

	"fieldfuse/core/geo"
	"fieldfuse/robotlink"
	"fieldfuse/robotlink/port"
	"fieldfuse/robotlink/sensing"
)

const (
	keepAliveEveryS = 0.25
	retryEveryS     = 0.5
	maxTries        = 16
	// staleAfterS is how old a report may be and still describe the present.
	staleAfterS = 3
	// orderNumbers wrap, so that they fit a small robot's integer.
	orderNumbers = 30000
)

// Bus is our end of one port.
type Bus struct {
	port            port.Port
	parser          Parser
	robots          []*Robot
	nextKeepAliveAt float64
}

// NewBus starts speaking the plain protocol on a port.
func NewBus(p port.Port) *Bus { return &Bus{port: p} }

func (b *Bus) poll(nowS float64) {
	for line := range b.parser.Feed(b.port.Receive(nowS)) {
		for _, robot := range b.robots {
			robot.receive(nowS, line)
		}
	}
	if nowS >= b.nextKeepAliveAt {
		b.nextKeepAliveAt = max(b.nextKeepAliveAt+keepAliveEveryS, nowS+keepAliveEveryS/2)
		b.port.Send(nowS, Line{Kind: KeepAlive}.Append(nil), false)
	}
}

// Robot is one robot. It implements robotlink.Link.
type Robot struct {
	bus     *Bus
	spec    robotlink.Spec
	id      float64
	sampler *sensing.Sampler

	heardAt, placedAt, clockMs float64
	// echoed is the number of the last order that the robot has. stillS is how long it has not moved.
	echoed, stillS float64
	manual         bool
	// backwards counts the recent reports whose clock ran back.
	backwards float64

	order robotlink.Order
	// number is the order's on the wire. It also rises when a go-to is repeated.
	number    float64
	busy      bool
	tries     int
	sentAt    float64
	approach  *robotlink.Approach
	telemetry robotlink.Telemetry
}

// Add puts a robot on the bus. An id of 0 takes the first that is heard.
func (b *Bus) Add(spec robotlink.Spec, id uint8) *Robot {
	r := &Robot{
		bus: b, spec: spec, id: float64(id), sampler: sensing.New(spec.Sensing), heardAt: math.Inf(-1), placedAt: math.Inf(-1),
		telemetry: robotlink.Telemetry{MeterWh: robotlink.Unknown, BatteryPct: robotlink.Unknown, Armed: true},
	}
	b.robots = append(b.robots, r)
	return r
}

// Remedy implements robotlink.Link. A plain robot has no settings.
func (r *Robot) Remedy(float64, robotlink.Remedy) {}

// Poll implements robotlink.Link.
func (r *Robot) Poll(nowS float64) robotlink.Telemetry {
	r.bus.poll(nowS)
	r.pursue(nowS)
	t := r.telemetry
	t.Readings, t.Lowest = r.sampler.Drain()
	t.FixAgeS = nowS - r.placedAt
	t.SilenceS, t.Trouble = nowS-r.heardAt, r.trouble(nowS, robotlink.SilentAfterS)
	if r.clockMs > 0 {
		t.UptimeS = r.clockMs/1000 + t.SilenceS
	}
	if r.inPreflight() {
		t.Checks = r.checks(nowS)
	}
	return t
}

func (r *Robot) inPreflight() bool { return r.order.ID == 0 || r.order.Action == robotlink.Swap }

func (r *Robot) trouble(nowS, patienceS float64) string {
	const junkBytes, clashReports = 100, 3
	silent := nowS-r.heardAt > patienceS
	switch fault := r.bus.port.Fault(); {
	case silent && fault != nil:
		return fault.Error()
	case silent && r.bus.parser.Junk > junkBytes:
		return "bytes arrive, but no line with a right checksum; check the baud rate and the protocol"
	case silent:
		return "no reports; check the robot's power, the link and sysid"
	case r.backwards >= clashReports:
		return "two robots on this link share one id, so neither is commanded; give each its own"
	case r.heardAt-r.placedAt > patienceS:
		return "it reports no position"
	}
	return ""
}

func (r *Robot) checks(nowS float64) []robotlink.Check {
	switch trouble := r.trouble(nowS, staleAfterS); {
	case trouble != "":
		return []robotlink.Check{robotlink.NewCheck("heartbeat", robotlink.Waiting, "%s", trouble)}
	case r.manual:
		return []robotlink.Check{robotlink.NewCheck("heartbeat", robotlink.Waiting, "it is under manual control")}
	}
	return []robotlink.Check{
		robotlink.NewCheck("heartbeat", robotlink.Passed, "plain robot %g", r.id),
		r.sampler.Check(nowS, "its sensor", nil),
		robotlink.NewCheck("failsafe", robotlink.Advised, "cannot be checked: the robot must stop by itself when the keep-alives do"),
	}
}

func (r *Robot) receive(nowS float64, line Line) {
	if line.Kind != Report || !(line.Field(0) >= 1) || r.id != 0 && line.Field(0) != r.id {
		return
	}
	t, sinceS := &r.telemetry, nowS-r.heardAt
	if r.backwards *= 0.9; line.Field(1) < r.clockMs {
		if r.backwards++; r.inPreflight() {
			r.sampler, r.placedAt, t.Fixed = sensing.New(r.spec.Sensing), math.Inf(-1), false
		} else {
			t.Control, t.Why, r.busy = robotlink.Restarted, "it has rebooted", false
		}
	}
	r.id, r.heardAt, r.clockMs, r.echoed, r.manual = line.Field(0), nowS, line.Field(1), line.Field(2), line.Field(7) == 1
	if r.manual && !r.inPreflight() {
		t.Control, t.Why, r.busy = robotlink.Pilot, "manual control", false
	}
	if t.BatteryPct = robotlink.Unknown; line.Field(6) >= 0 {
		t.BatteryPct = min(line.Field(6), 100)
	}
	if place := (geo.Point{X: line.Field(3), Y: line.Field(4)}); place.Norm() < 1e9 {
		r.move(nowS, r.spec.Frame.FromUser(place), min(sinceS, 1))
	}
	if reading := line.Field(5); !math.IsNaN(reading) {
		r.sampler.Read(nowS, sensing.Raw{Value: reading, StampMs: uint32(int64(r.clockMs))})
	}
}

func (r *Robot) move(nowS float64, at geo.Point, sinceS float64) {
	if r.stillS += sinceS; at.DistanceTo(r.telemetry.At) > r.spec.SpeedMps*sinceS/4 {
		r.stillS = 0
	}
	r.placedAt, r.telemetry.Fixed, r.telemetry.At = nowS, true, at
	if r.sampler.Move(nowS, at); r.approach != nil && r.echoed == r.number {
		r.approach.See(nowS, at)
	}
}

// Send implements robotlink.Link. Every order but a go-to and a dwell is a hold.
func (r *Robot) Send(nowS float64, order robotlink.Order) {
	if order.Action == robotlink.Launch && !r.manual || order.Action == robotlink.Swap {
		r.telemetry.Control, r.telemetry.Why = robotlink.Ours, ""
	}
	r.order, r.telemetry.OrderID, r.busy, r.approach = order, order.ID, r.telemetry.Control == robotlink.Ours, nil
	r.sampler.StopDwell()
	if order.Action == robotlink.Measure {
		r.sampler.StartDwell(nowS)
		return
	}
	if order.Action == robotlink.GoTo {
		r.approach = robotlink.NewApproach(r.spec, order, nowS, r.telemetry.At)
	}
	r.renumber()
	r.pursue(nowS)
}

// renumber never takes the number that the robot already has, as it may from an earlier mission.
func (r *Robot) renumber() {
	for r.number = math.Mod(r.number, orderNumbers) + 1; r.number == r.echoed; {
		r.number++
	}
	r.tries, r.sentAt, r.stillS = 0, math.Inf(-1), 0
}

func (r *Robot) pursue(nowS float64) {
	if !r.busy || r.trouble(nowS, staleAfterS) != "" && r.approach != nil {
		return // but a hold is safe to send blind
	}
	if over, problem := r.progress(nowS); over {
		r.busy, r.approach, r.telemetry.Outcome = false, nil, robotlink.Outcome{OrderID: r.order.ID, Problem: problem}
	}
}

func (r *Robot) progress(nowS float64) (over bool, problem string) {
	const stopWithinS, repeatAfterS = 8, 3
	switch {
	case r.order.Action == robotlink.Measure:
		return r.sampler.FinishDwell(nowS, r.telemetry.At), ""
	case r.order.Action == robotlink.Return:
		return true, "a plain robot has no return of its own"
	case r.echoed != r.number && r.tries == maxTries:
		return true, fmt.Sprintf("%s: no answer", r.order.Action)
	case r.echoed != r.number:
		if nowS-r.sentAt >= retryEveryS {
			r.bus.port.Send(nowS, r.line().Append(nil), r.order.Urgent)
			r.tries, r.sentAt = r.tries+1, nowS
		}
		return false, ""
	case r.approach == nil:
		return r.stillS > 0 || nowS-r.sentAt > stopWithinS, ""
	}
	// A robot that has stopped for want of keep-alives needs the order again.
	if over, problem = r.approach.Result(); !over && r.approach.IdleS() > repeatAfterS && nowS-r.sentAt > repeatAfterS {
		r.renumber()
	}
	return over, problem
}

func (r *Robot) line() Line {
	if r.approach == nil {
		return Line{Hold, []float64{r.id, r.number}}
	}
	to := Rounded(r.spec.Frame, r.order.To)
	return Line{GoTo, []float64{r.id, r.number, to.X, to.Y, r.spec.SpeedMps}}
}

// Rounded returns a place as lines give it: in the profile's coordinates, to about a millimetre.
func Rounded(frame geo.Frame, p geo.Point) geo.Point {
	perUnit := 1e3
	if p = frame.ToUser(p); frame.Degrees {
		perUnit = 1e8
	}
	return geo.Point{X: math.Round(p.X*perUnit) / perUnit, Y: math.Round(p.Y*perUnit) / perUnit}
}
