// Package robotlink is a robot as the mission sees it: telemetry in, orders out. Places are in
// local metres, and times are seconds on the caller's clock, which may be virtual.
package robotlink

import "fieldfuse/core/geo"

// Link is one robot. One goroutine calls it, and no call blocks.
type Link interface {
	// Poll takes in what has arrived, sends what is due, and says how things stand. Heartbeats go
	// out only from here, so they stop if the mission hangs.
	Poll(nowS float64) Telemetry
	// Send starts an order and abandons the one before.
	Send(nowS float64, order Order)
	// Remedy does what a check has offered. The check shows how it goes.
	Remedy(nowS float64, remedy Remedy)
}

// Rejoiner is a Link that must be told when it takes over from one that was cut off.
type Rejoiner interface {
	// Rejoin comes before the first poll, with the last order and whether someone else had the robot.
	Rejoin(nowS float64, last Order, piloted bool)
}

// Action is what an order asks for.
type Action string

// The actions.
const (
	// Launch takes command, arms and, for a copter, takes off. It ends with the robot standing still.
	Launch Action = "launch"
	// GoTo travels one straight leg.
	GoTo Action = "goto"
	// Measure stays for the dwell and yields one reading.
	Measure Action = "measure"
	// Hold stops and keeps station. It is done once the robot has stopped.
	Hold Action = "hold"
	// Park lands a copter, stops and disarms a rover, and leaves a boat keeping station.
	Park Action = "park"
	// Stow disarms a parked boat. Once our heartbeat stops, its failsafe would drive it off.
	Stow Action = "stow"
	// Swap readies a robot that is home for a new battery. A boat is disarmed, the link lets go of the
	// robot, and its checks run afresh until the next order.
	Swap Action = "swap"
	// Return is the autopilot's own straight way home. To an agent, it is a recall.
	Return Action = "return"
	// CarryOn, to an agent, ends a hold or a recall. Only Launch takes a robot back from a pilot.
	CarryOn Action = "carry_on"
)

// Order is one thing for a robot to do.
type Order struct {
	// ID rises with each order to the robot, from 1.
	ID     int       `json:"id"`
	Action Action    `json:"action"`
	To     geo.Point `json:"to,omitzero"`
	// Passing says that To is only a corner, which need not be reached exactly.
	Passing bool `json:"passing,omitempty"`
	// Urgent orders go ahead of everything else on the port.
	Urgent bool `json:"urgent,omitempty"`
}

// Outcome is how an order ended.
type Outcome struct {
	OrderID int `json:"order_id"`
	// Problem is empty if the order was carried out.
	Problem string `json:"problem,omitempty"`
}

// Reading is one measurement.
type Reading struct {
	At    geo.Point `json:"at"`
	Value float64   `json:"value"`
	// Rejected, if set, is why the reading stays out of the map.
	Rejected string `json:"rejected,omitempty"`
	// Passing is false only for the one reading that ends a Measure order.
	Passing bool `json:"passing,omitempty"`
}

// Unknown stands for a battery figure that the robot does not report.
const Unknown = -1

// Control says who has command of a robot that we had launched.
type Control string

// Who may have command.
const (
	Ours Control = ""
	// Pilot is anyone who changes the mode. Only the operator hands the robot back.
	Pilot Control = "pilot"
	// Restarted is a robot that has rebooted or disarmed. It too waits for the operator.
	Restarted Control = "restarted"
	// Failsafe is a battery or fence failsafe or a landing, which nobody may interrupt from here.
	Failsafe Control = "failsafe"
	// Released is a link-loss failsafe that is over. The robot may be taken back.
	Released Control = "released"
)

// Telemetry is how things stand with a robot.
type Telemetry struct {
	// Checks are the link's part of preflight, until the first order and after a Swap.
	Checks []Check
	// Trouble, if set, is why the robot cannot be commanded just now.
	Trouble string
	// SilenceS is the age of the autopilot's last heartbeat.
	SilenceS float64
	LossPct  float64
	// Fixed is true once At is known, and FixAgeS is how old that is.
	Fixed   bool
	FixAgeS float64
	At      geo.Point
	Armed   bool
	// MeterWh is the robot's own count of energy used. It restarts if the robot does.
	MeterWh    float64
	BatteryPct float64
	// UptimeS is how long ago the robot was switched on, or 0 if that is not known.
	UptimeS float64
	Control Control
	// Why explains a Control that is not Ours.
	Why string
	// OrderID is that of the latest order to have been sent, and Outcome that of the latest to have ended.
	OrderID int
	Outcome Outcome
	// Agent is zero but in a silent mission.
	Agent Agent

	// The rest is what is new since the last poll. Lowest is the lowest good reading, sample or not.
	Readings []Reading
	Lowest   *Reading
	Notices  []string
}

// Agent is what a robot's own agent last said.
type Agent struct {
	Started bool
	Doing   string
	Spent   Spent
}

// Spent is how much of each resource a robot has used.
type Spent struct{ S, M, Samples, Wh float64 }

// Forget clears what is new, once it has been dealt with.
func (t *Telemetry) Forget() { t.Readings, t.Lowest, t.Notices = nil, nil, nil }

// SilentAfterS without a heartbeat, a link counts as lost.
const SilentAfterS = 4

// Spec is what a link must know about its robot.
type Spec struct {
	Frame    geo.Frame
	SpeedMps float64
	// AltitudeM is the height above home to fly at, or 0 for a surface robot.
	AltitudeM float64
	// NearM is how close to a place the robot can be counted on to stop; PassM, how close it must
	// come to a corner.
	NearM, PassM float64
	Sensing      Sensing
}

// Sensing says how a robot's readings become samples.
type Sensing struct {
	// A value is the raw reading times Scale, plus Offset. It is valid from Min to Max.
	Scale, Offset, Min, Max float64
	// DelayS is how long after it was measured a reading is sent.
	DelayS float64
	// A robot stops for DwellS, unless it samples on the move, EveryM apart.
	DwellS, EveryM float64
	// Noiseless is true for a sensor that may rightly repeat a value for ever.
	Noiseless bool
}

// The vertical speeds that budgets count on: ArduCopter's defaults for WPNAV_SPEED_UP,
// WPNAV_SPEED_DN and, below LAND_ALT_LOW, LAND_SPEED. PX4's differ little.
const (
	ClimbMps   = 2.5
	DescentMps = 1.5
	LandingMps = 0.5
	LandingM   = 10
)

// ClimbS returns the time to take off to a height.
func ClimbS(altitudeM float64) float64 { return altitudeM / ClimbMps }

// DescentS returns the time to land from a height.
func DescentS(altitudeM float64) float64 {
	return min(altitudeM, LandingM)/LandingMps + max(altitudeM-LandingM, 0)/DescentMps
}
