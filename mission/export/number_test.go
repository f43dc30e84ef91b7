package export

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestNumbersAreWrittenAsStrconvWritesThem(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	values := []float64{0, math.Copysign(0, -1), math.Inf(1), 1e300, 5e-324}
	for exponent := -12; exponent < 18; exponent++ {
		power := math.Pow10(exponent)
		values = append(values, power, math.Nextafter(power, 0), power*0.99999995, power*0.99999999995, -power*1.2345675)
		for range 2000 {
			values = append(values, random.NormFloat64()*power, float64(random.IntN(1e9))/1024/power)
		}
	}
	for _, value := range values {
		for _, digits := range []int{7, 10} {
			if got, want := string(appendDigits(nil, value, digits)), strconv.FormatFloat(value, 'g', digits, 64); got != want {
				t.Fatalf("%v to %d digits: got %s, want %s", value, digits, got, want)
			}
		}
		for _, decimals := range []int{3, 4, 9} {
			rounded := math.Round(value*math.Pow10(decimals))/math.Pow10(decimals) + 0
			if got, want := string(appendRounded(nil, value, decimals)), strconv.FormatFloat(rounded, 'f', -1, 64); got != want && (got != "0" || want != "-0") {
				t.Fatalf("%v to %d decimals: got %s, want %s", value, decimals, got, want)
			}
		}
	}
}
