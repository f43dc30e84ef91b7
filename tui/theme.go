package tui

import (
	"image/color"

	"charm.land/lipgloss/v2"

	"fieldfuse/core/palette"
)

// theme is the console's one palette and set of symbols. Body text keeps the terminal's own
// colour, and the accents are mid-tones, so that both dark and light backgrounds work.
type theme struct {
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
	accentTeal = palette.Hex(0x2fb5a8)
)

func robotColour(robot int) color.RGBA { return palette.Hex(robotColours[robot%len(robotColours)]) }

// robotSymbols name robots on the map. They leave out the letters that mark other things.
const robotSymbols = "123456789ABCDEFGIJKLMNPQRSTUVWYZ"

func robotSymbol(robot int) byte { return robotSymbols[robot%len(robotSymbols)] }

func newTheme(ascii bool) theme {
	if ascii {
		plain := make([]lipgloss.Style, len(robotColours))
		return theme{
			ascii: true, border: lipgloss.ASCIIBorder(), robots: plain, tags: plain,
			gaugeFull: "#", gaugeEmpty: "-", gaugeReserve: ".", knob: "O", pointer: ">", dot: "-", more: "~", star: "*",
			sparks: []rune(" ____####"),
		}
	}
	ink := func(rgb uint32) lipgloss.Style { return lipgloss.NewStyle().Foreground(palette.Hex(rgb)) }
	t := theme{
		border: lipgloss.RoundedBorder(),
		frame:  ink(0x565a6e), dim: ink(0x868aa0), good: ink(0x44bf70), warn: ink(0xe0a030), bad: ink(0xf05555).Bold(true),
		chosen: ink(0x44bf70).Bold(true),
		strong: lipgloss.NewStyle().Bold(true),
		title:  lipgloss.NewStyle().Bold(true).Foreground(accentTeal),
		key:    lipgloss.NewStyle().Bold(true).Foreground(accentTeal),
		badge:  lipgloss.NewStyle().Bold(true).Foreground(black).Background(accentTeal),
		alarm:  lipgloss.NewStyle().Bold(true).Foreground(black).Background(palette.Hex(0xe0a030)),

		gaugeFull: "━", gaugeEmpty: "─", gaugeReserve: "┄", knob: "●", pointer: "▸", dot: "·", more: "…", star: "★",
		sparks: []rune(" ▁▂▃▄▅▆▇█"),
	}
	for robot := range robotColours {
		t.robots = append(t.robots, lipgloss.NewStyle().Foreground(robotColour(robot)))
		t.tags = append(t.tags, lipgloss.NewStyle().Bold(true).Foreground(black).Background(robotColour(robot)))
	}
	return t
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
