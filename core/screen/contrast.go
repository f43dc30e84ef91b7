package screen

import (
	"math"
	"slices"

	"fieldfuse/core/geo"
	"fieldfuse/core/parallel"
)

// neighbours is how many others a reading is predicted from.
const neighbours = 10

// contrast is a reading less its prediction from its neighbours. That takes out the field, and
// leaves differences between sensors and between times.
type contrast struct {
	// members holds the reading and then its neighbours; weights, 1 and then minus their shares.
	members [1 + neighbours]*Reading
	weights [1 + neighbours]float64
	// variance is in the variogram's units, and fieldVar is the part of it that is not noise.
	variance, fieldVar float64
	// mixed says that it spans robots, and revisit that it spans times at one place.
	mixed, revisit bool
}

func (c *contrast) of(quantity func(*Reading) float64) (sum float64) {
	for k, member := range c.members {
		sum += c.weights[k] * quantity(member)
	}
	return sum
}

// variogram is nugget + (h/unitM)^(2 − 2^−roots). A power law has no range to fit, which suits a
// few close neighbours, and these powers cost only square roots.
type variogram struct {
	unitM, nugget float64
	roots         int
}

func (v variogram) between(a, b *Reading) float64 {
	offset := a.At.Sub(b.At)
	square := offset.Dot(offset) / (v.unitM * v.unitM)
	if square == 0 {
		return 0
	}
	root := math.Sqrt(square)
	for range v.roots {
		root = math.Sqrt(root)
	}
	return square / root
}

// weigh does ordinary kriging. With C the covariance of the neighbours' differences from the field
// at the reading, their shares are C⁻¹1 / 1ᵀC⁻¹1.
func (v variogram) weigh(contrasts []contrast) {
	parallel.Chunks(len(contrasts), 256, func(from, to int) {
		var matrix [neighbours * neighbours]float64
		var toCentre [neighbours]float64
		for i := from; i < to; i++ {
			c := &contrasts[i]
			near, shares := c.members[1:], c.weights[1:]
			for j, neighbour := range near {
				toCentre[j], shares[j] = v.between(c.members[0], neighbour), 1
				for k := range j {
					matrix[j*neighbours+k] = toCentre[j] + toCentre[k] - v.between(neighbour, near[k])
				}
				matrix[j*neighbours+j] = 2*toCentre[j] + v.nugget
			}
			factorise(matrix[:], neighbours).solve(shares)
			var total, squares float64
			for _, share := range shares {
				total += share
			}
			for j := range shares {
				shares[j] /= -total
				squares += shares[j] * shares[j]
			}
			c.weights[0], c.variance, c.fieldVar = 1, 1/total+v.nugget, max(1/total-v.nugget*squares, 0)
		}
	})
}

// tuned returns the variogram that best predicts some values: first the nugget, and then the power.
// Its loss is that of Laplace errors, so that a few wild contrasts do not decide.
func (v variogram) tuned(contrasts []contrast, value func(*Reading) float64) variogram {
	least := math.Inf(1)
	try := func(candidate variogram) (better bool) {
		candidate.weigh(contrasts)
		var loss, misses float64
		for i := range contrasts {
			loss += math.Log(contrasts[i].variance) / 2
			misses += math.Abs(contrasts[i].of(value)) / math.Sqrt(contrasts[i].variance)
		}
		if loss += float64(len(contrasts)) * math.Log(misses); loss < least {
			v, least, better = candidate, loss, true
		}
		return better
	}
	const minNugget, maxNugget = 1e-4, 100
	try(v)
	for _, factor := range []float64{0.2, 5} {
		for moved := true; moved; {
			next := v.nugget * factor
			moved = next > minNugget && next < maxNugget && try(variogram{v.unitM, next, v.roots})
		}
	}
	if !try(variogram{v.unitM, v.nugget, 3}) {
		try(variogram{v.unitM, v.nugget, 0})
	}
	return v
}

// stops thins the walks to a bounded number of readings, in order of place. On a dense track, that
// also lets a reading's neighbours reach to other passes.
func (s *survey) stops(spanS float64) (stops []int) {
	const maxStops, apartShare, pausesInSpan = 12_000, 0.1, 200
	apartM := apartShare * s.narrowestM
	for _, w := range s.walks {
		own := w.order
		if w.onTrack {
			own = nil
			var last *Reading
			for _, i := range w.order {
				r := &s.readings[i]
				if last == nil || distanceM(r, last) > apartM || spanS > 0 && r.TS-last.TS > spanS/pausesInSpan {
					own, last = append(own, i), r
				}
			}
		}
		stops = append(stops, geo.Thin(own, maxStops/len(s.walks))...)
	}
	s.sortByPlace(stops)
	return stops
}

// contrasts returns those that span robots or visits, in order of place and not yet weighed.
func (s *survey) contrasts(spanS float64) []contrast {
	stops := s.stops(spanS)
	if len(stops) <= neighbours {
		return nil
	}
	const chunk, awayShare = 512, 0.05
	index, chunks := geo.NewNeighbours(s.places(stops)), make([][]contrast, 1+len(stops)/chunk)
	parallel.Chunks(len(stops), chunk, func(from, to int) {
		var found []geo.Neighbour
		for stop := from; stop < to; stop++ {
			centre := &s.readings[stops[stop]]
			found = index.Near(found[:0], centre.At, 1+neighbours)
			found = slices.DeleteFunc(found, func(n geo.Neighbour) bool { return n.Index == stop })
			var c contrast
			c.members[0] = centre
			for k, neighbour := range found[:neighbours] {
				other := &s.readings[stops[neighbour.Index]]
				c.members[1+k], c.mixed = other, c.mixed || other.Robot != centre.Robot
				c.revisit = c.revisit || spanS > 0 && math.Abs(other.TS-centre.TS) > awayShare*spanS && distanceM(other, centre) < s.narrowestM/2
			}
			if c.mixed || c.revisit {
				chunks[from/chunk] = append(chunks[from/chunk], c)
			}
		}
	})
	return slices.Concat(chunks...)
}
