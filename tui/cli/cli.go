// Package cli is the command line, and the one place where the parts are wired together.
package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/alecthomas/kong"

	"fieldfuse/mission/journal"
	"fieldfuse/profiles"
	"fieldfuse/tui/heatmap"
)

// version is set by the linker in a release.
var version string

// The exit statuses.
const (
	exitDone    = 0
	exitFailed  = 1
	exitRefused = 2
)

type commands struct {
	lookFlags
	Version kong.VersionFlag `help:"Print the version."`
	Serve   bool             `hidden:"" help:"Be the process that a console has started for its mission."`

	Demo    demoCommand    `cmd:"" default:"1" hidden:""`
	Init    initCommand    `cmd:"" help:"Find the robots, ask a few questions, and write a profile."`
	Run     runCommand     `cmd:"" help:"Run a mission."`
	Attach  attachCommand  `cmd:"" help:"Open a console on a mission that is running."`
	Status  statusCommand  `cmd:"" help:"Say how a running mission stands."`
	Order   orderCommand   `cmd:"" help:"Give a running mission an order: hold, resume, recall, budget, sortie or fuse."`
	Resume  resumeCommand  `cmd:"" help:"Carry on a mission that was cut off by a crash or a power cut."`
	Check   checkCommand   `cmd:"" help:"Say what a profile will do and what is wrong with it, and export its routes. Opens no port."`
	Replay  replayCommand  `cmd:"" help:"Play back a mission, .tlog files or tables, or rebuild the files. Opens no port."`
	Fuse    fuseCommand    `cmd:"" help:"Make a map from tables, telemetry logs or mission folders."`
	Compare compareCommand `cmd:"" help:"Fly many simulated missions, and set their results side by side."`
	Sim     simCommand     `cmd:"" help:"Serve a profile's robots, simulated, on ptys or UDP."`
	Agent   agentCommand   `cmd:"" help:"Run one robot's silent missions on its companion computer."`
	Inspect inspectCommand `cmd:"" help:"Show what is on a link or in a .tlog: robots, message rates and sensors."`
	Ports   portsCommand   `cmd:"" help:"List the serial ports."`

	Completion completionCommand `cmd:"" help:"Print the script that gives a shell tab completion."`
}

// environment is what every command is run with. Results go to out; progress and warnings to log.
type environment struct {
	out, log io.Writer
	look     heatmap.Look
	args     []string
	// serving is true in the process that a console has started for its mission.
	serving bool
}

// tell writes a line of progress. Nothing in it can act on the terminal.
func (e *environment) tell(format string, args ...any) {
	_, _ = fmt.Fprintln(e.log, profiles.Printable(fmt.Sprintf(format, args...)))
}

func newParser(grammar *commands) *kong.Kong {
	return kong.Must(grammar,
		kong.Name("fieldfuse"),
		kong.Description("Send unlike robots to map a field, and fuse their maps.\n\nWith no command, it opens the console on the built-in demo.\n\n"+
			"Examples:\n\n    fieldfuse run lake\n    fieldfuse init"),
		kong.Vars{"builtins": strings.Join(profiles.Builtins(), ", "), "version": journal.Program()},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
	)
}

// Main runs the program and returns its exit status.
func Main(args []string) int {
	journal.Release = version
	var grammar commands
	parser := newParser(&grammar)
	answerShell(parser)
	env := &environment{out: os.Stdout, log: os.Stderr, args: args}
	command, err := parser.Parse(args)
	if err != nil {
		env.tell("fieldfuse: %v; see fieldfuse --help", err)
		return exitRefused
	}
	env.look = grammar.look(os.Environ())
	env.serving = grammar.Serve
	if err = command.Run(env); err == nil {
		return exitDone
	}
	for line := range strings.Lines(err.Error()) {
		env.tell("fieldfuse: %s", strings.TrimSpace(line))
	}
	if isRefusal(err) {
		return exitRefused
	}
	return exitFailed
}

func isRefusal(err error) bool {
	_, refused := errors.AsType[*profiles.InputError](err)
	other, _ := errors.AsType[relayed](err)
	return refused || other.refused
}
