package mission

import (
	"fmt"
	"slices"

	"fieldfuse/core/geo"
	"fieldfuse/mission/model"
	"fieldfuse/profiles"
	"fieldfuse/robotlink"
)

// Event is one moment of a mission.
type Event struct {
	// TS is seconds since the start, and 0 before it.
	TS float64
	// Telemetry holds each robot's.
	Telemetry []robotlink.Telemetry
	// Input is what else has happened, or nil.
	Input Input
}

// Input is an Instruction, Proposals, Fitted, Fused, Failed, *Tours, *Briefing, HandedOver, Resumed or a Note.
type Input interface{ isInput() }

func (Instruction) isInput() {}
func (Proposals) isInput()   {}
func (Fitted) isInput()      {}
func (Fused) isInput()       {}
func (Failed) isInput()      {}
func (*Tours) isInput()      {}
func (*Briefing) isInput()   {}
func (HandedOver) isInput()  {}
func (Resumed) isInput()     {}
func (Note) isInput()        {}

// Proposals is a planner's answer. It may be stale, so each is checked afresh.
type Proposals []Proposal

// Proposal offers a robot its next goal.
type Proposal struct {
	Robot int
	// Goal is nil if the planner has nothing for the robot.
	Goal   *geo.Point
	Reason string
	// Done says that a new battery would not give it a goal either.
	Done bool
}

// Fitted brings new hyperparameters.
type Fitted model.Fit

// Fused brings a fusion.
type Fused model.Fusion

// Work names a slow job that runs beside the engine.
type Work string

// The slow jobs.
const (
	Fitting  Work = "fitting"
	Planning Work = "planning"
	Touring  Work = "planning the tours"
	Fusing   Work = "fusing"
)

// Failed says that a slow job went wrong.
type Failed struct {
	Work    Work
	Problem string
}

// Decide returns the records that follow from an event, and changes nothing. The caller applies
// them and sends the robot orders among them. The error is why an operator's instruction was
// refused; the records hold even then.
func Decide(s *State, event Event) ([]Record, error) {
	d := &decider{Books: s.Books, state: s, event: event, samples: len(s.Samples)}
	d.Robots = slices.Clone(s.Robots)
	observe, steer := d.observe, d.steer
	if d.Profile.Plan.Silent {
		observe, steer = d.attend, d.await
	}
	if input, ok := event.Input.(Resumed); ok {
		d.resume(input)
		return d.records, nil // there is no telemetry yet
	}
	d.forEachOut(observe)
	var refusal error
	switch input := event.Input.(type) {
	case Instruction:
		refusal = d.obey(input)
	case Proposals:
		d.considerAll(input)
	case Fitted:
		d.emit(noRobot, Record{Fit: new(model.Fit(input))})
	case Fused:
		for _, warning := range model.Fusion(input).Warnings(d.Profile.RobotNames()) {
			d.warn(noRobot, "%s", warning)
		}
		d.emit(noRobot, Record{Fusion: new(model.Fusion(input))})
		d.fusedAll = input.Samples == d.samples
	case Failed:
		d.carryOnAfter(input)
	case *Tours:
		d.emit(noRobot, Record{Tours: input})
	case *Briefing:
		d.emit(noRobot, Record{Briefing: input})
	case HandedOver:
		d.takeHandOver(input)
	case Note:
		d.emit(noRobot, Record{Note: &input})
	}
	d.forEachOut(steer)
	d.turnRound()
	if d.Phase == Running && d.AllParked() && (d.samples == 0 || d.fusedAll || s.Fused() && d.samples == len(s.Samples)) {
		d.end()
	}
	return d.records, refusal
}

// decider works on its own copy of the books, so that each decision sees those before it.
type decider struct {
	Books
	state   *State
	event   Event
	records []Record
	// samples counts this event's too.
	samples int
	// fusedAll is true if this event brought the last word on every sample.
	fusedAll bool
}

const noRobot = -1

func (d *decider) forEachOut(do func(robot int)) {
	for robot := range d.Robots {
		if d.Phase == Running && d.Robots[robot].Parked == nil {
			do(robot)
		}
	}
}

// emit records a fact. A fact about a robot comes after its position, so that the track holds
// every corner and each decision can be checked against where it was made.
func (d *decider) emit(robot int, record Record) {
	if robot != noRobot {
		if passing := record.Sample != nil && record.Sample.Passing; record.Position == nil && !passing && d.Phase == Running && d.Robots[robot].Parked == nil {
			d.recordPosition(robot)
		}
		record.Robot = d.Robots[robot].Name
	}
	record.N, record.TS = d.N+1, d.event.TS
	d.apply(record, robot)
	d.records = append(d.records, record)
}

