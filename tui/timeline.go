package tui

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"fieldfuse/mission"
	"fieldfuse/mission/view"
)

// This file holds a replay's timeline, and the keys that move along it.

const replayGroup = "Replay"

func replayKeys() []binding {
	keys, when := strings.Fields, (*Console).replaying
	return []binding{
		{keys: keys("[ ] home end"), show: "[ ]", label: "seek", help: "seek; also home, end", group: replayGroup, when: when, do: (*Console).seek},
		{keys: keys("< >"), label: "event", help: "previous, next event", group: replayGroup, when: when, do: (*Console).jumpToEvent},
		{keys: keys("y"), label: "why", help: "why each robot did as it did", group: replayGroup, when: when, do: toggle(whyScreen)},
		{keys: keys(", ."), label: "step", help: "one sample back, on", group: replayGroup, when: when, do: (*Console).stepSample},
		{keys: keys("j"), label: "time", help: "jump to a time that you type", group: replayGroup, when: when, do: (*Console).typeTime},
		{keys: keys("f F"), label: "fuse", help: "fuse afresh; F with a mixture", group: replayGroup, when: when, do: (*Console).refit},
	}
}

func (c *Console) steer(control view.Control, value int) bool {
	order := view.Order{Control: control}
	order.Value = float64(value)
	return c.order(order)
}

func (c *Console) stepSample(key int) {
	if s := &c.snapshot; c.steer(view.StepSample, direction(key)) && s.Timeline.Sample != nil {
		c.say(fmt.Sprintf("Sample %d: %s read %.6g %s", s.Samples, s.Robots[s.Timeline.Sample.Robot].Name, s.Timeline.Sample.Value, s.Unit))
	}
}

func (c *Console) jumpToEvent(key int) {
	const mostSaid = 3
	if !c.steer(view.JumpToEvent, direction(key)) {
		return
	}
	var texts []string
	for _, event := range c.snapshot.Timeline.Latest {
		texts = append(texts, c.eventText(event))
	}
	if len(texts) > mostSaid {
		texts = append(texts[:mostSaid], "and more")
	}
	c.say(strings.Join(texts, "; "))
}

func (c *Console) eventText(event mission.Entry) string {
	if event.Robot < 0 {
		return event.Text
	}
	return c.snapshot.Robots[event.Robot].Name + ": " + event.Text
}

func (c *Console) refit(key int) { c.awaitingFusion = c.steer(view.Refit, key) }

func (c *Console) typeTime(int) {
	clock := c.snapshot.Clock
	c.control(view.Pause, 0)
	c.ask("Go to, up to "+mission.ClockText(clock.EndS)+":", mission.ClockText(clock.TS), func(answer string) bool {
		tS, ok := parseTime(answer, c.snapshot.Clock)
		if !ok {
			c.complain(fmt.Errorf("%q is not a time; write it like 12:30, 1:05:00, 750, 20m, +90, -5m or 50%%", answer))
			return false
		}
		c.control(view.Seek, tS)
		return true
	})
}

// parseTime reads a time of the mission, one from the present if it has a sign, or a share of the whole.
func parseTime(text string, clock view.Clock) (tS float64, ok bool) {
	fromS, unit := 0.0, 1.0
	if rest, back := strings.CutPrefix(text, "-"); back {
		text, fromS, unit = rest, clock.TS, -1
	} else if rest, on := strings.CutPrefix(text, "+"); on {
		text, fromS = rest, clock.TS
	}
	if length, err := time.ParseDuration(text); err == nil {
		return fromS + unit*length.Seconds(), length >= 0
	}
	if rest, share := strings.CutSuffix(text, "%"); share {
		text, unit = rest, unit*clock.EndS/100
	}
	parts := strings.Split(text, ":")
	for i, part := range parts {
		value, err := strconv.ParseFloat(part, 64)
		if err != nil || !(value >= 0 && value < 1e12) || i > 0 && value >= 60 {
			return 0, false
		}
		tS = 60*tS + value
	}
	return fromS + unit*tS, len(parts) <= 3
}

// followReplay takes in a new snapshot of a replay.
func (c *Console) followReplay(before *view.Timeline) {
	now := c.snapshot.Timeline
	if now == nil {
		return
	}
	if !slices.Contains(c.snapshot.Methods, c.method) {
		c.method = c.snapshot.Methods[0] // the mixture was that of a moment now left
	}
	if before == nil && now.Skipped != "" {
		c.complain(errors.New(now.Skipped))
	} else if before != nil && now.Problem != before.Problem && now.Problem != "" {
		c.complain(errors.New(now.Problem))
	}
}

// timelineHeight leaves a small window to the rest.
func (c *Console) timelineHeight() int {
	switch {
	case c.snapshot.Timeline == nil || c.size.height < minMapHeight+1 || c.size.width < 30:
		return 0
	case c.size.height < 30:
		return 1
	}
	return 2
}

func (c *Console) timeline() []string {
	if c.timelineHeight() == 0 {
		return nil
	}
	t, s, width := &c.theme, &c.snapshot, c.size.width
	var when string
	if started := s.Timeline.StartedAt; s.Fusing {
		when = " fusing" + t.either("…", "...")
	} else if !started.IsZero() && width >= minMapWidth {
		when = started.Add(time.Duration(s.Clock.TS * float64(time.Second))).UTC().Format(" 2006-01-02 15:04:05 MST")
	}
	lines := []string{t.fit(" "+c.timelineBar(width-ansi.StringWidth(when)-2)+t.dim.Render(when), width)}
	if c.timelineHeight() == 1 {
		return lines
	}
	tell := func(word string, event mission.Entry) string {
		return t.dim.Render(" "+word+" "+mission.ClockText(event.TS)+" ") + c.eventText(event)
	}
	var last, next string
	if latest := s.Timeline.Latest; latest != nil {
		last = tell("last", latest[len(latest)-1])
	}
	if s.Timeline.Next != nil {
		next = tell("next", *s.Timeline.Next)
	}
	return append(lines, t.fit(last, width/2)+t.fit(next, width-width/2))
}

// timelineBar marks a robot's event with its symbol, the mission's with a diamond, and a warning with "!".
func (c *Console) timelineBar(width int) string {
	t, clock := &c.theme, c.snapshot.Clock
	column := func(tS float64) int { return min(int(tS/max(clock.EndS, 1e-9)*float64(width)), width-1) }
	marks, here := make([]*mission.Entry, width), column(clock.TS)
	for i, event := range c.snapshot.Timeline.Events {
		if mark := &marks[column(event.TS)]; *mark == nil || event.Level == mission.Warning {
			*mark = &c.snapshot.Timeline.Events[i]
		}
	}
	var bar strings.Builder
	for col := 0; col < width; col++ {
		switch mark := marks[col]; {
		case col == here:
			bar.WriteString(t.strong.Render(t.knob))
		case mark != nil && mark.Level == mission.Warning:
			bar.WriteString(t.warn.Render("!"))
		case mark != nil && mark.Robot >= 0:
			bar.WriteString(t.robot(mark.Robot).Render(string(robotSymbol(mark.Robot))))
		case mark != nil:
			bar.WriteString(t.key.Render(t.either("◆", "*")))
		default:
			run := 1
			for ; col+1 < width && col+1 != here && marks[col+1] == nil; col++ {
				run++
			}
			bar.WriteString(t.gauge(float64(here-col), 0, run, &t.key))
		}
	}
	return bar.String()
}
