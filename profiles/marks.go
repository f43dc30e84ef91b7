package profiles

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"fieldfuse/core/geo"
)

// Focus is a region where the map's error counts Weight times as much.
type Focus struct {
	Name     string        `json:"name"`
	Polygons []geo.Polygon `json:"polygons"`
	Weight   float64       `json:"weight"`
}

// DefaultFocusWeight is that of a focus which names none.
const DefaultFocusWeight = 5

var focusWeights = Range{Min: 0.001, Max: 1000}

// Importance returns how much each place counts: the product of the weights of the foci that hold it.
func Importance(foci []Focus, places []geo.Point) []float64 {
	importance := slices.Repeat([]float64{1}, len(places))
	for _, focus := range foci {
		shape := geo.NewShape(focus.Polygons...)
		for i, place := range places {
			if shape.Contains(place) {
				importance[i] *= focus.Weight
			}
		}
	}
	return importance
}

func (r *resolver) foci(p *Profile, doc document) {
	for i, section := range doc.Area.Foci {
		r.scope = fmt.Sprintf("area.focus %d: ", i+1)
		focus := Focus{
			Name: r.label("name", section.Name, fmt.Sprintf("focus %d", i+1)), Weight: r.number("weight", section.Weight, DefaultFocusWeight, focusWeights),
			Polygons: r.zoneShape(zoneSection{Circle: section.Circle, Polygon: section.Polygon, File: section.File}, p),
		}
		if geo.BoundsOf(verticesOf(focus.Polygons)...).Overlap(p.Area.Bounds).Empty() {
			r.refuse("shape", "is outside the area; check that its points are [x, y], longitude first")
		}
		p.Area.Foci = append(p.Area.Foci, focus)
	}
	if r.scope = ""; r.problem == nil {
		r.countVertices(p.Area)
	}
}

// Mark is a circle that the operator has drawn: a zone that blocks every kind, or else a focus.
type Mark struct {
	Centre  geo.Point `json:"centre"`
	RadiusM float64   `json:"radius_m"`
	Zone    bool      `json:"zone,omitempty"`
	// Weight is a focus's.
	Weight float64 `json:"weight,omitempty"`
}

// CheckMark says why a mark makes no sense in the area.
func (p *Profile) CheckMark(mark Mark) error {
	if err := (Range{Min: 0.1, Max: float64(int(2*p.Area.Bounds.SizeM()) + 1)}).Check(mark.RadiusM); err != nil {
		return fmt.Errorf("the radius %w", err)
	}
	if err := focusWeights.Check(mark.Weight); err != nil && !mark.Zone {
		return fmt.Errorf("the weight %w", err)
	}
	// A home ashore, and its leg, may need guarding too.
	if !p.Area.Bounds.Pad(mark.RadiusM + maxAshoreM).Contains(mark.Centre) {
		return errors.New("that is far from the area")
	}
	return nil
}

// markName tells the operator's marks from the profile's.
const markName = "added in the console"

// ZoneOf returns the zone that a mark stands for.
func (p *Profile) ZoneOf(mark Mark) Zone {
	return Zone{Name: markName, Polygons: []geo.Polygon{p.Circle(mark.Centre, mark.RadiusM)}, Blocks: Kinds}
}

// FociWith returns the profile's foci, and those among some marks.
func (p *Profile) FociWith(marks []Mark) []Focus {
	foci := slices.Clip(p.Area.Foci)
	for _, mark := range marks {
		if !mark.Zone {
			foci = append(foci, Focus{markName, []geo.Polygon{{p.Frame.Ring(mark.Centre, mark.RadiusM, 32)}}, mark.Weight})
		}
	}
	return foci
}

// SourceWith returns the profile's source with some marks written into it.
func (p *Profile) SourceWith(marks []Mark) *Source {
	source := *p.Source
	area := &source.document.Area
	for _, mark := range marks {
		centre := p.Frame.ToUser(mark.Centre)
		if circle := (&circleSection{[]float64{centre.X, centre.Y}, &mark.RadiusM}); mark.Zone {
			area.Zones = append(slices.Clip(area.Zones), zoneSection{Name: markName, Circle: circle})
		} else {
			area.Foci = append(slices.Clip(area.Foci), focusSection{Name: markName, Circle: circle, Weight: &mark.Weight})
		}
	}
	return &source
}

// Aim words the objective. It is empty for the whole map.
func (p *Profile) Aim() string {
	switch p.Plan.Objective {
	case Contour:
		return Printable(strings.TrimSpace(fmt.Sprintf("contour at %g %s", p.Plan.Threshold, p.Field.Unit)))
	case Peak:
		return "peak"
	default:
		return ""
	}
}
