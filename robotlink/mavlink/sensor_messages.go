package mavlink

// NamedValueFloat carries any custom reading.
type NamedValueFloat struct {
	TimeBootMs uint32
	Value      float32
	Name       [10]byte
}

// NamedValueInt carries any custom count.
type NamedValueInt struct {
	TimeBootMs uint32
	Value      int32
	Name       [10]byte
}

// WaterDepth is a boat's sounding, in metres (ArduPilot's dialect).
type WaterDepth struct {
	TimeBootMs                                   uint32
	Lat, Lng                                     int32
	Alt, Roll, Pitch, Yaw, Distance, Temperature float32
	ID, Healthy                                  uint8
}

// DistanceSensor is a rangefinder's reading, in centimetres.
type DistanceSensor struct {
	TimeBootMs                                uint32
	MinDistance, MaxDistance, CurrentDistance uint16
	Type, ID, Orientation, Covariance         uint8
	HorizontalFov, VerticalFov                float32
	Quaternion                                [4]float32
	SignalQuality                             uint8
}

// Rangefinder is the first rangefinder's reading, in metres (ArduPilot's dialect).
type Rangefinder struct{ Distance, Voltage float32 }

// ScaledPressure is a barometer's reading, in hPa and hundredths of a degree Celsius.
type ScaledPressure struct {
	TimeBootMs                        uint32
	PressAbs, PressDiff               float32
	Temperature, TemperaturePressDiff int16
}

// ScaledPressure2 is the second barometer's.
type ScaledPressure2 ScaledPressure

// ScaledPressure3 is the third barometer's.
type ScaledPressure3 ScaledPressure

// HygrometerSensor is in hundredths of a degree Celsius and of a percent.
type HygrometerSensor struct {
	Temperature int16
	Humidity    uint16
	ID          uint8
}
