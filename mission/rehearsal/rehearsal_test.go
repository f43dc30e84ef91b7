package rehearsal

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"fieldfuse/mission/runner"
	"fieldfuse/profiles"
)

func pond(t *testing.T, plan, robot string) *profiles.Profile {
	t.Helper()
	profile, err := profiles.Parse("pond.toml", fmt.Sprintf(`
[area]
polygon = [[10, 50], [10.002, 50], [10, 50.001]]
[station]
forward = "udp:9"
[plan]
planner = "lawnmower"
%s
[[robot]]
name = "boat"
kind = "boat"
link = "serial:no-such-radio"
speed_mps = 2
budget_samples = 12
%s`, plan, robot))
	if err != nil {
		t.Fatal(err)
	}
	return profile
}

func TestEveryReadingOfAGeneratedFieldIsBelieved(t *testing.T) {
	const contour = "objective = 'contour'\nthreshold = "
	for _, c := range []struct {
		plan, robot string
		low, high   float64
	}{
		{"", "", 1, 21},
		{"", "sensor_min = -90\nsensor_max = -30", -90, -30},
		{"", "sensor_min = 900", 900, 1000},
		{"", "sensor_max = -5", -100, -5},
		{"", "sensor = 'WATER_DEPTH.distance'\nleast_depth_m = 30\nsample_every_m = 5", 30, 100},
		{"", "sensor = 'WATER_DEPTH.distance'\nsensor_scale = -1\nsensor_offset = 650", 600, 650},
		{"", "sensor = 'DISTANCE_SENSOR.current_distance'\nsensor_scale = 0.01\nsensor_min = -1000\nsensor_max = 1000", 0, 655},
		{"", "sensor = 'HYGROMETER_SENSOR.temperature'\nsensor_scale = 0.01", 1, 21},
		{contour + "4000", "", 1000, 7000},
		{contour + "2", "sensor = 'WATER_DEPTH.distance'\nleast_depth_m = 1", 1, 3},
	} {
		t.Run(c.plan+c.robot, func(t *testing.T) {
			t.Parallel()
			profile := Of(pond(t, c.plan, c.robot), 3)
			read, low, high := profile.Field.Truth.Reader(), math.Inf(1), math.Inf(-1)
			for _, p := range profile.MapPoints() {
				value, _ := read(p)
				low, high = min(low, value), max(high, value)
			}
			if threshold := profile.Plan.Threshold; low <= c.low || high >= c.high || low == high || c.plan != "" && (low >= threshold || high <= threshold) {
				t.Errorf("the field runs from %g to %g", low, high)
			}
			state, err := runner.Rehearse(profile, 3)
			if err != nil || len(state.Samples) < 10 || state.Robots[0].Rejected.Total() > 0 {
				t.Fatalf("%v; %d samples; rejected %v", err, len(state.Samples), state.Robots[0].Rejected)
			}
			for _, sample := range state.Samples {
				if truth, _ := read(sample.At); math.Abs(sample.Value-truth) > (high-low)/5 {
					t.Errorf("read %g where the field is %g", sample.Value, truth)
				}
			}
		})
	}
}

func TestARehearsalFollowsItsSeedAndLeavesTheProfileAlone(t *testing.T) {
	written := pond(t, "", "")
	first, again, other := Of(written, 1), Of(written, 1), Of(written, 2)
	if values := first.Field.Truth.Raster.Values; !slices.Equal(values, again.Field.Truth.Raster.Values) || slices.Equal(values, other.Field.Truth.Raster.Values) {
		t.Error("the field does not follow its seed")
	}
	if !first.Simulated() || first.Station.Forward != "" || first.Area.MarginM != 5 || first.Name != "pond-rehearsal" || !first.Field.Generated {
		t.Errorf("rehearsed as %+v", first)
	}
	if written.Simulated() || written.Field.Truth != nil || written.Robots[0].NoiseSD != 0 || written.Name != "pond" {
		t.Errorf("the profile became %+v", written)
	}
	if WithField(first, 2).Field.Truth != first.Field.Truth {
		t.Error("a truth was replaced")
	}
}
