package mission

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"fieldfuse/core/geo"
	"fieldfuse/core/plan"
	"fieldfuse/profiles"
	"fieldfuse/robotlink"
)

// This file holds the orders that name a place: a zone, a focus, and sending a robot.

// maxMarks keeps routing quick, and a briefing small.
const maxMarks = 100

// Foci returns the regions that count for more: the profile's and the operator's.
func (b *Books) Foci() []profiles.Focus { return b.Profile.FociWith(b.Marks) }

func (d *decider) mark(mark *profiles.Mark) error {
	switch planner := d.Profile.Plan.Planner; {
	case mark == nil:
		return errors.New("a mark needs a centre and a radius")
	case len(d.Marks) >= maxMarks:
		return fmt.Errorf("there are %d marks, which is the limit", maxMarks)
	case !mark.Zone && planner != plan.Tour:
		return fmt.Errorf("%s takes no notice of a focus; only the tour planner does", planner)
	}
	if err := d.Profile.CheckMark(*mark); err != nil {
		return err
	}
	if mark.Zone {
		if err := d.checkZone(*mark); err != nil {
			return err
		}
	}
	if d.emit(noRobot, Record{Command: &Command{Verb: Mark, Mark: mark}}); mark.Zone {
		d.forEachOut(func(robot int) { d.avoid(robot, *mark) })
		if !d.Profile.Simulated() {
			d.warn(noRobot, "no autopilot's fence holds that zone, so a failsafe's return may cross it")
		}
	}
	return nil
}

// checkZone refuses a zone that any robot could not keep out of and still get home.
func (d *decider) checkZone(mark profiles.Mark) error {
	zone, after := d.Profile.ZoneOf(mark), *d
	after.Ground = d.Ground.With(zone)
	for robot := range d.Robots {
		r, now := &d.Robots[robot], d.now(robot)
		if slices.ContainsFunc([]geo.Point{r.Home, d.homeToBe(robot)}, geo.NewShape(zone.Polygons...).Contains) {
			return fmt.Errorf("that zone would hold the home of %s", r.Name)
		}
		if r.Parked != nil && r.Owed == 0 {
			continue
		}
		if _, err := after.Ground.Firm().Base(r.Robot); err != nil {
			return fmt.Errorf("that zone would shut in the home of %s", r.Name)
		}
		if !r.Launched() || r.Parked != nil {
			continue
		}
		if _, routed := after.routeHome(robot); !routed {
			return fmt.Errorf("that zone would cut %s off from its home", r.Name)
		}
		if r.Doing(robotlink.Return) && d.touches(mark, now.At, r.Home) {
			return fmt.Errorf("the autopilot of %s is bringing it straight home through that zone; hold it first", r.Name)
		}
		tariff := d.tariff(robot, now)
		cost := after.costOfGoingHome(robot, &tariff)
		// A robot that is just scraping home is no reason to refuse a zone that is out of its way.
		inItsWay := cost.M > d.costOfGoingHome(robot, &tariff).M+sameM || d.touches(mark, now.At, r.Route...)
		if budget, forbidden := tariff.forbids(cost); forbidden && inItsWay {
			return fmt.Errorf("%s could not get home round that zone: %s does not allow it", r.Name, budget)
		}
	}
	return nil
}

// sameM is how much two measures of one route may differ.
const sameM = 1e-3

func (d *decider) homeToBe(robot int) geo.Point {
	if d.Phase == Setup && d.Robots[robot].HomeAtLaunch {
		return d.now(robot).At
	}
	return d.Robots[robot].Home
}

// touches reports whether a route comes within the margin of a mark's zone.
func (d *decider) touches(mark profiles.Mark, from geo.Point, route ...geo.Point) bool {
	const roundingM = 0.1
	var reachM float64
	for _, corner := range d.Profile.ZoneOf(mark).Polygons[0][0] {
		reachM = max(reachM, corner.DistanceTo(mark.Centre)+d.Profile.Area.MarginM+roundingM)
	}
	for _, to := range route {
		if (geo.Segment{From: from, To: to}).DistanceTo(mark.Centre) < reachM {
			return true
		}
		from = to
	}
	return from.DistanceTo(mark.Centre) < reachM
}

