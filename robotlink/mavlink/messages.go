package mavlink

// Each message is declared once: a struct with its fields in wire order, extensions last, and a
// line here with its id and CRC_EXTRA. Field names are the XML's, in Go's style.
var definitions = index(
	define[Heartbeat]("HEARTBEAT", 0, 50),
	define[GPSRawInt]("GPS_RAW_INT", 24, 24),
	define[GlobalPositionInt]("GLOBAL_POSITION_INT", 33, 104),
	define[CommandInt]("COMMAND_INT", 75, 158),
	define[CommandLong]("COMMAND_LONG", 76, 152),
	define[CommandAck]("COMMAND_ACK", 77, 143),
	define[BatteryStatus]("BATTERY_STATUS", 147, 154),
	define[NamedValueFloat]("NAMED_VALUE_FLOAT", 251, 170),
	define[StatusText]("STATUSTEXT", 253, 83),
	define[WaterDepth]("WATER_DEPTH", 11038, 47),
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

// NamedValueFloat carries any custom reading.
type NamedValueFloat struct {
	TimeBootMs uint32
	Value      float32
	Name       [10]byte
}

// StatusText is a line for the operator, or a chunk of one.
type StatusText struct {
	Severity uint8
	Text     [50]byte
	ID       uint16
	ChunkSeq uint8
}

// WaterDepth is a boat's sounding, in metres (ArduPilot's dialect).
type WaterDepth struct {
	TimeBootMs                                   uint32
	Lat, Lng                                     int32
	Alt, Roll, Pitch, Yaw, Distance, Temperature float32
	ID, Healthy                                  uint8
}
