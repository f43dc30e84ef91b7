// Package runner runs the engine against links, a clock and the journal. One goroutine owns the
// mission; fitting, planning, the disk and the screen are all kept off it.
package runner

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"fieldfuse/mission"
	"fieldfuse/mission/export"
	"fieldfuse/mission/fleet"
	"fieldfuse/mission/journal"
	"fieldfuse/mission/view"
	"fieldfuse/profiles"
	"fieldfuse/robotlink"
)

// Config describes a mission to run.
type Config struct {
	Profile *profiles.Profile
	Seed    uint64
	// Folder is made when the mission starts. Without one, a new one is chosen then.
	Folder string
	// Speed is how many times faster than real time a simulation runs. 0 chooses one to watch.
	Speed float64
	// AutoStart starts the mission as soon as every robot is ready.
	AutoStart bool
	// Remedies are done without asking, where preflight offers them.
	Remedies []robotlink.Remedy
}

// Result is how a mission went.
type Result struct {
	// Started is false if the operator left during setup. Nothing is written then.
	Started bool
	Folder  string
	// Source names the profile, for messages.
	Source  string
	Summary export.Summary
}

// Runner runs one mission. It implements view.Mission.
type Runner struct {
	config    Config
	missionID uint64
	fleet     *fleet.Fleet
	viewer    *view.Viewer
	requests  chan request
	done      chan struct{}

	// These belong to the goroutine in Run.
	clock clock
	work  workshop
	// agents are those of the simulated robots of a silent mission.
	agents []*Agent
	// writer is nil until the start; setupRecords wait for it.
	writer       *journal.Writer
	setupRecords []mission.Record
	outbox       []queuedOrder
	diskFailing  bool
	leaving      bool
	// unrecorded missions have no journal.
	unrecorded bool
	resumed    bool
	// fixAwaitedAt is when a robot was last heard to be waiting for something slow.
	fixAwaitedAt float64
	remedied     map[remedyFor]bool

	// That goroutine changes these under the mutex, and reads them freely.
	mutex     sync.Mutex
	state     *mission.State
	telemetry []robotlink.Telemetry
	shown     view.Clock
	files     view.Files
	unstored  []unstored
	// unconfirmed is a mission that was cut off, until the operator says to go on with it.
	unconfirmed *journal.Mission
}

// New opens the mission's links. Robots are only observed until it is started.
func New(config Config) (*Runner, error) {
	if err := journal.CheckFree(config.Folder); err != nil && config.Folder != "" {
		return nil, err
	}
	missionID := simulatedMissionID(config.Seed)
	if !config.Profile.Simulated() {
		missionID = rand.Uint64()
	}
	links, err := fleet.Open(config.Profile, config.Seed, missionID)
	if err != nil {
		return nil, err
	}
	r := newRunner(config, links, missionID)
	r.poll()
	return r, nil
}

func simulatedMissionID(seed uint64) uint64 { return seed | 1<<63 }

func newRunner(config Config, links *fleet.Fleet, missionID uint64) *Runner {
	r := &Runner{
		config: config, missionID: missionID, viewer: view.NewViewer(config.Profile),
		requests: make(chan request), done: make(chan struct{}),
		clock: newClock(config.Profile, config.Speed), work: newWorkshop(), remedied: map[remedyFor]bool{},
		state: mission.NewState(config.Profile, config.Seed), files: view.Files{Folder: config.Folder},
	}
	r.use(links)
	return r
}

func (r *Runner) use(links *fleet.Fleet) {
	r.fleet, r.agents = links, nil
	for _, board := range links.Boards {
		r.agents = append(r.agents, &Agent{board: board, patient: r.clock.virtual})
	}
}

// Rehearse flies a simulated mission in memory, as fast as it can, and returns how it ended.
func Rehearse(profile *profiles.Profile, seed uint64) (*mission.State, error) {
	r, err := New(Config{Profile: profile, Seed: seed, Speed: view.MaxSpeed, AutoStart: true})
	if err != nil {
		return nil, err
	}
	r.unrecorded = true
	return r.state, errors.Join(r.loop(), r.fleet.Close())
}

// Run returns once the mission is over and its files are written.
func (r *Runner) Run() (result Result, err error) {
	err = r.loop()
	close(r.done)
	_, _ = guarded(func() (bool, error) { // a fault here must not cost the files
		r.linger()
		return true, nil
	})
	if r.writer != nil {
		err = errors.Join(err, r.writer.Close())
		r.release(r.state.N)
	}
	if r.writer != nil && r.unconfirmed == nil {
		var exportErr error
		result.Summary, exportErr = guarded(func() (export.Summary, error) {
			return export.Mission(r.files.Folder, r.state, r.config.Profile.Field.Truth)
		})
		result.Source = r.config.Profile.Source.Name
		result.Started, result.Folder, err = true, r.files.Folder, errors.Join(err, exportErr)
	}
	_ = r.fleet.Close()
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.files.Done = true; err != nil {
		r.files.Problem = profiles.Printable(err.Error())
	}
	return result, err
}

