package export

import (
	"encoding/binary"
	"fmt"
	"html"
	"io"
	"math"
	"slices"
	"strconv"

	"fieldfuse/core/geo"
	"fieldfuse/profiles"
)

// The tags of TIFF 6.0, GeoTIFF 1.1 and GDAL that are written.
const (
	tagWidth           = 256
	tagHeight          = 257
	tagBitsPerSample   = 258
	tagCompression     = 259
	tagPhotometric     = 262
	tagStripOffsets    = 273
	tagSamplesPerPixel = 277
	tagRowsPerStrip    = 278
	tagStripBytes      = 279
	tagPlanar          = 284
	tagExtraSamples    = 338
	tagSampleFormat    = 339
	tagPixelScale      = 33550
	tagTiepoint        = 33922
	tagGeoKeys         = 34735
	tagGeoDoubles      = 34736
	tagGeoText         = 34737
	tagMetadata        = 42112
	tagNoData          = 42113
)

// tiffField is an entry of a TIFF directory. Its values are a []uint16, []uint32, []float64 or string.
type tiffField struct {
	tag    uint16
	values any
}

// geoTIFF writes the mean and the sd as two bands, uncompressed, with a strip for each row.
func (r *Result) geoTIFF(w io.Writer) error {
	const headerBytes, none, blackIsZero, interleaved, floating = 8, 1, 1, 1, 3
	mean, sd := r.Rasters()
	grid, bits := r.Frame.GridToUser(mean.Grid), r.floatBits()
	rowBytes := grid.Cols * 2 * int(bits) / 8
	offsets := make([]uint32, grid.Rows)
	for row := range offsets {
		offsets[row] = uint32(headerBytes + row*rowBytes)
	}
	directoryAt := uint32(headerBytes + grid.Rows*rowBytes)
	if _, err := w.Write(binary.LittleEndian.AppendUint32([]byte("II*\x00"), directoryAt)); err != nil {
		return err
	}
	if err := writeRows(w, grid.Rows, rowBytes, func(data []byte, fromNorth int) []byte {
		first := (grid.Rows - 1 - fromNorth) * grid.Cols
		for cell := first; cell < first+grid.Cols; cell++ {
			data = appendFloat(appendFloat(data, mean.Values[cell], bits), sd.Values[cell], bits)
		}
		return data
	}); err != nil {
		return err
	}
	_, err := w.Write(tiffDirectory(directoryAt, slices.Concat([]tiffField{
		{tagWidth, []uint32{uint32(grid.Cols)}}, {tagHeight, []uint32{uint32(grid.Rows)}}, {tagBitsPerSample, []uint16{bits, bits}},
		{tagCompression, []uint16{none}}, {tagPhotometric, []uint16{blackIsZero}}, {tagStripOffsets, offsets}, {tagSamplesPerPixel, []uint16{2}},
		{tagRowsPerStrip, []uint32{1}}, {tagStripBytes, slices.Repeat([]uint32{uint32(rowBytes)}, grid.Rows)}, {tagPlanar, []uint16{interleaved}},
		{tagExtraSamples, []uint16{0}}, {tagSampleFormat, []uint16{floating, floating}},
		{tagPixelScale, []float64{grid.Cell.X, grid.Cell.Y, 0}}, {tagTiepoint, []float64{0, 0, 0, grid.Origin.X, grid.Bounds().Max.Y, 0}},
	}, geoKeys(r.Frame), []tiffField{{tagMetadata, r.bandNames()}, {tagNoData, strconv.FormatFloat(*mean.NoData, 'g', -1, 64)}})))
	return err
}

// floatBits is 32, unless that would round a value by a share of its sd that could matter.
func (r *Result) floatBits() uint16 {
	for i, mean := range r.AtCells.Mean {
		if lost := float64(float32(mean)) - mean; !(lost*lost <= 1e-4*r.AtCells.Var[i]) {
			return 64
		}
	}
	return 32
}

func appendFloat(data []byte, value float64, bits uint16) []byte {
	if bits == 32 {
		return binary.LittleEndian.AppendUint32(data, math.Float32bits(float32(value)))
	}
	return binary.LittleEndian.AppendUint64(data, math.Float64bits(value))
}

