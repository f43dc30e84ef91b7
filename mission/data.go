package mission

import (
	"slices"

	"fieldfuse/mission/model"
)

// Data returns what maps are made from.
func (s *State) Data() model.Data {
	return model.Data{Robots: len(s.Robots), Samples: s.Samples, Earlier: s.Profile.Earlier}.Under(s.Profile)
}

// Fit returns the hyperparameters that planning uses.
func (s *State) Fit() model.Fit {
	if len(s.Fits) == 0 {
		return s.Data().Unfitted()
	}
	return s.Fits[len(s.Fits)-1]
}

// AsOfSample returns the data and the fit as they stood after some samples.
func (s *State) AsOfSample(samples int) (model.Data, model.Fit) {
	fits, _ := slices.BinarySearchFunc(s.Fits, samples+1, func(fit model.Fit, samples int) int { return fit.Samples - samples })
	then := *s
	then.Samples, then.Fits = s.Samples[:samples], s.Fits[:fits]
	return then.Data(), then.Fit()
}

// Fused reports whether there is a fusion of every sample so far.
func (s *State) Fused() bool { return s.Fusion != nil && s.Fusion.Samples == len(s.Samples) }
