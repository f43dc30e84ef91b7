package export

import (
	"bytes"
	"cmp"
	_ "embed" // for the template
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/plot/vg/vgsvg"

	"fieldfuse/core/fusion"
	"fieldfuse/core/gp"
	"fieldfuse/core/parallel"
	"fieldfuse/mission"
	"fieldfuse/profiles"
)

// Account is what the report says of how a map was made.
type Account struct {
	// Title is a mission's name, and About a line on where the samples came from.
	Title, About string
	Method       fusion.Method
	Scores       []fusion.Score
	// TruthRMSE is known only in a simulation.
	TruthRMSE map[fusion.Method]float64
	// Experts is in the order of the tracks.
	Experts []Expert
	// Budgets is empty but for a mission.
	Budgets   []Budgets
	Screening Screening
	// Unread counts the rows and readings that never became samples.
	Unread   []Unread
	Warnings []string
}

// Budgets is what a robot spent, and how it ended.
type Budgets struct {
	Robot, Ending string
	Used, Limit   profiles.Amounts
}

// Unread counts what a file or a robot gave that was not taken, for one reason.
type Unread struct {
	Source, Reason string
	Count          int
}

// maxListedReadings keeps the page readable.
const maxListedReadings = 500

//go:embed report.html
var reportText string

var reportTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("report").Funcs(template.FuncMap{
		"figure": figure, "label": label, "length": lengthText, "counted": counted, "clock": mission.ClockText,
		"count":   func(n int) string { return whole(float64(n)) },
		"percent": func(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) },
		"ink":     func(robot int) string { c := robotInk(robot); return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) },
	}).Parse(reportText))
})

// page is what the template is given. It has no methods, and all is worked out beforehand.
type page struct {
	Account
	Field                                profiles.Field
	MethodName, System, Area, Cell       string
	Low, High, Average, UsualSD, WorstSD float64
	Samples                              int
	Mean, SD, Tracks                     template.URL
	Errors                               []errorRow
	Spending                             []spendingRow
	Listed                               []ScreenedReading
	Degrees                              bool
}

type errorRow struct {
	fusion.Score
	Name string
	Used bool
	// Share is of the greatest error.
	Share, Truth float64
}

type spendingRow struct {
	Budgets
	Gauges []gauge
}

// gauge has no Limit for a resource with no budget.
type gauge struct {
	Used, Limit string
	Share       float64
}

// report writes one page that needs no other file, no network and no script.
func (r *Result) report(w io.Writer) error {
	const dotsPerPoint = 0.6 // browsers smooth a picture as they enlarge it
	m, cell := r.AtCells, r.Cells.Grid.Cell
	p := page{
		Account: r.Account, Field: r.Field, MethodName: r.Method.Title(), System: systemText(r.Frame), Degrees: r.Frame.Degrees,
		Area: areaText(float64(len(m.Mean)) * cell.X * cell.Y), Cell: lengthText(cell.X),
		Low: slices.Min(m.Mean), High: slices.Max(m.Mean), WorstSD: math.Sqrt(slices.Max(m.Var)), Errors: r.errorRows(),
		Listed: r.Screening.Readings[:min(len(r.Screening.Readings), maxListedReadings)],
	}
	p.Title = cmp.Or(p.Title, "Map of "+r.Field.Name)
	p.Average, _ = gp.MeanSD(m.Mean)
	meanVar, _ := gp.MeanSD(m.Var)
	p.UsualSD, p.Warnings = math.Sqrt(meanVar), slices.Clip(p.Warnings)
	for _, breach := range r.Breaches() {
		p.Warnings = append(p.Warnings, breach.String())
	}
	for _, expert := range r.Experts {
		p.Samples += expert.Samples
	}
	p.Samples -= len(r.Screening.Readings)
	for _, budgets := range r.Budgets {
		p.Spending = append(p.Spending, spendingRow{budgets, gaugesOf(budgets)})
	}
	// A fine map gets finer pictures than a coarse one needs.
	dots := min(max(dotsPerPoint, float64(max(r.Cells.Grid.Cols, r.Cells.Grid.Rows))/250), 1.5)
	jobs := []func(){
		func() { p.Mean = r.meanDrawing(720, 500, dots).url() },
		func() { p.SD = r.sdDrawing(720, 400, dots).url() },
		func() { p.Tracks = r.tracksDrawing(720, 400).url() },
		func() { reportTemplate() },
	}
	parallel.Chunks(len(jobs), 1, func(job, _ int) { jobs[job]() })
	return reportTemplate().Execute(w, p)
}

func (r *Result) errorRows() (rows []errorRow) {
	worst := math.SmallestNonzeroFloat64
	for _, score := range r.Scores {
		worst = max(worst, score.RMSE)
	}
	for _, score := range r.Scores {
		rows = append(rows, errorRow{score, score.Method.Title(), score.Method == r.Method, score.RMSE / worst, r.TruthRMSE[score.Method]})
	}
	return rows
}

func gaugesOf(budgets Budgets) (gauges []gauge) {
	for _, resource := range []struct {
		budget profiles.Setting
		text   func(float64) string
	}{
		{profiles.BudgetS, mission.ClockText}, {profiles.BudgetM, lengthText}, {profiles.BudgetSamples, whole},
		{profiles.BudgetWh, func(wh float64) string { return fmt.Sprintf("%.1f Wh", wh) }},
	} {
		used, limit := *budgets.Used.Of(resource.budget), *budgets.Limit.Of(resource.budget)
		if gauges = append(gauges, gauge{Used: resource.text(used)}); limit > 0 {
			gauges[len(gauges)-1] = gauge{resource.text(used), resource.text(limit), min(used/limit, 1)}
		}
	}
	return gauges
}

// url returns a drawing as an SVG image, in which a browser runs nothing.
func (d drawing) url() template.URL {
	canvas := vgsvg.New(d.page.X, d.page.Y)
	d.on(canvas)
	var svg bytes.Buffer
	_, _ = canvas.WriteTo(&svg)
	// Arial has the same widths, for readers who lack the font.
	text := bytes.ReplaceAll(svg.Bytes(), []byte("font-family:Liberation Sans"), []byte("font-family:Liberation Sans,Arial,sans-serif"))
	return template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(text))
}
