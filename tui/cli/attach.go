package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"

	"fieldfuse/mission/remote"
	"fieldfuse/mission/view"
)

type attachCommand struct {
	Dir string `arg:"" optional:"" help:"The mission's folder. Default: the only mission that is running."`
}

func (*attachCommand) Help() string {
	return "Several consoles may be attached at once. Press q, then d, to detach again.\n\nExample:\n\n    fieldfuse attach"
}

func (c *attachCommand) Run(env *environment) error {
	client, err := findMission(c.Dir)
	if err != nil {
		return err
	}
	defer client.Close()
	if err := needTerminal(); err != nil {
		return err
	}
	return attend(env, client, false)
}

// startApart runs this same command again in a process that outlives the terminal, and opens a
// console on it.
func startApart(env *environment) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	process := exec.Command(program, append([]string{"--serve"}, env.args...)...)
	// The wrapper gives it a pipe. Were it to hold the terminal, sshd would never close the session.
	process.SysProcAttr, process.Stderr = remote.Apart(), struct{ io.Writer }{env.log}
	said, err := process.StdoutPipe()
	if err == nil {
		err = process.Start()
	}
	if err != nil {
		return err
	}
	socket, err := bufio.NewReader(said).ReadString('\n')
	if err != nil {
		// It has ended, and has said why.
		return relayed{refused: process.Wait() != nil && process.ProcessState.ExitCode() == exitRefused}
	}
	client, err := remote.Dial(strings.TrimSuffix(socket, "\n"))
	if err != nil {
		return err
	}
	defer client.Close()
	return attend(env, client, true)
}

// relayed is the failure of another process.
type relayed struct {
	problem string
	refused bool
}

func (r relayed) Error() string { return r.problem }

// attend shows a mission until the operator leaves, then says how it stands. A request to stop the
// console that owns a mission is one to end the mission.
func attend(env *environment, client *remote.Client, owner bool) error {
	interrupts := outliveTerminal()
	defer signal.Stop(interrupts)
	if err := client.Attach(); err != nil {
		return err
	}
	var ending remote.Ending
	var endingErr error
	ended := make(chan struct{})
	nothingToShow, closeConsole := context.WithCancel(context.Background())
	defer closeConsole()
	go func() {
		defer close(ended)
		if ending, endingErr = client.Ending(); !ending.Stays {
			closeConsole()
		}
	}()
	consoleErr := showConsole(nothingToShow, env, client)

	snapshot, err := client.Fetch()
	folder := shellWord(snapshot.Files.Folder)
	switch {
	case err != nil || snapshot.Phase.Over() || snapshot.Files.Done || nothingToShow.Err() != nil:
	case snapshot.AwaitsOperator():
		return consoleErr
	case owner && len(interrupts) > 0:
		<-interrupts
		_ = client.Order(view.Order{Control: view.Finish})
		env.tell("Recalling every robot. Ctrl-C leaves the mission to do that by itself.")
	default:
		env.tell("The mission goes on. To see it again: fieldfuse attach %s", folder)
		return consoleErr
	}
	select {
	case <-ended:
	case <-interruptedByPerson(interrupts):
		return consoleErr
	}
	if endingErr != nil && snapshot.Files.Folder != "" {
		return fmt.Errorf("%w; to carry on: fieldfuse resume %s", endingErr, folder)
	}
	if _, err = io.WriteString(env.out, ending.Report); ending.Problem != "" {
		err = relayed{ending.Problem, ending.Refused}
	}
	return errors.Join(err, endingErr, consoleErr)
}

// interruptedByPerson closes at a Ctrl-C. A service manager's repeated SIGTERM is passed over.
func interruptedByPerson(interrupts <-chan os.Signal) <-chan struct{} {
	pressed := make(chan struct{})
	go func() {
		defer close(pressed)
		for received := range interrupts {
			if received == syscall.SIGINT {
				return
			}
		}
	}()
	return pressed
}
