package view

import (
	"cmp"
	"math"

	"fieldfuse/core/fusion"
	"fieldfuse/core/geo"
	"fieldfuse/core/partition"
	"fieldfuse/mission"
	"fieldfuse/profiles"
	"fieldfuse/robotlink"
)

// MaxSpeed runs a simulation as fast as the machine can.
const MaxSpeed = math.MaxFloat32

const logLines = 100

// Snapshot is how a mission stands. Its texts are safe to print.
type Snapshot struct {
	Name, Field, Unit, Planner string
	Frame                      geo.Frame
	// Bounds holds the area and every home.
	Bounds geo.Bounds
	// Simulated is true if every robot is; HasTruth, if maps can be compared with a truth.
	Simulated, HasTruth bool

	Phase mission.Phase
	// Revision changes whenever a picture might.
	Revision int
	Clock    Clock
	Weights  partition.Weights
	Plan     Plan
	Robots   []Robot
	Samples  int
	// Log holds the latest lines, oldest first.
	Log []mission.Entry
	// Methods lists the maps that the mission makes.
	Methods []fusion.Method
	// Fusion is the latest, or nil.
	Fusion *Fusion
	Fusing bool
	Files  Files
	// Timeline is nil but in a replay.
	Timeline *Timeline

	// Unconfirmed is true for a mission that was cut off, until the operator says to go on.
	Unconfirmed bool
	// Consoles counts those that are attached to the mission's process.
	Consoles, ProcessID int
	// UnattendedS after the last console vanishes, real robots are recalled. It is 0 for never.
	UnattendedS float64
}

// AwaitsOperator reports whether nothing will move until somebody says so.
func (s Snapshot) AwaitsOperator() bool { return s.Phase == mission.Setup || s.Unconfirmed }

// Clock is the mission's time and how it runs.
type Clock struct {
	TS     float64
	Speed  float64
	Paused bool
	// Replay is true for a stored mission, which ends at EndS.
	Replay bool
	EndS   float64
}

// Fusion compares the methods.
type Fusion struct {
	fusion.Verdict
	Samples int
	// Warnings says what was left out or corrected.
	Warnings []string
}

// Files says where the results are.
type Files struct {
	Folder string
	// Done is true once the mission has nothing more to do.
	Done    bool
	Problem string
}

// Activity is what a robot is doing.
type Activity string

// The activities.
const (
	Ready      Activity = "ready"
	NotReady   Activity = "not ready"
	Launching  Activity = "launching"
	Planning   Activity = "planning"
	Travelling Activity = "en route"
	Measuring  Activity = "measuring"
	Held       Activity = "held"
	Returning  Activity = "returning"
	Parking    Activity = "parking"
	Home       Activity = "home"
	Swapping   Activity = "swapping"
	Stranded   Activity = "not home"
	Piloted    Activity = "pilot"
	InFailsafe Activity = "failsafe"
	Restarted  Activity = "restarted"
	Silent     Activity = "no link"
	CutOff     Activity = "cut off"
	// In a silent mission a robot is Alone while it is heard, and otherwise Away or Overdue.
	Alone   Activity = "on its own"
	Away    Activity = "no contact"
	Overdue Activity = "overdue"
)

// Robot is how one robot stands.
type Robot struct {
	// Robot holds the settings as they are now.
	profiles.Robot
	Activity Activity
	// Why explains the activity.
	Why string
	// Resumable is true for a robot that is held or recalled.
	Resumable bool
	At        geo.Point
	// Gate is where the straight leg from a home ashore joins the area.
	Gate  geo.Point
	Goal  *geo.Point
	Route []geo.Point
	// Used is what it has spent on this sortie.
	Used    profiles.Amounts
	Outings Outings
	// Rejected counts the readings that were left out.
	Rejected mission.Rejections
	// Checks are its preflight, during setup.
	Checks     []robotlink.Check
	BatteryPct float64
	// SilenceS and LossPct describe the link. A replay has neither.
	SilenceS, LossPct float64
}

