package tui

import (
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

// prompt is a question: yes or no, or for some text.
type prompt struct {
	question string
	// input is nil for yes or no.
	input *textinput.Model
	// untouched is true while the input holds only what was offered, which typing replaces.
	untouched bool
	// accept acts on the answer, and returns false to ask again.
	accept func(answer string) bool
	// otherwise, if set, is a third answer to a yes or no.
	otherwise *choice
}

// choice is an answer that one key gives.
type choice struct {
	key, label string
	do         func()
}

func (c *Console) confirm(question string, yes func()) {
	c.prompt = &prompt{question: question, accept: func(string) bool {
		yes()
		return true
	}}
}

func (c *Console) ask(question, offer string, accept func(answer string) bool) {
	input := textinput.New()
	input.CharLimit = 250
	input.SetValue(offer)
	input.Focus()
	c.prompt, c.notice = &prompt{question: question, input: &input, untouched: true, accept: accept}, notice{}
}

func (c *Console) answer(key tea.KeyPressMsg) {
	p, name := c.prompt, key.String()
	switch {
	case name == "esc", p.input == nil && strings.EqualFold(name, "n"):
		c.prompt, c.notice = nil, notice{}
	case p.input == nil && (name == "enter" || strings.EqualFold(name, "y")):
		c.prompt = nil
		p.accept("")
	case p.otherwise != nil && strings.EqualFold(name, p.otherwise.key):
		c.prompt = nil
		p.otherwise.do()
	case p.input == nil:
	case name == "enter":
		if p.accept(strings.TrimSpace(p.input.Value())) {
			c.prompt = nil
		}
	default:
		p.edit(key, key.Text != "")
	}
}

func (p *prompt) paste(text tea.PasteMsg) {
	if p.input != nil {
		p.edit(text, true)
	}
}

func (p *prompt) edit(msg tea.Msg, replacesOffer bool) {
	if p.untouched && replacesOffer {
		p.input.SetValue("")
	}
	p.untouched = false
	*p.input, _ = p.input.Update(msg)
}

// typed shows the input with a caret, which needs no colour.
func (p *prompt) typed(t *theme, width int) string {
	text := []rune(p.input.Value())
	before := string(text[:p.input.Position()])
	before = ansi.TruncateLeft(before, ansi.StringWidth(before)-width+2, t.more)
	return before + t.key.Render(t.either("▏", "_")) + string(text[p.input.Position():])
}

func (p *prompt) hints(hint func(key, label string) string) string {
	if p.otherwise != nil {
		return hint("y", "yes") + hint(p.otherwise.key, p.otherwise.label) + hint("n", "no")
	} else if p.input == nil {
		return hint("y", "yes") + hint("n", "no")
	}
	return hint("enter", "accept") + hint("esc", "cancel")
}
