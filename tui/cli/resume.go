package cli

import (
	"errors"
	"path/filepath"

	"fieldfuse/mission/journal"
	"fieldfuse/mission/runner"
	"fieldfuse/profiles"
)

type resumeCommand struct {
	Dir string `arg:"" help:"The folder of a mission that was cut off."`
	flightFlags
}

func (*resumeCommand) Help() string {
	return "Real robots are only listened to until you confirm, and are charged for the break. Simulated ones carry on from where they were.\n\n" +
		"Example:\n\n    fieldfuse resume missions/lake-20270104-101500"
}

func (c *resumeCommand) Run(env *environment) error {
	return c.fly(env, func() (*runner.Runner, error) {
		stored, err := journal.Read(c.Dir)
		if err != nil {
			return nil, err
		}
		if !stored.State.Phase.Over() {
			if err := c.check(env, c.Dir, stored.Profile); err != nil {
				return nil, err
			}
		}
		running, err := runner.Resume(runner.Config{Folder: filepath.Dir(stored.Path), Speed: c.speed(), AutoStart: c.Arm})
		if errors.Is(err, journal.ErrInUse) {
			return nil, profiles.Refuse(c.Dir, "is still running; to see it: fieldfuse attach %s", shellWord(c.Dir))
		} else if err == nil && stored.Skipped != "" {
			env.tell("Note: %s; they are kept in %s.cut", stored.Skipped, journal.FileName)
		}
		return running, err
	})
}
