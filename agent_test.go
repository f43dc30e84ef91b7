//go:build unix

package main

import (
	"bufio"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"fieldfuse/mission/journal"
)

// launch starts a process, which is killed when the test ends.
func launch(t testing.TB, command *exec.Cmd) *exec.Cmd {
	t.Helper()
	check(t, command.Start())
	t.Cleanup(func() { kill(command) })
	return command
}

func kill(command *exec.Cmd) {
	_ = command.Process.Kill()
	_ = command.Wait()
}

func waitUntil(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until", what)
		}
	}
}

// onboard is a real agent process on a simulated robot.
type onboard struct {
	args    []string
	parent  string
	process *exec.Cmd
}

func (o *onboard) folder() string {
	name, _ := os.ReadFile(filepath.Join(o.parent, "latest"))
	return filepath.Join(o.parent, strings.TrimSpace(string(name)))
}

func (o *onboard) samples() int {
	if stored, err := journal.Read(o.folder()); err == nil {
		return len(stored.State.Samples)
	}
	return -1
}

func (o *onboard) finished() bool {
	_, err := os.Stat(filepath.Join(o.folder(), "tracks.csv"))
	return err == nil
}

// serveSilent returns a silent mission's profile, with the flags that join a console to its agents.
func serveSilent(t *testing.T) (profile string, flags []string, agents []*onboard) {
	profile = writeFile(t, "yard.toml", yard+"[plan]\ncomms = \"silent\"\nplanner = \"rc-das\"\n")
	server := exec.Command(binary, "sim", profile)
	output, err := server.StdoutPipe()
	check(t, err)
	launch(t, server)
	for lines := bufio.NewScanner(output); len(agents) < 2 && lines.Scan(); {
		fields, agent := strings.Fields(lines.Text()), &onboard{parent: t.TempDir()}
		agent.args = []string{"agent", "--link", fields[2], "--dir", agent.parent}
		agent.process = launch(t, exec.Command(binary, agent.args...))
		flags, agents = append(flags, "--set", "robot."+fields[0]+".link="+fields[1]), append(agents, agent)
	}
	return profile, append(flags, "--arm"), agents
}

func fuseAgents(t *testing.T, agents []*onboard) [][]string {
	out := filepath.Join(t.TempDir(), "map.csv")
	if log, err := exec.Command(binary, "fuse", agents[1].folder(), agents[0].folder(), "--method", "fudge", "--out", out).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, log)
	}
	return rowsOf(t, out)
}

func TestAgentsFoldersGiveTheConsolesMap(t *testing.T) {
	t.Parallel()
	profile, flags, agents := serveSilent(t)
	folder, summary := fly(t, profile, flags...)
	ours, theirs := rowsOf(t, folder, "maps", "fudge.csv"), fuseAgents(t, agents)
	if summary.Samples != 5 || len(ours) != len(theirs) {
		t.Fatalf("%d cells against %d: %+v", len(ours), len(theirs), summary)
	}
	for i := range ours {
		for column := range ours[i] {
			if math.Abs(number(t, ours[i][column])-number(t, theirs[i][column])) > 1e-4 {
				t.Fatalf("%v against %v", ours[i], theirs[i])
			}
		}
	}
}

func TestAgentsOutliveTheConsoleAndThemselves(t *testing.T) {
	t.Parallel()
	profile, flags, agents := serveSilent(t)
	console := launch(t, exec.Command(binary, append([]string{"run", profile, "--headless", "--out", t.TempDir()}, flags...)...))
	waitUntil(t, "both have launched", func() bool { return min(agents[0].samples(), agents[1].samples()) >= 0 })
	kill(console)
	waitUntil(t, "the boat has a sample", func() bool { return agents[0].samples() > 0 })
	kill(agents[0].process)
	if agents[0].finished() {
		t.Fatal("the agent was killed too late to show anything")
	}
	launch(t, exec.Command(binary, agents[0].args...))
	waitUntil(t, "both are home", func() bool { return agents[0].finished() && agents[1].finished() })
	for i, want := range []int{3, 2} {
		for name, track := range tracksOf(t, agents[i].folder()) {
			if got := agents[i].samples(); got != want || track[0].at.DistanceTo(track[len(track)-1].at) > 4 {
				t.Errorf("%s has %d samples, and ends at %v", name, got, track[len(track)-1].at)
			}
		}
	}
	if cells := fuseAgents(t, agents); len(cells) < 1000 || number(t, cells[0][2]) < 100 {
		t.Errorf("the map has %d cells: %v", len(cells), cells[0])
	}
}

// The agent's service is stopped by SIGTERM.
func TestAStoppedAgentComesHomeAndAResumedConsoleHearsTheRest(t *testing.T) {
	t.Parallel()
	profile, flags, agents := serveSilent(t)
	d := newDesk(t)
	console := launch(t, d.command(append([]string{"run", profile, "--headless", "--out", "m", "--set", "robot.boat.budget_samples=500"}, flags...)...))
	waitUntil(t, "both are out", func() bool { return agents[0].samples() > 0 && agents[1].samples() >= 0 })
	kill(console)
	check(t, agents[0].process.Process.Signal(syscall.SIGTERM))
	check(t, agents[0].process.Wait())
	if track := tracksOf(t, agents[0].folder())["boat"]; agents[0].samples() > 10 || track[0].at.DistanceTo(track[len(track)-1].at) > 4 {
		t.Fatalf("the boat took %d samples, and ends at %v", agents[0].samples(), track[len(track)-1].at)
	}
	launch(t, exec.Command(binary, agents[0].args...))
	d.say(0, "Mission finished", "resume", "m", "--headless", "--arm")
	if got := len(d.finished("m").State.Samples); got != agents[0].samples()+2 {
		t.Errorf("the console has %d samples, and the boat took %d", got, agents[0].samples())
	}
}
