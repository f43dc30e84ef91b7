//go:build linux

package main

import (
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"fieldfuse/core/geo"
	"fieldfuse/mission"
	"fieldfuse/robotlink/mavlink"
)

const (
	// sitlFolderVariable names the folder that holds ArduPilot's simulator: ardurover and arducopter.
	sitlFolderVariable = "FIELDFUSE_SITL"
	isolatedVariable   = "FIELDFUSE_ISOLATED"
)

// isolated runs the test again in a network namespace with nothing but loopback, since the
// simulator listens on every interface and sends multicast. It is true in that second run.
func isolated(t *testing.T) bool {
	if os.Getenv(isolatedVariable) != "" {
		check(t, exec.Command("ip", "link", "set", "lo", "up").Run())
		return true
	}
	again := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$", "-test.v")
	again.Env = append(os.Environ(), isolatedVariable+"=1")
	again.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWNET | syscall.CLONE_NEWUSER,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	output, err := again.CombinedOutput()
	t.Logf("%s", output)
	check(t, err)
	return false
}

// calibrated passes the pre-arm checks. The link-loss failsafe stays off, as it ships.
const calibrated = "BATT_MONITOR 4\nBATT_CAPACITY 30000\n" +
	"INS_ACCOFFS_X 0.001\nINS_ACCOFFS_Y 0.001\nINS_ACCOFFS_Z 0.001\nINS_ACCSCAL_X 1.001\nINS_ACCSCAL_Y 1.001\nINS_ACCSCAL_Z 1.001\n" +
	"INS_ACC2OFFS_X 0.001\nINS_ACC2OFFS_Y 0.001\nINS_ACC2OFFS_Z 0.001\nINS_ACC2SCAL_X 1.001\nINS_ACC2SCAL_Y 1.001\nINS_ACC2SCAL_Z 1.001\n" +
	"COMPASS_OFS_X 5\nCOMPASS_OFS_Y 13\nCOMPASS_OFS_Z -18\nCOMPASS_OFS2_X 5\nCOMPASS_OFS2_Y 13\nCOMPASS_OFS2_Z -18\n" +
	"COMPASS_OFS3_X 5\nCOMPASS_OFS3_Y 13\nCOMPASS_OFS3_Z -18\n" +
	"RNGFND1_ORIENT 25\nRNGFND1_MAX_CM 5000\n"

var sitlFrame = geo.Frame{Origin: geo.LonLat{Lon: 149.165, Lat: -35.363}}

// sitl is one simulated vehicle, behind a radio that can be cut.
type sitl struct {
	t        *testing.T
	instance int
	link     string
	cut      atomic.Bool
}

func startSITL(t *testing.T, program, model, params string, instance int, at geo.Point) *sitl {
	home := sitlFrame.Unproject(at)
	command := exec.Command(filepath.Join(os.Getenv(sitlFolderVariable), program), "--model", model, "--wipe", "--serial7=sim:nmea", "-I", fmt.Sprint(instance),
		"--defaults", writeFile(t, "defaults.parm", calibrated+params), "--home", fmt.Sprintf("%.7f,%.7f,584,0", home.Lat, home.Lon))
	command.Dir = t.TempDir()
	check(t, command.Start())
	t.Cleanup(func() {
		_ = command.Process.Kill()
		_ = command.Wait()
	})
	s := &sitl{t: t, instance: instance}
	radio, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	vehicle := s.dial(0)
	go func() {
		if station, err := radio.Accept(); err == nil {
			go s.relay(vehicle, station)
			s.relay(station, vehicle)
		}
	}()
	s.link = "tcp:" + radio.Addr().String()
	return s
}

func (s *sitl) dial(portOffset int) net.Conn {
	for start := time.Now(); ; time.Sleep(100 * time.Millisecond) {
		connection, err := net.Dial("tcp", fmt.Sprint("127.0.0.1:", 5760+10*s.instance+portOffset))
		if err == nil {
			return connection
		} else if time.Since(start) > patience {
			s.t.Fatal(err)
		}
	}
}

func (s *sitl) relay(to io.Writer, from io.Reader) {
	for buffer := make([]byte, 4096); ; {
		n, err := from.Read(buffer)
		if err != nil {
			return
		} else if !s.cut.Load() {
			_, _ = to.Write(buffer[:n])
		}
	}
}

// takeOver changes the mode from the vehicle's second port, as a pilot's own radio would.
func (s *sitl) takeOver(mode uint32) {
	pilot, sender := s.dial(2), mavlink.Sender{From: mavlink.Address{System: 200, Component: 190}}
	s.t.Cleanup(func() { _ = pilot.Close() })
	_, err := pilot.Write(sender.Append(nil, &mavlink.CommandLong{Command: mavlink.CmdSetMode, Param1: 1, Param2: float32(mode), TargetSystem: 1, TargetComponent: 1}))
	check(s.t, err)
}

