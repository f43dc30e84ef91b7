package autopilot

import (
	"fmt"

	"fieldfuse/core/geo"
	"fieldfuse/robotlink"
	"fieldfuse/robotlink/mavlink"
)

// MaxFencePoints is what the smallest ArduPilot boards can store.
const MaxFencePoints = 70

// Surroundings is what preflight must know about the ground.
type Surroundings struct {
	// ReturnMayCross is true if, from somewhere, a straight line home crosses a zone or leaves the area.
	ReturnMayCross bool
	// Inside and Outside are the fence. Inside is nil if it would have too many points.
	Inside  geo.Ring
	Outside []geo.Ring
}

// fenceUpload follows the mission protocol: we announce a count, and the vehicle asks for each item.
type fenceUpload struct {
	items           []mavlink.MissionItemInt
	uploading, done bool
	// requested is the highest item asked for, plus one, and requestedAt is when one last was.
	requested   int
	requestedAt float64
	accepted    bool
	problem     string
}

func (f *fenceUpload) acknowledge(result uint8) {
	const outOfSequence = 13 // only a repeat of an item that it already has
	switch {
	case !f.uploading || result == outOfSequence:
	case result != 0:
		f.problem = fmt.Sprintf("the fence was refused (MAV_MISSION_RESULT %d)", result)
	default:
		f.accepted = f.requested == len(f.items)
	}
}

func (v *Vehicle) sendFenceItem(request mavlink.MissionRequest) {
	if f := &v.fence; f.uploading && v.isForUs(request.TargetSystem) && request.MissionType == mavlink.MissionTypeFence && int(request.Seq) < len(f.items) {
		f.requested, f.requestedAt = max(f.requested, int(request.Seq)+1), v.nowS
		v.bus.send(v.nowS, &f.items[request.Seq], false, v)
	}
}

func (v *Vehicle) uploadFence() []step {
	around := v.config.Surroundings(v.telemetry.At)
	v.fence = fenceUpload{uploading: true}
	f := &v.fence
	add := func(command mavlink.Command, ring geo.Ring) {
		for _, corner := range ring {
			item := mavlink.MissionItemInt{
				Param1: float32(len(ring)), Seq: uint16(len(f.items)), Command: command, Frame: mavlink.FrameGlobal,
				TargetSystem: v.address.System, TargetComponent: v.address.Component, MissionType: mavlink.MissionTypeFence,
			}
			item.X, item.Y = mavlink.DegreesE7(v.config.Frame.Unproject(corner))
			f.items = append(f.items, item)
		}
	}
	add(mavlink.CmdFenceInclusion, around.Inside)
	for _, ring := range around.Outside {
		add(mavlink.CmdFenceExclusion, ring)
	}
	steps := []step{{failed: func() string { return f.problem }, done: v.offerFence()}}
	if !v.isPX4() {
		for _, param := range fenceParams {
			delete(v.params, param.name)
			steps = append(steps, v.setParam(param.name, param.value))
		}
	}
	// ArduCopter flies through a fence that it has had for less than a few seconds.
	return append(steps, step{done: func(sinceS float64) bool {
		f.done = v.nowS-sinceS > 3
		return f.done
	}})
}

// offerFence announces the count, and starts over if the vehicle falls silent, as it does when its
// last acknowledgement is lost.
func (v *Vehicle) offerFence() func(float64) bool {
	const maxOffers, silenceS = 10, 3
	f, offers := &v.fence, 0
	return func(float64) bool {
		switch {
		case f.accepted, offers > 0 && v.nowS-f.requestedAt < silenceS:
		case offers == maxOffers:
			f.problem = "the fence upload got no answer"
		default:
			offers, f.requested, f.requestedAt = offers+1, 0, v.nowS
			v.bus.send(v.nowS, &mavlink.MissionCount{
				Count: uint16(len(f.items)), TargetSystem: v.address.System, TargetComponent: v.address.Component, MissionType: mavlink.MissionTypeFence,
			}, false, v)
		}
		return f.accepted
	}
}

func (v *Vehicle) checkOwnReturn() robotlink.Check {
	const name, risk = "own return", "its autopilot's straight way home could cross a zone or leave the area"
	f, around := &v.fence, v.config.Surroundings(v.telemetry.At)
	check := robotlink.NewCheck(name, robotlink.Advised, risk)
	switch {
	case f.uploading:
		return robotlink.Settling(name, "uploading the fence: %d of %d points", f.requested, len(f.items))
	case f.done && v.flies() && around.ReturnMayCross:
		return robotlink.NewCheck(name, robotlink.Advised, "a fence of %d points is uploaded and on, but a returning copter does not stop for it", len(f.items))
	case f.done:
		return robotlink.NewCheck(name, robotlink.Passed, "a fence of %d points is uploaded and on", len(f.items))
	case f.items != nil:
		check = robotlink.NewCheck(name, robotlink.Failed, "%s", f.problem)
	case !around.ReturnMayCross:
		check = robotlink.NewCheck(name, robotlink.Passed, "a straight way home is clear from everywhere")
	case around.Inside == nil:
		check.Text += fmt.Sprintf("; the zones have too many corners for a fence of %d", MaxFencePoints)
	}
	if around.Inside != nil {
		check.Offer = robotlink.UploadFence
	}
	return check
}
