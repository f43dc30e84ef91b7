package readings

import (
	"fieldfuse/core/geo"
	"fieldfuse/profiles"
)

// Cells returns the centres of a map's cells: in an area file if one is named, else in the
// missions' area, else around the samples. Without a size, it chooses one.
func (s *Set) Cells(areaPath string, sizeM *float64) ([]geo.Point, error) {
	area := profiles.Area{Bounds: s.Bounds()}
	switch {
	case areaPath != "":
		var err error
		if area, err = s.readArea(areaPath); err != nil {
			return nil, err
		}
	case s.Profile != nil && sizeM == nil:
		return s.Profile.MapPoints(), nil
	case s.Profile != nil:
		area = s.Profile.Area
	}
	cellM := profiles.DefaultCellM(area.Bounds)
	if sizeM != nil {
		cellM = *sizeM
	}
	if err := profiles.CheckCells(area.Bounds, cellM); err != nil {
		return nil, profiles.Refuse("--cell-m", "the size %v", err)
	}
	cells := geo.GridOver(area.Bounds, cellM).Centres(profiles.NewGround(s.Frame, area).Contains)
	if len(cells) == 0 {
		return nil, profiles.Refuse("--cell-m", "a size of %g m puts no cell centre in the area; make it smaller", cellM)
	}
	return cells, nil
}

func (s *Set) readArea(path string) (area profiles.Area, err error) {
	outline, err := profiles.ReadOutline(path)
	if err != nil {
		return area, err
	}
	if outline, err = profiles.ProjectPolygons(s.Frame, outline); err != nil {
		return area, profiles.Refuse(path, "%v", err)
	}
	area.Outlines = [][]geo.Polygon{outline}
	area.Bounds = profiles.NewGround(s.Frame, area).Region().Bounds()
	if area.Bounds.Empty() || area.Bounds.Pad(area.Bounds.SizeM()).Overlap(s.Bounds()).Empty() {
		return area, profiles.Refuse(path, "is far from every sample; check that both are in the same coordinates, longitude first")
	}
	return area, nil
}
