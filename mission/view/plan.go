package view

import (
	"errors"
	"slices"

	"fieldfuse/core/geo"
	"fieldfuse/core/plan"
	"fieldfuse/mission"
	"fieldfuse/mission/planning"
	"fieldfuse/profiles"
)

// Plan is what a mission is after, and how its tours stand.
type Plan struct {
	// Aim words the objective, unless it is the whole map. Threshold is for a Contour.
	Aim       string
	Contour   bool
	Threshold float64
	// Tours is false for a planner that chooses one goal at a time.
	Tours bool
	// Silent robots keep their samples until they are back.
	Silent bool
	// Current is true while the tours rest on the present settings, which Premises numbers.
	Current  bool
	Premises int
	// Marks counts the zones and foci that the operator has added.
	Marks int
}

func planOf(s *mission.State) Plan {
	settings := s.Profile.Plan
	p := Plan{Aim: s.Profile.Aim(), Tours: plan.FollowsTours(settings.Planner), Silent: settings.Silent, Current: s.Planned(), Premises: s.Premises, Marks: len(s.Marks)}
	if settings.Objective == profiles.Contour {
		p.Contour, p.Threshold = true, settings.Threshold
	}
	return p
}

// drawnTour is a robot's path, and what it was made from.
type drawnTour struct {
	ground *profiles.Ground
	start  geo.Point
	stops  []geo.Point
	path   []geo.Point
}

// tours routes again only those that have changed.
func (v *Viewer) tours(s *mission.State) [][]geo.Point {
	paths := make([][]geo.Point, len(s.Robots))
	for robot := range paths {
		r, kept := &s.Robots[robot], &v.drawn[robot]
		if start := s.TourStart(robot); kept.ground != s.Ground || kept.start != start || !slices.Equal(kept.stops, r.Tour) || !r.Working() || kept.path == nil {
			*kept = drawnTour{s.Ground, start, r.Tour, s.Itinerary(robot).Path}
		}
		paths[robot] = kept.path
	}
	return paths
}

func (v *Viewer) expected(s *mission.State) (shares []float64, err error) {
	if c := v.canvas; c.expectedOf != s.Tours {
		if c.expected, c.expectedOf = nil, s.Tours; s.Tours != nil {
			c.expected, err = v.advisor.ExpectedSD(s, c.points)
		}
	}
	return v.canvas.expected, err
}

// overallSD is 0 but in setup, once there are tours.
func (v *Viewer) overallSD(s *mission.State) (_ float64, err error) {
	if s.Phase != mission.Setup || s.Tours == nil {
		return 0, nil
	}
	if v.overallOf != s.Tours {
		v.overallOf = s.Tours
		v.overall, err = v.advisor.OverallSD(s)
	}
	return v.overall, err
}

func outlookOf(s *mission.State) (picture Picture, err error) {
	if s.Phase == mission.Setup && s.Planned() {
		picture.Outlook, err = planning.Outlook(s)
	}
	return picture, err
}

func outlinesOf(foci []profiles.Focus) (outlines [][]geo.Point) {
	for _, focus := range foci {
		for _, ring := range slices.Concat(focus.Polygons...) {
			outlines = append(outlines, slices.Concat(ring, ring[:min(len(ring), 1)]))
		}
	}
	return outlines
}

// Still is a mission that stands in one state.
type Still struct {
	Viewer *Viewer
	State  *mission.State
}

// Snapshot implements Mission.
func (m Still) Snapshot() Snapshot { return m.Viewer.Snapshot(m.State, Clock{}, nil) }

// Query implements Mission.
func (m Still) Query(query Query) (Picture, error) { return m.Viewer.Query(m.State, query) }

// Order implements Mission.
func (Still) Order(Order) error { return errors.New("this mission is only being looked at") }
