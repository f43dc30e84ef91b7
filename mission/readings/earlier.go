package readings

import (
	"fmt"
	"math"
	"slices"

	"fieldfuse/core/geo"
	"fieldfuse/core/gp"
	"fieldfuse/profiles"
)

// Earlier reads the samples that a mission is to start from, in its frame. A mission's folder
// gives its own samples and those that it started from.
func Earlier(paths []string, profile *profiles.Profile) ([]gp.Sample, []Input, error) {
	set, err := gather(paths, func(path string) (Input, error) { return readEarlier(path, profile) })
	if err != nil {
		return nil, nil, err
	}
	samples := set.Data.InOrder()
	moveSamples(samples, set.Frame, profile.Frame)
	return samples, set.Inputs, nil
}

func readEarlier(path string, profile *profiles.Profile) (Input, error) {
	if IsTlog(path) {
		return Input{}, profiles.Refuse(path, "holds raw readings; give --from the mission's folder, or a table")
	}
	input, err := read(path, profiles.Columns{Time: "none"})
	if err != nil {
		// Of several columns, one may have the field's name.
		var namedErr error
		if input, namedErr = read(path, profiles.Columns{Value: profile.Field.Name, Time: "none"}); namedErr != nil {
			return input, fmt.Errorf("%w\n--from reads columns by name: x and y or lon and lat, and value or %q", err, profile.Field.Name)
		}
	}
	if input.table.Degrees != profile.Frame.Degrees {
		return input, profiles.Refuse(path, "and the profile are not both in degrees (lon, lat) or both in metres (x, y); convert it, or rename its columns")
	}
	places := slices.Clip(input.table.Places)
	if input.stored != nil {
		if unit := input.stored.Profile.Field.Unit; unit != "" && profile.Field.Unit != "" && unit != profile.Field.Unit {
			return input, profiles.Refuse(path, "has values in %q, and field.unit is %q; start from a mission of the same field", unit, profile.Field.Unit)
		}
		for _, sample := range input.earlier() {
			places = append(places, input.stored.Profile.Frame.ToUser(sample.At))
		}
	}
	if len(places) == 0 {
		return input, profiles.Refuse(path, "holds no samples to start from; leave it out")
	}
	near := profile.Area.Bounds.Pad(profile.Area.Bounds.SizeM())
	for _, place := range places {
		if !near.Contains(profile.Frame.FromUser(place)) {
			return input, profiles.Refuse(path, "has a sample at %.9g, %.9g, far from the area; remove it, or check that both are in the same coordinates, longitude first", place.X, place.Y)
		}
	}
	return input, nil
}

// earlier returns the samples that a mission started from, in its own frame.
func (input Input) earlier() []gp.Sample {
	if input.stored == nil {
		return nil
	}
	return input.stored.Profile.Earlier
}

func moveSamples(samples []gp.Sample, from, to geo.Frame) {
	if from != to {
		for i := range samples {
			samples[i].At = to.FromUser(from.ToUser(samples[i].At))
		}
	}
}

// addEarlier adds the samples that each mission started from, but for those that another input has given.
func (s *Set) addEarlier() {
	first := 0
	for _, input := range s.Inputs {
		from, to := first, first+input.RowsUsed
		if first = to; len(input.earlier()) == 0 {
			continue
		}
		earlier := slices.Clone(input.earlier())
		moveSamples(earlier, input.stored.Profile.Frame, s.Frame)
		others := s.Data
		others.Samples = slices.Concat(s.Data.Samples[:from], s.Data.Samples[to:])
		s.Data.Earlier = append(s.Data.Earlier, subtract(earlier, others.InOrder())...)
	}
}

// subtract removes one copy of each known sample, so a reading that was truly repeated stays so.
// Copies have the same value, and places that differ only by the rounding of a table or a projection.
func subtract(samples, known []gp.Sample) []gp.Sample {
	const cellM = 1e-3
	cellOf := func(s gp.Sample, east, north float64) [3]float64 {
		return [3]float64{math.Floor(s.At.X/cellM) + east, math.Floor(s.At.Y/cellM) + north, s.Value}
	}
	copies := map[[3]float64]int{}
	for _, sample := range known {
		copies[cellOf(sample, 0, 0)]++
	}
	return slices.DeleteFunc(samples, func(sample gp.Sample) bool {
		for _, east := range []float64{0, -1, 1} {
			for _, north := range []float64{0, -1, 1} {
				if cell := cellOf(sample, east, north); copies[cell] > 0 {
					copies[cell]--
					return true
				}
			}
		}
		return false
	})
}
