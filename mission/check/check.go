// Package check says what a profile will do and what is wrong with it. It opens no port.
package check

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"path/filepath"

	"fieldfuse/core/geo"
	"fieldfuse/core/plan"
	"fieldfuse/mission"
	"fieldfuse/mission/fleet"
	"fieldfuse/mission/planning"
	"fieldfuse/profiles"
	"fieldfuse/robotlink/port"
)

// Report is what is known of a mission before it starts.
type Report struct {
	Name      string             `json:"name"`
	Planner   string             `json:"planner"`
	Objective profiles.Objective `json:"objective"`
	Silent    bool               `json:"silent"`
	Area      Area               `json:"area"`
	Robots    []Robot            `json:"robots"`
	// ExpectedSD and Outlook are shares of the field's sd. Only a planner of tours has them.
	ExpectedSD float64             `json:"expected_sd,omitempty"`
	Outlook    []planning.Prospect `json:"outlook,omitempty"`
	Warnings   []string            `json:"warnings"`

	// State is the mission in setup, with its tours.
	State *mission.State `json:"-"`
	// Refusal is why the mission could take no sample, or nil.
	Refusal error `json:"-"`
}

// Area describes the ground. Its shares are of the area, or of the stations.
type Area struct {
	SpanM geo.Point `json:"span_m"`
	// Places counts the map's cells, or the stations.
	Places   int  `json:"places"`
	Stations bool `json:"stations"`
	Zones    int  `json:"zones"`
	Foci     int  `json:"foci"`
	// No robot samples these shares: zones close one, no route leads to one, and no budget stretches to one.
	ClosedShare float64 `json:"closed_share"`
	CutOffShare float64 `json:"cut_off_share"`
	TooFarShare float64 `json:"too_far_share"`
}

// Robot is one robot's part.
type Robot struct {
	Name       string           `json:"name"`
	Kind       profiles.Kind    `json:"kind"`
	Link       string           `json:"link"`
	Sensor     string           `json:"sensor"`
	Budget     profiles.Amounts `json:"budget"`
	ReservePct float64          `json:"reserve_pct"`
	CanLeave   bool             `json:"can_leave"`
	// HomeLegM is the straight leg from its home to open ground.
	HomeLegM float64 `json:"home_leg_m"`
	// Planned is what its tour takes, and Route is its waypoints in the profile's coordinates.
	Planned *profiles.Amounts `json:"planned,omitempty"`
	Route   [][2]float64      `json:"route,omitempty"`
}

// Profile checks a profile and plans its mission. An error is one that a run would meet too.
func Profile(profile *profiles.Profile, seed uint64) (*Report, error) {
	if err := fleet.Check(profile); err != nil {
		return nil, err
	}
	s, area := mission.NewState(profile, seed), profile.Area
	places := profile.MapPoints()
	report := &Report{
		Name: profile.Name, Planner: profile.Plan.Planner, Objective: profile.Plan.Objective, Silent: profile.Plan.Silent, State: s, Warnings: []string{},
		Area: Area{SpanM: area.Bounds.Span(), Places: len(places), Stations: len(area.Stations) > 0, Zones: len(area.Zones), Foci: len(area.Foci)},
	}
	if plan.FollowsTours(report.Planner) {
		if err := report.plan(); err != nil {
			return nil, err
		}
	}
	if report.Planner != plan.Tour && (len(area.Foci) > 0 || profile.Aim() != "") {
		report.warn("%s takes no notice of plan.objective or area.focus; only tour does", report.Planner)
	}
	report.survey(places)
	return report, nil
}

func (r *Report) warn(format string, args ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
}

func (r *Report) plan() error {
	tours, err := new(planning.Advisor).Tour(r.State)
	if err != nil {
		return err
	}
	if err := r.State.Apply(mission.Record{N: 1, Tours: tours}); err != nil {
		return err
	}
	r.Outlook, err = planning.Outlook(r.State)
	for _, prospect := range r.Outlook {
		if prospect.BudgetTimes == 1 {
			r.ExpectedSD = prospect.ExpectedSD
		}
	}
	return err
}

// access is how near a robot comes to sampling a place. More is better.
type access int

const (
	closed access = iota
	cutOff
	tooFar
	// inMargin is no fault: it is as near to an edge as the profile lets robots go.
	inMargin
	open
)

