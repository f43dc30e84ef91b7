package tui

import (
	"math"
	"slices"

	"fieldfuse/mission"
	"fieldfuse/mission/view"
	"fieldfuse/tui/heatmap"
)

const (
	minSideWidth = 36
	// Below these there is no room for a map.
	minMapWidth, minMapHeight = 60, 14
	// mapFooterLines hold the legend and the cursor's reading.
	mapFooterLines = 2
)

// layout holds the sizes of the panels. One that is not shown has no height.
type layout struct {
	body, main, side              size
	team, experts, errors, events size
	// errorsBesideEvents saves height where the side is wide.
	errorsBesideEvents bool
}

func (c *Console) cramped() bool { return c.size.width < minMapWidth || c.size.height < minMapHeight }

func (c *Console) inSetup() bool {
	return c.snapshot.Phase == mission.Setup && !c.snapshot.Clock.Replay
}

func (c *Console) showsEditor() bool { return c.inSetup() || c.editing }

func (c *Console) layout() layout {
	l := layout{body: size{c.size.width, c.size.height - 2 - c.timelineHeight()}}
	span := c.snapshot.Bounds.Span()
	rows := float64(l.body.height - 2 - mapFooterLines)
	wanted := int(math.Ceil(min(2*rows*span.X/span.Y, 1000))) + 4
	sideWidth := min(max(l.body.width-wanted, minSideWidth, l.body.width/4), l.body.width*11/20)
	if c.showsEditor() {
		sideWidth = min(sideWidth, 72)
	}
	l.main, l.side = size{l.body.width - sideWidth, l.body.height}, size{sideWidth, l.body.height}
	if c.showsEditor() {
		return l
	}

	left := l.side.height
	take := func(height int) size {
		height = min(height, left)
		left -= height
		return size{sideWidth, height}
	}
	const lowestBelowTeam, minExpertsHeight, logHeight = 8, 10, 11
	l.team = take(min(c.teamLines(textWidth(l.side))+2, max(left-lowestBelowTeam, 5)))
	l.errorsBesideEvents = sideWidth >= 90
	if below := logHeight + 5; sideWidth >= 60 && left-below >= minExpertsHeight {
		if l.errorsBesideEvents {
			below = logHeight
		}
		tiles := c.tile(size{sideWidth, left - below}.inner(), len(c.snapshot.Robots))
		l.experts = take(tiles.height() + 2)
	}
	if l.errorsBesideEvents {
		l.errors, l.events = size{sideWidth / 3, left}, size{sideWidth - sideWidth/3, left}
		return l
	}
	if left >= 8 {
		l.errors = take(min(max(left/3, 4), 8))
	}
	l.events = take(left)
	return l
}

// queries returns the pictures that the screen needs.
func (c *Console) queries() []view.Query {
	if c.cramped() {
		return nil
	}
	l := c.layout()
	switch {
	case c.screen == helpScreen, c.screen == preflightScreen, c.screen == whyScreen:
		return c.asked
	case c.screen == sideBySideScreen:
		return []view.Query{c.sideBySideQuery(l.body)}
	case c.screen == resultScreen:
		return []view.Query{c.resultQuery(l.body)}
	case l.experts.height > 0:
		return []view.Query{c.mapQuery(l.main), c.expertsQuery(l.experts)}
	}
	return []view.Query{c.mapQuery(l.main)}
}

// frame returns the whole screen, line by line.
func (c *Console) frame() []string {
	t, width, height := &c.theme, c.size.width, c.size.height
	if width < 1 || height < 1 {
		return nil
	}
	if c.tiny() {
		return c.tinyFrame()
	}
	body := c.body()
	// A question or a notice lies over the foot of the body, so that nothing moves when it comes.
	banner := c.banner()
	banner = banner[:min(len(banner), len(body))]
	for i, line := range banner {
		body[len(body)-len(banner)+i] = t.fit(line, width)
	}
	return slices.Concat([]string{c.header()}, body, c.timeline(), []string{c.footer()})
}

func (c *Console) body() block {
	whole := size{c.size.width, c.size.height - 2 - c.timelineHeight()}
	switch {
	case c.screen == helpScreen:
		return c.helpPanel(whole)
	case c.screen == preflightScreen:
		return c.preflightPanel(whole)
	case c.screen == whyScreen:
		return c.whyPanels(whole)
	case c.cramped():
		return c.theme.fill(c.teamRows(whole.width-2, whole.height), whole)
	case c.screen == sideBySideScreen:
		return c.sideBySidePanel(whole)
	case c.screen == resultScreen:
		return c.resultPanel(whole)
	}
	return c.mapScreenBody(c.layout())
}

func (c *Console) mapScreenBody(l layout) block {
	picture := c.pictureFor(c.mapQuery(l.main))
	if c.showsEditor() {
		return beside(c.mapPanel(picture, nil, l.main), c.editorPanels(l.side))
	}
	side := c.teamPanel(l.team)
	var alike [][]float64
	if l.experts.height > 0 {
		experts, kind := c.pictureFor(c.expertsQuery(l.experts)), picture.Query.Layers[0].Kind
		var shared *heatmap.Scale
		if showsField(kind) {
			alike = experts.Planes
			scale, _ := c.scaleFor(kind, slices.Concat(picture.Planes, alike)...)
			shared = &scale
		}
		side = append(side, c.expertsPanel(experts, shared, l.experts)...)
	}
	if errors, events := c.errorsPanel(picture, l.errors), c.eventsPanel(l.events); l.errorsBesideEvents {
		side = append(side, beside(errors, events)...)
	} else {
		side = slices.Concat(side, errors, events)
	}
	return beside(c.mapPanel(picture, alike, l.main), side)
}
