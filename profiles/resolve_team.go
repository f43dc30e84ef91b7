package profiles

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"fieldfuse/core/partition"
)

// DefaultSensor is the message that a robot's readings come in, unless its profile names another.
const DefaultSensor = "NAMED_VALUE_FLOAT.FIELD"

// MaxSorties is how many a profile may plan for one robot.
const MaxSorties = 20

// defaultPowerW is only a first guess: the engine charges what a robot reports.
var defaultPowerW = map[Kind]float64{Rover: 60, Boat: 80, Copter: 250}

func robotScope(name string) string { return fmt.Sprintf("robot %q: ", name) }

func (r *resolver) team(p *Profile, doc document) {
	switch count := len(doc.Robots); {
	case count == 0:
		r.refuse("robot", "is missing; add a [[robot]] with a name, a speed_mps and a budget")
	case count > MaxRobots:
		r.refuse("robot", "appears %d times, and the limit is %d robots; remove some", count, MaxRobots)
		return
	}
	for i, section := range doc.Robots {
		r.scope = fmt.Sprintf("robot %d: ", i+1)
		r.check("name", CheckRobotName(section.Name))
		// Names become file names, and many disks ignore letter case.
		if twin := slices.IndexFunc(p.Robots, func(other Robot) bool { return strings.EqualFold(other.Name, section.Name) }); twin >= 0 {
			r.refuse("name", "%q is a duplicate: robot %d has it too; give each robot a name of its own", section.Name, twin+1)
		}
		r.scope = robotScope(section.Name)
		p.Robots = append(p.Robots, r.robot(section))
		if p.Plan.Silent && p.Robots[i].Sorties > 1 {
			r.refuse("sorties", `needs plan.comms = "live", since an agent flies one sortie; remove it, and run a second mission --from the first`)
		}
	}
	if r.problem == nil {
		DerivePrimitives(p.Robots)
	}
	for i := range p.Robots {
		r.scope = robotScope(p.Robots[i].Name)
		r.primitives(&p.Robots[i], doc.Robots[i], p.Plan.Weights)
	}
	r.scope = ""
}

// CheckRobotName says why a name cannot be a robot's. It must be safe as a file name anywhere.
func CheckRobotName(name string) error {
	const maxBytes = 64
	switch {
	case name == "":
		return errors.New("is missing; give the robot one")
	case strings.ContainsAny(name, `/\:`) || strings.HasPrefix(name, "."):
		return fmt.Errorf("%q looks like a path, and names become file names; use letters, digits, - and _", name)
	case strings.ContainsAny(name, `*?"<>|`) || !isLabel(name) || strings.TrimSpace(name) != name || len(name) > maxBytes:
		return fmt.Errorf("%q cannot be a file name; use up to %d letters, digits, - and _", name, maxBytes)
	}
	return nil
}

func (r *resolver) robot(section *robotSection) Robot {
	robot := Robot{
		Name:         section.Name,
		Kind:         choose(r, "kind", section.Kind, Kinds...),
		Link:         cmp.Or(strings.TrimSpace(section.Link), SimLink),
		Protocol:     choose(r, "protocol", section.Protocol, MAVLink, Plain),
		Firmware:     choose(r, "firmware", section.Firmware, "ardupilot", "px4"),
		Calibration:  r.calibration(section),
		SampleEveryM: r.number("sample_every_m", section.SampleEveryM, 0, Range{Min: 0.01, Max: huge}),
		RangeM:       r.number("range_m", section.RangeM, 0, positive),
		LeastDepthM:  r.number("least_depth_m", section.LeastDepthM, 0, positive),
		SysID:        uint8(r.number("sysid", section.SysID, 0, Range{Min: 1, Max: 254, Whole: true})),
		Sensor:       r.label("sensor", section.Sensor, DefaultSensor),
		SpeedMps:     r.number("speed_mps", section.SpeedMps, 0, Range{Min: 0.01, Max: 300}),
		DwellS:       r.number("dwell_s", section.DwellS, 1, Range{Max: 1e6}),
		AltitudeM:    r.number("altitude_m", section.AltitudeM, 0, Range{Min: 0.5, Max: 5000}),
		NoiseSD:      r.number("noise_sd", section.NoiseSD, 0, notNegative),
		BatteryWh:    r.number("battery_wh", section.BatteryWh, 0, positive),
		Sorties:      int(r.number("sorties", section.Sorties, 0, Range{Min: 1, Max: MaxSorties, Whole: true})),
		SwapS:        r.number("swap_s", section.SwapS, 0, Range{Min: 10, Max: 86_400}),
		ReservePct:   r.number("reserve_pct", section.ReservePct, 15, Range{Max: 90}),
	}
	robot.PowerW = r.number("power_w", section.PowerW, defaultPowerW[robot.Kind], Range{Max: 1e6, AboveMin: true})
	if strings.EqualFold(robot.Link, SimLink) {
		robot.Link = SimLink
	}
	if robot.SampleEveryM > 0 {
		robot.DwellS = 0
	}
	for _, budget := range Budgets {
		*robot.Of(budget) = r.number(string(budget), *section.budgets()[budget], 0, budget.Range(partition.Weights{}))
	}
	switch {
	case section.SpeedMps == nil:
		r.refuse("speed_mps", "is missing; give the robot's speed in metres a second")
	case robot.Budget == Amounts{}:
		r.refuse("budget_s", "is missing; give at least one budget: budget_s, budget_m, budget_samples or budget_wh")
	case robot.Kind != Copter && section.AltitudeM != nil:
		r.refuse("altitude_m", `is only for a copter; remove it, or set kind = "copter"`)
	case robot.Kind != Boat && section.LeastDepthM != nil:
		r.refuse("least_depth_m", `is only for a boat; remove it, or set kind = "boat"`)
	case robot.Kind == Copter && robot.Protocol == Plain:
		r.refuse("protocol", "is plain, which has no take-off or landing; a copter needs mavlink")
	}
	return robot
}

