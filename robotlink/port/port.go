// Package port moves bytes to and from radios, without ever blocking its caller.
package port

import (
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"
)

// Port is a two-way stream of bytes. Times let a simulated one follow a virtual clock.
type Port interface {
	// Receive returns what has arrived. The bytes are valid until the next call.
	Receive(nowS float64) []byte
	// Send queues a frame. An urgent one goes first, and drops the ordinary ones that wait, so that
	// no stale order follows it.
	Send(nowS float64, frame []byte, urgent bool)
	// Fault says what is wrong with the port just now, if anything.
	Fault() error
}

const (
	reopenEvery = time.Second
	// maxQueuedFrames is small, so that a stalled radio does not get stale orders when it recovers.
	maxQueuedFrames = 128
	maxUnreadBytes  = 1 << 20
)

var errStalled = errors.New("the port is not taking data")

// Stream is a Port over a device. It reopens a device that fails.
type Stream struct {
	open          func() (io.ReadWriteCloser, error)
	queue, urgent chan []byte
	closed        chan struct{}
	reading       sync.WaitGroup
	stalled       atomic.Bool

	mutex  sync.Mutex
	device io.ReadWriteCloser
	unread []byte
	fault  error
}

// NewStream opens a device. If that fails, Fault says why, and it goes on trying.
func NewStream(open func() (io.ReadWriteCloser, error)) *Stream {
	s := &Stream{open: open, queue: make(chan []byte, maxQueuedFrames), urgent: make(chan []byte, maxQueuedFrames), closed: make(chan struct{})}
	device, fault := open()
	s.device, s.fault = device, fault
	s.reading.Go(func() {
		if fault != nil {
			device = s.reopen(fault)
		}
		s.read(device)
	})
	// Never waited for: closing a serial port does not wake a blocked write.
	go s.write()
	return s
}

// Receive implements Port.
func (s *Stream) Receive(float64) []byte {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	received := s.unread
	s.unread = nil
	return received
}

// Send implements Port. A frame that does not fit in the queue is dropped, and shows as a fault.
func (s *Stream) Send(_ float64, frame []byte, urgent bool) {
	queue := s.queue
	for queue != s.urgent && urgent {
		select {
		case <-s.queue:
		default:
			queue = s.urgent
		}
	}
	select {
	case queue <- append([]byte(nil), frame...):
		s.stalled.Store(false)
	default:
		s.stalled.Store(true)
	}
}

// Fault implements Port.
func (s *Stream) Fault() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.fault == nil && s.stalled.Load() {
		return errStalled
	}
	return s.fault
}

// Close gives queued frames a moment to go out, then closes the device.
func (s *Stream) Close() error {
	for wait := 0; wait < 20 && len(s.queue)+len(s.urgent) > 0; wait++ {
		time.Sleep(10 * time.Millisecond)
	}
	close(s.closed)
	err := s.replace(nil, nil)
	s.reading.Wait()
	return err
}

// replace closes the device and puts another, or none, in its place.
func (s *Stream) replace(device io.ReadWriteCloser, fault error) error {
	s.mutex.Lock()
	old := s.device
	s.device, s.fault = device, fault
	s.mutex.Unlock()
	if old == nil {
		return nil
	}
	return old.Close()
}

func (s *Stream) read(device io.ReadWriteCloser) {
	buffer := make([]byte, 64<<10)
	for device != nil {
		n, err := device.Read(buffer)
		s.mutex.Lock()
		if len(s.unread) < maxUnreadBytes {
			s.unread = append(s.unread, buffer[:n]...)
		}
		s.mutex.Unlock()
		if err != nil {
			device = s.reopen(fmt.Errorf("the port has closed (%w); if a radio was unplugged, plug it back in", err))
		}
	}
}

// reopen returns nil once the stream is closed.
func (s *Stream) reopen(fault error) io.ReadWriteCloser {
	for {
		_ = s.replace(nil, fault)
		select {
		case <-s.closed:
			return nil
		case <-time.After(reopenEvery):
		}
		var device io.ReadWriteCloser
		if device, fault = s.open(); fault != nil {
			continue
		}
		_ = s.replace(device, nil)
		select {
		case <-s.closed: // Close came too early to see this device
			_ = s.replace(nil, nil)
			return nil
		default:
			return device
		}
	}
}

func (s *Stream) write() {
	for {
		var frame []byte
		select {
		case frame = <-s.urgent:
		default:
			select {
			case <-s.closed:
				return
			case frame = <-s.urgent:
			case frame = <-s.queue:
			}
		}
		s.mutex.Lock()
		device := s.device
		s.mutex.Unlock()
		if device != nil {
			_, _ = device.Write(frame) // a dead device also fails its read, which reopens it
		}
	}
}