// Snapshot describes a state. Telemetry, if there is any, is fresher than the records.
func (v *Viewer) Snapshot(s *mission.State, clock Clock, telemetry []robotlink.Telemetry) Snapshot {
	profile := s.Profile
	snapshot := Snapshot{
		Name: profiles.Printable(profile.Name), Field: profiles.Printable(profile.Field.Name), Unit: profiles.Printable(profile.Field.Unit),
		Planner: profiles.Printable(profile.Plan.Planner), Frame: profile.Frame, Bounds: profile.Area.Bounds,
		Simulated: profile.Simulated(), HasTruth: v.truth != nil,
		Phase: s.Phase, Revision: s.N + int(v.history.unfinished.Load()), Clock: clock, Weights: s.Weights, Plan: planOf(s), Samples: len(s.Samples),
		Log:     s.Log[max(len(s.Log)-logLines, 0):],
		Methods: s.Data().Methods(),
		Fusing:  s.Phase == mission.Running && (s.FuseWanted || s.AllParked()),
	}
	if !snapshot.Simulated && !profile.Safety.StayOut {
		snapshot.UnattendedS = cmp.Or(profile.Safety.UnattendedS, profiles.DefaultUnattendedS)
	}
	if s.Fusion != nil {
		snapshot.Fusion = &Fusion{s.Fusion.Verdict, s.Fusion.Samples, s.Fusion.Warnings(profile.RobotNames())}
	}
	for i := range s.Robots {
		robot := describe(s, i)
		if telemetry != nil && s.Robots[i].Parked == nil {
			now := s.PositionAt(i, clock.TS, telemetry[i])
			robot.At, robot.Used, robot.BatteryPct = now.At, now.Used, now.BatteryPct
			robot.refresh(s, i, telemetry[i])
		}
		robot.addOutings(s, i, clock.TS, telemetry)
		if r := &s.Robots[i]; r.DueTS > 0 && r.Parked == nil && r.Silent {
			robot.Used.S += clock.TS - r.ContactTS // time passes, heard or not
		}
		robot.Why = profiles.Printable(robot.Why)
		snapshot.Robots, snapshot.Bounds = append(snapshot.Robots, robot), snapshot.Bounds.Extend(s.Robots[i].Home)
	}
	return snapshot
}

func describe(s *mission.State, i int) Robot {
	r := &s.Robots[i]
	robot := Robot{Robot: r.Robot, At: r.At, Gate: r.Home, Route: r.Route, Used: r.Used, Rejected: r.Rejected, BatteryPct: r.BatteryPct}
	robot.Resumable = r.Parked == nil && (r.Held || r.Homing != nil && r.Homing.Cause == mission.Recalled)
	if base, err := s.Ground.Firm().Base(r.Robot); err == nil {
		robot.Gate = base.Gate
	}
	if r.Goal != nil {
		robot.Goal, robot.Why = &r.Goal.At, r.Goal.Reason
	} else if r.Homing != nil {
		robot.Why = r.Homing.Reason
	}
	switch {
	case s.Phase == mission.Setup:
		robot.Activity = Ready
	case r.Parked != nil && r.Parked.Away:
		robot.Activity, robot.Why = Stranded, r.Parked.Reason
	case r.Parked != nil:
		robot.Activity, robot.Why = Home, cmp.Or(robot.Why, r.Parked.Reason)
	case r.Overdue:
		robot.Activity, robot.Why = Overdue, "was due "+mission.ClockText(r.DueTS)
	case r.Silent && r.DueTS > 0:
		robot.Activity, robot.Why = Away, "due "+mission.ClockText(r.DueTS)
	case r.Silent:
		robot.Activity, robot.Why = Silent, r.Trouble
	case r.Control == robotlink.Failsafe:
		robot.Activity, robot.Why = InFailsafe, r.Pilot
	case r.Control == robotlink.Restarted:
		robot.Activity, robot.Why = Restarted, r.Pilot
	case r.Pilot != "":
		robot.Activity, robot.Why = Piloted, r.Pilot
	case r.Held:
		robot.Activity = Held
	case r.Doing(robotlink.Park):
		robot.Activity = Parking
	case r.Homing != nil:
		robot.Activity = Returning
	case r.DueTS > 0 && r.AnsweredID > 0:
		robot.Activity = Alone
	case r.Doing(robotlink.Launch):
		robot.Activity = Launching
	case r.Doing(robotlink.Measure):
		robot.Activity = Measuring
	case r.Goal != nil:
		robot.Activity = Travelling
	default:
		robot.Activity = Planning
	}
	return robot
}

func (r *Robot) refresh(s *mission.State, i int, telemetry robotlink.Telemetry) {
	const longAgoS = 1e6
	r.SilenceS, r.LossPct = min(telemetry.SilenceS, longAgoS), telemetry.LossPct
	if s.Robots[i].DueTS > 0 {
		if r.Used.Samples = telemetry.Agent.Spent.Samples; !s.Robots[i].Silent && s.Robots[i].Pilot == "" {
			r.Why = telemetry.Agent.Doing
		}
	}
	if s.Phase != mission.Setup {
		return
	}
	if r.HomeAtLaunch {
		r.Home, r.Gate = r.At, r.At
	}
	for _, check := range s.Preflight(i, telemetry) {
		check.Text = profiles.Printable(check.Text)
		r.Checks = append(r.Checks, check)
	}
	if check, blocked := robotlink.Blocking(r.Checks); blocked {
		r.Activity, r.Why = NotReady, check.Name+": "+check.Text
	}
}

// WatchableSpeed returns a round speed at which a mission of some length takes about a minute.
func WatchableSpeed(lengthS float64) float64 {
	return geo.RoundDown(max(lengthS/45, 1))
}
