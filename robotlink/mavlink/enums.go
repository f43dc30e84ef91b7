package mavlink

import (
	"bytes"
	"fmt"
	"math"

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

	ModeFlagCustom = 1
	ModeFlagArmed  = 128

	StateStandby = 3
	StateActive  = 4

	ProtocolVersion = 3
)

// Other constants of the protocol.
const (
	FrameGlobal         = 0
	FrameGlobalRelative = 3
	Fix3D               = 3
	SeverityCritical    = 2
	SeverityWarning     = 4
	ComponentAutopilot  = 1
	// WhPerEnergyUnit converts BatteryStatus.EnergyConsumed.
	WhPerEnergyUnit = 100.0 / 3600
)

// ArduPilot's modes, from Rover/mode.h and ArduCopter/mode.h.
const (
	RoverManual = 0
	RoverHold   = 4
	RoverLoiter = 5
	RoverRTL    = 11
	RoverGuided = 15

	CopterStabilize = 0
	CopterGuided    = 4
	CopterRTL       = 6
	CopterLand      = 9
	CopterBrake     = 17
)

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
