package profiles

import (
	"errors"
	"fmt"
	"slices"

	"fieldfuse/core/gp"
	"fieldfuse/core/partition"
)

// Restore makes a profile that was read from a journal ready for use. Journals get passed around,
// so it checks whatever could crash the program, reach the terminal or name a file.
func (p *Profile) Restore() error {
	if len(p.Robots) == 0 || len(p.Robots) > MaxRobots {
		return fmt.Errorf("the profile has %d robots", len(p.Robots))
	}
	for i, robot := range p.Robots {
		if err := CheckRobotName(robot.Name); err != nil {
			return fmt.Errorf("robot name %w", err)
		}
		if !slices.Contains(Kinds, robot.Kind) || min(robot.SpeedMps, robot.PowerW) <= 0 || slices.Index(p.RobotNames(), robot.Name) != i {
			return fmt.Errorf("robot %q is not valid", robot.Name)
		}
		if !slices.EqualFunc(robot.Primitives.Named, p.Plan.Weights.Named, func(own partition.Primitive, d partition.Dimension) bool {
			return own.Name == d.Name && primitiveName.MatchString(d.Name) && slices.Contains(partition.Types, d.Type)
		}) {
			return fmt.Errorf("the primitives of robot %q are not the team's", robot.Name)
		}
	}
	if !(p.Area.Bounds.SizeM() > 0) || p.Area.Bounds.Empty() || !slices.Contains(gp.Kernels, p.Kernel) {
		return errors.New("the profile has no valid area or kernel")
	}
	if err := CheckCells(p.Area.Bounds, p.Area.CellM); err != nil && len(p.Area.Stations) == 0 {
		return fmt.Errorf("cell_m %w", err)
	}
	if truth := p.Field.Truth; truth != nil && !truth.whole() {
		return errors.New("the profile's truth is not whole")
	}
	p.Ground = NewGround(p.Frame, p.Area)
	return nil
}

func (t *Truth) whole() bool {
	if t.Raster == nil {
		return len(t.Values) > 0 && len(t.Values) == len(t.Stations)
	}
	grid, cells := t.Raster.Grid, len(t.Raster.Values)
	return min(grid.Cols, grid.Rows) > 0 && max(grid.Cols, grid.Rows) <= cells && grid.Len() == cells && min(grid.Cell.X, grid.Cell.Y) > 0
}
