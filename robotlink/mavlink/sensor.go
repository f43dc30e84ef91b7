package mavlink

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// Sensor names one number that a robot sends: MESSAGE.field, or NAMED_VALUE_FLOAT.NAME.
type Sensor struct {
	message *definition
	field   int
	// name picks among named values.
	name string
}

// ParseSensor reads a sensor's name, in any letter case.
func ParseSensor(text string) (Sensor, error) {
	message, field, _ := strings.Cut(strings.TrimSpace(text), ".")
	d := definitions.byName[strings.ToUpper(message)]
	if d == nil || field == "" {
		return Sensor{}, fmt.Errorf("is %q; write MESSAGE.field or NAMED_VALUE_FLOAT.NAME, where MESSAGE is one of %s",
			text, strings.Join(slices.Sorted(maps.Keys(definitions.byName)), ", "))
	}
	if value, named := d.kind.FieldByName("Value"); named {
		if len(field) > len(NamedValueFloat{}.Name) {
			return Sensor{}, fmt.Errorf("is %q; a named value has at most 10 characters", text)
		}
		return Sensor{d, value.Index[0], field}, nil
	}
	for _, sensor := range d.numericFields() {
		if strings.EqualFold(d.kind.Field(sensor.field).Name, strings.ReplaceAll(field, "_", "")) {
			return sensor, nil
		}
	}
	return Sensor{}, fmt.Errorf("is %q; choose from %v", text, d.numericFields())
}

func (d *definition) numericFields() []Sensor {
	var sensors []Sensor
	for i := range d.kind.NumField() {
		if d.kind.Field(i).Type.Kind() != reflect.Array {
			sensors = append(sensors, Sensor{message: d, field: i})
		}
	}
	return sensors
}

var wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])|([A-Z])([A-Z][a-z])`)

// wireName returns a Go field's name as the XML has it.
func wireName(field string) string {
	return strings.ToLower(wordStart.ReplaceAllString(field, "${1}${3}_${2}${4}"))
}

func (s Sensor) String() string {
	if s.name != "" {
		return s.message.name + "." + s.name
	}
	return s.message.name + "." + wireName(s.message.kind.Field(s.field).Name)
}

// MessageID returns the id of the message that carries the sensor.
func (s Sensor) MessageID() uint32 { return s.message.id }

// Reading is a sensor's value, and what its message says about it.
type Reading struct {
	Value float64
	// StampMs is the sender's clock, or 0 if the message has none.
	StampMs   uint32
	Unhealthy bool
}

// Read returns the sensor's reading, if the message carries it.
func (s Sensor) Read(message Message) (Reading, bool) {
	if message == nil || reflect.TypeOf(message).Elem() != s.message.kind || !strings.EqualFold(nameIn(message), s.name) {
		return Reading{}, false
	}
	fields := reflect.ValueOf(message).Elem()
	reading := Reading{Value: fields.Field(s.field).Convert(reflect.TypeFor[float64]()).Float()}
	if s.message.stamped() {
		reading.StampMs = uint32(fields.Field(0).Uint())
	}
	switch m := message.(type) {
	case *WaterDepth:
		reading.Unhealthy = m.Healthy == 0
	case *DistanceSensor: // which is sent out of range too
		reading.Unhealthy = m.SignalQuality == 1 || m.CurrentDistance < m.MinDistance || m.MaxDistance > 0 && m.CurrentDistance > m.MaxDistance
	}
	return reading, true
}

func (d *definition) stamped() bool { return d.firstField == "TimeBootMs" }

func nameIn(message Message) string {
	switch m := message.(type) {
	case *NamedValueFloat:
		return Text(m.Name[:])
	case *NamedValueInt:
		return Text(m.Name[:])
	}
	return ""
}

// SensorsIn returns the readings that a message is likely to be sent for. Any other number of any
// message can be named as a sensor too.
func SensorsIn(message Message) []Sensor {
	var names []string
	switch message.(type) {
	case *NamedValueFloat, *NamedValueInt:
		names = []string{nameIn(message)}
	case *WaterDepth:
		names = []string{"distance", "temperature"}
	case *DistanceSensor:
		names = []string{"current_distance"}
	case *Rangefinder:
		names = []string{"distance"}
	case *ScaledPressure, *ScaledPressure2, *ScaledPressure3:
		names = []string{"press_abs", "temperature"}
	case *HygrometerSensor:
		names = []string{"temperature", "humidity"}
	}
	var sensors []Sensor
	for _, name := range names {
		if sensor, err := ParseSensor(NameOf(message) + "." + name); err == nil {
			sensors = append(sensors, sensor)
		}
	}
	return sensors
}

// SensorMessages returns the ids of the autopilot's own messages that SensorsIn looks into.
func SensorMessages() (ids []uint32) {
	for _, d := range definitions.byID {
		if SensorsIn(reflect.New(d.kind).Interface()) != nil {
			ids = append(ids, d.id)
		}
	}
	slices.Sort(ids)
	return ids
}

// Message returns a message that carries a value, as a simulated robot sends it.
func (s Sensor) Message(value float64, timeBootMs uint32) Message {
	message := reflect.New(s.message.kind).Interface()
	switch m := message.(type) {
	case *NamedValueFloat:
		copy(m.Name[:], s.name)
	case *NamedValueInt:
		copy(m.Name[:], s.name)
	case *WaterDepth:
		m.Healthy = 1
	}
	fields := reflect.ValueOf(message).Elem()
	if s.message.stamped() {
		fields.Field(0).SetUint(uint64(timeBootMs))
	}
	field := fields.Field(s.field)
	if !field.CanFloat() {
		value = math.Round(value)
	}
	field.Set(reflect.ValueOf(value).Convert(field.Type()))
	return message
}
