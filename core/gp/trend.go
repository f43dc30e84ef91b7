package gp

import "fieldfuse/core/geo"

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

// findTrend returns the plane of generalised least squares, if the samples show one beyond doubt
// even when their correlation is allowed for.
func findTrend(h Hyper, samples []Sample) Trend {
	// clear is the 99.99% point of χ² with two degrees of freedom.
	const minSamples, clear = 30, 18.4
	if len(samples) < minSamples {
		return Trend{}
	}
	e := newExact(h, samples)
	bounds := geo.BoundsOf(Places(samples)...)
	east := e.whitened(func(s Sample) float64 { return s.At.X - bounds.Centre().X })
	north := e.whitened(func(s Sample) float64 { return s.At.Y - bounds.Centre().Y })
	ee, en, nn := e.contrast(east, east), e.contrast(east, north), e.contrast(north, north)
	pull, determinant := geo.Point{X: e.contrast(east, e.w), Y: e.contrast(north, e.w)}, ee*nn-en*en
	perM := geo.Point{X: nn*pull.X - en*pull.Y, Y: ee*pull.Y - en*pull.X}.Scale(1 / determinant)
	if determinant > 1e-3*(ee+nn)*(ee+nn) && perM.Dot(pull)/h.signalVar() > clear {
		return Trend{perM, bounds}
	}
	return Trend{}
}
