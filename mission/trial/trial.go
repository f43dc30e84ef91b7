// Package trial flies many seeded missions and sets their results side by side.
package trial

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"fieldfuse/core/parallel"
	"fieldfuse/mission/rehearsal"
	"fieldfuse/mission/runner"
	"fieldfuse/profiles"
)

// MaxMissions bounds one trial.
const MaxMissions = 100_000

// Design describes a trial. Every variant is flown in the same cases, so that results pair up.
type Design struct {
	Profile string
	// Set holds KEY=VALUE overrides for every mission.
	Set []string
	// Vary and Over each hold KEY=a,b. Each combination of Vary is a variant. Each combination of
	// Over, with each seed, is a case.
	Vary, Over []string
	Seeds      int
	Chance     Chance
}

// Variant is one row of a trial, with its result in each case.
type Variant struct {
	Name    string    `json:"name"`
	Flights []*Flight `json:"flights"`
}

// Run flies every mission, on all cores. It reads every profile first, so that bad input is
// refused at once. Progress may be called from any goroutine.
func Run(design Design, progress func(done, total int)) ([]Variant, error) {
	if err := design.checkKeys(); err != nil {
		return nil, err
	}
	variants, err := combinations("--vary", design.Vary)
	if err != nil {
		return nil, err
	}
	overs, err := combinations("--over", design.Over)
	if err != nil {
		return nil, err
	}
	total := len(variants) * len(overs) * design.Seeds
	if design.Seeds < 1 || design.Seeds > MaxMissions || total > MaxMissions {
		return nil, profiles.Refuse("--seeds", "takes 1 or more, for up to %d missions in all", MaxMissions)
	}
	var loaded []*profiles.Profile
	for _, variant := range variants {
		for _, over := range overs {
			// Whatever links the profile names, a trial never opens one.
			profile, err := profiles.LoadForSimulation(design.Profile, slices.Concat(design.Set, over, variant, []string{"robot.link=sim", "station.forward="})...)
			if err != nil {
				return nil, err
			}
			profile.Sim.Ideal = profile.CanBeIdeal()
			loaded = append(loaded, profile)
		}
	}

	flights, failures := make([]*Flight, total), make([]error, total)
	var done atomic.Int64
	var failed atomic.Bool
	parallel.Chunks(total, 1, func(i, _ int) {
		if failed.Load() {
			return
		}
		profile, over := i/design.Seeds, i/design.Seeds%len(overs)
		// Each case has a seed of its own, so that its chances are not those of another.
		seed := uint64(over*design.Seeds + i%design.Seeds + 1)
		if flights[i], failures[i] = fly(loaded[profile], seed, design.Chance); failures[i] != nil {
			failed.Store(true)
			failures[i] = fmt.Errorf("%s, seed %d: %w", nameOf(variants[profile/len(overs)]), seed, failures[i])
			return
		}
		flights[i].Case = strings.Join(overs[over], " ")
		progress(int(done.Add(1)), total)
	})
	if i := slices.IndexFunc(failures, func(err error) bool { return err != nil }); i >= 0 {
		return nil, failures[i]
	}
	results := make([]Variant, len(variants))
	for i, cases := range slices.Collect(slices.Chunk(flights, total/len(variants))) {
		results[i] = Variant{nameOf(variants[i]), cases}
	}
	return results, nil
}

// checkKeys refuses a choice that a later one would silently override.
func (d Design) checkKeys() error {
	seen := map[string]bool{}
	for _, choice := range slices.Concat(d.Vary, d.Over) {
		key, _, _ := strings.Cut(choice, "=")
		if key = strings.TrimSpace(key); seen[key] {
			return profiles.Refuse(key, "is in --vary or --over twice; list all its values once, as KEY=a,b")
		}
		if seen[key] = true; strings.HasPrefix(key, "robot.") && strings.HasSuffix(key, ".link") {
			return profiles.Refuse(key, "cannot be varied, since every robot is simulated; vary the keys of sim, such as sim.loss_pct")
		}
	}
	return nil
}

func fly(profile *profiles.Profile, seed uint64, chance Chance) (*Flight, error) {
	profile, err := chance.apply(rehearsal.WithField(profile, seed), seed)
	if err != nil {
		return nil, err
	}
	state, err := runner.Rehearse(profile, seed)
	if err != nil {
		return nil, err
	}
	if !state.Fused() {
		return nil, profiles.Refuse(profile.Source.Name, "the mission gave no map; check the budgets, and fly it alone with run to see why")
	}
	return measure(profile, state)
}

func nameOf(overrides []string) string {
	if len(overrides) == 0 {
		return "as written"
	}
	return profiles.Printable(strings.Join(overrides, " "))
}

// combinations returns every choice of one value for each KEY=a,b, as overrides.
func combinations(flag string, choices []string) ([][]string, error) {
	all := [][]string{nil}
	for _, choice := range choices {
		key, list, _ := strings.Cut(choice, "=")
		values := splitValues(list)
		if slices.Contains(values, "") || len(all)*len(values) > MaxMissions {
			return nil, profiles.Refuse(flag+" "+choice, "write it as KEY=a,b, such as plan.planner=ucb,rc-das, for up to %d missions", MaxMissions)
		}
		var longer [][]string
		for _, soFar := range all {
			for _, value := range values {
				longer = append(longer, append(slices.Clip(soFar), key+"="+value))
			}
		}
		all = longer
	}
	return all, nil
}

// splitValues splits at the commas that are outside brackets, so that a value may be a point or a table.
func splitValues(list string) (values []string) {
	depth, from := 0, 0
	for i, c := range list {
		switch {
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth--
		case c == ',' && depth == 0:
			values, from = append(values, strings.TrimSpace(list[from:i])), i+1
		}
	}
	return append(values, strings.TrimSpace(list[from:]))
}
