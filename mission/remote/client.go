package remote

import (
	"errors"
	"net"
	"net/rpc"
	"os"
	"path/filepath"
	"sync"
	"time"

	"fieldfuse/mission/view"
)

// ErrGone says that a mission's process has ended.
var ErrGone = errors.New("the mission's process has gone")

// answerWithin, a mission that is alive has answered a call that makes no map.
const answerWithin = 10 * time.Second

// Client is a mission in another process. It implements view.Mission.
type Client struct {
	calls *rpc.Client

	mutex  sync.Mutex
	latest view.Snapshot
}

// Dial connects to a mission's socket.
func Dial(path string) (*Client, error) {
	connection, err := net.DialTimeout("unix", path, answerWithin)
	if err != nil {
		return nil, err
	}
	return &Client{calls: rpc.NewClient(connection)}, nil
}

// Close hangs up. To the mission, a console that has not detached has then vanished.
func (c *Client) Close() { _ = c.calls.Close() }

// call gives up when the timeout fires, and never if that is nil.
func call[Reply any](c *Client, method string, request any, timeout <-chan time.Time) (none Reply, err error) {
	reply := new(Reply)
	select {
	case <-timeout:
		return none, errors.New("the mission does not answer")
	case done := <-c.calls.Go(service+"."+method, request, reply, nil).Done:
		if _, answered := errors.AsType[rpc.ServerError](done.Error); done.Error != nil && !answered {
			return none, ErrGone
		}
		return *reply, done.Error
	}
}

// Attach counts this client as an operator's console.
func (c *Client) Attach() error {
	_, err := call[bool](c, "Attach", true, time.After(answerWithin))
	if err == nil {
		_, err = c.Fetch()
	}
	return err
}

// Fetch returns a new snapshot, whose folder is as this process would name it.
func (c *Client) Fetch() (view.Snapshot, error) {
	snapshot, err := call[view.Snapshot](c, "Snapshot", true, time.After(answerWithin))
	here, _ := os.Getwd()
	if near, err := filepath.Rel(here, snapshot.Files.Folder); err == nil && filepath.IsLocal(near) {
		snapshot.Files.Folder = near
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if err == nil {
		c.latest = snapshot
	}
	return c.latest, err
}

// Snapshot implements view.Mission. Once the mission has gone, it is the last one.
func (c *Client) Snapshot() view.Snapshot {
	snapshot, _ := c.Fetch()
	return snapshot
}

// Query implements view.Mission.
func (c *Client) Query(query view.Query) (view.Picture, error) {
	return call[view.Picture](c, "Query", query, nil)
}

// Order implements view.Mission.
func (c *Client) Order(order view.Order) (err error) {
	if order.Path != "" {
		if order.Path, err = filepath.Abs(order.Path); err != nil {
			return err
		}
	}
	_, err = call[bool](c, "Order", order, time.After(answerWithin))
	return err
}

// Ending waits for the mission to be over and its files written.
func (c *Client) Ending() (Ending, error) { return call[Ending](c, "Ending", true, nil) }
