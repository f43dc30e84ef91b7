// Package readings gathers samples from tables, telemetry logs and mission folders into one set to map.
package readings

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fieldfuse/core/geo"
	"fieldfuse/core/gp"
	"fieldfuse/mission/journal"
	"fieldfuse/mission/model"
	"fieldfuse/profiles"
)

// Set is the samples of some inputs, in one frame.
type Set struct {
	Data   model.Data
	Frame  geo.Frame
	Robots []string
	Inputs []Input
	// Profile is that of the missions, if every input is a mission over one area.
	Profile *profiles.Profile
	// StartedAt is the moment that times count from, if the inputs have dates.
	StartedAt time.Time
	// Journeys holds, by robot, what telemetry logs say beside the readings. Only ReadWhole fills it.
	Journeys map[int]Journey
}

// Input says what one file gave.
type Input struct {
	Path      string `json:"path"`
	ValueName string `json:"value"`
	// X, Y and Time name the other columns that were read from a table.
	X        string          `json:"x,omitempty"`
	Y        string          `json:"y,omitempty"`
	Time     string          `json:"time,omitempty"`
	RowsUsed int             `json:"rows_used"`
	Skipped  []profiles.Skip `json:"skipped,omitempty"`
	// Warning is about the file as a whole.
	Warning string `json:"warning,omitempty"`

	table  profiles.Table
	stored *journal.Mission
	// firstRecord is when a .tlog starts.
	firstRecord time.Time
	// journeys are in degrees, and on the log's own clock.
	journeys []Journey
}

// Read reads tables, .tlog files and mission folders. Each file is one robot, unless it has several.
func Read(paths []string, columns profiles.Columns) (*Set, error) {
	return gather(paths, func(path string) (Input, error) { return read(path, columns) })
}

// ReadWhole is Read with the vehicles' journeys, for which a .tlog needs no readings.
func ReadWhole(paths []string, columns profiles.Columns) (*Set, error) {
	return gather(paths, func(path string) (Input, error) { return readInput(path, columns, true) })
}

func gather(paths []string, read func(path string) (Input, error)) (*Set, error) {
	set := &Set{}
	total := 0
	for _, path := range paths {
		if slices.ContainsFunc(set.Inputs, func(other Input) bool { return filepath.Clean(other.Path) == filepath.Clean(path) }) {
			return nil, profiles.Refuse(path, "is named twice, which would count its samples twice; name it once")
		}
		input, err := read(path)
		if err != nil {
			return nil, err
		}
		if total += input.RowsUsed + len(input.earlier()); total > profiles.MaxSamples {
			return nil, profiles.Refuse(path, "takes the inputs over the limit of 5 million samples; fuse fewer")
		}
		if set.Inputs = append(set.Inputs, input); input.table.Degrees != set.Inputs[0].table.Degrees {
			return nil, profiles.Refuse(path, "and %s are not both in degrees or both in metres; convert one, or say which with --coordinates", paths[0])
		}
	}
	if total == 0 && !slices.ContainsFunc(set.Inputs, func(input Input) bool { return input.journeys != nil }) {
		return nil, profiles.Refuse(paths[0], "holds no samples to fuse")
	}
	set.chooseFrame()
	set.Data.Samples = make([]model.Sample, 0, total)
	for i := range set.Inputs {
		if err := set.add(&set.Inputs[i]); err != nil {
			return nil, err
		}
	}
	set.addTimes()
	set.addEarlier()
	set.Data.Robots, set.Data.Kernel, set.Data.SizeM = len(set.Robots), gp.Kernels[0], set.Bounds().SizeM()
	if set.Profile != nil {
		set.Data = set.Data.Under(set.Profile)
	}
	return set, nil
}

func read(path string, columns profiles.Columns) (Input, error) {
	return readInput(path, columns, false)
}

func readInput(path string, columns profiles.Columns, whole bool) (input Input, err error) {
	input.Path = path
	table := &input.table
	switch {
	case journal.Is(path):
		if input.stored, err = journal.Read(path); err == nil {
			*table = tableOf(input.stored)
		}
	case IsTlog(path):
		err = input.readTlog(columns.Value, whole)
	default:
		*table, err = profiles.ReadTable(path, columns)
		columns = profiles.Columns{} // it has applied the filters
	}
	if err != nil {
		return input, err
	}
	if err := table.Filter(columns); err != nil {
		return input, profiles.Refuse(path, "%v", err)
	}
	input.ValueName, input.X, input.Y, input.Time = table.ValueName, table.XName, table.YName, table.TimeName
	input.RowsUsed, input.Skipped, input.Warning = len(table.Places), table.Skipped, table.Warning
	return input, nil
}

