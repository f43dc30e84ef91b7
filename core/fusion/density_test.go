package fusion

import (
	"math"
	"math/rand/v2"
	"testing"

	"fieldfuse/core/geo"
	"fieldfuse/core/gp"
)

func TestDensitiesInLanesMatchThePlainSum(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	anywhere := func(sizeM float64) geo.Point {
		return geo.Point{X: sizeM * random.NormFloat64(), Y: sizeM * random.NormFloat64()}
	}
	for _, count := range []int{1, 7, 8, 9, 150} {
		samples := make([]gp.Sample, count)
		for i := range samples {
			samples[i].At = anywhere(100)
		}
		hyper := gp.Prior{Kernel: gp.Matern32, SizeM: 1000, ValueSD: 1}.Hyper()
		hyper.LengthM = geo.Point{X: 12, Y: 40}
		expert, points := gp.New(hyper, samples), gp.Places(samples)
		for power := range 200 {
			points = append(points, anywhere(math.Pow(1.07, float64(power))))
		}
		plain := newDensity(expert)
		for i, got := range LogDensities(expert, points) {
			if want := plain.logAt(points[i], showAll); !(math.Abs(got-want) < 1e-9) {
				t.Fatalf("of %d samples at %v: %v, not %v", count, points[i], got, want)
			}
		}
	}
}
