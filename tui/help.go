package tui

import "slices"

// helpPanel lists every key, in as many columns as fit.
func (c *Console) helpPanel(outer size) block {
	const keyWidth, columnWidth = 7, 37
	t := &c.theme
	var groups [][]string
	names := []string{ordersGroup, settingGroup, clockGroup, mapGroup, preflightGroup, consoleGroup}
	if c.replaying() {
		names = []string{replayGroup, clockGroup, consoleGroup, mapGroup}
	}
	for _, group := range names {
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
	column := func(groups [][]string, width int) block {
		lines := slices.Concat(groups...)
		if len(lines) > inner.height+1 {
			lines = slices.DeleteFunc(lines, func(line string) bool { return line == "" })
		}
		return t.fill(lines, size{width, inner.height})
	}
	left, right := column(groups[:3], inner.width/2), column(groups[3:], inner.width-inner.width/2)
	return t.box(t.title.Render("Keys"), beside(left, right), outer)
}
