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
}

// readTlog judges and places readings as a live mission does.
func readTlog(path, sensorName string) (table profiles.Table, first time.Time, err error) {
	sensor, err := sensorOf(path, sensorName)
	if err != nil {
		return table, first, err
	}
	vehicles := map[uint8]*logged{}
	first, damage, err := eachFrame(path, func(atS float64, frame mavlink.Frame) {
		if vehicles[frame.From.System] == nil {
			vehicles[frame.From.System] = &logged{sampler: sensing.New(robotlink.Sensing{Scale: 1, Min: math.Inf(-1), Max: math.Inf(1), EveryM: -1})}
		}
		vehicles[frame.From.System].add(atS, frame.Message, sensor)
	})
	if err != nil {
		return table, first, err
	}
	if table, err = tableOfVehicles(path, vehicles); err != nil {
		return table, first, profiles.Refuse(path, "%v", err)
	}
	if len(table.Places) == 0 {
		return table, first, profiles.Refuse(path, "has no usable reading of %s (left out: %v); fieldfuse inspect lists its sensors", sensor, table.Skipped)
	}
	if table.ValueName = sensor.String(); damage != (mavlink.TlogDamage{}) {
		table.Warning = fmt.Sprintf("passed over %d bytes that are in no whole record, and %d damaged frames", damage.SkippedBytes, damage.BadFrames)
	}
	return table, first, nil
}

// sensorOf takes the one sensor that a log has, if none is named.
func sensorOf(path, name string) (mavlink.Sensor, error) {
	if name == "" {
		report, err := Inspect(path)
		if err != nil {
			return mavlink.Sensor{}, err
		}
		var names []string
		for _, sensor := range report.Sensors {
			names = append(names, sensor.Name)
		}
		if names = slices.Compact(slices.Sorted(slices.Values(names))); len(names) != 1 {
			return mavlink.Sensor{}, profiles.Refuse(path, "has %d sensors %v; name the one to map with --value, as MESSAGE.field", len(names), names)
		}
		name = names[0]
	}
	sensor, err := mavlink.ParseSensor(name)
	if err != nil {
		return sensor, profiles.Refuse(path, "--value %v", err)
	}
	return sensor, nil
}

func (v *logged) add(atS float64, message mavlink.Message, sensor mavlink.Sensor) {
	switch m := message.(type) {
	case *mavlink.GPSRawInt:
		v.noFix = m.FixType < mavlink.Fix3D
	case *mavlink.GlobalPositionInt:
		if place := mavlink.Place(m.Lat, m.Lon); !v.noFix && place != (geo.LonLat{}) && place.Valid() {
			if !v.frame.Degrees {
				v.frame = geo.Frame{Degrees: true, Origin: place}
			}
			v.sampler.Move(atS, v.frame.Project(place))
		}
	}
	if reading, ok := sensor.Read(message); ok {
		v.sampler.Read(atS, sensing.Raw(reading))
	}
}

func tableOfVehicles(path string, vehicles map[uint8]*logged) (profiles.Table, error) {
	table, skipped := profiles.Table{Degrees: true, Clock: profiles.Calendar}, map[string]int{}
	for _, system := range slices.Sorted(maps.Keys(vehicles)) {
		v, name := vehicles[system], fmt.Sprintf("%s sysid %d", filepath.Base(path), system)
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
	if len(table.RobotNames) == 1 {
		table.Robots, table.RobotNames = nil, nil
	}
	for _, reason := range slices.Sorted(maps.Keys(skipped)) {
		table.Skipped = append(table.Skipped, profiles.Skip{Reason: reason, Rows: skipped[reason]})
	}
	return table, nil
}
