package runner

import (
	"errors"
	"slices"

	"fieldfuse/mission"
	"fieldfuse/mission/export"
	"fieldfuse/mission/view"
	"fieldfuse/profiles"
)

type request struct {
	do    func() error
	reply chan error
}

// State returns a copy of the mission's state, as far as its samples are on disk.
func (r *Runner) State() *mission.State {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.shownState()
}

// Snapshot implements view.Mission.
func (r *Runner) Snapshot() view.Snapshot {
	r.mutex.Lock()
	state, telemetry, clock, files, unconfirmed := r.shownState(), slices.Clone(r.telemetry), r.shown, r.files, r.unconfirmed != nil
	r.mutex.Unlock()
	snapshot := r.viewer.Snapshot(state, clock, telemetry)
	if snapshot.Files, snapshot.Unconfirmed = files, unconfirmed; unconfirmed {
		for i := range snapshot.Robots {
			if robot := &snapshot.Robots[i]; state.Robots[i].Parked == nil {
				robot.Activity, robot.Why, robot.Goal, robot.Route = view.CutOff, "only listened to", nil, nil
			}
		}
	}
	return snapshot
}

// Query implements view.Mission.
func (r *Runner) Query(query view.Query) (view.Picture, error) {
	return r.viewer.Query(r.State(), query)
}

// Order implements view.Mission.
func (r *Runner) Order(order view.Order) error {
	if order.Control == view.SaveProfile {
		return r.saveProfile(order.Path)
	}
	if order.Control == view.SaveRoutes {
		_, err := export.Routes(order.Path, r.State())
		return err
	}
	return r.ask(func() error { return r.handle(order) })
}

// Note adds a line to the log of a mission that is under way.
func (r *Runner) Note(note mission.Note) {
	_ = r.ask(func() error {
		if r.state.Phase != mission.Running || r.unconfirmed != nil {
			return nil
		}
		return r.step(note)
	})
}

// ask has something done on the mission's goroutine.
func (r *Runner) ask(do func() error) error {
	reply := make(chan error, 1)
	select {
	case r.requests <- request{do, reply}:
	case <-r.done:
	}
	select {
	case err := <-reply:
		return err
	case <-r.done:
		if len(reply) > 0 {
			return <-reply
		}
		return errors.New("the mission is over")
	}
}

func (r *Runner) saveProfile(path string) error {
	if r.resumed {
		return errors.New("a resumed mission has no profile file to save")
	}
	state := r.State()
	robots := make([]profiles.Robot, len(state.Robots))
	for i := range robots {
		robots[i] = state.Robots[i].Robot
	}
	return r.config.Profile.SourceWith(state.Marks).Save(path, robots, state.Weights)
}

func (r *Runner) handle(order view.Order) error {
	switch {
	case r.unconfirmed != nil:
		return r.confirm(order)
	case order.Control == "" && order.Verb == mission.Start:
		return errors.Join(r.start(order.Command))
	case order.Control == view.Remedy:
		if r.state.Phase != mission.Setup || !r.remedy(order.Remedy, true) {
			return errors.New("no robot needs that")
		}
		return nil
	case order.Control == "":
		return r.step(order.Instruction)
	case order.Control == view.Finish:
		r.leaving = true
		r.clock.set(view.MaxSpeed, false)
		// Refused only when nobody is left to recall.
		_ = r.step(mission.Instruction{Command: mission.Command{Verb: mission.Recall}})
		return nil
	case !r.clock.virtual:
		return errors.New("real robots run in real time; hold them instead")
	case order.Control == view.Pause, order.Control == view.Play:
		r.clock.set(r.clock.speed, order.Control == view.Pause)
	case order.Control == view.SetSpeed && order.Value > 0:
		r.clock.set(order.Value, r.clock.paused)
	default:
		return errors.New("a live mission cannot do that")
	}
	r.apply(nil)
	return nil
}

// confirm takes command of the robots of a mission that was cut off, if an order calls for that.
func (r *Runner) confirm(order view.Order) error {
	switch {
	case order.Control == view.Finish:
		r.leaving = true
		return nil
	case order.Control != "" || !slices.Contains([]mission.Verb{mission.Start, mission.Resume, mission.Hold, mission.Recall}, order.Verb):
		return errors.New("the mission was cut off, and waits to be told to resume, hold or recall")
	}
	if err := r.reopen(r.unconfirmed, r.writer, false); err != nil || order.Verb == mission.Start || order.Verb == mission.Resume {
		return err
	}
	return r.step(order.Instruction)
}
