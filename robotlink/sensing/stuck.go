package sensing

// A flat bottom or a coarse sensor also repeats its value. So a sensor counts as stuck only if it
// had been changing at most readings, and then holds one value, not zero, for this long and far.
const (
	stuckReadings = 12
	stuckM        = 10
	livelyShare   = 0.7
)

type stuckWatch struct {
	// liveliness is the recent share of readings on the move that differed from the one before.
	liveliness float64
	// first began the present run of like values, and last is its latest.
	first, last measured
	// repeats counts the run's readings on the move; held keeps those that await the verdict.
	repeats int
	held    []measured
	stuck   bool
}

// see returns the readings that can now be used, marked if they are stuck.
func (w *stuckWatch) see(m measured, mayWait bool) []measured {
	const memory, stillM = 0.9, 0.05
	moved := m.At.DistanceTo(w.last.At) > stillM
	if w.last = m; m.Value != w.first.Value {
		// A run that was judged stuck says nothing about how the sensor is when it works.
		for ; w.repeats > 0 && !w.stuck; w.repeats-- {
			w.liveliness *= memory
		}
		w.liveliness, w.first, w.repeats, w.stuck = w.liveliness*memory+1-memory, m, 0, false
		return append(w.release(""), m)
	}
	if moved {
		w.repeats++
	}
	suspect := w.liveliness > livelyShare && m.Value != 0
	w.stuck = w.stuck || suspect && w.repeats >= stuckReadings && m.At.DistanceTo(w.first.At) >= stuckM
	switch w.held = append(w.held, m); {
	case w.stuck:
		return w.release(Stuck)
	case suspect && mayWait && len(w.held) < 100*stuckReadings:
		return nil
	}
	return w.release("")
}

func (w *stuckWatch) release(rejected string) []measured {
	released := w.held
	for i := range released {
		released[i].Rejected = rejected
	}
	w.held = released[:0:0]
	return released
}
