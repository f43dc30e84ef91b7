package cli

import (
	"strings"
	"testing"

	"fieldfuse/tui/heatmap"
)

func TestTheLookFollowsTheEnvironmentUnlessOverridden(t *testing.T) {
	const best = "TERM=xterm-256color COLORTERM=truecolor LANG=en_GB.UTF-8 "
	for _, c := range []struct {
		environ string
		flags   lookFlags
		depth   heatmap.Depth
		utf8    bool
	}{
		{best, lookFlags{}, heatmap.FullColour, true},
		{best + "LC_ALL=C", lookFlags{}, heatmap.FullColour, false},
		{best + "STY=1.pts", lookFlags{}, heatmap.Colours256, true},
		{best + "NO_COLOR=yes", lookFlags{}, heatmap.NoColour, true},
		{best + "NO_COLOR=1", lookFlags{Colour: "16"}, heatmap.Colours16, true},
		{best, lookFlags{ASCII: true}, heatmap.NoColour, false},
		{best, lookFlags{ASCII: true, Colour: "256"}, heatmap.Colours256, false},
		{"TERM=screen TMUX=/s LANG=C.utf8", lookFlags{}, heatmap.Colours256, true},
		{"TERM=screen", lookFlags{}, heatmap.Colours16, false},
		{"TERM=xterm", lookFlags{}, heatmap.Colours16, true},
		{"TERM=linux LANG=C.UTF-8", lookFlags{}, heatmap.Colours16, false},
		{"TERM=vt100 LANG=de_DE.ISO-8859-1", lookFlags{}, heatmap.NoColour, false},
		{"TERM=dumb", lookFlags{}, heatmap.NoColour, false},
	} {
		if got := c.flags.look(strings.Fields(c.environ)); got != (heatmap.Look{Depth: c.depth, UTF8: c.utf8}) {
			t.Errorf("%s with %+v: %+v", c.environ, c.flags, got)
		}
	}
}