func tableOf(stored *journal.Mission) profiles.Table {
	profile := stored.Profile
	table := profiles.Table{
		Degrees: profile.Frame.Degrees, ValueName: profile.Field.Name, RobotNames: profile.RobotNames(), Clock: profiles.Calendar, Warning: stored.Skipped,
	}
	for _, sample := range stored.State.Samples {
		table.Places, table.Values = append(table.Places, profile.Frame.ToUser(sample.At)), append(table.Values, sample.Value)
		table.TimesS, table.Robots = append(table.TimesS, sample.TS), append(table.Robots, uint8(sample.Robot))
	}
	return table
}

func (s *Set) chooseFrame() {
	first := s.Inputs[0].stored
	oneArea := first != nil && !slices.ContainsFunc(s.Inputs, func(input Input) bool {
		return input.stored == nil || input.stored.Profile.Frame != first.Profile.Frame || input.stored.Profile.Area.Bounds != first.Profile.Area.Bounds
	})
	if oneArea {
		s.Profile, s.Frame, s.Robots = first.Profile, first.Profile.Frame, first.Profile.RobotNames()
	} else if s.Inputs[0].table.Degrees {
		var places []geo.Point
		for _, input := range s.Inputs {
			if places == nil {
				places = slices.Clip(input.table.Places)
			} else {
				places = append(places, input.table.Places...)
			}
			for _, sample := range input.earlier() {
				places = append(places, input.stored.Profile.Frame.ToUser(sample.At))
			}
		}
		if len(places) == 0 {
			for _, input := range s.Inputs {
				for _, journey := range input.journeys {
					places = append(places, journey.places()...)
				}
			}
		}
		s.Frame = geo.FrameAround(places)
	}
}

func (s *Set) add(input *Input) error {
	own := strings.TrimSuffix(filepath.Base(input.Path), filepath.Ext(input.Path))
	if slices.Contains(s.Robots, own) {
		own = input.Path
	}
	table := &input.table
	// robots holds the set's number for each of the table's robots, once it has a sample.
	robots := slices.Repeat([]int{-1}, max(len(table.RobotNames), 1))
	for row, place := range table.Places {
		robot := &robots[0]
		if table.Robots != nil {
			robot = &robots[table.Robots[row]]
		}
		if *robot < 0 {
			*robot = s.number(cmp.Or(table.RobotOf(row), own))
		}
		at := s.Frame.FromUser(place)
		if s.Profile != nil {
			at = input.stored.State.Samples[input.rowOf(row)-1].At // exactly as the mission had it
		}
		s.Data.Samples = append(s.Data.Samples, model.Sample{Sample: gp.Sample{At: at, Value: table.Values[row]}, Robot: *robot})
	}
	for i := range input.journeys {
		input.journeys[i].robot = s.number(cmp.Or(input.journeys[i].name, own))
	}
	if len(s.Robots) > profiles.MaxRobots {
		return profiles.Refuse(input.Path, "takes the inputs over the limit of %d robots; fuse fewer, or rename the robot column", profiles.MaxRobots)
	}
	return nil
}

// number returns a robot's index, and adds it if it is new.
func (s *Set) number(name string) int {
	if !slices.Contains(s.Robots, name) {
		s.Robots = append(s.Robots, name)
	}
	return slices.Index(s.Robots, name)
}

// places returns where the samples were taken or, with none, where the vehicles went.
func (s *Set) places() []geo.Point {
	places := gp.Places(s.Data.InOrder())
	for robot := 0; s.Data.Empty() && robot < len(s.Robots); robot++ {
		places = append(places, s.Journeys[robot].places()...)
	}
	return places
}

// Bounds returns the rectangle around the samples, or around their one place.
func (s *Set) Bounds() geo.Bounds {
	bounds := geo.BoundsOf(gp.Places(s.Data.Earlier)...)
	for _, sample := range s.Data.Samples {
		bounds = bounds.Extend(sample.At)
	}
	if s.Data.Empty() {
		bounds = geo.BoundsOf(s.places()...)
	}
	if bounds.SizeM() < 1e-6 {
		return bounds.Pad(1)
	}
	return bounds
}