func (r *Runner) loop() (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the mission stopped on an internal fault, and the robots were told to hold: %v", cause)
			r.holdAll()
		}
	}()
	timer := time.NewTimer(0)
	defer timer.Stop()
	for !r.state.Phase.Over() && (r.state.Phase != mission.Setup && r.unconfirmed == nil || !r.leaving) {
		if err := r.autoStart(); err != nil {
			return err
		}
		// A virtual clock stands still for slow work, so simulated robots get through preflight first.
		if r.unconfirmed == nil && (r.state.Phase != mission.Setup || !r.clock.virtual || r.resting()) {
			r.work.start(r.state)
		}
		r.wait(timer)
	}
	return nil
}

// linger gives the last orders to real robots a few seconds to get through.
func (r *Runner) linger() {
	const withinS = 5
	for untilS := r.clock.nowS + withinS; !r.clock.virtual && r.unconfirmed == nil && r.clock.nowS < untilS; {
		time.Sleep(r.clock.untilTick(math.Inf(1)))
		r.clock.tick(math.Inf(1))
		if r.poll(); !r.awaitsAnswer() {
			return
		}
	}
}

func (r *Runner) awaitsAnswer() bool {
	return slices.ContainsFunc(r.telemetry, func(t robotlink.Telemetry) bool {
		return t.Outcome.OrderID != t.OrderID && t.Control == robotlink.Ours && t.Trouble == ""
	})
}

// holdAll is the last resort, and goes round the engine.
func (r *Runner) holdAll() {
	for robot, link := range r.fleet.Links {
		if state := &r.state.Robots[robot]; state.Launched() && state.Parked == nil && state.Pilot == "" {
			link.Send(r.clock.nowS, robotlink.Order{ID: state.Order.ID + 1, Action: robotlink.Hold, Urgent: true})
		}
	}
}

// wait handles the next thing to happen.
func (r *Runner) wait(timer *time.Timer) {
	var tick <-chan time.Time
	// A virtual clock waits for slow work, so that the result does not depend on the machine.
	if !r.clock.virtual || !r.work.busy() && len(r.outbox) == 0 && !r.resting() {
		if delay := r.clock.untilTick(r.fleet.DueS()); delay > 0 {
			timer.Reset(delay)
			tick = timer.C
		} else {
			tick = alwaysReady
		}
	}
	var stored <-chan struct{}
	if r.writer != nil {
		stored = r.writer.Progressed()
	}
	select {
	case request := <-r.requests:
		request.reply <- request.do()
	case result := <-r.work.results:
		r.takeResult(result)
	case <-stored:
		r.sendStored()
	case <-tick:
		r.clock.tick(r.fleet.DueS())
		r.tick()
	}
}

// advance does all that is due, for a runner with no loop of its own. If patient, it waits for slow work.
func (r *Runner) advance(nowS float64, patient bool) {
	r.clock.nowS = nowS
	for r.tick(); ; r.takeResult(<-r.work.results) {
		if r.state.Phase == mission.Running { // an agent is given its first tour, and need not plan one
			r.work.start(r.state)
		}
		if r.writer != nil {
			r.sendStored()
		}
		if !r.work.busy() || !patient && len(r.work.results) == 0 {
			return
		}
	}
}

func (r *Runner) takeResult(result result) {
	for _, input := range r.work.collect(result, r.clock.virtual) {
		_ = r.step(input)
	}
}

func (r *Runner) tick() {
	if r.poll(); r.unconfirmed != nil {
		return
	}
	_ = r.step(nil)
	for robot, agent := range r.fleet.Agents {
		if handOver := agent.TakeHandOver(); handOver != nil {
			_ = r.step(mission.HandedOver{Robot: robot, HandOver: *handOver})
		}
	}
}

var alwaysReady = func() chan time.Time {
	channel := make(chan time.Time)
	close(channel)
	return channel
}()

// resting is true while simulated time should stand still.
func (r *Runner) resting() bool {
	if r.state.Phase == mission.Setup {
		return !r.stillChecking()
	}
	return r.clock.paused
}

func (r *Runner) poll() {
	for _, agent := range r.agents {
		agent.Tick(r.clock.nowS)
	}
	telemetry := make([]robotlink.Telemetry, len(r.fleet.Links))
	for robot, link := range r.fleet.Links {
		telemetry[robot] = link.Poll(r.clock.nowS)
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.telemetry, r.shown = telemetry, r.clock.shown()
}
