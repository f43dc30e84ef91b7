package readings

import (
	"fieldfuse/core/geo"
	"fieldfuse/profiles"
)

// PointsAt returns the places that a table lists, in order.
func (s *Set) PointsAt(path string, columns profiles.Columns) ([]geo.Point, error) {
	byName := profiles.Columns{Degrees: &s.Frame.Degrees, PlacesOnly: true, Strict: true}
	table, err := profiles.ReadTable(path, byName)
	if err != nil && columns.X+columns.Y != "" {
		// The places may be written as the samples are.
		byName.X, byName.Y = columns.X, columns.Y
		table, err = profiles.ReadTable(path, byName)
	}
	return s.Frame.AllFromUser(table.Places), err
}
