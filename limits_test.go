//go:build linux

package main

import (
	"bufio"
	"flag"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"fieldfuse/profiles"
)

var atLimits = flag.Bool("at-limits", false, "also run the largest inputs that are allowed, which takes minutes")

// capped runs the program with a hard cap on the memory that it may write to.
func capped(t *testing.T, capMB, status int, text string, args ...string) {
	t.Helper()
	command := exec.Command("sh", append([]string{"-c", fmt.Sprintf(`ulimit -d %d && exec "$@"`, capMB<<10), "sh", binary}, args...)...)
	// Each thread's stack counts against the cap, so their number must not depend on the machine.
	command.Dir, command.Env = t.TempDir(), []string{"GOMAXPROCS=2"}
	if *atLimits {
		forgetPeak()
	}
	start := time.Now()
	if output, _ := command.CombinedOutput(); command.ProcessState.ExitCode() != status || !strings.Contains(string(output), text) {
		t.Fatalf("want status %d and %q, got %v:\n%.2000s", status, text, command.ProcessState, output)
	}
	t.Log("wall s / CPU s / MB:", usage(command, time.Since(start)))
}

// oversized makes a file that is a byte past the limit, and takes no room on disk.
func oversized(t *testing.T, name, start string) string {
	path := writeFile(t, name, start)
	check(t, os.Truncate(path, profiles.MaxInputBytes+1))
	return path
}

// tableOf writes readings at distinct places in a square kilometre.
func tableOf(t *testing.T, rows, robots int) string {
	path := filepath.Join(t.TempDir(), "table.csv")
	file, err := os.Create(path)
	check(t, err)
	w, side := bufio.NewWriter(file), int(math.Ceil(math.Sqrt(float64(rows))))
	_, _ = w.WriteString("robot,x,y,value\n")
	for row := range rows {
		x, y := 1000*float64(row%side)/float64(side), 1000*float64(row/side)/float64(side)
		_, _ = fmt.Fprintf(w, "r%d,%.2f,%.2f,%.2f\n", row*robots/rows, x, y, math.Sin(x/90)*math.Cos(y/140))
	}
	check(t, w.Flush())
	check(t, file.Close())
	return path
}

func profileOfSize(t *testing.T, sizeBytes int) string {
	text := team(1, "speed_mps = 0.1") + "#"
	return writeFile(t, "long.toml", text+strings.Repeat(" ", sizeBytes-len(text)))
}

func TestPastEachLimitIsRefusedInLittleMemory(t *testing.T) {
	const capMB = 256
	small := workloads()[0]
	crowded, jagged := small, small
	crowded.robots, jagged.vertices = profiles.MaxRobots+1, profiles.MaxVertices+1
	profile, table := small.profile(t), tableOf(t, 100, 1)
	long := writeFile(t, "long.csv", "x,y,value\n"+strings.Repeat("1,2,3\n", profiles.MaxSamples+1))
	folder := filepath.Dir(oversized(t, "journal.jsonl", "{"))
	for _, c := range []struct {
		name, limit string
		args        []string
	}{
		{"robots in a profile", "64 robots", []string{"check", crowded.profile(t)}},
		{"robots in a table", "64 robots", []string{"fuse", tableOf(t, 1000, profiles.MaxRobots+1)}},
		{"samples to fuse", "5 million samples", []string{"fuse", long}},
		{"samples to start from", "5 million samples", []string{"run", profile, "--headless", "--from", long}},
		{"cells of a mission", "4 million map cells", []string{"run", "demo", "--headless", "--set", "area.cell_m=0.4995"}},
		{"cells of a fusion", "4 million map cells", []string{"fuse", table, "--cell-m", "0.44", "--out", "map.tif"}},
		{"vertices", "100000 area vertices", []string{"check", jagged.profile(t)}},
		{"profile", "1 MB", []string{"check", profileOfSize(t, profiles.MaxProfileBytes+1)}},
		{"table", "2 GB", []string{"fuse", oversized(t, "big.csv", "x,y,value\n")}},
		{"log", "2 GB", []string{"inspect", oversized(t, "big.tlog", "")}},
		{"area", "2 GB", []string{"fuse", table, "--area", oversized(t, "big.geojson", "{")}},
		{"truth", "2 GB", []string{"check", "demo", "--set", "field.truth=" + oversized(t, "big.asc", "ncols 2\n")}},
		{"journal to replay", "2 GB", []string{"replay", folder, "--headless", "--out", "again"}},
		{"journal to resume", "2 GB", []string{"resume", folder, "--headless"}},
	} {
		t.Run(c.name, func(t *testing.T) { capped(t, capMB, 2, c.limit, c.args...) })
	}
}

func TestAtEachLimitItWorks(t *testing.T) {
	if !*atLimits {
		t.Skip("takes minutes; give -at-limits")
	}
	small := workloads()[0]
	crowded, jagged := small, small
	crowded.robots, jagged.vertices = profiles.MaxRobots, profiles.MaxVertices
	run := func(t *testing.T, profile string, args ...string) {
		capped(t, 2048, 0, "finished", append([]string{"run", profile, "--headless", "--json"}, args...)...)
	}
	t.Run("robots", func(t *testing.T) { run(t, crowded.profile(t)) })
	t.Run("vertices", func(t *testing.T) { run(t, jagged.profile(t)) })
	t.Run("cells", func(t *testing.T) { run(t, "demo", "--set", "area.cell_m=0.5", "--set", "robot.budget_s=600") })
	t.Run("profile", func(t *testing.T) { run(t, profileOfSize(t, profiles.MaxProfileBytes)) })
	t.Run("samples", func(t *testing.T) {
		capped(t, 4096, 0, "5000000", "fuse", tableOf(t, profiles.MaxSamples, 2), "--json", "--out", "map.tif")
	})
	t.Run("log", func(t *testing.T) {
		folder, _ := fly(t, small.profile(t), "--set", "plan.planner=lawnmower", "--set", "sim.latency_s=0.1")
		log := filepath.Join(folder, "r0.tlog")
		check(t, os.Truncate(log, profiles.MaxInputBytes))
		capped(t, 256, 0, "HEARTBEAT", "inspect", log)
	})
}
