package profiles

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"fieldfuse/core/geo"
)

// maxAshoreM is how far outside the area a home may lie.
const maxAshoreM = 100

// Ground is an area's geometry, indexed. Routes are prepared when first asked for. It is safe for
// concurrent use.
type Ground struct {
	area     Area
	outlines []*geo.Shape
	zones    []*geo.Shape
	routers  map[Kind]func() *geo.Router
	// bases maps a baseKey to its *geo.Base.
	bases sync.Map
}

type baseKey struct {
	kind Kind
	home geo.Point
}

// NewGround indexes an area.
func NewGround(frame geo.Frame, area Area) *Ground {
	g := &Ground{area: area, routers: map[Kind]func() *geo.Router{}}
	for _, outline := range area.Outlines {
		g.outlines = append(g.outlines, geo.NewShape(outline...))
	}
	for _, zone := range area.Zones {
		g.zones = append(g.zones, geo.NewShape(zone.Polygons...))
	}
	for i, kind := range Kinds {
		region := g.RegionFor(kind)
		g.routers[kind] = sync.OnceValue(func() *geo.Router { return geo.NewRouter(region, frame, area.MarginM) })
		for _, earlier := range Kinds[:i] {
			if slices.Equal(g.RegionFor(earlier).Outside, region.Outside) {
				g.routers[kind] = g.routers[earlier]
			}
		}
	}
	return g
}

// Region returns the area, zones included.
func (g *Ground) Region() geo.Region { return geo.Region{Inside: g.outlines} }

// RegionFor returns the area less the zones that block a kind of robot.
func (g *Ground) RegionFor(kind Kind) geo.Region {
	region := g.Region()
	for i, zone := range g.area.Zones {
		if slices.Contains(zone.Blocks, kind) {
			region.Outside = append(region.Outside, g.zones[i])
		}
	}
	return region
}

// Contains reports whether p is in the area.
func (g *Ground) Contains(p geo.Point) bool { return g.Region().Contains(p) }

// InZone reports whether p is in any zone.
func (g *Ground) InZone(p geo.Point) bool { return geo.Region{Outside: g.zones}.Excludes(p) }

// Router returns the routes open to a kind of robot.
func (g *Ground) Router(kind Kind) *geo.Router { return g.routers[kind]() }

// Base returns the routes to and from a home, or says why it cannot be one.
func (g *Ground) Base(kind Kind, home geo.Point) (*geo.Base, error) {
	if base, ok := g.bases.Load(baseKey{kind, home}); ok {
		return base.(*geo.Base), nil
	}
	for i, zone := range g.area.Zones {
		if slices.Contains(zone.Blocks, kind) && g.zones[i].Contains(home) {
			return nil, fmt.Errorf("is inside zone %q, which blocks a %s; move it out of the zone", zone.Name, kind)
		}
	}
	if awayM := g.Region().DistanceTo(home); awayM > maxAshoreM && len(g.area.Stations) == 0 {
		return nil, fmt.Errorf("is %.0f m from the area; move it to within %d m, and check that points are [x, y], longitude first", awayM, maxAshoreM)
	}
	base, ok := g.Router(kind).Base(home)
	if !ok {
		return nil, fmt.Errorf("has no straight way to ground that is %g m from every edge and zone; move it, or lower area.margin_m", g.area.MarginM)
	}
	g.bases.Store(baseKey{kind, home}, base)
	return base, nil
}

// defaultHome returns open ground near the middle of the area's southern edge.
func (g *Ground) defaultHome(kind Kind) geo.Point {
	bounds := g.area.Bounds
	south := geo.Point{X: bounds.Centre().X, Y: bounds.Min.Y}
	home, leastM := south, math.Inf(1)
	for _, p := range geo.GridOver(bounds, bounds.SizeM()/101).Centres(g.Router(kind).Clear) {
		if awayM := p.DistanceTo(south); awayM < leastM {
			home, leastM = p, awayM
		}
	}
	return home
}
