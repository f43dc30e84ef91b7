package sensing

import (
	"math"
	"reflect"
	"testing"

	"fieldfuse/core/geo"
	"fieldfuse/robotlink"
)

func everyReading() robotlink.Sensing {
	return robotlink.Sensing{Scale: 1, Min: 0, Max: 100, EveryM: -1}
}

// cruise moves east at 4 m/s with four readings a second, and counts the readings by their verdict.
func cruise(spec robotlink.Sensing, count int, raw func(i int) Raw) (good []robotlink.Reading, bad map[string]int) {
	s := New(spec)
	for i := range count {
		s.Move(float64(i)/4, geo.Point{X: float64(i)})
		s.Read(float64(i)/4, raw(i))
	}
	s.Flush()
	readings, _ := s.Drain()
	bad = map[string]int{}
	for _, reading := range readings {
		if reading.Rejected == "" {
			good = append(good, reading)
		} else {
			bad[reading.Rejected]++
		}
	}
	return good, bad
}

func TestLateReadingsArePlacedWhereTheyWereMeasured(t *testing.T) {
	spec := everyReading()
	spec.DelayS, spec.Scale, spec.Offset = 0.8, 0.01, 2
	good, bad := cruise(spec, 20, func(i int) Raw { return Raw{Value: float64(100 * i)} })
	if last := good[len(good)-1]; math.Abs(last.At.X-(19-3.2)) > 1e-9 || last.Value != 21 || bad[NoFix] != 4 {
		t.Errorf("%+v, %v", last, bad)
	}
}

func TestBadReadingsAreCountedByReason(t *testing.T) {
	raws := []Raw{{Value: 1, StampMs: 5}, {Value: 1, StampMs: 5}, {Value: 2, Unhealthy: true}, {Value: 101}, {Value: math.NaN()}, {Value: 3}}
	good, bad := cruise(everyReading(), len(raws), func(i int) Raw { return raws[i] })
	if want := map[string]int{Stale: 1, Unhealthy: 1, OutOfRange: 1, NotANumber: 1}; len(good) != 2 || !reflect.DeepEqual(bad, want) {
		t.Errorf("%v, %v", good, bad)
	}
}

func TestStuckSensorButNotAFlatBottom(t *testing.T) {
	for name, c := range map[string]struct {
		value func(i int) float64
		stuck int
	}{
		"stuck for a while": {func(i int) float64 { return float64(min(i, 30) + max(i-60, 0)) }, 30},
		"a short repeat":    {func(i int) float64 { return float64(min(i, 30) + max(i-35, 0)) }, 0},
		"a flat bottom":     {func(int) float64 { return 4 }, 0},
		"a coarse sensor":   {func(i int) float64 { return float64(1 + min(i, 60)/3) }, 0},
		"clean air":         {func(i int) float64 { return float64(max(40-i, 0)) }, 0},
	} {
		if good, bad := cruise(everyReading(), 100, func(i int) Raw { return Raw{Value: c.value(i)} }); bad[Stuck] != c.stuck || len(good) != 100-c.stuck {
			t.Errorf("%s: %d good, %v", name, len(good), bad)
		}
	}
}

func TestSamplesOnTheMoveKeepTheirSpacing(t *testing.T) {
	spec := everyReading()
	spec.EveryM = 2.5
	if good, _ := cruise(spec, 101, func(i int) Raw { return Raw{Value: float64(i)} }); len(good) != 40 {
		t.Errorf("%d samples in 100 m", len(good))
	}
}

func TestDwellAveragesOnlyWhatWasMeasuredDuringIt(t *testing.T) {
	s := New(robotlink.Sensing{Scale: 1, Max: 100, DwellS: 2, DelayS: 1})
	s.StartDwell(0)
	for second, value := range []float64{99, 10, 500, 20} {
		s.Move(float64(second), geo.Point{X: 7})
		if s.Read(float64(second), Raw{Value: value}); s.FinishDwell(float64(second), geo.Point{}) != (second == 3) {
			t.Fatalf("the dwell ends wrongly at %d s", second)
		}
	}
	if readings, _ := s.Drain(); len(readings) != 2 || readings[0].Rejected != OutOfRange || readings[1] != (robotlink.Reading{At: geo.Point{X: 7}, Value: 15}) {
		t.Errorf("%+v", readings)
	}
}
