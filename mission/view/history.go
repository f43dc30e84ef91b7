package view

import (
	"fieldfuse/core/fusion"
	"fieldfuse/mission"
	"fieldfuse/mission/model"
)

const (
	// scoredPoints are enough for a sparkline.
	scoredPoints = 600
	// checkpointGrowth keeps the number of checkpoints logarithmic in the samples.
	checkpointGrowth = 1.06
)

// history works out the map's error as it stood after each of a rising number of samples.
type history struct {
	// scorer is nil without a truth.
	scorer func() *model.Scorer
	known  map[checkpoint]map[fusion.Method]float64
}

type checkpoint struct{ samples, fittedSamples int }

func (h *history) errors(s *mission.State, method fusion.Method) []ErrorAt {
	var errors []ErrorAt
	for samples := 1; samples <= len(s.Samples); {
		if rmse, ok := h.at(s, samples)[method]; ok {
			errors = append(errors, ErrorAt{s.Samples[samples-1].TS, rmse})
		}
		samples = max(samples+1, min(int(float64(samples)*checkpointGrowth), len(s.Samples)))
	}
	return errors
}

func (h *history) at(s *mission.State, samples int) map[fusion.Method]float64 {
	data, fit := s.AsOfSample(samples)
	key := checkpoint{samples, fit.Samples}
	if errors, ok := h.known[key]; ok {
		return errors
	}
	team, errors := model.NewTeam(data, fit), map[fusion.Method]float64{}
	if h.scorer != nil {
		errors = h.scorer().RMSE(team, data.Methods()...)
	} else {
		for _, score := range team.CrossValidate().Scores {
			errors[score.Method] = score.RMSE
		}
	}
	if h.known == nil {
		h.known = map[checkpoint]map[fusion.Method]float64{}
	}
	h.known[key] = errors
	return errors
}
