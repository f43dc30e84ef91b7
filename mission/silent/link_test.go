package silent

import (
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"fieldfuse/core/geo"
	"fieldfuse/core/gp"
	"fieldfuse/mission"
	"fieldfuse/profiles"
	"fieldfuse/robotlink"
	"fieldfuse/robotlink/mavlink"
	"fieldfuse/robotlink/sim"
	"fieldfuse/robotlink/transfer"
)

// handOverOf is like a real robot's: a sample every three seconds, on a track that wanders.
func handOverOf(samples int) mission.HandOver {
	random := rand.New(rand.NewPCG(1, 1))
	h := mission.HandOver{Model: gp.Hyper{Kernel: gp.Matern32, LengthM: geo.Point{X: 1, Y: 1}, SignalSD: 1, NoiseSD: 1}}
	h.Position.Used.Samples = float64(samples)
	var xMm, yMm, heading float64
	for second := range 3 * samples {
		heading += random.NormFloat64() / 3
		xMm, yMm = xMm+math.Round(2000*math.Cos(heading)), yMm+math.Round(2000*math.Sin(heading))
		fix := mission.Fix{TS: float64(1000*second+random.IntN(50)) / 1000, At: geo.Point{X: xMm / 1000, Y: yMm / 1000}}
		if h.Track = append(h.Track, fix); second%3 == 0 {
			h.Samples = append(h.Samples, mission.Taken{fix.TS, fix.At.X, fix.At.Y, 10 * random.Float64()})
		}
	}
	return h
}

func launched(t testing.TB, line transfer.Line) *Link {
	t.Helper()
	profile, err := profiles.Load("demo")
	if err != nil {
		t.Fatal(err)
	}
	link, err := NewLink(line, profile, 1, 42, 1)
	if err != nil {
		t.Fatal(err)
	}
	link.Send(0, robotlink.Order{ID: 1, Action: robotlink.Launch})
	return link
}

func TestAnAgentIsGivenItsOwnRobotAndNoTruth(t *testing.T) {
	console, agent := transfer.Direct()
	launched(t, console)
	parcel, _ := agent.Take(MissionSlot)
	if m, err := UnpackMission(parcel); err != nil || m.Profile.Field.Truth != nil || m.Profile.Robots[0].Name != "hare" {
		t.Errorf("%v, %+v", err, m)
	}
}

func TestOnlyASoundHandOverOfThisRobotIsTaken(t *testing.T) {
	sound, short := handOverOf(20), handOverOf(20)
	short.Samples = short.Samples[1:]
	for want, parcel := range map[string][]byte{
		"cannot be read":           PackHandOver(42, "hare", sound)[:200],
		"another mission":          PackHandOver(43, "hare", sound),
		"another mission or robot": PackHandOver(42, "swift", sound),
		"does not add up":          PackHandOver(42, "hare", short),
	} {
		console, agent := transfer.Direct()
		link := launched(t, console)
		agent.Offer(HandOverSlot, parcel)
		for range 2 { // it is asked for again
			if notices := link.Poll(1).Notices; link.TakeHandOver() != nil || !strings.Contains(strings.Join(notices, ""), want) {
				t.Errorf("%s: %q", want, notices)
			}
		}
		agent.Offer(HandOverSlot, PackHandOver(42, "hare", sound))
		if link.Poll(2); !reflect.DeepEqual(link.TakeHandOver(), &sound) {
			t.Errorf("%s: the sound one that followed was not taken whole", want)
		}
	}
}

// BenchmarkHandOver reports the link's own seconds for 500 samples at 57600 baud and 20% loss.
func BenchmarkHandOver(b *testing.B) {
	sensor, _ := mavlink.ParseSensor(profiles.DefaultSensor)
	parcel := PackHandOver(42, "hare", handOverOf(500))
	var totalS, worstS float64
	for seed := uint64(0); b.Loop(); seed++ {
		robot := sim.New(sim.Config{
			Firmware: sim.ArduPilot, Type: mavlink.TypeRover, SysID: 1, Sensor: sensor, Seed: seed,
			Radio: sim.Radio{LossPct: 20, Baud: 57600, LatencyS: 0.1}, Field: func(geo.Point) (float64, bool) { return 1, true },
		})
		agent, link := transfer.NewOnboard(robot.Companion(), 1), launched(b, transfer.NewStation(robot, 255, 1, nil).Add(1, func(float64, []byte) {}))
		const offeredS = 20
		nowS := 0.0
		for ; link.TakeHandOver() == nil; nowS += mission.RealTickS {
			if agent.Offer(StatusSlot, Status{Beat: uint16(2 * nowS)}.Pack()); nowS >= offeredS {
				agent.Offer(HandOverSlot, parcel)
			}
			agent.Poll(nowS)
			link.Poll(nowS)
		}
		totalS, worstS = totalS+nowS-offeredS, max(worstS, nowS-offeredS)
	}
	b.ReportMetric(totalS/float64(b.N), "link-s")
	b.ReportMetric(worstS, "worst-link-s")
	b.ReportMetric(float64(len(parcel)), "bytes")
}
