package export

import (
	"bufio"
	"encoding/json"
	"io"

	"fieldfuse/core/geo"
	"fieldfuse/profiles"
)

// properties describe a feature.
type properties struct {
	// Kind is contour, track, samples, screened or out_of_range.
	Kind  string      `json:"kind"`
	Robot string      `json:"robot,omitempty"`
	Field string      `json:"field,omitempty"`
	Level json.Number `json:"level,omitempty"`
	Unit  string      `json:"unit,omitempty"`
}

// geoJSON writes the contours and the tracks. Coordinates are streamed, since there may be millions.
func (r *Result) geoJSON(w io.Writer) error {
	out := featureWriter{Writer: bufio.NewWriter(w), frame: r.Frame}
	out.text(`{"type":"FeatureCollection",`)
	// GeoJSON is in degrees. A plane that is nowhere on Earth says so in the way that GDAL reads.
	if out.frame.Degrees = profiles.OnEarth(r.Frame); !out.frame.Degrees {
		out.text(`"crs":{"type":"name","properties":{"name":`)
		out.value(planeWKT)
		out.text("}},")
	}
	out.text(`"features":[`)
	mean, _ := r.Rasters()
	for _, level := range contourLevels(r.Scale()) {
		out.lines(properties{Kind: "contour", Field: r.Field.Name, Level: json.Number(label(level)), Unit: r.Field.Unit}, mean.Contours(level))
	}
	for _, track := range r.Tracks {
		if out.lines(properties{Kind: "track", Robot: track.Robot}, track.Lines); track.Lines == nil {
			out.points(properties{Kind: "samples", Robot: track.Robot}, track.Samples)
		}
	}
	out.points(properties{Kind: "screened"}, r.screenedPlaces())
	var beyond []geo.Point
	for i, value := range r.AtCells.Mean {
		if r.Limits.exclude(value) {
			beyond = append(beyond, r.Cells.Centres[i])
		}
	}
	out.points(properties{Kind: "out_of_range"}, beyond)
	out.text("\n]}\n")
	return out.Flush()
}

// featureWriter leaves write errors to Flush.
type featureWriter struct {
	*bufio.Writer
	frame geo.Frame
	begun bool
}

func (w *featureWriter) text(text string) { _, _ = w.WriteString(text) }

func (w *featureWriter) value(value any) {
	text, _ := json.Marshal(value) // only strings and labels, which cannot fail
	_, _ = w.Write(text)
}

func (w *featureWriter) begin(about properties, geometry string) {
	if w.begun {
		w.text(",")
	}
	w.begun = true
	w.text("\n" + `{"type":"Feature","properties":`)
	w.value(about)
	w.text(`,"geometry":{"type":"` + geometry + `","coordinates":`)
}

func (w *featureWriter) points(about properties, points []geo.Point) {
	if len(points) > 0 {
		w.begin(about, "MultiPoint")
		w.positions(points)
		w.text("}}")
	}
}

func (w *featureWriter) lines(about properties, lines [][]geo.Point) {
	if len(lines) == 0 {
		return
	}
	w.begin(about, "MultiLineString")
	before := "["
	for _, line := range lines {
		w.text(before)
		w.positions(line)
		before = ","
	}
	w.text("]}}")
}

func (w *featureWriter) positions(points []geo.Point) {
	before := byte('[')
	for _, p := range points {
		_, _ = w.Write(append(appendPosition(append(w.AvailableBuffer(), before, '['), w.frame, p), ']'))
		before = ','
	}
	w.text("]")
}
