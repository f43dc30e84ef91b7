// Package remote lets consoles in other processes reach a mission, over a Unix socket in a folder
// that only its owner can enter. There is no network listener.
package remote

import (
	"errors"
	"net"
	"os"
	"path/filepath"
	"syscall"
)

const folderPattern, socketName = "fieldfuse-*", "socket"

// socketsFolder holds a private folder for each running mission.
func socketsFolder() string {
	const longestBytes = 72 // a socket's whole path is limited to 104
	if len(os.TempDir()) > longestBytes {
		return "/tmp"
	}
	return os.TempDir()
}

func listen() (listener net.Listener, path string, err error) {
	_, _ = Running() // which clears away what killed missions left
	folder, err := os.MkdirTemp(socketsFolder(), folderPattern)
	if err != nil {
		return nil, "", err
	}
	// The socket gets its name only once it answers, so that nobody takes it for a dead one.
	unready, path := filepath.Join(folder, "new"), filepath.Join(folder, socketName)
	if listener, err = net.Listen("unix", unready); err == nil {
		if err = errors.Join(os.Chmod(unready, 0o600), os.Rename(unready, path)); err == nil {
			return listener, path, nil
		}
		_ = listener.Close()
	}
	return nil, "", errors.Join(err, os.RemoveAll(folder))
}

func remove(path string) {
	_ = os.Remove(path)
	_ = os.Remove(filepath.Dir(path))
}

// Running connects to each mission that this user is running.
func Running() (clients []*Client, err error) {
	paths, err := filepath.Glob(filepath.Join(socketsFolder(), folderPattern, socketName))
	for _, path := range paths {
		if info, err := os.Lstat(filepath.Dir(path)); err != nil || !info.IsDir() || !owned(info) {
			continue
		}
		if client, err := Dial(path); err == nil {
			clients = append(clients, client)
		} else if errors.Is(err, syscall.ECONNREFUSED) {
			remove(path)
		}
	}
	return clients, err
}
