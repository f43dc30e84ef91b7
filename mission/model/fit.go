package model

import (
	"errors"
	"slices"

	"fieldfuse/core/fusion"
	"fieldfuse/core/gp"
	"fieldfuse/core/parallel"
)

// refitGrowth is how much the samples must grow before hyperparameters are fitted again. Between
// fits, new samples still enter the map.
const refitGrowth = 1.08

// Fit holds the hyperparameters of a team's processes.
type Fit struct {
	// Samples is how many of the mission's samples there were.
	Samples int        `json:"samples"`
	Experts []gp.Hyper `json:"experts"`
	Pooled  gp.Hyper   `json:"pooled"`
}

// Valid reports whether the fit can be used with some data.
func (f Fit) Valid(d Data) bool {
	return len(f.Experts) == d.Robots && f.Pooled.Valid() && !slices.ContainsFunc(f.Experts, func(h gp.Hyper) bool { return !h.Valid() })
}

// Outgrown reports whether a mission with this many samples should be fitted again.
func (f Fit) Outgrown(samples int) bool { return float64(samples) > refitGrowth*float64(f.Samples) }

// prior is scaled to the whole team's values, since one robot's few may be all alike.
func (d Data) prior() gp.Prior {
	return gp.Prior{Kernel: d.Kernel, SizeM: d.SizeM, ValueSD: gp.SpreadOf(d.InOrder()), Flat: d.NoPriors}
}

// Unfitted returns the hyperparameters to use before any fit.
func (d Data) Unfitted() Fit {
	hyper := d.prior().Hyper()
	return Fit{Experts: slices.Repeat([]gp.Hyper{hyper}, d.Robots), Pooled: hyper}
}

// Fit fits every process, starting from an earlier fit if there is one.
func (d Data) Fit(earlier *Fit) (Fit, error) {
	byRobot, prior := d.ByRobot(), d.prior()
	// The pooled set is the slowest, so it goes first.
	sets := append([][]gp.Sample{slices.Concat(byRobot...)}, byRobot...)
	if d.Robots == 1 {
		sets = sets[:1] // the one expert is the pooled process
	}
	hypers, failures := make([]gp.Hyper, len(sets)), make([]error, len(sets))
	parallel.Chunks(len(sets), 1, func(i, _ int) {
		var start *gp.Hyper
		if earlier != nil {
			start = &append([]gp.Hyper{earlier.Pooled}, earlier.Experts...)[i]
		}
		hypers[i], failures[i] = gp.Fit(sets[i], prior, start)
	})
	return Fit{Samples: len(d.Samples), Pooled: hypers[0], Experts: hypers[len(hypers)-d.Robots:]}, errors.Join(failures...)
}

// Fusion is a fit and the verdict on it.
type Fusion struct {
	Fit
	fusion.Verdict
	Offsets []fusion.Offset `json:"offsets,omitempty"`
}

// Fuse fits afresh and compares the methods. The result depends on the samples alone, so fusing a
// mission's folder later gives the mission's own maps.
func (d Data) Fuse() (Fusion, error) {
	fit, err := d.Fit(nil)
	if err != nil {
		return Fusion{}, err
	}
	team := NewTeam(d, fit)
	return Fusion{fit, team.CrossValidate(), fusion.Offsets(team.Experts)}, nil
}
