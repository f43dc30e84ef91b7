package partition

import (
	"slices"

	"fieldfuse/core/geo"
)

// Type says what the cost of a named primitive depends on.
type Type string

// The types. ByZone and BySensor are the paper's topography costs.
const (
	// ByDistance is equation 7.
	ByDistance Type = "distance"
	// ByZone costs the primitive inside some zones.
	ByZone Type = "zone"
	// BySensor costs it where the field is predicted to be outside the robot's working range (equation 8).
	BySensor Type = "sensor"
)

// Types lists every type.
var Types = []Type{ByDistance, ByZone, BySensor}

// Dimension is a cost that the user has named, with its weight.
type Dimension struct {
	Name string `json:"name"`
	Type Type   `json:"type"`
	// Zones names those of a ByZone cost.
	Zones  []string `json:"zones,omitempty"`
	Weight float64  `json:"weight"`
}

// Primitive is one robot's value in a Dimension.
type Primitive struct {
	Name  string  `json:"name"`
	Value float64 `json:"value"`
}

// Interval is the values from Min to Max.
type Interval struct {
	Min float64 `json:"min"`
	Max float64 `json:"max"`
}

// Terrain answers for the topography costs. One whose function is nil costs nothing.
type Terrain struct {
	InZones func(zones []string, place geo.Point) bool
	Predict func(place geo.Point) float64
}

// Dimension returns the named cost, or nil.
func (w Weights) Dimension(name string) *Dimension {
	if i := slices.IndexFunc(w.Named, func(d Dimension) bool { return d.Name == name }); i >= 0 {
		return &w.Named[i]
	}
	return nil
}

// Uses reports whether any named cost is of a type.
func (w Weights) Uses(t Type) bool {
	return slices.ContainsFunc(w.Named, func(d Dimension) bool { return d.Type == t })
}

func (p Partition) namedCost(primitives Primitives, place geo.Point, distance float64) (cost float64) {
	for i, own := range primitives.Named[:min(len(primitives.Named), len(p.Weights.Named))] {
		switch dimension := &p.Weights.Named[i]; {
		case dimension.Type == ByDistance:
			cost += dimension.Weight * distanceCost(own.Value, distance)
		case dimension.Type == ByZone && p.Terrain.InZones != nil && p.Terrain.InZones(dimension.Zones, place),
			dimension.Type == BySensor && p.outOfRange(primitives.WorkingRange, place):
			cost += dimension.Weight * own.Value
		}
	}
	return cost
}

func (p Partition) outOfRange(working *Interval, place geo.Point) bool {
	if working == nil || p.Terrain.Predict == nil {
		return false
	}
	predicted := p.Terrain.Predict(place)
	return predicted < working.Min || predicted > working.Max
}
