package runner

import (
	"slices"
	"time"

	"fieldfuse/mission"
	"fieldfuse/mission/journal"
	"fieldfuse/robotlink"
)

// queuedOrder waits for its record to reach the disk.
type queuedOrder struct {
	robot, recordN int
	order          robotlink.Order
}

func (r *Runner) decide(input mission.Input) ([]mission.Record, error) {
	return mission.Decide(r.state, mission.Event{TS: r.clock.missionS(), Telemetry: r.telemetry, Input: input})
}

// step puts one event through the engine.
func (r *Runner) step(input mission.Input) error {
	records, refusal := r.decide(input)
	r.commit(records)
	return refusal
}

func (r *Runner) openJournal() (err error) {
	if r.unrecorded {
		return nil
	} else if r.writer != nil { // it was cut off as it began
		r.logFrames(time.Now())
		return nil
	}
	folder, startedAt := r.config.Folder, time.Now()
	if folder == "" {
		if folder, err = journal.NewFolder("missions", r.config.Profile.Name, startedAt); err != nil {
			return err
		}
	}
	header := journal.Header{Format: journal.Format, StartedAt: startedAt.UTC().Truncate(time.Millisecond), Seed: r.config.Seed, Profile: r.config.Profile}
	if r.config.Profile.Plan.Silent || r.state.Briefing != nil {
		header.MissionID = r.missionID
	}
	if r.writer, err = journal.Create(folder, header); err != nil {
		return err
	}
	r.writer.Append(r.setupRecords)
	r.logFrames(startedAt)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.files.Folder = folder
	return nil
}

func (r *Runner) logFrames(startedAt time.Time) {
	r.fleet.Log = func(robot int, nowS float64, frame []byte) {
		r.writer.AppendFrame(robot, startedAt.Add(time.Duration((nowS-r.clock.startS)*float64(time.Second))), frame)
	}
}

// commit journals records, applies them, and sends or queues the orders among them.
func (r *Runner) commit(records []mission.Record) {
	if r.state.Phase == mission.Setup && r.writer == nil {
		r.setupRecords = append(r.setupRecords, records...)
	} else if len(records) > 0 && !r.unrecorded {
		r.holdBack(records)
		r.writer.Append(records)
	}
	r.apply(records)
	for _, record := range records {
		if record.Briefing != nil {
			r.brief(record.Briefing)
		}
		if record.Order == nil && record.Contact == nil {
			continue
		}
		robot := r.state.Find(record.Robot)
		state := &r.state.Robots[robot]
		if record.Order != nil || state.Pilot != "" {
			r.outbox = slices.DeleteFunc(r.outbox, func(queued queuedOrder) bool { return queued.robot == robot })
		}
		switch {
		case record.Order == nil:
		case record.Order.Urgent || r.unrecorded:
			r.fleet.Links[robot].Send(r.clock.nowS, *record.Order) // never waits for the disk
		default:
			r.outbox = append(r.outbox, queuedOrder{robot, record.N, *record.Order})
		}
	}
}

func (r *Runner) brief(briefing *mission.Briefing) {
	for _, agent := range r.fleet.Agents {
		agent.Brief(briefing)
	}
}

func (r *Runner) apply(records []mission.Record) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, record := range records {
		if err := r.state.Apply(record); err != nil {
			panic(err) // the engine wrote a record that it cannot read; the loop holds the robots
		}
	}
	// What was new in the telemetry is now in the records.
	for robot := range r.telemetry {
		r.telemetry[robot].Forget()
	}
	r.shown = r.clock.shown()
}

// sendStored sends the orders whose records are on disk, and reports a disk that fails.
func (r *Runner) sendStored() {
	storedN, fault := r.writer.Progress()
	r.release(storedN)
	r.outbox = slices.DeleteFunc(r.outbox, func(queued queuedOrder) bool {
		if queued.recordN <= storedN {
			r.fleet.Links[queued.robot].Send(r.clock.nowS, queued.order)
		}
		return queued.recordN <= storedN
	})
	if failing := fault != nil; failing != r.diskFailing {
		note := mission.Note{Level: mission.Notice, Text: "the journal is being written again"}
		if r.diskFailing = failing; failing {
			note = mission.Note{Level: mission.Warning, Text: "the journal cannot be written and is being kept in memory: " + fault.Error()}
		}
		_ = r.step(note)
	}
}
