package port

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"

	"go.bug.st/serial"
)

func (a Address) openSerial() (io.ReadWriteCloser, error) {
	// InitialStatusBits stays nil: setting it fails on a pty.
	device, err := serial.Open(a.Target, &serial.Mode{BaudRate: a.Baud})
	if err != nil {
		return nil, fmt.Errorf("%s %s", a.Target, explainSerial(err))
	}
	_ = device.ResetInputBuffer() // what piled up before is stale
	return device, nil
}

func explainSerial(err error) string {
	failure, ok := errors.AsType[*serial.PortError](err)
	switch {
	case errors.Is(err, fs.ErrNotExist), ok && failure.Code() == serial.PortNotFound:
		return "does not exist; plug the radio in, and see fieldfuse ports for its name"
	case ok && failure.Code() == serial.PortBusy:
		return "is busy; close the other program that has it open"
	case ok && failure.Code() == serial.PermissionDenied:
		return "is forbidden; add your user to the group that owns it, usually dialout, and log in again"
	}
	return fmt.Sprintf("cannot be opened as a serial port (%v); check the name and the baud rate", err)
}

// Attached is a serial port of this machine.
type Attached struct {
	Device string `json:"device"`
	// StableName, on Linux, stays the same when a USB radio is plugged in again.
	StableName string `json:"stable_name,omitempty"`
}

// List returns the machine's serial ports.
func List() ([]Attached, error) {
	devices, err := serial.GetPortsList()
	stable := map[string]string{}
	// Like radios can share one by-id name, and then only the socket tells them apart.
	for _, pattern := range []string{"/dev/serial/by-path/*", "/dev/serial/by-id/*"} {
		names, _ := filepath.Glob(pattern)
		for _, name := range names {
			device, _ := filepath.EvalSymlinks(name)
			stable[device] = name
		}
	}
	attached := make([]Attached, len(devices))
	for i, device := range devices {
		attached[i] = Attached{device, stable[device]}
	}
	return attached, err
}
