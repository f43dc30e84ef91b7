//go:build unix

package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

// bareTerminal runs a command in a pty of 120 × 40 that nothing reads yet.
func bareTerminal(t testing.TB, env string, attributes *syscall.SysProcAttr, command ...string) *terminal {
	t.Helper()
	term := &terminal{t: t, command: exec.Command(command[0], command[1:]...), screen: vt.NewEmulator(120, 40)}
	term.command.Env = append(strings.Fields(env), "HOME="+t.TempDir(), "SHELL=/bin/sh")
	master, err := pty.StartWithAttrs(term.command, &pty.Winsize{Cols: 120, Rows: 40}, attributes)
	check(t, err)
	term.pty = master
	t.Cleanup(func() {
		_ = term.command.Process.Kill()
		_ = term.command.Wait()
		_ = term.pty.Close()
	})
	return term
}

func controlling() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true, Setctty: true} }

// watch draws what the program sends, and gives it the answers to its queries or drops them.
func (term *terminal) watch(answers io.Writer) *terminal {
	go func() { _, _ = io.Copy(term, term.pty) }()
	go func() { _, _ = io.Copy(answers, term.screen) }()
	return term
}

func (term *terminal) output() []byte {
	term.mutex.Lock()
	defer term.mutex.Unlock()
	return term.received
}

func quickMission(t testing.TB) string {
	folder, _ := fly(t, "demo", "--set", "plan.planner=ucb", "--set", "robot.budget_s=900")
	return folder
}

const usualTerminal = "TERM=xterm-256color LANG=C.UTF-8"

func TestTheConsoleSendsOnlyWhatTheTerminalHas(t *testing.T) {
	t.Parallel()
	folder := quickMission(t)
	const full, of256, of16, unicode = `[34]8;2;`, `[34]8;5;`, `[\[;](4[0-7]|10[0-7])[;m]`, `[^[:ascii:]]`
	for env, sends := range map[string][2]string{
		usualTerminal + " COLORTERM=truecolor": {full, `\x1b\[(4[0-7]|10[0-7])m`},
		usualTerminal:                          {of256, full},
		usualTerminal + " FIELDFUSE_COLOUR=16": {of16, full + "|" + of256},
		usualTerminal + " NO_COLOR=1":          {`###`, full + "|" + of256 + "|" + of16},
		"TERM=xterm-256color LANG=C":           {of256, unicode},
	} {
		term := bareTerminal(t, env, controlling(), binary, "replay", folder, "--speed", "max").watch(io.Discard)
		term.press("", "REPLAY", "true RMSE")
		for deadline := time.Now().Add(patience); !regexp.MustCompile(sends[0]).Match(term.output()); time.Sleep(10 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("with %s it sent no %s", env, sends[0])
			}
		}
		if found := regexp.MustCompile(sends[1]).Find(term.output()); found != nil {
			t.Errorf("with %s it sent %q", env, found)
		}
	}
}

func TestTheConsoleInAMultiplexer(t *testing.T) {
	t.Parallel()
	replay := []string{binary, "replay", quickMission(t), "--speed", "max"}
	for name, args := range map[string][]string{
		"tmux":   {"-S", filepath.Join(t.TempDir(), "s"), "-f", os.DevNull, "set", "-g", "destroy-unattached", "on", ";", "new-session"},
		"screen": {"-c", writeFile(t, "screenrc", "autodetach off\n")},
	} {
		t.Run(name, func(t *testing.T) {
			path, err := exec.LookPath(name)
			if err != nil {
				t.Skipf("needs %s", name)
			}
			sockets := t.TempDir()
			check(t, os.Chmod(sockets, 0o700))
			term := bareTerminal(t, usualTerminal+" COLORTERM=truecolor SCREENDIR="+sockets, controlling(), append(append([]string{path}, args...), replay...)...)
			term.watch(term.pty).press("", "REPLAY", "true RMSE", "▀", "╭")
			if !bytes.Contains(term.output(), []byte("48;5;")) {
				t.Error("the map has lost its colours")
			}
			term.press("?", "this help")
			term.press("q")
			check(t, term.command.Wait())
		})
	}
}

func TestAnUnmarkedPasteGivesNoOrder(t *testing.T) {
	t.Parallel()
	term := openTerminal(t, 120, 40, "run", "demo", "--start", "--speed", "1", "--set", "plan.planner=ucb")
	term.press("", "en route")
	term.press("Here is a Report, quickly\ry\r", "Pasted text is not taken as keys")
	if screen := term.text(); strings.Contains(screen, "operator") {
		t.Errorf("an order was given:\n%s", screen)
	}
	term.press("H", "held")
}

