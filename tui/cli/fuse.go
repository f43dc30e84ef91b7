package cli

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fieldfuse/core/fusion"
	"fieldfuse/core/geo"
	"fieldfuse/core/gp"
	"fieldfuse/mission"
	"fieldfuse/mission/export"
	"fieldfuse/mission/model"
	"fieldfuse/mission/readings"
	"fieldfuse/mission/replay"
	"fieldfuse/mission/view"
	"fieldfuse/profiles"
	"fieldfuse/tui/heatmap"
)

type fuseCommand struct {
	Inputs []string `arg:"" name:"input" help:"Tables, .tlog files or mission folders. Each file is one robot, unless it has a robot column."`
	Out    []string `sep:"none" placeholder:"FILE" help:"Where to write the map: .csv, .tif, .asc, .geojson, .png or .html. Repeatable. Default: CSV on standard output, or a picture if that is a terminal."`
	At     string   `placeholder:"POINTS.csv" help:"Predict at these places, in order, and not on a grid."`
	mapFlags
	View bool `help:"Open the result in the console."`
	JSON bool `name:"json" help:"Print a summary."`
}

// mapFlags say how to map tables and logs. Replay takes them too.
type mapFlags struct {
	Method     string   `enum:"auto,fudge,gpoe,mixture,pooled" default:"auto" help:"One of ${enum}. auto goes by cross-validation."`
	Components *int     `placeholder:"M" help:"How many GPs the mixture has, from 2 to 12. Default: a mission's own, or 3. With auto, it lets the mixture compete."`
	Area       string   `placeholder:"FILE" help:"Map this area: GeoJSON, KML or .plan. Default: a mission's own, or the ground near the samples."`
	CellM      *float64 `name:"cell-m" placeholder:"M" help:"Size of a cell. Default: about a hundred across."`
	tableFlags
	Raw bool `help:"Map every sample as it was read: leave none out, and correct no offset or drift."`
}

func (*fuseCommand) Help() string {
	return "Example:\n\n    fieldfuse fuse boat1.csv boat2.csv --value depth --area lake.geojson --out depth.tif --out report.html"
}

// fuseSummary is what --json prints.
type fuseSummary struct {
	Method      fusion.Method `json:"method"`
	RowsUsed    int           `json:"rows_used"`
	RowsSkipped int           `json:"rows_skipped"`
	// RowsScreened is how many of the rows used were then left out by screening.
	RowsScreened int             `json:"rows_screened"`
	Points       int             `json:"points"`
	Scores       []fusion.Score  `json:"scores,omitempty"`
	Robots       []export.Expert `json:"robots"`
	// Components is how many the mixture has, if there is one.
	Components int `json:"components,omitempty"`
	// LeftOut names the experts whose fit failed.
	LeftOut    []string         `json:"left_out,omitempty"`
	Inputs     []readings.Input `json:"inputs"`
	Screening  export.Screening `json:"screening,omitzero"`
	OutOfRange []export.Breach  `json:"out_of_range,omitempty"`
}

// fuseJob is one run of the command, filled in step by step.
type fuseJob struct {
	*fuseCommand
	env     *environment
	outputs []export.Output
	set     *readings.Set
	area    profiles.Area
	fused   model.Fusion
	result  export.Result
	summary fuseSummary
}

func (c *fuseCommand) Run(env *environment) error {
	job := &fuseJob{fuseCommand: c, env: env}
	for _, step := range []struct {
		doing string
		do    func() error
	}{{"", job.check}, {"Reading", job.read}, {"Fitting", job.fit}, {"Mapping", job.predict}, {"Writing", job.write}, {"", job.tell}} {
		env.showProgress("%s", step.doing)
		if err := step.do(); err != nil {
			env.showProgress("")
			return err
		}
	}
	if c.View {
		return job.view()
	}
	return nil
}

func (j *fuseJob) check() (err error) {
	switch {
	case j.Components == nil:
	case *j.Components < fusion.MinComponents || *j.Components > fusion.MaxComponents:
		return profiles.Refuse("--components", "takes %d to %d; for one GP, use --method pooled", fusion.MinComponents, fusion.MaxComponents)
	case j.Method != "auto" && j.Method != string(fusion.Mixture):
		return profiles.Refuse("--components", "is for --method mixture or auto; leave it out")
	}
	if j.At != "" && (j.Area != "" || j.CellM != nil) {
		return profiles.Refuse("--at", "names the places itself; leave out --area and --cell-m")
	}
	if j.View && needTerminal() != nil {
		return profiles.Refuse("--view", "needs a terminal; from a script, write a picture with --out map.png")
	}
	if j.outputs, err = outputsTo(j.Out, append([]string{j.At, j.Area}, j.Inputs...)); err != nil {
		return err
	}
	for _, output := range j.outputs {
		if output.NeedsGrid && j.At != "" {
			return profiles.Refuse(output.Paths()[0], "needs a grid, and --at gives only some places; write a .csv, or leave out --at")
		}
	}
	return nil
}

