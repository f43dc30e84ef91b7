package replay

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"fieldfuse/core/geo"
	"fieldfuse/core/screen"
	"fieldfuse/mission"
	"fieldfuse/mission/export"
	"fieldfuse/mission/journal"
	"fieldfuse/mission/model"
	"fieldfuse/mission/readings"
	"fieldfuse/profiles"
	"fieldfuse/robotlink"
)

// fixesAcross bounds the detail of the tracks: a robot's position is recorded this often across the area.
const fixesAcross = 500

// FromSet returns the mission that would have taken a set's samples in the order of their times, and
// ended in a fusion of them. Where times are missing or all alike, each robot takes one a second.
func FromSet(set *readings.Set, area profiles.Area, fused model.Fusion) (*journal.Mission, error) {
	profile, samples := profileOf(set, area), timed(set.Data)
	order := make([]int, len(samples))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(samples[a].TS, samples[b].TS) })

	stored := &journal.Mission{Header: journal.Header{Format: journal.Format, Profile: profile}, State: mission.NewState(profile, 0)}
	var err error
	enter := func(record mission.Record) {
		record.N, record.TS = len(stored.Records)+1, max(record.TS, stored.State.TS)
		if stored.Records = append(stored.Records, record); err == nil {
			err = stored.State.Apply(record)
		}
	}
	enter(mission.Record{Command: &mission.Command{Verb: mission.Start}})
	// The maps on the way use the final hyperparameters.
	enter(mission.Record{Fit: &model.Fit{Experts: fused.Experts, Pooled: fused.Pooled}})
	followsPath := pathsOf(set, samples, order)
	reasons := map[int]screen.Reason{}
	for _, rejection := range fused.Screening.Rejected {
		reasons[rejection.Sample] = rejection.Reason
	}
	for _, i := range order {
		sample := samples[i]
		robot := &stored.State.Robots[sample.Robot]
		if stepM := robot.At.DistanceTo(sample.At); robot.PositionTS < 0 || followsPath[sample.Robot] && stepM > area.Bounds.SizeM()/fixesAcross {
			used := profiles.Amounts{S: sample.TS, M: robot.Used.M + stepM, Samples: robot.Used.Samples}
			enter(mission.Record{TS: sample.TS, Robot: robot.Name, Position: &mission.Position{
				At: sample.At, Used: used, MeterWh: robotlink.Unknown, BatteryPct: robotlink.Unknown,
			}})
		}
		enter(mission.Record{TS: sample.TS, Robot: robot.Name, Sample: &robotlink.Reading{
			At: sample.At, Value: sample.Value, Rejected: string(reasons[i]), Passing: true,
		}})
	}
	for _, robot := range profile.Robots {
		enter(mission.Record{Robot: robot.Name, Parked: &mission.Parked{Reason: "its log ends"}})
	}
	// Screened readings are in the records as rejected ones, so the fusion has only to correct the rest.
	fused.Samples, fused.Screening.Rejected = len(stored.State.Samples), nil
	enter(mission.Record{Fusion: &fused})
	enter(mission.Record{End: &mission.End{Phase: mission.Finished}})
	if err != nil {
		return nil, fmt.Errorf("the samples cannot be shown as a mission: %w", err)
	}
	return stored, nil
}

// pathsOf says which robots' samples follow a path. The console would join any others in a scribble.
func pathsOf(set *readings.Set, samples []model.Sample, order []int) (follows []bool) {
	var data model.Data
	for _, i := range order {
		data.Samples = append(data.Samples, samples[i])
	}
	for _, track := range export.TracksThrough(set.Robots, data) {
		follows = append(follows, track.Lines != nil)
	}
	return follows
}

// timed returns the samples, each with a time.
func timed(data model.Data) []model.Sample {
	samples := slices.Clone(data.Samples)
	if slices.ContainsFunc(samples, func(s model.Sample) bool { return math.IsNaN(s.TS) }) ||
		!slices.ContainsFunc(samples, func(s model.Sample) bool { return s.TS != samples[0].TS }) {
		taken := make([]float64, data.Robots)
		for i, sample := range samples {
			taken[sample.Robot]++
			samples[i].TS = taken[sample.Robot]
		}
	}
	return samples
}

// profileOf describes robots with no budgets, each at home where its log starts.
func profileOf(set *readings.Set, area profiles.Area) *profiles.Profile {
	data := set.Data
	profile := &profiles.Profile{
		Name: filepath.Base(set.Inputs[0].Path), Frame: set.Frame, Area: area, Ground: profiles.NewGround(set.Frame, area), Plan: profiles.Plan{Planner: "logs"},
		Kernel: data.Kernel, NoPriors: data.NoPriors, Components: data.Components, Earlier: data.Earlier,
	}
	profile.Field.Name, profile.Field.Unit = set.Quantity()
	homes := slices.Repeat([]geo.Point{area.Bounds.Centre()}, len(set.Robots))
	for _, sample := range slices.Backward(data.Samples) {
		homes[sample.Robot] = sample.At
	}
	for i, name := range set.Robots {
		// The console prints robots' names as they are, and the records tell robots apart by them.
		for name = profiles.Printable(name); slices.Contains(profile.RobotNames(), name); {
			name += "'"
		}
		profile.Robots = append(profile.Robots, profiles.Robot{Name: name, Kind: profiles.Rover, Home: homes[i], SpeedMps: 1, PowerW: 1})
	}
	return profile
}
