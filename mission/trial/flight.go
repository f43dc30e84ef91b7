package trial

import (
	"errors"
	"slices"

	"fieldfuse/core/fusion"
	"fieldfuse/mission"
	"fieldfuse/mission/model"
	"fieldfuse/profiles"
)

// Beside the fusion methods, a flight is scored by these.
const (
	// Recommended is whichever method the mission recommended.
	Recommended fusion.Method = "recommended"
	// Alone is each robot's own map, averaged over the robots.
	Alone fusion.Method = "alone"
)

// Methods lists all that a flight is scored by.
var Methods = slices.Concat([]fusion.Method{Recommended}, fusion.Methods, []fusion.Method{Alone})

// CurveSteps is how many times during a mission its map is scored.
const CurveSteps = 10

// Flight is the result of one mission.
type Flight struct {
	Case    string `json:"case,omitempty"`
	Seed    uint64 `json:"seed"`
	Samples int    `json:"samples"`
	// PathM is the whole team's.
	PathM     float64                 `json:"path_m"`
	DurationS float64                 `json:"duration_s"`
	Scores    map[fusion.Method]Score `json:"scores"`
	// Curve is the pooled map's error after each tenth of the mission's time, or 0 before its first sample.
	Curve [CurveSteps]float64 `json:"curve"`
}

// Score is how a map compares with the truth.
type Score struct {
	RMSE     float64 `json:"rmse"`
	Coverage float64 `json:"coverage95"`
}

// measure scores a station mission on the stations that no robot visited, as the FuDGE paper does.
func measure(profile *profiles.Profile, s *mission.State) (*Flight, error) {
	const scoredPoints = 2500
	scorer := model.NewScorer(profile, profile.Field.Truth, scoredPoints)
	if len(profile.Area.Stations) > 0 {
		scorer = scorer.Without(s.Visited)
	}
	if len(scorer.Points()) == 0 {
		return nil, errors.New("no place is left to score the map on; lower the budgets, so that some stations go unvisited")
	}
	f := &Flight{Seed: s.Seed, Samples: len(s.Samples), DurationS: s.TS, Scores: map[fusion.Method]Score{}}
	atlas := model.NewTeam(s.Data(), s.Fusion.Fit).At(scorer.Points())
	for _, method := range fusion.Methods {
		rmse, coverage := scorer.Score(atlas.Fused(method))
		f.Scores[method] = Score{rmse, coverage}
	}
	var alone Score
	var experts float64
	for robot := range s.Robots {
		f.PathM += s.Robots[robot].Used.M
		if own, ok := atlas.Own(robot); ok {
			rmse, coverage := scorer.Score(own)
			alone, experts = Score{alone.RMSE + rmse, alone.Coverage + coverage}, experts+1
		}
	}
	f.Scores[Recommended], f.Scores[Alone] = f.Scores[s.Fusion.Recommended], Score{alone.RMSE / experts, alone.Coverage / experts}

	samples := 0
	for step := range f.Curve {
		for samples < len(s.Samples) && s.Samples[samples].TS <= s.TS*float64(step+1)/CurveSteps {
			samples++
		}
		if samples > 0 {
			f.Curve[step] = scorer.RMSE(model.NewTeam(s.AsOfSample(samples)), fusion.Pooled)[fusion.Pooled]
		}
	}
	return f, nil
}
