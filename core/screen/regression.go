package screen

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// cholesky is the lower triangle L of a small matrix L·Lᵀ, row by row. At these sizes LAPACK spends
// longer on its checks than on the sums.
type cholesky struct {
	lower []float64
	size  int
}

// factorise overwrites the lower triangle of a positive definite matrix.
func factorise(matrix []float64, size int) cholesky {
	const minPivot = 1e-14
	for i := range size {
		row := matrix[i*size : i*size+i+1]
		for j := range row {
			sum, other := row[j], matrix[j*size:j*size+j+1]
			for k, entry := range other[:j] {
				sum -= entry * row[k]
			}
			if j < i {
				row[j] = sum / other[j]
			} else {
				row[j] = math.Sqrt(max(sum, minPivot*row[j]))
			}
		}
	}
	return cholesky{matrix, size}
}

// solve overwrites b with the x for which L·Lᵀ·x = b.
func (c cholesky) solve(b []float64) []float64 {
	for i := range c.size {
		sum := b[i]
		for k, entry := range c.lower[i*c.size : i*c.size+i] {
			sum -= entry * b[k]
		}
		b[i] = sum / c.lower[i*c.size+i]
	}
	for i := c.size - 1; i >= 0; i-- {
		b[i] /= c.lower[i*c.size+i]
		for k, entry := range c.lower[i*c.size : i*c.size+i] {
			b[k] -= entry * b[i]
		}
	}
	return b
}

// folds is how many parts the jackknife leaves out in turn.
const folds = 16

// regression is y ≈ x·β, with rows that are in order of place and scaled to equal variance.
type regression struct {
	x       []float64
	y       []float64
	columns int
	// prior is the lower triangle of a weak precision on β, which settles what the rows leave open.
	prior []float64
	// blockRows neighbouring rows err together, so they are left out together.
	blockRows int
}

func newRegression(rows, columns, blocks int) *regression {
	const ridge = 1e-7
	r := &regression{
		x: make([]float64, rows*columns), y: make([]float64, rows), columns: columns,
		prior: make([]float64, columns*columns), blockRows: max(rows/blocks, 2),
	}
	for j := range columns {
		r.prior[j*columns+j] = ridge
	}
	return r
}

func (r *regression) row(i int) []float64 { return r.x[i*r.columns : (i+1)*r.columns] }
func (r *regression) fold(i int) int      { return i / r.blockRows % folds }

// estimate is a regression's answer.
type estimate struct {
	beta []float64
	// replicas holds β without each fold, and losses the mean miss on that fold.
	replicas [][]float64
	losses   []float64
	normal   cholesky
	sd       float64
	rows     int
}

// fit is Huber's regression, in which a miss beyond some standard deviations pulls no harder.
func (r *regression) fit(huberSDs float64) (e estimate) {
	const rounds = 4
	square, used := r.columns*r.columns, min(folds, (len(r.y)+r.blockRows-1)/r.blockRows)
	// Each fold has its normal equations: a matrix, and then the right-hand side.
	size := square + r.columns
	sums, total := make([]float64, used*size), make([]float64, size)
	misses, limit := make([]float64, len(r.y)), math.Inf(1)
	for range rounds {
		clear(sums)
		for i, y := range r.y {
			weight, row, sum := 1.0, r.row(i), sums[r.fold(i)*size:][:size]
			if misses[i] > limit {
				weight = limit / misses[i]
			}
			for j, x := range row {
				if x != 0 {
					floats.AddScaled(sum[j*r.columns:][:j+1], weight*x, row[:j+1])
					sum[square+j] += weight * x * y
				}
			}
		}
		clear(total[copy(total, r.prior):])
		for sum := range slices.Chunk(sums, size) {
			floats.Add(total, sum)
		}
		e.normal = factorise(slices.Clone(total[:square]), r.columns)
		e.beta = e.normal.solve(slices.Clone(total[square:]))
		var mean float64
		for i, y := range r.y {
			misses[i] = math.Abs(y - dot(r.row(i), e.beta))
			mean += misses[i] / float64(len(misses))
		}
		// The mean miss, unlike the median, is not 0 when a coarse sensor mostly agrees with itself.
		e.sd = mean * math.Sqrt(math.Pi/2)
		limit = huberSDs * e.sd
	}
	for sum := range slices.Chunk(sums, size) {
		floats.SubTo(sum, total, sum)
		e.replicas = append(e.replicas, factorise(sum[:square], r.columns).solve(sum[square:]))
	}
	e.rows, e.losses = len(r.y), make([]float64, used)
	for i, y := range r.y {
		e.losses[r.fold(i)] += math.Abs(y-dot(r.row(i), e.replicas[r.fold(i)])) / float64(len(r.y))
	}
	return e
}

// along returns direction·β and its standard error: the jackknife's or the formula's, whichever is
// larger. The formula's variance is doubled, since two neighbours each tell of the same difference.
func (e estimate) along(direction []float64) (value, se float64) {
	value = dot(direction, e.beta)
	var squares float64
	for _, replica := range e.replicas {
		change := dot(direction, replica) - value
		squares += change * change
	}
	formula := 2 * e.sd * e.sd * dot(direction, e.normal.solve(slices.Clone(direction)))
	// A few rows fix the error itself only loosely, as Student's t has it.
	const fewRows = 10
	return value, math.Sqrt(max(squares, formula)) * (1 + fewRows/float64(e.rows))
}

// gap returns β[a] − β[b] and its standard error.
func (e estimate) gap(a, b int) (value, se float64) {
	direction := make([]float64, len(e.beta))
	direction[a]++
	direction[b]--
	return e.along(direction)
}

// dot adds in one order wherever the slices lie, as floats.Dot does not.
func dot(a, b []float64) (sum float64) {
	for i, x := range a {
		sum += x * b[i]
	}
	return sum
}
