package tui

import (
	"image/color"

	"charm.land/lipgloss/v2"

	"fieldfuse/core/palette"
	"fieldfuse/tui/heatmap"
)

// theme is the console's one palette and set of symbols. Body text keeps the terminal's own
// colour, and the accents are mid-tones, so that both dark and light backgrounds work.
type theme struct {
	look heatmap.Look
	// ascii is true where the symbols are plain, whatever the colours.
	ascii  bool
	border lipgloss.Border

	frame, title, strong, dim, key, good, chosen, warn, bad, badge, alarm lipgloss.Style
	robots, tags                                                          []lipgloss.Style

	gaugeFull, gaugeEmpty, gaugeReserve, knob, pointer, dot, more, star string
	sparks                                                              []rune
}

// robotColours stand out against the map's blues and greens.
var robotColours = []uint32{0xff6fae, 0xffa23e, 0x5fd7ff, 0xff5f56, 0xc3a0ff, 0xe8d8b0, 0x7ee0a3, 0xd9a066}

var (
	black      = palette.Hex(0x101014)
	white      = palette.Hex(0xffffff)
	zoneRed    = palette.Hex(0xff5555)
	focusGold  = palette.Hex(0xffe14d)
	emptyGrey  = palette.Hex(0x2b2d38)
	amber      = palette.Hex(0xe0a030)
	accentTeal = palette.Hex(0x2fb5a8)
)

func robotColour(robot int) color.RGBA { return palette.Hex(robotColours[robot%len(robotColours)]) }

// robotSymbols name robots on the map. They leave out the letters that mark other things.
const robotSymbols = "123456789ABCDEFGIJKLMNPQRSTUVWYZ"

func robotSymbol(robot int) byte { return robotSymbols[robot%len(robotSymbols)] }

func newTheme(look heatmap.Look) theme {
	t := theme{
		border:    lipgloss.RoundedBorder(),
		gaugeFull: "━", gaugeEmpty: "─", gaugeReserve: "┄", knob: "●", pointer: "▸", dot: "·", more: "…", star: "★",
		sparks: []rune(" ▁▂▃▄▅▆▇█"),
	}
	if look.ASCII() {
		t = theme{
			ascii: true, border: lipgloss.ASCIIBorder(),
			gaugeFull: "#", gaugeEmpty: "-", gaugeReserve: ".", knob: "O", pointer: ">", dot: "-", more: "~", star: "*",
			sparks: []rune(" ____####"),
		}
	}
	t.look, t.robots, t.tags = look, make([]lipgloss.Style, len(robotColours)), make([]lipgloss.Style, len(robotColours))
	if look.Depth != heatmap.NoColour {
		t.addColours()
	}
	return t
}

func (t *theme) addColours() {
	// Text needs no more than 256 colours, which take half the bytes.
	look := heatmap.Look{Depth: min(t.look.Depth, heatmap.Colours256)}
	t.strong = lipgloss.NewStyle().Bold(true)
	ink := func(c color.RGBA) lipgloss.Style {
		return lipgloss.NewStyle().Foreground(look.Colour(look.MidTone(c)))
	}
	label := func(paper color.RGBA) lipgloss.Style {
		// Among 16 colours, bold black is often grey.
		return t.strong.Bold(look.Depth > heatmap.Colours16).Foreground(look.Colour(black)).Background(look.Colour(paper))
	}
	t.frame, t.dim, t.key = ink(palette.Hex(0x565a6e)), ink(palette.Hex(0x868aa0)), ink(accentTeal).Bold(true)
	t.good, t.warn, t.bad = ink(palette.Hex(0x44bf70)), ink(amber), ink(palette.Hex(0xf05555)).Bold(true)
	if look.Depth == heatmap.Colours16 {
		// Many schemes hide yellow on white and grey on black.
		t.dim, t.warn = lipgloss.NewStyle().Faint(true), t.warn.Foreground(lipgloss.Magenta)
	}
	t.title, t.chosen, t.badge, t.alarm = t.key, t.good.Bold(true), label(accentTeal), label(amber)
	for robot := range robotColours {
		t.robots[robot], t.tags[robot] = ink(robotColour(robot)), label(robotColour(robot))
	}
}

func (t *theme) robot(robot int) *lipgloss.Style { return &t.robots[robot%len(t.robots)] }

// tag is a robot's symbol as it stands on the map.
func (t *theme) tag(robot int) string {
	return t.tags[robot%len(t.tags)].Render(string(robotSymbol(robot)))
}

// either returns a text or its ASCII stand-in.
func (t *theme) either(rich, ascii string) string {
	if t.ascii {
		return ascii
	}
	return rich
}
