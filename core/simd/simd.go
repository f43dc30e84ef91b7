// Package simd holds the inner loops of Gaussian-process work. Each runs eight small problems side
// by side, one to a lane: in AVX2 where the processor has it, and in plain Go otherwise.
package simd

import "math"

// Lanes is how many problems are worked on at once.
const Lanes = 8

// Vec holds a number for each lane.
type Vec [Lanes]float64

// Fill returns a number in every lane.
func Fill(x float64) Vec { return Vec{x, x, x, x, x, x, x, x} }

// Place is a point for each lane. Spread is added to its squared distance from any place.
type Place struct{ X, Y, Spread Vec }

// Kernel gives, for a distance s, the covariance (C0 + C1·s + C2·s²)·exp(−s) + Rough·exp(−Rate·s).
type Kernel struct {
	C0, C1, C2, Rough, Rate Vec
	// Squared puts the distance's square for s. HasRough must be true if Rough is not 0.
	Squared, HasRough bool
}

// farthest keeps covariances from underflowing, which is slow.
const farthest = 60

// Block is a row of numbers for four times as many points as there are lanes.
type Block [4]Vec

// covariancesPlain sets row[i] to the covariance of from and to[i].
func covariancesPlain(row []Vec, to []Place, from *Place, k *Kernel) {
	for i := range to {
		for l := range Lanes {
			dx, dy := to[i].X[l]-from.X[l], to[i].Y[l]-from.Y[l]
			s := dx*dx + dy*dy + to[i].Spread[l] + from.Spread[l]
			if !k.Squared {
				s = math.Sqrt(s)
			}
			near := min(s, farthest)
			if row[i][l] = (k.C0[l] + near*(k.C1[l]+near*k.C2[l])) * math.Exp(-near); k.HasRough {
				row[i][l] += k.Rough[l] * math.Exp(-min(k.Rate[l]*s, farthest))
			}
		}
	}
}

// solvePlain replaces all but the last of row by L⁻¹ times them, and takes their squares from the
// last. The factor holds L row after row, with the reciprocal of each diagonal entry.
func solvePlain(row, factor []Vec) {
	n := len(row) - 1
	for j := range n {
		sum := row[j]
		for k := range j {
			a, b := &factor[k], &row[k]
			for l := range Lanes {
				sum[l] -= a[l] * b[l]
			}
		}
		for l := range Lanes {
			row[j][l] = sum[l] * factor[j][l]
			row[n][l] -= row[j][l] * row[j][l]
		}
		factor = factor[j+1:]
	}
}

// subtractRowsPlain takes factors[j]·rows[j] from v, for every row.
func subtractRowsPlain(v *Block, rows []*Block, factors []float64) {
	for j, row := range rows {
		for i := range v {
			for l := range Lanes {
				v[i][l] -= factors[j] * row[i][l]
			}
		}
	}
}
