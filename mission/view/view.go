// Package view is all that a console knows of a mission: three calls, with plain data. It works
// the same on a live mission and on a replay.
package view

import (
	"fieldfuse/core/fusion"
	"fieldfuse/core/geo"
	"fieldfuse/mission"
	"fieldfuse/mission/planning"
	"fieldfuse/robotlink"
)

// Mission is what a console talks to. Calls may come from any goroutine.
type Mission interface {
	// Snapshot is small and quick: no grids and no history.
	Snapshot() Snapshot
	// Query may take as long as a map does, but never delays the mission.
	Query(Query) (Picture, error)
	// Order returns why it was refused, if it was.
	Order(Order) error
}

// Control is an order about the clock or the files, rather than the robots.
type Control string

// The controls.
const (
	Pause Control = "pause"
	Play  Control = "play"
	// SetSpeed sets the clock to Order.Value times real time; MaxSpeed is allowed.
	SetSpeed Control = "speed"
	// Seek moves a replay to Order.Value seconds.
	Seek Control = "seek"
	// SaveProfile writes the profile, with its changes, to Order.Path.
	SaveProfile Control = "save"
	// SaveRoutes writes each robot's route for QGroundControl, to the folder or file Order.Path.
	SaveRoutes Control = "routes"
	// Remedy does Order.Remedy, during setup, to each robot whose preflight offers it.
	Remedy Control = "remedy"
	// Finish ends the mission as soon as every robot can be brought home.
	Finish Control = "finish"
	// Detach says that this console is leaving on purpose, and the mission is to go on.
	Detach Control = "detach"
)

// Order is an instruction to the engine or, if Control is set, a control.
type Order struct {
	mission.Instruction
	Control Control
	Path    string
	Remedy  robotlink.Remedy
}

// Kind is what a layer shows.
type Kind string

// The kinds of layer.
const (
	Mean        Kind = "mean"
	Uncertainty Kind = "uncertainty"
	// Own is one robot's own map.
	Own Kind = "own"
	// Partition holds, for each place, the index of the robot whose cell it is.
	Partition Kind = "partition"
	// Weight is one robot's share in FuDGE.
	Weight Kind = "weight"
	Truth  Kind = "truth"
	// Error is the fused mean less the truth.
	Error Kind = "error"
	// Expected is the sd that the tours will leave, as a share of the field's.
	Expected Kind = "expected"
)

// Layer names a map.
type Layer struct {
	Kind Kind
	// Method is for Mean, Uncertainty and Error; Robot is for Own and Weight.
	Method fusion.Method
	Robot  int
}

// Query asks for layers over a viewport.
type Query struct {
	// Pixels sets the viewport and the resolution.
	Pixels geo.Grid
	Layers []Layer
	// Method is the one whose errors over time are wanted.
	Method fusion.Method
	// Probe, if set, is a place to read off, by the first layer's robot or else by Method.
	Probe *geo.Point
	// Score asks for every method's error against the truth.
	Score bool
	// Outlook asks, in setup, for that alone. It plans the mission several times, beside other queries.
	Outlook bool
}

// Ground says what a pixel is.
type Ground uint8

// The kinds of ground.
const (
	Outside Ground = iota
	Open
	Zone
)

// Picture answers a query. Pixels are numbered as in geo.Grid, from the south-west.
type Picture struct {
	Query  Query
	Ground []Ground
	// Planes holds each layer's value at each pixel, or NaN.
	Planes [][]float64
	// Tracks holds each robot's track, thinned to the resolution.
	Tracks   [][]geo.Point
	Samples  [][]geo.Point
	Stations []geo.Point
	// Tours holds the route that each robot has yet to take, and Foci the outlines of what counts for more.
	Tours, Foci [][]geo.Point
	Outlook     []planning.Prospect
	// ExpectedSD is, in setup, the Expected layer's root mean square over the whole map.
	ExpectedSD float64
	Probe      *Reading
	// Errors is the map's error after each of a rising number of samples: against the truth if
	// there is one, else cross-validated.
	Errors []ErrorAt
	// TruthRMSE answers Query.Score, in a simulation.
	TruthRMSE map[fusion.Method]float64
}

// Reading is the map at one place.
type Reading struct{ Mean, SD float64 }

// ErrorAt is the map's error at one time.
type ErrorAt struct{ TS, RMSE float64 }
