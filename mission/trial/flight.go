package trial

import (
	"cmp"
	"slices"
	"sort"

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

// Methods lists all that the flight is scored by.
func (f *Flight) Methods() []fusion.Method {
	all := slices.Concat([]fusion.Method{Recommended}, fusion.Methods, []fusion.Method{fusion.Mixture, Alone})
	return slices.DeleteFunc(all, func(method fusion.Method) bool {
		_, scored := f.Scores[method]
		return !scored
	})
}

// CurveSteps is how many times during a mission its map is scored.
const CurveSteps = 10

// Flight is the result of one mission.
type Flight struct {
	Case    string `json:"case,omitempty"`
	Seed    uint64 `json:"seed"`
	Samples int    `json:"samples"`
	// PathM is the whole team's, and CostS is its time spent travelling and sensing.
	PathM float64 `json:"path_m"`
	CostS float64 `json:"cost_s"`
	// WalkM is straight from each sample to the next, with no leg from or to home: the FuDGE paper's path.
	WalkM     float64                 `json:"walk_m"`
	DurationS float64                 `json:"duration_s"`
	Scores    map[fusion.Method]Score `json:"scores"`
	// Curve is the live model's error after each tenth of the mission's time, or 0 before its first sample.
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
		return nil, profiles.Refuse(profile.Source.Name, "no place is left to score the map on; lower the budgets, so that some stations go unvisited")
	}
	f := &Flight{Seed: s.Seed, Samples: len(s.Samples), DurationS: s.TS, Scores: map[fusion.Method]Score{}}
	data := s.Data()
	atlas := model.NewTeam(data, s.Fusion.Fit).At(scorer.Points())
	for _, method := range data.Methods() {
		rmse, coverage := scorer.Score(atlas.Fused(method))
		f.Scores[method] = Score{rmse, coverage}
	}
	for _, walk := range data.ByRobot()[:data.Robots] {
		for i := 1; i < len(walk); i++ {
			f.WalkM += profile.Frame.TravelM(walk[i-1].At, walk[i].At)
		}
	}
	var alone Score
	var experts float64
	for robot := range s.Robots {
		f.PathM, f.CostS = f.PathM+s.Robots[robot].Total().M, f.CostS+s.Robots[robot].Total().S
		if own, ok := atlas.Own(robot); ok {
			rmse, coverage := scorer.Score(own)
			alone, experts = Score{alone.RMSE + rmse, alone.Coverage + coverage}, experts+1
		}
	}
	f.Scores[Recommended], f.Scores[Alone] = f.Scores[s.Fusion.Recommended], Score{alone.RMSE / experts, alone.Coverage / experts}

	var err error
	f.Curve, err = errorCurve(data.Without(s.Fusion.LeftOut), s.TS, scorer)
	return f, err
}

// errorCurve maps the samples that had been taken by each step, wherever they then were. It fits
// for itself, because the console of a silent mission sees them late, and out of order.
func errorCurve(data model.Data, durationS float64, scorer *model.Scorer) (curve [CurveSteps]float64, err error) {
	byTime := slices.Clone(data.Samples)
	slices.SortStableFunc(byTime, func(a, b model.Sample) int { return cmp.Compare(a.TS, b.TS) })
	for i := range byTime {
		byTime[i].Robot = 0 // no robot's own expert is needed
	}
	data.Robots, data.Samples = 1, nil
	fit, rmse := data.Unfitted(), 0.0
	for step := range curve {
		taken := sort.Search(len(byTime), func(i int) bool { return byTime[i].TS > durationS*(float64(step+1)/CurveSteps) })
		if taken > len(data.Samples) {
			data.Samples = byTime[:taken]
			if fit, err = data.Fit(&fit); err != nil {
				return curve, err
			}
			rmse = scorer.RMSE(model.NewTeam(data, fit), data.Live())[data.Live()]
		}
		curve[step] = rmse
	}
	return curve, nil
}
