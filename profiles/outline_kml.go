package profiles

import (
	"bufio"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"fieldfuse/core/geo"
)

// readKMZ reads every KML file of an archive, as the first may only link to the others.
func readKMZ(name string) (Outline, error) {
	archive, err := openZip(name)
	if err != nil {
		return Outline{}, err
	}
	defer func() { _ = archive.Close() }()
	var parts []io.Reader
	for _, part := range archive.File {
		if strings.EqualFold(path.Ext(part.Name), ".kml") && !strings.HasPrefix(part.Name, "__MACOSX/") {
			text, err := part.Open()
			if err != nil {
				return Outline{}, Refuse(name, "is damaged (%v); save it again", err)
			}
			defer func() { _ = text.Close() }()
			parts = append(parts, text)
		}
	}
	if parts == nil {
		return Outline{}, Refuse(name, "is an archive with no KML file in it; give a GeoJSON, KML, KMZ or .plan file")
	}
	return parseText(name, io.MultiReader(parts...), blockBytes, anyText, parseOutline)
}

// commaLimit stops a file far past the limit on vertices before it is in memory.
type commaLimit struct {
	io.Reader
	left int
}

func (r *commaLimit) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if r.left -= bytes.Count(p[:n], []byte(",")); r.left < 0 {
		return 0, errTooManyVertices
	}
	return n, err
}

// parseKML takes every polygon, or if there is none, every path that ends where it starts.
func parseKML(text *bufio.Reader) (Outline, error) {
	decoder := xml.NewDecoder(&commaLimit{text, 10 * MaxVertices})
	decoder.Strict = false
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	var polygons, paths []geo.Polygon
	var outer, holes []geo.Ring
	// within counts the open elements of each name.
	within := map[string]int{}
	for {
		token, err := decoder.Token()
		switch {
		case errors.Is(err, io.EOF):
			if polygons == nil {
				polygons = paths
			}
			return Outline{Polygons: polygons, Degrees: true}, nil
		case errors.Is(err, errTooManyVertices):
			return Outline{}, err
		case err != nil:
			return Outline{}, fmt.Errorf("is not KML: %w; save it again", err)
		}
		switch element := token.(type) {
		case xml.StartElement:
			name := strings.ToLower(element.Name.Local)
			if name != "coordinates" {
				within[name]++
				continue
			}
			switch ring, err := decodeCoordinates(decoder, element); {
			case err != nil:
				return Outline{}, err
			case within["polygon"] > 0 && within["innerboundaryis"] > 0:
				holes = append(holes, opened(ring))
			case within["polygon"] > 0:
				outer = append(outer, opened(ring))
			case len(ring) > 3 && ring[0] == ring[len(ring)-1] || within["linearring"] > 0:
				paths = append(paths, geo.Polygon{opened(ring)})
			}
		case xml.EndElement:
			name := strings.ToLower(element.Name.Local)
			if within[name]--; name == "polygon" {
				if len(outer) != 1 {
					return Outline{}, fmt.Errorf("polygon %d has %d outer boundaries; give it one", len(polygons)+1, len(outer))
				}
				polygons, outer, holes = append(polygons, slices.Concat(outer, holes)), nil, nil
			}
		}
	}
}

// decodeCoordinates reads lon,lat or lon,lat,height, with the spaces after commas that people type.
func decodeCoordinates(decoder *xml.Decoder, element xml.StartElement) (ring geo.Ring, err error) {
	line, _ := decoder.InputPos()
	var text string
	if err := decoder.DecodeElement(&text, &element); errors.Is(err, errTooManyVertices) {
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("is not KML: %w; save it again", err)
	}
	text = strings.NewReplacer(" , ", ",", ", ", ",", " ,", ",").Replace(strings.Join(strings.Fields(text), " "))
	for point := range strings.FieldsSeq(text) {
		parts := strings.Split(point, ",")
		lon, lonErr := strconv.ParseFloat(parts[0], 64)
		lat, latErr := strconv.ParseFloat(cell(parts, 1), 64)
		if lonErr != nil || latErr != nil || len(parts) > 3 {
			return nil, fmt.Errorf("line %d: %.60q is not a point; write lon,lat or lon,lat,height with decimal points, and spaces between points", line, point)
		}
		ring = append(ring, geo.Point{X: lon, Y: lat})
	}
	return ring, nil
}
