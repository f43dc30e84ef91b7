// Package profiles reads what describes a mission: the TOML profile, and the areas, grids and
// tables that it names. It hands on one checked [Profile], in local metres.
package profiles

import (
	"math"
	"slices"

	"fieldfuse/core/geo"
	"fieldfuse/core/gp"
	"fieldfuse/core/partition"
	"fieldfuse/core/plan"
)

// Profile is a mission's description with every default filled in and every file read. It is
// stored whole in the journal, so its JSON is part of the mission format.
type Profile struct {
	Name   string    `json:"name"`
	Frame  geo.Frame `json:"frame"`
	Area   Area      `json:"area"`
	Field  Field     `json:"field"`
	Plan   Plan      `json:"plan"`
	Kernel gp.Kernel `json:"kernel"`
	Safety Safety    `json:"safety"`
	Sim    Sim       `json:"sim"`
	Robots []Robot   `json:"robots"`

	// Ground answers questions about the area.
	Ground *Ground `json:"-"`
	// Source is what the profile was loaded from. A profile from a journal has none.
	Source *Source `json:"-"`
}

// Area is where to map.
type Area struct {
	// Outlines overlap to give the area; each is a union of polygons. Stations need none.
	Outlines [][]geo.Polygon `json:"outlines,omitempty"`
	// Stations, if any, are the only places to sample and predict at.
	Stations []geo.Point `json:"stations,omitempty"`
	Zones    []Zone      `json:"zones,omitempty"`
	Bounds   geo.Bounds  `json:"bounds"`
	CellM    float64     `json:"cell_m"`
	MarginM  float64     `json:"margin_m"`
}

// Zone is ground that some kinds of robot stay out of.
type Zone struct {
	Name     string        `json:"name"`
	Polygons []geo.Polygon `json:"polygons"`
	Blocks   []Kind        `json:"blocks"`
}

// Field is the quantity to map.
type Field struct {
	Name string `json:"name"`
	Unit string `json:"unit"`
	// Truth is for simulated sensors and for scoring. No planner is given it.
	Truth *Truth `json:"truth,omitempty"`
}

// Plan chooses and tunes the planner.
type Plan struct {
	Planner string `json:"planner"`
	plan.Settings
	Weights partition.Weights `json:"weights"`
}

// Safety holds the limits that apply whatever the budgets say.
type Safety struct {
	LowBatteryPct float64 `json:"low_battery_pct"`
}

// Sim describes the simulation.
type Sim struct {
	// Ideal robots go from goal to goal with no radio and no autopilot.
	Ideal bool `json:"ideal"`
}

// Kind is a kind of robot.
type Kind string

// The kinds of robot.
const (
	Rover  Kind = "rover"
	Boat   Kind = "boat"
	Copter Kind = "copter"
)

// Kinds lists every kind. The first is the default.
var Kinds = []Kind{Rover, Boat, Copter}

// SimLink is the link of a robot that is simulated in memory.
const SimLink = "sim"

// Robot is one member of the team.
type Robot struct {
	Name   string    `json:"name"`
	Kind   Kind      `json:"kind"`
	Link   string    `json:"link"`
	SysID  uint8     `json:"sysid"`
	Sensor string    `json:"sensor"`
	Home   geo.Point `json:"home"`
	// HomeAtLaunch makes home wherever the robot stands at the start. Home is then only where a
	// simulator puts it.
	HomeAtLaunch bool    `json:"home_at_launch,omitempty"`
	SpeedMps     float64 `json:"speed_mps"`
	DwellS       float64 `json:"dwell_s"`
	AltitudeM    float64 `json:"altitude_m,omitempty"`
	PowerW       float64 `json:"power_w"`
	// NoiseSD and BatteryWh describe a simulated robot. A BatteryWh of 0 never runs down.
	NoiseSD   float64 `json:"noise_sd"`
	BatteryWh float64 `json:"battery_wh,omitempty"`
	// Budget holds 0 for a resource with no limit.
	Budget     Amounts              `json:"budget"`
	ReservePct float64              `json:"reserve_pct"`
	Primitives partition.Primitives `json:"primitives"`
}

// Simulated reports whether the robot is simulated in memory. Every other link is treated as real.
func (r Robot) Simulated() bool { return r.Link == SimLink }

// Usable returns the budget less the reserve, with +Inf where there is no limit.
func (r Robot) Usable() Amounts {
	usable := r.Budget
	for _, budget := range Budgets {
		switch amount := usable.Of(budget); {
		case *amount == 0:
			*amount = math.Inf(1)
		case budget != BudgetSamples:
			*amount *= 1 - r.ReservePct/100
		}
	}
	return usable
}

// LifeS estimates how long the robot can work, by its tightest budget of time, distance or energy.
func (r Robot) LifeS() float64 {
	usable := r.Usable()
	return min(usable.S, usable.M/r.SpeedMps, usable.Wh*3600/r.PowerW)
}

// Simulated reports whether every robot is.
func (p *Profile) Simulated() bool {
	return !slices.ContainsFunc(p.Robots, func(r Robot) bool { return !r.Simulated() })
}

// RobotNames returns the names, in the team's order.
func (p *Profile) RobotNames() []string {
	names := make([]string, len(p.Robots))
	for i, r := range p.Robots {
		names[i] = r.Name
	}
	return names
}

// MapPoints returns the places of the map: the stations, or the cell centres in the area.
func (p *Profile) MapPoints() []geo.Point {
	if len(p.Area.Stations) > 0 {
		return p.Area.Stations
	}
	return geo.GridOver(p.Area.Bounds, p.Area.CellM).Centres(p.Ground.Contains)
}
