package mission

import (
	"fieldfuse/core/geo"
	"fieldfuse/core/partition"
	"fieldfuse/profiles"
)

// Briefing is all that the robots of a silent mission ever know of each other. It is fixed at launch.
type Briefing struct {
	Weights partition.Weights `json:"weights"`
	Team    []Mate            `json:"team"`
	// Marks holds the zones and foci that were added in setup.
	Marks []profiles.Mark `json:"marks,omitempty"`
}

// Mate is one robot's part in a briefing.
type Mate struct {
	Name       string               `json:"name"`
	Kind       profiles.Kind        `json:"kind"`
	Budget     profiles.Amounts     `json:"budget"`
	Primitives partition.Primitives `json:"primitives"`
	// Plan holds the places that it is to sample first.
	Plan []geo.Point `json:"plan,omitempty"`
}
