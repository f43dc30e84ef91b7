package cli

import (
	"fmt"
	"io"
	"os"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"
)

// terminalSize returns the size of the terminal that a writer is, if it is one.
func terminalSize(w io.Writer) (cols, rows int, ok bool) {
	file, isFile := w.(*os.File)
	if !isFile || !term.IsTerminal(file.Fd()) {
		return 0, 0, false
	}
	if cols, rows, _ = term.GetSize(file.Fd()); cols == 0 {
		return 80, 24, true
	}
	return cols, rows, true
}

// showProgress says what is going on, in a line that the next one replaces; "" clears it. Only a
// terminal is told.
func (e *environment) showProgress(format string, args ...any) {
	if cols, _, ok := terminalSize(e.log); ok {
		// Spaces wipe the line on the dumbest terminal too.
		_, _ = fmt.Fprintf(e.log, "\r%-*s\r", cols-1, ansi.Truncate(fmt.Sprintf(format, args...), cols-1, ""))
	}
}
