package port

import (
	"cmp"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"
)

// DefaultBaud is what SiK radios ship with.
const DefaultBaud = 57600

// Scheme is a kind of port.
type Scheme string

// The schemes. UDP listens, and TCP connects.
const (
	Serial Scheme = "serial"
	UDP    Scheme = "udp"
	TCP    Scheme = "tcp"
)

// Address is a parsed link.
type Address struct {
	Scheme Scheme
	// Target is a device, or HOST:PORT.
	Target string
	Baud   int
}

// ParseAddress reads a link. Without a host it means loopback, so that nothing is opened to the
// network unless the link says so.
func ParseAddress(link string) (Address, error) {
	scheme, rest, _ := strings.Cut(link, ":")
	address := Address{Scheme: Scheme(strings.ToLower(scheme))}
	switch address.Scheme {
	case Serial:
		device, options, hasOptions := strings.Cut(rest, "?")
		if address.Target, address.Baud = device, DefaultBaud; hasOptions {
			text, isBaud := strings.CutPrefix(strings.ToLower(options), "baud=")
			if address.Baud, _ = strconv.Atoi(text); !isBaud || address.Baud <= 0 {
				return Address{}, fmt.Errorf("ends in %q; the only option is a rate, such as ?baud=%d", "?"+options, DefaultBaud)
			}
		}
	case UDP, TCP:
		if rest = strings.TrimPrefix(rest, "//"); !strings.Contains(rest, ":") {
			rest = ":" + rest
		}
		host, port, err := net.SplitHostPort(rest)
		if number, _ := strconv.Atoi(port); err == nil && number > 0 && number < 1<<16 {
			address.Target = net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port)
		}
	}
	if address.Target == "" {
		return Address{}, fmt.Errorf(`is %q; write serial:DEVICE?baud=%d, udp:HOST:PORT to listen, or tcp:HOST:PORT to connect`, link, DefaultBaud)
	}
	return address, nil
}

func (a Address) String() string {
	if a.Scheme == Serial {
		return fmt.Sprintf("serial:%s?baud=%d", a.Target, a.Baud)
	}
	return string(a.Scheme) + ":" + a.Target
}

// Open opens the port. If it cannot, the stream's Fault says why and what to do.
func (a Address) Open() *Stream {
	return NewStream(map[Scheme]func() (io.ReadWriteCloser, error){Serial: a.openSerial, UDP: a.listenUDP, TCP: a.dialTCP}[a.Scheme])
}
