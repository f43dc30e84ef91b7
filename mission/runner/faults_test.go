package runner

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"fieldfuse/core/geo"
	"fieldfuse/core/plan"
	"fieldfuse/mission"
	"fieldfuse/profiles"
	"fieldfuse/robotlink"
	"fieldfuse/robotlink/mavlink"
	"fieldfuse/robotlink/sim"
)

// roughProfile makes a random team in a world with up to 30% loss and a wind of up to 40% of the slowest speed.
func (d dice) roughProfile() string {
	const radiusM = 150
	text := field + d.polygon(geo.Point{}, radiusM)
	for range d.IntN(3) {
		centre := d.point(radiusM)
		text += "[[area.zone]]\n" + oneOf(d, d.polygon(centre, 40), fmt.Sprintf("circle = { centre = [%f, %f], radius_m = 20 }\n", centre.X, centre.Y))
	}
	text += fmt.Sprintf("[plan]\nplanner = %q\n", oneOf(d, plan.Names()...))
	slowestMps := math.Inf(1)
	for i := range 1 + d.IntN(3) {
		kind, home, speedMps := oneOf(d, profiles.Kinds...), d.point(0.6*radiusM), d.between(2, 6)
		lifeS := d.between(200, 420)
		text += fmt.Sprintf("[[robot]]\nname = \"r%d\"\nkind = %q\nhome = [%f, %f]\nspeed_mps = %f\nreserve_pct = %d\npower_w = 100\nnoise_sd = 0.2\nbudget_s = %f\n",
			i, kind, home.X, home.Y, speedMps, oneOf(d, 0, 15), lifeS)
		text += oneOf(d, "dwell_s = 3\n", "dwell_s = 0\n", "sample_every_m = 15\n")
		text += oneOf(d, "", fmt.Sprintf("budget_m = %f\n", lifeS*speedMps/2), fmt.Sprintf("budget_wh = %f\n", lifeS/45))
		if text += d.sorties(); kind == profiles.Copter {
			text += "altitude_m = 8\n" + oneOf(d, "", "firmware = \"px4\"\n")
		} else {
			text += oneOf(d, "", "", "protocol = \"plain\"\n")
		}
		slowestMps = min(slowestMps, speedMps)
	}
	wind := geo.Polar(oneOf(d, 0, 0.4, d.between(0, 0.4))*slowestMps, d.between(0, 7))
	return text + fmt.Sprintf("[sim]\nloss_pct = %f\nlatency_s = %f\nwind_mps = [%f, %f]\nbaud = 57600\nshared_link = %t\n%s",
		oneOf(d, 0, 30, d.between(0, 30)), oneOf(d, 0, d.between(0, 0.3)), wind.X, wind.Y, d.IntN(2) == 0, oneOf(d, "", "accel_mps2 = 3\ngps_noise_m = 0.5\n"))
}

// mishap befalls a robot for a time.
type mishap struct {
	robot         int
	kind          sim.Mishap
	fromS, untilS float64
	on            bool
}

// witness judges one robot by what really happens to it.
type witness struct {
	// helplessS is the time for which nothing that we could do would have steered it.
	helplessS float64
	// astray is true from then until it is back on clear ground under our command.
	astray bool
	// final is how it stood when the mission had done with it.
	final  *sim.Truth
	finalS float64
	// flown sorties came before this one, which began with the robot as in first.
	flown int
	first sim.Truth
}

func (w *witness) watch(b *bench, robot int, mishaps []mishap) {
	r, truth := &b.state.Robots[robot], b.fleet.Simulated[robot].Truth()
	if len(r.Flown) > w.flown {
		*w = witness{flown: len(r.Flown), first: truth, astray: w.astray}
	}
	if w.final != nil {
		return
	}
	hampered := slices.ContainsFunc(mishaps, func(m mishap) bool { return m.robot == robot && m.on && m.kind != sim.StuckSensor })
	if hampered || !truth.Obeying || r.Silent {
		w.helplessS += b.clock.tickS
	}
	base, _ := b.state.Base(robot)
	w.astray = !truth.Obeying || w.astray && !base.Clear(truth.At)
	onHomeLeg := geo.Segment{From: base.Home, To: base.Gate}.DistanceTo(truth.At) <= b.state.Profile.Area.MarginM+0.05
	if region := base.Region(); !w.astray && !region.Contains(truth.At) && (!onHomeLeg || region.Excludes(truth.At) && base.Home == base.Gate) {
		b.t.Fatalf("%s is at %v at %.2f s\n%s", r.Name, truth.At, b.state.TS, b.log())
	}
	if r.Parked != nil {
		w.final, w.finalS = &truth, b.clock.missionS()-r.SortieTS
		w.judge(b, robot)
	}
}

