package fusion

import (
	"math"
	"slices"

	"fieldfuse/core/geo"
	"fieldfuse/core/gp"
)

// Offset says that a robot reads higher than the others, or lower, where they have been too.
type Offset struct {
	Robot int     `json:"robot"`
	By    float64 `json:"by"`
}

// Offsets returns the disagreements that are too large for chance. An expert is nil for a robot
// with no samples.
func Offsets(experts []gp.Model) (offsets []Offset) {
	const maxChecked, minShared, knownShare = 200, 5, 0.25
	for robot, expert := range experts {
		others := slices.DeleteFunc(slices.Clone(experts), func(other gp.Model) bool { return other == nil || other == expert })
		if expert == nil || len(others) == 0 {
			continue
		}
		samples := geo.Thin(expert.Samples(), maxChecked)
		opinions := make([]Opinion, len(others))
		for k, other := range others {
			opinions[k] = Opinion{Map: MapOf(other, gp.Places(samples)), PriorVar: other.PriorVar()}
		}
		theirs := Product(opinions)
		var misses []float64
		var weighted, weights float64
		for i, sample := range samples {
			if slices.ContainsFunc(opinions, func(o Opinion) bool { return o.Var[i] < knownShare*o.PriorVar }) {
				miss, weight := sample.Value-theirs.Mean[i], 1/(theirs.Var[i]+theirs.NoiseVar[i])
				misses, weighted, weights = append(misses, miss), weighted+weight*miss, weights+weight
			}
		}
		if len(misses) < minShared {
			continue
		}
		// Misses at nearby places go together, so they count as no more than a handful of trials.
		_, sd := gp.MeanSD(misses)
		spread := max(sd, math.Sqrt(float64(len(misses))/weights))
		if by := weighted / weights; math.Abs(by) > 3*spread/math.Sqrt(min(float64(len(misses)), 9)) {
			offsets = append(offsets, Offset{robot, by})
		}
	}
	return offsets
}
