//go:build unix

package main

import (
	"bytes"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestAReplayLeavesTheRobotsLinksAlone(t *testing.T) {
	radio, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = radio.Close() })
	simulated, err := os.ReadFile("testdata/format-1/journal.jsonl")
	linked := bytes.ReplaceAll(simulated, []byte(`"link":"sim"`), []byte(`"link":"tcp:`+radio.Addr().String()+`"`))
	path := filepath.Join(t.TempDir(), "journal.jsonl")
	if err != nil || bytes.Equal(linked, simulated) || os.WriteFile(path, linked, 0o644) != nil {
		t.Fatal("no journal with real links", err)
	}
	openTerminal(t, 80, 24, "replay", path, "--speed", "max").press("", "REPLAY", "Fusion of")
	_ = radio.SetDeadline(time.Now().Add(50 * time.Millisecond))
	if _, err := radio.Accept(); err == nil {
		t.Error("the replay connected to a robot")
	}
}
