package profiles

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/pelletier/go-toml/v2"

	"fieldfuse/core/partition"
)

// document is a profile as it is written. A nil pointer or an empty string is a key left out.
type document struct {
	Name    string          `toml:"name,omitempty"`
	Area    areaSection     `toml:"area,omitempty"`
	Field   fieldSection    `toml:"field,omitempty"`
	Plan    planSection     `toml:"plan,omitempty"`
	Model   modelSection    `toml:"model,omitempty"`
	Safety  safetySection   `toml:"safety,omitempty"`
	Station stationSection  `toml:"station,omitempty"`
	Sim     simSection      `toml:"sim,omitempty"`
	Robots  []*robotSection `toml:"robot"`
}

type areaSection struct {
	Coordinates string         `toml:"coordinates,omitempty"`
	Origin      []float64      `toml:"origin,omitempty"`
	File        string         `toml:"file,omitempty"`
	Polygon     [][]float64    `toml:"polygon,omitempty"`
	Stations    string         `toml:"stations,omitempty"`
	CellM       *float64       `toml:"cell_m"`
	MarginM     *float64       `toml:"margin_m"`
	SeparationM *float64       `toml:"separation_m"`
	Zones       []zoneSection  `toml:"zone,omitempty"`
	Foci        []focusSection `toml:"focus,omitempty"`
}

type focusSection struct {
	Name    string         `toml:"name,omitempty"`
	Circle  *circleSection `toml:"circle,inline"`
	Polygon [][]float64    `toml:"polygon,omitempty"`
	File    string         `toml:"file,omitempty"`
	Weight  *float64       `toml:"weight"`
}

type zoneSection struct {
	Name    string         `toml:"name,omitempty"`
	Circle  *circleSection `toml:"circle,inline"`
	Polygon [][]float64    `toml:"polygon,omitempty"`
	File    string         `toml:"file,omitempty"`
	Blocks  *[]string      `toml:"blocks"`
}

type circleSection struct {
	Centre  []float64 `toml:"centre"`
	RadiusM *float64  `toml:"radius_m"`
}

type fieldSection struct {
	Name  string `toml:"name,omitempty"`
	Unit  string `toml:"unit,omitempty"`
	Truth string `toml:"truth,omitempty"`
}

type planSection struct {
	Planner         string             `toml:"planner,omitempty"`
	Objective       string             `toml:"objective,omitempty"`
	Threshold       *float64           `toml:"threshold"`
	Comms           string             `toml:"comms,omitempty"`
	Alpha           *float64           `toml:"alpha"`
	AlphaFromBudget bool               `toml:"alpha_from_budget,omitempty"`
	RadiusM         *float64           `toml:"radius_m"`
	Beta            *float64           `toml:"beta"`
	InitialSamples  *float64           `toml:"initial_samples"`
	StopSamples     *float64           `toml:"stop_samples"`
	StopError       *float64           `toml:"stop_error"`
	Weights         numbers            `toml:"weights,inline,omitempty"`
	Primitives      []primitiveSection `toml:"primitive,omitempty"`
}

type primitiveSection struct {
	Name  string   `toml:"name"`
	Type  string   `toml:"type"`
	Zones []string `toml:"zones,omitempty"`
}

type modelSection struct {
	Kernel     string   `toml:"kernel,omitempty"`
	Priors     string   `toml:"priors,omitempty"`
	LengthM    *float64 `toml:"length_m"`
	NoiseSD    *float64 `toml:"noise_sd"`
	Components *float64 `toml:"components"`
}

type safetySection struct {
	LowBatteryPct *float64 `toml:"low_battery_pct"`
	// UnattendedS is a number or "never".
	UnattendedS any `toml:"unattended_s"`
}

type simSection struct {
	Ideal      *bool     `toml:"ideal"`
	LossPct    *float64  `toml:"loss_pct"`
	LatencyS   *float64  `toml:"latency_s"`
	Baud       *float64  `toml:"baud"`
	RangeM     *float64  `toml:"range_m"`
	WindMps    []float64 `toml:"wind_mps,omitempty"`
	AccelMps2  *float64  `toml:"accel_mps2"`
	GPSNoiseM  *float64  `toml:"gps_noise_m"`
	SharedLink bool      `toml:"shared_link,omitempty"`
}

type stationSection struct {
	SysID   *float64 `toml:"sysid"`
	Forward string   `toml:"forward,omitempty"`
}

type robotSection struct {
	Name            string    `toml:"name"`
	Kind            string    `toml:"kind,omitempty"`
	Link            string    `toml:"link,omitempty"`
	Protocol        string    `toml:"protocol,omitempty"`
	SysID           *float64  `toml:"sysid"`
	Sensor          string    `toml:"sensor,omitempty"`
	SensorComponent *float64  `toml:"sensor_component"`
	SensorScale     *float64  `toml:"sensor_scale"`
	SensorOffset    *float64  `toml:"sensor_offset"`
	SensorDelayS    *float64  `toml:"sensor_delay_s"`
	SensorMin       *float64  `toml:"sensor_min"`
	SensorMax       *float64  `toml:"sensor_max"`
	Home            []float64 `toml:"home,omitempty"`
	SpeedMps        *float64  `toml:"speed_mps"`
	DwellS          *float64  `toml:"dwell_s"`
	SampleEveryM    *float64  `toml:"sample_every_m"`
	RangeM          *float64  `toml:"range_m"`
	LeastDepthM     *float64  `toml:"least_depth_m"`
	Firmware        string    `toml:"firmware,omitempty"`
	AltitudeM       *float64  `toml:"altitude_m"`
	PowerW          *float64  `toml:"power_w"`
	NoiseSD         *float64  `toml:"noise_sd"`
	BatteryWh       *float64  `toml:"battery_wh"`
	BudgetS         *float64  `toml:"budget_s"`
	BudgetM         *float64  `toml:"budget_m"`
	BudgetSamples   *float64  `toml:"budget_samples"`
	BudgetWh        *float64  `toml:"budget_wh"`
	ReservePct      *float64  `toml:"reserve_pct"`
	Sorties         *float64  `toml:"sorties"`
	SwapS           *float64  `toml:"swap_s"`
	Primitives      numbers   `toml:"primitives,inline,omitempty"`
	WorkingRange    []float64 `toml:"working_range,omitempty"`
}

