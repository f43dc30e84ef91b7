package remote

import (
	"fmt"
	"sync"
	"time"

	"fieldfuse/mission"
	"fieldfuse/mission/view"
)

const (
	// frozenAfter without a snapshot, a console counts as vanished until it asks for another.
	frozenAfter = 20 * time.Second
	pollEvery   = 50 * time.Millisecond
	reviewEvery = 500 * time.Millisecond
)

// attendance knows who is watching a mission, and acts when nobody is.
type attendance struct {
	host Host
	// attended is true for a mission that was started for a console.
	attended bool
	stopped  chan struct{}

	mutex sync.Mutex
	// heardAt holds when each attached console last asked for a snapshot.
	heardAt map[*session]time.Time
	// greeted is true once a console has attached, and detached if the last to go went on purpose.
	greeted, detached bool
	// watchedAt is when a console was last known to be there.
	watchedAt time.Time
}

func watch(host Host, attended bool) *attendance {
	a := &attendance{host: host, attended: attended, stopped: make(chan struct{}), heardAt: map[*session]time.Time{}, watchedAt: time.Now()}
	if attended {
		go a.keepWatch()
	}
	return a
}

func (a *attendance) stop() { close(a.stopped) }

func (a *attendance) attach(console *session) {
	a.mutex.Lock()
	expected := a.attended && !a.greeted
	a.heardAt[console], a.watchedAt, a.greeted, a.detached = time.Now(), time.Now(), true, false
	a.mutex.Unlock()
	if !expected {
		a.host.Note(mission.Note{Level: mission.Notice, Text: "a console has attached"})
	}
}

// hear returns how many consoles are attached.
func (a *attendance) hear(console *session) int {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if _, attached := a.heardAt[console]; attached {
		a.heardAt[console], a.watchedAt, a.detached = time.Now(), time.Now(), false
	}
	return len(a.heardAt)
}

func (a *attendance) leave(console *session, onPurpose bool) {
	a.mutex.Lock()
	heardAt, attached := a.heardAt[console]
	if delete(a.heardAt, console); attached && time.Since(heardAt) < frozenAfter {
		a.detached, a.watchedAt = onPurpose, time.Now()
	}
	last := len(a.heardAt) == 0
	a.mutex.Unlock()
	switch {
	case !attached:
	case last && a.attended && a.host.Snapshot().AwaitsOperator():
		_ = a.host.Order(view.Order{Control: view.Finish})
	case onPurpose:
		a.host.Note(mission.Note{Level: mission.Notice, Text: "a console has detached"})
	default:
		a.host.Note(mission.Note{Level: mission.Warning, Text: "a console has vanished"})
	}
}

func (a *attendance) connected() int { return a.hear(nil) }

// awaitFirst lets the console that started a short mission hear how it ended.
func (a *attendance) awaitFirst() {
	for {
		if absence, greeted := a.alone(); greeted || !a.attended || absence > 0 {
			return
		}
		time.Sleep(pollEvery)
	}
}

// alone returns how long the mission has been without an operator who meant to be there.
func (a *attendance) alone() (_ time.Duration, greeted bool) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	absence := time.Since(a.watchedAt)
	if a.detached || absence < frozenAfter && (len(a.heardAt) > 0 || !a.greeted) {
		return 0, a.greeted
	}
	return absence, a.greeted
}

func (a *attendance) keepWatch() {
	ticker := time.NewTicker(reviewEvery)
	defer ticker.Stop()
	for recalled := false; ; {
		select {
		case <-a.stopped:
			return
		case <-ticker.C:
		}
		if absence, greeted := a.alone(); absence == 0 {
			recalled = false
		} else if !recalled {
			recalled = a.review(absence, greeted)
		}
	}
}

// review recalls the real robots once the mission has been alone for too long, and says if it did.
func (a *attendance) review(absence time.Duration, greeted bool) bool {
	snapshot := a.host.Snapshot()
	if !greeted && snapshot.AwaitsOperator() {
		_ = a.host.Order(view.Order{Control: view.Finish})
	}
	if snapshot.Phase != mission.Running || snapshot.Unconfirmed || snapshot.UnattendedS == 0 || absence.Seconds() < snapshot.UnattendedS {
		return false
	}
	a.host.Note(mission.Note{Level: mission.Warning, Text: fmt.Sprintf("no console for %g s, so the real robots are being recalled", snapshot.UnattendedS)})
	for _, robot := range snapshot.Robots {
		if !robot.Simulated() {
			// Refused only for one that is home, or on its way.
			_ = a.host.Order(view.Order{Instruction: mission.Instruction{Robot: robot.Name, Command: mission.Command{Verb: mission.Recall}}})
		}
	}
	return true
}
