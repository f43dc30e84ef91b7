//go:build unix

package remote

import (
	"io/fs"
	"os"
	"syscall"
)

// Apart starts a process in a session of its own, out of reach of the terminal and its signals.
func Apart() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func owned(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Getuid()
}
