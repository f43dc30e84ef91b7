package port

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strconv"
	"strings"

	"go.bug.st/serial"
)

// DefaultBaud is what SiK radios ship with.
const DefaultBaud = 57600

// Address is a parsed link, such as serial:/dev/ttyUSB0?baud=57600.
type Address struct {
	Device string
	Baud   int
}

// ParseAddress reads a link.
func ParseAddress(link string) (Address, error) {
	scheme, rest, _ := strings.Cut(link, ":")
	device, options, hasOptions := strings.Cut(rest, "?")
	if !strings.EqualFold(scheme, "serial") || device == "" {
		return Address{}, fmt.Errorf(`is %q; write "sim" or "serial:DEVICE?baud=%d"`, link, DefaultBaud)
	}
	address := Address{device, DefaultBaud}
	if hasOptions {
		text, isBaud := strings.CutPrefix(strings.ToLower(options), "baud=")
		if address.Baud, _ = strconv.Atoi(text); !isBaud || address.Baud <= 0 {
			return Address{}, fmt.Errorf("ends in %q; the only option is a rate, such as ?baud=%d", "?"+options, DefaultBaud)
		}
	}
	return address, nil
}

func (a Address) String() string { return fmt.Sprintf("serial:%s?baud=%d", a.Device, a.Baud) }

// Open opens the port, or says why it cannot and what to do.
func (a Address) Open() (*Stream, error) { return NewStream(a.openSerial) }

func (a Address) openSerial() (io.ReadWriteCloser, error) {
	// InitialStatusBits stays nil: setting it fails on a pty.
	device, err := serial.Open(a.Device, &serial.Mode{BaudRate: a.Baud})
	if err != nil {
		return nil, fmt.Errorf("%s %s", a.Device, explainSerial(err))
	}
	_ = device.ResetInputBuffer() // what piled up before is stale
	return device, nil
}

func explainSerial(err error) string {
	failure, ok := errors.AsType[*serial.PortError](err)
	switch {
	case errors.Is(err, fs.ErrNotExist), ok && failure.Code() == serial.PortNotFound:
		return "does not exist; plug the radio in and check its name"
	case ok && failure.Code() == serial.PortBusy:
		return "is busy; close the other program that has it open"
	case ok && failure.Code() == serial.PermissionDenied:
		return "is forbidden; add your user to the group that owns it, usually dialout, and log in again"
	}
	return fmt.Sprintf("cannot be opened as a serial port (%v); check the name and the baud rate", err)
}
