package mavlink

import (
	"fmt"
	"maps"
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
	var names []string
	for _, sensor := range d.numericFields() {
		if names = append(names, sensor.String()); strings.EqualFold(sensor.String(), d.name+"."+field) {
			return sensor, nil
		}
	}
	return Sensor{}, fmt.Errorf("is %q; choose from %s", text, strings.Join(names, ", "))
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

// Read returns the sensor's value, if the message carries it.
func (s Sensor) Read(message Message) (float64, bool) {
	fields := reflect.ValueOf(message).Elem()
	if fields.Type() != s.message.kind || s.name != "" && !strings.EqualFold(nameIn(message), s.name) {
		return 0, false
	}
	return fields.Field(s.field).Convert(reflect.TypeFor[float64]()).Float(), true
}

func nameIn(message Message) string {
	if named, ok := message.(*NamedValueFloat); ok {
		return Text(named.Name[:])
	}
	return ""
}

// Message returns a message that carries a value, as a simulated robot sends it.
func (s Sensor) Message(value float64, timeBootMs uint32) Message {
	message := reflect.New(s.message.kind).Interface()
	switch m := message.(type) {
	case *NamedValueFloat:
		m.TimeBootMs = timeBootMs
		copy(m.Name[:], s.name)
	case *WaterDepth:
		m.TimeBootMs, m.Healthy = timeBootMs, 1
	}
	field := reflect.ValueOf(message).Elem().Field(s.field)
	field.Set(reflect.ValueOf(value).Convert(field.Type()))
	return message
}
