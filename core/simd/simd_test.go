package simd

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func draw(random *rand.Rand, count int, scale float64) []Vec {
	vecs := make([]Vec, count)
	for i := range vecs {
		for l := range Lanes {
			vecs[i][l] = scale * random.Float64()
		}
	}
	return vecs
}

func wantClose(t *testing.T, what string, got, want []Vec) {
	t.Helper()
	for i := range want {
		for l := range Lanes {
			if !(math.Abs(got[i][l]-want[i][l]) <= 1e-13*(1+math.Abs(want[i][l]))) {
				t.Fatalf("%s, entry %d of %d, lane %d: got %v, want %v", what, i, len(want), l, got[i][l], want[i][l])
			}
		}
	}
}

func TestFastLoopsMatchPlainOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for n := range 40 {
		c, places := draw(random, 5, 1), make([]Place, n+1)
		for i := range places {
			xy := draw(random, 3, math.Pow(10, float64(n%6-2)))
			places[i] = Place{xy[0], xy[1], xy[2]}
		}
		kernel := &Kernel{c[0], c[1], c[2], c[3], c[4], n%2 == 0, n%4 < 2}
		got, want := make([]Vec, n+2), make([]Vec, n+2) // the last must be left alone
		Covariances(got, places, &places[n], kernel)
		covariancesPlain(want, places, &places[n], kernel)
		wantClose(t, "covariances", got, want)

		factor := draw(random, n*(n+1)/2, 0.3)
		got = draw(random, n+2, 1)
		want = slices.Clone(got)
		Solve(got[:n+1], factor)
		solvePlain(want[:n+1], factor)
		wantClose(t, "solve", got, want)

		var fast, plain Block
		rows, factors := make([]*Block, n), make([]float64, n)
		for j := range rows {
			rows[j], factors[j] = (*Block)(draw(random, 4, 1)), random.NormFloat64()
		}
		SubtractRows(&fast, rows, factors)
		subtractRowsPlain(&plain, rows, factors)
		wantClose(t, "subtracting rows", fast[:], plain[:])
	}
}
