//go:build unix

package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"

	"fieldfuse/mission"
	"fieldfuse/mission/journal"
)

// patience only ends a test that would hang. It is no measure of speed.
const patience = 90 * time.Second

// terminal runs the program in a pty and keeps its screen.
type terminal struct {
	t       testing.TB
	command *exec.Cmd
	pty     *os.File
	mutex   sync.Mutex
	screen  *vt.Emulator
	// received is all that the program has sent.
	received []byte
}

func openTerminal(t testing.TB, cols, rows int, args ...string) *terminal {
	t.Helper()
	return newDesk(t).open(cols, rows, args...)
}

func (d *desk) open(cols, rows int, args ...string) *terminal {
	d.t.Helper()
	return show(d.t, cols, rows, d.command(args...))
}

func show(t testing.TB, cols, rows int, command *exec.Cmd) *terminal {
	t.Helper()
	term := &terminal{t: t, command: command, screen: vt.NewEmulator(cols, rows)}
	var err error
	term.pty, err = pty.StartWithSize(term.command, &pty.Winsize{Cols: uint16(cols), Rows: uint16(rows)})
	check(t, err)
	t.Cleanup(func() {
		_ = term.command.Process.Kill()
		_ = term.command.Wait()
		_ = term.pty.Close()
	})
	go func() { _, _ = io.Copy(term, term.pty) }()
	go func() { _, _ = io.Copy(io.Discard, term.screen) }() // its answers to queries
	return term
}

func (term *terminal) Write(output []byte) (int, error) {
	term.mutex.Lock()
	defer term.mutex.Unlock()
	term.received = append(term.received, output...)
	return term.screen.Write(output)
}

func (term *terminal) text() string {
	term.mutex.Lock()
	defer term.mutex.Unlock()
	return term.screen.String()
}

func (term *terminal) shows(text string) bool { return strings.Contains(term.text(), text) }

// press types keys and waits until the screen shows some texts.
func (term *terminal) press(keys string, texts ...string) {
	term.t.Helper()
	_, err := term.pty.WriteString(keys)
	check(term.t, err)
	deadline := time.Now().Add(patience)
	for _, text := range texts {
		for !term.shows(text) {
			if time.Now().After(deadline) {
				term.t.Fatalf("after %q the screen lacks %q:\n%s", keys, text, term.text())
			}
			time.Sleep(time.Millisecond)
		}
	}
}

// stored waits for the program to end well, and returns the mission that it wrote.
func (term *terminal) stored() (*journal.Mission, string) {
	term.t.Helper()
	if err := term.command.Wait(); err != nil {
		term.t.Fatalf("%v\n%s", err, term.text())
	}
	folders, _ := filepath.Glob(filepath.Join(term.command.Dir, "missions", "*"))
	if len(folders) != 1 {
		term.t.Fatalf("mission folders: %v", folders)
	}
	stored, err := journal.Read(folders[0])
	check(term.t, err)
	if rows := rowsOf(term.t, folders[0], "samples.csv"); len(rows) != len(stored.State.Samples) || stored.State.Phase != mission.Finished {
		term.t.Errorf("the mission is %s, with %d samples in the table and %d in the journal", stored.State.Phase, len(rows), len(stored.State.Samples))
	}
	return stored, folders[0]
}

const down = "\x1b[B"

func TestConsoleFromSetupToReplay(t *testing.T) {
	t.Parallel()
	term := openTerminal(t, 80, 24)
	term.press("", "SETUP", "Routes and expected sd", "×1.5", "tortoise", "hare", "swift", "3600")
	term.press("e", "tortoise budget_s:")
	term.press("2345\r", "2345")
	term.press(strings.Repeat(down, 4)+"e", "tortoise primitives.speed:")
	term.press("0.35\r", "0.35")
	term.press("w\r", "Saved")
	term.press("\r", "Start the simulated mission?")
	term.press("y", "SIMULATION", "FuDGE mean", "/2345 s", "read ", "RMSE")
	term.press("H", "held")
	term.press("f", "Fusion of", "The mission goes on")
	term.press("oG"+strings.Repeat("+", 12), "FINISHED", "FuDGE", "gPoE", "pooled", "recommended", "Files are in missions/demo-")
	term.press("q")
	stored, folder := term.stored()
	if tortoise := stored.State.Robots[0]; tortoise.Primitives.Speed != 0.35 || tortoise.Used.S > 0.85*2345 || tortoise.Used.S < 1500 {
		t.Errorf("the edits were not flown: %+v", tortoise)
	}
	if _, saved := fly(t, filepath.Join(term.command.Dir, "my-demo.toml")); saved.Robots[0].UsedS > 0.85*2345 {
		t.Errorf("the saved profile lost the budget: %+v", saved.Robots[0])
	}
	openTerminal(t, 100, 30, "replay", folder, "--speed", "max").
		press("", "REPLAY", fmt.Sprintf("Fusion of %d samples", len(stored.State.Samples)))
}

func TestLeavingInMidMissionLosesNoSample(t *testing.T) {
	for name, leave := range map[string]func(*terminal){
		"quit":    func(term *terminal) { term.press("q", "Recall every robot"); term.press("y") },
		"ctrl-c":  func(term *terminal) { term.press("\x03") },
		"sigterm": func(term *terminal) { check(term.t, term.command.Process.Signal(syscall.SIGTERM)) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			term := openTerminal(t, 80, 24, "run", "demo", "--start", "--ascii")
			term.press("", "read ")
			leave(term)
			if stored, folder := term.stored(); len(rowsOf(t, folder, "map.csv")) != 10_000 || stored.State.TS > 2000 {
				t.Errorf("there is no whole map, or the robots were not recalled: %v s", stored.State.TS)
			}
		})
	}
}
