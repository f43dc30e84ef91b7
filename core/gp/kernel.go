package gp

import (
	"math"
	"slices"

	"fieldfuse/core/geo"
	"fieldfuse/core/simd"
)

// Kernel names how correlation falls with distance.
type Kernel string

// The kernels.
const (
	// Auto is a Matérn kernel of fitted smoothness plus an exponential one with a range of its own,
	// both stretched along a fitted direction.
	Auto               Kernel = "auto"
	Matern32           Kernel = "matern32"
	Matern52           Kernel = "matern52"
	SquaredExponential Kernel = "squared-exponential"
)

// Kernels lists every kernel. The first is the default.
var Kernels = []Kernel{Auto, Matern32, Matern52, SquaredExponential}

// Hyper holds a GP's hyperparameters.
type Hyper struct {
	Kernel Kernel `json:"kernel"`
	// LengthM is the distance east (X) and north (Y) at which correlation falls to 0.61.
	LengthM  geo.Point `json:"length_m"`
	SignalSD float64   `json:"signal_sd"`
	NoiseSD  float64   `json:"noise_sd"`
	// Form is zero but for the Auto kernel.
	Form  Form  `json:"form,omitzero"`
	Trend Trend `json:"trend,omitzero"`
}

// Form is what the Auto kernel learns beyond scales.
type Form struct {
	// Skew, between −1 and 1, stretches correlation north-east if positive, and north-west if negative.
	Skew float64 `json:"skew"`
	// Smoothness runs from 0, for Matérn 3/2, to 1, for Matérn 5/2.
	Smoothness float64 `json:"smoothness"`
	// RoughShare of the variance is the exponential's, whose range is RoughReach times the Matérn's.
	RoughShare float64 `json:"rough_share"`
	RoughReach float64 `json:"rough_reach"`
}

// Valid reports whether a GP can be built on h.
func (h Hyper) Valid() bool {
	f := h.Form
	formed := math.Abs(f.Skew) < 1 && min(f.Smoothness, f.RoughShare) >= 0 && max(f.Smoothness, f.RoughShare) <= 1 && f.RoughReach > 0
	return slices.Contains(Kernels, h.Kernel) && min(h.LengthM.X, h.LengthM.Y, h.SignalSD, h.NoiseSD) > 0 && (formed || h.Kernel != Auto)
}

// curve is correlation against a distance s in the kernel's own unit:
//
//	(1 − rough)·(1 + s + smoothness·s²/3)·exp(−s) + rough·exp(−s/reach)
//
// or exp(−s²) for the squared exponential.
type curve struct {
	squared                  bool
	smoothness, rough, reach float64
}

func curveOf(kernel Kernel, form Form) curve {
	switch kernel {
	case Auto:
		return curve{smoothness: form.Smoothness, rough: form.RoughShare, reach: form.RoughReach}
	case Matern52:
		return curve{smoothness: 1, reach: 1}
	default:
		return curve{squared: kernel == SquaredExponential, reach: 1}
	}
}

func (c curve) at(s float64) float64 {
	if c.squared {
		return math.Exp(-s * s)
	}
	return (1-c.rough)*(1+s+c.smoothness*s*s/3)*math.Exp(-s) + c.rough*math.Exp(-s/c.reach)
}

// length returns where the curve falls to exp(−½), so that a length means the same to FuDGE
// whatever the kernel.
func (c curve) length() float64 {
	low, high := min(c.reach, 1)/4, 2*max(c.reach, 1)
	for range 56 {
		if middle := math.Sqrt(low * high); c.at(middle) > math.Exp(-0.5) {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}

// setLane makes one lane of a kernel the curve, times a variance.
func (c curve) setLane(k *simd.Kernel, lane int, variance float64) {
	smooth := variance * (1 - c.rough)
	k.C0[lane], k.Rough[lane], k.Rate[lane] = smooth, variance*c.rough, 1/c.reach
	if k.Squared, k.HasRough = c.squared, k.HasRough || c.rough > 0; !c.squared {
		k.C1[lane], k.C2[lane] = smooth, smooth*c.smoothness/3
	}
}

// metric maps metres to a plane in which correlation depends on distance alone.
type metric struct{ xx, xy, yy float64 }

// newMetric takes the metres east and north that make one unit.
func newMetric(unitM geo.Point, skew float64) metric {
	return metric{1 / unitM.X, -skew / unitM.Y, math.Sqrt(1-skew*skew) / unitM.Y}
}

func (m metric) apply(p geo.Point) geo.Point {
	return geo.Point{X: m.xx*p.X + m.xy*p.Y, Y: m.yy * p.Y}
}

func (m metric) undo(p geo.Point) geo.Point {
	return geo.Point{X: (p.X - m.xy*p.Y/m.yy) / m.xx, Y: p.Y / m.yy}
}

// minNugget keeps the correlation matrix positive definite when places repeat and noise is nil.
const minNugget = 1e-8

// Correlation is a Hyper made ready for use.
type Correlation struct {
	Hyper
	curve  curve
	metric metric
	lanes  simd.Kernel
}

// Correlation works out what does not change from place to place.
func (h Hyper) Correlation() *Correlation {
	c := &Correlation{Hyper: h, curve: curveOf(h.Kernel, h.Form)}
	c.metric = newMetric(h.LengthM.Scale(1/c.curve.length()), h.Form.Skew)
	for lane := range simd.Lanes {
		c.curve.setLane(&c.lanes, lane, 1)
	}
	return c
}

// Between returns the correlation of the field at two places.
func (c *Correlation) Between(a, b geo.Point) float64 {
	return c.curve.at(c.metric.apply(a.Sub(b)).Norm())
}

// InUnits maps a place to the plane in which correlation depends on distance alone.
func (c *Correlation) InUnits(p geo.Point) geo.Point { return c.metric.apply(p) }

// pack lays points out for the inner loops. Spare lanes hold the origin.
func (c *Correlation) pack(places []simd.Place, from int, points ...geo.Point) []simd.Place {
	for i, p := range points {
		if (from+i)/simd.Lanes == len(places) {
			places = append(places, simd.Place{})
		}
		place, at := &places[(from+i)/simd.Lanes], c.metric.apply(p)
		place.X[(from+i)%simd.Lanes], place.Y[(from+i)%simd.Lanes] = at.X, at.Y
	}
	return places
}

// ToEach fills row with the correlation of a place to each of some others, all in units.
func (c *Correlation) ToEach(row []simd.Vec, at geo.Point, places []simd.Place) {
	simd.Covariances(row, places, &simd.Place{X: simd.Fill(at.X), Y: simd.Fill(at.Y)}, &c.lanes)
}

func (h Hyper) signalVar() float64 { return h.SignalSD * h.SignalSD }

// Nugget is the variance of noise with some doubt, as a share of the signal's.
func (h Hyper) Nugget(doubt float64) float64 {
	ratio := h.NoiseSD / h.SignalSD
	return ratio*ratio*(1+doubt) + minNugget
}
