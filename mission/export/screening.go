package export

import (
	"math"

	"fieldfuse/core/geo"
	"fieldfuse/core/screen"
	"fieldfuse/mission/model"
)

// Screening is what screening found, by the robots' names and in the user's coordinates.
type Screening struct {
	// Findings says it all in words.
	Findings []string          `json:"findings,omitempty"`
	Sensors  []NamedSensor     `json:"sensors,omitempty"`
	Drift    *screen.Drift     `json:"drift,omitempty"`
	Readings []ScreenedReading `json:"readings,omitempty"`
}

// NamedSensor is what the readings show of a robot's sensor.
type NamedSensor struct {
	Name string `json:"name"`
	screen.Sensor
}

// ScreenedReading is one that is in no map.
type ScreenedReading struct {
	// File and Row say where it was read, if not by a mission.
	File   string        `json:"file,omitempty"`
	Row    int           `json:"row,omitempty"`
	Robot  string        `json:"robot"`
	TS     *float64      `json:"t_s,omitempty"`
	At     [2]float64    `json:"at"`
	Value  float64       `json:"value"`
	Reason screen.Reason `json:"reason"`
}

// ScreeningOf describes a fit's findings. Origin, if set, gives a sample's file and row.
func ScreeningOf(data model.Data, fit model.Fit, robots []string, frame geo.Frame, origin func(sample int) (string, int)) Screening {
	screening := Screening{Findings: fit.ScreeningText(robots), Drift: fit.Screening.Drift}
	for _, sensor := range fit.Screening.Sensors {
		screening.Sensors = append(screening.Sensors, NamedSensor{robots[sensor.Robot], sensor})
	}
	for _, rejection := range fit.Screening.Rejected {
		sample := data.Samples[rejection.Sample]
		at := frame.ToUser(sample.At)
		reading := ScreenedReading{Robot: robots[sample.Robot], At: [2]float64{nano(at.X), nano(at.Y)}, Value: sample.Value, Reason: rejection.Reason}
		if !math.IsNaN(sample.TS) {
			reading.TS = &sample.TS
		}
		if origin != nil {
			reading.File, reading.Row = origin(rejection.Sample)
		}
		screening.Readings = append(screening.Readings, reading)
	}
	return screening
}

// nano undoes the rounding of the projection.
func nano(value float64) float64 { return math.Round(value*1e9) / 1e9 }

func (r *Result) screenedPlaces() (places []geo.Point) {
	for _, reading := range r.Screening.Readings {
		places = append(places, r.Frame.FromUser(geo.Point{X: reading.At[0], Y: reading.At[1]}))
	}
	return places
}