func (r *resolver) calibration(section *robotSection) Calibration {
	c := Calibration{
		Component: uint8(r.number("sensor_component", section.SensorComponent, 0, Range{Min: 1, Max: 255, Whole: true})),
		Scale:     r.number("sensor_scale", section.SensorScale, 1, anyReading),
		Offset:    r.number("sensor_offset", section.SensorOffset, 0, anyReading),
		DelayS:    r.number("sensor_delay_s", section.SensorDelayS, 0, Range{Max: 60}),
		Min:       r.number("sensor_min", section.SensorMin, anyReading.Min, anyReading),
		Max:       r.number("sensor_max", section.SensorMax, anyReading.Max, anyReading),
	}
	if c.Scale == 0 {
		r.refuse("sensor_scale", "is 0, which would make every reading the same; give another number")
	} else if c.Min >= c.Max {
		r.refuse("sensor_min", "is not below sensor_max; swap them")
	}
	return c
}

// DerivePrimitives follows Table I of Shi et al. (2020): speed is the slowest speed over the
// robot's own, and battery runs from 1 for the shortest life to 0.75 for the longest.
func DerivePrimitives(robots []Robot) {
	slowest, shortest, longest := math.Inf(1), math.Inf(1), 0.0
	for _, robot := range robots {
		slowest, shortest = min(slowest, robot.SpeedMps), min(shortest, robot.LifeS())
		if !math.IsInf(robot.LifeS(), 1) {
			longest = max(longest, robot.LifeS())
		}
	}
	for i := range robots {
		robot, share := &robots[i], 0.0
		if life := robot.LifeS(); life > shortest {
			share = min((life-shortest)/(longest-shortest), 1)
		}
		robot.Primitives.Speed = math.Round(1000*slowest/robot.SpeedMps) / 1000
		robot.Primitives.Battery = math.Round(1000*(1-0.25*share)) / 1000
		robot.Primitives.Traverse = 1
	}
}

// homes settles what about each robot depends on the area.
func (r *resolver) homes(p *Profile, doc document) {
	for i := range p.Robots {
		robot, section := &p.Robots[i], doc.Robots[i]
		r.scope = robotScope(robot.Name)
		if robot.Kind == Copter && robot.AltitudeM == 0 {
			// Lower over a small area, which may well be a room.
			robot.AltitudeM = min(20, max(1, math.Round(p.Area.Bounds.SizeM()/10)))
		}
		if section.Home == nil {
			robot.Home, robot.HomeAtLaunch = p.Ground.defaultHome(robot.Kind), !robot.Simulated()
		} else {
			robot.Home = p.Frame.FromUser(r.point("home", section.Home, p.Frame.Degrees))
		}
		if r.problem == nil {
			_, err := p.Ground.Base(*robot)
			r.check("home", err)
		}
		if robot.Kind == Copter {
			r.separateAltitude(p.Robots[:i], robot)
		}
	}
	r.scope = ""
}

// separateAltitude raises a copter until it is clear of those before it.
func (r *resolver) separateAltitude(earlier []Robot, robot *Robot) {
	const ceilingM = 120 // the usual legal limit
	askedM := robot.AltitudeM
	gapM := min(3, askedM/4)
	for slices.ContainsFunc(earlier, func(other Robot) bool {
		return other.Kind == Copter && math.Abs(other.AltitudeM-robot.AltitudeM) < gapM-1e-9
	}) {
		robot.AltitudeM += gapM
	}
	if robot.AltitudeM > max(askedM, ceilingM) && !robot.Simulated() {
		r.refuse("altitude_m", "would have to be %g to keep it %g m from the other copters; give each its own", robot.AltitudeM, gapM)
	}
}
