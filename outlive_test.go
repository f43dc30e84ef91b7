//go:build unix

package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"fieldfuse/mission"
	"fieldfuse/mission/journal"
)

// desk is one user's machine: a working folder, and a place for sockets that no other test shares.
type desk struct {
	t              testing.TB
	dir, socketDir string
}

func newDesk(t testing.TB) *desk {
	socketDir, err := os.MkdirTemp("", "s")
	check(t, err)
	d := &desk{t, t.TempDir(), socketDir}
	t.Cleanup(func() {
		if status, running := d.status(); running {
			_ = syscall.Kill(status.PID, syscall.SIGKILL)
		}
		_ = os.RemoveAll(socketDir)
	})
	return d
}

func (d *desk) command(args ...string) *exec.Cmd {
	command := exec.Command(binary, args...)
	command.Dir, command.Env = d.dir, []string{"TERM=xterm-256color", "LANG=C.UTF-8", "TMPDIR=" + d.socketDir}
	return command
}

// say runs a command, and expects an exit status and a text in its output.
func (d *desk) say(status int, text string, args ...string) {
	d.t.Helper()
	command := d.command(args...)
	if output, _ := command.CombinedOutput(); command.ProcessState.ExitCode() != status || !strings.Contains(string(output), text) {
		d.t.Fatalf("%v: want status %d and %q, got %v:\n%s", args, status, text, command.ProcessState, output)
	}
}

type runningStatus struct {
	PID, Samples, Consoles int
	State                  string
	Robots                 []struct{ Activity string }
}

func (d *desk) status() (status runningStatus, running bool) {
	output, err := d.command("status", "--json").Output()
	return status, err == nil && json.Unmarshal(output, &status) == nil
}

func (d *desk) await(what string, holds func(status runningStatus, running bool) bool) runningStatus {
	d.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(30 * time.Millisecond) {
		if status, running := d.status(); holds(status, running) {
			return status
		} else if time.Now().After(deadline) {
			d.t.Fatalf("waited in vain for %s: %+v", what, status)
		}
	}
}

func (d *desk) kill(pid int) {
	check(d.t, syscall.Kill(pid, syscall.SIGKILL))
	d.await("the process to die", func(_ runningStatus, running bool) bool { return !running })
}

// finished waits for the mission in a folder to end and leave nothing behind, and checks its books.
func (d *desk) finished(folder string) *journal.Mission {
	d.t.Helper()
	d.await("the end", func(_ runningStatus, running bool) bool {
		left, _ := os.ReadDir(d.socketDir)
		return !running && len(left) == 0
	})
	stored, err := journal.Read(filepath.Join(d.dir, folder))
	check(d.t, err)
	if rows := rowsOf(d.t, d.dir, folder, "samples.csv"); stored.State.Phase != mission.Finished || len(rows) != len(stored.State.Samples) {
		d.t.Errorf("the mission is %s, with %d samples in the table and %d in the journal", stored.State.Phase, len(rows), len(stored.State.Samples))
	}
	for _, robot := range stored.State.Robots {
		if budget, broken := robot.Used.Exceeds(robot.Usable()); broken {
			d.t.Errorf("%s broke %s: %+v", robot.Name, budget, robot.Used)
		}
	}
	return stored
}

func logOf(stored *journal.Mission) (text string) {
	for _, entry := range stored.State.Log {
		text += entry.Text + "\n"
	}
	return text
}

func TestMissionOutlivesItsTerminal(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	first := d.open(100, 30, "run", "demo", "--start", "--speed", "10", "--out", "trial", "--set", "plan.planner=ucb")
	first.press("", "read ")
	check(t, first.command.Process.Signal(syscall.SIGHUP))
	check(t, first.command.Wait())
	left := d.await("no console", func(s runningStatus, running bool) bool { return running && s.Consoles == 0 })
	d.await("more samples", func(s runningStatus, _ bool) bool { return s.Samples > left.Samples })
	d.say(2, "still running", "resume", "trial", "--headless")
	d.say(2, "already holds a mission", "run", "demo", "--headless", "--out", "trial")

	second, third := d.open(120, 40, "attach"), d.open(120, 40, "attach", "trial")
	second.press("", "2 consoles", "FuDGE mean", "▀")
	third.press("", "2 consoles")
	second.press("H")
	third.press("", "held", "operator: hold")
	d.say(0, "held", "status")
	d.say(0, "taken", "order", "trial", "budget", "hare", "budget_s=2345")
	d.say(2, "to get home", "order", "budget", "tortoise", "s=1")
	d.say(2, `no robot "x"`, "order", "recall", "x")
	d.say(0, "taken", "order", "resume")
	d.say(0, "taken", "order", "fuse")
	third.press("", "2345", "fused ")
	third.press("q", "detach")
	third.press("d", "fieldfuse attach trial")
	check(t, third.command.Wait())
	second.press(strings.Repeat("+", 12), "FINISHED", "Files are in trial")
	second.press("q", "Mission finished")
	check(t, second.command.Wait())
	if log := logOf(d.finished("trial")); !strings.Contains(log, "a console has vanished") || strings.Contains(log, "recalled") {
		t.Error(log)
	}
	d.say(2, "fieldfuse replay trial", "status", "trial")
}

