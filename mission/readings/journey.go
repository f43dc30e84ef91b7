package readings

import (
	"bytes"
	"strings"

	"fieldfuse/core/geo"
	"fieldfuse/mission"
	"fieldfuse/profiles"
	"fieldfuse/robotlink/autopilot"
	"fieldfuse/robotlink/mavlink"
)

// Journey is where a vehicle went in a telemetry log, and what happened to it.
type Journey struct {
	// Kind is empty for a vehicle of any other kind.
	Kind profiles.Kind
	// Fixes are about a second apart, and end with the last one known.
	Fixes []Fix
	// News holds its changes of mode, and the warnings that it sent.
	News []mission.Entry

	name       string
	robot      int
	mode       string
	batteryPct float64
}

// Fix is a point of a journey. BatteryPct may be robotlink.Unknown.
type Fix struct {
	TS         float64
	At         geo.Point
	BatteryPct float64
}

func (j *Journey) move(atS float64, place geo.LonLat) {
	const everyS = 0.9
	if n := len(j.Fixes); n > 1 && j.Fixes[n-1].TS-j.Fixes[n-2].TS < everyS && atS >= j.Fixes[n-1].TS {
		j.Fixes = j.Fixes[:n-1] // it was kept only for being the last
	}
	j.Fixes = append(j.Fixes, Fix{atS, geo.Point{X: place.Lon, Y: place.Lat}, j.batteryPct})
}

func (j *Journey) hear(atS float64, message mavlink.Message) {
	const severityWarning = 4
	tell := func(level mission.Level, text string) {
		if n := len(j.News); n == 0 || j.News[n-1].Text != text {
			j.News = append(j.News, mission.Entry{TS: atS, Note: mission.Note{Level: level, Text: text}})
		}
	}
	switch m := message.(type) {
	case *mavlink.SysStatus:
		j.batteryPct = float64(max(m.BatteryRemaining, -1))
	case *mavlink.StatusText:
		if text, _, _ := bytes.Cut(m.Text[:], []byte{0}); m.Severity <= severityWarning {
			tell(mission.Warning, "says: "+string(text))
		}
	case *mavlink.Heartbeat:
		if !mavlink.IsAutopilot(m) {
			return
		}
		vehicle, mode := autopilot.Describe(*m)
		for _, kind := range profiles.Kinds {
			if strings.Contains(strings.ToLower(vehicle), string(kind)) {
				j.Kind = kind
			}
		}
		if m.BaseMode&mavlink.ModeFlagArmed != 0 {
			mode = "armed, in " + mode
		} else {
			mode = "disarmed, in " + mode
		}
		if mode != j.mode {
			j.mode = mode
			tell(mission.Notice, mode)
		}
	}
}

func (j Journey) places() []geo.Point {
	places := make([]geo.Point, len(j.Fixes))
	for i, fix := range j.Fixes {
		places[i] = fix.At
	}
	return places
}

// addJourneys moves one log's journeys to the set's frame and clock. A robot may have several logs.
func (s *Set) addJourneys(journeys []Journey, shiftS float64) {
	for _, journey := range journeys {
		if s.Journeys == nil {
			s.Journeys = map[int]Journey{}
		}
		all := s.Journeys[journey.robot]
		for _, fix := range journey.Fixes {
			all.Fixes = append(all.Fixes, Fix{fix.TS + shiftS, s.Frame.FromUser(fix.At), fix.BatteryPct})
		}
		for _, entry := range journey.News {
			entry.TS += shiftS
			all.News = append(all.News, entry)
		}
		all.Kind = journey.Kind
		s.Journeys[journey.robot] = all
	}
}
