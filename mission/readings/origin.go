package readings

import (
	"regexp"
	"strings"
)

// Origin returns the input that Data.Samples[sample] came from, and its row there as --rows counts
// them: from 1, below the header. In a mission or a .tlog it is the sample's number.
func (s *Set) Origin(sample int) (path string, row int) {
	for _, input := range s.Inputs {
		switch {
		case sample >= input.RowsUsed:
			sample -= input.RowsUsed
		case input.table.Rows == nil:
			return input.Path, sample + 1
		default:
			return input.Path, int(input.table.Rows[sample])
		}
	}
	return "", 0
}

// Quantity returns the name of what was measured, and its unit if the first input gives one, as a
// mission does and a heading such as "Depth (m)".
func (s *Set) Quantity() (name, unit string) {
	first := s.Inputs[0]
	if first.stored != nil {
		return first.ValueName, first.stored.Profile.Field.Unit
	}
	if parts := regexp.MustCompile(`^(.+?)\s*[(\[]([^()\[\]]+)[)\]]$`).FindStringSubmatch(first.ValueName); parts != nil {
		return parts[1], strings.TrimSpace(parts[2])
	}
	return first.ValueName, ""
}
