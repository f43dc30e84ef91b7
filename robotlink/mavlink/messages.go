package mavlink

// Each message is declared once: a struct with its fields in wire order, extensions last, and a
// line here with its id and CRC_EXTRA. Field names are the XML's, in Go's style.
var definitions = index(
	define[Heartbeat]("HEARTBEAT", 0, 50),
	define[SysStatus]("SYS_STATUS", 1, 124),
	define[ParamRequestRead]("PARAM_REQUEST_READ", 20, 214),
	define[ParamValue]("PARAM_VALUE", 22, 220),
	define[ParamSet]("PARAM_SET", 23, 168),
	define[GPSRawInt]("GPS_RAW_INT", 24, 24),
	define[ScaledPressure]("SCALED_PRESSURE", 29, 115),
	define[GlobalPositionInt]("GLOBAL_POSITION_INT", 33, 104),
	define[MissionRequest]("MISSION_REQUEST", 40, 230),
	define[MissionCount]("MISSION_COUNT", 44, 221),
	define[MissionAck]("MISSION_ACK", 47, 153),
	define[MissionRequestInt]("MISSION_REQUEST_INT", 51, 196),
	define[MissionItemInt]("MISSION_ITEM_INT", 73, 38),
	define[CommandInt]("COMMAND_INT", 75, 158),
	define[CommandLong]("COMMAND_LONG", 76, 152),
	define[CommandAck]("COMMAND_ACK", 77, 143),
	define[PositionTargetGlobalInt]("POSITION_TARGET_GLOBAL_INT", 87, 150),
	define[RadioStatus]("RADIO_STATUS", 109, 185),
	define[DistanceSensor]("DISTANCE_SENSOR", 132, 85),
	define[ScaledPressure2]("SCALED_PRESSURE2", 137, 195),
	define[ScaledPressure3]("SCALED_PRESSURE3", 143, 131),
	define[BatteryStatus]("BATTERY_STATUS", 147, 154),
	define[FenceStatus]("FENCE_STATUS", 162, 189),
	define[Rangefinder]("RANGEFINDER", 173, 83),
	define[ExtendedSysState]("EXTENDED_SYS_STATE", 245, 130),
	define[NamedValueFloat]("NAMED_VALUE_FLOAT", 251, 170),
	define[NamedValueInt]("NAMED_VALUE_INT", 252, 44),
	define[StatusText]("STATUSTEXT", 253, 83),
	define[Tunnel]("TUNNEL", 385, 147),
	define[WaterDepth]("WATER_DEPTH", 11038, 47),
	define[HygrometerSensor]("HYGROMETER_SENSOR", 12920, 20),
)

// Heartbeat says that a component is alive, what it is, and its mode.
type Heartbeat struct {
	CustomMode                                              uint32
	Type, Autopilot, BaseMode, SystemStatus, MavlinkVersion uint8
}

// GPSRawInt is the receiver's own report. Only it shows whether there is a fix.
type GPSRawInt struct {
	TimeUsec                   uint64
	Lat, Lon, Alt              int32
	Eph, Epv, Vel, Cog         uint16
	FixType, SatellitesVisible uint8
	AltEllipsoid               int32
	HAcc, VAcc, VelAcc, HdgAcc uint32
	Yaw                        uint16
}

// GlobalPositionInt is the autopilot's estimate, in 1e-7 degrees, millimetres and cm/s.
type GlobalPositionInt struct {
	TimeBootMs                 uint32
	Lat, Lon, Alt, RelativeAlt int32
	Vx, Vy, Vz                 int16
	Hdg                        uint16
}

// CommandInt is a command with an exact position.
type CommandInt struct {
	Param1, Param2, Param3, Param4                              float32
	X, Y                                                        int32
	Z                                                           float32
	Command                                                     Command
	TargetSystem, TargetComponent, Frame, Current, Autocontinue uint8
}

// CommandLong is a command with seven numbers.
type CommandLong struct {
	Param1, Param2, Param3, Param4, Param5, Param6, Param7 float32
	Command                                                Command
	TargetSystem, TargetComponent, Confirmation            uint8
}

