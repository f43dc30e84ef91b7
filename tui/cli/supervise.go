package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"fieldfuse/mission"
	"fieldfuse/mission/export"
	"fieldfuse/mission/remote"
	"fieldfuse/mission/runner"
	"fieldfuse/mission/view"
	"fieldfuse/profiles"
	"fieldfuse/robotlink"
)

// host runs a mission in this process, to its end, and serves it to consoles meanwhile.
func host(env *environment, running *runner.Runner, asJSON bool) error {
	interrupts := outliveTerminal()
	defer signal.Stop(interrupts)
	server, err := remote.Serve(running, env.serving)
	switch {
	case err != nil && env.serving:
		return err
	case err != nil:
		env.tell("Warning: %v", err)
	case env.serving:
		_, _ = fmt.Fprintln(env.out, server.Path) // for the console that started this process
		env = &environment{out: io.Discard, log: io.Discard, serving: true}
	}

	result, err := supervise(env, running, interrupts)
	signal.Reset(syscall.SIGINT, syscall.SIGTERM) // nothing is at stake any more
	var report strings.Builder
	if result.Started {
		err = errors.Join(err, reportMission(&environment{out: io.MultiWriter(&report, env.out)}, result.Summary, result.Folder, asJSON), outcome(result))
	}
	if server != nil {
		ending := remote.Ending{Report: report.String(), Refused: isRefusal(err), Stays: env.serving && result.Started}
		if err != nil {
			ending.Problem = err.Error()
		}
		server.Close(ending)
	}
	return err
}

// supervise runs a mission, prints its progress, and recalls the robots when asked to stop.
func supervise(env *environment, running *runner.Runner, interrupts <-chan os.Signal) (result runner.Result, err error) {
	told, finishing, checked := len(running.State().Log), false, map[string]bool{}
	over := make(chan struct{})
	go func() {
		defer close(over)
		result, err = running.Run()
	}()
	ticker := time.NewTicker(200 * time.Millisecond)
	defer ticker.Stop()
	if env.serving {
		ticker.Stop() // nobody reads this process's output
	}
	for {
		select {
		case <-over:
			tellLog(env, running.State(), told)
			return result, err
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

// outcome is an error for a mission that gave no map or left a robot out.
func outcome(result runner.Result) error {
	robots := result.Summary.Robots
	if away := slices.IndexFunc(robots, func(robot export.RobotSummary) bool { return !robot.Home }); away >= 0 {
		return fmt.Errorf("robot %q is not home", robots[away].Name)
	}
	for _, robot := range robots {
		if result.Summary.Samples == 0 && robot.Cause == mission.Spent && robot.Rejected == 0 {
			return profiles.Refuse(result.Source, "no sample was taken, so there is no map: robot %q: %s; check its budgets, its home and the zones", robot.Name, robot.Reason)
		}
	}
	return nil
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
