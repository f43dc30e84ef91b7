package cli

import (
	"context"
	"os"
	"path/filepath"
	"reflect"
	"runtime/debug"
	"time"

	"fieldfuse/core/fusion"
	"fieldfuse/mission"
	"fieldfuse/mission/export"
	"fieldfuse/mission/journal"
	"fieldfuse/mission/model"
	"fieldfuse/mission/readings"
	"fieldfuse/mission/replay"
	"fieldfuse/profiles"
)

type replayCommand struct {
	Inputs   []string `arg:"" name:"input" help:"A mission's folder or journal. Or else .tlog files, tables and folders, played together."`
	Headless bool     `help:"Show no console. With --out, write the mission's files from its journal alone, or from the logs."`
	Out      string   `placeholder:"DIR2" help:"Folder for those files."`
	Speed    speed    `placeholder:"X" help:"Times real time, or max. Default: about a minute in all."`
	JSON     bool     `name:"json" help:"With --headless, print summary.json."`
	mapFlags
}

func (*replayCommand) Help() string {
	return "Examples:\n\n    fieldfuse replay missions/demo-20270102-120000 --speed 100\n    fieldfuse replay boat.tlog --value WATER_DEPTH.distance"
}

func (c *replayCommand) Run(env *environment) error {
	switch {
	case c.Headless && c.Out == "":
		return profiles.Refuse("--headless", "rebuilds the mission's files; say where with --out")
	case !c.Headless && c.Out != "":
		return profiles.Refuse("--out", "is for rebuilding files; add --headless")
	}
	// The flags of fuse ask for a mission's samples to be mapped anew.
	if len(c.Inputs) > 1 || !journal.Is(c.Inputs[0]) || !reflect.DeepEqual(c.mapFlags, mapFlags{Method: "auto"}) {
		return c.playLogs(env)
	}
	stored, err := journal.Read(c.Inputs[0])
	if err != nil {
		return err
	}
	if stored.Skipped != "" {
		env.tell("%s: %s", c.Inputs[0], stored.Skipped)
	}
	tellLastKnown(env, stored.State)
	if c.Headless {
		return c.rebuild(env, stored)
	}
	return c.show(env, stored, c.Inputs[0])
}

// tellLastKnown says where to look for the robots that a journal leaves out in the field.
func tellLastKnown(env *environment, s *mission.State) {
	for i := range s.Robots {
		if r := &s.Robots[i]; r.Launched() && (r.Parked == nil || r.Parked.Away) {
			at := s.Profile.Frame.ToUser(r.At)
			env.tell("%s was last known at %.9g, %.9g, at %s", r.Name, at.X, at.Y, mission.ClockText(max(r.PositionTS, 0)))
		}
	}
}

func (c *replayCommand) show(env *environment, stored *journal.Mission, folder string) error {
	if err := needTerminal(); err != nil {
		return err
	}
	// The records are most of the heap and never go, so the usual headroom would be twice their size.
	const headroomPct = 30
	debug.SetGCPercent(headroomPct)
	return showConsole(context.Background(), env, replay.New(stored, folder, float64(c.Speed), time.Now))
}

func (c *replayCommand) playLogs(env *environment) error {
	if c.Headless {
		if err := journal.CheckFree(c.Out); err != nil {
			return err
		}
	}
	job := &fuseJob{fuseCommand: &fuseCommand{Inputs: c.Inputs, mapFlags: c.mapFlags}, env: env}
	stored, err := job.asMission()
	if env.showProgress(""); err != nil {
		return err
	}
	tellSkipped(env, job.set.Inputs)
	if !c.Headless {
		return c.show(env, stored, "")
	}
	writer, err := journal.Create(c.Out, stored.Header)
	if err != nil {
		return err
	}
	writer.Append(stored.Records)
	if err := writer.Close(); err != nil {
		return err
	}
	return c.export(env, stored)
}

// asMission reads and fits as fuse does, so that a replay ends in the same map.
func (j *fuseJob) asMission() (*journal.Mission, error) {
	j.env.showProgress("Reading")
	if err := j.check(); err != nil {
		return nil, err
	}
	if err := j.readBy(readings.ReadWhole); err != nil {
		return nil, err
	}
	if j.env.showProgress("Fitting"); !j.set.Data.Empty() {
		if err := j.fit(); err != nil {
			return nil, err
		}
		if j.fused.Verdict = model.NewTeam(j.set.Data, j.fused.Fit).CrossValidate(); j.Method != "auto" {
			j.fused.Recommended = fusion.Method(j.Method)
		}
	}
	return replay.FromSet(j.set, j.area, j.fused)
}

func (c *replayCommand) rebuild(env *environment, stored *journal.Mission) error {
	// A mission's own folder may be rebuilt in place, which finishes one that was killed.
	source, _ := os.Stat(stored.Path)
	if there, err := os.Stat(filepath.Join(c.Out, journal.FileName)); err != nil || !os.SameFile(source, there) {
		if err := journal.CheckFree(c.Out); err != nil {
			return err
		}
		if err := export.Copy(stored.Path, filepath.Join(c.Out, journal.FileName)); err != nil {
			return err
		}
	}
	return c.export(env, stored)
}

func (c *replayCommand) export(env *environment, stored *journal.Mission) error {
	summary, err := export.Mission(c.Out, stored.State, stored.Profile.Field.Truth)
	if err != nil {
		return err
	}
	return reportMission(env, summary, c.Out, c.JSON)
}
