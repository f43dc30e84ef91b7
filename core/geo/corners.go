package geo

import (
	"math"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/simplify"
)

// The visibility graph costs the square of its corners, so both are bounded.
const (
	maxWallPoints = 1500
	maxCorners    = 3000
)

// corner is a place where a shortest route may bend: just off a point where a wall turns away.
type corner struct {
	at Point
	// in and out are the directions of a route that follows the wall through this corner. Both are
	// zero where walls join, and a route may bend any way.
	in, out Point
}

// grazes reports whether a taut route could run from the corner to p. That rules out most pairs
// before the dearer test for walls. Points within slackM of qualifying do.
func (c corner) grazes(p Point, slackM float64) bool {
	offset := p.Sub(c.at)
	before, after := c.in.Cross(offset), c.out.Cross(offset)
	return min(before, after) <= slackM && max(before, after) >= -slackM
}

// simplifyWalls drops detail until the walls have few enough points, and returns how far they may
// now lie from the true ones.
func simplifyWalls(walls []Wall) (simple []Wall, toleranceM float64) {
	bounds, points := BoundsOf(), 0
	for _, wall := range walls {
		bounds = bounds.Extend(wall...)
		points += len(wall)
	}
	simple = walls
	// Past a 300th of the area's size, the lost ground matters more than any but a great saving of time.
	worthwhile := func(nextM float64) bool {
		return points > maxWallPoints && nextM < bounds.SizeM()/300 || points > 2*maxWallPoints+3*len(walls) && nextM < bounds.SizeM()/20
	}
	for next := bounds.SizeM() / 1e5; worthwhile(next); next *= 1.5 {
		simple, points, toleranceM = make([]Wall, len(walls)), 0, next
		for i, wall := range walls {
			simple[i] = simplifyWall(wall, toleranceM)
			points += len(simple[i])
		}
	}
	return simple, toleranceM
}

func simplifyWall(wall Wall, toleranceM float64) Wall {
	line := make(orb.LineString, len(wall))
	for i, p := range wall {
		line[i] = orb.Point{p.X, p.Y}
	}
	line = simplify.DouglasPeucker(toleranceM).LineString(line)
	simple := make(Wall, len(line))
	for i, p := range line {
		simple[i] = Point{p[0], p[1]}
	}
	return simple
}

// cornersOf returns the corners that let a route round the wall at a distance.
func cornersOf(wall Wall, offsetM float64) []corner {
	segments := wall.segments()
	direction := func(i int) Point { return segments[i].To.Sub(segments[i].From).Unit() }
	var corners []corner
	for i := 1; i < len(segments); i++ {
		corners = append(corners, cornersAtTurn(wall[i], direction(i-1), direction(i), offsetM)...)
	}
	last := len(segments) - 1
	if wall[0].DistanceTo(wall[last+1]) < 1e-6 && last > 0 {
		return append(corners, cornersAtTurn(wall[0], direction(last), direction(0), offsetM)...)
	}
	// Another wall goes on from each end, in a direction unknown here: box the end in.
	for _, end := range []corner{{at: wall[0], in: direction(0)}, {at: wall[last+1], in: direction(last)}} {
		for quarter := range 4 {
			angle := end.in.Angle() + math.Pi/4 + float64(quarter)*math.Pi/2
			corners = append(corners, corner{at: end.at.Add(Polar(offsetM*math.Sqrt2, angle))})
		}
	}
	return corners
}

// cornersAtTurn mitres a right turn, in two steps if it is sharper than a right angle.
func cornersAtTurn(at, in, out Point, offsetM float64) []corner {
	turn := math.Atan2(out.Cross(in), in.Dot(out))
	if turn < -math.Pi+1e-9 {
		turn = math.Pi // a wall that doubles back, as a simplified islet does
	}
	if turn <= 1e-9 {
		return nil
	}
	steps := math.Ceil(turn/(math.Pi/2) - 1e-9)
	step := turn / steps
	corners := make([]corner, int(steps))
	for i := range corners {
		heading := in.Angle() - float64(i)*step
		corners[i] = corner{
			at:  at.Add(Polar(offsetM/math.Cos(step/2), heading+math.Pi/2-step/2)),
			in:  Polar(1, heading),
			out: Polar(1, heading-step),
		}
	}
	return corners
}

// Thin returns at most limit items, evenly spaced through the slice.
func Thin[T any](items []T, limit int) []T {
	if len(items) <= limit {
		return items
	}
	kept := make([]T, limit)
	for i := range kept {
		kept[i] = items[i*len(items)/limit]
	}
	return kept
}
