// Package fleet joins a profile's robots to their links: ports for real robots, and the simulator
// for the rest.
package fleet

import (
	"errors"
	"math"

	"fieldfuse/profiles"
	"fieldfuse/robotlink"
	"fieldfuse/robotlink/autopilot"
	"fieldfuse/robotlink/mavlink"
	"fieldfuse/robotlink/port"
	"fieldfuse/robotlink/sim"
)

// Fleet holds an open link for each robot.
type Fleet struct {
	Links []robotlink.Link
	// Log, once set, gets every MAVLink frame to or from a robot.
	Log func(robot int, nowS float64, frame []byte)

	ideal   []*sim.Ideal
	streams []*port.Stream
}

// Open opens every link. It sends nothing.
func Open(profile *profiles.Profile, seed uint64) (*Fleet, error) {
	if err := check(profile); err != nil {
		return nil, err
	}
	f := &Fleet{}
	simulated := simulator(profile, seed)
	buses := map[string]*autopilot.Bus{}
	for i, robot := range profile.Robots {
		if profile.Sim.Ideal {
			f.ideal = append(f.ideal, sim.NewIdeal(simulated(i)))
			f.Links = append(f.Links, f.ideal[i])
			continue
		}
		var bus *autopilot.Bus
		if address, _ := port.ParseAddress(robot.Link); robot.Simulated() {
			bus = autopilot.NewBus(sim.NewVehicle(simulated(i)))
		} else if bus = buses[address.Device]; bus == nil {
			stream, err := address.Open()
			if err != nil {
				_ = f.Close()
				return nil, refuse(profile, robot, "link", err)
			}
			bus = autopilot.NewBus(stream)
			f.streams, buses[address.Device] = append(f.streams, stream), bus
		}
		sensor, _ := mavlink.ParseSensor(robot.Sensor)
		f.Links = append(f.Links, bus.Add(autopilot.Config{
			Spec: specOf(profile, robot), SysID: robot.SysID, Sensor: sensor,
			Log: func(nowS float64, frame []byte) {
				if f.Log != nil {
					f.Log(i, nowS, frame)
				}
			},
		}))
	}
	return f, nil
}

// check refuses what only the link layer can judge, before any port is opened.
func check(profile *profiles.Profile) error {
	sharing := map[string][]profiles.Robot{}
	for _, robot := range profile.Robots {
		if _, err := mavlink.ParseSensor(robot.Sensor); err != nil {
			return refuse(profile, robot, "sensor", err)
		}
		if robot.Simulated() {
			continue
		}
		address, err := port.ParseAddress(robot.Link)
		if err != nil {
			return refuse(profile, robot, "link", err)
		}
		for _, other := range sharing[address.Device] {
			if robot.SysID == other.SysID || min(robot.SysID, other.SysID) == 0 {
				return refuse(profile, robot, "sysid", errors.New("must differ from that of "+other.Name+", which shares its link; give each its own"))
			}
		}
		sharing[address.Device] = append(sharing[address.Device], robot)
	}
	return nil
}

func refuse(profile *profiles.Profile, robot profiles.Robot, key string, problem error) error {
	return profiles.Refuse(profile.Source.Name, "robot %q: %s %v", robot.Name, key, problem)
}

func specOf(profile *profiles.Profile, robot profiles.Robot) robotlink.Spec {
	return robotlink.Spec{Frame: profile.Frame, SpeedMps: robot.SpeedMps, DwellS: robot.DwellS, AltitudeM: robot.AltitudeM}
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
func (f *Fleet) Close() error {
	var err error
	for _, stream := range f.streams {
		err = errors.Join(err, stream.Close())
	}
	return err
}
