package mission

import (
	"errors"
	"fmt"
	"slices"

	"fieldfuse/core/geo"
	"fieldfuse/profiles"
	"fieldfuse/robotlink"
)

// ErrNotReady is why a start is refused while a robot has yet to pass its checks.
var ErrNotReady = errors.New("is not ready")

// Preflight returns a robot's checks: those of its link, and those that need the profile.
func (b *Books) Preflight(robot int, telemetry robotlink.Telemetry) []robotlink.Check {
	r, checks := &b.Robots[robot], slices.Clip(telemetry.Checks)
	if _, blocked := robotlink.Blocking(checks); !telemetry.Fixed || blocked && len(checks) == 1 {
		return checks // nothing else is known of a robot that is not heard
	}
	checks = append(checks, b.checkBattery(telemetry.BatteryPct))
	if err := b.Ground.CheckPlace(r.Kind, telemetry.At); err != nil {
		return append(checks, robotlink.NewCheck("position", robotlink.Failed, "it %v", err))
	}
	position := robotlink.NewCheck("position", robotlink.Passed, "in the area")
	if !b.Ground.Contains(telemetry.At) {
		position.Text = "beside the area, which one straight leg joins"
	}
	home := robotlink.NewCheck("home", robotlink.Passed, "where it stands")
	if awayM := telemetry.At.DistanceTo(r.Home); (!r.HomeAtLaunch || b.Phase != Setup) && awayM > b.Profile.NearM(r.Robot) {
		home = robotlink.NewCheck("home", robotlink.Advised, "%.0f m from where it stands; its own failsafe would bring it back here instead", awayM)
	}
	if r.Kind == profiles.Copter {
		home.Text += fmt.Sprintf("; it flies %g m up", r.AltitudeM)
	}
	return append(checks, position, home)
}

func (b *Books) checkBattery(pct float64) robotlink.Check {
	const name = "battery"
	switch lowPct := b.Profile.Safety.LowBatteryPct; {
	case pct == robotlink.Unknown:
		return robotlink.NewCheck(name, robotlink.Advised, "no level is reported, so only the budgets protect it")
	case pct <= lowPct:
		return robotlink.NewCheck(name, robotlink.Failed, "at %.0f%%, and safety.low_battery_pct is %g; charge it", pct, lowPct)
	}
	return robotlink.NewCheck(name, robotlink.Passed, "%.0f%%", pct)
}

func (d *decider) start(command Command) error {
	if d.Phase != Setup {
		return errors.New("the mission has already started")
	}
	homes, unready := make([]geo.Point, len(d.Robots)), make([]error, len(d.Robots))
	for robot := range d.Robots {
		homes[robot], unready[robot] = d.homeIfReady(robot)
	}
	if err := errors.Join(unready...); err != nil && (!command.WithoutUnready || !slices.Contains(unready, nil)) {
		return err
	}
	if err := d.checkSomeoneCanLeave(homes, unready); err != nil {
		return err
	}
	for robot, home := range homes {
		if home != d.Robots[robot].Home {
			d.emit(robot, Record{Home: &home})
		}
	}
	d.emit(noRobot, Record{Command: &command})
	d.forEachOut(func(robot int) {
		if d.recordPosition(robot); unready[robot] != nil {
			d.warn(noRobot, "%v", unready[robot])
			d.emit(robot, Record{Parked: &Parked{Reason: "left out"}})
		}
	})
	return nil
}

func (d *decider) homeIfReady(robot int) (geo.Point, error) {
	r, telemetry := d.Robots[robot].Robot, d.event.Telemetry[robot]
	given := r.Home
	if check, blocked := robotlink.Blocking(d.Preflight(robot, telemetry)); blocked {
		return given, fmt.Errorf("robot %q %w: %s: %s", r.Name, ErrNotReady, check.Name, check.Text)
	}
	if r.HomeAtLaunch {
		r.Home = telemetry.At
	}
	if _, err := d.Ground.Base(r); err != nil {
		return given, fmt.Errorf("robot %q %w: it %w", r.Name, ErrNotReady, err)
	}
	return r.Home, nil
}

// checkSomeoneCanLeave prices a sample where each robot's way from home joins the area.
func (d *decider) checkSomeoneCanLeave(homes []geo.Point, unready []error) (err error) {
	for robot, home := range homes {
		r, tariff := d.Robots[robot].Robot, d.Tariff(robot)
		r.Home = home
		base, noBase := d.Ground.Base(r)
		if unready[robot] != nil || noBase != nil {
			continue
		}
		out := d.Profile.Frame.TripAlong(home, []geo.Point{base.Gate})
		budget, refused := tariff.Refuses(out, out.Reversed())
		if !refused {
			return nil
		}
		err = fmt.Errorf("no robot can leave home: %s of robot %q is too small for one sample and the way back, with its reserve; raise it", budget, r.Name)
	}
	return err
}
