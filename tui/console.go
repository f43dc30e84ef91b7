// Package tui is the console. It draws snapshots and pictures of a mission and sends it orders;
// the mission runs outside it and outlives it.
package tui

import (
	"reflect"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"fieldfuse/core/fusion"
	"fieldfuse/core/geo"
	"fieldfuse/mission/view"
	"fieldfuse/profiles"
	"fieldfuse/tui/heatmap"
)

const noticeFor = 5 * time.Second

// screen is what fills the body.
type screen int

const (
	mapScreen screen = iota
	sideBySideScreen
	resultScreen
	preflightScreen
	whyScreen
	helpScreen
)

// Console is the root model.
type Console struct {
	mission  view.Mission
	snapshot view.Snapshot
	theme    theme
	size     size
	pace     pace
	now      func() time.Time

	screen screen
	// robot and setting are the selected ones.
	robot, setting int
	editing        bool
	layer          view.Kind
	method         fusion.Method
	hideTracks     bool
	// cursor is nil until an arrow is pressed.
	cursor *geo.Point
	// zoom doubles the scale at each step, about zoomCentre.
	zoom       int
	zoomCentre geo.Point

	// pictures answer asked, as of askedAt; drawing is true while newer ones are being made.
	pictures []view.Picture
	asked    []view.Query
	askedAt  int
	drawing  bool

	// outlook is nil until one has come; foreseeing is true while the next is being made.
	outlook    *outlook
	foreseeing bool

	prompt *prompt
	notice notice
	// awaitingFusion shows the result when it comes; leaving quits once the mission is over.
	awaitingFusion, leaving bool
	// closed quits at once.
	closed bool
}

type notice struct {
	text  string
	bad   bool
	until time.Time
}

type (
	faultMsg    struct{ err error }
	picturesMsg struct {
		pictures []view.Picture
		err      error
	}
)

// New returns a console on a mission.
func New(m view.Mission, look heatmap.Look) *Console {
	c := &Console{mission: m, theme: newTheme(look), now: time.Now, layer: view.Mean, method: fusion.FuDGE, size: size{80, 24}}
	c.pace = pace{sentBytes: func() int { return 0 }, countedAt: c.now(), wait: eagerFrame}
	if c.refresh(); c.inSetup() && !c.snapshot.Simulated {
		c.screen = preflightScreen
	}
	if slices.Contains(c.snapshot.Methods, fusion.Mixture) {
		c.method = fusion.Mixture
	}
	return c
}

// Init implements tea.Model.
func (c *Console) Init() tea.Cmd { return c.pace.nextFrame() }

// Update implements tea.Model. Pasted text is never taken as keys, and no panic ends the console.
func (c *Console) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	renewTimer := msg == frameMsg{c.pace.serial}
	if _, pressed := msg.(tea.KeyPressMsg); pressed {
		renewTimer = c.pace.wait > eagerFrame
		c.pace.hurry(c.now())
	}
	var cmd tea.Cmd
	if fault := survive(func() { cmd = c.update(msg) }); fault != nil {
		c.complain(fault)
	}
	if renewTimer {
		cmd = tea.Batch(cmd, c.pace.nextFrame())
	}
	return c, cmd
}

// guarded makes a command's panic into a message.
func guarded(cmd tea.Cmd) tea.Cmd {
	if cmd == nil {
		return nil
	}
	return func() (msg tea.Msg) {
		if fault := survive(func() { msg = cmd() }); fault != nil {
			return faultMsg{fault}
		}
		return msg
	}
}

