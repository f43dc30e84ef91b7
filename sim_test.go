//go:build unix

package main

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"fieldfuse/core/geo"
)

// serve starts fieldfuse sim, and returns the flags that join a mission to its robots.
func serve(t testing.TB, profile string, robots int, args ...string) (flags []string) {
	t.Helper()
	command := exec.Command(binary, append([]string{"sim", profile}, args...)...)
	output, err := command.StdoutPipe()
	check(t, err)
	check(t, command.Start())
	t.Cleanup(func() {
		_ = command.Process.Signal(os.Interrupt)
		check(t, command.Wait())
	})
	for lines := bufio.NewScanner(output); len(flags) < 2*robots && lines.Scan(); {
		name, link, _ := strings.Cut(lines.Text(), " ")
		flags = append(flags, "--set", "robot."+name+".link="+link)
	}
	return flags
}

const yard = `
[area]
coordinates = "metres"
polygon = [[0, 0], [80, 0], [80, 80], [0, 80]]
[[area.zone]]
polygon = [[30, 30], [50, 30], [50, 50], [30, 50]]
[field]
truth = "builtin:jacksboro.asc"
[[robot]]
name = "boat"
kind = "boat"
sensor = "WATER_DEPTH.distance"
home = [20, 10]
speed_mps = 40
dwell_s = 0.3
budget_samples = 3
[[robot]]
name = "copter"
kind = "copter"
altitude_m = 1
home = [60, 10]
speed_mps = 40
dwell_s = 0.3
budget_s = 60
budget_samples = 2
`

func TestMissionOverPtys(t *testing.T) {
	t.Parallel()
	profile := writeFile(t, "yard.toml", yard)
	folder, summary := fly(t, profile, append(serve(t, profile, 2), "--arm")...)
	if summary.Samples != 5 || summary.Robots[1].UsedS > 0.85*60 {
		t.Errorf("%+v", summary)
	}
	zone := geo.Bounds{Min: geo.Point{X: 30, Y: 30}, Max: geo.Point{X: 50, Y: 50}}.Pad(3)
	for name, track := range tracksOf(t, folder) {
		for _, fix := range track {
			if zone.Contains(fix.at) {
				t.Errorf("%s is at %v", name, fix.at)
			}
		}
		if log, err := os.Stat(filepath.Join(folder, name+".tlog")); err != nil || log.Size() < 1000 || track[0].at.DistanceTo(track[len(track)-1].at) > 0.1 {
			t.Errorf("%s has no telemetry log, or is not home", name)
		}
	}
}
