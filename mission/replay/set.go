package replay

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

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

const (
	// fixesAcross bounds the detail of a table's tracks: a position is recorded this often across the area.
	fixesAcross = 500
	// The hyperparameters are fitted whenever the samples have grown by refitGrowth.
	refitGrowth = 2
	// logsPlanner stands for the planner in a mission that was made from logs.
	logsPlanner = "logs"
)

// FromSet returns the mission that would have taken a set's samples in the order of their times, and
// ended in a fusion of them. Where times are missing or all alike, each robot takes one a second.
func FromSet(set *readings.Set, area profiles.Area, fused model.Fusion) (*journal.Mission, error) {
	profile, samples := profileOf(set, area), timed(set.Data)
	order := make([]int, len(samples))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(samples[a].TS, samples[b].TS) })

	records := append(opening(set), tracksOf(set, profile, samples, order)...)
	reasons := map[int]screen.Reason{}
	for _, rejection := range fused.Screening.Rejected {
		reasons[rejection.Sample] = rejection.Reason
	}
	// Screened readings are in the records as rejected ones, so the fusion has only to correct the rest.
	lone := fused.Screening.Lone
	fused.Samples, fused.Screening.Rejected, fused.Screening.Lone = 0, nil, nil
	for _, i := range order {
		sample := samples[i]
		records = append(records, mission.Record{TS: sample.TS, Robot: profile.Robots[sample.Robot].Name, Sample: &robotlink.Reading{
			At: sample.At, Value: sample.Value, Rejected: string(reasons[i]), Passing: true,
		}})
		if slices.Contains(lone, i) {
			fused.Screening.Lone = append(fused.Screening.Lone, fused.Samples)
		}
		if reasons[i] == "" {
			fused.Samples++
		}
	}
	records = append(records, endings(profile, records)...)
	slices.SortStableFunc(records, func(a, b mission.Record) int { return cmp.Compare(a.TS, b.TS) })
	if !set.Data.Empty() {
		records = append(records, mission.Record{Fusion: &fused})
	}
	records = append(records, mission.Record{End: &mission.End{Phase: mission.Finished}})
	return enter(journal.Header{Format: journal.Format, StartedAt: set.StartedAt, Raw: set.Data.Raw, Profile: profile}, records)
}

// enter numbers the records and adds fits, each to the samples so far, as a live mission has them.
func enter(header journal.Header, records []mission.Record) (*journal.Mission, error) {
	stored := &journal.Mission{Header: header, State: mission.NewState(header.Profile, 0), Records: make([]mission.Record, 0, len(records)+32)}
	state, fitted := stored.State, 0
	add := func(record mission.Record) error {
		record.N, record.TS = state.N+1, max(record.TS, state.TS)
		if record.Position != nil {
			record.Position.Used.Samples = state.Robots[state.Find(record.Robot)].Used.Samples
		}
		stored.Records = append(stored.Records, record)
		return state.Apply(record)
	}
	for _, record := range records {
		err := add(record)
		if samples := len(state.Samples); err == nil && samples > refitGrowth*fitted {
			// If a fit fails, the last one stands.
			if fit, fitErr := state.Data().Fit(new(state.Fit())); fitErr == nil {
				err = add(mission.Record{Fit: &fit})
			}
			fitted = samples
		}
		if err != nil {
			return nil, fmt.Errorf("the samples cannot be shown as a mission: %w", err)
		}
	}
	return stored, nil
}

// opening starts the mission, and warns of whatever was passed over in the inputs.
func opening(set *readings.Set) []mission.Record {
	records := []mission.Record{{Command: &mission.Command{Verb: mission.Start}}}
	for _, input := range set.Inputs {
		for _, remark := range input.Remarks() {
			records = append(records, mission.Record{Note: &mission.Note{Level: mission.Warning, Text: filepath.Base(input.Path) + ": " + remark}})
		}
	}
	return records
}

