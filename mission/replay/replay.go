// Package replay plays a stored mission to a console. It only applies records, and opens no port.
package replay

import (
	"errors"
	"sync"
	"time"

	"fieldfuse/mission"
	"fieldfuse/mission/journal"
	"fieldfuse/mission/view"
)

// Player implements view.Mission.
type Player struct {
	stored *journal.Mission
	folder string
	viewer *view.Viewer
	now    func() time.Time

	mutex sync.Mutex
	state *mission.State
	clock view.Clock
	// readAt is when the clock was last brought up to date.
	readAt time.Time
}

// New returns a player at the start of a mission. A speed of 0 chooses one.
func New(stored *journal.Mission, folder string, speed float64, now func() time.Time) *Player {
	if speed == 0 {
		speed = view.WatchableSpeed(stored.State.TS)
	}
	return &Player{
		stored: stored, folder: folder, viewer: view.NewViewer(stored.Profile), now: now, readAt: now(),
		state: mission.NewState(stored.Profile, stored.Seed), clock: view.Clock{Replay: true, Speed: speed, EndS: stored.State.TS},
	}
}

// current plays on to the present and returns the state there.
func (p *Player) current() (*mission.State, view.Clock) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	now := p.now()
	if !p.clock.Paused {
		p.clock.TS = min(p.clock.TS+now.Sub(p.readAt).Seconds()*p.clock.Speed, p.clock.EndS)
	}
	p.readAt = now
	if p.state.TS > p.clock.TS {
		p.state = mission.NewState(p.stored.Profile, p.stored.Seed)
	}
	for _, record := range p.stored.Records[p.state.N:] {
		if record.TS > p.clock.TS {
			break
		}
		_ = p.state.Apply(record) // reading the journal has already applied it once
	}
	return p.state.Copy(), p.clock
}

// Snapshot implements view.Mission.
func (p *Player) Snapshot() view.Snapshot {
	state, clock := p.current()
	snapshot := p.viewer.Snapshot(state, clock, nil)
	snapshot.Files = view.Files{Folder: p.folder, Done: true, Problem: p.stored.Skipped}
	return snapshot
}

// Query implements view.Mission.
func (p *Player) Query(query view.Query) (view.Picture, error) {
	state, _ := p.current()
	return p.viewer.Query(state, query)
}

// Order implements view.Mission. Only the clock can be changed.
func (p *Player) Order(order view.Order) error {
	p.current()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	switch order.Control {
	case view.Pause, view.Play:
		p.clock.Paused = order.Control == view.Pause
	case view.SetSpeed:
		if !(order.Value > 0) {
			return errors.New("the speed must be above 0")
		}
		p.clock.Speed = order.Value
	case view.Seek:
		p.clock.TS = min(max(order.Value, 0), p.clock.EndS)
	default:
		return errors.New("this is a replay, which takes no orders")
	}
	return nil
}