// avoid stops a robot whose errand a new zone has changed. It keeps its goal if it still can.
func (d *decider) avoid(robot int, mark profiles.Mark) {
	r, at := &d.Robots[robot], d.now(robot).At
	goal, touched := r.Goal, d.touches(mark, at, r.Route...)
	switch {
	case r.Launched() && (r.Silent || r.Pilot != ""):
		d.warn(robot, "is not under our command, so nothing keeps it out of the new zone")
		return
	case r.Held && touched:
		d.warn(robot, "is held in or beside the new zone; resume or recall it to bring it out")
	}
	if goal == nil {
		if touched && r.Route != nil {
			d.emit(robot, Record{Command: &Command{Verb: Reroute}})
		}
		return
	}
	_, back, refusal := d.vet(robot, goal.At)
	if touched || back.LengthM > goal.Back.LengthM+sameM || refusal != nil && refusal.At != nil {
		if d.emit(robot, Record{Command: &Command{Verb: Reroute}}); refusal == nil {
			d.emit(robot, Record{Goal: &Goal{goal.At, goal.Reason, back}})
		}
	}
}

func (d *decider) unmark() error {
	if len(d.Marks) == 0 {
		return errors.New("no zone or focus has been added here")
	}
	d.emit(noRobot, Record{Command: &Command{Verb: Unmark}})
	return nil
}

// send gives a robot a goal in place of its own. The route follows once it has stopped.
func (d *decider) send(robot int, to *geo.Point) error {
	if robot == noRobot || to == nil {
		return errors.New("name a robot and a place to send it to")
	}
	switch r := &d.Robots[robot]; {
	case r.Parked != nil || r.Doing(robotlink.Park):
		return fmt.Errorf("%s has finished", r.Name)
	case r.Silent || r.Pilot != "":
		return fmt.Errorf("%s is not under our command", r.Name)
	case r.Held:
		return fmt.Errorf("%s is held; resume it first", r.Name)
	case r.Homing != nil:
		return fmt.Errorf("%s is on its way home: %s", r.Name, r.Homing.Reason)
	}
	goal := *to
	if stations := d.Profile.Area.Stations; len(stations) > 0 {
		goal = slices.MinFunc(stations, func(a, b geo.Point) int { return cmp.Compare(a.DistanceTo(*to), b.DistanceTo(*to)) })
	}
	_, back, refusal := d.vet(robot, goal)
	if refusal != nil {
		return fmt.Errorf("%s cannot be sent there: %s", d.Robots[robot].Name, refusal.Reason)
	}
	d.emit(robot, Record{Command: &Command{Verb: Send, To: &goal}})
	d.emit(robot, Record{Goal: &Goal{goal, "sent by the operator", back}})
	return nil
}

// checkMarks guards Apply against marks that no engine wrote.
func (s *State) checkMarks(r Record) error {
	var marks []profiles.Mark
	switch {
	case r.Briefing != nil:
		marks = r.Briefing.Marks
	case r.Command == nil:
	case r.Command.Verb == Mark && r.Command.Mark == nil, r.Command.Verb == Unmark && len(s.Marks) == 0:
		return errors.New("the mark is missing")
	case r.Command.Verb == Mark:
		marks = append(slices.Clip(s.Marks), *r.Command.Mark)
	}
	if len(marks) > maxMarks || slices.ContainsFunc(marks, func(mark profiles.Mark) bool { return s.Profile.CheckMark(mark) != nil }) {
		return errors.New("the marks are not valid")
	}
	return nil
}

// setMarks lays the ground out afresh only if a zone has gone, since its routes are dear to prepare.
func (b *Books) setMarks(marks []profiles.Mark) {
	kept := min(len(marks), len(b.Marks))
	if len(marks) == len(b.Marks) {
		return
	}
	if slices.ContainsFunc(b.Marks[kept:], func(mark profiles.Mark) bool { return mark.Zone }) {
		shallows := b.Ground.Shallows()
		b.Ground, kept = b.Profile.Ground, 0
		for _, patch := range shallows {
			b.Ground = b.Ground.WithShallows(patch)
		}
	}
	for _, mark := range marks[kept:] {
		if mark.Zone {
			b.Ground = b.Ground.With(b.Profile.ZoneOf(mark))
		}
	}
	b.Marks, b.Premises = marks, b.Premises+1
}