func (j *fuseJob) read() error { return j.readBy(readings.Read) }

func (j *fuseJob) readBy(read func([]string, profiles.Columns) (*readings.Set, error)) error {
	columns, err := j.columns()
	if err != nil {
		return err
	}
	if j.set, err = read(j.Inputs, columns); err != nil {
		return err
	}
	j.result.Frame = j.set.Frame
	if j.At != "" {
		j.result.Points, err = j.set.PointsAt(j.At, columns)
		return err
	}
	if j.area, err = j.set.Area(j.Area, j.CellM); err != nil {
		return err
	}
	if j.result.Cover(j.area); len(j.result.Cells.Centres) == 0 {
		return profiles.Refuse("--cell-m", "a size of %g m puts no cell centre in the area; make it smaller", j.area.CellM)
	}
	return nil
}

func (j *fuseJob) fit() (err error) {
	data := &j.set.Data
	data.Targets = func() []geo.Point {
		if j.At != "" {
			return j.result.Points
		}
		return j.result.Cells.Centres
	}
	data.Components, data.Raw = j.components(data.Components), data.Raw || j.Raw
	if j.fused.Fit, err = data.Fit(nil); err != nil {
		return profiles.Refuse(j.Inputs[0], "%v; check that the values are ordinary numbers in a sensible unit", err)
	}
	return nil
}

// needsScores is false where nobody would see them and there is nothing to choose: one robot's
// FuDGE, gPoE and pooled maps are the same.
func (j *fuseJob) needsScores(team *model.Team) bool {
	return j.JSON || j.View || slices.ContainsFunc(j.outputs, func(o export.Output) bool { return o.NeedsScores }) ||
		j.Method == "auto" && (j.fused.Mixture != nil || len(slices.DeleteFunc(slices.Clone(team.Experts), func(e gp.Model) bool { return e == nil })) > 1)
}

func (j *fuseJob) predict() error {
	team, result := model.NewTeam(j.set.Data, j.fused.Fit), &j.result
	if j.fused.Recommended = fusion.Pooled; j.needsScores(team) {
		j.env.showProgress("Comparing the methods")
		j.fused.Verdict = team.CrossValidate()
	}
	if result.Method = j.fused.Recommended; j.Method != "auto" {
		result.Method = fusion.Method(j.Method)
	}
	result.Limits = export.LimitsOf(j.set.Data, j.fused.Fit, j.set.Profile)
	result.AtPoints = export.Predict(team, result.Method, result.Points, func(share float64) {
		j.env.showProgress("Mapping %d places: %.0f%%", len(result.Points), 100*share)
	})
	if j.At == "" {
		result.PredictCells(team)
	}
	return nil
}

func (j *fuseJob) write() error {
	j.summarise()
	j.result.Field.Name, j.result.Field.Unit = j.set.Quantity()
	if slices.ContainsFunc(j.outputs, func(o export.Output) bool { return o.NeedsGrid }) {
		j.giveAccount()
	}
	return j.result.Write(j.outputs)
}

