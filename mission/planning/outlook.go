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
	// ExpectedSD is a share of the field's sd, as in mission.Tours.
	ExpectedSD float64 `json:"expected_sd"`
}

// Outlook plans a mission that has its tours, and has yet to start, again with other budgets.
func Outlook(s *mission.State) (outlook []Prospect, err error) {
	var advisor Advisor
	for _, times := range []float64{0.5, 1, 1.5, 2} {
		tours := s.Tours
		if times != 1 {
			if tours, err = advisor.Tour(withBudgets(s, times)); err != nil {
				return nil, err
			}
		}
		outlook = append(outlook, Prospect{times, tours.ExpectedSD})
	}
	return outlook, nil
}

func withBudgets(s *mission.State, times float64) *mission.State {
	scaled := s.Copy()
	for i := range scaled.Robots {
		budget := &scaled.Robots[i].Budget
		*budget = profiles.Amounts{S: times * budget.S, M: times * budget.M, Samples: math.Ceil(times * budget.Samples), Wh: times * budget.Wh}
	}
	return scaled
}

// ExpectedSD returns the sd that the map will have at some places once the tours are done, as a
// share of the field's.
func (a *Advisor) ExpectedSD(s *mission.State, places []geo.Point) ([]float64, error) {
	problem, robots, err := a.problem(s)
	if err != nil {
		return nil, err
	}
	tours := make([][]geo.Point, len(robots))
	for member, robot := range robots {
		tours[member] = s.Robots[robot].Tour
	}
	shares := slices.Repeat([]float64{1}, len(places))
	if samples := problem.SamplesOn(tours); len(samples) > 0 {
		for i, variance := range gp.New(problem.Hyper, samples).Predict(places).Var {
			shares[i] = math.Sqrt(variance) / problem.Hyper.SignalSD
		}
	}
	return shares, nil
}
