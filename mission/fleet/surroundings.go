package fleet

import (
	"slices"

	"fieldfuse/core/geo"
	"fieldfuse/profiles"
	"fieldfuse/robotlink/autopilot"
)

// surroundings returns a function that describes the ground from where a robot stands. It is asked
// at every poll, so it works again only when the robot has been moved.
func surroundings(profile *profiles.Profile, robot profiles.Robot) func(geo.Point) autopilot.Surroundings {
	const movedM = 5
	var known autopilot.Surroundings
	var knownAt *geo.Point
	return func(at geo.Point) autopilot.Surroundings {
		if knownAt == nil || knownAt.DistanceTo(at) > movedM {
			known, knownAt = autopilot.Surroundings{ReturnMayCross: returnMayCross(profile, robot.Kind, at)}, &at
			known.Inside, known.Outside = fenceOf(profile, robot, at)
		}
		return known
	}
}

func returnMayCross(profile *profiles.Profile, kind profiles.Kind, home geo.Point) bool {
	const triedAcross = 24
	router, bounds := profile.Ground.Router(kind), profile.Area.Bounds
	if profile.Ground.CheckPlace(kind, home) != nil {
		return true
	}
	// Zones have their own test, since a small one could slip between the lines that are tried.
	tried := slices.Concat(geo.GridOver(bounds, bounds.SizeM()/triedAcross).Centres(router.Clear), profile.Area.Stations)
	return slices.ContainsFunc(tried, func(p geo.Point) bool { return !router.Straight(home, p) }) ||
		slices.ContainsFunc(zoneRings(profile, kind), func(ring geo.Ring) bool { return slices.ContainsFunc(ring, profile.Ground.Contains) })
}

func zoneRings(profile *profiles.Profile, kind profiles.Kind) (rings []geo.Ring) {
	for _, zone := range profile.Area.Zones {
		for _, polygon := range zone.Polygons {
			// A fence has no way to say that a hole in a zone is open, so none is made of one.
			if slices.Contains(zone.Blocks, kind) && len(polygon) == 1 {
				rings = append(rings, polygon[0])
			}
		}
	}
	return rings
}

// fenceOf returns the area itself if it has few enough corners and holds the robot and its home.
// Otherwise a rectangle round them all stands in, since a robot outside its fence cannot arm.
func fenceOf(profile *profiles.Profile, robot profiles.Robot, at geo.Point) (inside geo.Ring, outside []geo.Ring) {
	const roomM = 10
	ends := []geo.Point{at}
	if !robot.HomeAtLaunch {
		ends = append(ends, robot.Home)
	}
	zones := zoneRings(profile, robot.Kind)
	fits := func(rings ...geo.Ring) bool {
		return len(slices.Concat(rings...))+len(slices.Concat(zones...)) <= autopilot.MaxFencePoints
	}
	ashore := slices.ContainsFunc(ends, func(p geo.Point) bool { return !profile.Ground.Router(robot.Kind).Clear(p) })
	if outlines := profile.Area.Outlines; len(outlines) == 1 && len(outlines[0]) == 1 && fits(outlines[0][0]...) && !ashore {
		return outlines[0][0][0], slices.Concat(outlines[0][0][1:], zones)
	}
	if rectangle := profile.Area.Bounds.Extend(ends...).Pad(roomM).Ring(); fits(rectangle) {
		return rectangle, zones
	}
	return nil, nil
}
