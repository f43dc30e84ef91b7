package tui

import (
	"fmt"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"fieldfuse/core/palette"
	"fieldfuse/mission/view"
	"fieldfuse/tui/heatmap"
)

func TestABurstIsTypingOrAPaste(t *testing.T) {
	var b burst
	now := time.Now()
	pasted := func(text string, after time.Duration) bool {
		now = now.Add(after)
		for _, r := range text {
			if code, named := map[rune]rune{'\r': tea.KeyEnter, '↓': tea.KeyDown, '←': tea.KeyLeft}[r]; named {
				b.add(tea.KeyPressMsg{Code: code}, now)
			} else {
				b.add(tea.KeyPressMsg{Code: r, Text: string(r)}, now)
			}
		}
		_, is := b.end(now)[0].(tea.PasteMsg)
		return is
	}
	for _, text := range []string{"H", "HHHHHH", "qy", "e2345.5\r", "↓←↓←↓←↓e", "oG++++++++"} {
		if pasted(text, time.Second) {
			t.Errorf("%q was taken for a paste", text)
		}
	}
	for _, text := range []string{"Hello", "ls -R\r", "45.79012,1.87345", "query\r"} {
		if !pasted(text, time.Second) {
			t.Errorf("%q was taken for keys", text)
		}
	}
	if !pasted("R", pasteGap/2) || pasted("H", 0) || pasted("R", 2*pasteGap) {
		t.Error("what follows a paste at once belongs to it, unless it is the hold key")
	}
}

func TestTheSmallestWindowsKeepStatesAndTheHoldKey(t *testing.T) {
	c := sized(live(t, "demo", ucb), 80, 24)
	c.keys("enter y space H")
	for _, window := range []size{{30, 1}, {21, 2}, {12, 4}, {30, 3}, {32, 5}, {59, 13}, {200, 4}} {
		c.send(tea.WindowSizeMsg{Width: window.width, Height: window.height})
		if screen := c.keys(""); strings.Count(screen, "held") != 3 || !strings.Contains(screen, "H hold") {
			t.Errorf("at %v:\n%s", window, screen)
		}
	}
	c.send(tea.WindowSizeMsg{Width: 40, Height: 2})
	c.confirm("Sure?", func() {})
	want(t, c.keys(""), "Sure?", "y yes", "H hold")
	want(t, sized(stored(t, "demo", ucb), 30, 3).keys(""), "REPLAY")
}

// faulty answers with pictures that cannot be drawn, or panics.
type faulty struct {
	view.Mission
	panics bool
}

func (f *faulty) Query(query view.Query) (view.Picture, error) {
	if f.panics {
		panic("no picture")
	}
	return view.Picture{Query: query}, nil
}

func TestADrawingFaultLeavesTheKeysWorking(t *testing.T) {
	m := &faulty{Mission: live(t, "demo", ucb)}
	c := sized(m, 80, 24)
	want(t, c.keys("enter"), "cannot be drawn", "index out of range", "Start the simulated mission?")
	want(t, c.keys("y space H"), "H hold all", "tortoise: held")
	m.panics, c.pictures, c.asked = true, nil, nil
	c.Update(guarded(c.draw())())
	want(t, c.keys(""), "! a fault in the console: no picture", "held")
}

func TestTextCanBeReadOnBlackAndOnWhite(t *testing.T) {
	for _, depth := range []heatmap.Depth{heatmap.FullColour, heatmap.Colours256} {
		theme := newTheme(heatmap.Look{Depth: depth})
		for i, style := range append(theme.robots, theme.dim, theme.key, theme.good, theme.warn, theme.bad) {
			light := palette.Luminance(style.GetForeground()) + 0.05
			if contrast := min(light/0.05, 1.05/light); contrast < 2.95 {
				t.Errorf("at depth %d, style %d has a contrast of %.1f", depth, i, contrast)
			}
		}
	}
}

func TestAComplaintIsMarkedWithoutColourAndNamesWithoutUTF8(t *testing.T) {
	c := New(live(t, "demo", ucb), heatmap.Look{Depth: heatmap.Colours256})
	c.complain(fmt.Errorf("Zoë read 3 µg/m³ at 20 °C by 湖"))
	want(t, ansi.Strip(c.View().Content), "! Zoe read 3 ug/m3 at 20 oC by ?? ")
}

func TestThePaceKeepsToItsBudgetAndRestsWhenIdle(t *testing.T) {
	for _, cost := range []struct{ text, colours int }{{100, 3000}, {700, 60_000}, {3000, 20_000}} {
		start := time.Now()
		now, sent, repaints := start, 0, 0
		p := pace{sentBytes: func() int { return sent }, countedAt: now}
		for ; now.Sub(start) < 10*time.Minute; now = now.Add(p.wait) {
			p.count(now, size{120, 40}, true)
			if sent += cost.text; p.owedBytes <= 0 {
				sent, p.repainted, repaints = sent+cost.colours, true, repaints+1
			}
		}
		if rate := sent / 600; rate > 1.02*budgetBytesPerS || repaints*cost.colours < sent/3 {
			t.Errorf("%+v: %d bytes a second, with %d repaints", cost, rate, repaints)
		}
		for range 10 {
			p.count(now, size{120, 40}, false)
		}
		if p.wait != idleFrame {
			t.Errorf("an idle console waits %v", p.wait)
		}
	}
}

func TestPicturesWaitForTheBudgetButNotAfterAKey(t *testing.T) {
	player := stored(t, "demo", ucb)
	c := sized(player, 80, 24)
	before := c.snapshot
	seek := view.Order{Control: view.Seek}
	seek.Value = before.Clock.TS * 1.5
	for _, order := range []view.Order{seek, {Control: view.Play}} {
		if err := player.Order(order); err != nil {
			t.Fatal(err)
		}
	}
	c.pace.owedBytes = 1e9
	if c.Update(frameMsg{}); c.drawing || c.snapshot.Samples <= before.Samples {
		t.Error("over budget, the text is to move on and the map to stay")
	}
	if c.Update(tea.KeyPressMsg{Code: 't', Text: "t"}); !c.drawing {
		t.Error("the map still waits")
	}
}
