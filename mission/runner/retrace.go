package runner

import (
	"slices"

	"fieldfuse/mission"
	"fieldfuse/mission/journal"
	"fieldfuse/robotlink"
)

// retrace brings the simulated robots to where a journal left them, by giving them its orders again
// at the same moments. It returns their last telemetry, less the readings that the journal has.
func (r *Runner) retrace(stored *journal.Mission) []robotlink.Telemetry {
	clock, telemetry := newClock(stored.Profile, 1), slices.Repeat([]robotlink.Telemetry{unheard}, len(r.fleet.Links))
	clock.virtual = true
	poll := func() (checking bool) {
		for _, agent := range r.agents {
			agent.Tick(clock.nowS)
		}
		for robot, link := range r.fleet.Links {
			if r.fleet.Simulates(robot) {
				telemetry[robot] = link.Poll(clock.nowS)
				check, blocked := robotlink.Blocking(telemetry[robot].Checks)
				checking = checking || blocked && check.Verdict == robotlink.Waiting
			}
		}
		return checking
	}
	for poll() && clock.nowS < fixWithinS {
		clock.tick(r.fleet.DueS())
	}
	clock.start()
	for _, record := range stored.Records {
		for clock.missionS() < record.TS {
			clock.tick(r.fleet.DueS())
			poll()
		}
		r.retell(record, stored.State.Find(record.Robot), clock.nowS, telemetry)
	}
	r.clock.nowS = clock.nowS
	return telemetry
}

func (r *Runner) retell(record mission.Record, robot int, nowS float64, telemetry []robotlink.Telemetry) {
	switch {
	case record.Briefing != nil:
		r.brief(record.Briefing)
	case robot < 0 || !r.fleet.Simulates(robot):
	case record.Order != nil:
		r.fleet.Links[robot].Send(nowS, *record.Order)
	case record.Sample != nil:
		readings := telemetry[robot].Readings
		telemetry[robot].Readings = readings[slices.Index(readings, *record.Sample)+1:]
	}
}
