// Package readings gathers samples from tables, telemetry logs and mission folders into one set to map.
package readings

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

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
}

// Input says what one file gave.
type Input struct {
	Path      string          `json:"path"`
	ValueName string          `json:"value"`
	RowsUsed  int             `json:"rows_used"`
	Skipped   []profiles.Skip `json:"skipped,omitempty"`
	// Warning is about the file as a whole.
	Warning string `json:"warning,omitempty"`

	table  profiles.Table
	stored *journal.Mission
}

// Read reads tables, .tlog files and mission folders. Each file is one robot, unless it has several.
func Read(paths []string, columns profiles.Columns) (*Set, error) {
	return gather(paths, func(path string) (Input, error) { return read(path, columns) })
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
	if total == 0 {
		return nil, profiles.Refuse(paths[0], "holds no samples to fuse")
	}
	set.chooseFrame()
	for _, input := range set.Inputs {
		if err := set.add(input); err != nil {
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

func read(path string, columns profiles.Columns) (input Input, err error) {
	input.Path = path
	if info, statErr := os.Stat(path); statErr == nil && info.IsDir() || filepath.Ext(path) == ".jsonl" {
		if input.stored, err = journal.Read(path); err != nil {
			return input, err
		}
		input.table, input.Warning = tableOf(input.stored), input.stored.Skipped
	} else if IsTlog(path) {
		if input.table, input.Warning, err = readTlog(path, columns.Value); err != nil {
			return input, err
		}
	} else if input.table, err = profiles.ReadTable(path, columns); err != nil {
		return input, err
	}
	input.ValueName, input.RowsUsed, input.Skipped = input.table.ValueName, len(input.table.Places), input.table.Skipped
	return input, nil
}

func tableOf(stored *journal.Mission) profiles.Table {
	profile := stored.Profile
	table := profiles.Table{Degrees: profile.Frame.Degrees, ValueName: profile.Field.Name, Clock: profiles.Calendar}
	for _, sample := range stored.State.Samples {
		table.Places, table.Values = append(table.Places, profile.Frame.ToUser(sample.At)), append(table.Values, sample.Value)
		table.TimesS = append(table.TimesS, sample.TS)
		table.Robots = append(table.Robots, profile.Robots[sample.Robot].Name)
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
			places = append(places, input.table.Places...)
			for _, sample := range input.earlier() {
				places = append(places, input.stored.Profile.Frame.ToUser(sample.At))
			}
		}
		s.Frame = geo.FrameAround(places)
	}
}

func (s *Set) add(input Input) error {
	own := strings.TrimSuffix(filepath.Base(input.Path), filepath.Ext(input.Path))
	if slices.Contains(s.Robots, own) {
		own = input.Path
	}
	for row, place := range input.table.Places {
		name := own
		if input.table.Robots != nil {
			name = cmp.Or(input.table.Robots[row], own)
		}
		robot := slices.Index(s.Robots, name)
		if robot < 0 {
			if robot, s.Robots = len(s.Robots), append(s.Robots, name); robot == profiles.MaxRobots {
				return profiles.Refuse(input.Path, "takes the inputs over the limit of %d robots; fuse fewer, or rename the robot column", profiles.MaxRobots)
			}
		}
		at := s.Frame.FromUser(place)
		if s.Profile != nil {
			at = input.stored.State.Samples[row].At // exactly as the mission had it
		}
		s.Data.Samples = append(s.Data.Samples, model.Sample{Sample: gp.Sample{At: at, Value: input.table.Values[row]}, Robot: robot})
	}
	return nil
}

// Bounds returns the rectangle around the samples, or around their one place.
func (s *Set) Bounds() geo.Bounds {
	bounds := geo.BoundsOf(gp.Places(s.Data.Earlier)...)
	for _, sample := range s.Data.Samples {
		bounds = bounds.Extend(sample.At)
	}
	if bounds.SizeM() < 1e-6 {
		return bounds.Pad(1)
	}
	return bounds
}
