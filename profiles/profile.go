// Package profiles reads what describes a mission: the TOML profile, and the areas, grids and
// tables that it names. It hands on one checked [Profile], in local metres.
package profiles

import (
	"cmp"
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
	// Expect holds the medians of the priors, where the user has given them.
	Expect gp.Expectation `json:"expect,omitzero"`
	// NoPriors fits by plain maximum likelihood.
	NoPriors bool    `json:"no_priors,omitempty"`
	Safety   Safety  `json:"safety"`
	Sim      Sim     `json:"sim"`
	Station  Station `json:"station"`
	Robots   []Robot `json:"robots"`
	// Components, if above 0, makes a mixture of that many GPs the live model.
	Components int `json:"components,omitempty"`
	// Earlier holds samples from before the mission.
	Earlier []gp.Sample `json:"earlier,omitempty"`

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
	Foci     []Focus     `json:"foci,omitempty"`
	Bounds   geo.Bounds  `json:"bounds"`
	CellM    float64     `json:"cell_m"`
	MarginM  float64     `json:"margin_m"`
	// SeparationM is how far apart surface robots' goals are kept.
	SeparationM float64 `json:"separation_m"`
}

// Zone is ground that some kinds of robot stay out of, or that a primitive makes dear.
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
	// Generated is true if the truth was made up because the profile has none.
	Generated bool `json:"generated,omitempty"`
}

// Plan chooses and tunes the planner.
type Plan struct {
	Planner string `json:"planner"`
	// Objective is what tours are planned for. Threshold goes with Contour.
	Objective Objective `json:"objective,omitempty"`
	Threshold float64   `json:"threshold,omitempty"`
	// Silent leaves each robot to its own agent from launch until it is back.
	Silent bool `json:"silent,omitempty"`
	plan.Settings
	Weights partition.Weights `json:"weights"`
	// InitialSamples is how many of the team's first goals are drawn at random.
	InitialSamples int `json:"initial_samples,omitempty"`
	// StopSamples and StopError, if above 0, end the work at that many samples or that expected RMSE.
	StopSamples int     `json:"stop_samples,omitempty"`
	StopError   float64 `json:"stop_error,omitempty"`
}

// Objective is what a mission wants to know.
type Objective string

// The objectives. The first is the default.
const (
	WholeMap Objective = "map"
	Contour  Objective = "contour"
	Peak     Objective = "peak"
)

// Safety holds the limits that apply whatever the budgets say.
type Safety struct {
	LowBatteryPct float64 `json:"low_battery_pct"`
	// UnattendedS after the last console vanishes, real robots are recalled, unless they StayOut.
	// It is 0 for the default.
	UnattendedS float64 `json:"unattended_s,omitempty"`
	StayOut     bool    `json:"stay_out,omitempty"`
}

// DefaultUnattendedS leaves time to log in again.
const DefaultUnattendedS = 600

// Sim describes the simulation.
type Sim struct {
	// Ideal robots go from goal to goal with no radio and no autopilot.
	Ideal bool `json:"ideal"`
	Conditions
}

// Conditions are what simulated robots must put up with. The zero value is a perfect world.
type Conditions struct {
	LossPct   float64   `json:"loss_pct,omitempty"`
	LatencyS  float64   `json:"latency_s,omitempty"`
	Baud      float64   `json:"baud,omitempty"`
	RangeM    float64   `json:"range_m,omitempty"`
	WindMps   geo.Point `json:"wind_mps,omitzero"`
	AccelMps2 float64   `json:"accel_mps2,omitempty"`
	GPSNoiseM float64   `json:"gps_noise_m,omitempty"`
	// SharedLink puts the robots of each protocol on one port.
	SharedLink bool `json:"shared_link,omitempty"`
}

// Station describes our end of the links.
type Station struct {
	SysID uint8 `json:"sysid"`
	// Forward, if set, is a UDP address that gets a copy of the robots' telemetry.
	Forward string `json:"forward,omitempty"`
}

// Protocol is what a robot speaks.
type Protocol string

// The protocols.
const (
	MAVLink Protocol = "mavlink"
	Plain   Protocol = "plain"
)

