package export

import (
	"io"
	"math"
	"slices"
	"strconv"

	"fieldfuse/core/fusion"
	"fieldfuse/core/geo"
	"fieldfuse/core/parallel"
	"fieldfuse/mission/model"
)

// chunkPoints are predicted at a time, so that memory does not grow with the map.
const chunkPoints = 1 << 14

// Sheet is one map and where it goes.
type Sheet struct {
	// Paths are the files to write. Stream, if set, gets the same text.
	Paths  []string
	Stream io.Writer
	Map    func(*model.Atlas) fusion.Map
}

// ByMethod returns the Map of a sheet that holds a fused map.
func ByMethod(method fusion.Method) func(*model.Atlas) fusion.Map {
	return func(atlas *model.Atlas) fusion.Map { return atlas.Fused(method) }
}

// Maps writes maps as CSV, with a row for each point in order.
func Maps(team *model.Team, frame geo.Frame, points []geo.Point, sheets []Sheet) error {
	var files drafts
	outputs := make([]io.Writer, len(sheets))
	for i, sheet := range sheets {
		var copies []io.Writer
		if sheet.Stream != nil {
			copies = append(copies, sheet.Stream)
		}
		for _, path := range sheet.Paths {
			file, err := files.create(path)
			if err != nil {
				return files.finish(err)
			}
			copies = append(copies, file)
		}
		outputs[i] = io.MultiWriter(copies...)
	}
	texts := make([][]byte, len(sheets))
	for i := range texts {
		texts[i] = []byte(positionHeader(frame) + ",mean,sd,sd_reading\n")
	}
	for chunk := range slices.Chunk(points, chunkPoints) {
		atlas, maps := team.At(chunk), make([]fusion.Map, len(sheets))
		for i, sheet := range sheets {
			maps[i] = sheet.Map(atlas)
		}
		parallel.Chunks(len(sheets), 1, func(i, _ int) { texts[i] = appendRows(texts[i], frame, chunk, maps[i]) })
		for i, output := range outputs {
			if _, err := output.Write(texts[i]); err != nil {
				return files.finish(err)
			}
			texts[i] = texts[i][:0]
		}
	}
	return files.finish(nil)
}

func appendRows(text []byte, frame geo.Frame, points []geo.Point, m fusion.Map) []byte {
	for i, p := range points {
		text = appendPosition(text, frame, p)
		text = strconv.AppendFloat(append(text, ','), m.Mean[i], 'g', 10, 64)
		text = strconv.AppendFloat(append(text, ','), math.Sqrt(m.Var[i]), 'g', 7, 64)
		text = strconv.AppendFloat(append(text, ','), math.Sqrt(m.Var[i]+m.NoiseVar[i]), 'g', 7, 64)
		text = append(text, '\n')
	}
	return text
}
