package profiles

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"fieldfuse/core/geo"
)

// planFile is what a QGroundControl .plan says of ground. Its points are latitude first.
type planFile struct {
	GeoFence struct {
		// Polygon is the one inclusion fence of the format's first version.
		Polygon  [][]float64
		Polygons []struct {
			Inclusion *bool
			Polygon   [][]float64
		}
		Circles []struct {
			Inclusion *bool
			Circle    struct {
				Center []float64
				Radius float64
			}
		}
	}
	Mission struct {
		Items []struct {
			ComplexItemType string
			Polygon         [][]float64
		}
	}
}

// parsePlan takes a plan's fences, and its surveys if no fence is one to stay inside.
func parsePlan(data []byte) (Outline, error) {
	var plan planFile
	if err := json.Unmarshal(data, &plan); err != nil {
		return Outline{}, fmt.Errorf("is not a QGroundControl plan: %w", err)
	}
	outline := Outline{Degrees: true}
	var problem error
	ringOf := func(points ...[]float64) (ring geo.Ring) {
		for _, p := range points {
			if len(p) < 2 || !(geo.LonLat{Lon: p[1], Lat: p[0]}).Valid() {
				problem = fmt.Errorf("has the point %v, which is not [latitude, longitude]; save it again in QGroundControl", p)
				return geo.Ring{{}}
			}
			ring = append(ring, geo.Point{X: p[1], Y: p[0]})
		}
		return opened(ring)
	}
	add := func(inclusion *bool, ring geo.Ring) {
		switch {
		case inclusion == nil:
			problem = errors.New(`has a fence without "inclusion"; set it to true or false`)
		case *inclusion:
			outline.Polygons = append(outline.Polygons, geo.Polygon{ring})
		default:
			outline.KeepOut = append(outline.KeepOut, geo.Polygon{ring})
		}
	}
	if len(plan.GeoFence.Polygon) > 0 {
		add(new(true), ringOf(plan.GeoFence.Polygon...))
	}
	for _, fence := range plan.GeoFence.Polygons {
		add(fence.Inclusion, ringOf(fence.Polygon...))
	}
	for _, fence := range plan.GeoFence.Circles {
		if err := positive.Check(fence.Circle.Radius); err != nil {
			return Outline{}, fmt.Errorf("a circle's radius %w", err)
		} else if len(plan.GeoFence.Circles)*circleSides > MaxVertices {
			return Outline{}, errTooManyVertices
		}
		add(fence.Inclusion, fenceCircle(ringOf(fence.Circle.Center)[0], fence.Circle.Radius, fence.Inclusion != nil && *fence.Inclusion))
	}
	if outline.fences = outline.Polygons != nil; !outline.fences {
		for _, item := range plan.Mission.Items {
			if item.ComplexItemType == "survey" {
				add(new(true), ringOf(item.Polygon...))
			}
		}
	}
	return outline, problem
}

const circleSides = 64

// fenceCircle lies within a circle to stay inside, and encloses one to stay out of.
func fenceCircle(centre geo.Point, radiusM float64, inclusion bool) geo.Ring {
	frame := geo.Frame{Degrees: true, Origin: geo.LonLat{Lon: centre.X, Lat: centre.Y}}
	ring := frame.Circle(geo.Point{}, radiusM, circleSides)[0]
	if inclusion {
		ring = frame.Ring(geo.Point{}, radiusM, circleSides)
	}
	for i, p := range ring {
		ring[i] = frame.ToUser(p)
	}
	return ring
}

// inclusions returns outlines whose overlap is the ground to stay on. An autopilot stays inside all of
// its fences. If they share no ground, it must have been set to stay inside any.
func (o Outline) inclusions() [][]geo.Polygon {
	if o.Polygons == nil {
		return nil
	}
	if o.fences && len(o.Polygons) > 1 {
		frame := geo.FrameAround(verticesOf(o.Polygons))
		var all geo.Region
		for _, fence := range o.Polygons {
			all.Inside = append(all.Inside, geo.NewShape(geo.Polygon{frame.AllFromUser(fence[0])}))
		}
		if !all.Bounds().Empty() {
			return slices.Collect(slices.Chunk(o.Polygons, 1))
		}
	}
	return [][]geo.Polygon{o.Polygons}
}
