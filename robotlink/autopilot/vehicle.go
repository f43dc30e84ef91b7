package autopilot

import (
	"math"

	"fieldfuse/core/geo"
	"fieldfuse/robotlink"
	"fieldfuse/robotlink/mavlink"
	"fieldfuse/robotlink/sensing"
)

// staleAfterS is how old a report may be and still describe the present.
const staleAfterS = 3

// Config describes a vehicle.
type Config struct {
	robotlink.Spec
	// SysID is 0 to take the one autopilot that is heard.
	SysID  uint8
	Sensor mavlink.Sensor
	// SensorComponent is 0 to take the sensor from any component.
	SensorComponent uint8
	// Surroundings describes the ground as seen from where the vehicle stands.
	Surroundings func(home geo.Point) Surroundings
	// Log gets every frame to or from the vehicle.
	Log func(nowS float64, frame []byte)
}

// Vehicle is one autopilot. It implements robotlink.Link.
type Vehicle struct {
	config   Config
	bus      *Bus
	address  mavlink.Address
	firmware *firmware
	nowS     float64

	heartbeat                        mavlink.Heartbeat
	firstHeardAt, heardAt, reachedAt float64
	position                         mavlink.GlobalPositionInt
	positionAt                       float64
	status                           mavlink.SysStatus
	gps                              mavlink.GPSRawInt
	target                           geo.Point
	batteryStatusAt                  float64
	identity                         identity
	control                          controlWatch
	sampler                          *sensing.Sampler
	sensors                          sensorList
	texts                            textJoiner
	streams                          streamKeeper
	params                           map[string]int32
	fence                            fenceUpload
	approach                         *robotlink.Approach
	rejoining                        *rejoining
	// swapping is true from a Swap until the next order.
	swapping bool

	// order and setup run beside the streams' task; no two share a command.
	order, setup *task
	telemetry    robotlink.Telemetry
}

// Add puts a vehicle on the bus.
func (b *Bus) Add(config Config) *Vehicle {
	v := &Vehicle{
		config: config, bus: b, address: mavlink.Address{System: config.SysID},
		heardAt: never, positionAt: never, batteryStatusAt: never, identity: identity{clashAt: never},
		sampler: sensing.New(config.Sensing), params: map[string]int32{}, control: newControlWatch(),
		telemetry: robotlink.Telemetry{MeterWh: robotlink.Unknown, BatteryPct: robotlink.Unknown},
	}
	b.vehicles = append(b.vehicles, v)
	return v
}

// Poll implements robotlink.Link.
func (v *Vehicle) Poll(nowS float64) robotlink.Telemetry {
	v.nowS = nowS
	v.bus.poll(nowS)
	if v.swapping && v.order == nil {
		v.control.letGo()
	}
	v.judgeControl()
	if v.reachable() {
		v.reachedAt = min(nowS, v.heardAt)
		v.keepStreams()
		v.runSetup()
	}
	v.runOrder()

	t := v.telemetry
	v.telemetry.Forget()
	t.Readings, t.Lowest = v.sampler.Drain()
	t.SilenceS, t.LossPct, t.Armed, t.Trouble = nowS-v.heardAt, v.identity.lossPct(), v.armed(), v.trouble()
	t.FixAgeS, t.UptimeS = nowS-v.positionAt, v.identity.uptimeS(nowS)
	t.Control, t.Why = v.control.holder, v.control.why
	if v.inPreflight() {
		t.Checks = v.checks()
	}
	return t
}

// Send implements robotlink.Link.
func (v *Vehicle) Send(nowS float64, order robotlink.Order) {
	v.nowS, v.telemetry.OrderID, v.order, v.approach = nowS, order.ID, nil, nil
	if v.sampler.StopDwell(); v.rejoining != nil {
		v.rejoining.order = &order
		return
	}
	if v.swapping = order.Action == robotlink.Swap; v.swapping {
		v.swap(order)
		return
	}
	if why := v.engaged(); why != "" && !v.control.commanding && v.control.holder == robotlink.Ours {
		v.telemetry.Outcome = robotlink.Outcome{OrderID: order.ID, Problem: "left alone, since " + why}
		return
	}
	if order.Action == robotlink.Launch && v.control.holder != robotlink.Failsafe {
		v.control.take(v.heartbeat.CustomMode)
	}
	if v.control.commanding {
		v.order = &task{steps: v.stepsFor(order), urgent: order.Urgent}
		v.runOrder()
	} else if v.control.holder == robotlink.Ours {
		v.telemetry.Outcome = robotlink.Outcome{OrderID: order.ID} // it was never launched, so there is nothing to stop
	}
}

func (v *Vehicle) runOrder() {
	// Without a recent heartbeat we cannot know the mode, and a command could pull the vehicle from
	// a pilot or out of a failsafe. The order waits.
	if v.order == nil || !v.reachable() {
		return
	}
	if ended, problem := v.order.run(v); ended {
		v.order, v.approach, v.telemetry.Outcome = nil, nil, robotlink.Outcome{OrderID: v.telemetry.OrderID, Problem: problem}
	}
}

func (v *Vehicle) fresh(atS float64) bool { return v.nowS-atS <= staleAfterS }

// reachable is true while commands may be sent.
func (v *Vehicle) reachable() bool {
	return v.fresh(v.heardAt) && v.firmware != nil && v.identity.problem(v.nowS) == ""
}

// unheardFor is true for a vehicle under our command that has been silent, or not itself, for some time.
func (v *Vehicle) unheardFor(nowS, seconds float64) bool {
	return v.telemetry.OrderID > 0 && nowS-v.reachedAt > seconds
}

func (v *Vehicle) trouble() string {
	switch {
	case v.nowS-v.heardAt > robotlink.SilentAfterS:
		return v.bus.whySilent(v.nowS, v.address.System)
	case v.identity.problem(v.nowS) != "":
		return v.identity.problem(v.nowS)
	case v.heardAt-v.positionAt > robotlink.SilentAfterS && v.gps.FixType >= mavlink.Fix3D:
		return "it is heard, but has sent no position yet"
	case v.heardAt-v.positionAt > robotlink.SilentAfterS:
		return "no GPS fix"
	}
	return ""
}

func (v *Vehicle) speedMps() float64 {
	return math.Hypot(float64(v.position.Vx), float64(v.position.Vy)) / 100
}

func (v *Vehicle) heightM() float64 { return float64(v.position.RelativeAlt) / 1000 }
func (v *Vehicle) armed() bool      { return v.heartbeat.BaseMode&mavlink.ModeFlagArmed != 0 }
func (v *Vehicle) flies() bool      { return mavlink.Flies(v.heartbeat.Type) }
func (v *Vehicle) isPX4() bool      { return v.firmware == &px4 }
