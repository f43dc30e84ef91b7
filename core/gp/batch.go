package gp

import (
	"math"
	"slices"
	"sync"

	"fieldfuse/core/simd"
)

// batch solves a small kriging system in each lane. For a prediction the lanes are different
// points, and for a fit they are the same samples under different hyperparameters.
type batch struct {
	places []simd.Place
	// noise holds each sample's variance. factorise turns values into w, and fills u (see exact).
	noise, values, u []simd.Vec
	// factor is laid out for simd.Solve.
	factor, spare []simd.Vec
}

var batches = sync.Pool{New: func() any { return new(batch) }}

func resize[T any](slice []T, length int) []T { return slices.Grow(slice[:0], length)[:length] }

// reset makes room for some samples, which the caller then fills in.
func (b *batch) reset(samples int) {
	b.places, b.noise, b.factor = resize(b.places, samples), resize(b.noise, samples), resize(b.factor, samples*(samples+1)/2)
	// Solve needs one more.
	b.values, b.u, b.spare = resize(b.values, samples+1), resize(b.u, samples+1), resize(b.spare, samples+1)
}

// factorise is Cholesky's method, at a cost of O(n³).
func (b *batch) factorise(kernel *simd.Kernel) {
	for i := range b.places {
		row, noise := b.factor[i*(i+1)/2:][:i+1], &b.noise[i]
		simd.Covariances(row, b.places[:i+1], &b.places[i], kernel)
		simd.Solve(row, b.factor)
		for l, unexplained := range &row[i] {
			if unexplained < 0 { // by rounding
				unexplained = 0
			}
			row[i][l] = 1 / math.Sqrt(unexplained+noise[l])
		}
		b.u[i] = simd.Fill(1)
	}
	b.u[len(b.places)], b.values[len(b.places)] = simd.Vec{}, simd.Vec{}
	simd.Solve(b.u, b.factor)
	simd.Solve(b.values, b.factor)
}

// inversePivot is 1 / Lᵢᵢ.
func (b *batch) inversePivot(i int) *simd.Vec { return &b.factor[(i+1)*(i+2)/2-1] }

// sumsAt returns what a prediction needs, at a point for each lane.
func (b *batch) sumsAt(point *simd.Place, kernel *simd.Kernel) (all [simd.Lanes]sums) {
	n, v := len(b.places), b.spare
	simd.Covariances(v, b.places, point, kernel)
	v[n] = simd.Vec{}
	simd.Solve(v, b.factor)
	for l := range all {
		s := sums{uu: -b.u[n][l], vv: -v[n][l]}
		for i := range n {
			u, w := b.u[i][l], b.values[i][l]
			s.uw, s.vu, s.vw = s.uw+u*w, s.vu+v[i][l]*u, s.vw+v[i][l]*w
		}
		all[l] = s
	}
	return all
}
