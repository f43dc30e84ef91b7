package planning

import (
	"fmt"
	"math"
	"strings"

	"fieldfuse/mission"
)

// A model that has seen little can be sure of a wrong map: its few samples may be alike by chance,
// or have been put down to noise. So its expected error is believed only once it has been fitted on
// leastTrusted samples, and they leave no more than mostUnexplained of the field's variance.
const (
	leastTrusted    = 20
	mostUnexplained = 0.5
)

// teamShare returns how much of a count of samples falls to the robots of this state.
func teamShare(s *mission.State, total int) int {
	if part, isAgent := partOf(s); isAgent {
		return part.share(total)
	}
	return total
}

// enoughSamples says why no further goal is needed, if so. Goals that robots are heading for count.
func enoughSamples(s *mission.State, pending int) (reason string) {
	target, samples := s.Profile.Plan.StopSamples, pending
	for i := range s.Robots {
		samples += int(s.Robots[i].Total().Samples)
	}
	switch share := teamShare(s, target); {
	case target == 0 || samples < share:
		return ""
	case share < target:
		return fmt.Sprintf("its share of stop_samples, %d of %d, is reached", share, target)
	}
	return fmt.Sprintf("stop_samples of %d is reached", target)
}

// goodEnough says why the map needs no more samples, if so. The error is the pooled model's own
// expected RMSE over the sites; an agent answers only for those in its cell, which is otherwise nil.
func (a *Advisor) goodEnough(s *mission.State, cell []bool) (reason string) {
	target, fit := s.Profile.Plan.StopError, s.Fit()
	if target == 0 || fit.Samples < leastTrusted {
		return ""
	}
	var sum, sites float64
	for site, variance := range a.beliefs.forecast(pooled).Prediction().Var {
		if cell == nil || cell[site] {
			sum, sites = sum+variance, sites+1
		}
	}
	// What the fit puts down to noise may be detail that samples this sparse cannot show. The share
	// that is in doubt falls as they grow.
	expected := math.Sqrt(sum/sites + fit.Pooled.NoiseSD*fit.Pooled.NoiseSD*leastTrusted/float64(fit.Samples)/2)
	if expected <= min(target, math.Sqrt(mostUnexplained)*fit.Pooled.SignalSD) {
		return strings.TrimSpace(fmt.Sprintf("stop_error is reached: the expected error is %.3g %s", expected, s.Profile.Field.Unit))
	}
	return ""
}
