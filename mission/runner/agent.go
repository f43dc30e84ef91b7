package runner

import (
	"errors"
	"reflect"

	"fieldfuse/mission"
	"fieldfuse/mission/fleet"
	"fieldfuse/mission/silent"
	"fieldfuse/mission/view"
	"fieldfuse/robotlink"
)

// Agent runs one robot's missions on its companion computer, as a console hands them over. Each is
// a Runner of one robot. One goroutine calls it.
type Agent struct {
	board fleet.Board
	// store is nil for an agent that keeps no journal.
	store *agentStore
	// patient agents wait for slow work, as a virtual clock does.
	patient bool

	// runner is nil until there is a mission. offered is one that waits for the present one to end.
	runner   *Runner
	offered  *silent.Mission
	refusal  string
	outcome  robotlink.Outcome
	remedies int
	ended    bool

	reported silent.Report
	beat     uint16
	beatAt   float64
}

// Tick does all that is due.
func (a *Agent) Tick(nowS float64) {
	a.board.Line.Poll(nowS)
	if !a.board.Ready() {
		return
	}
	if a.store != nil && a.store.unfinished != nil {
		a.store.resume(a, nowS)
	}
	if a.takeMission(nowS); a.runner != nil {
		a.runner.advance(nowS, a.patient)
		a.takeOrder(nowS)
		a.handOver()
	}
	a.report(nowS)
}

// State returns a copy of the present mission's state, or nil.
func (a *Agent) State() *mission.State {
	if a.runner == nil {
		return nil
	}
	return a.runner.State()
}

// Flying reports whether a mission is under way, or its last order has yet to get through.
func (a *Agent) Flying() bool {
	return a.runner != nil && (a.runner.state.Phase == mission.Running || a.runner.state.Phase.Over() && a.runner.awaitsAnswer())
}

// Recall brings the robot home, if it is out.
func (a *Agent) Recall() {
	if a.Flying() {
		_ = a.runner.handle(view.Order{Control: view.Finish})
	}
}

func (a *Agent) takeMission(nowS float64) {
	if parcel, ok := a.board.Line.Take(silent.MissionSlot); ok {
		var err error
		if a.offered, err = silent.UnpackMission(parcel); err != nil {
			a.refusal = err.Error()
		}
	}
	switch m := a.offered; {
	case m == nil:
	case a.runner != nil && m.ID == a.runner.missionID:
		a.offered = nil
	case a.runner != nil && a.runner.state.Phase == mission.Running:
		a.refusal = "its agent is still flying another mission"
	default:
		a.board.Line.Offer(silent.HandOverSlot, nil)
		a.board.Adopt(m.Profile)
		a.begin(Config{Profile: m.Profile, Seed: m.Seed}, m.ID, nowS)
	}
}

func (a *Agent) begin(config Config, missionID uint64, nowS float64) {
	a.offered, a.refusal, a.outcome, a.remedies, a.ended = nil, "", robotlink.Outcome{}, 0, false
	a.runner = newRunner(config, a.board.Open(config.Profile), missionID)
	a.runner.unrecorded, a.runner.clock.nowS = a.store == nil, nowS
}

func (a *Agent) takeOrder(nowS float64) {
	parcel, ok := a.board.Line.Take(silent.OrderSlot)
	var order silent.Order
	if !ok || silent.Unpack(parcel, &order) != nil || order.MissionID != a.runner.missionID {
		return
	}
	for ; a.remedies < len(order.Remedies) && order.ID == 0; a.remedies++ {
		_ = a.runner.handle(view.Order{Control: view.Remedy, Remedy: order.Remedies[a.remedies]})
	}
	if order.ID <= a.outcome.OrderID {
		return
	}
	a.outcome = robotlink.Outcome{OrderID: order.ID}
	if err := a.obey(order); err != nil {
		a.outcome.Problem = err.Error()
	}
	a.runner.advance(nowS, a.patient)
}

func (a *Agent) obey(order silent.Order) error {
	r := a.runner
	if r.state.Phase == mission.Setup {
		if order.Briefing == nil {
			return errors.New("its agent has had no briefing")
		}
		if err := a.launch(order.Briefing); err != nil {
			return err
		}
	}
	// Only an order by name takes a robot back from a pilot.
	instruction := mission.Instruction{Command: mission.Command{Verb: mission.Resume}}
	switch order.Action {
	case robotlink.Hold:
		instruction.Verb = mission.Hold
	case robotlink.Return:
		instruction.Verb = mission.Recall
	case robotlink.Launch:
		if instruction.Robot = r.state.Robots[0].Name; order.ID == 1 {
			return nil
		}
	default:
	}
	return r.step(instruction)
}

func (a *Agent) launch(briefing *mission.Briefing) error {
	_ = a.runner.step(briefing)
	if a.store != nil {
		return a.store.start(a.runner)
	}
	return errors.Join(a.runner.start(mission.Command{Verb: mission.Start}))
}

func (a *Agent) handOver() {
	if s := a.runner.state; s.Phase.Over() && !a.ended {
		a.ended = true
		a.board.Line.Offer(silent.HandOverSlot, silent.PackHandOver(a.runner.missionID, s.Robots[0].Name, s.HandOver()))
		if a.store != nil {
			a.store.finish(a.runner)
		}
	}
}

func (a *Agent) report(nowS float64) {
	const beatEveryS = 0.5
	report, status := silent.Report{Refusal: a.refusal}, silent.Status{Beat: a.beat}
	if r := a.runner; r != nil {
		robot, now := &r.state.Robots[0], r.state.Robots[0].Position
		if robot.Parked == nil {
			now = r.state.PositionAt(0, r.clock.missionS(), r.telemetry[0])
		}
		report.MissionID, report.Phase, report.Outcome = r.missionID, r.state.Phase, a.outcome
		report.Control, report.Pilot, report.Doing = robot.Control, robot.Pilot, doing(robot)
		if report.Phase == mission.Setup {
			report.Checks = r.telemetry[0].Checks
		}
		status.MissionID, status.Fixed, status.At = r.missionID, r.telemetry[0].Fixed, now.At
		status.BatteryPct, status.Spent = int8(now.BatteryPct), robotlink.Spent(now.Used)
	}
	changed := !reflect.DeepEqual(report, a.reported)
	if a.reported = report; changed {
		a.board.Line.Offer(silent.ReportSlot, silent.Pack(report))
	}
	if changed || nowS-a.beatAt >= beatEveryS {
		a.beat, a.beatAt = a.beat+1, nowS
		a.board.Line.Offer(silent.StatusSlot, status.Pack())
	}
}

func doing(r *mission.Robot) string {
	switch {
	case r.Silent:
		return "its agent cannot command it: " + r.Trouble
	case r.Held:
		return "held"
	case r.Homing != nil:
		return "returning: " + r.Homing.Reason
	}
	return "sampling"
}
