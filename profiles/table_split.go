package profiles

import "strings"

// maxQuotedBytes is how far a quoted cell may run over line ends. It keeps one stray quote from
// swallowing the rows after it.
const maxQuotedBytes = 8 << 10

// splitRow appends the trimmed cells of text's first row to cells, and returns the text after it.
// The cells share text's memory. It is several times as fast as encoding/csv, which copies each row.
func splitRow(cells []string, text string, separator byte) (_ []string, rest string) {
	for at := 0; ; at++ {
		for at < len(text) && isPadding(text[at], separator) {
			at++
		}
		if at < len(text) && text[at] == '"' {
			if inside, length, ok := cutQuoted(text[at:], separator); ok {
				if cells, at = append(cells, inside), at+length; at == len(text) || text[at] == '\n' {
					return cells, text[min(at+1, len(text)):]
				}
				continue
			}
		}
		start := at
		for at < len(text) && text[at] != separator && text[at] != '\n' && (text[at] != '\t' || separator != ' ') {
			at++
		}
		cell := text[start:at]
		// Only such bytes start or end a space of any kind.
		if cell != "" && (cell[len(cell)-1]-'!' > '~'-'!' || cell[0] > '~') {
			cell = strings.TrimSpace(cell)
		}
		if cell != "" || separator != ' ' {
			cells = append(cells, cell)
		}
		if at == len(text) || text[at] == '\n' {
			return cells, text[min(at+1, len(text)):]
		}
	}
}

func isPadding(c, separator byte) bool { return c == ' ' || c == '\t' && separator != '\t' }

// cutQuoted reads the quoted cell that text starts with, up to its separator or line end. It fails
// if the quote is not closed as a spreadsheet would close it, and so is only a character.
func cutQuoted(text string, separator byte) (inside string, length int, ok bool) {
	for at := 1; at < len(text); at++ {
		switch {
		case text[at] == '\n' && at > maxQuotedBytes:
			return "", 0, false
		case text[at] != '"':
		case strings.HasPrefix(text[at+1:], `"`):
			at++
		default:
			end := at + 1
			for end < len(text) && (text[end] == '\r' || separator != ' ' && isPadding(text[end], separator)) {
				end++
			}
			ok = end == len(text) || text[end] == separator || text[end] == '\n' || isPadding(text[end], separator)
			return strings.TrimSpace(strings.ReplaceAll(text[1:at], `""`, `"`)), end, ok
		}
	}
	return "", 0, false
}

// cell is empty past the end of a short row, and for noColumn.
func cell(row []string, column int) string {
	if uint(column) >= uint(len(row)) {
		return ""
	}
	return row[column]
}

// isComment includes empty rows.
func isComment(row []string) bool {
	if first := cell(row, 0); first != "" {
		// Spreadsheets write errors as #N/A, #DIV/0! or #NAME?.
		return first[0] == '#' && first != "#N/A" && (strings.Contains(first, " ") || !strings.ContainsAny(first, "!?"))
	}
	return countFilled(row) == 0
}

func countFilled(row []string) (count int) {
	for _, text := range row {
		if text != "" {
			count++
		}
	}
	return count
}

func countNumbers(row []string) (count int) {
	for _, text := range row {
		if isNumber(text) {
			count++
		}
	}
	return count
}
