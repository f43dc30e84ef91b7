package planning

import (
	"cmp"
	"math"
	"slices"

	"fieldfuse/core/geo"
	"fieldfuse/core/gp"
	"fieldfuse/core/parallel"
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
func Outlook(s *mission.State) ([]Prospect, error) {
	outlook := []Prospect{{BudgetTimes: 0.5}, {BudgetTimes: 1}, {BudgetTimes: 1.5}, {BudgetTimes: 2}}
	failures := make([]error, len(outlook))
	parallel.Chunks(len(outlook), 1, func(turn, _ int) {
		i := len(outlook) - 1 - turn // the slowest goes first
		outlook[i].ExpectedSD, failures[i] = new(Advisor).overallSDWith(s.Copy(), outlook[i].BudgetTimes)
	})
	if err := cmp.Or(failures...); err != nil {
		return nil, err
	}
	return outlook, nil
}

func (a *Advisor) overallSDWith(s *mission.State, budgetTimes float64) (_ float64, err error) {
	if budgetTimes != 1 {
		if s, err = a.withBudgets(s, budgetTimes); err != nil {
			return 0, err
		}
	}
	return a.OverallSD(s)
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
