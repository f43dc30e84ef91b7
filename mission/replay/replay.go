// Package replay plays a stored mission to a console. It only applies records, and opens no port.
package replay

import (
	"errors"
	"math"
	"sort"
	"sync"
	"time"

	"fieldfuse/mission"
	"fieldfuse/mission/journal"
	"fieldfuse/mission/model"
	"fieldfuse/mission/view"
)

// Player implements view.Mission. The wall clock only says how far to play: all that it shows
// follows from the number of records applied.
type Player struct {
	stored *journal.Mission
	index  *index
	folder string
	viewer *view.Viewer
	now    func() time.Time

	mutex sync.Mutex
	state *mission.State
	clock view.Clock
	// readAt is when the clock was last brought up to date.
	readAt time.Time
	refit  *refit
	// revision counts the changes of drawn.
	revision int
	drawn    drawnFrom
}

// drawnFrom is all that pictures depend on.
type drawnFrom struct {
	n, viewerRevision int
	fusion            *model.Fusion
}

// New returns a player at the start of a mission. A speed of 0 chooses one.
func New(stored *journal.Mission, folder string, speed float64, now func() time.Time) *Player {
	if speed == 0 {
		speed = view.WatchableSpeed(stored.State.TS)
	}
	p := &Player{
		stored: stored, index: newIndex(stored, checkpointEvery), folder: folder, viewer: view.NewViewer(stored.Profile), now: now,
		clock: view.Clock{Replay: true, Speed: speed, EndS: stored.State.TS},
	}
	p.seek(0)
	p.readAt = now()
	return p
}

// catchUp plays on to the present.
func (p *Player) catchUp() {
	now := p.now()
	if elapsed := now.Sub(p.readAt); !p.clock.Paused && elapsed > 0 {
		p.seek(p.clock.TS + elapsed.Seconds()*p.clock.Speed)
	}
	p.readAt = now
}

func (p *Player) seek(tS float64) {
	p.clock.TS = min(max(tS, 0), p.clock.EndS)
	p.moveTo(p.index.recordsBy(p.clock.TS))
}

func (p *Player) moveTo(n int) {
	if p.state = p.index.stateAfter(n, p.state); p.refit != nil && p.refit.samples != len(p.state.Samples) {
		p.refit = nil
	}
}

// Snapshot implements view.Mission.
func (p *Player) Snapshot() view.Snapshot {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.catchUp()
	state := p.shown()
	snapshot := p.viewer.Snapshot(state, p.clock, nil)
	if drawn := (drawnFrom{state.N, snapshot.Revision, state.Fusion}); drawn != p.drawn {
		p.drawn, p.revision = drawn, p.revision+1
	}
	snapshot.Revision, snapshot.Fusing, snapshot.Timeline = p.revision, p.refit.running(), p.index.timeline(state)
	snapshot.Files = view.Files{Folder: p.folder, Done: true, Problem: p.stored.Skipped}
	if p.refit != nil {
		snapshot.Timeline.Problem = p.refit.problem
	}
	for i := range snapshot.Robots {
		if robot := &snapshot.Robots[i]; snapshot.Planner == logsPlanner {
			robot.Activity = loggedActivity(&state.Robots[i])
		}
	}
	return snapshot
}

func loggedActivity(robot *mission.Robot) view.Activity {
	switch {
	case robot.Parked != nil:
		return "log ended"
	case robot.PositionTS < 0:
		return "not yet"
	}
	return "logging"
}

// Query implements view.Mission.
func (p *Player) Query(query view.Query) (view.Picture, error) {
	p.mutex.Lock()
	p.catchUp()
	state := p.shown()
	p.mutex.Unlock()
	return p.viewer.Query(state, query)
}

// Order implements view.Mission. Only the clock can be changed, and a fusion asked for.
func (p *Player) Order(order view.Order) error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.catchUp()
	switch order.Control {
	case view.Pause, view.Play:
		p.clock.Paused = order.Control == view.Pause
	case view.SetSpeed:
		if !(order.Value > 0) {
			return errors.New("the speed must be above 0")
		}
		p.clock.Speed = order.Value
	case view.Seek:
		if math.IsNaN(order.Value) {
			return errors.New("the time must be a number")
		}
		p.seek(order.Value)
	case view.StepSample:
		p.clock.Paused = true
		return p.step(order.Value < 0)
	case view.JumpToEvent:
		p.clock.Paused = true
		return p.jump(order.Value < 0)
	case view.Refit:
		p.clock.Paused = true
		return p.startRefit(order.Value > 0)
	default:
		return errors.New("this is a replay, which takes no orders")
	}
	return nil
}

// step goes by records, since several robots may sample at one moment.
func (p *Player) step(back bool) error {
	sampled := p.index.sampled
	switch taken := sort.SearchInts(sampled, p.state.N+1); {
	case back && taken == 0:
		return errors.New("there is no earlier sample")
	case back && taken == 1:
		p.moveTo(sampled[0] - 1)
	case back:
		p.moveTo(sampled[taken-2])
	case taken == len(sampled):
		return errors.New("there is no later sample")
	default:
		p.moveTo(sampled[taken])
	}
	p.clock.TS = p.state.TS
	return nil
}

// jump goes by time, so that all that an event caused at once is seen with it.
func (p *Player) jump(back bool) error {
	events := p.index.events
	to := sort.Search(len(events), func(i int) bool { return events[i].n > p.state.N })
	if back {
		to = sort.Search(len(events), func(i int) bool { return events[i].TS >= p.clock.TS }) - 1
	}
	switch {
	case to < 0:
		return errors.New("there is no earlier event")
	case to == len(events):
		return errors.New("there is no later event")
	}
	p.seek(events[to].TS)
	return nil
}
