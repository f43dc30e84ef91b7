package transfer

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"testing"

	"fieldfuse/core/geo"
	"fieldfuse/robotlink/mavlink"
	"fieldfuse/robotlink/sim"
)

// rig joins a console to an agent through a simulated radio and autopilot.
type rig struct {
	robot   *sim.Robot
	console Line
	agent   *Onboard
	nowS    float64
	health  Health
	damaged int
}

func newRobot(radio sim.Radio, seed uint64) *sim.Robot {
	sensor, _ := mavlink.ParseSensor("NAMED_VALUE_FLOAT.FIELD")
	return sim.New(sim.Config{
		Firmware: sim.ArduPilot, Type: mavlink.TypeRover, SysID: 7, Sensor: sensor, Radio: radio, Seed: seed,
		Field: func(geo.Point) (float64, bool) { return 1, true },
	})
}

func newRig(radio sim.Radio, seed uint64) *rig {
	r := &rig{robot: newRobot(radio, seed)}
	r.agent = NewOnboard(r.robot.Companion(), 1)
	r.restartConsole(1)
	return r
}

func (r *rig) restartConsole(epoch uint32) {
	r.console = NewStation(r.robot, 254, epoch, nil).Add(0, func(float64, []byte) {})
	r.console.Offer(0, []byte("hello"))
}

// run returns the first parcel to reach the console in slot 1 within some time.
func (r *rig) run(seconds float64) []byte {
	for untilS := r.nowS + seconds; r.nowS < untilS; r.nowS += 0.05 {
		r.agent.Poll(r.nowS)
		r.health = r.console.Poll(r.nowS)
		r.damaged += r.health.Damaged
		if parcel, ok := r.console.Take(1); ok {
			return parcel
		}
	}
	return nil
}

func noise(seed uint64, size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(seed)}).Read(data)
	return data
}

func TestParcelsOfAnySizeArriveOnceOverABadRadio(t *testing.T) {
	for seed, size := range []int{1, pieceBytes, pieceBytes + 1, 5000, 2 * spanPieces * pieceBytes} {
		r, data := newRig(sim.Radio{LossPct: 30, LatencyS: 0.2, Baud: 57600}, uint64(seed)), noise(uint64(seed), size)
		r.agent.Offer(1, data)
		if got := r.run(300); !bytes.Equal(got, data) || r.run(20) != nil {
			t.Errorf("%d bytes: got %d, or got them twice", size, len(got))
		}
	}
}

func TestABreakLosesNothingThatHadCome(t *testing.T) {
	r, data := newRig(sim.Radio{Baud: 57600}, 1), noise(1, 40_000)
	r.agent.Offer(1, data)
	r.run(8)
	r.robot.Suffer(sim.Outage, true)
	r.run(60)
	if _, received := r.console.Progress(1); received < 0.5 || received == 1 || !errors.Is(r.health.Fault, ErrUnheard) {
		t.Fatalf("%.2f has come, and the line says %v", received, r.health.Fault)
	}
	r.robot.Suffer(sim.Outage, false)
	if !bytes.Equal(r.run(6), data) {
		t.Error("the rest took as long as the whole would")
	}
}

func TestAParcelComesAgainWhenDamagedRefusedOrForgotten(t *testing.T) {
	r, data := newRig(sim.Radio{LossPct: 10, Baud: 57600}, 2), noise(2, 20_000)
	r.agent.Offer(1, data)
	r.run(4)
	r.console.(*agentLine).in[1].data[0]++
	if got := r.run(60); !bytes.Equal(got, data) || r.damaged != 1 {
		t.Fatalf("got %d bytes after %d damaged parcels", len(got), r.damaged)
	}
	r.run(5)
	if r.console.Refuse(1); !bytes.Equal(r.run(60), data) {
		t.Error("a refused parcel did not come again")
	}
	r.run(5)
	if r.restartConsole(2); !bytes.Equal(r.run(60), data) {
		t.Error("a new console did not get the parcel")
	}
}

func TestTwoAgentsWithOneIDAreNamed(t *testing.T) {
	network := &sim.Network{Robots: []*sim.Robot{newRobot(sim.Radio{}, 1), newRobot(sim.Radio{}, 2)}}
	agents := []*Onboard{NewOnboard(network.Robots[0].Companion(), 1), NewOnboard(network.Robots[1].Companion(), 2)}
	console := NewStation(network, 255, 1, nil).Add(7, func(float64, []byte) {})
	console.Offer(0, []byte("hello"))
	for step := range 40 {
		nowS := float64(step) / 4
		for i, agent := range agents {
			agent.Offer(1, []byte{byte(i), byte(step)})
			agent.Poll(nowS)
		}
		if fault := console.Poll(nowS).Fault; step > 20 && !errors.Is(fault, ErrClash) {
			t.Fatalf("at %g s: %v", nowS, fault)
		}
	}
}

func FuzzPieces(f *testing.F) {
	f.Add([]byte{0, 1, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0, 5, 0, 0, 0, 0, 0, 0, 0, 'a'}, []byte{1, 1, 1, 0, 0, 0, 1, 0})
	f.Fuzz(func(t *testing.T, first, second []byte) {
		p := newPeer(mavlink.Address{}, 1)
		p.Offer(1, make([]byte, 300))
		for i, payload := range [][]byte{first, second} {
			message := &mavlink.Tunnel{PayloadLength: uint8(len(payload))}
			copy(message.Payload[:], payload)
			p.hear(float64(i), message)
			p.speak(float64(i), func(m *mavlink.Tunnel) {
				if m.PayloadLength > 128 {
					t.Fatal("a message overflows")
				}
			})
		}
	})
}
