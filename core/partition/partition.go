// Package partition shares an area between unlike robots by what each place costs them. Equation
// numbers are those of Shi, Wang, Zheng, Zhang, Yi, Luo and Sycara, "Adaptive Informative Sampling
// with Environment Partitioning for Heterogeneous Multi-Robot Systems", 2020.
package partition

import (
	"math"

	"fieldfuse/core/geo"
)

// Primitives describe one robot. A smaller value means a more able robot.
type Primitives struct {
	// Speed and Battery, from −1 to 1, scale a cost that depends on distance. A negative value
	// makes near places the dear ones.
	Speed   float64 `json:"speed"`
	Battery float64 `json:"battery"`
	// Traverse, from 0 to 1, is the cost of ground that the robot cannot reach.
	Traverse float64 `json:"traverse"`
	// Named follows the order of Weights.Named. Copies share it, so clone it before a change.
	Named []Primitive `json:"named,omitempty"`
	// WorkingRange is that of its sensor, for BySensor costs.
	WorkingRange *Interval `json:"working_range,omitempty"`
}

// Weights say how much each cost counts, for the whole team.
type Weights struct {
	Distance float64 `json:"distance"`
	Speed    float64 `json:"speed"`
	Battery  float64 `json:"battery"`
	Traverse float64 `json:"traverse"`
	// Named holds the user's own costs. Copies share it, so clone it before a change.
	Named []Dimension `json:"named,omitempty"`
}

// PaperWeights are those of the paper's experiments.
var PaperWeights = Weights{Distance: 1, Speed: 2, Battery: 1.5, Traverse: 1e6}

// Member is a robot that takes part.
type Member struct {
	Primitives Primitives
	At         geo.Point
}

// Nobody owns a place when there are no members.
const Nobody = -1

// Partition assigns places to members.
type Partition struct {
	Weights Weights
	// SizeM divides every distance. In metres, tanh would be 1 for all robots a few steps out.
	SizeM   float64
	Members []Member
	Terrain Terrain
}

// Reach says how far a member must travel to a place, and whether it can get there at all.
type Reach func(member int) (distanceM float64, possible bool)

// Cost is the weighted sum in equation 9.
func (p Partition) Cost(primitives Primitives, place geo.Point, distanceM float64, possible bool) float64 {
	distance := distanceM / p.SizeM
	cost := p.Weights.Distance*distanceCost(1, distance) +
		p.Weights.Speed*distanceCost(primitives.Speed, distance) +
		p.Weights.Battery*distanceCost(primitives.Battery, distance) +
		p.namedCost(primitives, place, distance)
	if !possible {
		cost += p.Weights.Traverse * primitives.Traverse // equation 8
	}
	return cost
}

// distanceCost is equation 7.
func distanceCost(primitive, distance float64) float64 {
	if primitive < 0 {
		return math.Tanh(primitive*distance) + 1
	}
	return math.Tanh(primitive * distance)
}

// Owner returns the member to whom a place costs least. Members that tie, as like robots at one
// home do, take turns by direction, so each gets a wedge.
func (p Partition) Owner(place geo.Point, reach Reach) int {
	var buffer [8]int
	tied, least := buffer[:0], math.Inf(1)
	for i, member := range p.Members {
		distanceM, possible := reach(i)
		switch cost := p.Cost(member.Primitives, place, distanceM, possible); {
		case cost < least-1e-12:
			tied, least = append(tied[:0], i), cost
		case cost <= least+1e-12:
			tied = append(tied, i)
		}
	}
	if len(tied) == 0 {
		return Nobody
	}
	// Homes tend to be at an edge, where only half the compass is in the area. Going round the
	// team twice gives each member its share of any half.
	turns := (place.Sub(p.Members[tied[0]].At).Angle() + math.Pi) / math.Pi
	return tied[int(turns*float64(len(tied)))%len(tied)]
}