// Calibration says how to take a sensor's readings.
type Calibration struct {
	// Component is 0 for any.
	Component uint8   `json:"component,omitempty"`
	Scale     float64 `json:"scale"`
	Offset    float64 `json:"offset,omitempty"`
	DelayS    float64 `json:"delay_s,omitempty"`
	Min       float64 `json:"min"`
	Max       float64 `json:"max"`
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
	Name        string      `json:"name"`
	Kind        Kind        `json:"kind"`
	Link        string      `json:"link"`
	Protocol    Protocol    `json:"protocol"`
	SysID       uint8       `json:"sysid"`
	Sensor      string      `json:"sensor"`
	Calibration Calibration `json:"calibration"`
	Home        geo.Point   `json:"home"`
	// HomeAtLaunch makes home wherever the robot stands at the start. Home is then only where a
	// simulator puts it.
	HomeAtLaunch bool    `json:"home_at_launch,omitempty"`
	SpeedMps     float64 `json:"speed_mps"`
	DwellS       float64 `json:"dwell_s"`
	// SampleEveryM, if set, is in place of DwellS.
	SampleEveryM float64 `json:"sample_every_m,omitempty"`
	AltitudeM    float64 `json:"altitude_m,omitempty"`
	// RangeM and LeastDepthM are 0 for no limit.
	RangeM      float64 `json:"range_m,omitempty"`
	LeastDepthM float64 `json:"least_depth_m,omitempty"`
	PowerW      float64 `json:"power_w"`
	// Firmware, NoiseSD and BatteryWh describe a simulated robot. A BatteryWh of 0 never runs down.
	Firmware  string  `json:"firmware"`
	NoiseSD   float64 `json:"noise_sd"`
	BatteryWh float64 `json:"battery_wh,omitempty"`
	// SwapS is how long its battery takes to change, or 0 if the profile does not say.
	SwapS float64 `json:"swap_s,omitempty"`
	// Sorties is how many times it is to go out, or 0 for once. Budget is for each of them.
	Sorties int `json:"sorties,omitempty"`
	// Budget holds 0 for a resource with no limit.
	Budget     Amounts              `json:"budget"`
	ReservePct float64              `json:"reserve_pct"`
	Primitives partition.Primitives `json:"primitives"`
	// BatteryDerived is true while that primitive follows the team's budgets.
	BatteryDerived bool `json:"battery_derived,omitempty"`
}

// Simulated reports whether the robot is simulated in memory. Every other link is treated as real.
func (r Robot) Simulated() bool { return r.Link == SimLink }

// SwapTakesS returns how long the robot's battery takes to change.
func (r Robot) SwapTakesS() float64 {
	const defaultS = 60
	return cmp.Or(r.SwapS, defaultS)
}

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

// AllSimulated returns a copy that names no port. Its area keeps the margins that real robots need.
func (p *Profile) AllSimulated() *Profile {
	simulated := *p
	simulated.Robots, simulated.Station.Forward = slices.Clone(p.Robots), ""
	for i := range simulated.Robots {
		robot := &simulated.Robots[i]
		if robot.Link, robot.HomeAtLaunch = SimLink, false; p.Sim.SharedLink {
			robot.SysID = 0 // robots on separate radios may have had the same
		}
	}
	simulated.chooseIdeal()
	return &simulated
}

// Precise reports whether a robot is exactly where it says, and stops exactly where it is told to.
func (p *Profile) Precise(r Robot) bool {
	return r.Simulated() && p.Sim.AccelMps2 == 0 && p.Sim.GPSNoiseM == 0
}

// CanBeIdeal reports whether ideal robots could stand in for the team.
func (p *Profile) CanBeIdeal() bool {
	return p.Sim.Conditions == Conditions{} &&
		!slices.ContainsFunc(p.Robots, func(r Robot) bool { return !r.Simulated() || r.SampleEveryM > 0 || r.LeastDepthM > 0 })
}

// precise reports whether every robot is.
func (p *Profile) precise() bool {
	return !slices.ContainsFunc(p.Robots, func(r Robot) bool { return !p.Precise(r) })
}

// NearM returns how close to a place a robot can be counted on to stop.
func (p *Profile) NearM(r Robot) float64 {
	// ArduPilot stops within WP_RADIUS, of 2 or 3 m, and a boat then loiters about that.
	const exactM, roomM, gpsM = 0.05, 0.3, 4
	switch {
	case p.Precise(r):
		return exactM
	case r.Protocol == Plain && !r.Simulated(): // which may well be in a room
		return min(max(p.Area.Bounds.SizeM()/30, roomM), gpsM)
	}
	return gpsM
}

// Circle returns a zone's polygon. Real robots stop at each corner, so theirs has few.
func (p *Profile) Circle(centre geo.Point, radiusM float64) geo.Polygon {
	if p.precise() {
		return p.Frame.Circle(centre, radiusM, 32)
	}
	return p.Frame.Circle(centre, radiusM, 8)
}

// ExpectedS guesses how long a mission will last.
func (p *Profile) ExpectedS() (longestS float64) {
	for _, r := range p.Robots {
		sampleS := r.DwellS + p.Area.Bounds.SizeM()/4/r.SpeedMps
		if r.SampleEveryM > 0 {
			sampleS = r.SampleEveryM / r.SpeedMps
		}
		sortieS := min(r.LifeS(), r.Usable().Samples*sampleS)
		if r.Sorties > 1 {
			sortieS += float64(r.Sorties-1) * (r.SwapTakesS() + sortieS)
		}
		longestS = max(longestS, sortieS)
	}
	return longestS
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
