package autopilot

import "slices"

// modeWatch tells our own mode changes from someone else's.
type modeWatch struct {
	commanding bool
	current    uint32
	// asked holds the modes that we have requested and not yet seen, oldest first.
	asked []uint32
}

func (w *modeWatch) takeCommand(current uint32) { *w = modeWatch{commanding: true, current: current} }

func (w *modeWatch) ask(mode uint32) {
	if len(w.asked) == 0 || w.asked[len(w.asked)-1] != mode {
		w.asked = append(w.asked, mode)
	}
}

// settledIn reports whether the vehicle is in a mode, with no request of ours to leave it on the way.
func (w *modeWatch) settledIn(mode uint32) bool { return w.current == mode && len(w.asked) == 0 }

// takenOver takes the mode from a heartbeat, and reports a change that we did not ask for.
func (w *modeWatch) takenOver(mode uint32) bool {
	was := w.current
	w.current = mode
	if i := slices.Index(w.asked, mode); i >= 0 {
		w.asked = w.asked[i+1:]
	} else if mode != was && w.commanding {
		w.commanding = false
		return true
	}
	return false
}
