package remote

import (
	"io/fs"
	"syscall"

	"golang.org/x/sys/windows"
)

// Apart starts a process with no console window, so that closing one does not end it.
func Apart() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}

// owned is always true, since each user has a temporary folder of their own.
func owned(fs.FileInfo) bool { return true }
