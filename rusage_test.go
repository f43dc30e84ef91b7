//go:build unix

package main

import (
	"os/exec"
	"syscall"
)

// peakMB is the most memory that a finished process held, as Linux counts it.
func peakMB(command *exec.Cmd) float64 {
	return float64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
}
