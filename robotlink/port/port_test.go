package port

import (
	"errors"
	"io"
	"net"
	"strings"
	"testing"
	"time"
)

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); time.Sleep(time.Millisecond) {
		if time.Since(start) > time.Minute {
			t.Fatal("never saw that " + what)
		}
	}
}

func TestAddresses(t *testing.T) {
	for link, want := range map[string]string{
		"serial:/dev/ttyUSB0": "serial:/dev/ttyUSB0?baud=57600", "SERIAL:COM3?baud=115200": "serial:COM3?baud=115200",
		"udp:14550": "udp:127.0.0.1:14550", "udp::14550": "udp:127.0.0.1:14550", "udp:0.0.0.0:14550": "udp:0.0.0.0:14550",
		"tcp://localhost:5760": "tcp:localhost:5760", "tcp:[::1]:5760": "tcp:[::1]:5760",
		"udp:": "", "udp:host": "", "tcp:host:99999": "", "serial:": "", "serial:/dev/x?parity=odd": "", "/dev/ttyUSB0": "",
	} {
		if got, err := ParseAddress(link); (err != nil) != (want == "") || err == nil && got.String() != want {
			t.Errorf("%s: got %s, %v", link, got, err)
		}
	}
}

func TestBusyPortIsNamed(t *testing.T) {
	other, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	stream := Address{Scheme: UDP, Target: other.LocalAddr().String()}.Open()
	if fault := stream.Fault(); fault == nil || !strings.Contains(fault.Error(), "is busy") {
		t.Errorf("got %v", fault)
	}
	_ = other.Close()
	eventually(t, "it opens once it is free", func() bool { return stream.Fault() == nil })
	if err := stream.Close(); err != nil {
		t.Error(err)
	}
}

// pluggable returns a stream, and the far end of each device that it opens.
func pluggable(t *testing.T) (*Stream, <-chan net.Conn) {
	farEnds := make(chan net.Conn, 10)
	stream := NewStream(func() (io.ReadWriteCloser, error) {
		near, far := net.Pipe()
		farEnds <- far
		return near, nil
	})
	t.Cleanup(func() { _ = stream.Close() })
	return stream, farEnds
}

func TestUnpluggedDeviceIsReopened(t *testing.T) {
	stream, farEnds := pluggable(t)
	_ = (<-farEnds).Close()
	eventually(t, "it is at fault", func() bool { return errors.Is(stream.Fault(), io.EOF) })
	if _, err := (<-farEnds).Write([]byte("back")); err != nil {
		t.Fatal(err)
	}
	eventually(t, "it hears again", func() bool { return string(stream.Receive(0)) == "back" && stream.Fault() == nil })
}

func TestUrgentFramesJumpAStalledQueueAndDropIt(t *testing.T) {
	stream, farEnds := pluggable(t)
	stream.Send(0, []byte("w"), false)
	eventually(t, "the first write has begun", func() bool { return len(stream.queue) == 0 })
	for range maxQueuedFrames + 1 {
		stream.Send(0, []byte("g"), false)
	}
	if !errors.Is(stream.Fault(), errStalled) {
		t.Errorf("a dropped frame gave %v", stream.Fault())
	}
	stream.Send(0, []byte("1"), true)
	stream.Send(0, []byte("2"), true)
	stream.Send(0, []byte("n"), false)
	got := make([]byte, 4)
	if _, err := io.ReadFull(<-farEnds, got); err != nil || string(got) != "w12n" {
		t.Errorf("got %q, %v", got, err)
	}
}
