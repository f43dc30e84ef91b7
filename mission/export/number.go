package export

import (
	"io"
	"math"
	"strconv"

	"fieldfuse/core/parallel"
)

// appendRounded writes a value to some decimals, with no zeros at the end and never as −0.
func appendRounded(text []byte, value float64, decimals int) []byte {
	units := math.Round(value * math.Pow10(decimals))
	if !(math.Abs(units) < 1e15) {
		return strconv.AppendFloat(text, units/math.Pow10(decimals), 'f', -1, 64)
	}
	return appendUnits(text, units, decimals)
}

// appendDigits writes what strconv's 'g' format does, for up to 10 digits, in a fraction of the time.
func appendDigits(text []byte, value float64, digits int) []byte {
	if size := math.Abs(value); size >= 1e-4 && size < math.Pow10(digits-1) {
		// The binary exponent gives the decimal one, or one less. 1233/4096 is log10(2).
		exponent := (int(math.Float64bits(size)>>52) - 1023) * 1233 >> 12
		if size >= math.Pow10(exponent+1) {
			exponent++
		}
		decimals := digits - 1 - exponent
		scaled := value * math.Pow10(decimals)
		// Near a tie, the product's own rounding might decide it.
		if units := math.RoundToEven(scaled); math.Abs(scaled-units) < 0.4999 {
			return appendUnits(text, units, decimals)
		}
	}
	return strconv.AppendFloat(text, value, 'g', digits, 64)
}

// appendUnits writes a whole number of units of the last decimal.
func appendUnits(text []byte, units float64, decimals int) []byte {
	var digits [24]byte
	left, at := uint64(math.Abs(units)), len(digits)
	for ; decimals > 0 && left%10 == 0; decimals-- {
		left /= 10
	}
	for place := 0; left > 0 || place <= decimals; place++ {
		if place == decimals && place > 0 {
			at--
			digits[at] = '.'
		}
		at--
		digits[at], left = '0'+byte(left%10), left/10
	}
	if units < 0 {
		text = append(text, '-')
	}
	return append(text, digits[at:]...)
}

// writeRows formats rows of some length on every core, and writes them in order.
func writeRows(w io.Writer, rows, rowBytes int, appendRow func(text []byte, row int) []byte) error {
	var pieces [8][]byte
	perPiece := max(32<<10/rowBytes, 1)
	for first := 0; first < rows; first += len(pieces) * perPiece {
		count := min(rows-first, len(pieces)*perPiece)
		parallel.Chunks(count, perPiece, func(from, to int) {
			text := pieces[from/perPiece][:0]
			if text == nil {
				text = make([]byte, 0, (to-from)*rowBytes)
			}
			for row := from; row < to; row++ {
				text = appendRow(text, first+row)
			}
			pieces[from/perPiece] = text
		})
		for _, text := range pieces[:(count+perPiece-1)/perPiece] {
			if _, err := w.Write(text); err != nil {
				return err
			}
		}
	}
	return nil
}
