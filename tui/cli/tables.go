package cli

import (
	"fieldfuse/mission/readings"
	"fieldfuse/profiles"
)

// tableFlags say how to read tables and logs.
type tableFlags struct {
	Value       string `placeholder:"COLUMN" help:"Column to map, by name or by number from 1. For a .tlog, a sensor such as WATER_DEPTH.distance."`
	X           string `placeholder:"COLUMN" help:"Column of x or longitude."`
	Y           string `placeholder:"COLUMN" help:"Column of y or latitude."`
	Coordinates string `enum:",degrees,metres,meters" default:"" placeholder:"KIND" help:"degrees or metres. Default: by the columns' names."`
}

func (f tableFlags) columns() (profiles.Columns, error) {
	columns := profiles.Columns{X: f.X, Y: f.Y, Value: f.Value}
	if f.Coordinates != "" {
		columns.Degrees = new(f.Coordinates == "degrees")
	}
	return columns, nil
}

// tellSkipped tells the user which rows were left out, and counts them.
func tellSkipped(env *environment, inputs []readings.Input) (rows int) {
	for _, input := range inputs {
		if input.Warning != "" {
			env.tell("%s: %s", input.Path, input.Warning)
		}
		for _, skip := range input.Skipped {
			rows += skip.Rows
			env.tell("%s: skipped %d rows (%s)", input.Path, skip.Rows, skip)
		}
	}
	return rows
}
