package tui

import "slices"

// helpPanel lists every key, in as many columns as fit.
func (c *Console) helpPanel(outer size) block {
	const keyWidth, columnWidth = 7, 37
	t := &c.theme
	var groups [][]string
	for _, group := range []string{ordersGroup, settingGroup, clockGroup, mapGroup, consoleGroup} {
		lines := []string{t.strong.Render(group)}
		for _, b := range keyTable() {
			if b.group == group {
				lines = append(lines, t.key.Render(t.fit(b.shown(t), keyWidth))+b.help)
			}
		}
		groups = append(groups, append(lines, ""))
	}
	inner := outer.inner()
	if inner.width < 2*columnWidth || len(slices.Concat(groups...)) <= inner.height {
		return t.panel("Keys", slices.Concat(groups...), outer)
	}
	left := t.fill(slices.Concat(groups[:3]...), size{inner.width / 2, inner.height})
	right := t.fill(slices.Concat(groups[3:]...), size{inner.width - inner.width/2, inner.height})
	return t.box(t.title.Render("Keys"), beside(left, right), outer)
}
