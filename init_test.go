//go:build unix

package main

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// The simulator is given a profile of real robots with no truth, so it also has to make up the field.
const unknownPond = `
[area]
polygon = [[10, 50], [10.001, 50], [10.001, 50.001], [10, 50.001]]
[[robot]]
name = "a"
kind = "boat"
link = "serial:no-such-radio"
sensor = "WATER_DEPTH.distance"
home = [10.0005, 50.0005]
speed_mps = 40
budget_s = 60
[[robot]]
name = "b"
kind = "rover"
link = "serial:nor-this"
sensor = "NAMED_VALUE_FLOAT.DEPTH"
home = [10.0006, 50.0005]
speed_mps = 40
budget_s = 60
`

func TestInitLeadsToAFinishedMission(t *testing.T) {
	t.Parallel()
	served := serve(t, writeFile(t, "pond.toml", unknownPond), 2)
	_, boatLink, _ := strings.Cut(served[1], "=")
	_, roverLink, _ := strings.Cut(served[3], "=")
	profile := filepath.Join(t.TempDir(), "first.toml")

	command := exec.Command(binary, "init", profile, "--link", boatLink, "--seconds", "2.2")
	command.Stdin = strings.NewReader(strings.Join([]string{
		roverLink, "", // links
		"otter", "", "", "", // names and sensors
		"", "", "30", // the field and the area
		"30", "2", "5", "", // the boat
		"30", "2", "0.3", // the rover
	}, "\n"))
	output, err := command.CombinedOutput()
	for _, said := range []string{"ArduPilot boat", "WATER_DEPTH.distance", "NAMED_VALUE_FLOAT.DEPTH", "That is 60 by 60 m", "fieldfuse check", "--rehearse"} {
		if err != nil || !strings.Contains(string(output), said) {
			t.Fatalf("%v; no %q in:\n%s", err, said, output)
		}
	}
	t.Logf("%s\n%s", output, textOf(t, profile))
	check(t, exec.Command(binary, "check", profile).Run())

	for name, flag := range map[string]string{"first-rehearsal": "--rehearse", "first": "--arm"} {
		_, summary := fly(t, profile, flag, "--set", "robot.budget_samples=3")
		if summary.Name != name || summary.State != "finished" || summary.Field != "depth" || summary.Samples != 6 || summary.Robots[0].Name != "otter" {
			t.Errorf("%+v", summary)
		}
	}
}
