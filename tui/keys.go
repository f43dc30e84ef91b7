package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"fieldfuse/mission"
	"fieldfuse/mission/view"
	"fieldfuse/robotlink"
)

// binding is one row of the table that drives dispatch, the footer and the help.
type binding struct {
	keys []string
	// show is how the keys are written, if not as they are named.
	show string
	// label is for the footer; without one, the keys are only in the help.
	label, help string
	group       string
	// when is nil for keys that always apply.
	when func(*Console) bool
	// urgent keys also work while a question is being asked.
	urgent bool
	// do is given the index of the key that was pressed.
	do func(c *Console, key int)
}

// The groups of the help screen.
const (
	ordersGroup    = "Orders"
	preflightGroup = "Preflight"
	settingGroup   = "Budgets and primitives"
	mapGroup       = "Map"
	clockGroup     = "Clock"
	consoleGroup   = "Console"
)

func keyTable() []binding {
	keys := strings.Fields
	all := func(verb mission.Verb) func(*Console, int) { return func(c *Console, _ int) { c.instruct("", verb) } }
	selected := func(verbs ...mission.Verb) func(*Console, int) {
		return func(c *Console, key int) { c.instruct(c.snapshot.Robots[c.robot].Name, verbs[key]) }
	}
	flying, editor, onMap := (*Console).flying, (*Console).editorActive, (*Console).onMap
	return slices.Concat([]binding{
		{keys: keys("H"), label: "hold all", help: "hold every robot", group: ordersGroup, when: flying, urgent: true, do: all(mission.Hold)},
		{keys: keys("G"), label: "go on", help: "resume every robot", group: ordersGroup, when: (*Console).anyStopped, do: all(mission.Resume)},
		{keys: keys("S"), label: "sortie", when: (*Console).awaitsSortie, do: (*Console).sortie},
		{keys: keys("enter"), label: "start", help: "start the mission", group: ordersGroup, when: (*Console).canStart, do: (*Console).start},
		{keys: keys("x"), label: "set failsafe", help: "set the link-loss failsafe", group: preflightGroup, when: offers(robotlink.SetFailsafe), do: remedy(robotlink.SetFailsafe)},
		{keys: keys("u"), label: "fence", help: "upload the fence", group: preflightGroup, when: offers(robotlink.UploadFence), do: remedy(robotlink.UploadFence)},
		{keys: keys("c"), label: "checks", help: "checks, or back to the team", group: preflightGroup, when: (*Console).hasPreflight, do: toggle(preflightScreen)},
		{keys: keys("i b U"), label: "focus, zone, undo", help: "focus, zone at cursor; undo", group: ordersGroup, when: (*Console).canMark, do: (*Console).mark},
		{keys: keys("s"), label: "send", when: (*Console).canSend, do: (*Console).sendRobot},
		{keys: keys("S"), show: "s S", help: "send to cursor; new battery", group: ordersGroup, when: flying, do: (*Console).sortie},
		{keys: keys("up down"), show: "↑↓", label: "choose", help: "choose a setting", group: settingGroup, when: editor, do: (*Console).chooseSetting},
		{keys: keys("left right"), show: "←→", label: "adjust", help: "lower or raise it", group: settingGroup, when: editor, do: (*Console).nudgeSetting},
		{keys: keys("e"), label: "type", help: "type its value", group: settingGroup, when: editor, do: (*Console).typeSetting},
		{keys: keys("a"), label: "aim", help: "in setup, take the cursor", group: mapGroup, when: (*Console).canAim, do: (*Console).aim},
		{keys: keys("esc"), label: "back", help: "go back", group: consoleGroup, when: (*Console).canGoBack, do: (*Console).goBack},
		{keys: keys("R"), label: "recall all", help: "recall every robot", group: ordersGroup, when: flying, urgent: true, do: all(mission.Recall)},
		{keys: keys("space p"), show: "space", label: "pause", help: "pause or play", group: clockGroup, when: (*Console).clockRuns, do: (*Console).togglePause},
	}, replayKeys(), []binding{
		{keys: keys("L l"), show: "l", label: "layer", help: "next layer; L goes back", group: mapGroup, when: onMap, do: (*Console).cycleLayer},
		{keys: keys("f"), label: "fuse", help: "fuse now", group: ordersGroup, when: flying, do: (*Console).fuse},
		{keys: keys("e"), label: "edit", help: "edit in mid-mission", group: settingGroup, when: (*Console).canOpenEditor, do: (*Console).openEditor},
		{keys: keys("shift+tab tab"), show: "tab", label: "robot", help: "next robot", group: consoleGroup, do: (*Console).cycleRobot},
		{keys: keys("w"), label: "save", help: "save them as a profile", group: settingGroup, when: (*Console).canSave, do: (*Console).save},
		{keys: keys("W"), label: "export", help: "write the routes as .plan", group: settingGroup, when: (*Console).canExport, do: (*Console).exportRoutes},
		{keys: keys("v"), label: "side by side", help: "all maps side by side", group: mapGroup, when: (*Console).started, do: toggle(sideBySideScreen)},
		{keys: keys("o"), label: "result", help: "the latest fusion", group: mapGroup, when: (*Console).hasResult, do: toggle(resultScreen)},
		{keys: keys("h g r"), label: "hold, resume, recall one", help: "hold, resume, recall one", group: ordersGroup, when: flying,
			do: selected(mission.Hold, mission.Resume, mission.Recall)},
		{keys: keys("- + _ ="), show: "- +", label: "speed", help: "slower, faster", group: clockGroup, when: (*Console).controlsClock, do: (*Console).changeSpeed},
		{keys: keys("m"), label: "method", help: "FuDGE, gPoE, pooled, mixture", group: mapGroup, when: (*Console).started, do: (*Console).cycleMethod},
		{keys: keys("left right down up"), show: "←→↑↓", label: "cursor", help: "move the cursor", group: mapGroup, when: (*Console).cursorActive, do: (*Console).moveCursor},
		{keys: keys("Z z"), show: "z Z", label: "zoom", help: "zoom in, out", group: mapGroup, when: (*Console).canZoom, do: (*Console).changeZoom},
		{keys: keys("t"), label: "tracks", help: "hide or show tracks, routes", group: mapGroup, do: func(c *Console, _ int) { c.hideTracks = !c.hideTracks }},
		{keys: keys("1 2 3 4 5 6 7 8 9"), show: "1-9", help: "that robot", group: consoleGroup, do: func(c *Console, key int) { c.robot = min(key, len(c.snapshot.Robots)-1) }},
		{keys: keys("?"), help: "this help", group: consoleGroup, do: toggle(helpScreen)},
		{keys: keys("q"), help: "quit: recall, or detach", group: consoleGroup, do: func(c *Console, _ int) { c.quit(true) }},
		{keys: keys("ctrl+c"), help: "recall and quit, unasked", group: consoleGroup, urgent: true, do: func(c *Console, _ int) { c.quit(false) }},
	})
}

