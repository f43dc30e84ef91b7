package cli

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"fieldfuse/mission/export"
	"fieldfuse/mission/journal"
	"fieldfuse/mission/replay"
	"fieldfuse/profiles"
)

type replayCommand struct {
	Dir      string `arg:"" help:"A mission's folder."`
	Headless bool   `help:"Show no console. With --out, rebuild the mission's files from its journal alone."`
	Out      string `placeholder:"DIR2" help:"Folder for the rebuilt files."`
	Speed    speed  `placeholder:"X" help:"Times real time, or max. Default: about a minute in all."`
	JSON     bool   `name:"json" help:"With --headless, print summary.json."`
}

func (*replayCommand) Help() string {
	return "Example:\n\n    fieldfuse replay missions/demo-20270102-120000 --speed 100"
}

func (c *replayCommand) Run(env *environment) error {
	switch {
	case c.Headless && c.Out == "":
		return profiles.Refuse("--headless", "rebuilds the mission's files; say where with --out")
	case !c.Headless && c.Out != "":
		return profiles.Refuse("--out", "is for rebuilding files; add --headless")
	}
	stored, err := journal.Read(c.Dir)
	if err != nil {
		return err
	}
	if stored.Skipped != "" {
		env.tell("%s: %s", c.Dir, stored.Skipped)
	}
	if c.Headless {
		return c.rebuild(env, stored)
	}
	if err := needTerminal(); err != nil {
		return err
	}
	return showConsole(context.Background(), env, replay.New(stored, c.Dir, float64(c.Speed), time.Now))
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
	summary, err := export.Mission(c.Out, stored.State, stored.Profile.Field.Truth)
	if err != nil {
		return err
	}
	return reportMission(env, summary, c.Out, c.JSON)
}
