package readings

import (
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fieldfuse/core/geo"
	"fieldfuse/profiles"
	"fieldfuse/robotlink"
	"fieldfuse/robotlink/mavlink"
	"fieldfuse/robotlink/sensing"
	"fieldfuse/robotlink/traffic"
)

// IsTlog tells a telemetry log by its name.
func IsTlog(path string) bool { return strings.EqualFold(filepath.Ext(path), ".tlog") }

func eachFrame(path string, visit func(atS float64, frame mavlink.Frame)) (first time.Time, damage mavlink.TlogDamage, err error) {
	file, _, err := profiles.Open(path, profiles.MaxInputBytes)
	if err != nil {
		return first, damage, err
	}
	defer file.Close()
	damage, err = mavlink.ReadTlog(file, func(at time.Time, frame mavlink.Frame) {
		if first.IsZero() {
			first = at
		}
		visit(at.Sub(first).Seconds(), frame)
	})
	if err == nil && first.IsZero() {
		err = profiles.Refuse(path, "holds no MAVLink records; a .tlog is what a ground station saves, not an autopilot's own .bin or .ulg log")
	}
	return first, damage, err
}

// Inspect says what a telemetry log holds.
func Inspect(path string) (traffic.Report, error) {
	var census traffic.Census
	_, damage, err := eachFrame(path, census.Add)
	report := census.Report()
	report.TlogDamage = damage
	return report, err
}

// logged follows one vehicle through a log.
type logged struct {
	sampler *sensing.Sampler
	// noFix is true while the receiver says that it has none. A log may never say.
	noFix bool
	// frame is centred on its first position.
	frame geo.Frame
	// journey is nil unless it is wanted.
	journey *Journey
}

// readTlog judges and places readings as a live mission does. Read whole, a log with no readings
// still has its journeys.
func (input *Input) readTlog(sensorName string, whole bool) error {
	path, table := input.Path, &input.table
	sensor, err := sensorOf(path, sensorName, whole)
	if err != nil {
		return err
	}
	vehicles := map[uint8]*logged{}
	first, damage, err := eachFrame(path, func(atS float64, frame mavlink.Frame) {
		v := vehicles[frame.From.System]
		if v == nil {
			v = &logged{sampler: sensing.New(robotlink.Sensing{Scale: 1, Min: math.Inf(-1), Max: math.Inf(1), EveryM: -1})}
			if vehicles[frame.From.System] = v; whole {
				v.journey = &Journey{batteryPct: robotlink.Unknown}
			}
		}
		if v.add(atS, frame.Message, sensor); whole {
			v.journey.hear(atS, frame.Message)
		}
	})
	if err != nil {
		return err
	}
	if *table, err = tableOfVehicles(path, vehicles); err != nil {
		return profiles.Refuse(path, "%v", err)
	}
	input.firstRecord, table.Warning = first, damage.String()
	for _, system := range slices.Sorted(maps.Keys(vehicles)) {
		if journey := vehicles[system].journey; journey != nil && journey.Fixes != nil {
			journey.name = vehicleName(path, system)
			input.journeys = append(input.journeys, *journey)
		}
	}
	if len(table.RobotNames) <= 1 && len(input.journeys) <= 1 {
		if table.Robots, table.RobotNames = nil, nil; input.journeys != nil {
			input.journeys[0].name = ""
		}
	}
	lack := "has no sensor"
	if table.ValueName = "tracks"; sensor != nil {
		table.ValueName, lack = sensor.String(), fmt.Sprintf("has no usable reading of %s (left out: %v)", sensor, table.Skipped)
	}
	switch {
	case len(table.Places) > 0:
	case input.journeys != nil:
		table.Warning = strings.Trim(table.Warning+"; it "+lack+", so it gives only tracks", "; ")
	case whole:
		return profiles.Refuse(path, "%s, and no position; fieldfuse inspect lists what it holds", lack)
	default:
		return profiles.Refuse(path, "%s; fieldfuse inspect lists its sensors", lack)
	}
	return nil
}

func vehicleName(path string, system uint8) string {
	return fmt.Sprintf("%s sysid %d", filepath.Base(path), system)
}

// sensorOf takes the one sensor that a log has, if none is named. It is nil if none is needed or there.
func sensorOf(path, name string, optional bool) (*mavlink.Sensor, error) {
	if name == "" {
		report, err := Inspect(path)
		if err != nil || optional && len(report.Sensors) == 0 {
			return nil, err
		}
		var names []string
		for _, sensor := range report.Sensors {
			names = append(names, sensor.Name)
		}
		if names = slices.Compact(slices.Sorted(slices.Values(names))); len(names) != 1 {
			return nil, profiles.Refuse(path, "has %d sensors %v; name the one to map with --value, as MESSAGE.field", len(names), names)
		}
		name = names[0]
	}
	sensor, err := mavlink.ParseSensor(name)
	if err != nil {
		return nil, profiles.Refuse(path, "--value %v", err)
	}
	return &sensor, nil
}

func (v *logged) add(atS float64, message mavlink.Message, sensor *mavlink.Sensor) {
	switch m := message.(type) {
	case *mavlink.GPSRawInt:
		v.noFix = m.FixType < mavlink.Fix3D
	case *mavlink.GlobalPositionInt:
		if place := mavlink.Place(m.Lat, m.Lon); !v.noFix && place != (geo.LonLat{}) && place.Valid() {
			if !v.frame.Degrees {
				v.frame = geo.Frame{Degrees: true, Origin: place}
			}
			v.sampler.Move(atS, v.frame.Project(place))
			if v.journey != nil {
				v.journey.move(atS, place)
			}
		}
	}
	if sensor == nil {
		return
	}
	if reading, ok := sensor.Read(message); ok {
		v.sampler.Read(atS, sensing.Raw(reading))
	}
}

func tableOfVehicles(path string, vehicles map[uint8]*logged) (profiles.Table, error) {
	table, skipped := profiles.Table{Degrees: true, Clock: profiles.Calendar}, map[string]int{}
	for _, system := range slices.Sorted(maps.Keys(vehicles)) {
		v, name := vehicles[system], vehicleName(path, system)
		v.sampler.Flush()
		readings, _ := v.sampler.Drain()
		for i, reading := range readings {
			if reading.Rejected != "" {
				skipped[reading.Rejected]++
				continue
			}
			table.Places, table.Values = append(table.Places, v.frame.ToUser(reading.At)), append(table.Values, reading.Value)
			table.TimesS = append(table.TimesS, v.sampler.LoggedS()[i])
			robot, err := table.NumberRobot(name)
			if err != nil {
				return table, err
			}
			table.Robots = append(table.Robots, robot)
		}
	}
	for _, reason := range slices.Sorted(maps.Keys(skipped)) {
		table.Skipped = append(table.Skipped, profiles.Skip{Reason: reason, Rows: skipped[reason]})
	}
	return table, nil
}
