package interview

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"fieldfuse/core/geo"
	"fieldfuse/profiles"
)

// askArea has no default, since no ground can be assumed to be safe.
func (v *interview) askArea() {
	if !slices.ContainsFunc(v.Robots, func(r *robot) bool { return !r.Plain }) {
		v.Metres = v.choice("The robots' coordinates", "metres", "degrees") == "metres"
	}
	if v.Metres { // which may well be a room, where the usual margin would leave no ground
		v.MarginM = v.number("Metres to keep from walls and edges", 1, profiles.Range{Max: 1000})
	}
	var profile *profiles.Profile
	v.ask("Area: a GeoJSON, KML or .plan file, or a radius in m around the robots", "", func(answer string) (err error) {
		v.File, v.Polygon, v.RadiusM = "", nil, 0
		switch radiusM, notNumber := strconv.ParseFloat(strings.TrimSpace(strings.TrimSuffix(answer, "m")), 64); {
		case answer == "":
			err = errors.New("the area has no default; give a file or a radius")
		case notNumber == nil:
			err = v.encircle(radiusM)
		default:
			// A terminal puts quotes round a file that is dropped on it.
			v.File = profiles.RelativeTo(filepath.Dir(v.Path), strings.Trim(answer, `'"`))
		}
		if err == nil {
			_, profile, err = v.write(v.Path)
		}
		return err
	})
	if v.refusal != nil {
		return
	}
	span := profile.Area.Bounds.Span()
	if v.say("  That is %.0f by %.0f m.", span.X, span.Y); v.File == "" {
		v.say("  A circle knows of no shore, tree or road. Add a zone to the profile for each.")
	}
	for _, r := range v.Robots {
		if r.At == nil {
			continue
		}
		if err := profile.Ground.CheckPlace(profiles.Kind(r.Kind), profile.Frame.FromUser(*r.At)); err != nil {
			v.say("  Before the start: %s %v.", r.Name, err)
		}
	}
}

func (v *interview) encircle(radiusM float64) error {
	const corners = 16
	if err := (profiles.Range{Min: 1, Max: 100_000}).Check(radiusM); err != nil {
		return fmt.Errorf("the radius %w", err)
	}
	var places []geo.Point
	for _, r := range v.Robots {
		if r.At != nil {
			places = append(places, *r.At)
		}
	}
	if places == nil {
		return errors.New("no robot has a position to draw a circle around; give a file, or start again once one has a GPS fix")
	}
	var frame geo.Frame
	if !v.Metres {
		frame = geo.FrameAround(places)
	}
	for _, corner := range frame.Ring(geo.BoundsOf(frame.AllFromUser(places)...).Centre(), radiusM, corners) {
		v.Polygon = append(v.Polygon, frame.ToUser(corner))
	}
	v.RadiusM = radiusM
	return nil
}
