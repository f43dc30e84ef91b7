package fleet

import (
	"fieldfuse/mission/silent"
	"fieldfuse/profiles"
	"fieldfuse/robotlink"
	"fieldfuse/robotlink/autopilot"
	"fieldfuse/robotlink/port"
	"fieldfuse/robotlink/transfer"
)

// Board is what an agent has to work with: a line to the console, and its own robot.
type Board struct {
	Line transfer.Line
	// link is the robot's, as a profile would give it.
	link string
	// One of these is set.
	wire  *transfer.Onboard
	ideal robotlink.Link
}

// NewBoard returns the board of an agent whose port leads to an autopilot.
func NewBoard(p port.Port, link string, epoch uint32) Board {
	wire := transfer.NewOnboard(p, epoch)
	return Board{Line: wire, link: link, wire: wire}
}

// Ready reports whether the robot has been heard.
func (b Board) Ready() bool { return b.wire == nil || b.wire.System() != 0 }

// Adopt makes a profile's one robot this one, whatever link it was reached by.
func (b Board) Adopt(profile *profiles.Profile) {
	profile.Robots[0].Link, profile.Sim.Ideal = b.link, b.wire == nil
}

// Open returns the fleet of a profile that has been adopted.
func (b Board) Open(profile *profiles.Profile) *Fleet {
	f := &Fleet{profile: profile, Links: []robotlink.Link{b.ideal}}
	if b.wire != nil {
		f.Links[0] = autopilot.NewOnboardBus(b.wire, b.wire.System()).Add(f.vehicle(0, b.wire.System()))
	}
	return f
}

// agents returns a function that puts a robot's agent on a port.
func (f *Fleet) agents(p port.Port) func(robot int) robotlink.Link {
	station := transfer.NewStation(p, f.profile.Station.SysID, f.epoch, f.forward)
	return func(i int) robotlink.Link {
		if simulated := f.Simulated[i]; simulated != nil {
			f.Boards = append(f.Boards, NewBoard(simulated.Companion(), profiles.SimLink, 1))
		}
		return f.agent(i, station.Add(f.sysID(i), f.logOf(i)))
	}
}

func (f *Fleet) idealAgent(robot int, ideal robotlink.Link) robotlink.Link {
	console, onboard := transfer.Direct()
	f.Boards = append(f.Boards, Board{Line: onboard, link: profiles.SimLink, ideal: ideal})
	return f.agent(robot, console)
}

func (f *Fleet) agent(robot int, line transfer.Line) robotlink.Link {
	link, err := silent.NewLink(line, f.profile, robot, f.missionID, f.seed)
	if f.Agents = append(f.Agents, link); err != nil {
		f.refusal = profiles.Refuse(f.profile.Source.Name, "the mission %v", err)
	}
	return link
}
