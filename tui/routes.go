package tui

import (
	"fmt"
	"math"
	"slices"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"fieldfuse/core/geo"
	"fieldfuse/core/palette"
	"fieldfuse/mission/planning"
	"fieldfuse/mission/view"
	"fieldfuse/tui/heatmap"
)

// This file shows the plan: routes, foci, the contour that is sought, and what more budget would buy.

// tourInk stands for a robot's tour in ASCII. The letters leave out a sample's.
func tourInk(robot int) byte {
	const inks = "abcdefghijklmnpqrstuvwyz"
	return inks[robot%len(inks)]
}

// drawTour draws routes solid before the start. After it they are pale and dotted, unlike tracks,
// and all but the selected robot's are cut short so as not to hide the map.
func (c *Console) drawTour(canvas *heatmap.Canvas, picture view.Picture, robot int) {
	if picture.Tours == nil || len(picture.Tours[robot]) == 0 {
		return
	}
	path := picture.Tours[robot]
	if c.inSetup() {
		canvas.Path(path, 1, robotColour(robot), tourInk(robot))
		return
	}
	backwards := slices.Clone(path[1:])
	slices.Reverse(backwards)
	canvas.Path(recent(backwards, path[0], picture.Query.Pixels, robot == c.robot), 2, palette.Blend(robotColour(robot), white, 0.35), tourInk(robot))
}

// drawContour draws where a map of the field crosses the objective's threshold.
func (c *Console) drawContour(canvas *heatmap.Canvas, picture view.Picture, plane int) {
	plan, values := c.snapshot.Plan, picture.Planes[plane]
	if !plan.Contour || values == nil || !showsField(picture.Query.Layers[plane].Kind) {
		return
	}
	raster := geo.Raster{Grid: picture.Query.Pixels, Values: slices.Clone(values), NoData: new(math.Inf(-1))}
	for pixel, value := range values {
		if math.IsNaN(value) {
			raster.Values[pixel] = *raster.NoData
		}
	}
	for _, line := range raster.Contours(plan.Threshold) {
		canvas.Path(line, 1, white, '!')
	}
}

func showsField(kind view.Kind) bool {
	return kind == view.Mean || kind == view.Own || kind == view.Truth
}

// outlook is the expected uncertainty with other budgets, as of some premises.
type outlook struct {
	prospects []planning.Prospect
	premises  int
	err       error
}

// foresee asks for the outlook apart from the pictures, since it takes far longer than they do.
func (c *Console) foresee() tea.Cmd {
	plan := c.snapshot.Plan
	if !c.inSetup() || !plan.Current || c.foreseeing || c.outlook != nil && c.outlook.premises == plan.Premises {
		return nil
	}
	c.foreseeing = true
	return func() tea.Msg {
		picture, err := c.mission.Query(view.Query{Outlook: true})
		return outlook{picture.Outlook, plan.Premises, err}
	}
}

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

// outlookLine is the foot of the map in setup.
func (c *Console) outlookLine(width int) string {
	t, plan := &c.theme, c.snapshot.Plan
	switch {
	case !plan.Tours:
		return t.dim.Render("no routes: " + c.snapshot.Planner + " plans as it goes")
	case !plan.Current:
		return t.dim.Render("planning the routes" + t.either("…", "..."))
	case c.outlook == nil && !c.foreseeing:
		return ""
	case c.outlook == nil || c.outlook.premises != plan.Premises:
		return t.dim.Render("trying other budgets" + t.either("…", "..."))
	}
	line := t.dim.Render("budget")
	for _, prospect := range c.outlook.prospects {
		if width < 10*len(c.outlook.prospects) && prospect.BudgetTimes == 1 {
			continue // the title has it
		}
		line += t.dim.Render(fmt.Sprintf(" %s%g ", t.either("×", "x"), prospect.BudgetTimes)) + t.strong.Render(percent(prospect.ExpectedSD))
	}
	return line
}

// symbolKey explains as many of the map's symbols as fit, after any lead.
func (c *Console) symbolKey(picture view.Picture, lead string, width int) string {
	t, plan := &c.theme, c.snapshot.Plan
	var keys []string
	add := func(shown bool, rich, ascii, meaning string) {
		if shown {
			keys = append(keys, t.either(rich, ascii)+" "+meaning)
		}
	}
	inks := string(tourInk(0))
	if robots := len(c.snapshot.Robots); robots > 1 {
		inks += "-" + string(tourInk(robots-1))
	}
	add(plan.Contour && showsField(picture.Query.Layers[0].Kind), "⠒", "!", plan.Aim)
	add(plan.Tours && c.inSetup(), "⠒⠒", inks, "route")
	add(plan.Tours && c.started(), "⠂⠂", inks, "tour")
	add(c.started(), "◎", "X", "goal")
	add(c.started(), "•", "o", "sample")
	add(true, "⌂", "H", "home")
	add(true, "╱", "/", "zone")
	add(picture.Foci != nil, "⠪⠕", "$", "focus")
	add(c.started(), "⠒⠒", "'", "track")
	for _, key := range keys {
		if lead != "" {
			key = "  " + key
		}
		if ansi.StringWidth(lead+key) > width {
			break
		}
		lead += t.dim.Render(key)
	}
	return lead
}

// Portrait returns the map of a mission in setup, as the console draws it, within some characters.
func Portrait(m view.Mission, width, height int, look heatmap.Look) ([]string, error) {
	c, outer := New(m, look), size{width, height}
	if width < minSideWidth {
		return nil, nil
	}
	pixels := c.mapQuery(outer).Pixels
	outer = size{min(max(pixels.Cols+4, 50), width), pixels.Rows/2 + 2 + mapFooterLines}
	picture, err := m.Query(c.mapQuery(outer))
	if err != nil {
		return nil, err
	}
	return c.theme.encodable(c.mapPanel(picture, nil, outer)), nil
}

// doubtShades is dull, so that the routes stand out on it. It stops short of black, to keep the area's shape.
var doubtShades = palette.Palette{0x202640, 0x343c60, 0x505a80, 0x7c829f, 0xb0b2c0}
