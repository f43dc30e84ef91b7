package autopilot

import (
	"math"

	"fieldfuse/robotlink/mavlink"
)

// keepStreams asks for the messages that we need once the autopilot is heard, and again whenever
// positions stop, as they do after a reboot.
func (v *Vehicle) keepStreams() {
	if v.streams == nil && v.fresh(v.heartbeatAt) && (math.IsInf(v.streamsAskedAt, -1) || !v.fresh(v.positionAt) && !v.fresh(v.streamsAskedAt)) {
		v.streams = &task{steps: []step{
			v.setRate(mavlink.IDOf(&mavlink.GPSRawInt{}), 1),
			v.setRate(mavlink.IDOf(&mavlink.BatteryStatus{}), 1),
			v.setRate(v.config.Sensor.MessageID(), 4),
			v.setRate(mavlink.IDOf(&mavlink.GlobalPositionInt{}), 4),
		}}
	}
	if v.streams != nil {
		if ended, _ := v.streams.run(v); ended {
			v.streams, v.streamsAskedAt = nil, v.nowS
		}
	}
}

func (v *Vehicle) setRate(messageID uint32, hertz float32) step {
	command := mavlink.CommandLong{Command: mavlink.CmdSetMessageInterval, Param1: float32(messageID), Param2: 1e6 / hertz}
	return step{command: v.long(command), optional: true}
}
