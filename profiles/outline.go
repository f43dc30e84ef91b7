package profiles

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/geojson"

	"fieldfuse/core/geo"
)

var errTooManyVertices = fmt.Errorf("is over the limit of %d area vertices; simplify the outline", MaxVertices)

// Outline is the ground that an area file draws, in the file's own coordinates.
type Outline struct {
	Polygons []geo.Polygon
	// KeepOut holds a plan's exclusion fences.
	KeepOut []geo.Polygon
	// Degrees is true of a format that knows nothing else.
	Degrees bool
	// fences is true if Polygons are a plan's inclusion fences.
	fences bool
}

var errOnlyExclusions = errors.New("has only exclusion fences; draw an inclusion fence round the area")

// ReadOutline reads a GeoJSON, KML, KMZ or QGroundControl file, whatever it is called, for positions
// that are in degrees or not.
func ReadOutline(path string, degrees bool) (outline Outline, err error) {
	switch {
	case isZip(path):
		outline, err = readKMZ(path)
	// A vertex takes one bracket, and a triangle of its own two more.
	case countInLarge(path, '[', 2*MaxVertices) > 2*MaxVertices:
		err = Refuse(path, "%v", errTooManyVertices)
	default:
		outline, err = readText(path, anyText, MaxInputBytes, parseOutline)
	}
	if err != nil {
		return Outline{}, err
	}
	if outline.Degrees && !degrees {
		return Outline{}, Refuse(path, "is in degrees, and the other positions are in metres; use degrees throughout, or GeoJSON in metres")
	}
	if err := checkPoints(degrees, outline.vertices()...); err != nil {
		return Outline{}, Refuse(path, "%v", err)
	}
	return outline, nil
}

func (o Outline) vertices() []geo.Point { return verticesOf(slices.Concat(o.Polygons, o.KeepOut)) }

// ReadArea reads the ground to map, in a frame: a file's outline less its exclusion fences.
func ReadArea(path string, frame geo.Frame) (area Area, err error) {
	outline, err := ReadOutline(path, frame.Degrees)
	if err != nil {
		return area, err
	} else if outline.Polygons == nil {
		return area, Refuse(path, "%v", errOnlyExclusions)
	}
	for _, polygons := range outline.inclusions() {
		area.Outlines = append(area.Outlines, projectPolygons(frame, polygons))
	}
	// Exclusions may overlap each other and the edge, so each is the hole in an outline of its own.
	around := geo.BoundsOf(frame.AllFromUser(outline.vertices())...).Pad(1).Ring()
	for _, fence := range projectPolygons(frame, outline.KeepOut) {
		area.Outlines = append(area.Outlines, []geo.Polygon{{around, fence[0]}})
	}
	if area.Bounds = NewGround(frame, area).Region().Bounds(); area.Bounds.Empty() {
		return area, Refuse(path, "encloses no ground; draw the area as a polygon with at least 3 corners that are not in a line")
	}
	return area, nil
}

func parseOutline(text *bufio.Reader) (outline Outline, err error) {
	switch start, _ := text.Peek(1024); {
	case bytes.HasPrefix(bytes.TrimSpace(start), []byte("<")):
		outline, err = parseKML(text)
	case bytes.HasPrefix(bytes.TrimSpace(start), []byte("{")):
		outline, err = parseJSONOutline(text)
	default:
		err = errors.New("line 1: starts no GeoJSON, KML or QGroundControl plan; save the area as one of those")
	}
	switch {
	case err != nil:
		return Outline{}, err
	case outline.Polygons == nil && outline.KeepOut == nil:
		return Outline{}, errors.New("holds no Polygon or MultiPolygon, and no fence; draw the area as a polygon, not as lines or points")
	case len(outline.vertices()) > MaxVertices:
		return Outline{}, errTooManyVertices
	}
	for i, polygon := range slices.Concat(outline.Polygons, outline.KeepOut) {
		if len(polygon) == 0 || slices.ContainsFunc(polygon, func(ring geo.Ring) bool { return len(ring) < 3 }) {
			return Outline{}, fmt.Errorf("polygon %d has a ring of fewer than 3 points; remove it", i+1)
		}
	}
	return outline, nil
}

func parseJSONOutline(text io.Reader) (outline Outline, err error) {
	data, err := io.ReadAll(text)
	if err != nil {
		return Outline{}, err
	}
	var top struct {
		Type, FileType string
		GeoFence       *struct{}
	}
	err = json.Unmarshal(data, &top)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return Outline{}, fmt.Errorf("line %d: %w; GeoJSON and plans must be valid JSON", lineAt(data, int(syntax.Offset)), err)
	}
	if top.FileType == "Plan" || top.GeoFence != nil {
		if outline, err = parsePlan(data); err != nil {
			return outline, err
		}
	} else {
		geometry, err := parseGeoJSON(data, top.Type)
		if err != nil {
			return outline, fmt.Errorf(`is not GeoJSON (%w); it needs a "type" such as "Polygon", and "coordinates" that are numbers`, err)
		}
		outline.Polygons = polygonsIn(geometry)
	}
	// encoding/json reads a null as 0.
	if slices.ContainsFunc(outline.vertices(), func(p geo.Point) bool { return p.X == 0 || p.Y == 0 }) {
		if at := regexp.MustCompile(`\[\s*(null\s*,\s*(-?\d|null)|-?[\d.]+\s*,\s*null)`).FindIndex(data); at != nil {
			return outline, fmt.Errorf("line %d: a point has null for a number; mend or remove it", lineAt(data, at[0]))
		}
	}
	return outline, nil
}

