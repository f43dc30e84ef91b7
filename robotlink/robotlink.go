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
}

// Action is what an order asks for.
type Action string

// The actions.
const (
	// Launch takes command, arms and, for a copter, takes off.
	Launch Action = "launch"
	// GoTo travels one straight leg.
	GoTo Action = "goto"
	// Measure stays for the dwell and yields one reading.
	Measure Action = "measure"
	// Hold stops and keeps station. It is done once the robot has stopped.
	Hold Action = "hold"
	// Park lands or stops, and disarms.
	Park Action = "park"
)

// Order is one thing for a robot to do.
type Order struct {
	// ID rises with each order to the robot, from 1.
	ID     int       `json:"id"`
	Action Action    `json:"action"`
	To     geo.Point `json:"to,omitzero"`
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
}

// Unknown stands for a battery figure that the robot does not report.
const Unknown = -1

// Telemetry is how things stand with a robot.
type Telemetry struct {
	// NotReady, if set, is why the robot cannot start.
	NotReady string
	// SilenceS is the age of the autopilot's last heartbeat.
	SilenceS float64
	LossPct  float64
	// Fixed is true once At is known.
	Fixed bool
	At    geo.Point
	// MeterWh is the robot's own count of energy used. It restarts if the robot does.
	MeterWh    float64
	BatteryPct float64
	// Pilot, if set, is the mode that someone else has put the robot in.
	Pilot string
	// Outcome is that of the latest order to have ended.
	Outcome Outcome

	// Readings and Notices hold what is new since the last poll.
	Readings []Reading
	Notices  []string
}

// Spec is what a link must know about its robot.
type Spec struct {
	Frame    geo.Frame
	SpeedMps float64
	DwellS   float64
	// AltitudeM is the height above home to fly at, or 0 for a surface robot.
	AltitudeM float64
}

// The vertical speeds that budgets count on: ArduCopter's defaults for WPNAV_SPEED_UP,
// WPNAV_SPEED_DN and, below LAND_ALT_LOW, LAND_SPEED.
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
