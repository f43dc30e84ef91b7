package view

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"sync"

	"fieldfuse/core/fusion"
	"fieldfuse/core/geo"
	"fieldfuse/core/partition"
	"fieldfuse/mission"
	"fieldfuse/mission/model"
	"fieldfuse/mission/planning"
	"fieldfuse/profiles"
)

const (
	maxPixels = 1 << 20
	// maxMarks bounds the samples and stations that a picture holds.
	maxMarks    = 4000
	maxCanvases = 4
	// recentQueries are as many as several consoles ask in turn.
	recentQueries = 8
)

// Viewer draws one mission's states. It keeps what it can between queries.
type Viewer struct {
	// truth is nil in a mission with none.
	truth  func(geo.Point) (float64, bool)
	scorer func() *model.Scorer

	mutex   sync.Mutex
	advisor planning.Advisor
	history history
	drawn   []drawnTour
	// recent holds the latest distinct queries.
	recent []Query
	// overall is the sd that the tours overallOf will leave.
	overall   float64
	overallOf *mission.Tours
	// canvases holds the latest viewports, and canvas is the one in use.
	canvases map[geo.Grid]*canvas
	canvas   *canvas
	ground   *profiles.Ground
	teamOf   teamKey
	team     *model.Team
	score    func() map[fusion.Method]float64
}

// canvas is a viewport, and the pixels of it that are in the area.
type canvas struct {
	ground []Ground
	// inside numbers those pixels, and points holds their centres.
	inside []int
	points []geo.Point
	// atlas holds the present team's maps there, or nil. It is stale until it is first drawn from.
	atlas *model.Atlas
	stale bool
	// expected holds the sd that the tours expectedOf will leave there.
	expected   []float64
	expectedOf *mission.Tours
}

type teamKey struct {
	samples, fits int
	fusion        *model.Fusion
}

func keyOf(s *mission.State) teamKey { return teamKey{len(s.Samples), len(s.Fits), s.Fusion} }

// nearly reports whether a later team differs only by too few samples to show.
func (k teamKey) nearly(later teamKey) bool {
	const samplesPerUnseen = 100
	unseen := later.samples - k.samples
	return k.fits == later.fits && k.fusion == later.fusion && unseen > 0 && unseen*samplesPerUnseen <= k.samples
}

// NewViewer returns a viewer for a mission. The profile is the one with the truth, if there is any.
func NewViewer(profile *profiles.Profile) *Viewer {
	v := &Viewer{canvases: map[geo.Grid]*canvas{}, drawn: make([]drawnTour, len(profile.Robots))}
	v.history.known = map[checkpoint]map[fusion.Method]float64{}
	// A real robot reads the real field, whatever truth the profile names for rehearsals.
	if truth := profile.Field.Truth; truth != nil && profile.Simulated() {
		v.truth = truth.Reader()
		v.scorer = sync.OnceValue(func() *model.Scorer { return model.NewScorer(profile, truth, model.FullScorePoints) })
		v.history.scorer = sync.OnceValue(func() *model.Scorer { return model.NewScorer(profile, truth, scoredPoints) })
	}
	return v
}

// Query draws a state. A panic in the mathematics comes back as an error.
func (v *Viewer) Query(s *mission.State, query Query) (picture Picture, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("drawing the map failed: %v", cause)
		}
	}()
	if query.Outlook {
		return outlookOf(s)
	}
	if pixels := query.Pixels; min(pixels.Cols, pixels.Rows) < 1 || pixels.Len() > maxPixels || !(pixels.Cell.X > 0) {
		return picture, fmt.Errorf("a picture of %d × %d pixels cannot be drawn", pixels.Cols, pixels.Rows)
	}
	v.mutex.Lock()
	defer v.mutex.Unlock()
	awaited := v.awaited(query)
	if awaited && v.teamOf.nearly(keyOf(s)) {
		v.history.unfinished.Add(1) // the newest samples enter the next picture
	} else {
		v.updateTeam(s)
	}
	busy := v.updateCanvas(s, query.Pixels)
	picture = Picture{
		Query: query, Ground: v.canvas.ground, Stations: geo.Thin(s.Profile.Area.Stations, maxMarks),
		Samples: make([][]geo.Point, len(s.Robots)), Errors: v.history.errors(s, query.Method, busy, awaited), Probe: v.probe(query),
		Tours: v.tours(s), Foci: outlinesOf(s.Foci()),
	}
	if picture.ExpectedSD, err = v.overallSD(s); err != nil {
		return picture, err
	}
	if query.Score && v.team != nil && v.scorer != nil {
		picture.TruthRMSE = v.score()
	}
	for _, layer := range query.Layers {
		values, err := v.values(s, layer)
		if err != nil {
			return picture, err
		}
		plane := slices.Repeat([]float64{math.NaN()}, query.Pixels.Len())
		for i, value := range values {
			plane[v.canvas.inside[i]] = value
		}
		picture.Planes = append(picture.Planes, plane)
	}
	for _, sample := range geo.Thin(s.Samples, maxMarks) {
		picture.Samples[sample.Robot] = append(picture.Samples[sample.Robot], sample.At)
	}
	for _, track := range s.Tracks {
		picture.Tracks = append(picture.Tracks, thinTrack(track, query.Pixels.Cell.X))
	}
	return picture, nil
}

// awaited reports whether a query asks for something new, as after a key, so that it should not
// wait for what can be left to the next.
func (v *Viewer) awaited(query Query) bool {
	if slices.ContainsFunc(v.recent, func(former Query) bool { return reflect.DeepEqual(former, query) }) {
		return false
	}
	v.recent = append(v.recent[max(len(v.recent)+1-recentQueries, 0):], query)
	return v.team != nil && !query.Score
}

