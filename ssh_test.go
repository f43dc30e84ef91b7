//go:build unix

package main

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// The server is a real sshd on loopback, which starts for each connection to a port of this test's.
func TestMissionOutlivesAnSSHConnection(t *testing.T) {
	t.Parallel()
	const sshd = "/usr/sbin/sshd"
	d, keys := newDesk(t), t.TempDir()
	key, config := filepath.Join(keys, "key"), filepath.Join(keys, "config")
	check(t, os.WriteFile(config, fmt.Appendf(nil, "HostKey %s\nAuthorizedKeysFile %[1]s.pub\nStrictModes no\nUsePAM no\nPasswordAuthentication no\n", key), 0o600))
	for _, step := range [][]string{{"ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key}, {sshd, "-t", "-f", config}} {
		if output, err := exec.Command(step[0], step[1:]...).CombinedOutput(); err != nil {
			t.Skipf("needs OpenSSH: %v %s", err, output)
		}
	}
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	check(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	login := func(command string) *terminal {
		ssh := exec.Command("ssh", "-F", "none", "-tt", "-i", key, "-p", fmt.Sprint(listener.Addr().(*net.TCPAddr).Port),
			"-o", "BatchMode=yes", "-o", "StrictHostKeyChecking=no", "-o", "UserKnownHostsFile=/dev/null", "127.0.0.1",
			fmt.Sprintf("cd %s && LANG=C.UTF-8 TMPDIR=%s %s %s", d.dir, d.socketDir, binary, command))
		ssh.Env = d.command().Env
		term := show(t, 100, 30, ssh)
		connection, err := listener.AcceptTCP()
		check(t, err)
		socket, err := connection.File()
		check(t, err)
		server := exec.Command(sshd, "-i", "-f", config)
		server.Stdin, server.Stdout = socket, socket
		check(t, errors.Join(server.Start(), socket.Close(), connection.Close()))
		t.Cleanup(func() { _, _ = server.Process.Kill(), server.Wait() })
		return term
	}
	first := login("run demo --start --speed 10 --out m --set plan.planner=ucb")
	first.press("", "read ")
	check(t, first.command.Process.Kill())
	d.await("the console to go", func(s runningStatus, running bool) bool { return running && s.Consoles == 0 })
	second := login("attach")
	second.press("", "SIMULATION", "a console has vanished")
	second.press(strings.Repeat("+", 12), "FINISHED")
	second.press("q", "Mission finished")
	check(t, second.command.Wait())
	d.finished("m")
}
