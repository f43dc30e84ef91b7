package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charmbracelet/colorprofile"
	uv "github.com/charmbracelet/ultraviolet"

	"fieldfuse/tui/heatmap"
)

// lookFlags override what the environment says of the terminal.
type lookFlags struct {
	Colour string `aliases:"color" env:"FIELDFUSE_COLOUR" enum:"auto,full,256,16,none" default:"auto" placeholder:"N" help:"Colours to draw with: ${enum}."`
	ASCII  bool   `name:"ascii" help:"Draw in plain ASCII, with no colour unless --colour is given."`
}

// look asks the terminal nothing, since an answer may never come.
func (f lookFlags) look(environ uv.Environ) heatmap.Look {
	depth, chosen := map[string]heatmap.Depth{
		"full": heatmap.FullColour, "256": heatmap.Colours256, "16": heatmap.Colours16, "none": heatmap.NoColour,
	}[f.Colour]
	if !chosen && !f.ASCII {
		depth = depthOf(environ)
	}
	return heatmap.Look{Depth: depth, UTF8: !f.ASCII && hasUTF8(environ)}
}

func depthOf(environ uv.Environ) heatmap.Depth {
	name := environ.Getenv("TERM")
	switch profile := colorprofile.Env(environ); {
	case profile < colorprofile.ANSI, environ.Getenv("NO_COLOR") != "", strings.HasPrefix(name, "vt") && !strings.HasPrefix(name, "vte"):
		return heatmap.NoColour
	case profile == colorprofile.ANSI, name == "screen" && environ.Getenv("TMUX") == "":
		return heatmap.Colours16
	case profile == colorprofile.ANSI256, environ.Getenv("STY") != "": // GNU screen 4 garbles full colour
		return heatmap.Colours256
	}
	return heatmap.FullColour
}

func hasUTF8(environ uv.Environ) bool {
	name := environ.Getenv("TERM")
	locale := strings.ToLower(cmp.Or(environ.Getenv("LC_ALL"), environ.Getenv("LC_CTYPE"), environ.Getenv("LANG")))
	switch {
	case slices.Contains([]string{"dumb", "linux"}, name): // Linux's own fonts have no braille
		return false
	case locale == "":
		// Containers and Windows name no locale, in terminals that have UTF-8. Multiplexers go by the locale.
		return !strings.HasPrefix(name, "screen") && !strings.HasPrefix(name, "tmux")
	}
	return strings.Contains(locale, "utf-8") || strings.Contains(locale, "utf8")
}
