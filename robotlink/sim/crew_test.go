package sim

import (
	"testing"

	"fieldfuse/core/geo"
	"fieldfuse/robotlink"
	"fieldfuse/robotlink/mavlink"
)

func TestACrewSwapsABatteryOnBytesAlone(t *testing.T) {
	for _, crew := range []bool{true, false} {
		sensor, _ := mavlink.ParseSensor("NAMED_VALUE_FLOAT.FIELD")
		robot := New(Config{
			Spec: robotlink.Spec{NearM: 4, Sensing: robotlink.Sensing{Scale: 1}}, Firmware: ArduPilot, Type: mavlink.TypeRover, SysID: 1, Sensor: sensor,
			PowerW: 360, BatteryWh: 10, SwapS: 20, Crew: crew, Field: func(geo.Point) (float64, bool) { return 1, true },
		})
		var sender mavlink.Sender
		var parser mavlink.Parser
		levels, restarts, clockMs := map[float64]int8{}, 0, uint32(0)
		for nowS := 1.0; nowS <= 200; nowS++ {
			if arm, due := map[float64]float32{30: 1, 80: 0}[nowS]; due {
				robot.Send(nowS, sender.Append(nil, &mavlink.CommandLong{Command: mavlink.CmdArmDisarm, Param1: arm}), false)
			}
			for frame := range parser.Feed(robot.Receive(nowS)) {
				switch m := frame.Message.(type) {
				case *mavlink.BatteryStatus:
					levels[nowS] = m.BatteryRemaining
				case *mavlink.GlobalPositionInt:
					if m.TimeBootMs < clockMs {
						restarts++
					}
					clockMs = m.TimeBootMs
				}
			}
		}
		if _, heard := levels[95]; levels[85] > 50 || heard == crew || (levels[105] == 100) != crew || restarts > 1 || (restarts == 1) != crew {
			t.Errorf("with crew %v: %d restarts, and levels %v", crew, restarts, levels)
		}
	}
}