func (r *Report) survey(places []geo.Point) {
	const maxPlaces = 4001
	s := r.State
	if bounds := s.Profile.Area.Bounds; !r.Area.Stations && len(places) > maxPlaces {
		// Every nth cell could be one column of the map.
		if coarse := geo.GridOver(bounds, s.Profile.Area.CellM*math.Sqrt(float64(len(places))/maxPlaces)).Centres(s.Ground.Contains); coarse != nil {
			places = coarse
		}
	}
	places = geo.Thin(places, 2*maxPlaces)
	best, someoneLeaves := make([]access, len(places)), false
	for robot := range s.Robots {
		base, _ := s.Base(robot) // loading the profile has checked it
		tariff := s.Tariff(robot)
		// As at the start of a mission, a sample where it joins the area is enough to leave for.
		there, short := accessTo(s, robot, &tariff, base.Gate)
		canLeave := there == open && !r.Area.Stations
		for i, place := range places {
			there, budget := accessTo(s, robot, &tariff, place)
			best[i], canLeave, short = max(best[i], there), canLeave || there == open, cmp.Or(short, budget)
		}
		problem := fmt.Sprintf("robot %q cannot leave home: %s is too small for one sample and the way back, with its reserve; raise it", s.Robots[robot].Name, short)
		if short == "" {
			problem = fmt.Sprintf("robot %q cannot leave home: no route leads to any station; check its home, its range_m and the zones", s.Robots[robot].Name)
		}
		if someoneLeaves = someoneLeaves || canLeave; !canLeave {
			r.warn("%s", problem)
			r.Refusal = profiles.Refuse(s.Profile.Source.Name, "no robot can take a sample: %s", problem)
		}
		r.describe(robot, base, canLeave)
	}
	if someoneLeaves {
		r.Refusal = nil
	}
	r.tally(best)
}

// accessTo also returns the budget that a place is too far for.
func accessTo(s *mission.State, robot int, tariff *mission.Tariff, at geo.Point) (access, profiles.Setting) {
	router := s.Ground.Router(s.Robots[robot].Kind)
	base, _ := s.Base(robot)
	place, isClear := base.Place(at)
	switch {
	case !router.Region().Contains(at):
		return closed, ""
	case !router.Clear(at):
		return inMargin, ""
	case !isClear:
		return cutOff, ""
	}
	back, routed := base.TripHome(place)
	if !routed {
		return cutOff, ""
	}
	if budget, refused := tariff.Refuses(back.Reversed(), back); refused {
		return tooFar, budget
	}
	return open, ""
}

func (r *Report) tally(best []access) {
	var counts [open + 1]float64
	for _, there := range best {
		counts[there]++
	}
	all, whole := float64(len(best)), "the area"
	if r.Area.Stations {
		whole = "the stations"
	}
	r.Area.ClosedShare, r.Area.CutOffShare, r.Area.TooFarShare = counts[closed]/all, counts[cutOff]/all, counts[tooFar]/all
	if counts[cutOff] > 0 {
		r.warn("%s of %s is cut off from every robot, and will be mapped but never visited; check the zones, range_m and area.margin_m", Percent(r.Area.CutOffShare), whole)
	}
	if counts[tooFar] > 0 {
		r.warn("%s of %s is too far for any robot to sample and get home; raise a budget, or move a home", Percent(r.Area.TooFarShare), whole)
	}
}

// Percent never rounds a share down to nothing.
func Percent(share float64) string {
	if share > 0 && share < 0.01 {
		return "under 1%"
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

func (r *Report) describe(i int, base *geo.Base, canLeave bool) {
	s := r.State
	own := &s.Robots[i]
	robot := Robot{
		Name: own.Name, Kind: own.Kind, Link: own.Link, Sensor: own.Sensor, Budget: own.Budget, ReservePct: own.ReservePct,
		CanLeave: canLeave, HomeLegM: s.Profile.Frame.TravelM(base.Home, base.Gate),
	}
	if s.Tours != nil {
		itinerary := s.Itinerary(i)
		robot.Planned = new(s.Price(i, itinerary))
		for _, waypoint := range itinerary.Path {
			at := s.Profile.Frame.ToUser(waypoint)
			robot.Route = append(robot.Route, [2]float64{at.X, at.Y})
		}
		if canLeave && robot.Route == nil {
			r.warn("robot %q has no part in the plan; check its budgets and its home", own.Name)
		}
	}
	switch {
	case own.HomeAtLaunch:
		r.warn("robot %q has no home, so it will be where the robot stands at the start; these figures take one near the middle of the southern edge", own.Name)
	case !s.Ground.Contains(own.Home) && robot.HomeLegM >= 0.5:
		r.warn("the home of robot %q is outside the area; see that its straight leg of %.0f m to open ground is clear", own.Name, robot.HomeLegM)
	}
	if address, err := port.ParseAddress(own.Link); err == nil && address.Scheme == port.Serial && filepath.IsAbs(address.Target) {
		if _, err := os.Stat(address.Target); err != nil {
			r.warn("robot %q: %s is not on this machine now; plug its radio in, or see fieldfuse ports", own.Name, address.Target)
		}
	}
	r.Robots = append(r.Robots, robot)
}
