package cli

import (
	"fmt"
	"strconv"
	"strings"

	"fieldfuse/mission/readings"
	"fieldfuse/mission/runner"
	"fieldfuse/mission/view"
	"fieldfuse/profiles"
	"fieldfuse/robotlink"
)

// profileFlags name a profile and say how to vary it.
type profileFlags struct {
	Profile string   `arg:"" predictor:"profile" help:"A TOML file, or a built-in profile: ${builtins}."`
	Set     []string `sep:"none" placeholder:"KEY=VALUE" help:"Override a key: plan.planner=ucb, robot.budget_s=3000 for every robot, robot.NAME.budget_s=600 for one. Repeatable."`
	Seed    uint64   `default:"1" placeholder:"N" help:"Seed of the simulation. One seed always gives one result."`
}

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
	return (&runCommand{missionFlags: missionFlags{profileFlags: profileFlags{Profile: "demo", Seed: 1}}}).Run(env)
}

// flightFlags say how a mission is flown, whether it is new or carried on.
type flightFlags struct {
	Headless bool  `help:"Run with no console: start, fuse and exit."`
	Arm      bool  `help:"Take command of real robots and arm them, without being asked."`
	Speed    speed `placeholder:"X" help:"Times real time, or max, for simulated robots. Default: about a minute in the console, max when headless."`
	JSON     bool  `name:"json" help:"Print summary.json."`
}

// fly opens a mission and runs it: here if headless, and otherwise in a process of its own.
func (f flightFlags) fly(env *environment, open func() (*runner.Runner, error)) error {
	if !f.Headless && !env.serving && needTerminal() == nil {
		return startApart(env)
	}
	running, err := open()
	if err != nil {
		return err
	}
	return host(env, running, f.JSON)
}

func (f flightFlags) speed() float64 {
	if f.Headless && f.Speed == 0 {
		return view.MaxSpeed
	}
	return float64(f.Speed)
}

func (f flightFlags) check(env *environment, name string, profile *profiles.Profile) error {
	switch {
	case !profile.Simulated() && f.Headless && !f.Arm:
		return profiles.Refuse(name, "has robots on real links, and with --headless nobody can confirm the start; add --arm, or --rehearse to simulate them")
	case !profile.Simulated() && f.Speed != 0 && f.Speed != 1:
		return profiles.Refuse("--speed", "is only for simulated robots, and %s has real links; leave it out", name)
	case !f.Headless && !env.serving:
		return needTerminal()
	}
	return nil
}

type runCommand struct {
	missionFlags
	Out   string   `placeholder:"DIR" help:"Folder for the mission. Default: a new one under missions/."`
	From  []string `sep:"none" placeholder:"DIR_OR_TABLE" help:"Earlier samples to plan and map with: a mission folder or a table. Repeatable."`
	Start bool     `help:"Skip the setup screen."`
	flightFlags
	SetFailsafe bool `help:"Set the link-loss failsafe of real robots where preflight finds it wrong, without being asked."`
	UploadFence bool `help:"Upload the area and zones as the fence of real robots, without being asked."`
}

func (*runCommand) Help() string {
	return "Examples:\n\n    fieldfuse run survey.toml --rehearse\n    fieldfuse run ozone --headless --set plan.alpha=0.9 --out trial"
}

func (c *runCommand) Run(env *environment) error {
	return c.fly(env, func() (*runner.Runner, error) { return c.open(env) })
}

func (c *runCommand) open(env *environment) (*runner.Runner, error) {
	profile, err := c.load(env)
	if err != nil {
		return nil, err
	}
	if err := c.check(env, c.Profile, profile); err != nil {
		return nil, err
	}
	if !profile.Simulated() {
		if err := refuseSimulated(c.From); err != nil {
			return nil, err
		}
	}
	if c.From != nil {
		var inputs []readings.Input
		if profile.Earlier, inputs, err = readings.Earlier(c.From, profile); err != nil {
			return nil, err
		}
		tellSkipped(env, inputs)
	}
	config := runner.Config{
		Profile: profile, Seed: c.Seed, Folder: c.Out, Speed: c.speed(),
		AutoStart: c.Headless || c.Arm || c.Start && profile.Simulated(),
	}
	if c.SetFailsafe {
		config.Remedies = append(config.Remedies, robotlink.SetFailsafe)
	}
	if c.UploadFence {
		config.Remedies = append(config.Remedies, robotlink.UploadFence)
	}
	return runner.New(config)
}
