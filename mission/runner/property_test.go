package runner

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"fieldfuse/core/geo"
	"fieldfuse/core/plan"
	"fieldfuse/mission"
	"fieldfuse/profiles"
)

var missions = flag.Int("missions", defaultMissions(), "how many random missions each property test flies")

// defaultMissions allows for the race detector, which makes each ten times slower.
func defaultMissions() int {
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		return 10
	}
	return 200
}

type dice struct{ *rand.Rand }

func (d dice) between(low, high float64) float64 { return low + (high-low)*d.Float64() }

func oneOf[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

func (d dice) point(withinM float64) geo.Point {
	return geo.Polar(withinM*d.Float64(), d.between(0, 7))
}

func (d dice) polygon(centre geo.Point, radiusM float64) string {
	corners := make([]string, 4+d.IntN(14))
	for i := range corners {
		p := centre.Add(geo.Polar(radiusM*d.between(0.4, 1), 2*math.Pi*float64(i)/float64(len(corners))))
		corners[i] = fmt.Sprintf("[%f, %f]", p.X, p.Y)
	}
	return "polygon = [" + strings.Join(corners, ", ") + "]\n"
}

// profile makes a random area, zones and team. Some are rightly refused.
func (d dice) profile() string {
	radiusM := oneOf(d, 15.0, 100, 400)
	text := field + d.polygon(geo.Point{}, radiusM) + fmt.Sprintf("margin_m = %f\n", oneOf(d, 0, radiusM/50))
	for range d.IntN(4) {
		centre := d.point(radiusM)
		shape := fmt.Sprintf("circle = { centre = [%f, %f], radius_m = %f }\n", centre.X, centre.Y, radiusM*d.between(0.05, 0.3))
		text += "[[area.zone]]\n" + oneOf(d, shape, d.polygon(centre, radiusM/3)) + oneOf(d, "", "blocks = [\"rover\", \"boat\"]\n")
	}
	text += fmt.Sprintf("[plan]\nplanner = %q\n", oneOf(d, plan.Names()...))
	for i := range 1 + d.IntN(4) {
		home, speedMps := d.point(1.1*radiusM), d.between(1, 12)
		lifeS := d.between(0.2, 12)*radiusM/speedMps + 60
		text += fmt.Sprintf("[[robot]]\nname = \"r%d\"\nkind = %q\nhome = [%f, %f]\nspeed_mps = %f\ndwell_s = %f\nreserve_pct = %d\npower_w = 100\nnoise_sd = 0.2\n",
			i, oneOf(d, profiles.Kinds...), home.X, home.Y, speedMps, oneOf(d, 0, d.between(0, 10)), oneOf(d, 0, 0, 15))
		budgets := []string{
			fmt.Sprintf("budget_s = %f\n", lifeS), fmt.Sprintf("budget_m = %f\n", lifeS*speedMps*d.between(0.3, 1)),
			fmt.Sprintf("budget_samples = %d\n", 1+d.IntN(12)), fmt.Sprintf("budget_wh = %f\n", lifeS/36*d.between(0.7, 1.3)),
		}
		for _, budget := range d.Perm(4)[:1+d.IntN(3)] {
			text += budgets[budget]
		}
		text += d.sorties()
	}
	return text
}

// sorties sends one robot in five out twice.
func (d dice) sorties() string {
	return fmt.Sprintf("swap_s = %f\nsorties = %d\n", d.between(10, 40), oneOf(d, 1, 1, 1, 1, 2))
}

// meddle gives a random order, which may well be refused.
func (d dice) meddle(b *bench) {
	robot := oneOf(d, b.state.Robots...)
	if budget := oneOf(d, profiles.Budgets...); d.IntN(2) == 0 {
		_ = b.set(robot.Name, budget, math.Ceil(*robot.Used.Of(budget)*d.between(0.8, 2.5)))
	} else {
		_ = b.instruct(oneOf(d, robot.Name, ""), oneOf(d, mission.Hold, mission.Hold, mission.Resume, mission.Resume, mission.Recall, mission.Fuse, mission.Sortie))
	}
}

func TestRandomMissionsKeepBudgetsAndZones(t *testing.T) {
	forEachSeed(t, dice.profile, func(b *bench, d dice) {
		for range d.IntN(3) * d.IntN(8) {
			b.runFor(d.between(0, 30))
			d.meddle(b)
		}
		b.runFor(200)
		_ = b.instruct("", mission.Resume) // a held robot with no time budget would wait for ever
		b.finish()
		b.wantSafe()
	})
}
