package profiles

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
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
	frame    geo.Frame
	area     Area
	outlines []*geo.Shape
	zones    []*geo.Shape
	walls    func() []geo.Wall
	routers  map[Kind]func() *geo.Router
	// bases maps a baseKey to a function that returns its *geo.Base, or nil.
	bases sync.Map
	// firm is the ground without its shallows, or nil if it has none.
	firm     *Ground
	shallows []Zone
}

type baseKey struct {
	kind   Kind
	home   geo.Point
	rangeM float64
}

// NewGround indexes an area.
func NewGround(frame geo.Frame, area Area) *Ground {
	g := &Ground{frame: frame, area: area, routers: map[Kind]func() *geo.Router{}}
	for _, outline := range area.Outlines {
		g.outlines = append(g.outlines, geo.NewShape(outline...))
	}
	for _, zone := range area.Zones {
		g.zones = append(g.zones, geo.NewShape(zone.Polygons...))
	}
	g.walls = sync.OnceValue(g.Region().Walls)
	for i, kind := range Kinds {
		g.routers[kind] = g.lazyRouter(g.RegionFor(kind))
		for _, earlier := range Kinds[:i] {
			if slices.Equal(g.RegionFor(earlier).Outside, g.RegionFor(kind).Outside) {
				g.routers[kind] = g.routers[earlier]
			}
		}
	}
	return g
}

func (g *Ground) lazyRouter(region geo.Region) func() *geo.Router {
	return sync.OnceValue(func() *geo.Router { return geo.NewRouter(region, g.frame, g.area.MarginM) })
}

// With returns the ground with one more zone.
func (g *Ground) With(zone Zone) *Ground {
	closed := g.with(zone)
	if g.firm != nil {
		closed.firm, closed.shallows = g.firm.with(zone), g.shallows
	}
	return closed
}

// WithShallows returns the ground with a zone that a boat may go back through if it has no other way home.
func (g *Ground) WithShallows(patch Zone) *Ground {
	closed := g.with(patch)
	closed.firm, closed.shallows = g.Firm(), append(slices.Clip(g.shallows), patch)
	return closed
}

// Firm returns the ground with only the zones that nothing may cross.
func (g *Ground) Firm() *Ground { return cmp.Or(g.firm, g) }

// Shallows returns the other zones.
func (g *Ground) Shallows() []Zone { return g.shallows }

func (g *Ground) with(zone Zone) *Ground {
	closed := &Ground{frame: g.frame, area: g.area, outlines: g.outlines, walls: g.walls, routers: maps.Clone(g.routers)}
	closed.area.Zones = append(slices.Clip(g.area.Zones), zone)
	closed.zones = append(slices.Clip(g.zones), geo.NewShape(zone.Polygons...))
	for _, kind := range zone.Blocks {
		closed.routers[kind] = closed.lazyRouter(closed.RegionFor(kind))
	}
	return closed
}

// Zones returns the zones.
func (g *Ground) Zones() []Zone { return g.area.Zones }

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

// InZones reports whether p is in a zone with one of some names.
func (g *Ground) InZones(names []string, p geo.Point) bool {
	for i, zone := range g.area.Zones {
		if slices.Contains(names, zone.Name) && g.zones[i].Contains(p) {
			return true
		}
	}
	return false
}

// Router returns the routes open to a kind of robot.
func (g *Ground) Router(kind Kind) *geo.Router { return g.routers[kind]() }

// CheckPlace says why a kind of robot cannot start from a place.
func (g *Ground) CheckPlace(kind Kind, p geo.Point) error {
	for i, zone := range g.area.Zones {
		if slices.Contains(zone.Blocks, kind) && g.zones[i].Contains(p) {
			return fmt.Errorf("is inside zone %q, which blocks a %s; move it out of the zone", zone.Name, kind)
		}
	}
	if len(g.area.Stations) > 0 || g.Contains(p) {
		return nil
	}
	awayM, user := geo.DistanceToWalls(g.walls(), p), g.frame.ToUser(p)
	switch swapped := g.frame.FromUser(geo.Point{X: user.Y, Y: user.X}); {
	case awayM <= maxAshoreM:
		return nil
	case g.frame.Degrees && g.area.Bounds.Pad(g.area.Bounds.SizeM()).Contains(swapped):
		return fmt.Errorf("is %.0f m from the area, but near it with longitude and latitude swapped; write points longitude first", awayM)
	case g.frame.Origin == nominalOrigin && awayM > 100_000:
		return fmt.Errorf("is %.0f m from the area, which is in metres and placed nowhere on Earth; give area.origin", awayM)
	}
	return fmt.Errorf("is %.0f m from the area; move it to within %d m, and check that points are [x, y], longitude first", awayM, maxAshoreM)
}

// Base returns the routes to and from a robot's home, within its radio's range, or says why there are none.
func (g *Ground) Base(robot Robot) (*geo.Base, error) {
	key := baseKey{robot.Kind, robot.Home, robot.RangeM}
	prepare, known := g.bases.Load(key)
	if !known {
		if err := g.CheckPlace(robot.Kind, robot.Home); err != nil {
			return nil, err
		}
		prepare, _ = g.bases.LoadOrStore(key, sync.OnceValue(func() *geo.Base { return g.newBase(key) }))
	}
	switch base := prepare.(func() *geo.Base)(); {
	case base != nil:
		return base, nil
	case g.area.MarginM == 0:
		return nil, errors.New("has no straight way to open ground, within its range, that keeps out of the zones; move it")
	}
	return nil, fmt.Errorf("has no straight way to ground that is %g m from every edge and zone; move it, or lower area.margin_m", g.area.MarginM)
}

func (g *Ground) newBase(key baseKey) *geo.Base {
	router := g.routers[key.kind]
	if key.rangeM > 0 {
		region := g.RegionFor(key.kind)
		region.Inside = append(slices.Clip(region.Inside), geo.NewShape(geo.Polygon{g.frame.Ring(key.home, key.rangeM, 32)}))
		router = g.lazyRouter(region)
	}
	base, _ := router().Base(key.home)
	return base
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
