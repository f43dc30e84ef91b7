package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"fieldfuse/core/fusion"
	"fieldfuse/core/geo"
	"fieldfuse/mission/export"
	"fieldfuse/mission/journal"
	"fieldfuse/mission/model"
	"fieldfuse/mission/readings"
	"fieldfuse/profiles"
)

type fuseCommand struct {
	Inputs     []string `arg:"" name:"input" help:"Tables, .tlog files or mission folders. Each file is one robot, unless it has a robot column."`
	Out        []string `sep:"none" placeholder:"FILE.csv" help:"Where to write the map. Repeatable. Default: standard output."`
	Method     string   `enum:"auto,fudge,gpoe,mixture,pooled" default:"auto" help:"One of ${enum}. auto goes by cross-validation."`
	Components *int     `placeholder:"M" help:"How many GPs the mixture has, from 2 to 12. Default: a mission's own, or 3. With auto, it lets the mixture compete."`
	At         string   `placeholder:"POINTS.csv" help:"Predict at these places, in order, and not on a grid."`
	Area       string   `placeholder:"FILE" help:"Map this GeoJSON area. Default: a mission's own, or the rectangle round the samples."`
	CellM      *float64 `name:"cell-m" placeholder:"M" help:"Size of a cell. Default: about a hundred across."`
	tableFlags
	JSON bool `name:"json" help:"Print a summary."`
}

func (*fuseCommand) Help() string {
	return "Example:\n\n    fieldfuse fuse boat1.csv boat2.csv --value depth --area lake.geojson --out depth.csv"
}

// fuseSummary is what --json prints.
type fuseSummary struct {
	Method      fusion.Method   `json:"method"`
	RowsUsed    int             `json:"rows_used"`
	RowsSkipped int             `json:"rows_skipped"`
	Points      int             `json:"points"`
	Scores      []fusion.Score  `json:"scores,omitempty"`
	Robots      []export.Expert `json:"robots"`
	// Components is how many the mixture has, if there is one.
	Components int `json:"components,omitempty"`
	// LeftOut names the experts whose fit failed.
	LeftOut []string         `json:"left_out,omitempty"`
	Inputs  []readings.Input `json:"inputs"`
}

func (c *fuseCommand) Run(env *environment) error {
	if err := c.check(); err != nil {
		return err
	}
	columns, err := c.columns()
	if err != nil {
		return err
	}
	set, err := readings.Read(c.Inputs, columns)
	if err != nil {
		return err
	}
	points, err := c.points(set, columns)
	if err != nil {
		return err
	}
	set.Data.Components = c.components(set.Data.Components)
	fit, err := set.Data.Fit(nil)
	if err != nil {
		return profiles.Refuse(c.Inputs[0], "%v; check that the values are ordinary numbers in a sensible unit", err)
	}
	team, summary := model.NewTeam(set.Data, fit), summariseFuse(env, set, fit)
	summary.Method, summary.Points = fusion.Method(c.Method), len(points)
	if c.Method == "auto" || c.JSON {
		verdict := team.CrossValidate()
		if summary.Scores = verdict.Scores; c.Method == "auto" {
			summary.Method = verdict.Recommended
		}
	}
	for _, offset := range team.Offsets() {
		env.tell("%s reads %+.3g against the others where they overlap", set.Robots[offset.Robot], offset.By)
	}
	sheet := export.Sheet{Paths: c.Out, Map: export.ByMethod(summary.Method)}
	if c.Out == nil && !c.JSON {
		sheet.Stream = env.out
	}
	if err := export.Maps(team, set.Frame, points, []export.Sheet{sheet}); err != nil {
		return err
	}
	switch {
	case c.JSON:
		return export.WriteJSON(env.out, summary)
	case c.Out == nil:
		return c.print(env.log, summary)
	}
	return c.print(env.out, summary)
}

// components returns the size of the mixture to fit, given that of the missions, or 0 for none.
func (c *fuseCommand) components(own int) int {
	const byDefault = 3
	switch {
	case c.Components != nil:
		return *c.Components
	case c.Method == string(fusion.Mixture):
		return cmp.Or(own, byDefault)
	case c.Method == "auto":
		return own
	}
	return 0
}

func (c *fuseCommand) check() error {
	switch {
	case c.Components == nil:
	case *c.Components < fusion.MinComponents || *c.Components > fusion.MaxComponents:
		return profiles.Refuse("--components", "takes %d to %d; for one GP, use --method pooled", fusion.MinComponents, fusion.MaxComponents)
	case c.Method != "auto" && c.Method != string(fusion.Mixture):
		return profiles.Refuse("--components", "is for --method mixture or auto; leave it out")
	}
	if c.At != "" && (c.Area != "" || c.CellM != nil) {
		return profiles.Refuse("--at", "names the places itself; leave out --area and --cell-m")
	}
	c.Out = slices.Compact(slices.Sorted(slices.Values(c.Out)))
	for _, path := range c.Out {
		if extensionOf(path) != ".csv" {
			return profiles.Refuse(path, "is in a format that cannot be written; end the name in .csv")
		}
		if err := checkNotOwn(path); err != nil {
			return err
		}
		target, err := os.Stat(path)
		for _, input := range append([]string{c.At}, c.Inputs...) {
			if source, _ := os.Stat(input); err == nil && os.SameFile(source, target) {
				return profiles.Refuse(path, "is also an input, and would be lost; write the map to another file")
			}
		}
	}
	return nil
}

func checkNotOwn(path string) error {
	if journal.IsResult(path) {
		return profiles.Refuse(path, "is one of a mission's own files, and would be lost; write to another file")
	}
	return nil
}

func (c *fuseCommand) points(set *readings.Set, columns profiles.Columns) ([]geo.Point, error) {
	if c.At != "" {
		return set.PointsAt(c.At, columns)
	}
	return set.Cells(c.Area, c.CellM)
}

// summariseFuse also tells the user what was left out.
func summariseFuse(env *environment, set *readings.Set, fit model.Fit) fuseSummary {
	summary := fuseSummary{RowsSkipped: tellSkipped(env, set.Inputs), Inputs: set.Inputs, LeftOut: fit.LeftOutNames(set.Robots)}
	names := append(slices.Clip(set.Robots), model.EarlierName)
	for expert, samples := range set.Data.ByRobot() {
		summary.Robots = append(summary.Robots, export.ExpertOf(names[expert], len(samples), fit.Experts[expert]))
		if slices.Contains(fit.LeftOut, expert) {
			summary.RowsSkipped += len(samples)
			env.tell("%s", model.LeftOutText(names[expert]))
		} else {
			summary.RowsUsed += len(samples)
		}
	}
	if fit.Mixture != nil {
		summary.Components = len(fit.Mixture.Components)
	}
	if summary.Components < set.Data.Components {
		env.tell("a component needs %d samples, so the mixture has only %d", fusion.SamplesPerComponent, max(summary.Components, 1))
	}
	return summary
}

func (c *fuseCommand) print(w io.Writer, summary fuseSummary) error {
	last := fmt.Sprintf("Mapped %q at %d places by %s, from %d rows.", summary.Inputs[0].ValueName, summary.Points, summary.Method.Title(), summary.RowsUsed)
	if c.Out != nil {
		last += " Wrote " + strings.Join(c.Out, ", ")
	}
	return printTable(w, append(scoreRows(summary.Scores, summary.Method, nil, "used"), []string{last}))
}