func lineAt(data []byte, offset int) int { return 1 + bytes.Count(data[:offset], []byte("\n")) }

// opened leaves out a last point that repeats the first.
func opened(ring geo.Ring) geo.Ring {
	if len(ring) > 1 && ring[0] == ring[len(ring)-1] {
		return ring[:len(ring)-1]
	}
	return ring
}

func parseGeoJSON(data []byte, kind string) (_ orb.Geometry, err error) {
	defer func() {
		if recover() != nil { // as orb does on a null where a geometry belongs
			err = errors.New("a geometry is null or malformed")
		}
	}()
	switch kind {
	case "FeatureCollection":
		collection, err := geojson.UnmarshalFeatureCollection(data)
		if err != nil {
			return nil, err
		}
		var all orb.Collection
		for _, feature := range collection.Features {
			if feature != nil {
				all = append(all, feature.Geometry)
			}
		}
		return all, nil
	case "Feature":
		feature, err := geojson.UnmarshalFeature(data)
		if err != nil {
			return nil, err
		}
		return feature.Geometry, nil
	}
	geometry, err := geojson.UnmarshalGeometry(data)
	if err != nil {
		return nil, err
	}
	return geometry.Geometry(), nil
}

func polygonsIn(geometry orb.Geometry) []geo.Polygon {
	var polygons []geo.Polygon
	switch g := geometry.(type) {
	case orb.Collection:
		for _, part := range g {
			polygons = append(polygons, polygonsIn(part)...)
		}
	case orb.MultiPolygon:
		for _, part := range g {
			polygons = append(polygons, polygonsIn(part)...)
		}
	case orb.Polygon:
		polygon := make(geo.Polygon, len(g))
		for i, ring := range g {
			for _, p := range ring {
				polygon[i] = append(polygon[i], geo.Point{X: p[0], Y: p[1]})
			}
			polygon[i] = opened(polygon[i])
		}
		polygons = append(polygons, polygon)
	}
	return polygons
}

func verticesOf(polygons []geo.Polygon) []geo.Point {
	var vertices []geo.Point
	for _, polygon := range polygons {
		vertices = append(vertices, slices.Concat(polygon...)...)
	}
	return vertices
}

func isPlace(degrees bool, p geo.Point) bool {
	if degrees {
		return geo.LonLat{Lon: p.X, Lat: p.Y}.Valid()
	}
	return math.Abs(p.X) <= 1e9 && math.Abs(p.Y) <= 1e9
}

// checkPoints says why points, as users write them, cannot be places.
func checkPoints(degrees bool, points ...geo.Point) error {
	for _, p := range points {
		switch {
		case isPlace(degrees, p):
		case !isPlace(false, p):
			return fmt.Errorf("[%g, %g] is not a place; check the numbers", p.X, p.Y)
		case (geo.LonLat{Lon: p.Y, Lat: p.X}).Valid() && math.Abs(p.Y) <= 180:
			return fmt.Errorf("[%g, %g] has a latitude beyond 90; put longitude first, or set coordinates to \"metres\"", p.X, p.Y)
		default:
			return fmt.Errorf("[%g, %g] is not in degrees; set coordinates to \"metres\"", p.X, p.Y)
		}
	}
	return nil
}

// projectPolygons converts polygons as users write them to the local plane.
func projectPolygons(frame geo.Frame, polygons []geo.Polygon) []geo.Polygon {
	local := make([]geo.Polygon, len(polygons))
	for i, polygon := range polygons {
		for _, ring := range polygon {
			local[i] = append(local[i], frame.AllFromUser(ring))
		}
	}
	return local
}

// DefaultCellM returns a round cell size that gives about a hundred cells across.
func DefaultCellM(bounds geo.Bounds) float64 { return geo.RoundDown(bounds.SizeM() / 75) }

// CheckCells refuses a map of too many cells.
func CheckCells(bounds geo.Bounds, cellM float64) error {
	if err := positive.Check(cellM); err != nil {
		return err
	}
	grid := geo.GridOver(bounds, cellM)
	if cells := float64(grid.Cols) * float64(grid.Rows); cells > MaxCells {
		return fmt.Errorf("of %g m gives %.3g cells over %.0f × %.0f m, and the limit is 4 million map cells; make it larger",
			cellM, cells, bounds.Span().X, bounds.Span().Y)
	}
	return nil
}
