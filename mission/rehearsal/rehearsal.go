// Package rehearsal lets any profile be flown in simulation, by making up the field that it lacks.
package rehearsal

import (
	"math"
	"math/rand/v2"
	"slices"

	"fieldfuse/core/geo"
	"fieldfuse/profiles"
)

// Of returns a profile with every robot simulated and a name that says so. It keeps the margins
// and zones of the real mission.
func Of(profile *profiles.Profile, seed uint64) *profiles.Profile {
	rehearsed := WithField(profile.AllSimulated(), seed)
	rehearsed.Name += "-rehearsal"
	return rehearsed
}

// WithField returns a profile that has a truth: its own, or else one drawn from the seed.
func WithField(profile *profiles.Profile, seed uint64) *profiles.Profile {
	const (
		fieldStream = 1<<62 + 1 // apart from the simulator's, the planners' and a trial's
		// The journal stores every cell.
		cellsAcross, lengthsAcross = 64, 4
		noiseShare                 = 0.01
	)
	if profile.Field.Truth != nil {
		return profile
	}
	bounds, values := profile.Area.Bounds, valuesFor(profile)
	surface := Matern(rand.New(rand.NewPCG(seed, fieldStream)), bounds.SizeM()/lengthsAcross)
	cellM := bounds.SizeM() / cellsAcross
	raster := &geo.Raster{Grid: geo.GridOver(bounds.Pad(2*cellM+profile.Area.MarginM), cellM)}

	// It is the area that spans the range, and not its bounds, so that a contour crosses it.
	drawn := span{math.Inf(1), math.Inf(-1)}
	for _, p := range profile.Ground.Scatter() {
		value := surface(p)
		drawn = span{min(drawn.low, value), max(drawn.high, value)}
	}
	if !(drawn.width() > 0) {
		drawn = span{-3, 3}
	}
	for cell := range raster.Grid.Len() {
		share := (surface(raster.Grid.Centre(cell)) - drawn.low) / drawn.width()
		raster.Values = append(raster.Values, values.low+values.width()*min(max(share, 0), 1))
	}

	given := *profile
	given.Field.Truth, given.Field.Generated, given.Robots = &profiles.Truth{Raster: raster}, true, slices.Clone(profile.Robots)
	for i := range given.Robots {
		// No real sensor is exact, and one that repeats itself is taken to be stuck.
		if robot := &given.Robots[i]; robot.NoiseSD == 0 {
			robot.NoiseSD = noiseShare * values.width() / math.Sqrt(max(robot.DwellS, 1))
		}
	}
	return &given
}

// Matern draws a Matérn 3/2 field of unit variance as a sum of waves. Its spectrum is Student's t
// with three degrees of freedom.
func Matern(random *rand.Rand, lengthM float64) func(geo.Point) float64 {
	const count = 200
	waves, phases := make([]geo.Point, count), make([]float64, count)
	for i := range waves {
		chi := math.Hypot(math.Hypot(random.NormFloat64(), random.NormFloat64()), random.NormFloat64())
		waves[i] = geo.Point{X: random.NormFloat64(), Y: random.NormFloat64()}.Scale(math.Sqrt(3) / chi / lengthM)
		phases[i] = 2 * math.Pi * random.Float64()
	}
	return func(p geo.Point) (sum float64) {
		for i, wave := range waves {
			sum += math.Cos(wave.Dot(p) + phases[i])
		}
		return sum * math.Sqrt(2.0/count)
	}
}
