package tui

import (
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
)

const (
	// burstGap is less than comes between a person's keys, and too short to notice.
	burstGap = 15 * time.Millisecond
	// pasteGap is the most between the pieces in which a link delivers one paste.
	pasteGap = 300 * time.Millisecond
)

// burst tells typing from a paste that the terminal has not marked as one. It holds keys until
// they stop coming.
type burst struct {
	keys []tea.KeyPressMsg
	// serial names the timer of the latest key.
	serial int
	// continuesPaste is true if the first of the keys came on the heels of a paste.
	continuesPaste bool
	pastedAt       time.Time
}

type burstEndMsg struct{ serial int }

func (b *burst) add(key tea.KeyPressMsg, now time.Time) tea.Cmd {
	if len(b.keys) == 0 {
		b.continuesPaste = now.Sub(b.pastedAt) < pasteGap
	}
	b.keys = append(b.keys, key)
	b.serial++
	msg := burstEndMsg{b.serial}
	return tea.Tick(burstGap, func(time.Time) tea.Msg { return msg })
}

// end returns the keys, or one paste.
func (b *burst) end(now time.Time) (msgs []tea.Msg) {
	keys := b.keys
	b.keys = nil
	onlyHold := !slices.ContainsFunc(keys, func(key tea.KeyPressMsg) bool { return key.String() != "H" })
	if onlyHold || !b.continuesPaste && couldBeTyped(keys) {
		for _, key := range keys {
			msgs = append(msgs, key)
		}
		return msgs
	}
	b.pastedAt = now
	var text strings.Builder
	for _, key := range keys {
		text.WriteString(key.Text)
	}
	return []tea.Msg{tea.PasteMsg{Content: text.String()}}
}

// couldBeTyped allows for a link that delivers a few keys at once: three, and a number. A key that
// is held down counts once, and arrows are not text.
func couldBeTyped(keys []tea.KeyPressMsg) bool {
	const mostKeys, mostFigures = 3, 8
	var others, figures int
	for _, key := range slices.Compact(slices.Clone(keys)) {
		switch {
		case strings.ContainsAny(key.Text, "0123456789."):
			figures++
		case key.Code < tea.KeyUp || key.Code > tea.KeyLeft:
			others++
		}
	}
	return others <= mostKeys && figures <= mostFigures
}
