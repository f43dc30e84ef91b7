package planning

import (
	"math"
	"slices"

	"fieldfuse/core/geo"
	"fieldfuse/core/gp"
	"fieldfuse/mission"
	"fieldfuse/profiles"
)

// Prospect is how good the map would be with every budget scaled.
type Prospect struct {
	BudgetTimes float64 `json:"budget_times"`
	// ExpectedSD is over the whole map, as a share of the field's sd.
	ExpectedSD float64 `json:"expected_sd"`
}

// Outlook plans a mission that has its tours, and has yet to start, again with other budgets.
func Outlook(s *mission.State) (outlook []Prospect, err error) {
	var advisor Advisor
	for _, times := range []float64{0.5, 1, 1.5, 2} {
		scaled := s
		if times != 1 {
			if scaled, err = advisor.withBudgets(s, times); err != nil {
				return nil, err
			}
		}
		share, err := advisor.OverallSD(scaled)
		if err != nil {
			return nil, err
		}
		outlook = append(outlook, Prospect{times, share})
	}
	return outlook, nil
}

func (a *Advisor) withBudgets(s *mission.State, times float64) (*mission.State, error) {
	scaled := s.Copy()
	for i := range scaled.Robots {
		budget := &scaled.Robots[i].Budget
		*budget = profiles.Amounts{S: times * budget.S, M: times * budget.M, Samples: math.Ceil(times * budget.Samples), Wh: times * budget.Wh}
	}
	tours, err := a.Tour(scaled)
	if err != nil {
		return nil, err
	}
	return scaled, scaled.Apply(mission.Record{N: s.N + 1, TS: s.TS, Tours: tours})
}

// OverallSD is the root mean square of ExpectedSD over the whole map.
func (a *Advisor) OverallSD(s *mission.State) (float64, error) {
	const count = 600
	places := geo.Thin(s.Profile.Area.Stations, count)
	if len(places) == 0 {
		places = spread(s.Profile.Area.Bounds, count, s.Ground.Contains)
	}
	shares, err := a.ExpectedSD(s, places)
	var sum float64
	for _, share := range shares {
		sum += share * share
	}
	return math.Sqrt(sum / float64(len(places))), err
}

// ExpectedSD returns the sd that the map will have at some places once the tours are done, as a
// share of the field's.
func (a *Advisor) ExpectedSD(s *mission.State, places []geo.Point) ([]float64, error) {
	problem, outings, err := a.problem(s)
	if err != nil {
		return nil, err
	}
	tours := make([][]geo.Point, len(outings))
	for member, o := range outings {
		tours[member] = o.state.Robots[o.robot].Tour
	}
	shares := slices.Repeat([]float64{1}, len(places))
	if samples := problem.SamplesOn(tours); len(samples) > 0 {
		for i, variance := range gp.New(problem.Hyper, samples).Predict(places).Var {
			// Far from every sample, doubt about the mean would put it above 1.
			shares[i] = min(math.Sqrt(variance)/problem.Hyper.SignalSD, 1)
		}
	}
	return shares, nil
}
