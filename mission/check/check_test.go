package check

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fieldfuse/core/geo"
	"fieldfuse/mission/export"
	"fieldfuse/mission/runner"
	"fieldfuse/profiles"
)

const pond = `
[area]
coordinates = "metres"
origin = [1.87, 45.79]
polygon = [[0, 0], [300, 0], [300, 200], [0, 200]]
margin_m = 2
[[area.zone]]
polygon = [[60, 60], [140, 60], [140, 140], [60, 140]]
blocks = ["boat"]
[[area.zone]]
polygon = [[240, -9], [250, -9], [250, 209], [240, 209]]
[field]
truth = "builtin:jacksboro.asc"
[[robot]]
name = "boat"
kind = "boat"
home = [30, -20]
speed_mps = 3
dwell_s = 4
budget_s = 500
[[robot]]
name = "copter"
kind = "copter"
home = [200, 20]
speed_mps = 8
dwell_s = 2
budget_s = 120
`

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func checked(t *testing.T, overrides ...string) (*Report, *profiles.Profile) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "pond.toml")
	must(t, os.WriteFile(path, []byte(pond), 0o644))
	profile, err := profiles.Load(path, overrides...)
	must(t, err)
	report, err := Profile(profile, 1)
	must(t, err)
	return report, profile
}

func TestThePlanIsCloseToWhatIsFlown(t *testing.T) {
	report, profile := checked(t)
	flown, err := runner.Rehearse(profile, 1)
	must(t, err)
	for i, robot := range report.Robots {
		_, over := robot.Planned.Exceeds(profile.Robots[i].Usable())
		if used := flown.Robots[i].Used; over || math.Abs(robot.Planned.S/used.S-1) > 0.1 || math.Abs(robot.Planned.Samples/used.Samples-1) > 0.35 {
			t.Errorf("%s was to use %+v, and used %+v", robot.Name, robot.Planned, used)
		}
	}
}

func TestWhatIsWrongIsNamed(t *testing.T) {
	report, _ := checked(t, "plan.planner=ucb", "plan.objective=peak", "robot.copter.budget_s=5", "robot.boat.budget_s=150")
	for _, text := range []string{`"copter" cannot leave home: budget_s`, "is cut off from every robot", "is too far for any robot", "straight leg of 22 m", "ucb takes no notice"} {
		if !strings.Contains(strings.Join(report.Warnings, "\n"), text) || report.Refusal != nil {
			t.Errorf("%q is not in %q, or %v", text, report.Warnings, report.Refusal)
		}
	}
	if share := report.Area.CutOffShare; math.Abs(share-46.0*196/60_000) > 0.02 { // beyond the wall, less the margin
		t.Errorf("%g is cut off", share)
	}
	if report, _ := checked(t, "robot.budget_s=5"); report.Refusal == nil {
		t.Error("a team that cannot leave is not refused")
	}
}

func TestTheOutlookCountsGroundThatIsOutOfReach(t *testing.T) {
	report, _ := checked(t, "robot.budget_m=150")
	for i, prospect := range report.Outlook[1:] {
		if prospect.ExpectedSD >= report.Outlook[i].ExpectedSD || report.ExpectedSD < 0.7 {
			t.Errorf("%v", report.Outlook)
		}
	}
}

func TestExportedRoutesKeepInsideTheirOwnFence(t *testing.T) {
	report, profile := checked(t)
	files, err := export.Routes(t.TempDir(), report.State)
	must(t, err)
	for i, robot := range profile.Robots {
		fenced := filepath.Join(t.TempDir(), "fenced.toml")
		must(t, os.WriteFile(fenced, []byte("[[robot]]\nname='r'\nlink='udp:1'\nspeed_mps=1\nbudget_s=9"), 0o644))
		back, err := profiles.Load(fenced, "area.file="+files[i].Path)
		must(t, err)
		allows := func(p geo.Point) bool {
			return back.Ground.RegionFor(robot.Kind).Contains(back.Frame.Project(profile.Frame.Unproject(p)))
		}
		if allows(geo.Point{X: 100, Y: 100}) != (robot.Kind == profiles.Copter) || allows(geo.Point{X: 245, Y: 100}) || allows(geo.Point{X: 100, Y: -5}) {
			t.Errorf("the fence of %s is not its ground", robot.Name)
		}
		var flight struct {
			Mission struct {
				Items []struct {
					Command int
					Params  [7]float64
				}
			}
		}
		text, _ := os.ReadFile(files[i].Path)
		must(t, json.Unmarshal(text, &flight))
		items, from, heldS := flight.Mission.Items, robot.Home, 0.0
		for _, item := range items {
			if item.Command != 16 {
				continue
			}
			to := profile.Frame.Project(geo.LonLat{Lat: item.Params[4], Lon: item.Params[5]})
			for share := 0.0; share <= 1; share += 0.02 {
				if !allows(from.Towards(to, share)) || item.Params[6] != robot.AltitudeM {
					t.Fatalf("%s leaves its fence or its height between %v and %v", robot.Name, from, to)
				}
			}
			from, heldS = to, heldS+item.Params[0]
		}
		ends := map[profiles.Kind][2]int{profiles.Boat: {178, 16}, profiles.Copter: {22, 21}}[robot.Kind]
		if from.DistanceTo(robot.Home) > 0.01 || heldS != robot.DwellS*report.Robots[i].Planned.Samples || ends != [2]int{items[0].Command, items[len(items)-1].Command} {
			t.Errorf("%s ends at %v, holds for %g s, and has %v", robot.Name, from, heldS, items)
		}
	}
}
