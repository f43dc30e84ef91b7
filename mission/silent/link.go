package silent

import (
	"errors"
	"fmt"
	"math"

	"fieldfuse/mission"
	"fieldfuse/profiles"
	"fieldfuse/robotlink"
	"fieldfuse/robotlink/transfer"
)

// maxRefusals of a hand-over, it is taken that no sound one will come.
const maxRefusals = 5

// Link is an agent as the console sees it. It implements robotlink.Link.
type Link struct {
	line      transfer.Line
	missionID uint64
	robot     string

	order    Order
	status   Status
	statusAt float64
	report   Report
	handOver *mission.HandOver
	refusals int
}

// NewLink offers a robot its mission.
func NewLink(line transfer.Line, team *profiles.Profile, robot int, missionID, seed uint64) (*Link, error) {
	parcel := Pack(missionFor(team, robot, missionID, seed))
	if len(parcel) > transfer.MaxParcelBytes {
		return nil, fmt.Errorf("is over the limit of %d MB that can be handed to an agent; simplify the area, or give fewer stations or earlier samples", transfer.MaxParcelBytes>>20)
	}
	line.Offer(MissionSlot, parcel)
	return &Link{line: line, missionID: missionID, robot: team.Robots[robot].Name, order: Order{MissionID: missionID}, statusAt: math.Inf(-1)}, nil
}

// Brief must come before the first order.
func (l *Link) Brief(briefing *mission.Briefing) { l.order.Briefing = briefing }

// Send implements robotlink.Link. An order waits for the robot to come in range.
func (l *Link) Send(_ float64, order robotlink.Order) {
	l.order.Order = order
	l.line.Offer(OrderSlot, Pack(l.order))
}

// Remedy implements robotlink.Link.
func (l *Link) Remedy(nowS float64, remedy robotlink.Remedy) {
	l.order.Remedies = append(l.order.Remedies, remedy)
	l.Send(nowS, l.order.Order)
}

// TakeHandOver returns the robot's hand-over once it has come.
func (l *Link) TakeHandOver() (h *mission.HandOver) {
	h, l.handOver = l.handOver, nil
	return h
}

// Poll implements robotlink.Link.
func (l *Link) Poll(nowS float64) robotlink.Telemetry {
	health := l.line.Poll(nowS)
	l.listen(nowS)
	t := robotlink.Telemetry{
		OrderID: l.order.ID, SilenceS: nowS - l.statusAt, FixAgeS: nowS - l.statusAt, MeterWh: robotlink.Unknown, BatteryPct: robotlink.Unknown,
		Notices: l.receiveHandOver(health.Damaged), Trouble: l.trouble(nowS, health.Fault),
	}
	if s := &l.status; s.MissionID == l.missionID {
		t.Fixed, t.At, t.BatteryPct, t.Agent.Spent = s.Fixed, s.At, float64(s.BatteryPct), s.Spent
	}
	if r := &l.report; r.MissionID == l.missionID {
		t.Outcome, t.Control, t.Why, t.Agent.Doing, t.Agent.Started = r.Outcome, r.Control, r.Pilot, r.Doing, r.Phase != mission.Setup
		if r.Phase.Over() {
			_, received := l.line.Progress(HandOverSlot)
			t.Agent.Doing = fmt.Sprintf("handing over its samples: %.0f%%", 100*received)
		}
	}
	if t.Agent.Started {
		// An agent that restarts must not be given a mission, or an order, that it has had.
		l.order.Briefing = nil
		if l.line.Offer(MissionSlot, nil); t.Outcome.OrderID == l.order.ID {
			l.line.Offer(OrderSlot, nil)
		}
	}
	if l.order.ID == 0 {
		t.Checks = l.checks(nowS, health.Fault)
	}
	return t
}

func (l *Link) listen(nowS float64) {
	if parcel, ok := l.line.Take(StatusSlot); ok {
		if status, ok := unpackStatus(parcel); ok {
			l.status, l.statusAt = status, nowS
		}
	}
	if parcel, ok := l.line.Take(ReportSlot); ok {
		if report := (Report{}); Unpack(parcel, &report) == nil {
			l.report = report
		}
	}
}

// receiveHandOver takes nothing before launch, when what is on offer is the last mission's.
func (l *Link) receiveHandOver(damaged int) (notices []string) {
	if l.order.ID == 0 {
		return nil
	}
	if damaged > 0 {
		notices = append(notices, "a parcel failed its checksum, and is being asked for again")
	}
	parcel, ok := l.line.Take(HandOverSlot)
	if !ok {
		return notices
	}
	h, err := unpackHandOver(parcel, l.missionID, l.robot)
	if err == nil {
		l.handOver = &h
	} else if l.refusals++; l.refusals <= maxRefusals {
		l.line.Refuse(HandOverSlot)
		notices = append(notices, fmt.Sprintf("its hand-over %v, and is being asked for again", err))
	}
	return notices
}

func (l *Link) heard(nowS float64) bool { return nowS-l.statusAt <= robotlink.SilentAfterS }

func (l *Link) trouble(nowS float64, fault error) string {
	switch {
	case l.refusals > maxRefusals:
		return "no sound hand-over comes"
	case fault != nil && !errors.Is(fault, transfer.ErrUnheard):
		return fault.Error()
	case !l.heard(nowS):
		return "out of contact"
	case l.status.MissionID != l.missionID:
		return "its agent does not have this mission"
	}
	return ""
}

func (l *Link) checks(nowS float64, fault error) []robotlink.Check {
	const name = "agent"
	sent, _ := l.line.Progress(MissionSlot)
	switch r := &l.report; {
	case errors.Is(fault, transfer.ErrClash):
		return []robotlink.Check{robotlink.NewCheck(name, robotlink.Failed, "%v", fault)}
	case fault != nil:
		return []robotlink.Check{robotlink.NewCheck(name, robotlink.Waiting, "%v", fault)}
	case r.MissionID != l.missionID && r.Refusal != "" && sent == 1:
		return []robotlink.Check{robotlink.NewCheck(name, robotlink.Waiting, "%s", r.Refusal)}
	case r.MissionID != l.missionID || l.status.MissionID != l.missionID || !l.heard(nowS):
		check := robotlink.Settling(name, "handing over the mission: %.0f%%", 10*math.Floor(10*sent))
		check.Advancing = sent < 1
		return []robotlink.Check{check}
	}
	return append([]robotlink.Check{robotlink.NewCheck(name, robotlink.Passed, "it has the mission")}, l.report.Checks...)
}
