package port

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/netip"
	"sync"
	"syscall"
	"time"
)

func (a Address) dialTCP() (io.ReadWriteCloser, error) {
	// Keep-alives notice a peer that has gone without a word, so that it can be dialled again.
	dialer := net.Dialer{Timeout: 2 * time.Second, KeepAliveConfig: net.KeepAliveConfig{Enable: true, Idle: 5 * time.Second, Interval: time.Second, Count: 5}}
	connection, err := dialer.Dial("tcp", a.Target)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be reached (%w); check that it is listening", a, errors.Unwrap(err))
	}
	return connection, nil
}

func (a Address) listenUDP() (io.ReadWriteCloser, error) {
	connection, err := net.ListenPacket("udp", a.Target)
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil, fmt.Errorf("%s is busy; close the other program that listens there, or use another port", a)
	} else if err != nil {
		return nil, fmt.Errorf("%s cannot be listened on (%w); the host must be an address of this machine", a, errors.Unwrap(err))
	}
	return &udpListener{UDPConn: connection.(*net.UDPConn), peers: map[netip.AddrPort]time.Time{}}, nil
}

const (
	maxPeers      = 256
	forgetPeersIn = time.Minute
)

// udpListener writes to everyone that it has lately heard. Frames name the robot that they are for.
type udpListener struct {
	*net.UDPConn
	mutex sync.Mutex
	peers map[netip.AddrPort]time.Time
}

func (l *udpListener) Read(buffer []byte) (int, error) {
	n, peer, err := l.ReadFromUDPAddrPort(buffer)
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if _, known := l.peers[peer]; err == nil && (known || len(l.peers) < maxPeers) {
		l.peers[peer] = time.Now()
	}
	return n, err
}

func (l *udpListener) Write(frame []byte) (int, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	maps.DeleteFunc(l.peers, func(_ netip.AddrPort, heard time.Time) bool { return time.Since(heard) > forgetPeersIn })
	for peer := range l.peers {
		_, _ = l.WriteToUDPAddrPort(frame, peer)
	}
	return len(frame), nil
}

// SendTo opens the other end of a UDP link: it sends to the address, and hears the answers.
func (a Address) SendTo() *Stream {
	return NewStream(func() (io.ReadWriteCloser, error) {
		connection, err := net.Dial("udp", a.Target)
		if err != nil {
			return nil, fmt.Errorf("%s cannot be sent to (%w)", a, errors.Unwrap(err))
		}
		return udpSender{connection}, nil
	})
}

type udpSender struct{ net.Conn }

// Read waits on while nobody listens at the other end, which is no fault in UDP.
func (s udpSender) Read(buffer []byte) (int, error) {
	for {
		if n, err := s.Conn.Read(buffer); !errors.Is(err, syscall.ECONNREFUSED) {
			return n, err
		}
	}
}
