package readings

import (
	"fieldfuse/mission"
	"fieldfuse/profiles"
)

// Area returns the ground to map, with its cell size: that of an area file if one is named, else the
// missions' own, else the ground near the samples. Without a size, it chooses one.
func (s *Set) Area(path string, sizeM *float64) (area profiles.Area, err error) {
	switch area.Bounds = s.Bounds(); {
	case path != "":
		if area, err = s.readArea(path); err != nil {
			return area, err
		}
	case s.Profile != nil && sizeM == nil:
		return s.Profile.Area, nil
	case s.Profile != nil:
		area = s.Profile.Area
		area.Stations = nil // a size asks for cells
	}
	if area.CellM = profiles.DefaultCellM(area.Bounds); sizeM != nil {
		area.CellM = *sizeM
	}
	if err := profiles.CheckCells(area.Bounds, area.CellM); err != nil {
		return area, profiles.Refuse("--cell-m", "the size %v", err)
	}
	if area.Outlines == nil {
		area.Outlines = profiles.AreaNear(s.places(), area.Bounds, area.CellM).Outlines
	}
	return area, nil
}

// Mission returns the state of the one mission that was read, or nil if anything else was.
func (s *Set) Mission() *mission.State {
	if len(s.Inputs) != 1 || s.Profile == nil {
		return nil
	}
	return s.Inputs[0].stored.State
}

func (s *Set) readArea(path string) (area profiles.Area, err error) {
	if area, err = profiles.ReadArea(path, s.Frame); err != nil {
		return area, err
	}
	if area.Bounds.Pad(area.Bounds.SizeM()).Overlap(s.Bounds()).Empty() {
		return area, profiles.Refuse(path, "is far from every sample; check that both are in the same coordinates, longitude first")
	}
	return area, nil
}
