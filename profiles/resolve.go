package profiles

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"fieldfuse/core/geo"
	"fieldfuse/core/gp"
	"fieldfuse/core/plan"
)

const (
	// defaultBeta is large enough that UCB explores, and leans to high readings only among like gaps.
	defaultBeta = 50
	// idealBeyondM is the size of a station mission past which simulating radios is pointless.
	idealBeyondM = 20_000
	// So is the length of any mission past which it would fill the disk.
	idealBeyondS = 500_000
)

// resolver fills in defaults and checks keys. It keeps the first problem, so that its callers can
// read on and look once at the end of a stage.
type resolver struct {
	file string
	// scope names the robot or zone that keys belong to.
	scope   string
	problem error
}

func (r *resolver) refuse(key, format string, args ...any) {
	r.keep(Refuse(r.file, "%s%s %s", r.scope, key, fmt.Sprintf(format, args...)))
}

func (r *resolver) keep(err error) {
	if r.problem == nil {
		r.problem = err
	}
}

// check refuses the key if there is an error.
func (r *resolver) check(key string, err error) {
	if err != nil {
		r.refuse(key, "%v", err)
	}
}

func (r *resolver) number(key string, given *float64, otherwise float64, allowed Range) float64 {
	if given == nil {
		return otherwise
	}
	r.check(key, allowed.Check(*given))
	return *given
}

// choose matches a word in any letter case. Without one, it takes the first choice.
func choose[T ~string](r *resolver, key, given string, choices ...T) T {
	word := T(strings.ToLower(strings.TrimSpace(given)))
	if slices.Contains(choices, word) {
		return word
	}
	if given != "" {
		names := make([]string, len(choices))
		for i, choice := range choices {
			names[i] = string(choice)
		}
		r.refuse(key, "is %q; %s", given, suggest(string(word), names))
	}
	return choices[0]
}

func (r *resolver) label(key, given, otherwise string) string {
	r.check(key, CheckLabel(given))
	return cmp.Or(given, otherwise)
}

// CheckLabel says why a text cannot be a name or a unit.
func CheckLabel(text string) error {
	if !isLabel(text) {
		return fmt.Errorf("is %q; use up to %d characters, and no control characters", text, maxLabel)
	}
	return nil
}

const (
	maxLabel = 80
	// zeroWidthJoiner is part of many emoji and of some scripts.
	zeroWidthJoiner = '\u200d'
)

func isLabel(text string) bool { return Printable(text) == text && len([]rune(text)) <= maxLabel }

// Printable replaces whatever a terminal would obey rather than show.
func Printable(text string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsGraphic(c) || c == zeroWidthJoiner {
			return c
		}
		return '?'
	}, text)
}

// point returns a point as it is written.
func (r *resolver) point(key string, given []float64, degrees bool) geo.Point {
	if len(given) != 2 {
		r.refuse(key, "has %d numbers; write a point as [x, y], longitude first", len(given))
		return geo.Point{}
	}
	p := geo.Point{X: given[0], Y: given[1]}
	r.check(key, checkPoints(degrees, p))
	return p
}

func (s *Source) resolve() (*Profile, error) {
	doc, r := s.document, &resolver{file: s.Name}
	stem := strings.TrimSuffix(filepath.Base(s.Name), filepath.Ext(s.Name))
	p := &Profile{
		Source:   s,
		Name:     r.label("name", doc.Name, Printable(stem)),
		Field:    Field{Name: r.label("field.name", doc.Field.Name, "value"), Unit: r.label("field.unit", doc.Field.Unit, "")},
		Plan:     r.plan(doc.Plan),
		Kernel:   choose(r, "model.kernel", doc.Model.Kernel, gp.Kernels...),
		NoPriors: choose(r, "model.priors", doc.Model.Priors, "weak", "none") == "none",
		Safety:   r.safety(doc.Safety),
	}
	p.Station = Station{uint8(r.number("station.sysid", doc.Station.SysID, 255, Range{Min: 1, Max: 255, Whole: true})), strings.TrimSpace(doc.Station.Forward)}
	p.Expect = gp.Expectation{LengthM: r.number("model.length_m", doc.Model.LengthM, 0, positive), NoiseSD: r.number("model.noise_sd", doc.Model.NoiseSD, 0, positive)}
	p.Components = int(r.number("model.components", doc.Model.Components, 0, Range{Min: 2, Max: 12, Whole: true}))
	p.Sim.Conditions = r.conditions(doc.Sim)
	for _, stage := range []func(*Profile, document){r.team, r.area, r.foci, r.primitiveZones, r.homes, r.simulation} {
		if stage(p, doc); r.problem != nil {
			return nil, r.problem
		}
	}
	return p, nil
}

