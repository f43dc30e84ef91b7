package mission

import (
	"errors"
	"slices"

	"fieldfuse/core/geo"
	"fieldfuse/core/gp"
	"fieldfuse/mission/model"
	"fieldfuse/profiles"
)

// HandOver is all that a robot brings back from a silent mission. Times are since its own launch.
type HandOver struct {
	Samples []Taken `json:"samples"`
	// Model is the robot's own fit to them.
	Model    gp.Hyper   `json:"model"`
	Track    []Fix      `json:"track"`
	Position Position   `json:"position"`
	Rejected Rejections `json:"rejected,omitempty"`
	Homing   *TurnHome  `json:"turn_home,omitempty"`
	Parked   Parked     `json:"parked"`
	// Warnings holds the last of those in its log.
	Warnings []Entry `json:"warnings,omitempty"`
}

// Taken is a sample: its time, x, y and value.
type Taken [4]float64

// HandedOver is the input that brings a hand-over.
type HandedOver struct {
	Robot int
	HandOver
}

// HandOver returns what an agent hands over, once its mission has ended.
func (s *State) HandOver() HandOver {
	const maxWarnings = 20
	r, fit := &s.Robots[0], s.Fit()
	if s.Fused() {
		fit = s.Fusion.Fit
	}
	h := HandOver{Model: fit.Experts[0], Track: s.Tracks[0], Position: r.Position, Rejected: r.Rejected, Homing: r.Homing, Parked: *r.Parked}
	for _, sample := range s.Samples {
		h.Samples = append(h.Samples, Taken{sample.TS, sample.At.X, sample.At.Y, sample.Value})
	}
	h.Warnings = slices.DeleteFunc(slices.Clone(s.Log), func(entry Entry) bool { return entry.Level != Warning })
	h.Warnings = h.Warnings[max(len(h.Warnings)-maxWarnings, 0):]
	return h
}

// Check says why a hand-over cannot be entered in the books.
func (h *HandOver) Check() error {
	if !h.Model.Valid() || h.Position.Used.Samples != float64(len(h.Samples)) {
		return errors.New("does not add up")
	}
	return nil
}

// enter keeps the books for a hand-over. The robot's track replaces what was overheard of it, and
// its own model stands until the next fit.
func (s *State) enter(tS float64, robot int, h *HandOver) {
	for _, entry := range h.Warnings {
		s.Log = append(s.Log, Entry{tS, robot, say(Warning, "at %s: %s", ClockText(entry.TS), entry.Text)})
	}
	for _, taken := range h.Samples {
		at := geo.Point{X: taken[1], Y: taken[2]}
		s.Samples = append(s.Samples, model.Sample{Sample: gp.Sample{At: at, Value: taken[3]}, TS: taken[0], Robot: robot})
		s.Visited = append(s.Visited, at)
	}
	if s.Tracks[robot] = slices.Clip(h.Track); len(h.Samples) > 0 {
		fit := s.Fit()
		fit.Samples, fit.Experts = len(s.Samples), slices.Clone(fit.Experts)
		fit.Experts[robot] = h.Model
		s.Fits = append(s.Fits, fit)
	}
}

func (r *Robot) applyHandOver(h *HandOver) {
	r.Position, r.Rejected, r.Homing, r.Parked = h.Position, h.Rejected, h.Homing, &h.Parked
	r.Busy, r.Held, r.HandedOver = false, false, true
}

// takeHandOver enters each robot's once, even after it has been given up for lost.
func (d *decider) takeHandOver(input HandedOver) {
	if r := &d.Robots[input.Robot]; d.Phase == Running && !r.HandedOver && d.samples+len(input.Samples) <= profiles.MaxSamples {
		d.emit(input.Robot, Record{HandOver: &input.HandOver})
		d.samples += len(input.Samples)
	}
}
