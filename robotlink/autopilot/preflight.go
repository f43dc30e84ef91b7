package autopilot

import (
	"fmt"
	"slices"
	"strings"

	"fieldfuse/robotlink"
	"fieldfuse/robotlink/mavlink"
)

// listenS is how long a vehicle is heard before its id is taken to be its own.
const listenS = 2

func (v *Vehicle) checks() []robotlink.Check {
	const name = "heartbeat"
	vehicle, mode := Describe(v.heartbeat)
	switch {
	case !v.fresh(v.heardAt):
		return []robotlink.Check{robotlink.NewCheck(name, robotlink.Waiting, "%s", v.bus.whySilent(v.nowS, v.address.System))}
	case v.firmware == nil:
		return []robotlink.Check{robotlink.NewCheck(name, robotlink.Failed, "a vehicle of %s is not an ArduPilot or PX4 boat, rover or copter", vehicle)}
	case v.flies() != (v.config.AltitudeM > 0):
		return []robotlink.Check{robotlink.NewCheck(name, robotlink.Failed, "this is another kind of robot (%s); mend kind, link or sysid", vehicle)}
	}
	if why := v.engaged(); why != "" {
		return []robotlink.Check{robotlink.NewCheck(name, robotlink.Waiting, "%s in %s, and %s", vehicle, mode, why)}
	}
	checks := []robotlink.Check{
		robotlink.NewCheck(name, robotlink.Passed, "%s in %s", vehicle, mode),
		v.checkID(), v.checkGPS(), v.sampler.Check(v.nowS, v.config.Sensor.String(), v.sensors), v.checkFailsafe(),
	}
	if v.telemetry.Fixed {
		checks = append(checks, v.checkOwnReturn())
	}
	if v.status.OnboardControlSensorsPresent&mavlink.SensorPrearm != 0 {
		checks = append(checks, v.checkPrearm())
	}
	return checks
}

// checkPrearm is the autopilot's own word. It has a position well before it trusts it enough to arm.
func (v *Vehicle) checkPrearm() robotlink.Check {
	const name = "pre-arm"
	s := &v.status
	if !v.armed() && s.OnboardControlSensorsEnabled&^s.OnboardControlSensorsHealth&mavlink.SensorPrearm != 0 {
		return robotlink.Settling(name, "the autopilot's own checks do not pass yet. %s", v.texts.prearm)
	}
	return robotlink.NewCheck(name, robotlink.Passed, "the autopilot is ready to arm")
}

func (v *Vehicle) checkID() robotlink.Check {
	const name = "unique id"
	switch problem := v.identity.problem(v.nowS); {
	case problem != "":
		return robotlink.NewCheck(name, robotlink.Failed, "%s", problem)
	case v.config.SysID == 0 && len(v.bus.autopilots) > 1:
		return robotlink.NewCheck(name, robotlink.Failed, "robots %v are on this link; say which this is with sysid", v.bus.heard())
	case v.nowS-v.firstHeardAt < listenS:
		return robotlink.NewCheck(name, robotlink.Waiting, "listening")
	}
	return robotlink.NewCheck(name, robotlink.Passed, "sysid %d", v.address.System)
}

func (v *Vehicle) checkGPS() robotlink.Check {
	const name = "GPS"
	switch {
	case !v.streams.asked:
		return robotlink.Settling(name, "asking for telemetry")
	case !v.fresh(v.positionAt):
		return robotlink.Settling(name, "no GPS fix yet")
	}
	return robotlink.NewCheck(name, robotlink.Passed, "3D fix, %d satellites", v.gps.SatellitesVisible)
}

// requirements adds our id to the firmware's own. ArduPilot counts heartbeats from one id only.
func (v *Vehicle) requirements() []requirement {
	if v.isPX4() {
		return v.firmware.failsafe
	}
	id := int32(v.bus.sender.From.System)
	return append(slices.Clip(v.firmware.failsafe),
		requirement{[]string{"SYSID_MYGCS", "MAV_GCS_SYSID"}, fmt.Sprintf("it does not listen to our id, %d", id), []int32{id}, id, id})
}

// fenceParams turn on ArduPilot's polygon fence alone. By default it would add a circle round home.
var fenceParams = []struct {
	name  string
	value int32
}{{"FENCE_TYPE", 4}, {"FENCE_ENABLE", 1}}

