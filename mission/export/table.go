package export

import (
	"bufio"
	"fmt"
	"strings"
)

// Table writes rows as CSV. Strings stay text in a spreadsheet.
func Table(path string, rows [][]any) error {
	return writeFile(path, func(w *bufio.Writer) {
		for _, row := range rows {
			cells := make([]string, len(row))
			for i, cell := range row {
				if cells[i] = fmt.Sprint(cell); isText(cell) {
					cells[i] = textCell(cells[i])
				}
			}
			_, _ = w.WriteString(strings.Join(cells, ",") + "\n")
		}
	})
}

func isText(cell any) bool {
	_, ok := cell.(string)
	return ok
}
