package export

import (
	"slices"

	"fieldfuse/core/geo"
	"fieldfuse/mission"
	"fieldfuse/mission/model"
)

// Track is where one robot went, and where it took samples.
type Track struct {
	Robot   string
	Lines   [][]geo.Point
	Samples []geo.Point
}

// TracksThrough returns each robot's samples, joined in order where they run on as a track does.
func TracksThrough(robots []string, data model.Data) []Track {
	tracks := sampled(robots, data)
	for i := range tracks {
		tracks[i].Lines = linesThrough(tracks[i].Samples)
	}
	return tracks
}

func sampled(robots []string, data model.Data) []Track {
	tracks := make([]Track, len(robots))
	for i, name := range robots {
		tracks[i].Robot = name
	}
	for _, sample := range data.Samples {
		tracks[sample.Robot].Samples = append(tracks[sample.Robot].Samples, sample.At)
	}
	return tracks
}

// linesThrough breaks a line at each jump. Places that are listed in no order have no lines.
func linesThrough(places []geo.Point) (lines [][]geo.Point) {
	const jumpInSteps, leastStepsAcross, stepsPerJump = 6, 12, 20
	var stepsM []float64
	for i := 1; i < len(places); i++ {
		if stepM := places[i].DistanceTo(places[i-1]); stepM > 0 {
			stepsM = append(stepsM, stepM)
		}
	}
	if stepsM = geo.Thin(stepsM, 5000); len(stepsM) == 0 {
		return nil
	}
	slices.Sort(stepsM)
	usualM, sizeM := stepsM[len(stepsM)/2], geo.BoundsOf(places...).SizeM()
	if usualM > sizeM/leastStepsAcross {
		return nil
	}
	jumpM, from := min(max(jumpInSteps*usualM, sizeM/100), 1.5*sizeM/leastStepsAcross), 0
	jumpsLeft := 2 + len(places)/stepsPerJump
	for to := 1; to <= len(places); to++ {
		if to == len(places) || places[to].DistanceTo(places[to-1]) > jumpM {
			if to-from > 1 {
				lines = append(lines, places[from:to])
			}
			if from, jumpsLeft = to, jumpsLeft-1; jumpsLeft < 0 {
				return nil
			}
		}
	}
	return lines
}

// TracksOf returns the tracks that a mission's robots reported.
func TracksOf(s *mission.State) []Track {
	tracks := sampled(s.Profile.RobotNames(), s.Data())
	for robot, fixes := range s.Tracks {
		line := make([]geo.Point, len(fixes))
		for i, fix := range fixes {
			line[i] = fix.At
		}
		if line = slices.Compact(line); len(line) > 1 {
			tracks[robot].Lines = [][]geo.Point{line}
		}
	}
	return tracks
}
