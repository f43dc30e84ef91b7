package export

import (
	"math"
	"strconv"

	"fieldfuse/profiles"
)

// label writes a round value, without the error that computing it may have left.
func label(value float64) string { return string(appendDigits(nil, value+0, 10)) }

// figure writes a measured value to four digits, or as a whole number if it has more.
func figure(value float64) string {
	if size := math.Abs(value); size >= 1000 && size < 1e9 {
		return whole(value)
	}
	return strconv.FormatFloat(value, 'g', 4, 64)
}

// whole rounds a value, and groups its digits in threes.
func whole(value float64) string {
	text := strconv.FormatFloat(value, 'f', 0, 64)
	for at := len(text) - 3; at > 0 && text[at-1] != '-'; at -= 3 {
		text = text[:at] + "," + text[at:]
	}
	return text
}

func counted(count int, noun string) string {
	return whole(float64(count)) + " " + profiles.Plural(count, noun)
}

func lengthText(metres float64) string {
	if metres >= 1000 {
		return figure(metres/1000) + " km"
	}
	return figure(metres) + " m"
}

func areaText(squareM float64) string {
	switch {
	case squareM >= 1e6:
		return figure(squareM/1e6) + " km²"
	case squareM >= 1e4:
		return figure(squareM/1e4) + " ha"
	}
	return figure(squareM) + " m²"
}