func (r *resolver) safety(section safetySection) Safety {
	const key = "safety.unattended_s"
	safety := Safety{LowBatteryPct: r.number("safety.low_battery_pct", section.LowBatteryPct, 20, Range{Max: 90})}
	given := strings.TrimSpace(fmt.Sprint(section.UnattendedS))
	switch seconds, err := strconv.ParseFloat(given, 64); {
	case section.UnattendedS == nil:
	case strings.EqualFold(given, "never"):
		safety.StayOut = true
	case err != nil:
		r.refuse(key, `is %q; give a number of seconds, or "never"`, given)
	default:
		safety.UnattendedS = r.number(key, &seconds, 0, Range{Min: 1, Max: 1e6})
	}
	return safety
}

func (r *resolver) plan(section planSection) Plan {
	p := Plan{
		Planner: choose(r, "plan.planner", cmp.Or(section.Planner, plan.Tour), plan.Names()...),
		Silent:  choose(r, "plan.comms", section.Comms, "live", "silent") == "silent",
		Weights: r.weights(section),
	}
	p.Objective = choose(r, "plan.objective", section.Objective, WholeMap, Contour, Peak)
	switch p.Threshold = r.number("plan.threshold", section.Threshold, 0, Range{Min: -1e30, Max: 1e30}); {
	case p.Objective == Contour && section.Threshold == nil:
		r.refuse("plan.threshold", "is missing; give the value whose contour is wanted")
	case p.Objective != Contour && section.Threshold != nil:
		r.refuse("plan.threshold", `is only for a contour; remove it, or set plan.objective = "contour"`)
	}
	p.Alpha = r.number("plan.alpha", section.Alpha, 0.75, Range{Max: 1})
	p.AlphaFromBudget, p.RadiusM = section.AlphaFromBudget, r.number("plan.radius_m", section.RadiusM, 0, positive)
	p.Beta = r.number("plan.beta", section.Beta, defaultBeta, notNegative)
	p.InitialSamples = int(r.number("plan.initial_samples", section.InitialSamples, 0, Range{Max: MaxSamples, Whole: true}))
	p.StopSamples = int(r.number("plan.stop_samples", section.StopSamples, 0, Range{Max: MaxSamples, Whole: true}))
	p.StopError = r.number("plan.stop_error", section.StopError, 0, notNegative)
	return p
}

func (r *resolver) simulation(p *Profile, _ document) {
	if p.chooseIdeal(); p.Sim.Ideal && !p.CanBeIdeal() {
		r.refuse("sim.ideal", `needs link = "sim" on every robot, with no other key of [sim], no sample_every_m and no least_depth_m; remove it`)
	}
}

func (p *Profile) chooseIdeal() {
	p.Sim.Ideal = p.CanBeIdeal() && (len(p.Area.Stations) > 0 && p.Area.Bounds.SizeM() > idealBeyondM || p.ExpectedS() > idealBeyondS)
	if given := p.Source.document.Sim.Ideal; given != nil {
		p.Sim.Ideal = *given
	}
}

func (r *resolver) conditions(section simSection) Conditions {
	conditions := Conditions{
		SharedLink: section.SharedLink,
		LossPct:    r.number("sim.loss_pct", section.LossPct, 0, Range{Max: 90}),
		LatencyS:   r.number("sim.latency_s", section.LatencyS, 0, Range{Max: 2}),
		Baud:       r.number("sim.baud", section.Baud, 0, Range{Min: 1200, Max: huge}),
		RangeM:     r.number("sim.range_m", section.RangeM, 0, positive),
		AccelMps2:  r.number("sim.accel_mps2", section.AccelMps2, 0, Range{Min: 0.1, Max: huge}),
		GPSNoiseM:  r.number("sim.gps_noise_m", section.GPSNoiseM, 0, Range{Max: 10}),
	}
	if section.WindMps != nil {
		conditions.WindMps = r.point("sim.wind_mps", section.WindMps, false)
	}
	return conditions
}