func (r *Result) bandNames() string {
	// GDAL unescapes an item twice.
	escaped := func(text string) string { return html.EscapeString(html.EscapeString(profiles.Printable(text))) }
	text := `<GDALMetadata><Item name="FIELD">` + escaped(r.Field.Name) + "</Item>"
	for band, name := range []string{"mean", "sd"} {
		text += fmt.Sprintf(`<Item name="DESCRIPTION" sample="%d" role="description">%s</Item>`, band, name)
		if r.Field.Unit != "" {
			text += fmt.Sprintf(`<Item name="UNITTYPE" sample="%d" role="unittype">%s</Item>`, band, escaped(r.Field.Unit))
		}
	}
	return text + "</GDALMetadata>"
}

// geoKeys states the coordinate system.
func geoKeys(frame geo.Frame) []tiffField {
	const (
		modelType, rasterType, citation                                  = 1024, 1025, 1026
		geographicCRS, datum, angularUnits, ellipsoid, semiMajor         = 2048, 2050, 2054, 2056, 2057
		semiMinor, projectedCRS, projection, method, linearUnits         = 2058, 3072, 3074, 3075, 3076
		standardParallel, falseEasting, falseNorthing, centreLon         = 3078, 3082, 3083, 3088
		centreLat                                                        = 3089
		projected, geographic, pixelIsArea, equirectangular, userDefined = 1, 2, 1, 17, 32767
		wgs84, metre, degree                                             = 4326, 9001, 9102
	)
	// A key is its number, the tag that holds its value or 0, a count, and the value or its place.
	var keys [][]uint16
	var doubles []float64
	code := func(key, value uint16) []uint16 { return []uint16{key, 0, 1, value} }
	number := func(key uint16, value float64) []uint16 {
		doubles = append(doubles, value)
		return []uint16{key, tagGeoDoubles, 1, uint16(len(doubles) - 1)}
	}
	area, name := code(rasterType, pixelIsArea), []uint16{citation, tagGeoText, uint16(len(planeName) + 1), 0}
	switch {
	case frame.Degrees:
		keys = [][]uint16{code(modelType, geographic), area, code(geographicCRS, wgs84)}
	case profiles.OnEarth(frame):
		keys = [][]uint16{
			code(modelType, projected), area, name, code(geographicCRS, userDefined), code(datum, userDefined), code(angularUnits, degree),
			code(ellipsoid, userDefined), number(semiMajor, geo.EarthRadiusM), number(semiMinor, geo.EarthRadiusM),
			code(projectedCRS, userDefined), code(projection, userDefined), code(method, equirectangular), code(linearUnits, metre),
			number(standardParallel, frame.Origin.Lat), number(falseEasting, frame.OriginAt.X), number(falseNorthing, equatorY(frame)),
			number(centreLon, frame.Origin.Lon), number(centreLat, 0),
		}
	default:
		keys = [][]uint16{area, name, code(linearUnits, metre)}
	}
	fields := []tiffField{{tagGeoKeys, append([]uint16{1, 1, 0, uint16(len(keys))}, slices.Concat(keys...)...)}}
	if doubles != nil {
		fields = append(fields, tiffField{tagGeoDoubles, doubles})
	}
	if !frame.Degrees {
		fields = append(fields, tiffField{tagGeoText, planeName + "|"})
	}
	return fields
}

// tiffDirectory encodes fields, in rising order of tag, for some offset in the file.
func tiffDirectory(at uint32, fields []tiffField) []byte {
	const ascii, short, long, double, entryBytes, offsetBytes = 2, 3, 4, 12, 12, 4
	order := binary.LittleEndian
	entries, overflow := order.AppendUint16(nil, uint16(len(fields))), []byte(nil)
	overflowAt := at + uint32(2+entryBytes*len(fields)+offsetBytes)
	for _, field := range fields {
		kind, size := uint16(short), 2
		switch values := field.values.(type) {
		case string:
			kind, size, field.values = ascii, 1, []byte(values+"\x00")
		case []uint32:
			kind, size = long, 4
		case []float64:
			kind, size = double, 8
		}
		data, _ := binary.Append(nil, order, field.values) // each of those types has a fixed size
		entries = order.AppendUint32(order.AppendUint16(order.AppendUint16(entries, field.tag), kind), uint32(len(data)/size))
		if len(data) <= offsetBytes {
			entries = append(append(entries, data...), make([]byte, offsetBytes-len(data))...)
		} else {
			entries = order.AppendUint32(entries, overflowAt+uint32(len(overflow)))
			overflow = append(append(overflow, data...), make([]byte, len(data)%2)...)
		}
	}
	return append(order.AppendUint32(entries, 0), overflow...)
}
