package autopilot

import (
	"maps"
	"slices"

	"fieldfuse/robotlink/mavlink"
)

// streamKeeper asks for the messages that we need and turns off the rest, to spare the radio. It
// uses SET_MESSAGE_INTERVAL, which a reboot undoes; Rover would save REQUEST_DATA_STREAM for good.
type streamKeeper struct {
	task *task
	// asked is true once the rates have been asked for. That was last begun at askedAt, and any
	// task last ended at idleAt.
	asked           bool
	askedAt, idleAt float64
	// counts holds how often each message has come, and refusals how often it was told to stop.
	counts, refusals map[uint32]int
}

func (k *streamKeeper) count(id uint32) {
	const maxKinds = 256
	if k.counts == nil {
		k.counts, k.refusals = map[uint32]int{}, map[uint32]int{}
	}
	if k.counts[id] > 0 || len(k.counts) < maxKinds {
		k.counts[id]++
	}
}

// answers are sent when something happens, not in streams. 111 is TIMESYNC.
var answers = []uint32{
	mavlink.IDOf(&mavlink.CommandAck{}), mavlink.IDOf(&mavlink.ParamValue{}), mavlink.IDOf(&mavlink.StatusText{}),
	mavlink.IDOf(&mavlink.MissionRequest{}), mavlink.IDOf(&mavlink.MissionRequestInt{}), mavlink.IDOf(&mavlink.MissionAck{}), 111,
}

// rates returns the messages that we need, in hertz.
func (v *Vehicle) rates() map[uint32]float64 {
	rates := map[uint32]float64{
		mavlink.IDOf(&mavlink.Heartbeat{}): 2, mavlink.IDOf(&mavlink.GlobalPositionInt{}): 4, mavlink.IDOf(&mavlink.GPSRawInt{}): 1,
		mavlink.IDOf(&mavlink.BatteryStatus{}): 1,
	}
	if v.batteryStatusAt == never || v.inPreflight() {
		rates[mavlink.IDOf(&mavlink.SysStatus{})] = 1
	}
	if v.flies() {
		rates[mavlink.IDOf(&mavlink.ExtendedSysState{})] = 1
	}
	if v.isPX4() {
		rates[mavlink.IDOf(&mavlink.PositionTargetGlobalInt{})] = 1
	} else {
		rates[mavlink.IDOf(&mavlink.FenceStatus{})] = 1
	}
	sensorHz := 4.0
	if everyM := v.config.Sensing.EveryM; everyM > 0 {
		sensorHz = min(max(v.config.SpeedMps/everyM, sensorHz), 10)
	}
	rates[v.config.Sensor.MessageID()] = max(rates[v.config.Sensor.MessageID()], sensorHz)
	return rates
}

func (v *Vehicle) keepStreams() {
	k := &v.streams
	_, sensorAt := v.sampler.Latest()
	// Positions stop after a reboot, and an answer meant for one request can end another.
	missing := v.heardAt-min(v.positionAt, sensorAt) > staleAfterS
	switch {
	case k.task != nil:
	case !k.asked || missing && v.nowS-k.askedAt > 3*staleAfterS:
		k.task, k.askedAt = &task{}, v.nowS
		rates := v.rates()
		for _, id := range slices.Sorted(maps.Keys(rates)) {
			k.task.steps = append(k.task.steps, v.setInterval(id, float32(1e6/rates[id])))
		}
	case v.nowS-k.idleAt > 1:
		k.task = &task{steps: v.stopUnwanted()}
	}
	if k.task != nil {
		if ended, _ := k.task.run(v); ended {
			k.task, k.asked, k.idleAt = nil, true, v.nowS
		}
	}
}

func (v *Vehicle) stopUnwanted() (steps []step) {
	const isStream, maxRefusals = 3, 3
	k, wanted := &v.streams, v.rates()
	for _, id := range slices.Sorted(maps.Keys(k.counts)) {
		if wanted[id] == 0 && k.counts[id] >= isStream && k.refusals[id] < maxRefusals && !slices.Contains(answers, id) {
			k.refusals[id]++
			steps = append(steps, v.setInterval(id, -1), step{done: func(float64) bool {
				delete(k.counts, id)
				return true
			}})
		}
	}
	return steps
}

func (v *Vehicle) setInterval(messageID uint32, microseconds float32) step {
	command := mavlink.CommandLong{Command: mavlink.CmdSetMessageInterval, Param1: float32(messageID), Param2: microseconds}
	return step{send: v.long(command), ackEnds: true, tries: 6, optional: true}
}
