//go:build !purego

package simd

import (
	"math"

	"golang.org/x/sys/cpu"
)

var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasFMA

// Covariances sets row[i] to the covariance of from and to[i].
func Covariances(row []Vec, to []Place, from *Place, k *Kernel) {
	if row = row[:len(to):len(row)]; hasAVX2 && len(to) > 0 {
		covariancesAVX2(&row[0], &to[0], len(to), from, k, &constants)
	} else {
		covariancesPlain(row, to, from, k)
	}
}

// Solve replaces all but the last of row by L⁻¹ times them, and takes their squares from the last.
// The factor holds L row after row, with the reciprocal of each diagonal entry.
func Solve(row, factor []Vec) {
	if n := len(row) - 1; hasAVX2 && n > 0 {
		solveAVX2(&row[0], &factor[: n*(n+1)/2 : len(factor)][0], n)
	} else {
		solvePlain(row, factor)
	}
}

// SubtractRows takes factors[j]·rows[j] from v, for every row.
func SubtractRows(v *Block, rows []*Block, factors []float64) {
	if hasAVX2 && len(rows) > 0 {
		subtractRowsAVX2(v, &rows[0], &factors[:len(rows):len(factors)][0], len(rows))
	} else {
		subtractRowsPlain(v, rows, factors)
	}
}

// constants holds, four times each, what the assembly's exp(−t) needs: the cap on t, −log₂e, the
// number that rounds a sum to a whole one, ln 2, and the Taylor coefficients from the 11th down.
var constants = func() (table [16][4]float64) {
	values := []float64{farthest, -math.Log2E, 3 << 51, math.Ln2}
	for power := 11.0; power >= 0; power-- {
		values = append(values, math.Pow(-1, power)/math.Round(math.Gamma(power+1)))
	}
	for i, value := range values {
		table[i] = [4]float64{value, value, value, value}
	}
	return table
}()

//go:noescape
func covariancesAVX2(row *Vec, to *Place, n int, from *Place, k *Kernel, table *[16][4]float64)

//go:noescape
func solveAVX2(row, factor *Vec, n int)

//go:noescape
func subtractRowsAVX2(v *Block, rows **Block, factors *float64, n int)
