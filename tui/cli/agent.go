package cli

import (
	"math/rand/v2"
	"os"
	"os/signal"
	"syscall"
	"time"

	"fieldfuse/mission"
	"fieldfuse/mission/fleet"
	"fieldfuse/mission/runner"
	"fieldfuse/profiles"
	"fieldfuse/robotlink/port"
)

type agentCommand struct {
	Link string `default:"serial:/dev/serial0?baud=921600" help:"The port to the autopilot. Default: ${default}."`
	Dir  string `default:"missions" help:"Folder to keep each mission under. Default: ${default}."`
}

func (*agentCommand) Help() string {
	return "It waits for a console to hand it a silent mission, flies it, hands the samples back and waits again. " +
		"If it was cut off in mid-mission it carries on. SIGTERM brings the robot home first.\n\n" +
		"Example:\n\n    fieldfuse agent --link 'serial:/dev/ttyAMA0?baud=921600' --dir /var/lib/fieldfuse"
}

func (c *agentCommand) Run(env *environment) error {
	address, err := port.ParseAddress(c.Link)
	if err != nil {
		return profiles.Refuse("--link", "%v", err)
	}
	stream := address.Open()
	defer func() { _ = stream.Close() }()
	if fault := stream.Fault(); fault != nil {
		env.tell("Trying again and again: the link %v", fault)
	}
	agent, err := runner.OpenAgent(fleet.NewBoard(stream, address.String(), rand.Uint32()), c.Dir, env.tell)
	if err != nil {
		return err
	}
	defer agent.Close()
	env.tell("Listening on %s.", address)

	interrupts := outliveTerminal()
	defer signal.Stop(interrupts)
	ticker, started := time.NewTicker(time.Duration(mission.RealTickS*float64(time.Second))), time.Now()
	defer ticker.Stop()
	for leaving, told := false, 0; !leaving || agent.Flying(); {
		select {
		case received := <-interrupts:
			if leaving && received == syscall.SIGINT {
				return nil
			}
			if leaving = true; agent.Flying() {
				env.tell("Bringing the robot home. Ctrl-C again leaves it to its failsafe.")
			}
			agent.Recall()
		case <-ticker.C:
			agent.Tick(time.Since(started).Seconds())
			if state := agent.State(); state != nil {
				told = tellLog(env, state, min(told, len(state.Log)))
			}
		}
	}
	return nil
}

// outliveTerminal keeps a closed terminal or pipe from ending the process while robots are out,
// and returns the requests to end.
func outliveTerminal() chan os.Signal {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP, syscall.SIGPIPE)
	interrupts := make(chan os.Signal, 2)
	signal.Notify(interrupts, syscall.SIGINT, syscall.SIGTERM)
	return interrupts
}
