// Package traffic takes a census of what is on a link or in a log.
package traffic

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"fieldfuse/core/geo"
	"fieldfuse/robotlink/autopilot"
	"fieldfuse/robotlink/mavlink"
	"fieldfuse/robotlink/plain"
)

// maxSensors bounds what a stream of ever-new names can cost.
const maxSensors = 500

// Report is the result of a census.
type Report struct {
	DurationS float64 `json:"duration_s"`
	Bytes     int     `json:"bytes"`
	// Messages counts those that are known, by name, and Unknown the rest, by id.
	Messages map[string]int `json:"messages"`
	Unknown  map[uint32]int `json:"unknown_ids"`
	// Senders counts frames by sysid/component.
	Senders map[string]int `json:"senders"`
	Robots  []*Robot       `json:"robots"`
	Sensors []*Sensor      `json:"sensors"`
	mavlink.TlogDamage
}

// Robot is a vehicle as it was last heard.
type Robot struct {
	SysID   uint8  `json:"sysid"`
	Vehicle string `json:"vehicle"`
	// Kind is boat, rover or copter, or empty for any other vehicle and for a Plain one, which does not say.
	Kind  string `json:"kind,omitempty"`
	Plain bool   `json:"plain,omitempty"`
	Mode  string `json:"mode"`
	Armed bool   `json:"armed"`
	// At is longitude and latitude, or a plain robot's own coordinates. It is nil without a position.
	At *geo.Point `json:"at,omitempty"`
}

// Sensor is a number that could be mapped.
type Sensor struct {
	Name      string  `json:"name"`
	SysID     uint8   `json:"sysid"`
	Component uint8   `json:"component"`
	Readings  int     `json:"readings"`
	Min       float64 `json:"min"`
	Max       float64 `json:"max"`
	Last      float64 `json:"last"`
}

// Census counts traffic. The zero value is ready.
type Census struct{ report Report }

func (c *Census) count(atS float64, bytes int, from mavlink.Address) *Report {
	r := &c.report
	if r.Messages == nil {
		*r = Report{Messages: map[string]int{}, Unknown: map[uint32]int{}, Senders: map[string]int{}, Robots: []*Robot{}, Sensors: []*Sensor{}}
	}
	if r.DurationS, r.Bytes = max(r.DurationS, atS), r.Bytes+bytes; bytes > 0 {
		r.Senders[fmt.Sprintf("%d/%d", from.System, from.Component)]++
	}
	return r
}

// Add counts a frame that came some seconds after the first.
func (c *Census) Add(atS float64, frame mavlink.Frame) {
	r := c.count(atS, len(frame.Raw), frame.From)
	switch m := frame.Message.(type) {
	case nil:
		r.Unknown[frame.ID]++
		return
	case *mavlink.Heartbeat:
		if mavlink.IsAutopilot(m) {
			robot := r.robot(frame.From.System)
			robot.Vehicle, robot.Mode = autopilot.Describe(*m)
			robot.Kind, robot.Armed = kindOf(m.Type), m.BaseMode&mavlink.ModeFlagArmed != 0
		}
	case *mavlink.GlobalPositionInt:
		if place := mavlink.Place(m.Lat, m.Lon); place != (geo.LonLat{}) {
			r.robot(frame.From.System).At = &geo.Point{X: place.Lon, Y: place.Lat}
		}
	}
	r.Messages[mavlink.NameOf(frame.Message)]++
	for _, sensor := range mavlink.SensorsIn(frame.Message) {
		reading, _ := sensor.Read(frame.Message)
		r.read(sensor.String(), frame.From, reading.Value)
	}
}

func kindOf(vehicleType uint8) string {
	if mavlink.Flies(vehicleType) {
		return "copter"
	}
	return map[uint8]string{mavlink.TypeBoat: "boat", mavlink.TypeRover: "rover"}[vehicleType]
}

// AddLine counts a line of the plain protocol.
func (c *Census) AddLine(atS float64, line plain.Line) {
	if line.Kind != plain.Report || !(line.Field(0) >= 1 && line.Field(0) <= math.MaxUint8) {
		return
	}
	from := mavlink.Address{System: uint8(line.Field(0))}
	r := c.count(atS, len(line.Append(nil)), from)
	robot := r.robot(from.System)
	if robot.Vehicle, robot.Plain = "plain robot", true; !math.IsNaN(line.Field(3) + line.Field(4)) {
		robot.At = &geo.Point{X: line.Field(3), Y: line.Field(4)}
	}
	r.Messages["plain report"]++
	r.read("reading", from, line.Field(5))
}

func (r *Report) robot(system uint8) *Robot {
	i := slices.IndexFunc(r.Robots, func(robot *Robot) bool { return robot.SysID == system })
	if i < 0 {
		i, r.Robots = len(r.Robots), append(r.Robots, &Robot{SysID: system})
	}
	return r.Robots[i]
}

func (r *Report) read(name string, from mavlink.Address, value float64) {
	i := slices.IndexFunc(r.Sensors, func(s *Sensor) bool { return s.Name == name && s.SysID == from.System && s.Component == from.Component })
	if math.IsNaN(value) || math.IsInf(value, 0) || i < 0 && len(r.Sensors) == maxSensors {
		return
	}
	if i < 0 {
		i, r.Sensors = len(r.Sensors), append(r.Sensors, &Sensor{Name: name, SysID: from.System, Component: from.Component, Min: value, Max: value})
	}
	s := r.Sensors[i]
	s.Readings, s.Min, s.Max, s.Last = s.Readings+1, min(s.Min, value), max(s.Max, value), value
}

// Report returns the counts so far.
func (c *Census) Report() Report {
	r := c.count(0, 0, mavlink.Address{})
	slices.SortFunc(r.Sensors, func(a, b *Sensor) int { return cmp.Or(cmp.Compare(a.SysID, b.SysID), cmp.Compare(a.Name, b.Name)) })
	return *r
}
