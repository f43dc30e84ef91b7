//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"math"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"fieldfuse/robotlink/mavlink"
	"fieldfuse/robotlink/traffic"
)

func listenUDP(t testing.TB) *net.UDPConn {
	t.Helper()
	connection, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	check(t, err)
	t.Cleanup(func() { _ = connection.Close() })
	return connection
}

func freeUDPLink(t testing.TB) string {
	connection := listenUDP(t)
	check(t, connection.Close())
	return fmt.Sprint("udp:", connection.LocalAddr().(*net.UDPAddr).Port)
}

func inspect(t *testing.T, args ...string) (report traffic.Report) {
	t.Helper()
	output, err := exec.Command(binary, append([]string{"inspect", "--json"}, args...)...).Output()
	check(t, err)
	check(t, json.Unmarshal(output, &report))
	return report
}

func TestRobotsShareAUDPPortAndAreForwarded(t *testing.T) {
	t.Parallel()
	link, watcher := freeUDPLink(t), listenUDP(t)
	profile := writeFile(t, "yard.toml", yard)
	flags := []string{"--set", "robot.link=" + link, "--set", "robot.boat.sysid=4", "--set", "robot.copter.sysid=9", "--set", "robot.copter.firmware=px4"}
	serve(t, profile, 2, flags...)
	if report := inspect(t, link, "--seconds", "2.5"); len(report.Robots) != 2 || len(report.Sensors) != 3 {
		t.Errorf("%+v", report)
	}
	_, summary := fly(t, profile, append(flags, "--arm", "--upload-fence", "--set", "station.forward=udp:"+watcher.LocalAddr().String())...)
	buffer := make([]byte, 300)
	check(t, watcher.SetReadDeadline(time.Now().Add(patience)))
	n, err := watcher.Read(buffer)
	check(t, err)
	if summary.Samples != 5 || buffer[0] != 0xFD || n < 12 {
		t.Errorf("%+v, forwarded %x", summary, buffer[:n])
	}
}

func TestRadioThatIsPluggedInLateIsOpened(t *testing.T) {
	t.Parallel()
	profile, stable := writeFile(t, "yard.toml", yard), filepath.Join(t.TempDir(), "radio")
	flags := serve(t, profile, 2)
	term := openTerminal(t, 100, 30, "run", profile, flags[0], flags[1], "--set", "robot.copter.link=serial:"+stable)
	term.press("", "Preflight", "wait heartbeat", "ArduPilot boat in MANUAL", "3D fix", "boat   ready", "could cross a zone", "FS_GCS_ENABLE 1")
	term.press("\r", "Take command of boat, arm and start?", "left out: copter")
	device, _, _ := strings.Cut(strings.TrimPrefix(flags[3], "robot.copter.link=serial:"), "?")
	check(t, os.Symlink(device, stable))
	term.press("n", "ArduPilot copter", "FS_GCS_ENABLE 3", "it flies 1 m up")
	term.press("q")
	if err := term.command.Wait(); err != nil {
		t.Error(err)
	}
}

func TestAreaFarFromTheRobotsIsRefused(t *testing.T) {
	t.Parallel()
	profile := writeFile(t, "yard.toml", yard)
	run := append([]string{"run", profile, "--headless", "--arm", "--set", "area.origin=[8.6, 53.1]"}, serve(t, profile, 2)...)
	output, err := exec.Command(binary, run...).CombinedOutput()
	if fmt.Sprint(err) != "exit status 2" || !strings.Contains(string(output), "m from the area") {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestMissionWithThePythonExample(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("python3"); err != nil {
		t.Skip("needs python3")
	}
	link := freeUDPLink(t)
	robot := exec.Command("python3", "docs/examples/plain_robot.py", strings.TrimPrefix(link, "udp:"))
	check(t, robot.Start())
	t.Cleanup(func() {
		_ = robot.Process.Kill()
		_ = robot.Wait()
	})
	folder, summary := fly(t, "docs/examples/plain_robot.toml", "--arm", "--set", "robot.link="+link, "--set", "robot.budget_samples=4")
	for _, row := range rowsOf(t, folder, "samples.csv") {
		if want := -40 - 2*math.Hypot(number(t, row[2])-8, number(t, row[3])-12); math.Abs(number(t, row[4])-want) > 0.02 {
			t.Errorf("%v, want %v", row, want)
		}
	}
	if track := tracksOf(t, folder)["pretend"]; summary.Samples != 4 || track[len(track)-1].at != track[0].at {
		t.Errorf("%+v", summary)
	}
}

func TestRealLogsReadAsAnIndependentReaderHasThem(t *testing.T) {
	t.Parallel()
	text, err := os.ReadFile(sharedFile(t, "data/tlogs/expected.json"))
	check(t, err)
	var expected struct {
		Files map[string]struct {
			Counts   map[string]int
			Trailing int `json:"trailing_bytes"`
		}
	}
	check(t, json.Unmarshal(text, &expected))
	for name, want := range expected.Files {
		report := inspect(t, sharedFile(t, "data/tlogs/"+name))
		for message, count := range want.Counts {
			if _, unknown := mavlink.ParseSensor(message + ".x"); report.Messages[message] != count && !strings.Contains(fmt.Sprint(unknown), "MESSAGE is one of") {
				t.Errorf("%s: %d of %s, want %d", name, report.Messages[message], message, count)
			}
		}
		if report.SkippedBytes != want.Trailing || len(report.Messages) < 10 {
			t.Errorf("%s: %+v", name, report)
		}
	}
	// The simulated boat ran over a flat bottom.
	out := filepath.Join(t.TempDir(), "depth.csv")
	check(t, exec.Command(binary, "fuse", sharedFile(t, "data/tlogs/sitl-boat-v2.tlog"), "--value", "WATER_DEPTH.distance", "--out", out).Run())
	if row := rowsOf(t, out)[0]; math.Abs(number(t, row[0])-149.165) > 0.01 || math.Abs(number(t, row[2])-4) > 0.01 {
		t.Errorf("%v", row)
	}
}
