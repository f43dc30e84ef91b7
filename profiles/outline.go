package profiles

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/geojson"

	"fieldfuse/core/geo"
)

var errTooManyVertices = fmt.Errorf("is over the limit of %d area vertices; simplify the outline", MaxVertices)

// ReadOutline reads every polygon of a GeoJSON file, in the file's own coordinates.
func ReadOutline(path string) ([]geo.Polygon, error) {
	// A vertex takes one bracket, and a triangle of its own two more.
	if countInLarge(path, '[', 2*MaxVertices) > 2*MaxVertices {
		return nil, Refuse(path, "%v", errTooManyVertices)
	}
	return readText(path, utf8Text, MaxInputBytes, parseOutline)
}

func parseOutline(text *bufio.Reader) ([]geo.Polygon, error) {
	data, err := io.ReadAll(text)
	if err != nil {
		return nil, err
	}
	geometry, err := parseGeoJSON(data)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("line %d: %w; an area file must be GeoJSON", 1+bytes.Count(data[:syntax.Offset], []byte("\n")), err)
	} else if err != nil {
		return nil, fmt.Errorf("is not GeoJSON: %w", err)
	}
	polygons := polygonsIn(geometry)
	switch {
	case len(polygons) == 0:
		return nil, errors.New("holds no Polygon or MultiPolygon; draw the area as a polygon, not as lines or points")
	case len(verticesOf(polygons)) > MaxVertices:
		return nil, errTooManyVertices
	}
	for i, polygon := range polygons {
		if len(polygon) == 0 || slices.ContainsFunc(polygon, func(ring geo.Ring) bool { return len(ring) < 3 }) {
			return nil, fmt.Errorf("polygon %d has a ring of fewer than 3 points; remove it", i+1)
		}
	}
	return polygons, nil
}

func parseGeoJSON(data []byte) (_ orb.Geometry, err error) {
	defer func() {
		if recover() != nil { // as orb does on a null where a geometry belongs
			err = errors.New("a geometry is null or malformed")
		}
	}()
	var top struct{ Type string }
	if err := json.Unmarshal(data, &top); err != nil {
		return nil, err
	}
	switch top.Type {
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
			if len(ring) > 1 && ring[0] == ring[len(ring)-1] {
				polygon[i] = polygon[i][:len(ring)-1]
			}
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

// ProjectPolygons converts polygons as users write them to the local plane.
func ProjectPolygons(frame geo.Frame, polygons []geo.Polygon) ([]geo.Polygon, error) {
	if err := checkPoints(frame.Degrees, verticesOf(polygons)...); err != nil {
		return nil, err
	}
	local := make([]geo.Polygon, len(polygons))
	for i, polygon := range polygons {
		for _, ring := range polygon {
			local[i] = append(local[i], frame.AllFromUser(ring))
		}
	}
	return local, nil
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
