package tui

import (
	"context"
	"errors"
	"os"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/term"

	"fieldfuse/tui/heatmap"
)

// ErrTerminalGone is why a console ends whose terminal was closed.
var ErrTerminalGone = errors.New("the terminal has gone")

// Run shows the console until the operator leaves, the terminal goes, or the context ends. It
// handles no signal.
func (c *Console) Run(ctx context.Context) error {
	s := &session{console: c, out: newOutbox(os.Stdout), stale: true}
	c.pace.sentBytes = func() int {
		taken, _ := s.out.counts()
		return taken
	}
	profile := map[heatmap.Depth]colorprofile.Profile{
		heatmap.NoColour: colorprofile.ASCII, heatmap.Colours16: colorprofile.ANSI,
		heatmap.Colours256: colorprofile.ANSI256, heatmap.FullColour: colorprofile.TrueColor,
	}[c.theme.look.Depth]
	program := tea.NewProgram(s, tea.WithContext(ctx), tea.WithoutSignalHandler(), tea.WithOutput(s.out), tea.WithColorProfile(profile), tea.WithFilter(s.filter))
	defer s.out.deliver(func(err error) { program.Send(writtenMsg{err}) })()
	_, err := program.Run()
	if s.gone || err != nil && !term.IsTerminal(s.out.Fd()) {
		return ErrTerminalGone
	}
	return err
}

// session stands between a console and a terminal that may be slow, or may not mark pastes.
type session struct {
	console *Console
	out     *outbox
	burst   burst
	receipt receipt
	// shown is the last frame sent, which is stale if the console has had a message since.
	shown tea.View
	stale bool
	// resize waits while the terminal is behind, since it repaints everything.
	resize        *tea.WindowSizeMsg
	leaving, gone bool
}

// receipt tracks what has reached the screen. SSH accepts megabytes that it cannot yet carry, so
// the terminal is asked where its cursor is: the answer shows that it has drawn all that came
// before. One that has never answered is not waited for.
type receipt struct {
	answers bool
	// askedAt is zero unless an answer is due, which will vouch for askedBytes.
	askedAt               time.Time
	askedBytes, seenBytes int
}

const (
	// A receipt is asked for every receiptBytes, and frames are dropped beyond mostUnseenBytes.
	receiptBytes, mostUnseenBytes = 2000, 8000
	// An answer is taken as lost after receiptPatience, or partingPatience when leaving.
	receiptPatience, partingPatience = 20 * time.Second, 2 * time.Second
)

func (r *receipt) due() bool { return r.answers && !r.askedAt.IsZero() }

type writtenMsg struct{ err error }

func (s *session) behind() bool {
	taken, written := s.out.counts()
	return written < taken || s.receipt.due() && taken-s.receipt.seenBytes > mostUnseenBytes
}

// filter holds back the messages on which bubbletea would act by itself.
func (s *session) filter(_ tea.Model, msg tea.Msg) tea.Msg {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		if s.resize = nil; s.behind() {
			s.resize = &msg
			return nil
		}
	case tea.QuitMsg:
		// An answer that came after the end would be typed into the shell.
		if s.receipt.due() && !s.leaving && !s.gone {
			s.leaving = true
			return tea.BatchMsg{tea.Tick(partingPatience, func(time.Time) tea.Msg { return msg })}
		}
	}
	return msg
}

func (s *session) Init() tea.Cmd { return s.console.Init() }

func (s *session) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmds []tea.Cmd
	pass := func(msg tea.Msg) {
		_, cmd := s.console.Update(msg)
		cmds, s.stale = append(cmds, cmd), true
	}
	endBurst := func() {
		for _, msg := range s.burst.end(time.Now()) {
			pass(msg)
		}
	}
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		return s, s.burst.add(msg, time.Now())
	case burstEndMsg:
		if msg.serial == s.burst.serial {
			endBurst()
		}
	case tea.PasteMsg:
		endBurst()
		pass(msg)
	case tea.CursorPositionMsg:
		s.receipt = receipt{answers: true, seenBytes: max(s.receipt.askedBytes, s.receipt.seenBytes)}
	case writtenMsg:
		s.gone = s.gone || msg.err != nil
	case frameMsg:
		// No signal comes if the terminal is not the controlling one, and an idle console writes nothing.
		s.gone = s.gone || !term.IsTerminal(s.out.Fd())
		pass(msg)
	default:
		pass(msg)
	}
	if s.gone || s.leaving && !s.receipt.due() {
		return s, tea.Quit
	}
	if s.resize != nil && !s.behind() {
		s.resize, cmds = nil, append(cmds, tea.RequestWindowSize)
	}
	return s, tea.Batch(append(cmds, s.askForReceipt())...)
}

func (s *session) askForReceipt() tea.Cmd {
	r := &s.receipt
	taken, written := s.out.counts()
	if r.due() && time.Since(r.askedAt) > receiptPatience {
		*r = receipt{answers: true, seenBytes: r.askedBytes}
	}
	if !r.askedAt.IsZero() || written < taken || taken-r.seenBytes < receiptBytes {
		return nil
	}
	r.askedAt, r.askedBytes = time.Now(), taken
	return tea.RequestCursorPosition
}

// View repeats the last frame, which costs no bytes, until the terminal has caught up.
func (s *session) View() tea.View {
	if s.stale && (s.shown.Content == "" || !s.behind()) {
		s.shown, s.stale = s.console.View(), false
	}
	return s.shown
}
