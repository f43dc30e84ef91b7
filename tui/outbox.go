package tui

import (
	"sync"
	"time"

	"github.com/charmbracelet/x/term"
)

// outbox is a terminal whose Write never waits. bubbletea takes no key while it is writing.
type outbox struct {
	term.File
	wake chan struct{}

	mutex sync.Mutex
	queue []byte
	// Of takenBytes, the terminal has accepted writtenBytes.
	takenBytes, writtenBytes int
}

func newOutbox(terminal term.File) *outbox {
	return &outbox{File: terminal, wake: make(chan struct{}, 1)}
}

func (o *outbox) Write(output []byte) (int, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.queue, o.takenBytes = append(o.queue, output...), o.takenBytes+len(output)
	select {
	case o.wake <- struct{}{}:
	default:
	}
	return len(output), nil
}

func (o *outbox) counts() (takenBytes, writtenBytes int) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return o.takenBytes, o.writtenBytes
}

// deliver writes to the terminal, and reports after each write. The function that it returns ends
// that, once all is written or the terminal has had long enough.
func (o *outbox) deliver(report func(error)) (finish func()) {
	const patience = 10 * time.Second
	finishing, finished := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(finished)
		for last := false; !last; {
			select {
			case <-o.wake:
			case <-finishing:
				last = true
			}
			o.mutex.Lock()
			output := o.queue
			o.queue = nil
			o.mutex.Unlock()
			_, err := o.File.Write(output)
			o.mutex.Lock()
			o.writtenBytes += len(output)
			o.mutex.Unlock()
			report(err)
		}
	}()
	return func() {
		close(finishing)
		select {
		case <-finished:
		case <-time.After(patience):
		}
	}
}
