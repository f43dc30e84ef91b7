package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/charmbracelet/x/term"

	"fieldfuse/mission/export"
	"fieldfuse/mission/trial"
	"fieldfuse/profiles"
)

type compareCommand struct {
	Profile         string   `arg:"" predictor:"profile" help:"A TOML file, or a built-in profile: ${builtins}. Every robot is simulated, whatever its link."`
	Seeds           int      `default:"10" placeholder:"N" help:"Missions for each variant."`
	Vary            []string `sep:"none" placeholder:"KEY=a,b" help:"A key whose values to compare. Repeatable: every combination is a variant."`
	Over            []string `sep:"none" placeholder:"KEY=a,b" help:"A key whose values to average over, such as several fields. Repeatable."`
	Set             []string `sep:"none" placeholder:"KEY=VALUE" help:"Override a key in every mission. Repeatable."`
	RandomHomes     bool     `help:"Draw each robot's home afresh for each seed."`
	Obstacles       int      `placeholder:"N" help:"Draw this many round obstacles for each seed, which only copters may cross."`
	ObstacleRadiusM float64  `name:"obstacle-radius-m" default:"0.5" placeholder:"M" help:"Their radius."`
	Out             []string `sep:"none" placeholder:"FILE" help:"Write each mission's results (.csv), everything (.json), or error against time (.png, .svg). Repeatable."`
	JSON            bool     `name:"json" help:"Print JSON in place of the table."`
}

func (*compareCommand) Help() string {
	return "Example:\n\n    fieldfuse compare demo --vary plan.planner=ucb,rc-das,random --seeds 20 --out errors.png"
}

type comparison struct {
	Rows     []trial.Row     `json:"rows"`
	Variants []trial.Variant `json:"variants"`
}

func extensionOf(path string) string { return strings.ToLower(filepath.Ext(path)) }

func (c *compareCommand) Run(env *environment) error {
	for _, path := range c.Out {
		if !slices.Contains([]string{".csv", ".json", ".png", ".svg"}, extensionOf(path)) {
			return profiles.Refuse(path, "is in a format that cannot be written; end the name in .csv, .json, .png or .svg")
		}
		if err := checkNotOwn(path); err != nil {
			return err
		}
	}
	variants, err := trial.Run(trial.Design{
		Profile: c.Profile, Set: c.Set, Vary: c.Vary, Over: c.Over, Seeds: c.Seeds,
		Chance: trial.Chance{Homes: c.RandomHomes, Obstacles: c.Obstacles, ObstacleRadiusM: c.ObstacleRadiusM},
	}, progressBar(env))
	if err != nil {
		return err
	}
	result := comparison{trial.Summarise(variants), variants}
	for _, path := range c.Out {
		err = errors.Join(err, result.write(path))
	}
	if c.JSON {
		return errors.Join(err, export.WriteJSON(env.out, result))
	}
	return errors.Join(err, printTable(env.out, result.table()), printTable(env.out, lineChart(timeLabel, errorLabel, result.curves())))
}

// progressBar draws nothing unless a person is watching.
func progressBar(env *environment) func(done, total int) {
	const width = 40
	var mutex sync.Mutex
	watched, shown := term.IsTerminal(os.Stderr.Fd()), 0
	return func(done, total int) {
		mutex.Lock()
		defer mutex.Unlock()
		if shown = max(shown, done); watched && shown < total {
			_, _ = fmt.Fprintf(env.log, "\r[%-*s] %d/%d", width, strings.Repeat("#", width*shown/total), shown, total)
		} else if watched {
			_, _ = fmt.Fprintf(env.log, "\r%*s\r", width+16, "")
		}
	}
}

func (c comparison) write(path string) error {
	switch extensionOf(path) {
	case ".json":
		return export.JSON(path, c)
	case ".csv":
		rows := [][]any{{"variant", "case", "seed", "method", "rmse", "coverage95", "path_m", "walk_m", "cost_s", "samples", "duration_s"}}
		for _, variant := range c.Variants {
			for _, f := range variant.Flights {
				for _, method := range f.Methods() {
					rows = append(rows, []any{variant.Name, f.Case, f.Seed, string(method), f.Scores[method].RMSE, f.Scores[method].Coverage, f.PathM, f.WalkM, f.CostS, f.Samples, f.DurationS})
				}
			}
		}
		return export.Table(path, rows)
	}
	return export.Chart(path, timeLabel, errorLabel, c.curves())
}

const timeLabel, errorLabel = "seconds spent", "RMSE of the map so far"

func (c comparison) curves() (all []export.Series) {
	for _, variant := range c.Variants {
		all = append(all, export.Series{Name: variant.Name, Points: variant.Curve()})
	}
	return all
}

func (c comparison) table() (rows [][]string) {
	p := func(value *float64) string {
		if value == nil {
			return "-"
		}
		return fmt.Sprintf("%.2g", *value)
	}
	rest := c.Rows
	for i, variant := range c.Variants {
		group := rest[:len(variant.Methods())]
		first := group[0]
		rest = rest[len(group):]
		rows = append(rows,
			[]string{fmt.Sprintf("%c %s", seriesMark(i), first.Variant)},
			[]string{fmt.Sprintf("  %.1f samples in %.0f s; path %.0f m (%.0f m between samples) and %.0f robot-seconds", first.Samples, first.DurationS, first.PathM, first.WalkM, first.CostS)},
			[]string{"", "map", "RMSE", "95% interval", "coverage", "p against A", "p against FuDGE"})
		for _, row := range group {
			rows = append(rows, []string{
				"", row.Method.Title(), fmt.Sprintf("%.4g", row.RMSE), fmt.Sprintf("%.4g to %.4g", row.RMSELow, row.RMSEHigh),
				fmt.Sprintf("%.0f%%", 100*row.Coverage), p(row.PVariant), p(row.PMethod),
			})
		}
		rows = append(rows, nil)
	}
	return append(rows, []string{fmt.Sprintf("Means of %d missions each. RMSE is a geometric mean; p is paired and two-sided.", len(c.Variants[0].Flights))}, nil)
}
