package profiles

import (
	"math"
	"strings"
	"time"
)

const dayS = 24 * 60 * 60

// moment is a date, a time of day, or both.
type moment struct {
	hasDate, hasClock bool
	// dateS is the day's start in seconds from 1970, and swappedS that with the date read the other
	// way round. They are equal if the spelling leaves no doubt. One that is no date is NaN.
	dateS, swappedS float64
	// clockS is as written, and zoneS is how far that is ahead of UTC.
	clockS, zoneS float64
}

// momentScanner reads the spellings that loggers and spreadsheets use. time.Parse needs to be told
// the layout, takes no date in doubt, and is slow for a million rows.
type momentScanner struct{ rest string }

func (s *momentScanner) number(maxDigits int) (value, digits int) {
	for ; digits < min(maxDigits, len(s.rest)) && isDigit(s.rest[digits]); digits++ {
		value = value*10 + int(s.rest[digits]-'0')
	}
	s.rest = s.rest[digits:]
	return value, digits
}

// skip passes over any of some bytes, and returns the first, or 0.
func (s *momentScanner) skip(marks string) (first byte) {
	for s.rest != "" && !isDigit(s.rest[0]) && strings.IndexByte(marks, s.rest[0]) >= 0 {
		if first == 0 {
			first = s.rest[0]
		}
		s.rest = s.rest[1:]
	}
	return first
}

// word passes over a word that starts as one of some do, and returns which, from 1.
func (s *momentScanner) word(starts ...string) int {
	end := 0
	for end < len(s.rest) && s.rest[end]|0x20-'a' < 26 {
		end++
	}
	for i := 0; end > 0 && i < len(starts); i++ {
		if start := starts[i]; end >= len(start) && strings.EqualFold(s.rest[:len(start)], start) {
			s.rest = s.rest[end:]
			return i + 1
		}
	}
	return 0
}

func (s *momentScanner) month() int {
	return s.word("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
}

func parseMoment(text string) (m moment, ok bool) {
	s := momentScanner{text}
	if digits := countDigits(text); digits == 0 || !strings.HasPrefix(text[digits:], ":") {
		if m.dateS, m.swappedS = s.date(); math.IsNaN(m.dateS) && math.IsNaN(m.swappedS) {
			return m, false
		}
		m.hasDate = true
		s.skip(" T_,")
	}
	if m.hasClock = s.rest != ""; m.hasClock {
		if m.clockS, ok = s.clock(); !ok {
			return m, false
		}
		m.zoneS = s.zone()
	}
	return m, s.rest == ""
}

func (s *momentScanner) date() (dateS, swappedS float64) {
	const marks = "-/., "
	if s.word("mon", "tue", "wed", "thu", "fri", "sat", "sun") > 0 {
		s.skip(marks)
	}
	var parts, digits [3]int
	var mark byte
	named := -1
	for i := range parts {
		if i > 0 {
			mark = s.skip(marks)
		}
		if parts[i], digits[i] = s.number(8); digits[0] == 8 && s.rest != "" && s.rest[0] != '.' {
			dateS = startOfDay(parts[0]/10000, parts[0]/100%100, parts[0]%100)
			return dateS, dateS
		} else if digits[i] > 0 {
			s.word("st", "nd", "rd", "th")
		} else if parts[i], named = s.month(), i; parts[i] == 0 || i == 2 {
			return math.NaN(), math.NaN()
		}
	}
	switch a, b, c := parts[0], parts[1], parts[2]; {
	case digits[0] == 4:
		dateS = startOfDay(a, b, c)
	case digits[2] != 2 && digits[2] != 4:
		dateS = math.NaN()
	case named == 0:
		dateS = startOfDay(c, a, b)
	case named == 1 || mark == '.':
		dateS = startOfDay(c, b, a)
	case mark == '-' && digits[2] == 2:
		return startOfDay(c, b, a), startOfDay(a, b, c)
	default:
		return startOfDay(c, b, a), startOfDay(c, a, b)
	}
	return dateS, dateS
}

func startOfDay(year, month, day int) float64 {
	if year < 70 {
		year += 2000
	} else if year < 100 {
		year += 1900
	}
	start := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if year < 1800 || year > 2200 || month < 1 || month > 12 || day < 1 || day > 28 && start.Day() != day {
		return math.NaN()
	}
	return float64(start.Unix())
}

// clock refuses 13:40.6, which is what a spreadsheet leaves of a time once it has lost its hours.
func (s *momentScanner) clock() (float64, bool) {
	hour, _ := s.number(2)
	s.skip(":")
	minute, digits := s.number(2)
	s.skip(":")
	second, secondDigits := s.number(2)
	clockS := float64(minute*60 + second)
	if secondDigits > 0 && s.skip(".,") != 0 {
		fraction, places := s.number(9)
		clockS += float64(fraction) / powersOfTen[places]
	}
	s.skip(" \u00a0\u202f")
	if half := s.word("am", "pm"); half > 0 {
		hour = hour%12 + 12*(half-1)
	}
	return clockS + float64(hour*3600), digits > 0 && hour <= 24 && minute < 60 && second <= 60
}

func (s *momentScanner) zone() float64 {
	if s.skip(" "); s.rest == "" {
		return 0
	}
	s.word("z", "utc", "gmt")
	sign := s.skip("+-")
	if sign == 0 {
		// Names such as CST are those of several zones, so the time is taken as written.
		if len(s.rest) <= 4 && strings.HasSuffix(s.rest, "T") {
			s.rest = ""
		}
		return 0
	}
	hours, _ := s.number(2)
	s.skip(":")
	minutes, _ := s.number(2)
	if sign == '-' {
		return -float64(hours*3600 + minutes*60)
	}
	return float64(hours*3600 + minutes*60)
}
