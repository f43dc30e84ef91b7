// Package fleet joins a profile's robots to their links: ports for real robots, and the simulator
// for the rest.
package fleet

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"fieldfuse/mission/silent"
	"fieldfuse/profiles"
	"fieldfuse/robotlink"
	"fieldfuse/robotlink/autopilot"
	"fieldfuse/robotlink/mavlink"
	"fieldfuse/robotlink/plain"
	"fieldfuse/robotlink/port"
	"fieldfuse/robotlink/sim"
)

// Fleet holds an open link for each robot.
type Fleet struct {
	Links []robotlink.Link
	// Log, once set, gets every MAVLink frame to or from a robot.
	Log func(robot int, nowS float64, frame []byte)
	// Simulated holds the far end of each link that is simulated, by robot.
	Simulated map[int]*sim.Robot
	// In a silent mission Agents holds the same links, and Boards one for each agent that is to run here.
	Agents []*silent.Link
	Boards []Board

	profile         *profiles.Profile
	seed, missionID uint64
	epoch           uint32
	refusal         error
	ideal           []*sim.Ideal
	streams         []*port.Stream
	forward         func(frame []byte)
}

// Open opens every link, and sends nothing. A port that cannot be opened is tried again and again,
// unless no robot has one that can.
func Open(profile *profiles.Profile, seed, missionID uint64) (*Fleet, error) {
	return open(profile, seed, missionID, func(p port.Port) port.Port { return p })
}

// Listen opens links on which nothing is ever sent to a real robot.
func Listen(profile *profiles.Profile, seed, missionID uint64) (*Fleet, error) {
	return open(profile, seed, missionID, func(p port.Port) port.Port { return mute{p} })
}

type mute struct{ port.Port }

func (mute) Send(float64, []byte, bool) {}

// Simulates reports whether a robot's far end is in this process.
func (f *Fleet) Simulates(robot int) bool { return f.ideal != nil || f.Simulated[robot] != nil }

func open(profile *profiles.Profile, seed, missionID uint64, through func(port.Port) port.Port) (*Fleet, error) {
	if err := Check(profile); err != nil {
		return nil, err
	}
	f := &Fleet{profile: profile, seed: seed, missionID: missionID, epoch: 1, Simulated: map[int]*sim.Robot{}}
	if !profile.Simulated() {
		f.epoch = rand.Uint32()
	}
	if address, err := port.ParseAddress(profile.Station.Forward); err == nil {
		// Whatever comes back is never read, so nobody can command a robot this way.
		watcher := address.SendTo()
		f.streams, f.forward = append(f.streams, watcher), func(frame []byte) { watcher.Send(0, frame, false) }
	}
	simulated := simulator(profile, seed)
	buses, faults := map[string]func(robot int) robotlink.Link{}, map[string]error{}
	networks := map[string]*sim.Network{}
	var refusals []error
	for i, robot := range profile.Robots {
		address, _ := port.ParseAddress(robot.Link)
		key := string(address.Scheme) + address.Target
		switch {
		case profile.Sim.Ideal:
			f.ideal = append(f.ideal, sim.NewIdeal(simulated(i)))
			buses[key] = func(int) robotlink.Link {
				if profile.Plan.Silent {
					return f.idealAgent(i, f.ideal[i])
				}
				return f.ideal[i]
			}
		case robot.Simulated():
			if key = string(robot.Protocol); buses[key] == nil || !profile.Sim.SharedLink {
				networks[key] = &sim.Network{}
				buses[key] = f.bus(networks[key], robot.Protocol)
			}
			f.Simulated[i] = sim.New(simulated(i))
			networks[key].Robots = append(networks[key].Robots, f.Simulated[i])
		case buses[key] == nil:
			stream := address.Open()
			f.streams, buses[key] = append(f.streams, stream), f.bus(through(stream), robot.Protocol)
			if address.Scheme != port.TCP { // whose other end may yet come up
				faults[key] = stream.Fault()
			}
		}
		if f.Links = append(f.Links, f.withCrew(i, buses[key](i))); faults[key] != nil {
			refusals = append(refusals, refuse(profile, robot, "link", faults[key]))
		}
	}
	if len(refusals) == len(profile.Robots) || f.refusal != nil {
		_ = f.Close()
		return nil, errors.Join(append(refusals, f.refusal)...)
	}
	return f, nil
}

func (f *Fleet) sysID(robot int) uint8 {
	if f.profile.Robots[robot].Simulated() {
		return simulatedID(f.profile, robot)
	}
	return f.profile.Robots[robot].SysID
}

