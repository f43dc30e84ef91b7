// Package interview writes a first profile from what it hears of the robots and is told by the operator.
package interview

import (
	"bufio"
	"errors"
	"io"
	"slices"
	"sync"

	"fieldfuse/robotlink/port"
	"fieldfuse/robotlink/traffic"
)

// Config describes an interview.
type Config struct {
	// Path is where the profile is to go. Its files are named from there.
	Path string
	// Links are listened to first. More are asked for.
	Links []port.Address
	// Listen takes a census of a link. It is called for several at once.
	Listen    func(port.Address) (traffic.Report, error)
	Answers   io.Reader
	Questions io.Writer
	// Echo is for answers that no terminal shows.
	Echo bool
}

type interview struct {
	Config
	dialogue
	draft
	// heard holds the links that had robots on them.
	heard []port.Address
}

// Run asks its questions and returns the text of a profile that loads.
func Run(config Config) (string, error) {
	v := &interview{Config: config, dialogue: dialogue{answers: bufio.NewScanner(config.Answers), out: config.Questions, echo: config.Echo}}
	for _, step := range []func(){v.findRobots, v.askTeam, v.askField, v.askArea, v.askBudgets} {
		if step(); v.refusal != nil {
			return "", v.refusal
		}
		v.say("")
	}
	text, _, err := v.write(v.Path)
	return text, err
}

func (v *interview) findRobots() {
	v.listen(v.Links)
	for more := true; more && v.refusal == nil; {
		v.ask("Another link, such as serial:/dev/ttyUSB0?baud=57600, or Enter to go on", "", func(answer string) error {
			if answer == "" {
				if more = false; v.Robots == nil {
					return errors.New("no robot has been heard; give a link, or start from an example with fieldfuse init --from lake")
				}
				return nil
			}
			address, err := port.ParseAddress(answer)
			if err != nil {
				return errors.New("that " + err.Error())
			}
			more = true
			v.listen([]port.Address{address})
			return nil
		})
	}
}

func (v *interview) listen(links []port.Address) {
	var fresh []port.Address
	for _, link := range links {
		if slices.ContainsFunc(slices.Concat(v.heard, fresh), func(a port.Address) bool { return a.Scheme == link.Scheme && a.Target == link.Target }) {
			v.say("%s is already known.", link)
			continue
		}
		v.say("Listening to %s", link)
		fresh = append(fresh, link)
	}
	reports, failures := make([]traffic.Report, len(fresh)), make([]error, len(fresh))
	var listening sync.WaitGroup
	for i, link := range fresh {
		listening.Go(func() { reports[i], failures[i] = v.Listen(link) })
	}
	listening.Wait()
	for i, link := range fresh {
		if failures[i] != nil {
			v.say("  %s: %v", link, failures[i])
		} else if len(reports[i].Robots) == 0 {
			v.say("  %s: messages arrive, but none from an autopilot", link)
		}
		for _, heard := range reports[i].Robots {
			v.add(link, *heard, reports[i].Sensors)
		}
	}
}
