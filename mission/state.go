// Package mission is the engine. [Decide] turns an event into records, and [State.Apply] keeps the
// books from them. There is no I/O, clock or goroutine here: time is a field of the event, and a
// stored mission is replayed by Apply alone.
package mission

import (
	"slices"

	"fieldfuse/core/geo"
	"fieldfuse/core/partition"
	"fieldfuse/mission/model"
	"fieldfuse/profiles"
	"fieldfuse/robotlink"
)

// Phase is how far a mission has got.
type Phase string

// The phases.
const (
	Setup   Phase = "setup"
	Running Phase = "running"
	// Finished means that every robot is home.
	Finished Phase = "finished"
	// Interrupted means that the mission ended with a robot still out.
	Interrupted Phase = "interrupted"
)

// Over reports whether the mission has ended.
func (p Phase) Over() bool { return p == Finished || p == Interrupted }

// Books is the small part of the state, which decisions rest on.
type Books struct {
	// Profile is as the mission began, less the truth. Weights and Robots hold later changes.
	Profile *profiles.Profile
	// Ground is the profile's, with any zones that have been added and patches that have been closed since.
	Ground *profiles.Ground
	// Marks holds the zones and foci that the operator has added. Copies of the books share it.
	Marks []profiles.Mark
	Seed  uint64
	// N and TS are those of the last record.
	N          int
	TS         float64
	Phase      Phase
	Weights    partition.Weights
	Robots     []Robot
	FuseWanted bool
	// Tours is the latest plan, or nil. Premises counts the records that would outdate one.
	Tours    *Tours
	Premises int
	// Briefing is nil but in a silent mission, at the console and on each agent.
	Briefing *Briefing
}

// State is everything that the records so far establish.
type State struct {
	Books
	// The slices below only grow, so a copy of the state may share them.
	Samples []model.Sample
	// Visited holds the places that need no second visit; Blanks, those among them that gave no reading.
	Visited, Blanks []geo.Point
	Tracks          [][]Fix
	Fits            []model.Fit
	Fusion          *model.Fusion
	Log             []Entry
}

// Fix is a point of a track.
type Fix struct {
	TS float64   `json:"t_s"`
	At geo.Point `json:"at"`
}

// Robot is one robot's settings and progress.
type Robot struct {
	profiles.Robot
	Position
	Contact
	// PositionTS is when Position was recorded.
	PositionTS float64
	// StartPct is the battery's level at the start of the sortie.
	StartPct float64
	// MovedTS is when it last came some way, to movedAt. ContactTS is when Contact last changed.
	MovedTS, ContactTS float64
	movedAt            geo.Point
	Pace               Pace
	Rejected           Rejections
	// dwellRejected is true once a bad reading has been counted during the present order.
	dwellRejected bool

	// Order is the last one sent, and Busy says that it has not ended.
	Order   robotlink.Order
	OrderTS float64
	Busy    bool
	// AnsweredID is that of the last order to have ended.
	AnsweredID int
	// LegFrom and LegTo are the ends of its last go-to.
	LegFrom, LegTo geo.Point
	// Underway is true while we have command of a launched robot.
	Underway bool
	// Departed is true once a launch has succeeded. Retake is true while it is to be launched again at once.
	Departed, Retake bool
	// Setbacks counts failed orders and dropped goals since it last got somewhere.
	Setbacks int
	// FailingTS is when its orders for home began to fail, or 0.
	FailingTS float64
	// TriedReturn is true once its autopilot has been left to bring it home.
	TriedReturn bool
	// Avoid holds the goals that it could not get to. Its teammates may.
	Avoid []geo.Point

	// Tour holds the goals that are planned to follow this one.
	Tour []geo.Point
	Goal *Goal
	// Route holds the waypoints still to reach. Arrived is true once they are all behind.
	Route   []geo.Point
	Arrived bool
	// ReachByTS is when a goal at the end of the route counts as out of its reach.
	ReachByTS float64
	Held      bool
	Homing    *TurnHome
	Parked    *Parked

	Outings

	// DueTS is when a robot that has been left to its agent is expected back, or 0.
	DueTS      float64
	HandedOver bool
}