// giveAccount adds what pictures and the report show beside the map.
func (j *fuseJob) giveAccount() {
	result, set := &j.result, j.set
	if j.Area != "" || set.Profile != nil {
		result.Area = j.area // and not the edge of the ground near the samples, which is nobody's
	}
	if state := set.Mission(); state != nil && len(state.Robots) == len(set.Robots) {
		result.Tracks = export.TracksOf(state)
	} else {
		result.Tracks = export.TracksThrough(set.Robots, set.Data)
	}
	var names []string
	for _, input := range set.Inputs {
		name := filepath.Base(absolute(input.Path))
		if names = append(names, name); input.Warning != "" {
			result.Warnings = append(result.Warnings, name+": "+input.Warning)
		}
		for _, skip := range input.Skipped {
			result.Unread = append(result.Unread, export.Unread{Source: name, Reason: skip.String(), Count: skip.Rows})
		}
	}
	for _, name := range j.summary.LeftOut {
		result.Warnings = append(result.Warnings, model.LeftOutText(name))
	}
	if j.generated() {
		result.Warnings = append(result.Warnings, generatedNote)
	}
	result.About = "From " + strings.Join(names, ", ") + "."
	result.Scores, result.Experts, result.Screening = j.summary.Scores, j.summary.Robots, j.summary.Screening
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

func (j *fuseJob) summarise() {
	set, fit := j.set, j.fused.Fit
	j.summary = fuseSummary{
		Method: j.result.Method, Points: len(j.result.Points), Scores: j.fused.Scores, Inputs: set.Inputs, LeftOut: fit.LeftOutNames(set.Robots),
		RowsScreened: len(fit.Screening.Rejected), Screening: export.ScreeningOf(set.Data, fit, set.Robots, set.Frame, set.Origin), OutOfRange: j.result.Breaches(),
	}
	names, counts := append(slices.Clip(set.Robots), model.EarlierName), append(make([]int, len(set.Robots)), len(set.Data.Earlier))
	for _, sample := range set.Data.Samples {
		counts[sample.Robot]++
	}
	for expert, hyper := range fit.Experts {
		j.summary.Robots = append(j.summary.Robots, export.ExpertOf(names[expert], counts[expert], hyper))
		if slices.Contains(fit.LeftOut, expert) {
			j.summary.RowsSkipped += counts[expert]
		} else {
			j.summary.RowsUsed += counts[expert]
		}
	}
	if fit.Mixture != nil {
		j.summary.Components = len(fit.Mixture.Components)
	}
}

// tell puts the warnings below any picture, which would push them off the screen.
func (j *fuseJob) tell() error {
	env := j.env
	cols, rows, onTerminal := terminalSize(env.out)
	pictured := onTerminal && j.At == "" && !j.View && !j.JSON
	if pictured {
		j.printHeatmap(cols, rows)
	}
	j.warn()
	switch {
	case j.JSON:
		return export.WriteJSON(env.out, j.summary)
	case j.outputs == nil && !j.View && !pictured:
		if err := j.result.CSV(env.out); err != nil {
			return err
		}
		return printTable(env.log, j.closingRows())
	}
	return printTable(env.out, j.closingRows())
}

func (j *fuseJob) generated() bool { return j.set.Profile != nil && j.set.Profile.Field.Generated }

func (j *fuseJob) warn() {
	env, summary := j.env, &j.summary
	summary.RowsSkipped += tellSkipped(env, j.set.Inputs)
	if j.generated() {
		env.tell(generatedNote)
	}
	for _, name := range summary.LeftOut {
		env.tell("%s", model.LeftOutText(name))
	}
	if summary.Components < j.set.Data.Components {
		env.tell("a component needs %d samples, so the mixture has only %d", fusion.SamplesPerComponent, max(summary.Components, 1))
	}
	for _, finding := range summary.Screening.Findings {
		env.tell("screening: %s", finding)
	}
	for _, breach := range summary.OutOfRange {
		env.tell("%s", breach)
	}
}

func (j *fuseJob) printHeatmap(cols, rows int) {
	// The picture leaves room for the lines below it.
	const mostCols, mostRows, leastRows = 120, 36, 8
	mean, _ := j.result.Rasters()
	rows = max(min(rows-len(j.closingRows())-len(j.summary.Screening.Findings)-2*len(j.summary.OutOfRange)-4, mostRows), leastRows)
	lines := heatmap.Print(mean, heatmap.Scale(j.result.Scale()), profiles.Printable(j.result.Field.Unit), min(cols, mostCols), rows, j.env.look)
	_, _ = fmt.Fprint(j.env.out, strings.Join(lines, "\n")+"\n\n")
}

func (j *fuseJob) closingRows() [][]string {
	summary := &j.summary
	last := fmt.Sprintf("Mapped %q at %d places by %s, from %d rows.", summary.Inputs[0].ValueName, summary.Points, summary.Method.Title(), summary.RowsUsed)
	if summary.RowsScreened > 0 {
		last += fmt.Sprintf(" Screening left out %d of them, which --json lists.", summary.RowsScreened)
	}
	rows := append(scoreRows(summary.Scores, summary.Method, nil, "used"), []string{last})
	var written []string
	for _, output := range j.outputs {
		written = append(written, output.Paths()...)
	}
	if _, _, onTerminal := terminalSize(j.env.out); written != nil {
		rows = append(rows, []string{"Wrote " + strings.Join(written, ", ")})
	} else if onTerminal && j.At == "" {
		rows = append(rows, []string{"To keep the map, add --out with a .csv, .tif, .asc, .geojson, .png or .html file."})
	}
	return rows
}

// view opens the console at the end of the samples.
func (j *fuseJob) view() (err error) {
	if j.At != "" {
		if j.area, err = j.set.Area("", nil); err != nil {
			return err
		}
	}
	stored, err := replay.FromSet(j.set, j.area, j.fused)
	if err != nil {
		return err
	}
	player := replay.New(stored, "", 0, time.Now)
	if err := player.Order(view.Order{Control: view.Seek, Instruction: mission.Instruction{Command: mission.Command{Value: stored.State.TS}}}); err != nil {
		return err
	}
	return showConsole(context.Background(), j.env, player)
}