func (w *witness) judge(b *bench, robot int) {
	r := &b.state.Robots[robot]
	// In its helpless time a robot may also have been taken somewhere that is as far again from home,
	// upwind, and then have to be launched again.
	var excusedS float64
	if w.helplessS > 0 {
		excusedS = 3.5*w.helplessS + 20
	}
	used := profiles.Amounts{S: w.finalS, M: w.final.OdometerM - w.first.OdometerM, Wh: w.final.UsedWh - w.first.UsedWh}
	excused := profiles.Amounts{S: excusedS, M: 1.4 * r.SpeedMps * excusedS, Wh: r.PowerW * excusedS / 3600}
	if budget, broken := used.Exceeds(r.Usable().Plus(excused)); broken {
		b.t.Fatalf("%s broke %s: used %+v of %+v, with %.0f s helpless\n%s", r.Name, budget, used, r.Usable(), w.helplessS, b.log())
	}
	if r.Parked.Away || r.Launched() && w.final.At.DistanceTo(r.Home) > 1.5*b.state.Profile.NearM(r.Robot) && !w.astray || w.final.HeightM > 0 {
		b.t.Fatalf("%s is not home, but at %+v\n%s", r.Name, w.final, b.log())
	}
}

// watchOrders fails on a command for a robot that is addressed to any other.
func watchOrders(b *bench) {
	log, parsers := b.fleet.Log, make([]mavlink.Parser, len(b.state.Robots))
	b.fleet.Log = func(robot int, nowS float64, data []byte) {
		log(robot, nowS, data)
		for frame := range parsers[robot].Feed(data) {
			target := uint8(robot + 1)
			if m, ok := frame.Message.(*mavlink.CommandLong); ok {
				target = m.TargetSystem
			} else if m, ok := frame.Message.(*mavlink.CommandInt); ok {
				target = m.TargetSystem
			}
			if target != uint8(robot+1) {
				b.t.Fatalf("an order for robot %d went to sysid %d", robot, target)
			}
		}
	}
}

func wantEachSampleOnce(b *bench) {
	seen := map[string]bool{}
	for _, sample := range b.state.Samples {
		key := fmt.Sprint(sample.Robot, sample.At, sample.Value)
		if seen[key] {
			b.t.Fatalf("%+v is counted twice\n%s", sample, b.log())
		}
		seen[key] = true
	}
}

func TestFaultsNeverCostWhatWeCouldHaveSaved(t *testing.T) {
	kinds := []sim.Mishap{sim.Outage, sim.UplinkDown, sim.DownlinkDown, sim.Unplugged, sim.Takeover, sim.Reboot, sim.StuckSensor, sim.Bogged}
	forEachSeed(t, dice.roughProfile, func(b *bench, d dice) {
		var mishaps []mishap
		// Where a robot goes again, mishaps may also fall on its swap and its second sortie.
		firstS := 120.0
		if slices.ContainsFunc(b.state.Robots, func(r mission.Robot) bool { return r.Owed > 0 }) {
			firstS = 400
		}
		for fromS := d.between(0, firstS); len(mishaps) < 3 && d.IntN(4) > 0; fromS += d.between(60, 120) {
			mishaps = append(mishaps, mishap{robot: d.IntN(len(b.state.Robots)), kind: oneOf(d, kinds...), fromS: fromS, untilS: fromS + d.between(1, 40)})
		}
		b.t.Logf("mishaps: %+v", mishaps)
		watchOrders(b)
		witnesses := make([]witness, len(b.state.Robots))
		for !b.state.Phase.Over() {
			tS := b.clock.missionS()
			for i := range mishaps {
				if m := &mishaps[i]; m.on != (tS >= m.fromS && tS < m.untilS) {
					m.on = !m.on
					b.fleet.Simulated[m.robot].Suffer(m.kind, m.on)
				}
			}
			for robot := range witnesses {
				// The operator hands a robot back a while after its pilot or its reboot is done.
				r := &b.state.Robots[robot]
				if (r.Control == robotlink.Pilot || r.Control == robotlink.Restarted) && tS > r.ContactTS+5 &&
					!slices.ContainsFunc(mishaps, func(m mishap) bool { return m.robot == robot && m.on }) {
					_ = b.instruct(r.Name, mission.Resume)
				}
				witnesses[robot].watch(b, robot, mishaps)
			}
			if b.runFor(b.clock.tickS); tS > 3000 {
				b.t.Fatalf("the mission hangs\n%s", b.log())
			}
		}
		for robot := range witnesses {
			witnesses[robot].watch(b, robot, nil)
			if r := &b.state.Robots[robot]; r.Launched() && strings.Contains(b.log(), fmt.Sprintf(" %d no further sortie: it was not relaunched", robot)) {
				b.t.Fatalf("%s never went again: %+v\n%s", r.Name, b.state.SortieChecks(robot, b.state.TS, b.telemetry[robot]), b.log())
			}
		}
		wantEachSampleOnce(b)
	})
}

// forEachSeed flies random missions that have just started. A failure names its seed.
func forEachSeed(t *testing.T, profile func(dice) string, fly func(*bench, dice)) {
	for seed := range uint64(*missions) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			for d := (dice{rand.New(rand.NewPCG(seed, 0))}); ; {
				text := profile(d)
				loaded, err := load(t, text)
				if err != nil {
					continue
				}
				b := newBench(t, loaded, seed)
				b.config.AutoStart = false
				b.runUntil(b.resting)
				if err := b.instruct("", mission.Start); errors.Is(err, mission.ErrNotReady) {
					t.Fatalf("%v\n%s", err, text)
				} else if err == nil {
					t.Log(text)
					fly(b, d)
					return
				}
			}
		})
	}
}