func (d *decider) warn(robot int, format string, args ...any) {
	d.emit(robot, Record{Note: &Note{Warning, fmt.Sprintf(format, args...)}})
}

func (d *decider) end() {
	phase := Finished
	if slices.ContainsFunc(d.Robots, func(r Robot) bool { return r.Parked.Away }) {
		phase = Interrupted
	}
	for robot := range d.Robots {
		if r := &d.Robots[robot]; r.Kind == profiles.Boat && r.Order.Action == robotlink.Park && !r.Parked.Away && r.Pilot == "" && !r.Simulated() {
			d.order(robot, robotlink.Stow)
		}
	}
	d.emit(noRobot, Record{End: &End{phase}})
}

func (d *decider) carryOnAfter(f Failed) {
	d.warn(noRobot, "%s failed, so the last good map and plan stand: %s", f.Work, f.Problem)
	if d.fusedAll = f.Work == Fusing; f.Work == Planning && d.Profile.Plan.Silent {
		d.brief(nil)
	}
	if f.Work == Touring && d.Tours == nil {
		d.emit(noRobot, Record{Tours: &Tours{Stops: make([][]geo.Point, len(d.Robots)), Premises: d.Premises}})
	}
	d.forEachOut(func(robot int) {
		if f.Work == Planning && d.Robots[robot].Waiting() {
			d.emit(robot, Record{Dropped: &Dropped{Reason: "the planner failed"}})
		}
	})
}

func (d *decider) considerAll(proposals Proposals) {
	if d.Profile.Plan.Silent {
		d.brief(proposals)
		return
	}
	for _, proposal := range proposals {
		switch {
		case d.Phase != Running || !d.Robots[proposal.Robot].Waiting():
		case proposal.Goal == nil:
			if d.turnHome(proposal.Robot, Spent, proposal.Reason); proposal.Done {
				d.cancelSorties(proposal.Robot, proposal.Reason)
			}
		default:
			d.consider(proposal.Robot, *proposal.Goal, proposal.Reason)
		}
	}
}

func (d *decider) consider(robot int, goal geo.Point, reason string) {
	route, back, refusal := d.vet(robot, goal)
	if refusal != nil {
		d.emit(robot, Record{Dropped: refusal})
		return
	}
	d.emit(robot, Record{Goal: &Goal{goal, reason, back}})
	d.emit(robot, Record{Route: &Route{route}})
}

// vet accepts a goal only if the robot can sample there and still get home by a legal route.
func (d *decider) vet(robot int, goal geo.Point) (route []geo.Point, back geo.Trip, refusal *Dropped) {
	route, back, ok := d.routeTo(robot, goal)
	if !ok {
		return nil, back, &Dropped{"no legal route leads there and back", &goal}
	}
	if slices.ContainsFunc(d.Occupied(robot), func(p geo.Point) bool { return p.DistanceTo(goal) < d.Profile.Area.SeparationM }) {
		return nil, back, &Dropped{Reason: "another robot is there"}
	}
	now := d.now(robot)
	tariff := d.tariff(robot, now)
	if budget, refused := tariff.Refuses(d.Profile.Frame.TripAlong(now.At, route), back); refused {
		return nil, back, &Dropped{Reason: fmt.Sprintf("%s does not allow it", budget)}
	}
	return route, back, nil
}

func (d *decider) routeTo(robot int, goal geo.Point) (route []geo.Point, back geo.Trip, ok bool) {
	base, err := d.Base(robot)
	if err != nil {
		return nil, back, false
	}
	place, isClear := base.Place(goal)
	routes, canLeave := base.RoutesFrom(d.now(robot).At)
	if !isClear || !canLeave {
		return nil, back, false
	}
	route, canGo := routes.Route(place)
	back, canReturn := base.TripHome(place)
	return route, back, canGo && canReturn
}

// routeHome goes back through closed shallows if they have shut every other way: it came that way.
func (d *decider) routeHome(robot int) ([]geo.Point, bool) {
	for _, ground := range []*profiles.Ground{d.Ground, d.Ground.Firm()} {
		if base, err := ground.Base(d.Robots[robot].Robot); err == nil {
			if route, ok := base.RouteHome(d.now(robot).At); ok {
				return route, true
			}
		}
	}
	return nil, false
}

func (d *decider) turnHome(robot int, cause Cause, reason string) {
	d.emit(robot, Record{TurnHome: &TurnHome{cause, reason}})
}
