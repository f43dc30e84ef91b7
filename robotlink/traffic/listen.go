package traffic

import (
	"context"
	"errors"
	"time"

	"fieldfuse/robotlink/mavlink"
	"fieldfuse/robotlink/plain"
	"fieldfuse/robotlink/port"
)

// Listen takes a census of a port until the context ends. It asks each autopilot once for its
// position and sensors, since a copter sends none unasked, and changes nothing. It sends no
// heartbeat, because one would set a link-loss failsafe going that fired when it stopped.
func Listen(ctx context.Context, p port.Port) (Report, error) {
	var census Census
	var frames mavlink.Parser
	var lines plain.Parser
	// An id of its own keeps the answers from being taken for another ground station's.
	sender, asked := mavlink.Sender{From: mavlink.Address{System: 253, Component: 190}}, map[mavlink.Address]bool{}
	ticker, started, received := time.NewTicker(20*time.Millisecond), time.Now(), 0
	defer ticker.Stop()
	for ctx.Err() == nil {
		<-ticker.C
		nowS := time.Since(started).Seconds()
		data := p.Receive(nowS)
		received += len(data)
		for line := range lines.Feed(data) {
			census.AddLine(nowS, line)
		}
		for frame := range frames.Feed(data) {
			census.Add(nowS, frame)
			if beat, ok := frame.Message.(*mavlink.Heartbeat); !ok || !mavlink.IsAutopilot(beat) || asked[frame.From] {
				continue
			}
			asked[frame.From] = true
			for _, id := range append(mavlink.SensorMessages(), mavlink.IDOf(&mavlink.GlobalPositionInt{})) {
				p.Send(nowS, sender.Append(nil, &mavlink.CommandLong{
					Command: mavlink.CmdRequestMessage, Param1: float32(id), TargetSystem: frame.From.System, TargetComponent: frame.From.Component,
				}), false)
			}
		}
	}
	report := census.Report()
	switch report.DurationS = time.Since(started).Seconds(); {
	case len(report.Messages) > 0:
		return report, nil
	case p.Fault() != nil:
		return report, p.Fault()
	case received > 0:
		return report, errors.New("bytes arrive, but no MAVLink or plain lines; check the baud rate")
	}
	return report, errors.New("nothing arrives; check the robot's power, its radio and the link")
}
