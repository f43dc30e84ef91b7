package cli

import (
	"regexp"
	"strings"
	"testing"
)

func TestEveryCommandHasAnExampleThatParses(t *testing.T) {
	word := regexp.MustCompile(`'[^']*'|\S+`)
	for _, command := range newParser(&commands{}).Model.Children {
		examples := regexp.MustCompile(`(?m)^    (?:source <\()?fieldfuse (`+command.Name+`\b[^|)\n]*)`).FindAllStringSubmatch(command.Detail, -1)
		if examples == nil && !command.Hidden {
			t.Errorf("%s has no example", command.Name)
		}
		for _, example := range examples {
			args := word.FindAllString(example[1], -1)
			for i := range args {
				args[i] = strings.Trim(args[i], "'")
			}
			if _, err := newParser(&commands{}).Parse(args); err != nil {
				t.Errorf("%s: %v", example[1], err)
			}
		}
	}
}