// CommandAck answers a command. Accepted does not mean done.
type CommandAck struct {
	Command                       Command
	Result                        Result
	Progress                      uint8
	ResultParam2                  int32
	TargetSystem, TargetComponent uint8
}

// BatteryStatus counts charge in mAh and energy in units of 100 J, or −1 for unknown.
type BatteryStatus struct {
	CurrentConsumed, EnergyConsumed int32
	Temperature                     int16
	Voltages                        [10]uint16
	CurrentBattery                  int16
	ID, BatteryFunction, Type       uint8
	BatteryRemaining                int8
	TimeRemaining                   int32
	ChargeState                     uint8
	VoltagesExt                     [4]uint16
	Mode                            uint8
	FaultBitmask                    uint32
}

// StatusText is a line for the operator, or a chunk of one.
type StatusText struct {
	Severity uint8
	Text     [50]byte
	ID       uint16
	ChunkSeq uint8
}

// SysStatus is read for the pre-arm checks, and for its battery level, which is −1 if unknown.
type SysStatus struct {
	OnboardControlSensorsPresent, OnboardControlSensorsEnabled, OnboardControlSensorsHealth uint32
	Load, VoltageBattery                                                                    uint16
	CurrentBattery                                                                          int16
	DropRateComm, ErrorsComm, ErrorsCount1, ErrorsCount2, ErrorsCount3, ErrorsCount4        uint16
	BatteryRemaining                                                                        int8
}

// PositionTargetGlobalInt echoes where the autopilot is heading.
type PositionTargetGlobalInt struct {
	TimeBootMs                                   uint32
	LatInt, LonInt                               int32
	Alt, Vx, Vy, Vz, Afx, Afy, Afz, Yaw, YawRate float32
	TypeMask                                     uint16
	CoordinateFrame                              uint8
}

// RadioStatus comes from the local radio, not from a robot.
type RadioStatus struct {
	Rxerrors, Fixed                       uint16
	Rssi, Remrssi, Txbuf, Noise, Remnoise uint8
}

// FenceStatus is sent while a fence is enabled.
type FenceStatus struct {
	BreachTime                                 uint32
	BreachCount                                uint16
	BreachStatus, BreachType, BreachMitigation uint8
}

// ExtendedSysState says whether a copter is on the ground, flying or landing.
type ExtendedSysState struct{ VtolState, LandedState uint8 }

// ParamRequestRead asks for a parameter: by name, when its index is −1.
type ParamRequestRead struct {
	ParamIndex                    int16
	TargetSystem, TargetComponent uint8
	ParamID                       [16]byte
}

// ParamValue answers a read or a set, and also comes unasked.
type ParamValue struct {
	ParamValue             float32
	ParamCount, ParamIndex uint16
	ParamID                [16]byte
	ParamType              uint8
}

// ParamSet changes a parameter.
type ParamSet struct {
	ParamValue                    float32
	TargetSystem, TargetComponent uint8
	ParamID                       [16]byte
	ParamType                     uint8
}

// MissionCount starts an upload.
type MissionCount struct {
	Count                                      uint16
	TargetSystem, TargetComponent, MissionType uint8
}

// MissionRequest asks for an item. It is deprecated, and still what ArduPilot sends.
type MissionRequest struct {
	Seq                                        uint16
	TargetSystem, TargetComponent, MissionType uint8
}

// MissionRequestInt asks for an item.
type MissionRequestInt MissionRequest

// MissionItemInt is one item of an upload, such as a fence's corner.
type MissionItemInt struct {
	Param1, Param2, Param3, Param4                                           float32
	X, Y                                                                     int32
	Z                                                                        float32
	Seq                                                                      uint16
	Command                                                                  Command
	TargetSystem, TargetComponent, Frame, Current, Autocontinue, MissionType uint8
}

// MissionAck ends an upload. A Type of 0 is success.
type MissionAck struct{ TargetSystem, TargetComponent, Type, MissionType uint8 }

// Tunnel carries bytes of ours to one component. Autopilots only forward it.
type Tunnel struct {
	PayloadType                                  uint16
	TargetSystem, TargetComponent, PayloadLength uint8
	Payload                                      [128]byte
}