func (r *robotSection) budgets() map[Setting]**float64 {
	return map[Setting]**float64{BudgetS: &r.BudgetS, BudgetM: &r.BudgetM, BudgetSamples: &r.BudgetSamples, BudgetWh: &r.BudgetWh}
}

// decodeTOML fills target, a pointer to a section, and keeps whatever keys the text leaves out.
func decodeTOML(text io.Reader, target any) (line int, err error) {
	err = toml.NewDecoder(text).DisallowUnknownFields().Decode(target)
	failure, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return 0, err
	}
	line, _ = failure.Position()
	key, schema := strings.Join(failure.Key(), "."), schemaOf(reflect.TypeOf(target), "")
	if _, unknown := errors.AsType[*toml.StrictMissingError](err); unknown {
		return line, unknownKey(key, schema)
	}
	message := strings.TrimPrefix(failure.Error(), "toml: ")
	if kind, known := typeOf(schema, key); known && strings.HasPrefix(message, "cannot ") {
		return line, fmt.Errorf("%s must be %s", key, describe(kind, key))
	}
	return line, fmt.Errorf("%s; TOML needs quotes round text and a point in decimals", message)
}

// schemaOf maps every dotted key below a section to its type.
func schemaOf(section reflect.Type, prefix string) map[string]reflect.Type {
	for section.Kind() == reflect.Pointer || section.Kind() == reflect.Slice {
		section = section.Elem()
	}
	schema := map[string]reflect.Type{}
	if section.Kind() != reflect.Struct {
		return schema
	}
	for field := range section.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
		schema[prefix+name] = field.Type
		for _, setting := range slices.Concat(PrimitivesOf(partition.Weights{}), WeightsOf(partition.Weights{})) {
			if strings.HasPrefix(string(setting), name+".") {
				schema[prefix+string(setting)] = field.Type.Elem()
			}
		}
		for key, kind := range schemaOf(field.Type, prefix+name+".") {
			schema[key] = kind
		}
	}
	return schema
}

// typeOf also allows any key in a table of numbers, whose names are checked later.
func typeOf(schema map[string]reflect.Type, key string) (reflect.Type, bool) {
	key = strings.ToLower(key)
	if table := schema[key[:max(strings.LastIndex(key, "."), 0)]]; table == reflect.TypeFor[numbers]() {
		return table.Elem(), true
	}
	kind, known := schema[key]
	return kind, known
}

func describe(kind reflect.Type, key string) string {
	if kind.Kind() == reflect.Pointer {
		kind = kind.Elem()
	}
	switch {
	case kind.Kind() == reflect.Float64:
		return "a number, without quotes or a unit"
	case kind.Kind() == reflect.String:
		return "text in quotes"
	case kind.Kind() == reflect.Bool:
		return "true or false"
	case kind.Kind() == reflect.Map:
		return "a table of numbers, such as { speed = 0.5 }"
	case kind.Kind() == reflect.Struct:
		return "a table of keys"
	case kind == reflect.TypeFor[[]float64]():
		return "a pair of numbers, [x, y]"
	case kind == reflect.TypeFor[[][]float64]():
		return "a list of points, [[x, y], ...]"
	case kind == reflect.TypeFor[[]string]():
		return `a list of texts, ["a", "b"]`
	}
	return "written as [[" + key + "]], once for each"
}

// unknownKey suggests the key whose last part is nearest, and so also finds one in the wrong table.
func unknownKey(key string, schema map[string]reflect.Type) error {
	last := func(key string) string { return strings.ToLower(key[strings.LastIndex(key, ".")+1:]) }
	nearest, least := "", 0
	for known := range schema {
		// Only a close match is worth leaving the table for.
		distance := editDistance(last(key), last(known))
		if table := key[:strings.LastIndex(key, ".")+1]; known != table+last(known) {
			distance = 10*distance + 1
		}
		if nearest == "" || distance < least || distance == least && known < nearest {
			nearest, least = known, distance
		}
	}
	return fmt.Errorf("unknown key %q; the nearest known one is %q", key, nearest)
}

// editDistance counts a missing ending, such as a unit, as one edit.
func editDistance(typed, known string) int {
	if typed != known && strings.HasPrefix(known, typed+"_") {
		return 1
	}
	return levenshtein.ComputeDistance(typed[:min(len(typed), 100)], known)
}

// suggest names the choices, and the nearest to what was typed if any is near.
func suggest(typed string, choices []string) string {
	nearest := slices.MinFunc(choices, func(a, b string) int { return editDistance(typed, a) - editDistance(typed, b) })
	if editDistance(typed, nearest) <= 2 && len(choices) > 1 {
		return fmt.Sprintf("did you mean %q? Choose from %s", nearest, strings.Join(choices, ", "))
	}
	return "choose from " + strings.Join(choices, ", ")
}
