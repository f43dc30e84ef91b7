package mavlink

import (
	"encoding/hex"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

func messagesIn(chunks ...[]byte) (messages []Message) {
	var parser Parser
	for _, chunk := range chunks {
		for frame := range parser.Feed(chunk) {
			messages = append(messages, frame.Message)
		}
	}
	return messages
}

func TestKnownHeartbeat(t *testing.T) {
	sender := Sender{From: Address{255, 190}}
	got := hex.EncodeToString(sender.Append(nil, &Heartbeat{Type: TypeGCS, Autopilot: AutopilotNone, SystemStatus: StateActive, MavlinkVersion: 3}))
	if want := "fd09000000ffbe0000000000000006080004033d48"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestFramesSurviveNoiseAndAnySplit(t *testing.T) {
	for seed := range uint64(50) {
		random, sender := rand.New(rand.NewPCG(seed, 0)), Sender{From: Address{1, 1}}
		var stream []byte
		var want []Message
		for range 40 {
			message := &GlobalPositionInt{Lat: random.Int32(), Lon: 0xFDFEFD, Vx: int16(random.IntN(2))}
			frame := sender.Append(nil, message)
			switch random.IntN(4) {
			case 0:
				stream = append(stream, frame[:random.IntN(len(frame)-2)]...)
			case 1:
				stream = append(stream, startV1, byte(random.Uint32()), startV2, byte(random.Uint32()))
			}
			stream, want = append(stream, frame...), append(want, message)
		}
		stream = append(stream, make([]byte, 300)...)
		got := messagesIn(slices.Collect(slices.Chunk(stream, 1+random.IntN(60)))...)
		if got = slices.DeleteFunc(got, func(m Message) bool { return m == nil }); !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d: got %d messages, want %d", seed, len(got), len(want))
		}
	}
}

func TestVersion1SignedAndUnknownFrames(t *testing.T) {
	seal := func(frame ...byte) []byte {
		crc := checksum(frame[1:], 143)
		return append(frame, byte(crc), byte(crc>>8))
	}
	version1 := seal(startV1, 3, 0, 1, 1, 77, 22, 0, 4)
	signed := append(seal(startV2, 3, flagSigned, 0, 1, 1, 1, 77, 0, 0, 22, 0, 4), slices.Repeat([]byte{startV1}, signatureBytes)...)
	unknown := []byte{startV2, 1, 0, 0, 2, 1, 1, 0xEE, 0xEE, 0, 9, 1, 2}
	incompatible := seal(startV2, 3, 2, 0, 1, 1, 1, 77, 0, 0, 22, 0, 4)
	ack := &CommandAck{Command: CmdTakeoff, Result: Failed}
	if got := messagesIn(version1, incompatible, signed, unknown, version1); !reflect.DeepEqual(got, []Message{ack, ack, nil, ack}) {
		t.Errorf("got %v", got)
	}
}

func TestSensors(t *testing.T) {
	for _, name := range []string{"WATER_DEPTH.distance", "NAMED_VALUE_FLOAT.TENLETTERS", "GLOBAL_POSITION_INT.relative_alt"} {
		sensor, err := ParseSensor(name)
		if err != nil {
			t.Fatal(err)
		}
		if value, ok := sensor.Read(sensor.Message(12, 0)); !ok || value.Value != 12 || sensor.String() != name {
			t.Errorf("%s: %s read %v", name, sensor, value)
		}
		if _, ok := sensor.Read(&NamedValueFloat{}); ok {
			t.Errorf("%s reads another's message", name)
		}
	}
	for _, name := range []string{"", "WATER_DEPTH", "WATER_DEPTH.depth", "SONAR.distance", "NAMED_VALUE_FLOAT.ELEVENCHARS"} {
		if _, err := ParseSensor(name); err == nil {
			t.Errorf("%q was accepted", name)
		}
	}
}

func FuzzParser(f *testing.F) {
	f.Add(new(Sender).Append([]byte{startV1, 3}, &BatteryStatus{Voltages: [10]uint16{1}}), 3)
	f.Fuzz(func(t *testing.T, data []byte, cut int) {
		cut = min(max(cut, 0), len(data))
		whole, split := messagesIn(data), messagesIn(data[:cut], data[cut:])
		if len(whole) != len(split) && len(data) < maxGapBytes {
			t.Errorf("%d frames whole, but %d when split at %d", len(whole), len(split), cut)
		}
	})
}
