package trial

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"fieldfuse/core/geo"
	"fieldfuse/profiles"
)

// Chance says what is drawn afresh for each seed. Every variant gets the same draw.
type Chance struct {
	Homes bool
	// Obstacles are circles that boats and rovers must go round.
	Obstacles       int
	ObstacleRadiusM float64
}

const maxObstacles = 100

func (c Chance) apply(profile *profiles.Profile, seed uint64) (*profiles.Profile, error) {
	const chanceStream = 1 << 62 // apart from the simulator's and the planners'
	if c.Obstacles < 0 || c.Obstacles > maxObstacles || c.Obstacles > 0 && !(c.ObstacleRadiusM > 0 && c.ObstacleRadiusM < profile.Area.Bounds.SizeM()) {
		return nil, profiles.Refuse("--obstacles", "takes up to %d, with an --obstacle-radius-m above 0 and less than the area's size", maxObstacles)
	}
	drawn, random := *profile, rand.New(rand.NewPCG(seed, chanceStream))
	drawn.Robots = slices.Clone(profile.Robots)
	for i := range c.Obstacles {
		centre, ok := somewhere(profile, random, func(p geo.Point) bool {
			return c.Homes || !slices.ContainsFunc(drawn.Robots, func(r profiles.Robot) bool { return r.Home.DistanceTo(p) < 1.2*c.ObstacleRadiusM+profile.Area.MarginM })
		})
		if !ok {
			return nil, profiles.Refuse("--obstacle-radius-m", "leaves no room beside the homes; make it smaller")
		}
		drawn.Ground = drawn.Ground.With(profiles.Zone{
			Name: fmt.Sprint("obstacle ", i+1), Polygons: []geo.Polygon{profile.Circle(centre, c.ObstacleRadiusM)}, Blocks: []profiles.Kind{profiles.Boat, profiles.Rover},
		})
	}
	drawn.Area.Zones = drawn.Ground.Zones()
	for i := range drawn.Robots {
		if robot := &drawn.Robots[i]; c.Homes {
			var ok bool
			if robot.Home, ok = somewhere(profile, random, drawn.Ground.Router(robot.Kind).Clear); !ok {
				return nil, profiles.Refuse("--random-homes", "finds no open ground for robot %q; use fewer or smaller obstacles", robot.Name)
			}
		}
	}
	return &drawn, nil
}

// somewhere draws a station, or a point of the area, that suits.
func somewhere(profile *profiles.Profile, random *rand.Rand, suits func(geo.Point) bool) (geo.Point, bool) {
	const maxDraws = 10_000
	bounds, stations := profile.Area.Bounds, profile.Area.Stations
	for range maxDraws {
		p := bounds.Min.Add(geo.Point{X: random.Float64() * bounds.Span().X, Y: random.Float64() * bounds.Span().Y})
		if len(stations) > 0 {
			p = stations[random.IntN(len(stations))]
		}
		if profile.Ground.Contains(p) && suits(p) {
			return p, true
		}
	}
	return geo.Point{}, false
}
