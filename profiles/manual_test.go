package profiles

import (
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"
)

// A key counts as listed in the first column of a table under its own section's heading.
func TestTheManualListsExactlyTheKeys(t *testing.T) {
	manual, err := os.ReadFile("../docs/profiles.md")
	if err != nil {
		t.Fatal(err)
	}
	heading, quoted := regexp.MustCompile(`^## \[+([a-z.]+)\]`), regexp.MustCompile("`([^`]+)`")
	// The name is described above the first heading.
	listed, section := map[string]bool{"name": strings.Contains(string(manual), "\n`name` ")}, ""
	rows := map[string]string{}
	for line := range strings.Lines(string(manual)) {
		if match := heading.FindStringSubmatch(line); match != nil {
			section = match[1]
			listed[section] = true
		} else if strings.HasPrefix(line, "## ") {
			section = ""
		} else if section != "" && strings.HasPrefix(line, "|") {
			for _, key := range quoted.FindAllStringSubmatch(strings.Split(line, "|")[1], -1) {
				listed[section+"."+key[1]], rows[section+"."+key[1]] = true, line
			}
		}
	}
	schema := schemaOf(reflect.TypeFor[document](), "")
	for key := range schema {
		// The parts of an inline table are named in its own row. A focus refers to a zone's.
		dot := strings.LastIndex(key, ".")
		row := rows[strings.Replace(key[:max(dot, 0)], "focus", "zone", 1)]
		if !listed[key] && !strings.Contains(row, "`"+key[dot+1:]+"`") {
			t.Errorf("docs/profiles.md does not list %s", key)
		}
	}
	for key := range listed {
		if _, known := schema[key]; !known {
			t.Errorf("docs/profiles.md lists %s, which is no key", key)
		}
	}
}