// Rejections counts a robot's rejected readings by reason, latest reason last.
type Rejections []Rejection

// Rejection is the count for one reason.
type Rejection struct {
	Reason string `json:"reason"`
	Count  int    `json:"count"`
}

// Total adds the counts.
func (all Rejections) Total() (total int) {
	for _, rejection := range all {
		total += rejection.Count
	}
	return total
}

// with returns new counts, since copies of the state share the old.
func (all Rejections) with(reason string) (counted Rejections) {
	latest := Rejection{reason, 1}
	for _, rejection := range all {
		if rejection.Reason == reason {
			latest.Count += rejection.Count
		} else {
			counted = append(counted, rejection)
		}
	}
	return append(counted, latest)
}

// NewState returns a mission in setup.
func NewState(profile *profiles.Profile, seed uint64) *State {
	blind := *profile
	blind.Field.Truth = nil
	s := &State{
		Books:  Books{Profile: &blind, Ground: profile.Ground, Seed: seed, Phase: Setup, Weights: profile.Plan.Weights},
		Tracks: make([][]Fix, len(profile.Robots)),
	}
	for _, robot := range profile.Robots {
		s.Robots = append(s.Robots, standing(robot))
	}
	return s
}

// standing returns a robot that has yet to leave its home.
func standing(robot profiles.Robot) Robot {
	return Robot{
		Robot: robot, PositionTS: -1, StartPct: robotlink.Unknown, Outings: Outings{Owed: max(robot.Sorties-1, 0)},
		Position: Position{At: robot.Home, MeterWh: robotlink.Unknown, BatteryPct: robotlink.Unknown},
	}
}

// Copy returns a state to read while this one goes on changing. It costs O(robots).
func (s *State) Copy() *State {
	frozen := *s
	frozen.Robots, frozen.Tracks = slices.Clone(s.Robots), slices.Clone(s.Tracks)
	return &frozen
}

// Find returns the index of a robot, or −1.
func (b *Books) Find(name string) int {
	for i := range b.Robots {
		if b.Robots[i].Name == name {
			return i
		}
	}
	return -1
}

// Launched reports whether the robot has been told to move on this sortie.
func (r *Robot) Launched() bool { return r.Order.ID > r.ordersBefore }

// Working reports whether the robot may yet take samples.
func (r *Robot) Working() bool {
	return r.Parked == nil && r.Homing == nil && r.Pilot == "" && !r.Silent
}

// Waiting reports whether the robot needs a goal.
func (r *Robot) Waiting() bool {
	return r.Working() && !r.Held && r.Goal == nil && !r.Busy && !r.Retake && r.DueTS == 0
}

// Doing reports whether an order of some kind is in progress.
func (r *Robot) Doing(action robotlink.Action) bool { return r.Busy && r.Order.Action == action }

// Base returns the routes to and from a robot's home.
func (b *Books) Base(robot int) (*geo.Base, error) {
	return b.Ground.Base(b.Robots[robot].Robot)
}

// Occupied returns the places that a robot's goal must keep away from: where the other surface
// robots are heading, or else stand.
func (b *Books) Occupied(robot int) (places []geo.Point) {
	for i := range b.Robots {
		switch other := &b.Robots[i]; {
		case i == robot || b.Profile.Area.SeparationM == 0 || other.Kind == profiles.Copter || b.Robots[robot].Kind == profiles.Copter:
		case other.Goal != nil:
			places = append(places, other.Goal.At)
		default:
			places = append(places, other.At)
		}
	}
	return places
}

// AllParked reports whether the mission has done with every robot. One that is to go again is not done with.
func (b *Books) AllParked() bool {
	for i := range b.Robots {
		if b.Robots[i].Parked == nil || b.Robots[i].Owed > 0 {
			return false
		}
	}
	return true
}
