package interview

import (
	_ "embed"
	"fmt"
	"math"
	"strconv"
	"strings"
	"text/template"

	"fieldfuse/core/geo"
	"fieldfuse/profiles"
	"fieldfuse/robotlink/traffic"
)

// draft holds the answers so far.
type draft struct {
	// MarginM goes with Metres.
	Metres  bool
	MarginM float64
	// The area is File, or a Polygon of some radius.
	File            string
	Polygon         []geo.Point
	RadiusM         float64
	FieldName, Unit string
	Robots          []*robot
}

type robot struct {
	traffic.Robot
	sensors []*traffic.Sensor

	Name, Link, Sensor string
	Component          uint8
	// Scale is 0 or 1 for readings that need none.
	Scale                                                     float64
	SpeedMps, BudgetS, AltitudeM, DwellS, EveryM, LeastDepthM float64
}

//go:embed profile.tmpl
var layoutText string

var layout = template.Must(template.New("profile").Funcs(template.FuncMap{
	// Go's escapes are TOML's, as long as the text is printable.
	"quoted": func(text string) string { return strconv.QuoteToGraphic(profiles.Printable(text)) },
	"point":  pointText, "number": decimal,
}).Parse(layoutText))

// pointText keeps a centimetre in degrees.
func pointText(p geo.Point) string {
	const places = 1e7
	return fmt.Sprintf("[%s, %s]", decimal(math.Round(p.X*places)/places), decimal(math.Round(p.Y*places)/places))
}

// write returns the profile's text, and loads it as if from a path.
func (d *draft) write(path string) (string, *profiles.Profile, error) {
	var text strings.Builder
	if err := layout.Execute(&text, d); err != nil {
		return "", nil, err
	}
	profile, err := profiles.Parse(path, text.String())
	return text.String(), profile, err
}
