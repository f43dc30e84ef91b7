package export

import (
	"io"
	"math"
	"slices"

	"fieldfuse/core/fusion"
	"fieldfuse/core/geo"
	"fieldfuse/mission/model"
)

// chunkPoints are predicted at a time, so that memory does not grow with the map times the robots.
const chunkPoints = 1 << 15

// Predict returns a team's map at some points. Progress, if set, is told the share that is done.
func Predict(team *model.Team, method fusion.Method, points []geo.Point, progress func(share float64)) (whole fusion.Map) {
	for chunk := range slices.Chunk(points, chunkPoints) {
		if progress != nil {
			progress(float64(len(whole.Mean)) / float64(len(points)))
		}
		extend(&whole, team.At(chunk).Fused(method), len(points))
	}
	return whole
}

// extend adds a part to a map that will have some points in all.
func extend(whole *fusion.Map, part fusion.Map, points int) {
	if len(part.Mean) == points {
		*whole = part
		return
	}
	join := func(all, more []float64) []float64 { return append(slices.Grow(all, points-len(all)), more...) }
	whole.Mean, whole.Var, whole.NoiseVar = join(whole.Mean, part.Mean), join(whole.Var, part.Var), join(whole.NoiseVar, part.NoiseVar)
}

// sheet is one of a mission's maps and where it goes.
type sheet struct {
	paths []string
	of    func(*model.Atlas) fusion.Map
	// keep, if set, gets the whole map.
	keep *fusion.Map
}

// writeSheets writes maps as CSV, from one consultation of the experts.
func writeSheets(files *drafts, team *model.Team, frame geo.Frame, points []geo.Point, sheets []sheet) error {
	outputs := make([]io.Writer, len(sheets))
	for i, sheet := range sheets {
		var copies []io.Writer
		for _, path := range sheet.paths {
			file, err := files.create(path)
			if err != nil {
				return err
			}
			copies = append(copies, file)
		}
		outputs[i] = io.MultiWriter(copies...)
		_, _ = io.WriteString(outputs[i], mapHeader(frame))
	}
	for chunk := range slices.Chunk(points, chunkPoints) {
		atlas := team.At(chunk)
		for i, sheet := range sheets {
			part := sheet.of(atlas)
			if sheet.keep != nil {
				extend(sheet.keep, part, len(points))
			}
			if err := writeMapRows(outputs[i], frame, chunk, part); err != nil {
				return err
			}
		}
	}
	return nil
}

// CSV writes the map with a row for each point, in order.
func (r *Result) CSV(w io.Writer) error {
	if _, err := io.WriteString(w, mapHeader(r.Frame)); err != nil {
		return err
	}
	return writeMapRows(w, r.Frame, r.Points, r.AtPoints)
}

func mapHeader(frame geo.Frame) string { return positionHeader(frame) + ",mean,sd,sd_reading\n" }

func writeMapRows(w io.Writer, frame geo.Frame, points []geo.Point, m fusion.Map) error {
	return writeRows(w, len(points), 64, func(text []byte, i int) []byte {
		text = appendPosition(text, frame, points[i])
		text = appendDigits(append(text, ','), m.Mean[i], 10)
		text = appendDigits(append(text, ','), math.Sqrt(m.Var[i]), 7)
		text = appendDigits(append(text, ','), math.Sqrt(m.Var[i]+m.NoiseVar[i]), 7)
		return append(text, '\n')
	})
}
