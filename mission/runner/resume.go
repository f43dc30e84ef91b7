package runner

import (
	"errors"
	"path/filepath"
	"slices"
	"time"

	"fieldfuse/mission"
	"fieldfuse/mission/fleet"
	"fieldfuse/mission/journal"
	"fieldfuse/profiles"
	"fieldfuse/robotlink"
)

// Resume opens a mission that was cut off. Of the config it takes Folder, Speed and AutoStart.
// Without that, real robots are only listened to until the operator confirms.
func Resume(config Config) (*Runner, error) {
	stored, writer, err := journal.Reopen(config.Folder)
	if err != nil {
		return nil, err
	}
	stored.Profile.Source = &profiles.Source{Name: stored.Path}
	config.Profile, config.Seed = stored.Profile, stored.Seed
	if stored.Profile.Simulated() {
		stored.MissionID = simulatedMissionID(stored.Seed)
	}
	r := newRunner(config, &fleet.Fleet{}, stored.MissionID)
	r.resumed = true
	switch simulated := stored.Profile.Simulated(); {
	case stored.State.Phase.Over():
		r.adopt(stored, writer) // only its files are left to write
	case stored.State.Phase == mission.Setup && !simulated:
		err = profiles.Refuse(config.Folder, "was cut off before any robot was launched; run its profile again")
	default:
		r.config.AutoStart = simulated // for one that was cut off as it began
		err = r.reopen(stored, writer, !simulated && !config.AutoStart)
	}
	if err != nil {
		return nil, errors.Join(err, writer.Close())
	}
	return r, nil
}

// reopen opens the links of a stored mission. Those that only listen send nothing, not even the
// heartbeat that would call off a robot's failsafe while nobody keeps its budget.
func (r *Runner) reopen(stored *journal.Mission, writer *journal.Writer, onlyListen bool) error {
	open := fleet.Open
	if onlyListen {
		open = fleet.Listen
	}
	_ = r.fleet.Close()
	r.fleet = &fleet.Fleet{Links: r.fleet.Links}
	links, err := open(stored.Profile, stored.Seed, stored.MissionID)
	if err != nil {
		return err
	}
	r.use(links)
	rest := r.retrace(stored)
	switch {
	case onlyListen:
		r.adopt(stored, writer)
		r.clock.startS -= max(gapS(stored), 0)
	case r.clock.virtual: // no time has passed
		if r.adopt(stored, writer); stored.State.Phase == mission.Running {
			r.logFrames(stored.StartedAt)
		}
	default:
		r.takeUp(stored, writer)
	}
	if r.clock.anchorNow(); r.clock.virtual {
		r.telemetry = rest
	} else {
		r.poll()
	}
	r.mutex.Lock()
	if r.unconfirmed = nil; onlyListen {
		r.unconfirmed = stored
	}
	r.mutex.Unlock()
	if r.clock.virtual {
		_ = r.step(mission.Note{Level: mission.Warning, Text: mission.ResumedText})
	}
	return nil
}

func (r *Runner) adopt(stored *journal.Mission, writer *journal.Writer) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.state, r.writer, r.files.Folder = stored.State, writer, filepath.Dir(stored.Path)
	if stored.State.Phase != mission.Setup {
		r.clock.startS = r.clock.nowS - stored.State.TS
	}
	r.shown = r.clock.shown()
}

// gapS is how long a mission has been cut off. A computer with no clock of its own wakes in the
// past, and then it is negative.
func gapS(stored *journal.Mission) float64 {
	return time.Since(stored.StartedAt).Seconds() - stored.State.TS
}

// takeUp carries on a mission from its journal. The time that has passed meanwhile is charged.
func (r *Runner) takeUp(stored *journal.Mission, writer *journal.Writer) {
	if r.adopt(stored, writer); stored.State.Phase != mission.Running {
		return
	}
	r.logFrames(stored.StartedAt)
	for robot, link := range r.fleet.Links {
		switch rejoiner, ok := link.(robotlink.Rejoiner); {
		case !r.state.Robots[robot].Launched() || r.fleet.Simulates(robot):
		case ok:
			rejoiner.Rejoin(r.clock.nowS, r.state.Robots[robot].Order, r.state.Robots[robot].Control == robotlink.Pilot)
		case r.fleet.Agents != nil:
			r.fleet.Agents[robot].Brief(r.state.Briefing)
			link.Send(r.clock.nowS, r.state.Robots[robot].Order)
		}
	}
	gap := gapS(stored)
	r.mutex.Lock()
	r.telemetry = slices.Repeat([]robotlink.Telemetry{unheard}, len(r.fleet.Links))
	r.mutex.Unlock()
	_ = r.step(mission.Resumed{TimeUnknown: gap < -1})
	r.clock.startS -= max(gap, 0)
}

var unheard = robotlink.Telemetry{MeterWh: robotlink.Unknown, BatteryPct: robotlink.Unknown}
