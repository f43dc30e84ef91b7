//go:build linux

package main

import (
	"fmt"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"fieldfuse/robotlink/mavlink"
)

func team(robots int, keys string) string {
	text := "[area]\ncoordinates = 'metres'\n[field]\ntruth = 'builtin:jacksboro.asc'\n"
	for i := range robots {
		text += fmt.Sprintf("[[robot]]\nname = 'r%d'\nhome = [%d, 20]\nnoise_sd = 3\nbudget_s = 9000\n%s\n", i, 20+15*i, keys)
	}
	return text
}

// BenchmarkHoldOnTheWire times from the key to the command at the far end of a UDP link. The robot
// samples fast on the move, and each press follows an order to fuse, so a fit is running.
func BenchmarkHoldOnTheWire(b *testing.B) {
	profile, relay := writeFile(b, "p.toml", team(1, "speed_mps = 20\nsample_every_m = 1")), listenUDP(b)
	link := freeUDPLink(b)
	serve(b, profile, 1, "--set", "robot.link=udp:"+relay.LocalAddr().String())
	station, err := net.Dial("udp", "127.0.0.1:"+strings.TrimPrefix(link, "udp:"))
	check(b, err)
	holds := make(chan time.Time, 100)
	go func() {
		buffer := make([]byte, 1<<16)
		n, robot, err := relay.ReadFromUDP(buffer)
		go tapCommands(station, func(frame []byte) { _, _ = relay.WriteToUDP(frame, robot) }, holds)
		for ; err == nil; n, _, err = relay.ReadFromUDP(buffer) {
			_, _ = station.Write(buffer[:n])
		}
	}()
	term := openTerminal(b, 200, 50, "run", profile, "--arm", "--set", "robot.link="+link)
	term.press("", "en route")
	time.Sleep(25 * time.Second)
	var worst, total time.Duration
	for b.Loop() {
		for term.press("f"); len(holds) > 0; {
			<-holds
		}
		time.Sleep(10 * time.Millisecond)
		pressed := time.Now()
		term.press("H")
		took := (<-holds).Sub(pressed)
		worst, total = max(worst, took), total+took
		time.Sleep(500 * time.Millisecond)
		term.press("G")
		time.Sleep(time.Second)
	}
	b.ReportMetric(float64(total)/float64(b.N), "ns/op")
	b.ReportMetric(worst.Seconds()*1000, "worst-ms")
}

func tapCommands(station net.Conn, pass func([]byte), holds chan<- time.Time) {
	for buffer := make([]byte, 300); ; {
		n, _ := station.Read(buffer)
		for frame := range new(mavlink.Parser).Feed(buffer[:n]) {
			if m, ok := frame.Message.(*mavlink.CommandLong); ok && m.Command == mavlink.CmdSetMode && m.Param2 == mavlink.RoverHold {
				holds <- time.Now()
			}
		}
		pass(buffer[:n])
	}
}

// BenchmarkLiveTeam reports the share of one core that a headless mission takes while its robots
// are on their way over ptys.
func BenchmarkLiveTeam(b *testing.B) {
	for _, robots := range []int{3, 32} {
		b.Run(fmt.Sprint("robots=", robots), func(b *testing.B) {
			profile := writeFile(b, "p.toml", team(robots, "speed_mps = 1"))
			term := openTerminal(b, 200, 50, append([]string{"run", profile, "--headless", "--arm"}, serve(b, profile, robots)...)...)
			term.press("", "mission started")
			time.Sleep(3 * time.Second)
			before := cpuSeconds(b, term.command.Process.Pid)
			for b.Loop() {
				time.Sleep(time.Second)
			}
			b.ReportMetric(100*(cpuSeconds(b, term.command.Process.Pid)-before)/b.Elapsed().Seconds(), "%core")
		})
	}
}

func cpuSeconds(b *testing.B, pid int) float64 {
	const user, system, ticksPerS = 13, 14, 100
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	check(b, err)
	fields := strings.Fields(string(stat))
	return (number(b, fields[user]) + number(b, fields[system])) / ticksPerS
}
