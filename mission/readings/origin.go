package readings

import (
	"fmt"
	"regexp"
	"strings"

	"fieldfuse/profiles"
)

// Origin returns the input that Data.Samples[sample] came from, and its row there as --rows counts
// them: from 1, below the header. In a mission or a .tlog it is the sample's number.
func (s *Set) Origin(sample int) (path string, row int) {
	for _, input := range s.Inputs {
		if sample < input.RowsUsed {
			return input.Path, input.rowOf(sample)
		}
		sample -= input.RowsUsed
	}
	return "", 0
}

func (input *Input) rowOf(sample int) int {
	if input.table.Rows == nil {
		return sample + 1
	}
	return int(input.table.Rows[sample])
}

// Remarks says what was passed over in the input.
func (input *Input) Remarks() (remarks []string) {
	if input.Warning != "" {
		remarks = append(remarks, input.Warning)
	}
	for _, skip := range input.Skipped {
		remarks = append(remarks, fmt.Sprintf("skipped %s (%s)", profiles.Counted(skip.Rows, "row"), skip))
	}
	return remarks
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
