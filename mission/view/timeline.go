package view

import (
	"time"

	"fieldfuse/core/geo"
	"fieldfuse/mission"
)

// The controls that only a replay takes.
const (
	// StepSample pauses after the next sample or, if Order.Value is below 0, takes the last one back.
	StepSample Control = "step"
	// JumpToEvent pauses at the next event or, if Order.Value is below 0, at the one before.
	JumpToEvent Control = "event"
	// Refit pauses, and fuses the samples so far afresh. With an Order.Value above 0 a mixture competes too.
	Refit Control = "refit"
)

// Timeline is what a replay knows beyond the present moment. Its texts are safe to print.
type Timeline struct {
	// StartedAt is zero for logs without dates. Origin says what recorded the mission, and how.
	StartedAt time.Time
	Origin    string
	// Events is thinned to what a screen can show, and keeps the gravest.
	Events []mission.Entry
	// Latest holds the events of the last moment that had any, and Next is the first still to come, or nil.
	Latest []mission.Entry
	Next   *mission.Entry
	// Sample is the last one taken, or nil.
	Sample *Taken
	// Decisions holds each robot's latest, oldest first.
	Decisions [][]Decision
	// Skipped says what could not be read, and Problem why a Refit failed.
	Skipped, Problem string
}

// Taken is a sample.
type Taken struct {
	Robot int
	Value float64
}

// Decision is why a robot took a goal, gave one up or turned home.
type Decision struct {
	mission.Entry
	// Goal is nil unless it took one.
	Goal *geo.Point
}