func TestAnUnreadTerminalStillTakesTheHoldKey(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	term := openTerminal(t, 200, 60, "run", "demo", "--start", "--colour", "full", "--speed", "20", "--out", folder, "--set", "plan.planner=ucb")
	term.press("", "read ")
	term.mutex.Lock() // which stops the reading
	for range 20 {    // far more repaints than a pty holds
		term.press("l")
		time.Sleep(50 * time.Millisecond)
	}
	term.press("H")
	for deadline := time.Now().Add(patience); ; time.Sleep(10 * time.Millisecond) {
		if records, _ := os.ReadFile(filepath.Join(folder, "journal.jsonl")); bytes.Contains(records, []byte(`"hold"`)) {
			break
		} else if time.Now().After(deadline) {
			t.Fatal("the robots were not held")
		}
	}
	term.mutex.Unlock()
	term.press("", "held")
	if shown := len(regexp.MustCompile(`Partition|Truth`).FindAll(term.output(), -1)); shown > 3 {
		t.Errorf("frames were queued: %d of those layers came", shown)
	}
}

// SSH takes all that it is given, however little it can carry.
func TestFramesDoNotPileUpInALink(t *testing.T) {
	t.Parallel()
	term := bareTerminal(t, usualTerminal, controlling(), binary, "replay", quickMission(t), "--colour", "full", "--speed", "max")
	link := make(chan []byte, 10_000)
	go func() {
		defer close(link)
		for {
			piece := make([]byte, 4096)
			count, err := term.pty.Read(piece)
			if err != nil {
				return
			}
			link <- piece[:count]
		}
	}()
	go func() {
		for piece := range link {
			_, _ = term.Write(piece)
		}
	}()
	go func() { _, _ = io.Copy(term.pty, term.screen) }()
	term.press("", "true RMSE", "▀")
	term.press("?", "this help")
	term.mutex.Lock()
	for range 30 {
		term.press("?")
		time.Sleep(40 * time.Millisecond)
	}
	term.press("v")
	term.mutex.Unlock()
	term.press("", "Side by side")
	if shown := bytes.Count(term.output(), []byte("this help")); shown > 6 {
		t.Errorf("the help was sent %d times", shown)
	}
}

func TestTheConsoleEndsWithItsTerminalEvenWithoutASignal(t *testing.T) {
	t.Parallel()
	term := bareTerminal(t, usualTerminal, &syscall.SysProcAttr{Setsid: true}, binary, "replay", quickMission(t), "--speed", "max")
	_, err := term.pty.Read(make([]byte, 1))
	check(t, err)
	check(t, term.pty.Close())
	timer := time.AfterFunc(patience, func() { _ = term.command.Process.Kill() })
	if _ = term.command.Wait(); !timer.Stop() {
		t.Error("it went on unseen")
	}
}

// BenchmarkConsoleBytes watches the demo from the first frame until the mission is over.
func BenchmarkConsoleBytes(b *testing.B) {
	for _, colour := range []string{"full", "256", "none"} {
		b.Run(colour, func(b *testing.B) {
			var sent int
			for b.Loop() {
				term := openTerminal(b, 120, 40, "run", "demo", "--start", "--colour", colour)
				for !strings.Contains(term.text(), "FINISHED") {
					time.Sleep(100 * time.Millisecond)
				}
				sent += len(term.output())
				term.press("q")
				check(b, term.command.Wait())
			}
			b.ReportMetric(float64(sent)/1000/b.Elapsed().Seconds(), "kB/s")
		})
	}
}

// BenchmarkIdleConsole watches a paused mission.
func BenchmarkIdleConsole(b *testing.B) {
	term := openTerminal(b, 120, 40, "run", "demo", "--start", "--colour", "full")
	term.press("", "read ")
	term.press(" ", "paused")
	time.Sleep(3 * time.Second)
	cpuS := func() (total float64) {
		threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", term.command.Process.Pid))
		if threads == nil {
			b.Skip("needs Linux's /proc")
		}
		for _, thread := range threads {
			text, err := os.ReadFile(thread)
			check(b, err)
			total += number(b, strings.Fields(string(text))[0]) / 1e9
		}
		return total
	}
	before := cpuS()
	for b.Loop() {
		time.Sleep(15 * time.Second)
	}
	b.ReportMetric(100*(cpuS()-before)/b.Elapsed().Seconds(), "%core")
}
