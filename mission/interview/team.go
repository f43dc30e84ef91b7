package interview

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"fieldfuse/profiles"
	"fieldfuse/robotlink/mavlink"
	"fieldfuse/robotlink/port"
	"fieldfuse/robotlink/traffic"
)

// usual holds cautious figures for each kind of robot.
var usual = map[profiles.Kind]struct{ speedMps, minutes, dwellS float64 }{
	profiles.Boat: {1.5, 30, 3}, profiles.Rover: {1, 30, 3}, profiles.Copter: {5, 8, 2},
}

// quantity is what a sensor measures, and the scale from its readings to that unit.
type quantity struct {
	name, unit string
	scale      float64
}

const sounder = "WATER_DEPTH.distance"

func quantityOf(sensor string) quantity {
	message, field, _ := strings.Cut(sensor, ".")
	switch {
	case sensor == sounder:
		return quantity{"depth", "m", 1}
	case sensor == "RANGEFINDER.distance":
		return quantity{"distance", "m", 1}
	case sensor == "DISTANCE_SENSOR.current_distance":
		return quantity{"distance", "m", 0.01}
	case sensor == "WATER_DEPTH.temperature":
		return quantity{field, "degC", 1}
	case strings.HasPrefix(message, "NAMED_VALUE"):
	case field == "temperature":
		return quantity{field, "degC", 0.01}
	case field == "humidity":
		return quantity{field, "%", 0.01}
	case field == "press_abs":
		return quantity{"pressure", "hPa", 1}
	}
	return quantity{cmp.Or(strings.ToLower(field), "value"), "", 1}
}

func (v *interview) add(link port.Address, heard traffic.Robot, sensors []*traffic.Sensor) {
	place := "with no position yet"
	if heard.At != nil {
		place = "at " + pointText(*heard.At)
	}
	v.say("  %s: %s, sysid %d, %s", link, cmp.Or(heard.Vehicle, "a vehicle with no heartbeat"), heard.SysID, place)
	if heard.Kind == "" && !heard.Plain || heard.SysID == 0 || heard.SysID == 255 {
		v.say("    It is left out: only boats, rovers and copters with a sysid from 1 to 254 can be driven.")
		return
	}
	own := slices.DeleteFunc(slices.Clone(sensors), func(s *traffic.Sensor) bool { return s.SysID != heard.SysID })
	v.Robots, v.heard = append(v.Robots, &robot{Robot: heard, Link: link.String(), sensors: own}), append(v.heard, link)
}

func (v *interview) askTeam() {
	const leaveOut = "-"
	v.say("Enter takes the answer in [brackets].")
	var team []*robot
	for i, r := range v.Robots {
		if r.Plain {
			r.Kind = v.choice(fmt.Sprintf("Kind of plain robot %d on %s", r.SysID, r.Link), string(profiles.Rover), string(profiles.Boat))
		}
		v.ask(fmt.Sprintf("Name of %s %d on %s, or - to leave it out", r.Kind, r.SysID, r.Link), fmt.Sprintf("%s-%d", r.Kind, i+1), func(answer string) error {
			switch r.Name = answer; {
			case answer == leaveOut && team == nil && i == len(v.Robots)-1:
				return errors.New("a mission needs a robot, and this is the last")
			case slices.ContainsFunc(team, func(other *robot) bool { return strings.EqualFold(other.Name, answer) }):
				return errors.New("another robot has that name")
			}
			return profiles.CheckRobotName(answer)
		})
		if r.Name == leaveOut {
			continue
		}
		if v.askSensor(r, team); r.Plain {
			r.Sensor = ""
		}
		team = append(team, r)
	}
	v.Robots = team
}

func (v *interview) askSensor(r *robot, team []*robot) {
	for i, s := range r.sensors {
		v.say("  %2d  %-32s now %.6g (%.6g to %.6g), from component %d", i+1, s.Name, s.Last, s.Min, s.Max, s.Component)
	}
	if r.Plain {
		return
	}
	byDefault := ""
	if len(r.sensors) == 0 {
		v.say("  No sensor was heard. Name one as MESSAGE.field or NAMED_VALUE_FLOAT.NAME.")
	} else {
		byDefault = strconv.Itoa(likeliest(r.sensors, team) + 1)
	}
	v.ask("  Sensor to map, by number or name", byDefault, func(answer string) error {
		number, err := strconv.Atoi(answer)
		switch {
		case err != nil:
			sensor, err := mavlink.ParseSensor(answer)
			if err != nil {
				return fmt.Errorf("that %w", err)
			}
			r.Sensor = sensor.String()
		case number < 1 || number > len(r.sensors):
			return errors.New("no sensor has that number")
		default:
			chosen := r.sensors[number-1]
			if r.Sensor = chosen.Name; slices.ContainsFunc(r.sensors, func(s *traffic.Sensor) bool { return s != chosen && s.Name == chosen.Name }) {
				r.Component = chosen.Component
			}
		}
		r.Scale = quantityOf(r.Sensor).scale
		return nil
	})
}

// likeliest prefers the team's sensor, then a sounder, then anything but the barometer that every autopilot has.
func likeliest(sensors []*traffic.Sensor, team []*robot) int {
	for _, suits := range []func(*traffic.Sensor) bool{
		func(s *traffic.Sensor) bool { return team != nil && s.Name == team[0].Sensor },
		func(s *traffic.Sensor) bool { return s.Name == sounder },
		func(s *traffic.Sensor) bool { return !strings.HasPrefix(s.Name, "SCALED_PRESSURE") },
	} {
		if i := slices.IndexFunc(sensors, suits); i >= 0 {
			return i
		}
	}
	return 0
}

func (v *interview) askField() {
	measured := quantityOf(v.Robots[0].Sensor)
	if slices.ContainsFunc(v.Robots, func(r *robot) bool { return r.Sensor != v.Robots[0].Sensor }) {
		v.say("The sensors differ. They make one map, so see that sensor_scale gives them one unit.")
	}
	v.FieldName, v.Unit = v.label("What is measured", measured.name), v.label("Its unit", measured.unit)
}

func (v *interview) askBudgets() {
	v.say("Each robot is home with 15%% of its minutes to spare.")
	for _, r := range v.Robots {
		own := usual[profiles.Kind(r.Kind)]
		r.SpeedMps = v.number(r.Name+": speed in m/s", own.speedMps, profiles.Range{Min: 0.01, Max: 300})
		r.BudgetS = 60 * v.number(r.Name+": minutes that it may be out", own.minutes, profiles.Range{Min: 0.1, Max: 10_000})
		if r.Kind == string(profiles.Copter) {
			r.AltitudeM = v.number(r.Name+": height above its home in m", 20, profiles.Range{Min: 0.5, Max: 120})
		}
		if r.Kind == string(profiles.Boat) && r.Sensor == sounder {
			r.EveryM = v.number(r.Name+": metres between soundings", 2, profiles.Range{Min: 0.01, Max: 10_000})
			r.LeastDepthM = v.number(r.Name+": least depth to sail in, in m, or 0 for any", 0.8, profiles.Range{Max: 1000})
		} else {
			r.DwellS = v.number(r.Name+": seconds to stop for a sample", own.dwellS, profiles.Range{Max: 3600})
		}
	}
}
