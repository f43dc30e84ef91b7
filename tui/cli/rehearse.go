package cli

import (
	"path/filepath"
	"slices"

	"fieldfuse/mission/fleet"
	"fieldfuse/mission/journal"
	"fieldfuse/mission/rehearsal"
	"fieldfuse/profiles"
)

const generatedNote = "The field is generated, so no map of it says anything about the real place."

// missionFlags name a profile to fly as it is written, or in simulation.
type missionFlags struct {
	profileFlags
	Rehearse bool `help:"Simulate every robot, over field.truth or else a generated field. Opens no port."`
}

func (f missionFlags) load(env *environment) (*profiles.Profile, error) {
	if !f.Rehearse {
		return profiles.Load(f.Profile, f.Set...)
	}
	profile, err := profiles.LoadForSimulation(f.Profile, f.Set...)
	if err != nil {
		return nil, err
	}
	// What the real mission would refuse is better found now.
	if err := fleet.Check(profile); err != nil {
		return nil, err
	}
	env.tell("This is a rehearsal: every robot is simulated, and no port is opened.")
	rehearsed := rehearsal.Of(profile, f.Seed)
	tellMadeUp(env, profile, rehearsed)
	return rehearsed, nil
}

// tellMadeUp says what a simulation has that its profile did not give.
func tellMadeUp(env *environment, written, simulated *profiles.Profile) {
	if simulated.Field.Generated {
		env.tell(generatedNote)
	}
	for _, robot := range written.Robots {
		if robot.HomeAtLaunch {
			at := written.Frame.ToUser(robot.Home)
			env.tell("%s has no home, so it starts on the area's southern side, at [%.8g, %.8g].", robot.Name, at.X, at.Y)
		}
	}
}

// refuseSimulated keeps a simulation's folder, and the files in it, out of a real mission.
func refuseSimulated(paths []string) error {
	for _, path := range paths {
		folder := path
		if !journal.Is(path) {
			if folder = filepath.Dir(path); !journal.IsResult(path) {
				continue
			}
			if !journal.Holds(folder) {
				folder = filepath.Dir(folder) // from maps/
			}
		}
		// Reading the samples says what is wrong with a journal.
		if stored, err := journal.Read(folder); err == nil && slices.ContainsFunc(stored.Profile.Robots, profiles.Robot.Simulated) {
			return profiles.Refuse(path, "holds simulated samples, which would mislead a mission of real robots; leave it out of --from")
		}
	}
	return nil
}
