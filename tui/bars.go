package tui

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"fieldfuse/mission"
	"fieldfuse/mission/view"
	"fieldfuse/profiles"
)

func (c *Console) header() string {
	t, s := &c.theme, &c.snapshot
	left := t.badge.Render(" fieldfuse ") + " " + t.strong.Render(s.Name) + t.dim.Render(fmt.Sprintf(" %s %s %s %s", t.dot, s.Field, t.dot, s.Planner))
	if s.Plan.Silent {
		left += t.dim.Render(" " + t.dot + " silent")
	}
	if s.Plan.Aim != "" {
		left += t.dim.Render(" " + t.dot + " " + s.Plan.Aim)
	}
	clock := mission.ClockText(s.Clock.TS)
	if s.Clock.Replay {
		clock += "/" + mission.ClockText(s.Clock.EndS)
	}
	var parts []string
	if s.Consoles > 1 {
		parts = append(parts, t.dim.Render(fmt.Sprintf("%d consoles", s.Consoles)))
	}
	if !c.inSetup() {
		parts = append(parts, t.dim.Render(profiles.Counted(s.Samples, "sample")), t.strong.Render(clock))
	}
	if c.controlsClock() {
		parts = append(parts, c.speedText())
	}
	right := strings.Join(append(parts, c.phaseBadge()), "  ")
	if ansi.StringWidth(right)+12 > c.size.width {
		right = c.phaseBadge()
	}
	return t.ends(left, right, c.size.width)
}

func (c *Console) speedText() string {
	switch t, clock := &c.theme, c.snapshot.Clock; {
	case clock.Paused:
		return t.warn.Render("paused")
	case clock.Speed >= view.MaxSpeed:
		return t.dim.Render("max")
	default:
		return t.dim.Render(fmt.Sprintf("%g%s", clock.Speed, t.either("×", "x")))
	}
}

func (c *Console) phaseBadge() string {
	t, s := &c.theme, &c.snapshot
	style, word := t.badge, strings.ToUpper(string(s.Phase))
	switch {
	case s.Clock.Replay:
		style, word = t.alarm, "REPLAY"
	case s.Unconfirmed:
		style, word = t.alarm, "CUT OFF"
	case s.Phase == mission.Interrupted:
		style = t.alarm
	case s.Fusing:
		word = "FUSING"
	case s.Phase == mission.Running && s.Simulated:
		word = "SIMULATION"
	case s.Phase == mission.Running:
		style, word = t.alarm, "LIVE"
	}
	return style.Render(t.either(" "+word+" ", "["+word+"]"))
}

// footer lists keys in the order of the table until there is no more room, but always has help.
func (c *Console) footer() string {
	t := &c.theme
	hint := func(key, label string) string { return " " + t.key.Render(key) + " " + t.dim.Render(label) + " " }
	if c.prompt != nil {
		hints := c.prompt.hints(hint)
		if c.flying() {
			hints += hint("H", "hold all")
		}
		return t.fit(hints, c.size.width)
	}
	last := hint("?", "help") + hint("q", "quit")
	line, room := "", c.size.width-ansi.StringWidth(last)
	for _, b := range keyTable() {
		if b.label == "" || !b.applies(c) {
			continue
		}
		key := b.shown(t)
		if room -= ansi.StringWidth(key+b.label) + 3; room < 0 && line != "" {
			break
		}
		line += hint(key, b.label)
	}
	return t.fit(line+last, c.size.width)
}

// banner returns the lines of any question or notice.
func (c *Console) banner() []string {
	t, width := &c.theme, c.size.width
	style, text := t.badge, ""
	var below []string
	switch {
	case c.prompt != nil && c.prompt.input != nil:
		below = []string{" " + t.strong.Render(c.prompt.question) + " " + c.prompt.typed(t, width-ansi.StringWidth(c.prompt.question)-3)}
		if c.notice.text != "" {
			style, text = t.alarm, "! "+c.notice.text
		}
	case c.prompt != nil:
		style, text = t.alarm, c.prompt.question
	case c.notice.text != "" && c.notice.bad:
		style, text = t.alarm, "! "+c.notice.text
	case c.notice.text != "":
		text = c.notice.text
	case c.snapshot.Unconfirmed:
		style, text = t.alarm, "The mission was cut off, and its robots are only being listened to. Enter goes on; R recalls them."
	case c.leaving:
		text = "Bringing every robot home, then leaving."
	}
	if text == "" {
		return below
	}
	lines := wrap(text, width-2)
	for i, line := range lines {
		lines[i] = style.Render(t.fit(" "+line, width))
	}
	return append(lines, below...)
}
