package mavlink

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"fieldfuse/core/geo"
)

// Command is a MAV_CMD.
type Command uint16

// The commands in use.
const (
	CmdReturnToLaunch     Command = 20
	CmdTakeoff            Command = 22
	CmdSetMode            Command = 176
	CmdChangeSpeed        Command = 178
	CmdReposition         Command = 192
	CmdArmDisarm          Command = 400
	CmdSetMessageInterval Command = 511
	CmdRequestMessage     Command = 512
	CmdFenceInclusion     Command = 5001
	CmdFenceExclusion     Command = 5002
)

// Result is a MAV_RESULT.
type Result uint8

// The results.
const (
	Accepted Result = iota
	TryLater
	Denied
	Unsupported
	Failed
	InProgress
)

func (r Result) String() string {
	if names := []string{"accepted", "try later", "denied", "unsupported", "failed", "in progress"}; int(r) < len(names) {
		return names[r]
	}
	return fmt.Sprintf("result %d", uint8(r))
}

// Values of Heartbeat's fields.
const (
	TypeQuadrotor = 2
	TypeGCS       = 6
	TypeRover     = 10
	TypeBoat      = 11

	AutopilotArduPilot = 3
	AutopilotNone      = 8
	AutopilotPX4       = 12

	ModeFlagCustom = 1
	ModeFlagArmed  = 128

	StateStandby  = 3
	StateActive   = 4
	StateCritical = 5

	ProtocolVersion = 3
)

// Other constants of the protocol.
const (
	FrameGlobal         = 0
	FrameGlobalRelative = 3
	Fix3D               = 3
	SeverityCritical    = 2
	SeverityInfo        = 6
	SeverityWarning     = 4
	ComponentAutopilot  = 1
	SensorPrearm        = 1 << 28
	MissionTypeFence    = 1
	ParamTypeInt32      = 6
	ParamTypeFloat      = 9
	LandedOnGround      = 1
	LandedInAir         = 2
	LandedLanding       = 4
	ChargeOK            = 1
	ChargeLow           = 2
	ChargeEmergency     = 4
	// WhPerEnergyUnit converts BatteryStatus.EnergyConsumed.
	WhPerEnergyUnit = 100.0 / 3600
)

// ArduPilot's modes, from Rover/mode.h and ArduCopter/mode.h.
const (
	RoverManual   = 0
	RoverHold     = 4
	RoverLoiter   = 5
	RoverRTL      = 11
	RoverSmartRTL = 12
	RoverGuided   = 15

	CopterStabilize = 0
	CopterGuided    = 4
	CopterLoiter    = 5
	CopterRTL       = 6
	CopterLand      = 9
	CopterBrake     = 17
	CopterAutoRTL   = 27
	CopterSmartRTL  = 21
)

// PX4's modes, from px4_custom_mode.h: the main mode in the third byte, and AUTO's sub-mode in the fourth.
const (
	PX4Position = 3 << 16
	PX4Takeoff  = 4<<16 | 2<<24
	PX4Hold     = 4<<16 | 3<<24
	PX4Return   = 4<<16 | 5<<24
	PX4Land     = 4<<16 | 6<<24
)

// Flies reports whether a MAV_TYPE is a multirotor or a helicopter.
func Flies(vehicleType uint8) bool {
	return slices.Contains([]uint8{TypeQuadrotor, 3, 4, 13, 14, 15, 29, 35, 43}, vehicleType)
}

// ParamName returns a parameter's name as its field holds it.
func ParamName(name string) (field [16]byte) {
	copy(field[:], name)
	return field
}

// ParamField returns a whole number as an autopilot wants it in a parameter's float: ArduPilot
// converts it, and PX4 takes its bytes.
func ParamField(autopilot uint8, value int32) float32 {
	if autopilot == AutopilotPX4 {
		return math.Float32frombits(uint32(value))
	}
	return float32(value)
}

// ParamNumber is the inverse of ParamField.
func ParamNumber(autopilot uint8, field float32) int32 {
	if autopilot == AutopilotPX4 {
		return int32(math.Float32bits(field))
	}
	return int32(field)
}

// Text returns the contents of a text field, which has no NUL when it is full.
func Text(field []byte) string {
	text, _, _ := bytes.Cut(field, []byte{0})
	return string(text)
}

// DegreesE7 returns a place in the units of the wire.
func DegreesE7(place geo.LonLat) (lat, lon int32) {
	return int32(math.Round(place.Lat * 1e7)), int32(math.Round(place.Lon * 1e7))
}

// Place is the inverse of DegreesE7.
func Place(lat, lon int32) geo.LonLat {
	return geo.LonLat{Lon: float64(lon) / 1e7, Lat: float64(lat) / 1e7}
}

// Our own components: MAV_COMP_ID_MISSIONPLANNER and MAV_COMP_ID_ONBOARD_COMPUTER.
const (
	ComponentStation = 190
	ComponentAgent   = 191
)

// IsAutopilot tells a vehicle's own heartbeat from that of a ground station, camera or companion.
func IsAutopilot(beat *Heartbeat) bool {
	const gimbal, camera, onboardController = 26, 30, 18
	return beat.Autopilot != AutopilotNone && beat.Type != TypeGCS && beat.Type != gimbal && beat.Type != camera && beat.Type != onboardController
}