func (v *Viewer) updateTeam(s *mission.State) {
	if keyOf(s) == v.teamOf && v.team != nil {
		return
	}
	former := v.team
	if v.teamOf, v.team = keyOf(s), nil; s.Fused() {
		v.team = former.Renewed(s.Data(), s.Fusion.Fit)
	} else if !s.Data().Empty() {
		fit := s.Fit()
		if s.Fusion != nil {
			fit.Screening = s.Fusion.Screening // the last corrections hold until the next fusion
		}
		v.team = former.Renewed(s.Data(), fit)
	}
	methods := s.Data().Methods()
	v.score = sync.OnceValue(func() map[fusion.Method]float64 { return v.scorer().RMSE(v.team, methods...) })
	for _, c := range v.canvases {
		if c.stale = true; c.atlas != nil && v.team != nil {
			c.atlas = c.atlas.For(v.team)
		} else {
			c.atlas = nil
		}
	}
}

// updateCanvas reports whether the maps have to be made anew.
func (v *Viewer) updateCanvas(s *mission.State, pixels geo.Grid) (anew bool) {
	if v.ground != s.Ground || v.canvases[pixels] == nil && len(v.canvases) == maxCanvases {
		clear(v.canvases)
	}
	if v.ground = s.Ground; v.canvases[pixels] == nil {
		v.canvases[pixels] = newCanvas(s.Profile, s.Ground, pixels)
	}
	if v.canvas = v.canvases[pixels]; v.canvas.atlas == nil && v.team != nil {
		v.canvas.atlas, v.canvas.stale = v.team.At(v.canvas.points), true
	}
	anew, v.canvas.stale = v.canvas.stale, false
	return anew
}

func newCanvas(profile *profiles.Profile, ground *profiles.Ground, pixels geo.Grid) *canvas {
	inArea := ground.Contains
	if stations := profile.Area.Stations; len(stations) > 0 {
		// The field between stations is drawn too, as far as it is near one.
		neighbours, nearM := geo.NewNeighbours(stations), profile.Area.Bounds.SizeM()*max(0.7/math.Sqrt(float64(len(stations))), 0.1)
		inArea = func(p geo.Point) bool {
			return ground.Contains(p) && stations[neighbours.Nearest(p)].DistanceTo(p) < nearM
		}
	}
	c := &canvas{ground: make([]Ground, pixels.Len())}
	for pixel := range c.ground {
		if centre := pixels.Centre(pixel); inArea(centre) {
			c.inside, c.points, c.ground[pixel] = append(c.inside, pixel), append(c.points, centre), Open
			if ground.InZone(centre) {
				c.ground[pixel] = Zone
			}
		}
	}
	return c
}

// values returns a layer at the canvas's points, or nil if there is nothing to show yet.
func (v *Viewer) values(s *mission.State, layer Layer) ([]float64, error) {
	switch {
	case layer.Kind == Partition:
		owners, err := v.advisor.Owners(s, v.canvas.points)
		return each(owners, func(_, owner int) (float64, bool) { return float64(owner), owner != partition.Nobody }), err
	case layer.Kind == Expected:
		return v.expected(s)
	case layer.Kind == Truth && v.truth != nil:
		return each(v.canvas.points, func(_ int, p geo.Point) (float64, bool) { return v.truth(p) }), nil
	case v.canvas.atlas == nil:
		return nil, nil
	case layer.Kind == Mean:
		return v.canvas.atlas.Fused(layer.Method).Mean, nil
	case layer.Kind == Uncertainty:
		return each(v.canvas.atlas.Fused(layer.Method).Var, func(_ int, variance float64) (float64, bool) { return math.Sqrt(variance), true }), nil
	case layer.Kind == Own:
		own, _ := v.canvas.atlas.Own(layer.Robot)
		return own.Mean, nil
	case layer.Kind == Weight:
		return v.canvas.atlas.Weights()[layer.Robot], nil
	case layer.Kind == Error && v.truth != nil:
		return each(v.canvas.atlas.Fused(layer.Method).Mean, func(i int, mean float64) (float64, bool) {
			truth, ok := v.truth(v.canvas.points[i])
			return mean - truth, ok
		}), nil
	}
	return nil, nil
}

// each maps items to values, with NaN where there is none.
func each[T any](items []T, value func(i int, item T) (float64, bool)) []float64 {
	values := make([]float64, len(items))
	for i, item := range items {
		var ok bool
		if values[i], ok = value(i, item); !ok {
			values[i] = math.NaN()
		}
	}
	return values
}

func (v *Viewer) probe(query Query) *Reading {
	if query.Probe == nil || v.team == nil {
		return nil
	}
	atlas := v.team.At([]geo.Point{*query.Probe})
	var there fusion.Map
	if len(query.Layers) > 0 && query.Layers[0].Kind == Own {
		there, _ = atlas.Own(query.Layers[0].Robot)
	} else {
		there = atlas.Fused(query.Method)
	}
	if there.Mean == nil {
		return nil
	}
	return &Reading{there.Mean[0], math.Sqrt(there.Var[0])}
}

// thinTrack keeps a point for about each pixel that a track passes.
func thinTrack(track []mission.Fix, pixelM float64) []geo.Point {
	var points []geo.Point
	for i, fix := range track {
		if i == 0 || i == len(track)-1 || fix.At.DistanceTo(points[len(points)-1]) >= pixelM {
			points = append(points, fix.At)
		}
	}
	return points
}
