package trial

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"fieldfuse/core/fusion"
	"fieldfuse/core/geo"
	"fieldfuse/core/gp"
)

// Row sums up one variant by one method.
type Row struct {
	Variant string        `json:"variant"`
	Method  fusion.Method `json:"method"`
	// RMSE is the geometric mean, since fields differ in scale, and RMSELow to RMSEHigh its 95% interval.
	RMSE     float64 `json:"rmse"`
	RMSELow  float64 `json:"rmse_low"`
	RMSEHigh float64 `json:"rmse_high"`
	Coverage float64 `json:"coverage95"`
	// PVariant compares this row with the first variant by the same method, and PMethod with FuDGE
	// in the same variant. Each is two-sided and paired, or nil where there is nothing to compare.
	PVariant  *float64 `json:"p_against_first_variant"`
	PMethod   *float64 `json:"p_against_fudge"`
	PathM     float64  `json:"path_m"`
	CostS     float64  `json:"cost_s"`
	WalkM     float64  `json:"walk_m"`
	Samples   float64  `json:"samples"`
	DurationS float64  `json:"duration_s"`
}

// Summarise returns a row for each variant and method.
func Summarise(variants []Variant) (rows []Row) {
	for _, variant := range variants {
		for _, method := range variant.Methods() {
			logs := variant.logErrors(method)
			mean, halfWidth := interval(logs)
			rows = append(rows, Row{
				Variant: variant.Name, Method: method, RMSE: math.Exp(mean), RMSELow: math.Exp(mean - halfWidth), RMSEHigh: math.Exp(mean + halfWidth),
				PVariant: pairedP(logs, variants[0].logErrors(method)), PMethod: pairedP(logs, variant.logErrors(fusion.FuDGE)),
				Coverage:  variant.mean(func(f *Flight) float64 { return f.Scores[method].Coverage }),
				PathM:     variant.mean(func(f *Flight) float64 { return f.PathM }),
				CostS:     variant.mean(func(f *Flight) float64 { return f.CostS }),
				WalkM:     variant.mean(func(f *Flight) float64 { return f.WalkM }),
				Samples:   variant.mean(func(f *Flight) float64 { return float64(f.Samples) }),
				DurationS: variant.mean(func(f *Flight) float64 { return f.DurationS }),
			})
		}
	}
	return rows
}

// Methods lists those that every flight is scored by.
func (v Variant) Methods() []fusion.Method {
	return slices.DeleteFunc(v.Flights[0].Methods(), func(method fusion.Method) bool { return v.logErrors(method) == nil })
}

func (v Variant) mean(of func(*Flight) float64) (mean float64) {
	for _, flight := range v.Flights {
		mean += of(flight)
	}
	return mean / float64(len(v.Flights))
}

// logOf keeps the perfect map of a constant field finite.
func logOf(rmse float64) float64 { return math.Log(max(rmse, 1e-300)) }

// logErrors is nil if some flight was not scored by the method.
func (v Variant) logErrors(method fusion.Method) []float64 {
	logs := make([]float64, len(v.Flights))
	for i, flight := range v.Flights {
		score, scored := flight.Scores[method]
		if !scored {
			return nil
		}
		logs[i] = logOf(score.RMSE)
	}
	return logs
}

func studentsT(values []float64) distuv.StudentsT {
	return distuv.StudentsT{Sigma: 1, Nu: float64(len(values) - 1)}
}

// interval returns a mean, and half the width of its 95% interval. One value has no width to show.
func interval(values []float64) (mean, halfWidth float64) {
	if len(values) < 2 {
		return values[0], 0
	}
	mean, sd := gp.MeanSD(values)
	return mean, studentsT(values).Quantile(0.975) * sd / math.Sqrt(float64(len(values)))
}

// pairedP is Student's paired test. It is nil if the pairs are too few, or do not differ.
func pairedP(a, b []float64) *float64 {
	if len(a) < 2 || len(a) != len(b) {
		return nil
	}
	differences := make([]float64, len(a))
	for i := range a {
		differences[i] = a[i] - b[i]
	}
	mean, sd := gp.MeanSD(differences)
	if math.Abs(mean)+sd < 1e-9 { // mere rounding
		return nil
	}
	return new(2 * studentsT(a).Survival(math.Abs(mean)/sd*math.Sqrt(float64(len(a)))))
}

// Curve returns the live model's error (Y) against the seconds spent (X), from when every flight has a sample.
func (v Variant) Curve() (curve []geo.Point) {
	durationS := v.mean(func(f *Flight) float64 { return f.DurationS })
	for step := range CurveSteps {
		if logMean := v.mean(func(f *Flight) float64 { return math.Log(f.Curve[step]) }); !math.IsInf(logMean, -1) {
			curve = append(curve, geo.Point{X: durationS * float64(step+1) / CurveSteps, Y: math.Exp(logMean)})
		}
	}
	return curve
}
