package model

import (
	"slices"

	"fieldfuse/core/fusion"
	"fieldfuse/core/gp"
	"fieldfuse/core/parallel"
	"fieldfuse/core/screen"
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
	// Mixture is nil unless one is asked for, and the samples are enough.
	Mixture *fusion.MixtureFit `json:"mixture,omitempty"`
	// LeftOut numbers the experts whose fit failed. Their samples are in no map.
	LeftOut []int `json:"left_out,omitempty"`
	// Screening says which of Data.Samples are in no map, and how the rest are corrected.
	Screening screen.Findings `json:"screening,omitzero"`
}

// Valid reports whether the fit can be used with some data.
func (f Fit) Valid(d Data) bool {
	return len(f.Experts) == d.experts() && f.Pooled.Valid() && !slices.ContainsFunc(f.Experts, func(h gp.Hyper) bool { return !h.Valid() }) &&
		(f.Mixture == nil || f.Mixture.Valid()) && !slices.ContainsFunc(f.LeftOut, func(k int) bool { return k < 0 || k >= len(f.Experts) }) &&
		f.Screening.Valid(len(d.Samples), d.Robots) && (f.LeftOut == nil || !d.Screened(f).Empty())
}

// Outgrown reports whether a mission with this many samples should be fitted again.
func (f Fit) Outgrown(samples int) bool { return float64(samples) > refitGrowth*float64(f.Samples) }

// prior is scaled to the whole team's values, since one robot's few may be all alike.
func (d Data) prior() gp.Prior {
	return gp.Prior{Kernel: d.Kernel, SizeM: d.SizeM, ValueSD: gp.SpreadOf(d.InOrder()), Flat: d.NoPriors, Expectation: d.Expect}
}

// Unfitted returns the hyperparameters to use before any fit.
func (d Data) Unfitted() Fit {
	hyper := d.prior().Hyper()
	return Fit{Experts: slices.Repeat([]gp.Hyper{hyper}, d.experts()), Pooled: hyper}
}

// Fit fits every process, starting from a former fit if there is one. Without one it screens
// the samples first; with one it keeps that one's findings. An expert that cannot be fitted is left
// out, and the rest are fitted as if its samples had never been.
func (d Data) Fit(former *Fit) (Fit, error) { return d.fitBy(gp.Fit, former) }

type fitter func([]gp.Sample, gp.Prior, *gp.Hyper) (gp.Hyper, error)

func (d Data) fitBy(fitOne fitter, former *Fit) (Fit, error) {
	samples, findings := len(d.Samples), d.findings(former)
	d.Samples = findings.Apply(d.Samples)
	var leftOut []int
	for expert, samples := range d.ByRobot() {
		// Such values would spoil the prior, and so everyone's fit.
		if !gp.Fittable(samples) {
			leftOut = append(leftOut, expert)
		}
	}
	for {
		kept := d.Without(leftOut)
		if leftOut != nil && kept.Empty() {
			return Fit{}, gp.ErrNoFit
		}
		fit, failed, err := kept.fitEach(fitOne, former, d.experts())
		if failed == nil {
			fit.Samples, fit.LeftOut, fit.Screening = samples, leftOut, findings
			return fit, err
		}
		leftOut = append(leftOut, failed...)
	}
}

// fitEach returns the experts that failed, and the error of the pooled process or the mixture.
func (d Data) fitEach(fitOne fitter, former *Fit, experts int) (fit Fit, failed []int, err error) {
	byRobot, prior := d.ByRobot(), d.prior()
	// The pooled set is the slowest, so it goes first.
	sets := append([][]gp.Sample{slices.Concat(byRobot...)}, byRobot...)
	for expert, samples := range byRobot {
		sets[1+expert] = undoubted(samples)
	}
	if experts == 1 {
		sets = sets[:1] // the one expert is the pooled process
	}
	hypers, failures := slices.Repeat([]gp.Hyper{prior.Hyper()}, 1+experts), make([]error, 1+experts)
	parallel.Chunks(len(sets), 1, func(i, _ int) {
		var start *gp.Hyper
		if former != nil {
			start = &append([]gp.Hyper{former.Pooled}, former.Experts...)[i]
		}
		if len(sets[i]) > 0 {
			hypers[i], failures[i] = fitOne(sets[i], prior, start)
		}
	})
	if experts == 1 {
		hypers[1] = hypers[0]
	}
	for expert, failure := range failures[1:] {
		if failure != nil {
			failed = append(failed, expert)
		}
	}
	if fit, err = (Fit{Pooled: hypers[0], Experts: hypers[1:]}), failures[0]; err == nil && failed == nil {
		fit.Mixture, err = fusion.FitMixture(sets[0], d.Components, prior, fit.Pooled)
	}
	return fit, failed, err
}

// LeftOutNames names the experts whose fit failed, given the robots' names.
func (f Fit) LeftOutNames(robots []string) (names []string) {
	for _, expert := range f.LeftOut {
		names = append(names, append(slices.Clip(robots), EarlierName)[expert])
	}
	return names
}

// LeftOutText tells the operator of an expert whose fit failed.
func LeftOutText(name string) string {
	return name + " is left out of the maps: no Gaussian process fits its samples; check its values"
}

// Fusion is a fit and the verdict on it.
type Fusion struct {
	Fit
	fusion.Verdict
	// Offsets lists the clear ones. Only those that are in Screening too are corrected.
	Offsets []Offset `json:"offsets,omitempty"`
}

// Fuse fits afresh and compares the methods. The result depends on the samples alone, so fusing a
// mission's folder later gives the mission's own maps.
func (d Data) Fuse() (Fusion, error) {
	fit, err := d.Fit(nil)
	if err != nil {
		return Fusion{}, err
	}
	team := NewTeam(d, fit)
	return Fusion{fit, team.CrossValidate(), fit.offsets()}, nil
}