func (c *Console) update(msg tea.Msg) tea.Cmd {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		c.size = size{max(msg.Width, 0), max(msg.Height, 0)}
	case frameMsg:
		if c.now().After(c.notice.until) {
			c.notice = notice{}
		}
		before := c.snapshot
		c.refresh()
		c.pace.count(c.now(), c.size, c.snapshot.Revision != before.Revision || c.snapshot.Clock != before.Clock)
		cmd = guarded(c.foresee())
	case faultMsg:
		c.drawing = false
		c.complain(msg.err)
		return nil
	case picturesMsg:
		if c.drawing = false; msg.err != nil {
			c.complain(msg.err)
		} else {
			c.pictures, c.pace.repainted = msg.pictures, true
		}
		if reflect.DeepEqual(c.asked, c.queries()) {
			return nil // the next frame is soon enough
		}
	case outlook:
		if c.foreseeing = false; msg.err != nil {
			c.complain(msg.err)
		}
		if msg.prospects != nil || msg.err != nil { // else the settings changed before it was begun
			c.outlook = &msg
		}
		return nil
	case tea.KeyPressMsg:
		c.press(msg)
	case tea.PasteMsg:
		if c.prompt != nil {
			c.prompt.paste(msg)
		} else {
			c.say("Pasted text is not taken as keys.")
		}
	}
	if c.closed || c.leaving && c.snapshot.Files.Done {
		return tea.Quit
	}
	return tea.Batch(cmd, guarded(c.draw()))
}

// refresh takes a new snapshot, and turns to the result when there is a new one to see.
func (c *Console) refresh() {
	before := c.snapshot
	c.snapshot = c.mission.Snapshot()
	c.followReplay(before.Timeline)
	now := &c.snapshot
	switch {
	case now.Phase.Over() && !before.Phase.Over() && c.screen != whyScreen:
		c.prompt, c.editing, c.awaitingFusion = nil, false, false
		if c.screen = resultScreen; now.Fusion != nil {
			c.method = now.Fusion.Recommended
		}
	case c.screen == preflightScreen && !c.inSetup():
		c.screen = mapScreen
	case c.awaitingFusion && !now.Fusing:
		c.screen, c.awaitingFusion = resultScreen, false
	case c.screen == resultScreen && now.Fusion == nil && !now.Phase.Over():
		c.screen = mapScreen // a replay went back to before it
	}
}

// draw asks for new pictures, off this goroutine, if those at hand are out of date.
func (c *Console) draw() tea.Cmd {
	queries := c.queries()
	if c.drawing || (c.askedAt == c.snapshot.Revision || !c.affordsPictures()) && reflect.DeepEqual(queries, c.asked) {
		return nil
	}
	c.drawing, c.asked, c.askedAt = true, queries, c.snapshot.Revision
	return func() tea.Msg {
		var msg picturesMsg
		for _, query := range queries {
			picture, err := c.mission.Query(query)
			if err != nil {
				return picturesMsg{err: err}
			}
			msg.pictures = append(msg.pictures, picture)
		}
		return msg
	}
}

// pictureFor returns the latest picture of a viewport, which may show the layers of a moment ago,
// or an empty one.
func (c *Console) pictureFor(query view.Query) view.Picture {
	for _, picture := range c.pictures {
		if picture.Query.Pixels == query.Pixels && len(picture.Query.Layers) == len(query.Layers) {
			return picture
		}
	}
	return view.Picture{Query: query, Planes: make([][]float64, len(query.Layers))}
}

// order sends an order, and says whether it was taken.
func (c *Console) order(order view.Order) bool {
	err := c.mission.Order(order)
	if c.notice = (notice{}); err != nil {
		c.complain(err)
	}
	c.refresh()
	return err == nil
}

func (c *Console) say(text string) {
	c.notice = notice{profiles.Printable(text), false, c.now().Add(noticeFor)}
}

func (c *Console) complain(err error) {
	c.notice = notice{profiles.Printable(err.Error()), true, c.now().Add(noticeFor)}
}

// View implements tea.Model.
func (c *Console) View() tea.View {
	var lines []string
	if fault := survive(func() { lines = c.frame() }); fault != nil {
		lines = c.faultFrame(fault)
	}
	v := tea.NewView(strings.Join(c.theme.encodable(lines), "\n"))
	v.AltScreen = true
	return v
}