func (v *Vehicle) wantsParam(name string) bool {
	return v.firmware != nil && (strings.HasPrefix(name, "FENCE_") ||
		slices.ContainsFunc(v.requirements(), func(r requirement) bool { return slices.Contains(r.names, name) }))
}

// param returns a requirement's parameter under whichever name the vehicle knows.
func (v *Vehicle) param(r requirement) (name string, value int32, known bool) {
	for _, name := range r.names {
		if value, known := v.params[name]; known {
			return name, value, true
		}
	}
	return r.names[0], 0, false
}

func (v *Vehicle) checkFailsafe() robotlink.Check {
	const name = "failsafe"
	var right, wrong []string
	for _, r := range v.requirements() {
		switch param, value, known := v.param(r); {
		case !known:
			return robotlink.NewCheck(name, robotlink.Waiting, "no answer yet about %s", param)
		case slices.Contains(r.allowed, value):
			right = append(right, fmt.Sprintf("%s %d", param, value))
		default:
			wrong = append(wrong, fmt.Sprintf("%s is %d, so %s, and should be %d", param, value, r.fault, v.valueToSet(r)))
		}
	}
	switch {
	case wrong != nil && v.setup != nil:
		return robotlink.NewCheck(name, robotlink.Waiting, "setting it")
	case wrong != nil:
		return robotlink.Check{Name: name, Verdict: robotlink.Failed, Text: "on link loss: " + strings.Join(wrong, "; "), Offer: robotlink.SetFailsafe}
	case v.fresh(v.bus.rivalAt):
		return robotlink.NewCheck(name, robotlink.Advised,
			"another ground station also has id %d, and its heartbeat would hide the loss of ours; change its id or station.sysid", v.bus.sender.From.System)
	}
	return robotlink.NewCheck(name, robotlink.Passed, "%s", strings.Join(right, ", "))
}

func (v *Vehicle) valueToSet(r requirement) int32 {
	if v.telemetry.Fixed && !v.config.Surroundings(v.telemetry.At).ReturnMayCross {
		return r.straight
	}
	return r.careful
}

// Remedy implements robotlink.Link.
func (v *Vehicle) Remedy(nowS float64, remedy robotlink.Remedy) {
	if v.nowS = nowS; v.firmware == nil {
		return
	}
	if v.setup == nil {
		v.setup = &task{}
	}
	if remedy == robotlink.UploadFence {
		v.setup.steps = append(v.setup.steps, v.uploadFence()...)
		return
	}
	for _, r := range v.requirements() {
		if name, value, known := v.param(r); known && !slices.Contains(r.allowed, value) {
			v.setup.steps = append(v.setup.steps, v.setParam(name, v.valueToSet(r)))
		}
	}
}

// runSetup reads the parameters that preflight lacks, or makes the changes that the operator asked for.
func (v *Vehicle) runSetup() {
	if v.setup == nil && v.inPreflight() {
		for _, r := range v.requirements() {
			if _, _, known := v.param(r); !known {
				v.setup = &task{steps: []step{v.readParam(r)}}
			}
		}
	}
	if v.setup == nil {
		return
	}
	if ended, problem := v.setup.run(v); ended {
		if v.setup, v.fence.uploading = nil, false; problem != "" {
			v.fence.problem, v.telemetry.Notices = problem, append(v.telemetry.Notices, problem)
		}
	}
}

// readParam tries each name in turn, since one that the firmware lacks gets no answer.
func (v *Vehicle) readParam(r requirement) step {
	return step{
		optional: true,
		send: func(try int) mavlink.Message {
			return &mavlink.ParamRequestRead{
				ParamIndex: -1, TargetSystem: v.address.System, TargetComponent: v.address.Component, ParamID: mavlink.ParamName(r.names[try%len(r.names)]),
			}
		},
		done: func(float64) bool {
			_, _, known := v.param(r)
			return known
		},
	}
}

func (v *Vehicle) setParam(name string, value int32) step {
	return step{
		what: "setting " + name,
		send: func(int) mavlink.Message {
			set := &mavlink.ParamSet{
				ParamValue: mavlink.ParamField(v.heartbeat.Autopilot, value), ParamType: mavlink.ParamTypeFloat,
				TargetSystem: v.address.System, TargetComponent: v.address.Component, ParamID: mavlink.ParamName(name),
			}
			if v.isPX4() {
				set.ParamType = mavlink.ParamTypeInt32
			}
			return set
		},
		done: func(float64) bool {
			echoed, known := v.params[name]
			return known && echoed == value
		},
	}
}
