package autopilot

import (
	"cmp"
	"fmt"

	"fieldfuse/robotlink/mavlink"
)

// firmware is what differs between autopilots.
type firmware struct {
	name string
	// In guided the vehicle takes go-tos. hold keeps station, and park ends the mission.
	guided, hold, park, ownReturn uint32
	// lostLinkGapS of silence is enough for the link-loss failsafe to have fired: the way up may
	// have failed a little before the way down.
	lostLinkGapS float64
	// failsafeModes are those that a failsafe may choose, short of landing.
	failsafeModes []uint32
	modeNames     map[uint32]string
	// failsafe lists the parameters of the link-loss failsafe.
	failsafe []requirement
}

// requirement is a parameter that must have one of some values.
type requirement struct {
	// names holds its name in each version of the firmware.
	names []string
	// fault says what another value means.
	fault   string
	allowed []int32
	// straight is the value to set where a straight way home is clear, and careful where it may not be.
	straight, careful int32
}

var roverModes = map[uint32]string{0: "MANUAL", 1: "ACRO", 3: "STEERING", 4: "HOLD", 5: "LOITER", 10: "AUTO", 11: "RTL", 12: "SMART_RTL", 15: "GUIDED"}

var roverFailsafeOn = requirement{[]string{"FS_GCS_ENABLE"}, "the failsafe is off", []int32{1, 2}, 1, 1}

// FS_ACTION is 1 to return, 2 to hold, and 3 or 4 to retrace the way out.
var (
	arduRover = firmware{
		name: "ArduPilot rover", lostLinkGapS: 3, guided: mavlink.RoverGuided, hold: mavlink.RoverHold, park: mavlink.RoverHold, ownReturn: mavlink.RoverRTL,
		failsafeModes: []uint32{mavlink.RoverHold, mavlink.RoverRTL, mavlink.RoverSmartRTL}, modeNames: roverModes,
		failsafe: []requirement{roverFailsafeOn, {[]string{"FS_ACTION"}, "it would not stop or return", []int32{1, 2, 3, 4}, 1, 2}},
	}
	// A boat in HOLD drifts, so it holds and waits at home in LOITER.
	arduBoat = firmware{
		name: "ArduPilot boat", lostLinkGapS: 3, guided: mavlink.RoverGuided, hold: mavlink.RoverLoiter, park: mavlink.RoverLoiter, ownReturn: mavlink.RoverRTL,
		failsafeModes: arduRover.failsafeModes, modeNames: roverModes,
		failsafe: []requirement{roverFailsafeOn, {[]string{"FS_ACTION"}, "it would drift", []int32{1, 3, 4}, 1, 3}},
	}
	// A copter's LOITER follows the throttle stick, so it holds in BRAKE.
	arduCopter = firmware{
		name: "ArduPilot copter", lostLinkGapS: 3, guided: mavlink.CopterGuided, hold: mavlink.CopterBrake, park: mavlink.CopterLand, ownReturn: mavlink.CopterRTL,
		failsafeModes: []uint32{mavlink.CopterRTL, mavlink.CopterSmartRTL, mavlink.CopterAutoRTL, mavlink.CopterBrake},
		modeNames: map[uint32]string{
			0: "STABILIZE", 1: "ACRO", 2: "ALT_HOLD", 3: "AUTO", 4: "GUIDED", 5: "LOITER", 6: "RTL", 9: "LAND", 16: "POSHOLD", 17: "BRAKE", 21: "SMART_RTL", 27: "AUTO_RTL",
		},
		failsafe: []requirement{{[]string{"FS_GCS_ENABLE"}, "the failsafe is off", []int32{1, 2, 3, 4, 5, 6, 7}, 1, 3}},
	}
	// PX4 takes go-tos in its hold mode, and counts the heartbeat of any ground station.
	px4 = firmware{
		name: "PX4", lostLinkGapS: 8, guided: mavlink.PX4Hold, hold: mavlink.PX4Hold, park: mavlink.PX4Land, ownReturn: mavlink.PX4Return,
		failsafeModes: []uint32{mavlink.PX4Hold, mavlink.PX4Return},
		modeNames: map[uint32]string{
			1 << 16: "MANUAL", 2 << 16: "ALTITUDE", mavlink.PX4Position: "POSITION", mavlink.PX4Takeoff: "TAKEOFF",
			mavlink.PX4Hold: "HOLD", 4<<16 | 4<<24: "MISSION", mavlink.PX4Return: "RETURN", mavlink.PX4Land: "LAND",
		},
		failsafe: []requirement{
			{[]string{"NAV_DLL_ACT"}, "it would not hold, return or land", []int32{1, 2, 3}, 2, 2},
			{[]string{"GF_ACTION"}, "it would stop its motors at a fence", []int32{0, 1, 2, 3, 5}, 2, 2},
		},
	}
)

// firmwareOf returns nil for a vehicle that we cannot drive, such as a plane or a submarine.
func firmwareOf(beat mavlink.Heartbeat) *firmware {
	flies := mavlink.Flies(beat.Type)
	switch {
	case !flies && beat.Type != mavlink.TypeRover && beat.Type != mavlink.TypeBoat:
	case beat.Autopilot == mavlink.AutopilotPX4:
		return &px4
	case beat.Autopilot != mavlink.AutopilotArduPilot:
	case flies:
		return &arduCopter
	case beat.Type == mavlink.TypeBoat:
		return &arduBoat
	default:
		return &arduRover
	}
	return nil
}

func (f *firmware) modeName(mode uint32) string {
	return cmp.Or(f.modeNames[mode], fmt.Sprint("mode ", mode))
}

// Describe names the vehicle that sends a heartbeat, and its mode.
func Describe(beat mavlink.Heartbeat) (vehicle, mode string) {
	f := firmwareOf(beat)
	if f == nil {
		f = &firmware{name: fmt.Sprintf("type %d with autopilot %d", beat.Type, beat.Autopilot)}
	}
	return f.name, f.modeName(beat.CustomMode)
}
