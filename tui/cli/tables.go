package cli

import (
	"fieldfuse/mission/readings"
	"fieldfuse/profiles"
)

// tableFlags say how to read tables and logs.
type tableFlags struct {
	Value       string   `placeholder:"COLUMN" help:"Column to map, by name or by number from 1. For a .tlog, a sensor such as WATER_DEPTH.distance."`
	X           string   `placeholder:"COLUMN" help:"Column of x or longitude."`
	Y           string   `placeholder:"COLUMN" help:"Column of y or latitude."`
	Time        string   `placeholder:"COLUMN" help:"Column of times, or none. Default: the one that holds them."`
	Where       []string `sep:"none" placeholder:"TEST" help:"Keep only the rows that meet a comparison, such as 'Sal ppt>30'. Repeatable."`
	Rows        string   `placeholder:"FIRST:LAST" help:"Keep only these rows of each input, counted from 1 below the header."`
	Sheet       string   `placeholder:"NAME" help:"Sheet of an .xlsx workbook that has several tables."`
	Coordinates string   `enum:",degrees,metres,meters" default:"" placeholder:"KIND" help:"degrees or metres. Default: by the columns' names."`
}

func (f tableFlags) columns() (profiles.Columns, error) {
	columns := profiles.Columns{X: f.X, Y: f.Y, Value: f.Value, Time: f.Time, Sheet: f.Sheet}
	if f.Coordinates != "" {
		columns.Degrees = new(f.Coordinates == "degrees")
	}
	for _, text := range f.Where {
		condition, err := profiles.ParseCondition(text)
		if err != nil {
			return columns, profiles.Refuse("--where "+text, "%v", err)
		}
		columns.Where = append(columns.Where, condition)
	}
	if f.Rows != "" {
		var err error
		if columns.Rows, err = profiles.ParseRowRange(f.Rows); err != nil {
			return columns, profiles.Refuse("--rows "+f.Rows, "%v", err)
		}
	}
	return columns, nil
}

// tellSkipped tells the user which rows were left out, and counts them.
func tellSkipped(env *environment, inputs []readings.Input) (rows int) {
	for _, input := range inputs {
		for _, remark := range input.Remarks() {
			env.tell("%s: %s", input.Path, remark)
		}
		for _, skip := range input.Skipped {
			rows += skip.Rows
		}
	}
	return rows
}
