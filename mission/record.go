package mission

import (
	"fieldfuse/core/geo"
	"fieldfuse/mission/model"
	"fieldfuse/profiles"
	"fieldfuse/robotlink"
)

// Record is one fact. Exactly one of its pointers is set. Records are the journal's lines, so
// their JSON is part of the mission format.
type Record struct {
	// N counts records from 1.
	N int `json:"n"`
	// TS is seconds since the start.
	TS float64 `json:"t_s"`
	// Robot is empty in a record about the whole mission.
	Robot string `json:"robot,omitempty"`

	Command  *Command           `json:"command,omitempty"`
	Home     *geo.Point         `json:"home,omitempty"`
	Position *Position          `json:"position,omitempty"`
	Sample   *robotlink.Reading `json:"sample,omitempty"`
	Goal     *Goal              `json:"goal,omitempty"`
	Reached  *Reached           `json:"reached,omitempty"`
	Closed   *Closed            `json:"closed,omitempty"`
	Dropped  *Dropped           `json:"dropped,omitempty"`
	Route    *Route             `json:"route,omitempty"`
	Order    *robotlink.Order   `json:"order,omitempty"`
	Outcome  *robotlink.Outcome `json:"outcome,omitempty"`
	TurnHome *TurnHome          `json:"turn_home,omitempty"`
	Contact  *Contact           `json:"contact,omitempty"`
	Parked   *Parked            `json:"parked,omitempty"`
	Sortie   *Turnaround        `json:"sortie,omitempty"`
	Tours    *Tours             `json:"tours,omitempty"`
	Briefing *Briefing          `json:"briefing,omitempty"`
	HandOver *HandOver          `json:"hand_over,omitempty"`
	Fit      *model.Fit         `json:"fit,omitempty"`
	Fusion   *model.Fusion      `json:"fusion,omitempty"`
	Note     *Note              `json:"note,omitempty"`
	End      *End               `json:"end,omitempty"`
}

// Verb is what an operator asks for.
type Verb string

// The verbs.
const (
	Start  Verb = "start"
	Hold   Verb = "hold"
	Resume Verb = "resume"
	Recall Verb = "recall"
	Set    Verb = "set"
	Fuse   Verb = "fuse"
	// Mark adds a zone or a focus, and Unmark removes the last one added.
	Mark   Verb = "mark"
	Unmark Verb = "unmark"
	// Send gives one robot its next goal.
	Send Verb = "send"
	// Reroute is the engine's own: it stops a robot whose errand a new zone has changed.
	Reroute Verb = "reroute"
	// Sortie takes one robot a step towards going out again with a new battery: see [SortieStep].
	Sortie Verb = "sortie"
	// Abandon holds the robots where they are and ends the mission.
	Abandon Verb = "abandon"
)

// Command is an operator's order.
type Command struct {
	Verb Verb `json:"verb"`
	// Setting and Value go with Set. A budget of 0 removes that limit.
	Setting profiles.Setting `json:"setting,omitempty"`
	Value   float64          `json:"value,omitempty"`
	// Derived marks a Set that follows from another, rather than the operator's own.
	Derived bool `json:"derived,omitempty"`
	// Mark goes with Mark, and To with Send.
	Mark *profiles.Mark `json:"mark,omitempty"`
	To   *geo.Point     `json:"to,omitempty"`
	// Step may go with Sortie, which is then refused if another step has become the next.
	Step SortieStep `json:"step,omitempty"`
	// WithoutUnready lets Start leave out the robots that fail preflight.
	WithoutUnready bool `json:"without_unready,omitempty"`
}

// Position is where a robot is and what it has spent.
type Position struct {
	At   geo.Point        `json:"at"`
	Used profiles.Amounts `json:"used"`
	// Stale is true if the place is only the last one heard, a while ago.
	Stale bool `json:"stale,omitempty"`
	// MeterWh and BatteryPct are the robot's own figures, or robotlink.Unknown.
	MeterWh    float64 `json:"meter_wh"`
	BatteryPct float64 `json:"battery_pct"`
	LossPct    float64 `json:"loss_pct,omitempty"`
}

// Goal is a place to sample, which the engine has found affordable.
type Goal struct {
	At     geo.Point `json:"at"`
	Reason string    `json:"reason"`
	// Back is the trip from there to home.
	Back geo.Trip `json:"back"`
}

// Reached says that a robot which samples on the move has come to its goal.
type Reached struct{}

// Closed says that a patch of water is too shallow for boats.
type Closed struct {
	Centre  geo.Point `json:"centre"`
	RadiusM float64   `json:"radius_m"`
	DepthM  float64   `json:"depth_m"`
}

// Dropped says that a goal, or a proposal for one, was given up.
type Dropped struct {
	Reason string `json:"reason"`
	// At, if set, is a place not to propose to this robot again.
	At *geo.Point `json:"at,omitempty"`
}

// Route is the waypoints to a robot's goal or home.
type Route struct {
	Waypoints []geo.Point `json:"waypoints"`
}

// Cause is why a robot turned home.
type Cause string

// The causes.
const (
	Spent      Cause = "spent"
	Recalled   Cause = "recalled"
	LowBattery Cause = "low_battery"
	Faulty     Cause = "faulty"
)

// TurnHome ends a robot's work, and any hold.
type TurnHome struct {
	Cause  Cause  `json:"cause"`
	Reason string `json:"reason"`
}

// Contact says whether a robot is heard, and whether someone else has command of it.
type Contact struct {
	// Silent is true while it cannot be commanded, and Trouble says why.
	Silent  bool   `json:"silent,omitempty"`
	Trouble string `json:"trouble,omitempty"`
	// Overdue is true for a robot of a silent mission that is unheard past its expected return.
	Overdue bool `json:"overdue,omitempty"`
	// Pilot, while it is not ours, says what it is doing, and Control who has it.
	Pilot   string            `json:"pilot,omitempty"`
	Control robotlink.Control `json:"control,omitempty"`
}

// Parked says that the mission has done with a robot.
type Parked struct {
	// Away is true if the robot was left somewhere other than home.
	Away   bool   `json:"away,omitempty"`
	Reason string `json:"reason"`
}

// Level is how much a line of the log matters.
type Level string

// The levels.
const (
	Detail  Level = "detail"
	Notice  Level = "notice"
	Warning Level = "warning"
)

// Note is something for the operator to know.
type Note struct {
	Level Level  `json:"level"`
	Text  string `json:"text"`
}

// End closes a mission.
type End struct {
	Phase Phase `json:"state"`
}