func (b binding) applies(c *Console) bool { return b.when == nil || b.when(c) }

var asciiArrows = strings.NewReplacer("←→↑↓", "arrows", "↑↓", "up/dn", "←→", "lt/rt")

func (b binding) shown(t *theme) string {
	if b.show == "" {
		return strings.Join(b.keys, " ")
	}
	return t.either(b.show, asciiArrows.Replace(b.show))
}

func (c *Console) press(key tea.KeyPressMsg) {
	for _, b := range keyTable() {
		if index := slices.Index(b.keys, key.String()); index >= 0 && b.applies(c) && (c.prompt == nil || b.urgent) {
			c.prompt = nil
			b.do(c, index)
			return
		}
	}
	if c.prompt != nil {
		c.answer(key)
	}
}

func (c *Console) replaying() bool { return c.snapshot.Clock.Replay }
func (c *Console) started() bool   { return !c.inSetup() }
func (c *Console) flying() bool    { return c.snapshot.Phase == mission.Running && !c.replaying() }
func (c *Console) onMap() bool     { return c.screen == mapScreen && c.started() }
func (c *Console) canStart() bool  { return c.snapshot.AwaitsOperator() && c.screen != helpScreen }
func (c *Console) hasResult() bool { return c.snapshot.Fusion != nil || c.snapshot.Phase.Over() }

func (c *Console) editorActive() bool { return c.screen == mapScreen && !c.cursorActive() }
func (c *Console) canZoom() bool {
	return c.onMap() || c.cursorActive() || c.screen == mapScreen && c.zoom > 0
}
func (c *Console) cursorActive() bool {
	return c.screen == mapScreen && (!c.showsEditor() || c.inSetup() && c.cursor != nil)
}
func (c *Console) canOpenEditor() bool { return c.flying() && !c.editorActive() }

// canSave is false while robots are out, when a capital H must hold them rather than spell a name.
func (c *Console) canSave() bool { return !c.flying() && !c.replaying() }

func (c *Console) controlsClock() bool {
	return c.replaying() || c.snapshot.Simulated && !c.snapshot.Phase.Over()
}

func (c *Console) clockRuns() bool { return c.controlsClock() && c.started() }

func (c *Console) canGoBack() bool {
	return c.screen != mapScreen || c.editing || c.cursor != nil
}

func (c *Console) anyStopped() bool {
	return c.flying() && slices.ContainsFunc(c.snapshot.Robots, func(r view.Robot) bool { return r.Resumable })
}
