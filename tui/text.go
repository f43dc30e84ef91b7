package tui

import (
	"fmt"
	"math"
	"regexp"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/text/unicode/norm"

	"fieldfuse/profiles"
	"fieldfuse/tui/heatmap"
)

// size is a rectangle of characters.
type size struct{ width, height int }

// inner is what a box's border leaves.
func (s size) inner() size { return size{max(s.width-2, 0), max(s.height-2, 0)} }

// block is lines that all have one width, so that blocks join without being measured again.
type block []string

func spaces(count int) string { return strings.Repeat(" ", max(count, 0)) }

// fit pads or cuts a line to a width.
func (t *theme) fit(line string, width int) string {
	if ansi.StringWidth(line) > width {
		line = ansi.Truncate(line, max(width, 0), t.more)
	}
	return line + spaces(width-ansi.StringWidth(line))
}

// encodable returns lines that the terminal can show. Without UTF-8, letters in names and units
// lose their accents, and other characters become question marks of the same width.
func (t *theme) encodable(lines []string) []string {
	if t.look.UTF8 {
		return lines
	}
	for i, line := range lines {
		lines[i] = beyondASCII.ReplaceAllStringFunc(line, func(run string) string {
			var plain strings.Builder
			for run != "" {
				character, width := ansi.FirstGraphemeCluster(run, ansi.GraphemeWidth)
				run = run[len(character):]
				if base := lookalikes.Replace(norm.NFKD.String(character))[0]; width == 1 && base > ' ' && base <= '~' {
					plain.WriteByte(base)
				} else {
					plain.WriteString(strings.Repeat("?", width))
				}
			}
			return plain.String()
		})
	}
	return lines
}

var (
	beyondASCII = regexp.MustCompile(`[^[:ascii:]]+`)
	lookalikes  = strings.NewReplacer("μ", "u", "°", "o", "×", "x", "−", "-")
)

// ends puts one text at each end of a line. The left one gives way.
func (t *theme) ends(left, right string, width int) string {
	room := width - ansi.StringWidth(right)
	if room < 2 {
		return t.fit(left, width)
	}
	return t.fit(left, room-1) + " " + right
}

// fill makes lines into a block of a size, with a space at each side.
func (t *theme) fill(lines []string, within size) block {
	filled := make(block, within.height)
	for i := range filled {
		if filled[i] = spaces(within.width); i < len(lines) && within.width > 2 {
			filled[i] = " " + t.fit(lines[i], within.width-2) + " "
		}
	}
	return filled
}

// centre sets a block of some width in the middle of a larger size.
func centre(content block, width int, within size) block {
	centred := make(block, within.height)
	top, left := (within.height-len(content))/2, (within.width-width)/2
	for i := range centred {
		if centred[i] = spaces(within.width); i >= top && i-top < len(content) {
			centred[i] = spaces(left) + content[i-top] + spaces(within.width-width-left)
		}
	}
	return centred
}

// beside joins blocks of one height, left to right.
func beside(blocks ...block) block {
	joined := make(block, len(blocks[0]))
	for _, b := range blocks {
		for i := range joined {
			joined[i] += b[i]
		}
	}
	return joined
}

// box draws a border, with a title, round content that fills outer.inner().
func (t *theme) box(title string, content block, outer size) block {
	if outer.height < 2 || outer.width < 8 {
		return t.fill(nil, outer)
	}
	b := t.border
	title = ansi.Truncate(" "+title+" ", outer.width-4, t.more)
	boxed := make(block, 0, outer.height)
	boxed = append(boxed, t.frame.Render(b.TopLeft+b.Top)+title+t.frame.Render(strings.Repeat(b.Top, outer.width-3-ansi.StringWidth(title))+b.TopRight))
	side := t.frame.Render(b.Left)
	for _, line := range content {
		boxed = append(boxed, side+line+side)
	}
	return append(boxed, t.frame.Render(b.BottomLeft+strings.Repeat(b.Bottom, outer.width-2)+b.BottomRight))
}

// panel is a box of text, whose lines may be textWidth(outer) wide.
func (t *theme) panel(title string, lines []string, outer size) block {
	return t.box(t.title.Render(title), t.fill(lines, outer.inner()), outer)
}

func textWidth(outer size) int { return max(outer.width-4, 1) }

func wrap(text string, width int) []string {
	return strings.Split(ansi.Wrap(text, max(width, 1), "/"), "\n")
}

// window returns the lines that fit a height, with one of them kept in view.
func window(lines []string, keep, height int) []string {
	height = max(height, 0)
	from := min(max(keep-height/2, 0), max(len(lines)-height, 0))
	return lines[from:min(from+height, len(lines))]
}

// figure writes a value to about three digits.
func figure(value float64) string { return heatmap.Number(value, math.Abs(value)/100) }

// spending writes how much of a budget is used.
func spending(budget profiles.Setting, used, limit float64) string {
	unit := map[profiles.Setting]string{profiles.BudgetS: " s", profiles.BudgetM: " m", profiles.BudgetWh: " Wh"}[budget]
	switch {
	case budget == profiles.BudgetSamples:
		return fmt.Sprintf("%.0f/%.0f", used, limit)
	case budget == profiles.BudgetM && limit >= 10_000:
		used, limit, unit = used/1000, limit/1000, " km"
	case budget == profiles.BudgetS && limit >= 10_000:
		used, limit, unit = used/3600, limit/3600, " h"
	}
	return heatmap.Number(used, limit/50) + "/" + heatmap.Number(limit, limit/50) + unit
}
