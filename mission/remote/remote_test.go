package remote

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"fieldfuse/mission"
	"fieldfuse/mission/view"
	"fieldfuse/profiles"
)

// stage is a mission that only notes what it is told.
type stage struct {
	snapshot view.Snapshot
	mutex    sync.Mutex
	told     []string
}

func flying(unattendedS float64) *stage {
	return &stage{snapshot: view.Snapshot{Phase: mission.Running, UnattendedS: unattendedS, Robots: []view.Robot{
		{Robot: profiles.Robot{Name: "real", Link: "udp:14550"}}, {Robot: profiles.Robot{Name: "simulated", Link: profiles.SimLink}},
	}}}
}

func (s *stage) Snapshot() view.Snapshot { return s.snapshot }
func (s *stage) Note(mission.Note)       {}

func (s *stage) Query(query view.Query) (view.Picture, error) {
	return view.Picture{Planes: [][]float64{{math.NaN(), float64(query.Layers[0].Robot)}}}, nil
}

func (s *stage) Order(order view.Order) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.told = append(s.told, strings.TrimSpace(string(order.Control)+string(order.Verb)+" "+order.Robot)); order.Verb == mission.Fuse {
		return errors.New("not yet")
	}
	return nil
}

func (s *stage) orders() []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.told)
}

func TestWhoIsRecalledWhenConsolesGo(t *testing.T) {
	one, other := &session{}, &session{}
	recalled, inSetup := []string{"recall real"}, flying(60)
	inSetup.snapshot.Phase = mission.Setup
	watchFor := func(a *attendance, console *session, seconds int) {
		for range seconds {
			a.hear(console)
			time.Sleep(time.Second)
		}
	}
	for name, c := range map[string]struct {
		host *stage
		play func(*attendance)
		want []string
	}{
		"vanishes":          {flying(60), func(a *attendance) { a.leave(one, false) }, recalled},
		"freezes":           {flying(60), func(*attendance) {}, recalled},
		"detaches":          {flying(60), func(a *attendance) { a.leave(one, true) }, nil},
		"never":             {flying(0), func(a *attendance) { a.leave(one, false) }, nil},
		"vanishes in setup": {inSetup, func(a *attendance) { a.leave(one, false) }, []string{"finish"}},
		"comes back": {flying(60), func(a *attendance) {
			a.leave(one, false)
			time.Sleep(50 * time.Second)
			a.attach(other)
			watchFor(a, other, 100)
			a.leave(other, true)
		}, nil},
		"detaches, and the other vanishes": {flying(60), func(a *attendance) {
			a.attach(other)
			a.leave(one, true)
			a.leave(other, false)
		}, recalled},
		"freezes, and the other detaches": {flying(60), func(a *attendance) {
			a.attach(other)
			watchFor(a, other, 100)
			a.leave(other, true)
			a.leave(one, false)
		}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				a := watch(c.host, true)
				defer a.stop()
				a.attach(one)
				c.play(a)
				if time.Sleep(59 * time.Second); slices.Contains(c.host.orders(), recalled[0]) {
					t.Error("the recall came early")
				}
				if time.Sleep(time.Hour); !slices.Equal(c.host.orders(), c.want) {
					t.Errorf("got %q, want %q", c.host.orders(), c.want)
				}
			})
		})
	}
}

func TestCallsCrossAPrivateSocketThatIsClearedAway(t *testing.T) {
	sockets, err := os.MkdirTemp("", "s")
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(sockets)
	t.Setenv("TMPDIR", sockets)
	server, err := Serve(flying(60), false)
	if err != nil {
		t.Fatal(err)
	}
	if folder, _ := os.Stat(filepath.Dir(server.Path)); runtime.GOOS != "windows" && folder.Mode().Perm() != 0o700 {
		t.Errorf("others may enter the socket's folder: %v", folder.Mode())
	}
	clients, _ := Running()
	if len(clients) != 1 || clients[0].Attach() != nil || clients[0].Snapshot().Consoles != 1 {
		t.Fatalf("%d missions answer", len(clients))
	}
	client := clients[0]
	if _, err := client.Query(view.Query{}); err == nil || !strings.Contains(err.Error(), "internal fault") {
		t.Errorf("a query that panics gives %v", err)
	}
	if picture, err := client.Query(view.Query{Layers: []view.Layer{{Robot: 3}}}); err != nil || !math.IsNaN(picture.Planes[0][0]) || picture.Planes[0][1] != 3 {
		t.Errorf("%v, %v", picture, err)
	}
	if err := client.Order(view.Order{Instruction: mission.Instruction{Command: mission.Command{Verb: mission.Fuse}}}); err == nil || err.Error() != "not yet" {
		t.Errorf("a refusal gives %v", err)
	}
	var closing sync.WaitGroup
	closing.Go(func() { server.Close(Ending{Report: "done", Stays: true}) })
	if ending, err := client.Ending(); err != nil || ending.Report != "done" {
		t.Errorf("%v, %v", ending, err)
	}
	client.Close()
	closing.Wait()
	if left, _ := os.ReadDir(sockets); len(left) > 0 || !errors.Is(client.Order(view.Order{}), ErrGone) {
		t.Errorf("left behind: %v", left)
	}
}
