package cli

import (
	"context"
	"errors"
	"os/signal"
	"syscall"
	"time"

	"fieldfuse/mission"
	"fieldfuse/mission/runner"
	"fieldfuse/mission/view"
	"fieldfuse/robotlink"
)

// supervise runs a mission to its end. However the console goes, the robots are brought home and
// the files are written.
func supervise(env *environment, running *runner.Runner, withConsole bool) (runner.Result, error) {
	interrupts := outliveTerminal()
	defer signal.Stop(interrupts)

	var result runner.Result
	var runErr, consoleErr error
	over := make(chan struct{})
	neverStarted, closeConsole := context.WithCancel(context.Background())
	defer closeConsole()
	go func() {
		defer close(over)
		if result, runErr = running.Run(); !result.Started {
			closeConsole()
		}
	}()

	finishing, told := false, 0
	if withConsole {
		consoleErr = showConsole(neverStarted, env, running)
		finishing, told = true, len(running.State().Log)
		_ = running.Order(view.Order{Control: view.Finish})
		for len(interrupts) > 0 {
			<-interrupts // the one that closed the console
		}
	}
	checked := map[string]bool{}
	ticker := time.NewTicker(200 * time.Millisecond)
	defer ticker.Stop()
	for {
		select {
		case <-over:
			tellLog(env, running.State(), told)
			return result, errors.Join(runErr, consoleErr)
		case <-ticker.C:
			told = tellLog(env, running.State(), told)
			tellChecks(env, running.Snapshot(), checked)
		case received := <-interrupts:
			// A service manager may repeat SIGTERM; only a person's second Ctrl-C abandons robots.
			if finishing && received == syscall.SIGINT && !running.Snapshot().Simulated {
				_ = running.Order(view.Order{Instruction: mission.Instruction{Command: mission.Command{Verb: mission.Abandon}}})
				continue
			}
			finishing = true
			_ = running.Order(view.Order{Control: view.Finish})
			env.tell("Recalling every robot. Ctrl-C again leaves real robots holding where they are, or to their agents.")
		}
	}
}

// tellChecks prints each new finding of a real robot's preflight.
func tellChecks(env *environment, snapshot view.Snapshot, told map[string]bool) {
	for _, robot := range snapshot.Robots {
		for _, check := range robot.Checks {
			key := robot.Name + check.Name + string(check.Verdict)
			if check.Verdict == robotlink.Waiting {
				key += check.Text
			}
			if !told[key] && !robot.Simulated() {
				told[key] = true
				env.tell("preflight  %s: %-4s %s: %s", robot.Name, check.Verdict, check.Name, check.Text)
			}
		}
	}
}

// tellLog prints what matters of the log from some line on, and returns its length.
func tellLog(env *environment, state *mission.State, from int) int {
	for _, entry := range state.Log[from:] {
		switch {
		case entry.Level == mission.Detail:
		case entry.Robot < 0:
			env.tell("%7.0f s  %s", entry.TS, entry.Text)
		default:
			env.tell("%7.0f s  %s: %s", entry.TS, state.Robots[entry.Robot].Name, entry.Text)
		}
	}
	return len(state.Log)
}
