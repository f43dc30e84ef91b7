package runner

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"fieldfuse/mission"
	"fieldfuse/mission/export"
	"fieldfuse/mission/fleet"
	"fieldfuse/mission/journal"
)

// latestName is the file that names an agent's latest mission. A companion computer's clock may
// go back at each boot, so the dates in the folders' names do not.
const latestName = "latest"

// agentStore keeps a real agent's missions, each in a folder of its own.
type agentStore struct {
	parent string
	tell   func(format string, args ...any)
	// unfinished is the latest mission, until the autopilot is heard and it can be taken up.
	unfinished *journal.Mission
	writer     *journal.Writer
	finishing  sync.WaitGroup
}

// OpenAgent returns an agent that keeps its missions under a folder, and takes up the latest there:
// to fly the rest of it, or to hand it over again. Tell may be called from any goroutine.
func OpenAgent(board fleet.Board, parent string, tell func(format string, args ...any)) (*Agent, error) {
	store := &agentStore{parent: parent, tell: tell}
	if err := os.MkdirAll(parent, 0o755); err != nil {
		return nil, err
	}
	name, err := os.ReadFile(filepath.Join(parent, latestName))
	if folder := filepath.Join(parent, strings.TrimSpace(string(name))); err == nil && journal.Holds(folder) {
		store.unfinished, store.writer, err = journal.Reopen(folder)
	}
	if errors.Is(err, journal.ErrInUse) {
		return nil, err
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		// With no heartbeat from here, a robot that is out is brought back by its failsafe.
		tell("The last mission cannot be taken up: %v", err)
	}
	return &Agent{board: board, store: store}, nil
}

// Close waits for the files of a mission that has ended.
func (a *Agent) Close() { a.store.finishing.Wait() }

func (s *agentStore) resume(a *Agent, nowS float64) {
	stored := s.unfinished
	s.unfinished = nil
	a.board.Adopt(stored.Profile)
	a.begin(Config{Profile: stored.Profile, Seed: stored.Seed, Folder: filepath.Dir(stored.Path)}, stored.MissionID, nowS)
	a.runner.takeUp(stored, s.writer)
}

func (s *agentStore) start(r *Runner) (err error) {
	if r.config.Folder, err = journal.NewFolder(s.parent, r.config.Profile.Name+"-"+r.state.Robots[0].Name, time.Now()); err != nil {
		return err
	}
	// This comes first, so that no robot is ever out on a mission that a restart would not find.
	if err = export.Text(filepath.Join(s.parent, latestName), filepath.Base(r.config.Folder)+"\n"); err == nil {
		err = errors.Join(r.start(mission.Command{Verb: mission.Start}))
	}
	if err != nil {
		_ = os.Remove(r.config.Folder)
		return fmt.Errorf("its agent cannot start: %w", err)
	}
	s.tell("Flying %s.", r.config.Folder)
	return nil
}

// finish leaves the maps to fuse, which spares a small computer the work.
func (s *agentStore) finish(r *Runner) {
	writer, state, folder := r.writer, r.State(), r.config.Folder
	r.writer, r.fleet.Log, r.unrecorded = nil, nil, true
	s.finishing.Go(func() {
		if err := errors.Join(writer.Close(), export.Observations(folder, state)); err != nil {
			s.tell("%v", err)
		}
		s.tell("Mission %s with %d samples. Files are in %s", state.Phase, len(state.Samples), folder)
	})
}
