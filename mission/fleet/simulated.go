package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"fieldfuse/core/geo"
	"fieldfuse/profiles"
	"fieldfuse/robotlink"
	"fieldfuse/robotlink/mavlink"
	"fieldfuse/robotlink/port"
	"fieldfuse/robotlink/sim"
)

var vehicleTypes = map[profiles.Kind]uint8{
	profiles.Rover: mavlink.TypeRover, profiles.Boat: mavlink.TypeBoat, profiles.Copter: mavlink.TypeQuadrotor,
}

func simulatedID(profile *profiles.Profile, robot int) uint8 {
	return cmp.Or(profile.Robots[robot].SysID, uint8(robot+1))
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
		world, firmware := profile.Sim.Conditions, sim.Firmware(robot.Firmware)
		if robot.Protocol == profiles.Plain {
			firmware = sim.Plain
		}
		stationID := profile.Station.SysID
		if profile.Plan.Silent {
			stationID = simulatedID(profile, i) // its failsafe listens for its own agent
		}
		return sim.Config{
			Spec: specOf(profile, robot), Firmware: firmware, Type: vehicleTypes[robot.Kind], Sensor: sensor,
			SysID: simulatedID(profile, i), StationID: stationID,
			Start: robot.Home, PowerW: robot.PowerW, BatteryWh: robot.BatteryWh, SwapS: robot.SwapTakesS(), Field: field, NoiseSD: robot.NoiseSD,
			WindMps: world.WindMps, AccelMps2: world.AccelMps2, GPSNoiseM: world.GPSNoiseM,
			Radio: sim.Radio{LossPct: world.LossPct, LatencyS: world.LatencyS, Baud: world.Baud, RangeM: world.RangeM},
			Seed:  seed, Stream: uint64(i),
		}
	}
}

// crewed is the link to a robot that is simulated in memory. Its crew hears of each Swap, as people
// beside the operator would.
type crewed struct {
	robotlink.Link
	robot *sim.Robot
}

// withCrew leaves any other link as it is.
func (f *Fleet) withCrew(robot int, link robotlink.Link) robotlink.Link {
	if f.Simulated[robot] == nil || f.profile.Plan.Silent {
		return link
	}
	return crewed{link, f.Simulated[robot]}
}

func (c crewed) Send(nowS float64, order robotlink.Order) {
	if order.Action == robotlink.Swap {
		c.robot.CallCrew()
	}
	c.Link.Send(nowS, order)
}

// Rejoin implements robotlink.Rejoiner.
func (c crewed) Rejoin(nowS float64, last robotlink.Order, piloted bool) {
	if rejoiner, ok := c.Link.(robotlink.Rejoiner); ok {
		rejoiner.Rejoin(nowS, last, piloted)
	}
}

// Server runs a profile's robots in real time, each behind a port of its own.
type Server struct {
	// Links holds each robot's link, as a profile would give it.
	Links []string
	// AgentLinks holds, for a silent mission, the pty that each robot's agent is to open.
	AgentLinks []string
	// ends holds the simulator's end of each of ports.
	ends  []port.Port
	ports []*port.Stream
}

// NewServer simulates every robot of a profile that has a truth. One whose link is UDP on this
// machine sends there. The others send to UDP ports from firstUDPPort up, or if that is 0 are served
// on ptys.
func NewServer(profile *profiles.Profile, seed uint64, firstUDPPort int) (*Server, error) {
	if err := Check(profile); err != nil {
		return nil, err
	}
	s, simulated := &Server{}, simulator(profile, seed)
	for i, robot := range profile.Robots {
		address, err := port.ParseAddress(robot.Link)
		if firstUDPPort > 0 {
			if address, err = port.ParseAddress(fmt.Sprint("udp:", firstUDPPort+i)); err != nil {
				return nil, errors.Join(profiles.Refuse("--udp", "leaves no port for robot %q; give a lower one", robot.Name), closeAll(s.ports))
			}
		}
		var stream *port.Stream
		if err == nil && address.Scheme == port.UDP && strings.HasPrefix(address.Target, "127.") {
			stream = address.SendTo()
		} else if stream, address, err = port.ServePty(); err != nil {
			return nil, errors.Join(err, closeAll(s.ports))
		}
		config := simulated(i)
		config.Crew = !profile.Plan.Silent && (robot.Sorties > 1 || robot.SwapS > 0)
		served := sim.New(config)
		if s.Links, s.ports, s.ends = append(s.Links, address.String()), append(s.ports, stream), append(s.ends, served); !profile.Plan.Silent {
			continue
		}
		if stream, address, err = port.ServePty(); err != nil {
			return nil, errors.Join(err, closeAll(s.ports))
		}
		s.AgentLinks, s.ports, s.ends = append(s.AgentLinks, address.String()), append(s.ports, stream), append(s.ends, served.Companion())
	}
	return s, nil
}

// Run serves until the context ends, then closes the ports.
func (s *Server) Run(ctx context.Context) error {
	ticker, started := time.NewTicker(20*time.Millisecond), time.Now()
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return closeAll(s.ports)
		case <-ticker.C:
		}
		nowS := time.Since(started).Seconds()
		for i, end := range s.ends {
			if heard := s.ports[i].Receive(nowS); len(heard) > 0 {
				end.Send(nowS, heard, false)
			}
			if said := end.Receive(nowS); len(said) > 0 {
				s.ports[i].Send(nowS, said, false)
			}
		}
	}
}
