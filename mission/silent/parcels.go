// Package silent is what passes between a console and the agents of a silent mission, and the
// console's link to one of them.
package silent

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"sync"

	"fieldfuse/core/geo"
	"fieldfuse/core/plan"
	"fieldfuse/mission"
	"fieldfuse/mission/journal"
	"fieldfuse/profiles"
	"fieldfuse/robotlink"
	"fieldfuse/robotlink/transfer"
)

// The slots, most urgent first. The console offers orders and the mission, and an agent the rest.
const (
	OrderSlot transfer.Slot = iota
	StatusSlot
	ReportSlot
	MissionSlot
	HandOverSlot
)

// Mission is what an agent is given before launch.
type Mission struct {
	Format int
	ID     uint64
	Seed   uint64
	// Profile has one robot, and no truth.
	Profile *profiles.Profile
}

// missionFor cuts a robot's own mission out of the team's.
func missionFor(team *profiles.Profile, robot int, id, seed uint64) Mission {
	own := *team
	own.Robots, own.Field.Truth, own.Plan.Silent, own.Station.Forward = team.Robots[robot:robot+1], nil, false, ""
	// The radio's faults are not those of the wire to the autopilot.
	own.Sim.Conditions = profiles.Conditions{WindMps: team.Sim.WindMps, AccelMps2: team.Sim.AccelMps2, GPSNoiseM: team.Sim.GPSNoiseM}
	return Mission{journal.Format, id, seed*profiles.MaxRobots + uint64(robot), &own}
}

// UnpackMission makes a mission that has come over the radio ready for use.
func UnpackMission(parcel []byte) (*Mission, error) {
	var m Mission
	switch err := Unpack(parcel, &m); {
	case m.Format != journal.Format:
		return nil, fmt.Errorf("its agent has format version %d, and the console %d; install one release on both", journal.Format, m.Format)
	case err != nil || m.Profile == nil || len(m.Profile.Robots) != 1 || !slices.Contains(plan.Names(), m.Profile.Plan.Planner) || m.Profile.Restore() != nil:
		return nil, errors.New("its agent cannot fly that mission; install one release on both")
	}
	return &m, nil
}

// Order is a robot's order, or else a remedy.
type Order struct {
	MissionID uint64
	robotlink.Order
	// Briefing comes with every order until the agent is known to have started.
	Briefing *mission.Briefing `json:",omitempty"`
	// Remedies only grow, and the agent does those that it has not yet done.
	Remedies []robotlink.Remedy `json:",omitempty"`
}

// Status is what changes all the time. It fits one piece.
type Status struct {
	MissionID uint64
	// Beat makes each differ from the last.
	Beat       uint16
	Fixed      bool
	At         geo.Point
	BatteryPct int8
	Spent      robotlink.Spent
}

// Pack returns a status as a parcel.
func (s Status) Pack() []byte {
	parcel, _ := binary.Append(nil, binary.LittleEndian, s)
	return parcel
}

func unpackStatus(parcel []byte) (s Status, ok bool) {
	_, err := binary.Decode(parcel, binary.LittleEndian, &s)
	sum := s.At.X + s.At.Y + s.Spent.S + s.Spent.M + s.Spent.Samples + s.Spent.Wh
	return s, err == nil && math.Abs(sum) < 1e15
}

// Report is what changes now and then.
type Report struct {
	MissionID uint64
	// Refusal is why the agent will not take the mission that it was last offered.
	Refusal string            `json:",omitempty"`
	Phase   mission.Phase     `json:",omitempty"`
	Checks  []robotlink.Check `json:",omitempty"`
	Outcome robotlink.Outcome `json:",omitzero"`
	// Doing is in words. Control and Pilot say who else has the robot.
	Doing, Pilot string            `json:",omitempty"`
	Control      robotlink.Control `json:",omitempty"`
}

// handOver has its track as steps of time, x and y, in thousandths, which pack far smaller.
type handOver struct {
	MissionID uint64
	Robot     string
	mission.HandOver
	Steps [3][]int64
}

// PackHandOver returns an agent's hand-over as a parcel.
func PackHandOver(missionID uint64, robot string, h mission.HandOver) []byte {
	packed := handOver{MissionID: missionID, Robot: robot, HandOver: h}
	var last [3]int64
	for _, fix := range h.Track {
		for i, value := range []float64{fix.TS, fix.At.X, fix.At.Y} {
			now := int64(math.Round(1000 * value))
			packed.Steps[i], last[i] = append(packed.Steps[i], now-last[i]), now
		}
	}
	packed.Track = nil
	return Pack(packed)
}

func unpackHandOver(parcel []byte, missionID uint64, robot string) (mission.HandOver, error) {
	var h handOver
	switch err := Unpack(parcel, &h); {
	case err != nil || len(h.Steps[1]) != len(h.Steps[0]) || len(h.Steps[2]) != len(h.Steps[0]):
		return h.HandOver, errors.New("cannot be read")
	case h.MissionID != missionID || h.Robot != robot:
		return h.HandOver, errors.New("is of another mission or robot")
	}
	var ms, x, y int64
	for i := range h.Steps[0] {
		ms, x, y = ms+h.Steps[0][i], x+h.Steps[1][i], y+h.Steps[2][i]
		h.Track = append(h.Track, mission.Fix{TS: float64(ms) / 1000, At: geo.Point{X: float64(x) / 1000, Y: float64(y) / 1000}})
	}
	return h.HandOver, h.Check()
}

// A compressor takes a megabyte, so they are used again.
var compressors = sync.Pool{New: func() any {
	w, _ := flate.NewWriter(nil, flate.DefaultCompression)
	return w
}}

// Pack returns a value as deflated JSON.
func Pack(value any) []byte {
	var parcel bytes.Buffer
	w := compressors.Get().(*flate.Writer)
	defer compressors.Put(w)
	w.Reset(&parcel)
	_, _ = json.NewEncoder(w).Encode(value), w.Close() // the far end refuses whatever could not be written
	return parcel.Bytes()
}

// Unpack undoes Pack.
func Unpack(parcel []byte, value any) error {
	return json.NewDecoder(io.LimitReader(flate.NewReader(bytes.NewReader(parcel)), 8*transfer.MaxParcelBytes)).Decode(value)
}
