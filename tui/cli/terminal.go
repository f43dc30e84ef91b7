package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/charmbracelet/x/term"

	"fieldfuse/mission/view"
	"fieldfuse/profiles"
	"fieldfuse/tui"
)

func needTerminal() error {
	if !term.IsTerminal(os.Stdin.Fd()) || !term.IsTerminal(os.Stdout.Fd()) {
		return profiles.Refuse("the console", "needs a terminal; from a script, add --headless, as in: fieldfuse run demo --headless")
	}
	return nil
}

// showConsole returns when the operator quits, the terminal goes, or the context ends.
func showConsole(ctx context.Context, env *environment, m view.Mission) error {
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	err := tui.New(m, env.look).Run(ctx)
	if ctx.Err() != nil {
		return nil
	}
	return err
}
