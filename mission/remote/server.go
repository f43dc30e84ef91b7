package remote

import (
	"fmt"
	"net"
	"net/rpc"
	"os"
	"path/filepath"
	"time"

	"fieldfuse/core/parallel"
	"fieldfuse/mission"
	"fieldfuse/mission/view"
)

// Host is the mission that is served.
type Host interface {
	view.Mission
	// Note adds a line to its log.
	Note(mission.Note)
}

// Ending is how a mission's process would have ended, had it been in the foreground.
type Ending struct {
	// Report is for standard output, and Problem for standard error.
	Report, Problem string
	// Refused is true if the problem lies in what the user gave.
	Refused bool
	// Stays is true if consoles may go on looking at the result.
	Stays bool
}

// Server serves one mission.
type Server struct {
	// Path is the socket's.
	Path string

	host       Host
	listener   net.Listener
	attendance *attendance
	ending     Ending
	ended      chan struct{}
}

// Serve starts to serve. A mission that is attended expects a console, and acts when the last one
// vanishes; one that is not was left alone on purpose.
func Serve(host Host, attended bool) (*Server, error) {
	listener, path, err := listen()
	if err != nil {
		return nil, fmt.Errorf("no console can reach the mission: %w", err)
	}
	s := &Server{Path: path, host: host, listener: listener, attendance: watch(host, attended), ended: make(chan struct{})}
	go func() {
		for {
			connection, err := listener.Accept()
			if err != nil {
				return
			}
			go s.serve(connection)
		}
	}()
	return s, nil
}

func (s *Server) serve(connection net.Conn) {
	visit, calls := &session{server: s, gone: make(chan struct{})}, rpc.NewServer()
	_ = calls.RegisterName(service, visit) // whose methods are fixed, and tested
	calls.ServeConn(&watchedConn{Conn: connection, onEnd: func() {
		s.attendance.leave(visit, false)
		close(visit.gone)
	}})
}

// watchedConn tells at once when its other end goes. ServeConn itself waits for calls in progress.
type watchedConn struct {
	net.Conn
	onEnd func()
}

func (c *watchedConn) Read(into []byte) (int, error) {
	n, err := c.Conn.Read(into)
	if err != nil && c.onEnd != nil {
		c.onEnd()
		c.onEnd = nil
	}
	return n, err
}

// Close takes the socket away, tells the consoles how the mission ended, and waits for them to go.
func (s *Server) Close(ending Ending) {
	s.attendance.awaitFirst()
	_ = s.listener.Close()
	remove(s.Path)
	s.ending = ending
	close(s.ended)
	const partingTime = 2 * time.Second
	for deadline := time.Now().Add(partingTime); s.attendance.connected() > 0 && (ending.Stays || time.Now().Before(deadline)); {
		time.Sleep(pollEvery)
	}
	s.attendance.stop()
}

// service names the calls. It changes with them, so that a console of another version is refused.
const service = "Mission1"

// session is one connection. Its exported methods are the calls.
type session struct {
	server *Server
	gone   chan struct{}
}

func (v *session) Attach(bool, *bool) error {
	v.server.attendance.attach(v)
	return nil
}

func (v *session) Snapshot(_ bool, snapshot *view.Snapshot) (err error) {
	defer parallel.Contain(&err)
	*snapshot = v.server.host.Snapshot()
	snapshot.Consoles, snapshot.ProcessID = v.server.attendance.hear(v), os.Getpid()
	if snapshot.Files.Folder != "" {
		snapshot.Files.Folder, err = filepath.Abs(snapshot.Files.Folder)
	}
	return err
}

func (v *session) Query(query view.Query, picture *view.Picture) (err error) {
	defer parallel.Contain(&err)
	*picture, err = v.server.host.Query(query)
	return err
}

func (v *session) Order(order view.Order, _ *bool) (err error) {
	defer parallel.Contain(&err)
	if order.Control == view.Detach {
		v.server.attendance.leave(v, true)
		return nil
	}
	return v.server.host.Order(order)
}

func (v *session) Ending(_ bool, ending *Ending) error {
	select {
	case <-v.server.ended:
		*ending = v.server.ending
	case <-v.gone:
	}
	return nil
}
