package model

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"fieldfuse/core/fusion"
	"fieldfuse/core/geo"
	"fieldfuse/core/gp"
)

func survey(robots, each int) Data {
	random, d := rand.New(rand.NewPCG(1, 2)), Data{Robots: robots, Kernel: gp.Matern32, SizeM: 1000}
	for i := range robots * each {
		at := geo.Point{X: 1000 * random.Float64(), Y: 1000 * random.Float64()}
		d.Samples = append(d.Samples, Sample{Sample: gp.Sample{At: at, Value: math.Sin(at.X/90) + math.Cos(at.Y/150) + 0.05*random.NormFloat64()}, Robot: i % robots})
	}
	return d
}

func TestAnExpertThatFailsIsLeftOutOfEveryMap(t *testing.T) {
	sound, points := survey(3, 12), []geo.Point{{X: 100, Y: 700}, {X: 600, Y: 300}}
	sound.Components, sound.Earlier = 2, []gp.Sample{{Value: 1}, {At: geo.Point{X: 50}, Value: 1.5}}
	absurd := sound
	absurd.Samples = slices.Clone(sound.Samples)
	absurd.Samples[1].Value = 1e300
	failsOnSecond := func(samples []gp.Sample, prior gp.Prior, start *gp.Hyper) (gp.Hyper, error) {
		if samples[0] == sound.Samples[1].Sample {
			return gp.Hyper{}, gp.ErrNoFit
		}
		return gp.Fit(samples, prior, start)
	}
	rest := sound.Without([]int{1})
	restFit, _ := rest.Fit(nil)
	want := NewTeam(rest, restFit).At(points)
	for name, c := range map[string]struct {
		data   Data
		fitOne fitter
	}{"absurd values": {absurd, gp.Fit}, "a search that fails": {sound, failsOnSecond}} {
		fit, err := c.data.fitBy(c.fitOne, nil)
		if err != nil || !fit.Valid(c.data) || !slices.Equal(fit.LeftOutNames([]string{"a", "b", "c"}), []string{"b"}) {
			t.Fatalf("%s: %+v, %v", name, fit, err)
		}
		for _, method := range c.data.Methods() {
			if got := NewTeam(c.data, fit).At(points).Fused(method); !reflect.DeepEqual(got, want.Fused(method)) {
				t.Errorf("%s, %s: got %v, want %v", name, method, got, want.Fused(method))
			}
		}
	}
}

func TestEarlierSamplesMapAsOneMoreRobot(t *testing.T) {
	three, points := survey(3, 10), []geo.Point{{X: 100, Y: 700}}
	two := three.Without([]int{2})
	two.Robots, two.Earlier = 2, three.ByRobot()[2]
	twoFit, _ := two.Fit(nil)
	threeFit, _ := three.Fit(nil)
	for _, method := range fusion.Methods {
		got, want := NewTeam(two, twoFit).At(points).Fused(method), NewTeam(three, threeFit).At(points).Fused(method)
		if !(math.Abs(got.Mean[0]-want.Mean[0])+math.Abs(got.Var[0]-want.Var[0]) < 1e-6) {
			t.Errorf("%s: got %v, want %v", method, got, want)
		}
	}
}

func TestARenewedTeamMapsAsANewOneAndKeepsWhatIsUnchanged(t *testing.T) {
	all, points := survey(3, 12), []geo.Point{{X: 100, Y: 700}, {X: 600, Y: 300}}
	fitted, _ := all.Fit(nil)
	var team *Team
	atlas := team.At(points)
	for _, step := range []struct {
		samples, kept int
		fit           Fit
	}{{2, 0, fitted}, {3, 2, fitted}, {30, 0, fitted}, {31, 2, fitted}, {29, 1, fitted}, {29, 0, all.Unfitted()}, {29, 3, all.Unfitted()}} {
		data := all
		data.Samples = all.Samples[:step.samples]
		team = team.Renewed(data, step.fit)
		if atlas = atlas.For(team); len(atlas.given) != step.kept {
			t.Errorf("at %d samples %d opinions were kept, not %d", step.samples, len(atlas.given), step.kept)
		}
		for _, method := range fusion.Methods {
			if got, want := atlas.Fused(method), NewTeam(data, step.fit).At(points).Fused(method); !reflect.DeepEqual(got, want) {
				t.Errorf("at %d samples %s gives %v, not %v", step.samples, method, got, want)
			}
		}
	}
}
