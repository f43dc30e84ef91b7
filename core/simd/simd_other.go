//go:build !amd64 || purego

package simd

// Covariances sets row[i] to the covariance of from and to[i].
func Covariances(row []Vec, to []Place, from *Place, k *Kernel) { covariancesPlain(row, to, from, k) }

// Solve replaces all but the last of row by L⁻¹ times them, and takes their squares from the last.
func Solve(row, factor []Vec) { solvePlain(row, factor) }

// SubtractRows takes factors[j]·rows[j] from v, for every row.
func SubtractRows(v *Block, rows []*Block, factors []float64) { subtractRowsPlain(v, rows, factors) }
