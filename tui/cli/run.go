package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"fieldfuse/mission"
	"fieldfuse/mission/export"
	"fieldfuse/mission/readings"
	"fieldfuse/mission/runner"
	"fieldfuse/mission/view"
	"fieldfuse/profiles"
	"fieldfuse/robotlink"
)

// profileFlags name a profile and say how to vary it.
type profileFlags struct {
	Profile string   `arg:"" help:"A TOML file, or a built-in profile: ${builtins}."`
	Set     []string `sep:"none" placeholder:"KEY=VALUE" help:"Override a key: plan.planner=ucb, robot.budget_s=3000 for every robot, robot.NAME.budget_s=600 for one. Repeatable."`
	Seed    uint64   `default:"1" placeholder:"N" help:"Seed of the simulation. One seed always gives one result."`
}

func (f profileFlags) load() (*profiles.Profile, error) { return profiles.Load(f.Profile, f.Set...) }

// speed is a multiple of real time, or 0 if none was given.
type speed float64

func (s *speed) UnmarshalText(text []byte) error {
	value, err := strconv.ParseFloat(strings.TrimSuffix(string(text), "x"), 64)
	if strings.EqualFold(string(text), "max") {
		value, err = view.MaxSpeed, nil
	}
	if err != nil || !(value >= 0.01) {
		return fmt.Errorf("%q is not a speed; give a number of 0.01 or more, or max", text)
	}
	*s = speed(min(value, view.MaxSpeed))
	return nil
}

type demoCommand struct{}

func (demoCommand) Run(env *environment) error {
	return (&runCommand{profileFlags: profileFlags{Profile: "demo", Seed: 1}}).Run(env)
}

type runCommand struct {
	profileFlags
	Out         string   `placeholder:"DIR" help:"Folder for the mission. Default: a new one under missions/."`
	From        []string `sep:"none" placeholder:"DIR_OR_TABLE" help:"Earlier samples to plan and map with: a mission folder or a table. Repeatable."`
	Start       bool     `help:"Skip the setup screen."`
	Headless    bool     `help:"Run with no console: start, fuse and exit."`
	Arm         bool     `help:"Take command of real robots and arm them, without being asked."`
	SetFailsafe bool     `help:"Set the link-loss failsafe of real robots where preflight finds it wrong, without being asked."`
	UploadFence bool     `help:"Upload the area and zones as the fence of real robots, without being asked."`
	Speed       speed    `placeholder:"X" help:"Times real time, or max, for simulated robots. Default: about a minute in the console, max when headless."`
	JSON        bool     `name:"json" help:"Print summary.json."`
}

func (*runCommand) Help() string {
	return "Example:\n\n    fieldfuse run ozone --headless --set plan.alpha=0.9 --out trial"
}

func (c *runCommand) Run(env *environment) error {
	profile, err := c.load()
	if err != nil {
		return err
	}
	if err := c.check(profile); err != nil {
		return err
	}
	if c.From != nil {
		var inputs []readings.Input
		if profile.Earlier, inputs, err = readings.Earlier(c.From, profile); err != nil {
			return err
		}
		tellSkipped(env, inputs)
	}
	config := runner.Config{
		Profile: profile, Seed: c.Seed, Folder: c.Out, Speed: float64(c.Speed),
		AutoStart: c.Headless || c.Arm || c.Start && profile.Simulated(),
	}
	if c.SetFailsafe {
		config.Remedies = append(config.Remedies, robotlink.SetFailsafe)
	}
	if c.UploadFence {
		config.Remedies = append(config.Remedies, robotlink.UploadFence)
	}
	if c.Headless {
		config.Speed = cmp.Or(config.Speed, view.MaxSpeed)
	}
	running, err := runner.New(config)
	if err != nil {
		return err
	}
	result, err := supervise(env, running, !c.Headless)
	if !result.Started {
		return err
	}
	return errors.Join(err, reportMission(env, result.Summary, result.Folder, c.JSON), outcome(profile, result.Summary))
}

func (c *runCommand) check(profile *profiles.Profile) error {
	switch {
	case !profile.Simulated() && c.Headless && !c.Arm:
		return profiles.Refuse(c.Profile, "has robots on real links, and with --headless nobody can confirm the start; add --arm")
	case !profile.Simulated() && c.Speed != 0 && c.Speed != 1:
		return profiles.Refuse("--speed", "is only for simulated robots, and %s has real links; leave it out", c.Profile)
	case !c.Headless:
		return needTerminal()
	}
	return nil
}

// outcome is an error for a mission that gave no map or left a robot out.
func outcome(profile *profiles.Profile, summary export.Summary) error {
	for _, robot := range summary.Robots {
		if !robot.Home {
			return fmt.Errorf("robot %q is not home", robot.Name)
		}
	}
	for _, robot := range summary.Robots {
		if summary.Samples == 0 && robot.Cause == mission.Spent && robot.Rejected == 0 {
			return profiles.Refuse(profile.Source.Name, "no sample was taken, so there is no map: robot %q: %s; check its budgets, its home and the zones", robot.Name, robot.Reason)
		}
	}
	return nil
}
