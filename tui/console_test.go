package tui

import (
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"fieldfuse/mission/journal"
	"fieldfuse/mission/replay"
	"fieldfuse/mission/runner"
	"fieldfuse/mission/view"
	"fieldfuse/profiles"
	"fieldfuse/tui/heatmap"
)

// ucb keeps quick the tests that are not about tours.
const ucb = "plan.planner=ucb"

var looks = []heatmap.Look{
	{Depth: heatmap.FullColour, UTF8: true}, {}, {Depth: heatmap.Colours256, UTF8: true}, {Depth: heatmap.Colours256}, {Depth: heatmap.Colours16, UTF8: true},
}

// live returns a mission in setup.
func live(t testing.TB, name string, overrides ...string) *runner.Runner {
	t.Helper()
	profile, err := profiles.Load(name, overrides...)
	if err != nil {
		t.Fatal(err)
	}
	running, err := runner.New(runner.Config{Profile: profile, Seed: 1, Folder: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	over := make(chan struct{})
	go func() {
		defer close(over)
		_, _ = running.Run()
	}()
	t.Cleanup(func() {
		_ = running.Order(view.Order{Control: view.Finish})
		<-over
	})
	for slices.ContainsFunc(running.Snapshot().Robots, func(r view.Robot) bool { return r.Activity != view.Ready }) {
		time.Sleep(time.Millisecond)
	}
	return running
}

// stored returns a replay that is paused in mid-mission.
func stored(t testing.TB, name string, overrides ...string) *replay.Player {
	t.Helper()
	profile, _ := profiles.Load(name, overrides...)
	folder := t.TempDir()
	running, err := runner.New(runner.Config{Profile: profile, Seed: 1, Folder: folder, Speed: view.MaxSpeed, AutoStart: true})
	if err == nil {
		_, err = running.Run()
	}
	mission, readErr := journal.Read(folder)
	if err != nil || readErr != nil {
		t.Fatal(err, readErr)
	}
	player := replay.New(mission, folder, 1, func() time.Time { return time.Time{} })
	seek := view.Order{Control: view.Seek}
	seek.Value = mission.State.TS / 2
	if err := player.Order(seek); err != nil {
		t.Fatal(err)
	}
	return player
}

var keyCodes = map[string]rune{
	"enter": tea.KeyEnter, "esc": tea.KeyEscape, "tab": tea.KeyTab, "space": tea.KeySpace, "home": tea.KeyHome, "end": tea.KeyEnd,
	"up": tea.KeyUp, "down": tea.KeyDown, "left": tea.KeyLeft, "right": tea.KeyRight,
}

func (c *Console) send(msg tea.Msg) {
	c.Update(msg)
	// Do the drawing that Update asked for, at once.
	c.drawing, c.asked = false, nil
	if draw := c.draw(); draw != nil {
		c.Update(draw())
	}
}

func (c *Console) keys(names string) string {
	for name := range strings.FieldsSeq(names) {
		if code, ok := keyCodes[name]; ok {
			c.send(tea.KeyPressMsg{Code: code})
		} else {
			c.send(tea.KeyPressMsg{Code: rune(name[0]), Text: name})
		}
	}
	return ansi.Strip(c.View().Content)
}

func sized(m view.Mission, width, height int) *Console {
	c := New(m, looks[0])
	c.send(tea.WindowSizeMsg{Width: width, Height: height})
	return c
}

func want(t *testing.T, screen string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(screen, text) {
			t.Errorf("the screen lacks %q:\n%s", text, screen)
		}
	}
}

func TestAnyKeysAtAnySizeFillTheScreenExactly(t *testing.T) {
	var names []string
	for _, b := range keyTable() {
		names = append(names, slices.DeleteFunc(b.keys, func(key string) bool { return strings.Contains(key, "+") || key == "q" || strings.EqualFold(key, "w") })...)
	}
	random := rand.New(rand.NewPCG(1, 1))
	for i, m := range []view.Mission{live(t, "demo", ucb), live(t, "demo", brief...), live(t, "ozone"), stored(t, "demo", brief...), stored(t, "ozone")} {
		c := New(m, looks[i])
		for range 200 {
			width, height := random.IntN(170), random.IntN(50)
			c.send(tea.WindowSizeMsg{Width: width, Height: height})
			screen := c.keys(names[random.IntN(len(names))])
			if c.theme.ascii && strings.ContainsFunc(screen, func(r rune) bool { return r > '~' || r < ' ' && r != '\n' }) {
				t.Fatalf("not plain ASCII:\n%s", c.View().Content)
			}
			if c.theme.look.Depth == heatmap.NoColour && screen != c.View().Content || strings.Contains(screen, "a fault in") {
				t.Fatalf("styled, or at fault:\n%s", c.View().Content)
			}
			lines := c.frame()
			if slices.ContainsFunc(lines, func(line string) bool { return ansi.StringWidth(line) != width }) || width > 0 && height > 0 && len(lines) != height {
				t.Fatalf("wrong size for %d × %d:\n%s", width, height, screen)
			}
			c.keys("n")
		}
	}
}

func TestNoTwoKeysClash(t *testing.T) {
	for _, c := range []*Console{sized(live(t, "demo", brief...), 80, 24), sized(stored(t, "demo", ucb), 80, 24)} {
		for key := range strings.FieldsSeq("? esc a z esc enter y space e esc left v H") {
			c.keys(key)
			var active []string
			for _, b := range keyTable() {
				if b.applies(c) {
					active = append(active, b.keys...)
				}
			}
			if slices.Sort(active); len(slices.Compact(slices.Clone(active))) != len(active) {
				t.Errorf("after %s: %v", key, active)
			}
		}
	}
}

func TestEveryKeyIsInTheManualAndTheHelp(t *testing.T) {
	manual, err := os.ReadFile("../docs/console.md")
	if err != nil {
		t.Fatal(err)
	}
	c := sized(live(t, "demo", ucb), 80, 24)
	help := c.keys("?") + sized(storedAs(t, "format-1"), 80, 24).keys("?")
	for _, b := range keyTable() {
		if want(t, help, b.help); !strings.Contains(string(manual), "`"+b.shown(&c.theme)+"`") {
			t.Errorf("docs/console.md lacks `%s`", b.shown(&c.theme))
		}
	}
}

func TestEditingAPrimitiveRedrawsThePartition(t *testing.T) {
	c := sized(live(t, "demo", ucb), 80, 24)
	cell := func() (pixels int) {
		for _, owner := range c.pictures[0].Planes[0] {
			if owner == 0 {
				pixels++
			}
		}
		return pixels
	}
	before := cell()
	want(t, c.keys("down down down down e 7 enter"), "give a number from -1 to 1")
	if want(t, c.keys("esc e 0 . 1 enter left"), "0.05"); cell() < 2*before {
		t.Errorf("the cell went from %d to %d pixels", before, cell())
	}
}

func TestANamedPrimitiveIsEditedInSetupAndInFlight(t *testing.T) {
	c := sized(live(t, "demo", ucb, `plan.primitive=[{name="gait",type="distance"}]`), 80, 24)
	cell := func() int {
		return len(slices.DeleteFunc(slices.Clone(c.pictures[0].Planes[0]), func(owner float64) bool { return owner != 2 }))
	}
	whole, before := cell(), c.snapshot
	want(t, c.keys("3 up up up up up up e - 1 enter"), "gait", "-1")
	if cell() > whole*9/10 || before.Robots[2].Primitives.Named[0].Value != 0 {
		t.Errorf("the cell went from %d to %d pixels, and an old snapshot holds %v", whole, cell(), before.Robots[2].Primitives)
	}
	// The cells follow the goals, so the clock is stopped from the start and the goals are awaited.
	c.control(view.Pause, 0)
	for c.keys("enter y"); slices.ContainsFunc(c.snapshot.Robots, func(r view.Robot) bool { return r.Goal == nil }); c.refresh() {
		time.Sleep(time.Millisecond)
	}
	c.keys("e down down down down down")
	whole = cell()
	if c.keys("e 5 0 enter"); cell() > whole*9/10 || before.Weights.Named[0].Weight != 1 {
		t.Errorf("in flight it went from %d to %d pixels, and an old snapshot holds %v", whole, cell(), before.Weights)
	}
}

func TestHoldAllWorksThroughAQuestionButNotByPaste(t *testing.T) {
	c := sized(live(t, "demo", ucb), 80, 24)
	c.keys("enter y space")
	if c.send(tea.PasteMsg{Content: "HRq"}); c.anyStopped() || c.prompt != nil {
		t.Error("pasted text was taken as keys")
	}
	if screen := c.keys("? q H esc"); strings.Count(screen, "held") < 3 {
		t.Errorf("not every robot is held:\n%s", screen)
	}
}

func TestReplayShowsEveryLayerAndTheResult(t *testing.T) {
	c := sized(stored(t, "demo", ucb), 120, 40)
	want(t, c.keys("up up"), "REPLAY", "FuDGE mean", "mean ", " sd ", "RMSE", "100 m")
	for _, title := range []string{"uncertainty", "tortoise's own map", "Partition", "FuDGE weight of tortoise", "Truth", "FuDGE error"} {
		want(t, c.keys("l"), title)
	}
	want(t, c.keys("v"), "Side by side", "hare", "FuDGE mean")
	want(t, c.keys("end"), "gPoE", "true RMSE", "recommended")
	want(t, c.keys("home"), "0 samples")
}

func BenchmarkFrame200x50(b *testing.B) {
	c := sized(stored(b, "demo"), 200, 50)
	for b.Loop() {
		c.View()
	}
}
