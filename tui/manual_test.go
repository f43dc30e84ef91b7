package tui

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestTheManualListsNoKeyThatIsNotBound(t *testing.T) {
	manual, err := os.ReadFile("../docs/console.md")
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(manual), "\n## Keys\n")
	section, _, _ = strings.Cut(section, "\n## ")
	listed := regexp.MustCompile("`([^`]+)`").FindAllStringSubmatch(strings.Join(regexp.MustCompile(`(?m)^\|[^|]*`).FindAllString(section, -1), ""), -1)
	if len(listed) == 0 {
		t.Fatal("docs/console.md has no table of keys")
	}
	for _, match := range listed {
		bound := func(b binding) bool {
			return b.show == match[1] || strings.Join(b.keys, " ") == match[1] || slices.Contains(b.keys, match[1])
		}
		if !slices.ContainsFunc(keyTable(), bound) {
			t.Errorf("docs/console.md lists %s, which does nothing", match[0])
		}
	}
}
