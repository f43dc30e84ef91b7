package tui

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"fieldfuse/mission"
)

// This file decides how often the console looks at the mission, and how often the map is repainted.

const (
	// eagerFor is how long after a key the console looks every eagerFrame, and spares no bytes.
	eagerFor   = 500 * time.Millisecond
	eagerFrame = 50 * time.Millisecond
	busyFrame  = 200 * time.Millisecond
	// idleFrame is the longest between snapshots, by which a mission knows that it is attended.
	idleFrame = time.Second
	// budgetBytesPerS is for a window of up to budgetCells. A larger one has more in proportion.
	budgetBytesPerS = 7500
	budgetCells     = 120 * 40
)

// pace keeps what is sent to the terminal within a budget. Text and robots may take a third of it.
// New pictures, which cost far more, wait until all that was sent has been paid for.
type pace struct {
	// sentBytes counts all output so far.
	sentBytes    func() int
	countedBytes int
	countedAt    time.Time
	owedBytes    float64
	eagerUntil   time.Time
	// repainted is true if new pictures have come since the last count.
	repainted bool
	// wait is the time between frames, and serial names the one timer that is to be renewed.
	wait   time.Duration
	serial int
}

type frameMsg struct{ serial int }

// hurry is for what the operator has asked to see.
func (p *pace) hurry(now time.Time) {
	p.eagerUntil, p.owedBytes, p.wait = now.Add(eagerFor), 0, eagerFrame
}

// count settles the account at a frame, and chooses the wait for the next.
func (p *pace) count(now time.Time, window size, changed bool) {
	bytesPerS := budgetBytesPerS * max(float64(window.width*window.height)/budgetCells, 1)
	sent := p.sentBytes()
	spent := float64(sent - p.countedBytes)
	if now.Before(p.eagerUntil) {
		p.wait = eagerFrame
	} else {
		// Up to a second's budget may be saved, so that little of it goes unused.
		p.owedBytes = max(p.owedBytes+spent-bytesPerS*now.Sub(p.countedAt).Seconds(), -bytesPerS)
		if !changed {
			p.wait *= 2
		} else if !p.repainted {
			p.wait = time.Duration(spent / (bytesPerS / 3) * float64(time.Second))
		}
		p.wait = min(max(p.wait, busyFrame), idleFrame)
	}
	p.countedBytes, p.countedAt, p.repainted = sent, now, false
}

func (p *pace) nextFrame() tea.Cmd {
	p.serial++
	msg := frameMsg{p.serial}
	return tea.Tick(p.wait, func(time.Time) tea.Msg { return msg })
}

// affordsPictures says whether the maps may follow the mission now. Those of one that stands still
// always may, so that what is left on the screen is true.
func (c *Console) affordsPictures() bool {
	moving := !c.snapshot.Clock.Paused && c.snapshot.Phase != mission.Setup && !c.snapshot.Phase.Over()
	return !moving || c.now().Before(c.pace.eagerUntil) || c.pace.owedBytes <= 0
}
