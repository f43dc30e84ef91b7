package port

import (
	"errors"
	"io"
	"os"
	"sync"

	"github.com/charmbracelet/x/term"
	"github.com/creack/pty"
)

// ServePty makes a pseudo-terminal and returns its far end, and the address by which another
// process opens it as a serial port.
func ServePty() (*Stream, Address, error) {
	near, far, err := pty.Open()
	if err != nil {
		return nil, Address{}, err
	}
	device := &ptyDevice{File: near, far: far}
	// Raw, or the terminal would echo our own frames back before anyone has opened it.
	if _, err := term.MakeRaw(far.Fd()); err != nil {
		return nil, Address{}, errors.Join(err, device.Close())
	}
	return NewStream(func() (io.ReadWriteCloser, error) { return device, nil }), Address{Serial, far.Name(), DefaultBaud}, nil
}

// ptyDevice holds the far end open too, so that reads go on when its user closes it.
type ptyDevice struct {
	*os.File
	far  *os.File
	once sync.Once
}

func (d *ptyDevice) Close() (err error) {
	d.once.Do(func() { err = errors.Join(d.far.Close(), d.File.Close()) })
	return err
}
