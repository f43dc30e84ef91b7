package geo

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// scatter has repeats and ties, as logs do.
func scatter(random *rand.Rand, count int) []Point {
	points := make([]Point, count)
	for i := range points {
		points[i] = Point{math.Round(30 * random.NormFloat64()), math.Round(10 * random.Float64())}
	}
	return points
}

func TestNeighboursMatchAScan(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, count := range []int{1, 2, 12, 13, 24, 25, 48, 49, 97, 1000, 9000} {
		points := scatter(random, count)
		tree, odd := NewNeighbours(points), func(index int) bool { return index%2 == 1 }
		for range 20 {
			p, k := Point{50 * random.NormFloat64(), 20 * random.NormFloat64()}, 1+random.IntN(30)
			var want, got []float64
			within := 0
			for i, q := range points {
				if q.DistanceTo(p) < 15 {
					within++
				}
				if !odd(i) {
					want = append(want, q.DistanceTo(p))
				}
			}
			for _, found := range tree.NearExcept(nil, p, k, odd) {
				got = append(got, points[found.Index].DistanceTo(p))
			}
			tree.Within(p, 15*15, func(Neighbour) { within-- })
			if slices.Sort(want); !slices.Equal(got, want[:min(k, len(want))]) || within != 0 {
				t.Fatalf("%d points, %d nearest to %v: got %v; %d missed within 15", count, k, p, got, within)
			}
		}
	}
}

func TestClustersAreCompactAndApart(t *testing.T) {
	points := GridOver(Bounds{Max: Point{64, 64}}, 1).Centres(func(Point) bool { return true })
	clusters, seen, centres := Clusters(points, 64, 9), map[int]bool{}, BoundsOf()
	for _, cluster := range clusters {
		bounds := BoundsOf()
		for _, i := range cluster {
			seen[i], bounds = true, bounds.Extend(points[i])
		}
		if centres = centres.Extend(bounds.Centre()); bounds.SizeM() > 16 {
			t.Errorf("a cluster spans %v", bounds)
		}
	}
	if len(clusters) != 9 || len(seen) != 9*64 || min(centres.Span().X, centres.Span().Y) < 32 {
		t.Errorf("%d clusters hold %d points, within %v", len(clusters), len(seen), centres)
	}
}