const sitlProfile = `
[area]
coordinates = "metres"
origin = [149.165, -35.363]
polygon = [[0, 0], [140, 0], [140, 140], [0, 140]]
margin_m = 8
[[area.zone]]
polygon = [[45, 50], [95, 50], [95, 85], [45, 85]]
[[robot]]
name = "boat"
kind = "boat"
link = %q
sensor = "WATER_DEPTH.distance"
speed_mps = 3
dwell_s = 2
budget_s = 400
[[robot]]
name = "copter"
kind = "copter"
link = %q
sensor = "RANGEFINDER.distance"
altitude_m = 10
speed_mps = 6
sample_every_m = 10
budget_s = 330
`

// This takes about six minutes, in real time.
func TestRealFirmwareFliesAMission(t *testing.T) {
	if os.Getenv(sitlFolderVariable) == "" {
		t.Skipf("needs ArduPilot's simulator: set %s to the folder of ardurover and arducopter", sitlFolderVariable)
	}
	if !isolated(t) {
		return
	}
	boat := startSITL(t, "ardurover", "motorboat", "SIM_SONAR_POS_Z -4\nRNGFND1_TYPE 17\nSERIAL7_PROTOCOL 9\nSERIAL7_BAUD 9600\nFRAME_CLASS 2\nCRUISE_SPEED 5\nCRUISE_THROTTLE 30\nATC_SPEED_P 0.1\nATC_STR_RAT_FF 0.75\n"+
		"SERVO1_MIN 1000\nSERVO1_MAX 2000\nSERVO3_MIN 1000\nSERVO3_MAX 2000\nSIM_TIDE_DIR 90\nSIM_TIDE_SPEED 0.2\n", 0, geo.Point{X: 60, Y: 25})
	copter := startSITL(t, "arducopter", "quad", "RNGFND1_TYPE 100\nFRAME_CLASS 1\nFRAME_TYPE 0\nMOT_THST_HOVER 0.39\nSIM_WIND_SPD 3\n", 1, geo.Point{X: 85, Y: 20})
	term := openTerminal(t, 160, 50, "run", writeFile(t, "sitl.toml", fmt.Sprintf(sitlProfile, boat.link, copter.link)))
	await := func(text string, times int) {
		t.Helper()
		for start := time.Now(); strings.Count(term.text(), text) < times; time.Sleep(50 * time.Millisecond) {
			if time.Since(start) > 4*patience {
				t.Fatalf("the screen lacks %q:\n%s", text, term.text())
			}
		}
	}

	await("the failsafe is off", 2)
	await("could cross a zone", 2)
	term.press("x", "Change the autopilot of boat, copter")
	term.press("y", "FS_ACTION 3", "FS_GCS_ENABLE 3")
	term.press("u", "to upload the fence?")
	term.press("y")
	await("a fence of 8 points is uploaded and on", 2)
	await("reads ", 2)
	await("ready to arm", 2)
	term.press("\r", "Take command of boat, copter")
	term.press("y", "LIVE")
	await("en route", 2)

	time.Sleep(40 * time.Second)
	for _, vehicle := range []*sitl{copter, boat} {
		vehicle.cut.Store(true)
		time.Sleep(9 * time.Second)
		vehicle.cut.Store(false)
		time.Sleep(15 * time.Second)
	}
	boat.takeOver(mavlink.RoverHold)
	await("a pilot has command (HOLD)", 1)
	time.Sleep(5 * time.Second)
	term.press("1g", "operator: resume")
	time.Sleep(10 * time.Second)
	term.press("H")
	await("held", 2)
	time.Sleep(5 * time.Second)
	term.press("G")
	await("FINISHED", 1)
	term.press("", "Files are in")
	term.press("q")

	stored, folder := term.stored()
	wantSITLMission(t, stored.State)
	for _, name := range stored.Profile.RobotNames() {
		report := inspect(t, filepath.Join(folder, name+".tlog"))
		perS := float64(report.Bytes) / report.DurationS
		if t.Logf("%s: %.0f bytes a second", name, perS); perS >= 700 || report.Robots[0].Armed {
			t.Errorf("%s is still armed, or fills the radio", name)
		}
	}
}

func wantSITLMission(t *testing.T, state *mission.State) {
	takenBack := 0
	for _, entry := range state.Log {
		t.Logf("%6.1f %2d %s", entry.TS, entry.Robot, entry.Text)
		takenBack += strings.Count(entry.Text, "taken back from its failsafe")
	}
	if takenBack != 2 {
		t.Errorf("%d robots were taken back after the cuts, want 2", takenBack)
	}
	for i, robot := range state.Robots {
		beyondZone := false
		for _, fix := range state.Tracks[i] {
			if beyondZone = beyondZone || fix.At.Y > 85; state.Ground.InZone(fix.At) || !state.Ground.Contains(fix.At) {
				t.Errorf("%s is at %v at %v s", robot.Name, fix.At, fix.TS)
			}
		}
		if !beyondZone || robot.Used.Samples < 3 || robot.Used.S > robot.Usable().S || robot.At.DistanceTo(robot.Home) > 4 {
			t.Errorf("%s ends %.1f m from home, having used %+v", robot.Name, robot.At.DistanceTo(robot.Home), robot.Used)
		}
		t.Logf("%s used %+v, and ends %.1f m from home", robot.Name, robot.Used, robot.At.DistanceTo(robot.Home))
	}
}
