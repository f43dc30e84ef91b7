package gp

import (
	"slices"

	"fieldfuse/core/geo"
)

// Trend is a plane that the field varies about. Beyond the samples that showed it, it is level.
type Trend struct {
	// PerM is the rise for each metre east and north.
	PerM   geo.Point  `json:"per_m"`
	Within geo.Bounds `json:"within"`
}

func (t *Trend) at(p geo.Point) float64 {
	if t.PerM == (geo.Point{}) {
		return 0
	}
	p = geo.Point{X: min(max(p.X, t.Within.Min.X), t.Within.Max.X), Y: min(max(p.Y, t.Within.Min.Y), t.Within.Max.Y)}
	return t.PerM.Dot(p.Sub(t.Within.Centre()))
}

// withTrend fits again about a plane, if one explains most of the overview. It keeps that fit only
// if it is far the more probable, since a wrong plane does harm across every gap.
func withTrend(level search, groups [][]Sample, overview []Sample) Hyper {
	const minSamples, mostLeft, clearGain = 30, 0.5, 8
	hyper, prior := level.prior.hyperAt(level.x), level.prior
	if len(overview) < minSamples {
		return hyper
	}
	trend := plane(hyper, overview)
	left := SpreadOf(trend.takenFrom(overview)) / SpreadOf(overview)
	if !(left < mostLeft) {
		return hyper
	}
	flattened := make([][]Sample, len(groups))
	for i, group := range groups {
		flattened[i] = trend.takenFrom(group)
	}
	prior.ValueSD *= left
	if sloped := searchFrom(prior, flattened, prior.starts(nil)); sloped.cost < level.cost-clearGain {
		hyper = prior.hyperAt(sloped.x)
		hyper.Trend = trend
	}
	return hyper
}

func (t *Trend) takenFrom(samples []Sample) []Sample {
	samples = slices.Clone(samples)
	for i := range samples {
		samples[i].Value -= t.at(samples[i].At)
	}
	return samples
}

// plane is that of generalised least squares. It is level for samples that lie near one line.
func plane(h Hyper, samples []Sample) Trend {
	e, bounds := newExact(h, samples), geo.BoundsOf(Places(samples)...)
	east := e.whitened(func(s Sample) float64 { return s.At.X - bounds.Centre().X })
	north := e.whitened(func(s Sample) float64 { return s.At.Y - bounds.Centre().Y })
	ee, en, nn := e.contrast(east, east), e.contrast(east, north), e.contrast(north, north)
	pull, determinant := geo.Point{X: e.contrast(east, e.w), Y: e.contrast(north, e.w)}, ee*nn-en*en
	if !(determinant > 1e-3*(ee+nn)*(ee+nn)) {
		return Trend{}
	}
	return Trend{geo.Point{X: nn*pull.X - en*pull.Y, Y: ee*pull.Y - en*pull.X}.Scale(1 / determinant), bounds}
}
