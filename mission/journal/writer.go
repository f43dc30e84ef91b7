package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"fieldfuse/mission"
	"fieldfuse/profiles"
	"fieldfuse/robotlink/mavlink"
)

const (
	flushEvery = 200 * time.Millisecond
	// flushBytes of telemetry are written without waiting, so that a fast simulation stays small.
	flushBytes = 256 << 10
)

// Writer writes a mission's journal and telemetry logs on a goroutine of its own, so that no
// caller ever waits for the disk.
type Writer struct {
	// durable makes each write of the journal reach the disk itself.
	durable      bool
	lock         *flock.Flock
	wake, stored chan struct{}
	closing      chan struct{}
	closed       sync.WaitGroup

	mutex sync.Mutex
	// spools holds the journal, then each robot's telemetry log if it has one.
	spools    []*spool
	tlogs     map[int]*spool
	encoder   *json.Encoder
	appendedN int
	storedN   int
	fault     error
}

// spool is a file and what is waiting to go into it.
type spool struct {
	file    *os.File
	pending bytes.Buffer
	// unwritten belongs to the writing goroutine. It keeps what a full disk refused.
	unwritten bytes.Buffer
}

// Create starts a mission in a folder. It never replaces one.
func Create(folder string, header Header) (*Writer, error) {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return nil, err
	}
	held, err := lock(folder)
	if err != nil {
		return nil, err
	}
	header.Program = Program()
	file, err := begin(folder, header)
	if err != nil {
		unlock(held)
		return nil, err
	}
	return newWriter(folder, header.Profile, held, file)
}

// begin gives a journal its name only once its header is whole, so that a crash never leaves one
// that cannot be opened. The folder is locked.
func begin(folder string, header Header) (*os.File, error) {
	if Holds(folder) {
		return nil, CheckFree(folder)
	}
	line, err := json.Marshal(header)
	if err != nil {
		return nil, err
	}
	path, draft := filepath.Join(folder, FileName), filepath.Join(folder, ".header")
	if err = os.WriteFile(draft, append(line, '\n'), 0o644); err == nil {
		err = os.Rename(draft, path)
	}
	if err != nil {
		_ = os.Remove(draft)
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if entries, openErr := os.Open(folder); openErr == nil {
		if !header.Profile.Simulated() {
			_ = entries.Sync() // so that the name outlasts a power cut; Windows has no such call, or need
		}
		_ = entries.Close()
	}
	return file, err
}

func newWriter(folder string, profile *profiles.Profile, held *flock.Flock, file *os.File) (w *Writer, err error) {
	w = &Writer{
		durable: !profile.Simulated(), lock: held, spools: []*spool{{file: file}}, tlogs: map[int]*spool{},
		wake: make(chan struct{}, 1), stored: make(chan struct{}, 1), closing: make(chan struct{}),
	}
	w.encoder = json.NewEncoder(&w.spools[0].pending)
	for i, robot := range profile.Robots {
		if err == nil && !profile.Sim.Ideal && robot.Protocol == profiles.MAVLink {
			if file, err = os.OpenFile(filepath.Join(folder, robot.Name+".tlog"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644); err == nil {
				w.tlogs[i] = &spool{file: file}
				w.spools = append(w.spools, w.tlogs[i])
			}
		}
	}
	w.closed.Go(w.run)
	if err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

// Append queues records. Samples and orders are written at once, the rest within a moment.
func (w *Writer) Append(records []mission.Record) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for i := range records {
		if err := w.encoder.Encode(&records[i]); err != nil {
			w.fault = err
		}
		if w.appendedN = records[i].N; records[i].Order != nil || records[i].Sample != nil || records[i].HandOver != nil {
			signal(w.wake)
		}
	}
}

// AppendFrame queues a MAVLink frame for a robot's telemetry log.
func (w *Writer) AppendFrame(robot int, at time.Time, frame []byte) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	pending := &w.tlogs[robot].pending
	pending.Write(mavlink.AppendTlog(pending.AvailableBuffer(), at, frame))
	if pending.Len() > flushBytes {
		signal(w.wake)
	}
}

// Progress returns the number of the last record that the disk has been offered, and what is
// wrong with it, if anything. A failing disk does not hold the number back: robots must still get
// their orders.
func (w *Writer) Progress() (storedN int, fault error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.storedN, w.fault
}

// Progressed signals after each write.
func (w *Writer) Progressed() <-chan struct{} { return w.stored }

// Close writes what is left.
func (w *Writer) Close() error {
	close(w.closing)
	w.closed.Wait()
	err := w.fault
	for _, s := range w.spools {
		err = errors.Join(err, s.file.Sync(), s.file.Close())
	}
	unlock(w.lock)
	return err
}

func signal(channel chan struct{}) {
	select {
	case channel <- struct{}{}:
	default:
	}
}

func (w *Writer) run() {
	ticker := time.NewTicker(flushEvery)
	defer ticker.Stop()
	for {
		select {
		case <-w.closing:
			w.flush()
			return
		case <-w.wake:
		case <-ticker.C:
		}
		w.flush()
	}
}

func (w *Writer) flush() {
	w.mutex.Lock()
	upToN := w.appendedN
	for _, s := range w.spools {
		_, _ = s.pending.WriteTo(&s.unwritten)
	}
	w.mutex.Unlock()

	var fault error
	for i, s := range w.spools {
		written, err := s.unwritten.WriteTo(s.file)
		if i == 0 && written > 0 && err == nil && w.durable {
			err = s.file.Sync()
		}
		if fault == nil {
			fault = err
		}
	}
	w.mutex.Lock()
	w.storedN, w.fault = upToN, fault
	w.mutex.Unlock()
	signal(w.stored)
}
