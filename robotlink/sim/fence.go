package sim

import (
	"fieldfuse/core/geo"
	"fieldfuse/robotlink/mavlink"
)

// fence is an autopilot's polygon fence, and its upload.
type fence struct {
	// region is nil without a fence.
	region   *geo.Region
	enabled  bool
	breached bool
	breaches uint16

	uploader mavlink.Address
	count    int
	items    []mavlink.MissionItemInt
	askedAt  float64
}

func (f *fence) forbids(p geo.Point) bool { return f.enabled && !f.region.Contains(p) }

func (a *autopilot) startFence(from mavlink.Address, m *mavlink.MissionCount) {
	if m.MissionType == mavlink.MissionTypeFence && m.Count > 0 {
		a.fence.uploader, a.fence.count, a.fence.items = from, int(m.Count), nil
		a.requestFenceItem()
	}
}

// requestFenceItem asks as ArduPilot does, with the old message, or as PX4 does.
func (a *autopilot) requestFenceItem() {
	f := &a.fence
	request := mavlink.MissionRequest{
		Seq: uint16(len(f.items)), TargetSystem: f.uploader.System, TargetComponent: f.uploader.Component, MissionType: mavlink.MissionTypeFence,
	}
	if f.askedAt = a.nowS; a.isPX4() {
		a.say(new(mavlink.MissionRequestInt(request)))
	} else {
		a.say(&request)
	}
}

func (a *autopilot) addFenceItem(item *mavlink.MissionItemInt) {
	f := &a.fence
	if len(f.items) >= f.count || int(item.Seq) != len(f.items) {
		return
	}
	if f.items = append(f.items, *item); len(f.items) < f.count {
		a.requestFenceItem()
		return
	}
	f.region = &geo.Region{}
	var ring geo.Ring
	for _, item := range f.items {
		if ring = append(ring, a.config.Frame.Project(mavlink.Place(item.X, item.Y))); len(ring) < int(item.Param1) {
			continue
		}
		if shape := geo.NewShape(geo.Polygon{ring}); item.Command == mavlink.CmdFenceInclusion {
			f.region.Inside = append(f.region.Inside, shape)
		} else {
			f.region.Outside = append(f.region.Outside, shape)
		}
		ring = nil
	}
	a.say(&mavlink.MissionAck{TargetSystem: f.uploader.System, TargetComponent: f.uploader.Component, MissionType: mavlink.MissionTypeFence})
}

// watchFence makes the vehicle stop short of the fence, and acts if it is carried across. A
// returning copter does not stop.
func (a *autopilot) watchFence() {
	f := &a.fence
	if len(f.items) < f.count && a.nowS-f.askedAt > 1 {
		a.requestFenceItem()
	}
	if f.enabled = f.region != nil && (a.isPX4() || a.params["FENCE_ENABLE"] == 1); !f.enabled {
		a.blocked = nil
		return
	}
	was := f.breached
	if a.blocked, f.breached = f.forbids, a.armed && f.forbids(a.at); f.breached || a.flies() && a.mode != guided {
		a.blocked = nil
	}
	if f.breached && !was {
		f.breaches++
		if a.isPX4() && a.mode == guided {
			a.failsafe(guided)
		} else if a.mode != returning {
			a.failsafe(returning)
		}
	}
}

// fenceStatus is nil unless a fence is on.
func (a *autopilot) fenceStatus() mavlink.Message {
	if !a.fence.enabled {
		return nil
	}
	status := &mavlink.FenceStatus{BreachCount: a.fence.breaches}
	if a.fence.breached {
		status.BreachStatus = 1
	}
	return status
}
