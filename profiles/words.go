package profiles

import "fmt"

// Plural returns a noun as it is written after a count.
func Plural(count int, noun string) string {
	if count == 1 {
		return noun
	}
	return noun + "s"
}

// Counted writes a count with its noun.
func Counted(count int, noun string) string { return fmt.Sprint(count, " ", Plural(count, noun)) }