var kills = flag.Int("kills", 50, "how many times to kill missions")

func TestKilledAtRandomMomentsAndResumed(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(7, 7))
	for killed := 0; killed < *kills; {
		d := newDesk(t)
		var known []string
		term := d.open(80, 24, "run", "demo", "--start", "--out", "m", "--speed", "300", "--seed", fmt.Sprint(killed), "--set", "robot.noise_sd=1", "--set", "plan.planner=ucb")
		for ; ; killed++ {
			status := d.await("the mission", func(s runningStatus, running bool) bool {
				return running && s.State != "setup" || term.shows("FINISHED")
			})
			if status.State != "running" || killed == *kills {
				break
			}
			time.Sleep(time.Duration(random.IntN(150)) * time.Millisecond)
			shown, _ := d.status()
			d.kill(status.PID)
			kill(term.command) // which stays open if the mission had just ended
			stored, err := journal.Read(filepath.Join(d.dir, "m"))
			check(t, err)
			now := samplesOf(t, stored)
			if len(now) < max(shown.Samples, len(known)) || !slices.Equal(now[:len(known)], known) {
				t.Fatalf("%d samples were shown and %d stored before, and now %d are stored", shown.Samples, len(known), len(now))
			}
			known, term = now, d.open(80, 24, "resume", "m", "--speed", "300")
		}
		term.press(strings.Repeat("+", 12), "FINISHED")
		term.press("q", "Mission finished")
		if now := samplesOf(t, d.finished("m")); !slices.Equal(now[:len(known)], known) {
			t.Fatal("samples have changed")
		}
	}
}

// samplesOf fails if one is doubled, which noise would otherwise prevent.
func samplesOf(t *testing.T, stored *journal.Mission) (samples []string) {
	for _, sample := range stored.State.Samples {
		text := fmt.Sprint(sample.Robot, sample.Sample)
		if slices.Contains(samples, text) {
			t.Fatalf("sample %s is doubled", text)
		}
		samples = append(samples, text)
	}
	return samples
}

// farYard keeps robots on real links out for as long as a test needs.
func farYard(t *testing.T, overrides ...string) []string {
	profile := writeFile(t, "yard.toml", yard)
	args := append([]string{"run", profile, "--arm", "--out", "m", "--set", "robot.budget_samples=500", "--set", "robot.budget_s=400"}, serve(t, profile, 2)...)
	for _, override := range overrides {
		args = append(args, "--set", override)
	}
	return args
}

func TestRealRobotsAreRecalledWhenTheLastConsoleVanishes(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	term := d.open(100, 30, farYard(t, "safety.unattended_s=2")...)
	term.press("", "read ")
	check(t, term.command.Process.Kill())
	if log := logOf(d.finished("m")); !strings.Contains(log, "no console for 2 s") {
		t.Error(log)
	}
}

func TestRealRobotsAreFoundAgainAfterACrash(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	term := d.open(100, 30, farYard(t)...)
	before := d.await("samples", func(s runningStatus, _ bool) bool { return s.Samples > 1 })
	d.kill(before.PID)
	term.press("", "fieldfuse resume m")
	d.say(2, "add --arm", "resume", "m", "--headless")
	cut, err := journal.Read(filepath.Join(d.dir, "m"))
	check(t, err)

	term = d.open(100, 30, "resume", "m")
	term.press("", "CUT OFF", "only being listened to")
	d.say(2, "waits to be told", "order", "fuse")
	term.press("\r", "Take command of boat, copter again")
	if waiting, err := journal.Read(filepath.Join(d.dir, "m")); err != nil || waiting.State.N != cut.State.N {
		t.Fatalf("the mission went on unconfirmed: %v", err)
	}
	term.press("y", "LIVE")
	after := d.await("more samples", func(s runningStatus, _ bool) bool { return s.Samples > len(cut.State.Samples)+1 })
	check(t, syscall.Kill(after.PID, syscall.SIGTERM))
	term.press("", "FINISHED")
	term.press("q")
	stored := d.finished("m")
	if lastedS := stored.State.Robots[0].Used.S; lastedS < cut.State.TS+1 || !strings.Contains(logOf(stored), mission.ResumedText) {
		t.Errorf("the boat was charged %v s\n%s", lastedS, logOf(stored))
	}
}
