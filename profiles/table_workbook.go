package profiles

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/thedatashed/xlsxreader"
)

// readWorkbook reads the one sheet of an .xlsx file that holds a table, unless one is named.
func readWorkbook(path string, columns Columns) (Table, error) {
	book, err := openWorkbook(path)
	if err != nil {
		return Table{}, err
	}
	defer func() { _ = book.Close() }()
	sheets := book.Sheets
	if columns.Sheet != "" {
		named := slices.IndexFunc(sheets, func(sheet string) bool { return strings.EqualFold(sheet, columns.Sheet) })
		if named < 0 {
			return Table{}, Refuse(path, "has no sheet %q; give --sheet one of %q", columns.Sheet, sheets)
		}
		sheets = sheets[named : named+1]
	}
	var table Table
	var readable, problems []string
	for _, sheet := range sheets {
		if read, err := readSheet(&book.XlsxFile, sheet, columns); err != nil {
			problems = append(problems, fmt.Sprintf("sheet %q %v", sheet, err))
		} else {
			table, readable = read, append(readable, sheet)
		}
	}
	switch {
	case len(readable) == 0:
		return Table{}, Refuse(path, "%s", strings.Join(problems, "\n"))
	case len(readable) > 1:
		return Table{}, Refuse(path, "has a table in each of the sheets %q; give fuse one as --sheet, or keep only one", readable)
	case len(sheets) > 1:
		table.Warning = strings.TrimSuffix(fmt.Sprintf("of its %d sheets, only %q was read; %s", len(sheets), readable[0], table.Warning), "; ")
	}
	return table, nil
}

func openWorkbook(path string) (*xlsxreader.XlsxFileCloser, error) {
	archive, err := openZip(path)
	if err != nil {
		return nil, err
	}
	// The library would take damage for the end of a sheet. Reading a part checks its sum.
	for _, part := range archive.File {
		text, err := part.Open()
		if err == nil {
			_, err = io.Copy(io.Discard, text)
		}
		if err != nil {
			_ = archive.Close()
			return nil, Refuse(path, "is damaged (%v); save it again", err)
		}
	}
	book, err := xlsxreader.OpenReaderZip(archive)
	if err != nil {
		return nil, Refuse(path, "is an archive but no .xlsx workbook; unpack it, or save the table as CSV or .xlsx")
	}
	return book, nil
}

// readSheet passes a sheet through the reader of text, with each row on the line of its number.
func readSheet(book *xlsxreader.XlsxFile, sheet string, columns Columns) (Table, error) {
	from, to := io.Pipe()
	defer func() { _ = from.Close() }()
	go func() { to.CloseWithError(writeSheet(to, book.ReadRows(sheet))) }()
	return parseTable(bufio.NewReaderSize(from, blockBytes), columns, 0)
}

func writeSheet(to io.Writer, rows chan xlsxreader.Row) error {
	const maxRows, maxColumns = 1 << 20, 1 << 14 // the format's own
	text := csv.NewWriter(to)
	text.Comma = '\t'
	var cells []string
	line := 1
	for row := range rows {
		if row.Error != nil {
			return fmt.Errorf("is damaged (%w); save it again", row.Error)
		}
		for ; line < min(row.Index, maxRows); line++ {
			_ = text.Write(nil)
		}
		clear(cells)
		for _, c := range row.Cells {
			if column := c.ColumnIndex(); column >= 0 && column < maxColumns {
				cells = append(cells, make([]string, max(column+1-len(cells), 0))...)
				cells[column] = cellText(c)
			}
		}
		if line++; text.Write(cells) != nil {
			break
		}
	}
	text.Flush()
	return text.Error()
}

// cellText leaves a time of day without the day 0 that a spreadsheet puts it on.
func cellText(c xlsxreader.Cell) string {
	if clock, ok := strings.CutPrefix(c.Value, "1899-12-30"); ok && c.Type == xlsxreader.TypeDateTime {
		if clock == "" {
			return "00:00:00"
		}
		return strings.Trim(clock, "TZ")
	}
	return strings.Join(strings.Fields(c.Value), " ")
}
