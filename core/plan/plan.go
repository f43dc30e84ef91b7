// Package plan chooses where a robot samples next. A planner sees samples and costs, never the
// truth, and only proposes: the mission's engine enforces budgets and zones.
package plan

import (
	"fmt"
	"maps"
	"slices"

	"fieldfuse/core/geo"
	"fieldfuse/core/gp"
	"fieldfuse/core/partition"
)

// Planner picks one robot's next site.
type Planner interface {
	// Next returns the site and the reason for it. It fails when the robot has no open site.
	Next(s *Situation, robot int) (Choice, bool)
}

// Settings tune the planners.
type Settings struct {
	// Alpha, from 0 to 1, is how much RC-DAS values information against distance.
	Alpha float64 `json:"alpha"`
	// AlphaFromBudget makes α the share of its budget that the robot has left.
	AlphaFromBudget bool `json:"alpha_from_budget,omitempty"`
	// RadiusM, if set, limits a robot to the sites that near, for as long as there are any.
	RadiusM float64 `json:"radius_m,omitempty"`
	// Beta is how much UCB values uncertainty against a high reading.
	Beta float64 `json:"beta"`
}

var planners = map[string]func(Settings) Planner{}

// register gives a planner its name in profiles. Each planner's file calls it from init.
func register(name string, build func(Settings) Planner) { planners[name] = build }

// Names lists the planners.
func Names() []string { return slices.Sorted(maps.Keys(planners)) }

// New returns the planner with one of Names.
func New(name string, settings Settings) Planner {
	if settings.RadiusM > 0 {
		return nearby{planners[name](settings), settings.RadiusM}
	}
	return planners[name](settings)
}

// Choice is a planner's answer.
type Choice struct {
	Site   int
	Reason string
}

// Situation is what a planner knows.
type Situation struct {
	// Sites are the candidate places: a bounded lattice, or the stations.
	Sites []geo.Point
	// SizeM is the size of the area.
	SizeM   float64
	Weights partition.Weights
	Terrain partition.Terrain
	Robots  []Robot
	Beliefs Beliefs
	// Luck is a number from 0 to 1 that the mission's seed fixes, for choices that nothing else decides.
	Luck float64
}

// Robot is one member of the team.
type Robot struct {
	Primitives partition.Primitives
	// At is where the robot will next be free: its goal if it has one, else where it stands.
	At geo.Point
	// Working is false for a robot that will take no more samples.
	Working bool
	// Started is true once the robot has been given a goal.
	Started bool
	// BudgetLeft is the share of its tightest budget that it has not spent.
	BudgetLeft float64
	// TravelM is the length of the route from At to each site, or +Inf where there is none.
	TravelM []float64
	// Open says which sites nobody has visited or is heading for, and this robot could sample and
	// still get home.
	Open []bool
	// Cell, if set, fixes its sites for good, in place of the partition of the moment.
	Cell []bool
}

// Beliefs predict the field at the sites. Places where a sample is on its way, or was tried and
// gave no reading, count as seen.
type Beliefs interface {
	// Own is what one robot's expert believes.
	Own(robot int) Belief
	// Pooled is what all the samples together show.
	Pooled() Belief
}

// Belief is a prediction at the sites, in standard deviations of the samples about their mean, so
// that planners' settings have no unit.
type Belief struct {
	gp.Prediction
	NoiseVar float64
}

// best returns the site with the highest score among those that are allowed.
func best(allowed []bool, score func(site int) float64) (site int, ok bool) {
	var highest float64
	for candidate, isAllowed := range allowed {
		if !isAllowed {
			continue
		}
		if value := score(candidate); !ok || value > highest {
			site, highest, ok = candidate, value, true
		}
	}
	return site, ok
}

// distanceText writes a distance for a reason.
func distanceText(metres float64) string {
	if metres >= 10_000 {
		return fmt.Sprintf("%.0f km", metres/1000)
	}
	return fmt.Sprintf("%.0f m", metres)
}
