package view

import (
	"fieldfuse/mission"
	"fieldfuse/profiles"
	"fieldfuse/robotlink"
)

// Outings is how a robot stands between its sorties.
type Outings struct {
	// Flown counts the sorties before this one, and Owed those to follow.
	Flown, Owed int
	// EarlierSamples were taken on those before.
	EarlierSamples float64
	// Next is what mission.Sortie would do now, or empty if it would be refused.
	Next mission.SortieStep
	// SwapByTS is when the mission will stop waiting for a robot that is Swapping.
	SwapByTS float64
}

// Samples counts those of every sortie.
func (r *Robot) Samples() float64 { return r.Outings.EarlierSamples + r.Used.Samples }

// addOutings takes nil for telemetry in a replay.
func (r *Robot) addOutings(s *mission.State, i int, tS float64, telemetry []robotlink.Telemetry) {
	books := &s.Robots[i]
	r.Outings = Outings{Flown: len(books.Flown), Owed: books.Owed, EarlierSamples: books.Total().Samples - books.Used.Samples, SwapByTS: books.SwapByTS}
	if telemetry != nil {
		r.Outings.Next, _ = s.NextSortieStep(i, tS, telemetry[i])
	}
	if !books.Swapping() {
		return
	}
	if r.Activity, r.Why, r.Resumable = Swapping, "home for a new battery", books.Held; telemetry == nil {
		return
	}
	r.BatteryPct = telemetry[i].BatteryPct
	r.refresh(s, i, telemetry[i])
	for _, check := range s.SortieChecks(i, tS, telemetry[i]) {
		check.Text = profiles.Printable(check.Text)
		r.Checks = append(r.Checks, check)
	}
	switch check, blocked := robotlink.Blocking(r.Checks); {
	case blocked:
		r.Why = check.Name + ": " + check.Text
	case books.Held:
		r.Why = "ready, and held"
	default:
		r.Why = "ready to go again"
	}
}