// tracksOf returns the robots' positions and news: those of a telemetry log, or else where they sampled.
func tracksOf(set *readings.Set, profile *profiles.Profile, samples []model.Sample, order []int) (records []mission.Record) {
	last := make([]*mission.Position, len(profile.Robots))
	move := func(robot int, fix readings.Fix) {
		position := &mission.Position{At: fix.At, Used: profiles.Amounts{S: fix.TS}, MeterWh: robotlink.Unknown, BatteryPct: fix.BatteryPct}
		if from := last[robot]; from != nil {
			position.Used.M = from.Used.M + from.At.DistanceTo(fix.At)
		}
		last[robot], records = position, append(records, mission.Record{TS: fix.TS, Robot: profile.Robots[robot].Name, Position: position})
	}
	for robot := range profile.Robots {
		for _, fix := range set.Journeys[robot].Fixes {
			move(robot, fix)
		}
		for _, entry := range set.Journeys[robot].News {
			records = append(records, mission.Record{TS: entry.TS, Robot: profile.Robots[robot].Name, Note: &entry.Note})
		}
	}
	followsPath := pathsOf(set, samples, order)
	for _, i := range order {
		sample := samples[i]
		if from := last[sample.Robot]; set.Journeys[sample.Robot].Fixes == nil &&
			(from == nil || followsPath[sample.Robot] && from.At.DistanceTo(sample.At) > profile.Area.Bounds.SizeM()/fixesAcross) {
			move(sample.Robot, readings.Fix{TS: sample.TS, At: sample.At, BatteryPct: robotlink.Unknown})
		}
	}
	return records
}

// endings parks each robot at the last of its records.
func endings(profile *profiles.Profile, records []mission.Record) (parked []mission.Record) {
	lastS := map[string]float64{}
	for _, record := range records {
		lastS[record.Robot] = max(lastS[record.Robot], record.TS)
	}
	for _, robot := range profile.Robots {
		parked = append(parked, mission.Record{TS: lastS[robot.Name], Robot: robot.Name, Parked: &mission.Parked{Reason: "its log ends"}})
	}
	return parked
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

// timed returns the samples, each with a time. One that lacks it follows its robot's last.
func timed(data model.Data) []model.Sample {
	samples, lastS := slices.Clone(data.Samples), make([]float64, data.Robots)
	alike := !slices.ContainsFunc(samples, func(s model.Sample) bool { return s.TS != samples[0].TS })
	for i := range samples {
		sample := &samples[i]
		if math.IsNaN(sample.TS) || alike && sample.TS == 0 {
			sample.TS = lastS[sample.Robot] + 1
		}
		lastS[sample.Robot] = sample.TS
	}
	return samples
}

// profileOf describes robots with no budgets, each at home where its log starts.
func profileOf(set *readings.Set, area profiles.Area) *profiles.Profile {
	data := set.Data
	profile := &profiles.Profile{
		Name: filepath.Base(set.Inputs[0].Path), Frame: set.Frame, Area: area, Ground: profiles.NewGround(set.Frame, area), Plan: profiles.Plan{Planner: logsPlanner},
		Kernel: data.Kernel, NoPriors: data.NoPriors, Components: data.Components, Earlier: data.Earlier, Expect: data.Expect,
	}
	profile.Field.Name, profile.Field.Unit = set.Quantity()
	homes := slices.Repeat([]geo.Point{area.Bounds.Centre()}, len(set.Robots))
	for _, sample := range slices.Backward(data.Samples) {
		homes[sample.Robot] = sample.At
	}
	for i, name := range set.Robots {
		if fixes := set.Journeys[i].Fixes; fixes != nil {
			homes[i] = fixes[0].At
		}
		kind := cmp.Or(set.Journeys[i].Kind, profiles.Rover)
		profile.Robots = append(profile.Robots, profiles.Robot{Name: robotName(name, profile.RobotNames()), Kind: kind, Home: homes[i], SpeedMps: 1, PowerW: 1})
	}
	return profile
}

// robotName makes a log's name one that can be printed, be a file's, and be told from the others.
func robotName(name string, others []string) string {
	if profiles.CheckRobotName(name) != nil {
		const mostBytes = 56
		name = strings.Map(func(c rune) rune {
			if unicode.IsLetter(c) || unicode.IsDigit(c) {
				return c
			}
			return '-'
		}, name)
		name = cmp.Or(strings.Trim(strings.ToValidUTF8(name[max(len(name)-mostBytes, 0):], ""), "-"), "robot")
	}
	stem := name
	for n := 2; slices.ContainsFunc(others, func(other string) bool { return strings.EqualFold(other, name) }); n++ {
		name = fmt.Sprintf("%.14s-%d", stem, n)
	}
	return name
}
