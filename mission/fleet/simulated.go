package fleet

import (
	"cmp"
	"context"
	"errors"
	"time"

	"fieldfuse/core/geo"
	"fieldfuse/profiles"
	"fieldfuse/robotlink/mavlink"
	"fieldfuse/robotlink/port"
	"fieldfuse/robotlink/sim"
)

var vehicleTypes = map[profiles.Kind]uint8{
	profiles.Rover: mavlink.TypeRover, profiles.Boat: mavlink.TypeBoat, profiles.Copter: mavlink.TypeQuadrotor,
}

// simulator returns a function that describes each robot to the simulator. Nothing else that
// moves robots is given the truth.
func simulator(profile *profiles.Profile, seed uint64) func(robot int) sim.Config {
	var field func(geo.Point) (float64, bool)
	if profile.Field.Truth != nil {
		field = profile.Field.Truth.Reader()
	}
	return func(i int) sim.Config {
		robot := profile.Robots[i]
		sensor, _ := mavlink.ParseSensor(robot.Sensor)
		return sim.Config{
			Spec: specOf(profile, robot), Type: vehicleTypes[robot.Kind], SysID: cmp.Or(robot.SysID, 1), Sensor: sensor,
			Start: robot.Home, PowerW: robot.PowerW, BatteryWh: robot.BatteryWh,
			Field: field, NoiseSD: robot.NoiseSD, Seed: seed, Stream: uint64(i),
		}
	}
}

// Server runs a profile's robots in real time, each behind a pty.
type Server struct {
	// Links holds each robot's link, as a profile would give it.
	Links    []string
	vehicles []*sim.Vehicle
	ports    []*port.Stream
}

// NewServer simulates every robot of a profile, whatever its link.
func NewServer(profile *profiles.Profile, seed uint64) (*Server, error) {
	if profile.Field.Truth == nil {
		return nil, profiles.Refuse(profile.Source.Name, "field.truth is missing, and a simulated robot has nothing to read; name a grid or a table of stations")
	}
	if err := check(profile); err != nil {
		return nil, err
	}
	s, simulated := &Server{}, simulator(profile, seed)
	for i := range profile.Robots {
		stream, address, err := port.ServePty()
		if err != nil {
			return nil, errors.Join(err, s.close())
		}
		s.Links, s.ports = append(s.Links, address.String()), append(s.ports, stream)
		s.vehicles = append(s.vehicles, sim.NewVehicle(simulated(i)))
	}
	return s, nil
}

// Run serves until the context ends, then closes the ptys.
func (s *Server) Run(ctx context.Context) error {
	ticker, started := time.NewTicker(20*time.Millisecond), time.Now()
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return s.close()
		case <-ticker.C:
		}
		nowS := time.Since(started).Seconds()
		for i, vehicle := range s.vehicles {
			vehicle.Send(nowS, s.ports[i].Receive(nowS))
			if said := vehicle.Receive(nowS); len(said) > 0 {
				s.ports[i].Send(nowS, said)
			}
		}
	}
}

func (s *Server) close() (err error) {
	for _, stream := range s.ports {
		err = errors.Join(err, stream.Close())
	}
	return err
}