// bus returns a function that puts a robot on a port.
func (f *Fleet) bus(p port.Port, protocol profiles.Protocol) func(robot int) robotlink.Link {
	if f.profile.Plan.Silent {
		return f.agents(p)
	}
	if protocol == profiles.Plain {
		bus := plain.NewBus(p)
		return func(i int) robotlink.Link {
			return bus.Add(specOf(f.profile, f.profile.Robots[i]), f.sysID(i))
		}
	}
	bus := autopilot.NewBus(p, f.profile.Station.SysID, f.forward)
	return func(i int) robotlink.Link { return bus.Add(f.vehicle(i, f.sysID(i))) }
}

func (f *Fleet) vehicle(i int, sysID uint8) autopilot.Config {
	robot := f.profile.Robots[i]
	sensor, _ := mavlink.ParseSensor(robot.Sensor)
	return autopilot.Config{
		Spec: specOf(f.profile, robot), SysID: sysID, Sensor: sensor, SensorComponent: robot.Calibration.Component,
		Surroundings: surroundings(f.profile, robot), Log: f.logOf(i),
	}
}

func (f *Fleet) logOf(robot int) func(nowS float64, frame []byte) {
	return func(nowS float64, frame []byte) {
		if f.Log != nil {
			f.Log(robot, nowS, frame)
		}
	}
}

// Check refuses what only the link layer can judge, before any port is opened.
func Check(profile *profiles.Profile) error {
	forward, err := port.ParseAddress(profile.Station.Forward)
	if profile.Station.Forward != "" && (err != nil || forward.Scheme != port.UDP) {
		return profiles.Refuse(profile.Source.Name, "station.forward is %q; write udp:HOST:PORT, or udp:14550 for this machine", profile.Station.Forward)
	}
	addresses := make([]port.Address, len(profile.Robots))
	for i, robot := range profile.Robots {
		if _, err := mavlink.ParseSensor(robot.Sensor); err != nil {
			return refuse(profile, robot, "sensor", err)
		}
		if profile.Plan.Silent && robot.Protocol == profiles.Plain {
			return refuse(profile, robot, "protocol", errors.New(`is plain, and an agent needs a MAVLink autopilot to forward for it; set plan.comms = "live"`))
		}
		if robot.SysID == profile.Station.SysID {
			return refuse(profile, robot, "sysid", errors.New("is also station.sysid; give each its own"))
		}
		if robot.Simulated() {
			continue
		}
		if addresses[i], err = port.ParseAddress(robot.Link); err != nil {
			return refuse(profile, robot, "link", fmt.Errorf(`%w, or "sim"`, err))
		} else if addresses[i] == forward {
			return refuse(profile, robot, "link", errors.New("is also station.forward, which would send its telemetry round in a loop; use another port"))
		}
		for j, other := range profile.Robots[:i] {
			switch {
			case addresses[j].Scheme != addresses[i].Scheme || addresses[j].Target != addresses[i].Target:
			case robot.SysID == other.SysID || min(robot.SysID, other.SysID) == 0:
				return refuse(profile, robot, "sysid", fmt.Errorf("must differ from that of %q, which shares its link; give each its own", other.Name))
			case robot.Protocol != other.Protocol || addresses[j].Baud != addresses[i].Baud:
				return refuse(profile, robot, "link", fmt.Errorf("is shared with %q; give both one protocol and one baud rate", other.Name))
			}
		}
	}
	return nil
}

func refuse(profile *profiles.Profile, robot profiles.Robot, key string, problem error) error {
	return profiles.Refuse(profile.Source.Name, "robot %q: %s %v", robot.Name, key, problem)
}

func specOf(profile *profiles.Profile, robot profiles.Robot) robotlink.Spec {
	c := robot.Calibration
	spec := robotlink.Spec{
		Frame: profile.Frame, SpeedMps: robot.SpeedMps, AltitudeM: robot.AltitudeM, NearM: profile.NearM(robot),
		Sensing: robotlink.Sensing{
			Scale: c.Scale, Offset: c.Offset, Min: c.Min, Max: c.Max, DelayS: c.DelayS, DwellS: robot.DwellS, EveryM: robot.SampleEveryM,
			Noiseless: robot.Simulated() && robot.NoiseSD == 0,
		},
	}
	if !profile.Precise(robot) {
		spec.PassM = min(profile.Area.MarginM/4, spec.NearM)
	}
	return spec
}

// DueS returns when an ideal robot will next finish an order, or +Inf.
func (f *Fleet) DueS() float64 {
	dueS := math.Inf(1)
	for _, robot := range f.ideal {
		dueS = min(dueS, robot.DueS())
	}
	return dueS
}

// Close closes the ports.
func (f *Fleet) Close() error { return closeAll(f.streams) }

func closeAll(streams []*port.Stream) (err error) {
	for _, stream := range streams {
		err = errors.Join(err, stream.Close())
	}
	return err
}
