package fusion

import (
	"math"

	"fieldfuse/core/geo"
	"fieldfuse/core/gp"
	"fieldfuse/core/parallel"
	"fieldfuse/core/simd"
)

// LogDensities returns, at each point q, the logarithm of
//
//	(1/n) Σⱼ N(q | xⱼ, diag(l_east², l_north²))
//
// over an expert's n samples. That is what the paper's text describes; its equation 4, as printed,
// would favour the farthest expert.
func LogDensities(expert gp.Model, points []geo.Point) []float64 {
	density, logs := newDensity(expert), make([]float64, len(points))
	parallel.Chunks(len(points), 256, func(from, to int) {
		terms := make([]simd.Vec, len(density.packed))
		for i := from; i < to; i++ {
			logs[i] = density.quickLogAt(points[i], terms)
		}
	})
	return logs
}

// Weights returns each expert's share at each point: its density over the sum of all.
func Weights(opinions []Opinion) [][]float64 {
	weights := make([][]float64, len(opinions))
	for k := range weights {
		weights[k] = make([]float64, len(opinions[k].LogDensity))
	}
	for i := range weights[0] {
		// Dividing through by the largest leaves weights even where every density underflows.
		largest, sum := math.Inf(-1), 0.0
		for _, opinion := range opinions {
			largest = max(largest, opinion.LogDensity[i])
		}
		for k, opinion := range opinions {
			weights[k][i] = math.Exp(opinion.LogDensity[i] - largest)
			sum += weights[k][i]
		}
		for k := range weights {
			weights[k][i] /= sum
		}
	}
	return weights
}

// density is a mixture of Gaussians, in a plane measured in an expert's lengths.
type density struct {
	lengthM geo.Point
	blobs   []blob
	total   float64
	// near is nil while every sample is a blob of its own, and all are summed.
	near *geo.Neighbours
	// packed then holds them again, scaled so that a squared distance is an exponent.
	packed []simd.Place
}

// blob stands for some samples, by a Gaussian that is widened by their spread.
type blob struct {
	at geo.Point
	// height is their number over the variance.
	height, halfPrecision float64
}

const (
	// Past maxExactDensity samples, those in each cell of blobLengths make one blob, and only the
	// blobs that are near enough to matter are summed. A point then costs the same for any number.
	maxExactDensity = 1000
	blobLengths     = 0.5
	showAll         = -1
)

func (d *density) inLengths(p geo.Point) geo.Point {
	return geo.Point{X: p.X / d.lengthM.X, Y: p.Y / d.lengthM.Y}
}

func newDensity(expert gp.Model) *density {
	d, places := &density{lengthM: expert.Hyper().LengthM, total: float64(len(expert.Samples()))}, gp.Places(expert.Samples())
	for i := range places {
		places[i] = d.inLengths(places[i])
	}
	if len(places) <= maxExactDensity {
		for _, place := range places {
			d.blobs = append(d.blobs, blob{place, 1, 0.5})
		}
		d.pack(places)
		return d
	}
	groupOf, firstOf := geo.Bin(places, blobLengths)
	counts, squares, centres := make([]float64, len(firstOf)), make([]float64, len(firstOf)), make([]geo.Point, len(firstOf))
	for i, group := range groupOf {
		offset := places[i].Sub(centres[group])
		counts[group]++
		centres[group] = centres[group].Add(offset.Scale(1 / counts[group]))
		squares[group] += offset.Dot(places[i].Sub(centres[group]))
	}
	for group, count := range counts {
		variance := 1 + squares[group]/count/2
		d.blobs = append(d.blobs, blob{centres[group], count / variance, 0.5 / variance})
	}
	d.near = geo.NewNeighbours(centres)
	return d
}

// logAt leaves out the samples within a radius, or none for showAll. It is a log-sum-exp in one pass.
func (d *density) logAt(p geo.Point, hiddenM float64) float64 {
	// A term this far below the largest cannot change the sum's last digit.
	const negligible = 40
	p = d.inLengths(p)
	least, sum := math.MaxFloat64, 0.0
	hidden := func(i int) bool {
		offset := d.blobs[i].at.Sub(p)
		return hiddenM >= 0 && geo.Point{X: offset.X * d.lengthM.X, Y: offset.Y * d.lengthM.Y}.Norm() <= hiddenM+1e-6
	}
	add := func(i int, square float64) {
		switch exponent := square * d.blobs[i].halfPrecision; {
		case exponent >= least+negligible || hidden(i):
		case exponent < least:
			least, sum = exponent, d.blobs[i].height+sum*math.Exp(exponent-least)
		default:
			sum += d.blobs[i].height * math.Exp(least-exponent)
		}
	}
	var buffer [1]geo.Neighbour
	if d.near == nil {
		for i := range d.blobs {
			offset := d.blobs[i].at.Sub(p)
			add(i, offset.Dot(offset))
		}
	} else if nearest := d.near.NearExcept(buffer[:], p, 1, hidden); len(nearest) > 0 {
		const withinSquareLengths = 16 // where a term is down to 0.03%
		d.near.Within(p, nearest[0].SquareM2*(1+1e-9)+withinSquareLengths, func(n geo.Neighbour) { add(n.Index, n.SquareM2) })
	}
	return d.logOf(sum, least)
}

// logOf takes a sum of terms, each with the least exponent taken out.
func (d *density) logOf(sum, least float64) float64 {
	return max(math.Log(sum/(d.total*2*math.Pi*d.lengthM.X*d.lengthM.Y))-least, -math.MaxFloat64)
}

// farExponent is as large as an exponent can be, and leave digits enough when it is taken out.
const farExponent = 1e4

func (d *density) pack(places []geo.Point) {
	d.packed = make([]simd.Place, (len(places)+simd.Lanes-1)/simd.Lanes)
	for i := range len(d.packed) * simd.Lanes {
		place, l := &d.packed[i/simd.Lanes], i%simd.Lanes
		if i < len(places) {
			place.X[l], place.Y[l] = places[i].X/math.Sqrt2, places[i].Y/math.Sqrt2
		} else {
			place.Spread[l] = 2 * farExponent // a spare lane counts for nothing
		}
	}
}

var gaussian = simd.Kernel{C0: simd.Fill(1), Squared: true}

// quickLogAt is logAt with nothing hidden, in lanes where it can be. It works in terms, one for each of packed.
func (d *density) quickLogAt(p geo.Point, terms []simd.Vec) float64 {
	if d.packed == nil {
		return d.logAt(p, showAll)
	}
	at, square := d.inLengths(p), math.Inf(1)
	for i := range d.blobs {
		if offset := d.blobs[i].at.Sub(at); offset.Dot(offset) < square {
			square = offset.Dot(offset)
		}
	}
	least := square / 2
	if least > farExponent {
		return d.logAt(p, showAll)
	}
	simd.Covariances(terms, d.packed, &simd.Place{X: simd.Fill(at.X / math.Sqrt2), Y: simd.Fill(at.Y / math.Sqrt2), Spread: simd.Fill(-least)}, &gaussian)
	var sum float64
	for i := range terms {
		t := &terms[i]
		sum += (t[0] + t[1]) + (t[2] + t[3]) + ((t[4] + t[5]) + (t[6] + t[7]))
	}
	return d.logOf(sum, least)
}
