package export

import (
	"math"
	"slices"
	"sync"

	"fieldfuse/core/fusion"
	"fieldfuse/core/geo"
	"fieldfuse/core/palette"
	"fieldfuse/core/screen"
	"fieldfuse/mission/model"
	"fieldfuse/profiles"
)

// Result is a map, and all that is told with it in any format.
type Result struct {
	Frame geo.Frame
	Field profiles.Field
	// Points are the rows of a table: the cells' centres, the stations, or places that were asked for.
	Points   []geo.Point
	AtPoints fusion.Map
	// Limits is the field's physical range.
	Limits Limits

	// The rest is read only by the formats that need a grid.
	Cells   geo.Cells
	AtCells fusion.Map
	// Area gives the outlines and zones to draw.
	Area   profiles.Area
	Tracks []Track
	Account

	// stations is true if Points are not the cells' centres.
	stations  bool
	rastering sync.Once
	mean, sd  *geo.Raster
}

// Cover sets the points and the cells to those of an area.
func (r *Result) Cover(area profiles.Area) {
	r.Cells, r.stations = area.Cells(r.Frame), len(area.Stations) > 0
	if r.Points = r.Cells.Centres; r.stations {
		r.Points = area.Stations
	}
}

// PredictCells sets AtCells, once AtPoints is known. Only a map of stations needs any work.
func (r *Result) PredictCells(team *model.Team) {
	if r.AtCells = r.AtPoints; r.stations {
		r.AtCells = Predict(team, r.Method, r.Cells.Centres, nil)
	}
}

// Rasters returns the mean and the sd over the whole grid. Both mark other cells with one value,
// which is far below any on the map.
func (r *Result) Rasters() (mean, sd *geo.Raster) {
	r.rastering.Do(func() {
		noData := -9999.0
		if lowest := slices.Min(r.AtCells.Mean); lowest < noData/2 {
			noData = -math.Exp2(math.Ceil(math.Log2(-lowest)) + 1) // exact in any float
		}
		r.mean = r.Cells.Raster(func(i int) float64 { return r.AtCells.Mean[i] }, noData)
		r.sd = r.Cells.Raster(func(i int) float64 { return math.Sqrt(r.AtCells.Var[i]) }, noData)
	})
	return r.mean, r.sd
}

// Scale returns the colours of the mean. None is spent on values outside the physical range.
func (r *Result) Scale() palette.Scale {
	within := func(value float64) float64 { return min(max(value, r.Limits.Min), r.Limits.Max) }
	scale, _ := palette.ScaleOver(palette.Viridis, []float64{within(slices.Min(r.AtCells.Mean)), within(slices.Max(r.AtCells.Mean))})
	return scale
}

// roundLevels returns the multiples of a round step that lie from low to high: some number of them
// at least, and seldom over twice that.
func roundLevels(low, high float64, atLeast int) (levels []float64) {
	step := geo.RoundDown((high - low) / float64(atLeast))
	first := math.Ceil(low/step - 1e-9)
	for n := 0; n < 3*atLeast && (first+float64(n))*step <= high+step*1e-9; n++ {
		levels = append(levels, (first+float64(n))*step)
	}
	return levels
}

// contourLevels are the same in every format.
func contourLevels(scale palette.Scale) []float64 { return roundLevels(scale.Low, scale.High, 6) }

// Limits is the range that a field can have. An end is infinite where none is known.
type Limits struct{ Min, Max float64 }

// LimitsOf returns the widest range of any robots' sensors, cut off at 0 if no sample that
// passed screening is negative. The profile may be nil.
func LimitsOf(data model.Data, fit model.Fit, profile *profiles.Profile) Limits {
	limits := Limits{math.Inf(-1), math.Inf(1)}
	if profile != nil {
		limits = Limits{limits.Max, limits.Min}
		for _, robot := range profile.Robots {
			sensor := robot.Calibration
			if sensor.Min >= sensor.Max { // as in a journal from before sensors had a range
				sensor.Min, sensor.Max = math.Inf(-1), math.Inf(1)
			}
			limits = Limits{min(limits.Min, sensor.Min), max(limits.Max, sensor.Max)}
		}
	}
	least := math.Inf(1)
	for _, sample := range (screen.Findings{Rejected: fit.Screening.Rejected}).Apply(data.Samples) {
		least = min(least, sample.Value)
	}
	for _, sample := range data.Earlier {
		least = min(least, sample.Value)
	}
	if least >= 0 {
		limits.Min = max(limits.Min, 0)
	}
	return limits
}

func (l Limits) exclude(value float64) bool { return value < l.Min || value > l.Max }

// Breach counts the places of a map that are beyond one end of the physical range.
type Breach struct {
	// Side is "below" or "above".
	Side     string  `json:"side"`
	Limit    float64 `json:"limit"`
	Places   int     `json:"places"`
	Farthest float64 `json:"farthest"`
}

// Breaches returns the ends of the physical range that the map's points pass.
func (r *Result) Breaches() []Breach {
	below, above := Breach{"below", r.Limits.Min, 0, r.Limits.Min}, Breach{"above", r.Limits.Max, 0, r.Limits.Max}
	for _, mean := range r.AtPoints.Mean {
		if mean < below.Limit {
			below.Places, below.Farthest = below.Places+1, min(below.Farthest, mean)
		} else if mean > above.Limit {
			above.Places, above.Farthest = above.Places+1, max(above.Farthest, mean)
		}
	}
	return slices.DeleteFunc([]Breach{below, above}, func(b Breach) bool { return b.Places == 0 })
}

func (b Breach) String() string {
	return "the map goes " + b.Side + " " + label(b.Limit) + ", where no sample is, at " + counted(b.Places, "place") + " (as far as " + figure(b.Farthest) +
		"); such values may be impossible, and are not clipped"
}
