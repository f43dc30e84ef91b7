package mission

import (
	"slices"

	"fieldfuse/core/geo"
)

// Tours is a plan of the whole team's remaining work. It binds nobody: each goal in it is checked
// when its turn comes.
type Tours struct {
	// Stops holds each robot's goals, in order.
	Stops [][]geo.Point `json:"stops"`
	// Later holds each robot's goals for each sortie after this one. It is nil if there are none.
	Later [][][]geo.Point `json:"later,omitempty"`
	// Premises and Samples are those of the books that it was made from.
	Premises int `json:"premises"`
	Samples  int `json:"samples"`
}

func (b *Books) applyTours(tours *Tours) {
	b.Tours = tours
	for robot, stops := range tours.Stops {
		b.Robots[robot].Tour, b.Robots[robot].Later = stops, nil
	}
	for robot, later := range tours.Later {
		b.Robots[robot].Later = later
	}
}

// changesPremises reports whether a record calls for new tours.
func changesPremises(r Record) bool {
	return r.Command != nil && (r.Command.Verb == Set || r.Command.Verb == Resume) || r.Home != nil || r.Closed != nil || r.Contact != nil ||
		r.TurnHome != nil && r.TurnHome.Cause != Spent || r.Dropped != nil && r.Dropped.At != nil ||
		r.Sortie != nil && r.Sortie.Step != Await && r.Sortie.Step != Disarm
}

// takeGoal strikes a goal off the tour, with any stops that were passed over for it.
func (r *Robot) takeGoal(goal *Goal) {
	r.Goal, r.Tour = goal, r.Tour[slices.Index(r.Tour, goal.At)+1:]
}
