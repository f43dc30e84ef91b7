// Package export writes a mission's results. Every file is written whole or not at all.
package export

import (
	"bufio"
	"errors"
	"path/filepath"
	"strconv"

	"fieldfuse/core/fusion"
	"fieldfuse/mission"
	"fieldfuse/mission/model"
	"fieldfuse/profiles"
)

// Mission writes the samples, tracks, maps, report and summary of a mission into a folder. The
// truth, if there is one, scores the maps. A mission that was cut off before its fusion is fused first.
func Mission(folder string, s *mission.State, truth *profiles.Truth) (Summary, error) {
	// These come first, so that nothing that goes wrong with the maps can cost a sample.
	err := Observations(folder, s)
	fused := fusionOf(s)
	summary := summarise(s, fused)
	if len(s.Samples) > 0 {
		team := model.NewTeam(s.Data(), fused.Fit)
		if truth != nil {
			summary.TruthRMSE = model.NewScorer(s.Profile, truth, model.FullScorePoints).RMSE(team, s.Data().Methods()...)
		}
		err = errors.Join(err, writeMaps(folder, s, team, fused, &summary))
	}
	return summary, errors.Join(err, JSON(filepath.Join(folder, "summary.json"), summary))
}

// writeMaps also enters in the summary where the recommended map leaves the physical range.
func writeMaps(folder string, s *mission.State, team *model.Team, fused model.Fusion, summary *Summary) error {
	profile := s.Profile
	result := &Result{
		Frame: profile.Frame, Field: profile.Field, Limits: LimitsOf(s.Data(), fused.Fit, profile),
		Area: profile.Area, Tracks: TracksOf(s), Account: accountOf(s, *summary),
	}
	result.Area.Zones = s.Ground.Zones()
	result.Cover(profile.Area)
	var tables, pictures drafts
	if err := tables.finish(writeSheets(&tables, team, profile.Frame, result.Points, sheets(folder, s, team, fused.Recommended, &result.AtPoints))); err != nil {
		return err
	}
	result.PredictCells(team)
	summary.OutOfRange = result.Breaches()
	return pictures.finish(result.writeParts(&pictures, []part{
		{filepath.Join(folder, "report.html"), (*Result).report}, {filepath.Join(folder, "map.tif"), (*Result).geoTIFF},
	}))
}

func fusionOf(s *mission.State) model.Fusion {
	if s.Fused() {
		return *s.Fusion
	}
	if len(s.Samples) > 0 {
		if fused, err := s.Data().Fuse(); err == nil {
			return fused
		}
	}
	return model.Fusion{Fit: s.Fit(), Verdict: fusion.Verdict{Recommended: fusion.Pooled}}
}

func sheets(folder string, s *mission.State, team *model.Team, recommended fusion.Method, keep *fusion.Map) (sheets []sheet) {
	for _, method := range s.Data().Methods() {
		sheet := sheet{
			paths: []string{filepath.Join(folder, "maps", string(method)+".csv")},
			of:    func(atlas *model.Atlas) fusion.Map { return atlas.Fused(method) },
		}
		if method == recommended {
			sheet.paths, sheet.keep = append(sheet.paths, filepath.Join(folder, "map.csv")), keep
		}
		sheets = append(sheets, sheet)
	}
	for robot, expert := range team.Experts {
		name := model.EarlierName
		if robot < len(s.Robots) {
			name = "robot-" + s.Robots[robot].Name
		}
		if expert != nil {
			sheets = append(sheets, sheet{
				paths: []string{filepath.Join(folder, "maps", name+".csv")},
				of: func(atlas *model.Atlas) fusion.Map {
					own, _ := atlas.Own(robot)
					return own
				},
			})
		}
	}
	return sheets
}

// appendFix appends the columns that samples and tracks share.
func appendFix(row []byte, s *mission.State, robot int, fix mission.Fix) []byte {
	row = append(appendRounded(row, fix.TS, 3), ',')
	row = append(append(row, textCell(s.Robots[robot].Name)...), ',')
	return appendPosition(row, s.Profile.Frame, fix.At)
}

func writeSamples(path string, s *mission.State) error {
	return writeFile(path, func(w *bufio.Writer) {
		_, _ = w.WriteString("t_s,robot," + positionHeader(s.Profile.Frame) + ",value\n")
		for _, sample := range s.Samples {
			row := appendFix(w.AvailableBuffer(), s, sample.Robot, mission.Fix{TS: sample.TS, At: sample.At})
			_, _ = w.Write(append(strconv.AppendFloat(append(row, ','), sample.Value, 'g', -1, 64), '\n'))
		}
	})
}

func writeTracks(path string, s *mission.State) error {
	return writeFile(path, func(w *bufio.Writer) {
		_, _ = w.WriteString("t_s,robot," + positionHeader(s.Profile.Frame) + "\n")
		for robot, track := range s.Tracks {
			for _, fix := range track {
				_, _ = w.Write(append(appendFix(w.AvailableBuffer(), s, robot, fix), '\n'))
			}
		}
	})
}
