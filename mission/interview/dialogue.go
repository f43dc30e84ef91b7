package interview

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"fieldfuse/profiles"
)

// dialogue asks one question a line. It keeps the first refusal, and asks nothing after it.
type dialogue struct {
	answers *bufio.Scanner
	out     io.Writer
	// echo repeats each answer, as a terminal would have.
	echo    bool
	ended   bool
	refusal error
}

func (d *dialogue) say(format string, args ...any) {
	if d.refusal == nil {
		_, _ = fmt.Fprintln(d.out, profiles.Printable(fmt.Sprintf(format, args...)))
	}
}

// ask repeats a question until take accepts the answer. An empty line is the default, and so is
// the end of input.
func (d *dialogue) ask(question, byDefault string, take func(answer string) error) {
	prompt := question
	if byDefault != "" {
		prompt += " [" + byDefault + "]"
	}
	for d.refusal == nil {
		_, _ = fmt.Fprint(d.out, profiles.Printable(prompt), ": ")
		answer := ""
		if d.ended = d.ended || !d.answers.Scan(); !d.ended {
			answer = strings.TrimSpace(d.answers.Text())
		}
		if d.echo || d.ended {
			d.say("%s", answer)
		}
		if err := d.answers.Err(); err != nil {
			d.refusal = profiles.Refuse("standard input", "cannot be read (%v); give one short answer a line", err)
			return
		}
		if answer == "" {
			answer = byDefault
		}
		switch err := take(answer); {
		case err == nil:
			return
		case d.ended:
			d.refusal = profiles.Refuse("standard input", "ended at %q, so nothing was written: %v", strings.TrimSpace(question), err)
		default:
			d.say("  %v", err)
		}
	}
}

// number asks for one in a range.
func (d *dialogue) number(question string, byDefault float64, allowed profiles.Range) (value float64) {
	d.ask(question, decimal(byDefault), func(answer string) (err error) {
		if value, err = strconv.ParseFloat(answer, 64); err != nil {
			return errors.New("give a number with no unit, and a point for decimals")
		} else if err = allowed.Check(value); err != nil {
			return fmt.Errorf("that %w", err)
		}
		return nil
	})
	return value
}

// choice asks for one of some words. The first is the default.
func (d *dialogue) choice(question string, words ...string) (chosen string) {
	d.ask(question+" ("+strings.Join(words, " or ")+")", words[0], func(answer string) error {
		for _, chosen = range words {
			if strings.EqualFold(answer, chosen) {
				return nil
			}
		}
		return errors.New("give " + strings.Join(words, " or "))
	})
	return chosen
}

// label asks for a few words.
func (d *dialogue) label(question, byDefault string) (text string) {
	d.ask(question, byDefault, func(answer string) error {
		text = answer
		return profiles.CheckLabel(answer)
	})
	return text
}

func decimal(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }
