package cli

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"strings"

	"fieldfuse/mission/journal"
	"fieldfuse/mission/remote"
	"fieldfuse/profiles"
)

// findMission connects to the mission that is running in a folder or, without one, to the only one.
func findMission(folder string) (*remote.Client, error) {
	clients, err := remote.Running()
	if err != nil {
		return nil, err
	}
	wanted, _ := os.Stat(folder)
	var found []*remote.Client
	var list strings.Builder
	for _, client := range clients {
		snapshot, err := client.Fetch()
		if own, _ := os.Stat(snapshot.Files.Folder); err != nil || folder != "" && !os.SameFile(own, wanted) {
			client.Close()
			continue
		}
		found = append(found, client)
		fmt.Fprintf(&list, "\n%s: %s, %s", cmp.Or(snapshot.Files.Folder, "no folder yet"), snapshot.Name, stateOf(snapshot))
	}
	if len(found) == 1 {
		return found[0], nil
	}
	for _, client := range found {
		client.Close()
	}
	switch {
	case len(found) > 1:
		return nil, profiles.Refuse("several missions are running", "name the folder of one%s", &list)
	case folder == "":
		return nil, profiles.Refuse("no mission is running", "start one with fieldfuse run, or carry one on with fieldfuse resume DIR")
	}
	return nil, notRunning(folder)
}

func notRunning(folder string) error {
	switch stored, err := journal.Read(folder); {
	case err != nil:
		return err
	case stored.State.Phase.Over():
		return profiles.Refuse(folder, "is not running: the mission is over (%s); to see it: fieldfuse replay %s", stored.State.Phase, shellWord(folder))
	}
	return profiles.Refuse(folder, "is not running: the mission was cut off; to carry on: fieldfuse resume %s", shellWord(folder))
}

var plainWord = regexp.MustCompile(`^[\w./:\\-]*$`)

// shellWord quotes a word, if need be, for a command that the user may copy.
func shellWord(path string) string {
	if plainWord.MatchString(path) {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}
