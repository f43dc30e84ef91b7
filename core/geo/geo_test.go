package geo

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"
)

func box(west, south, east, north float64) Polygon {
	return Polygon{Bounds{Point{west, south}, Point{east, north}}.Ring()}
}

func regionOf(inside []Polygon, zones ...Polygon) Region {
	region := Region{Inside: []*Shape{NewShape(inside...)}}
	for _, zone := range zones {
		region.Outside = append(region.Outside, NewShape(zone))
	}
	return region
}

// blob is a jagged ring that does not cross itself.
func blob(random *rand.Rand, centre Point, radiusM, jag float64, corners int) Ring {
	ring := make(Ring, corners)
	for i := range ring {
		ring[i] = centre.Add(Polar(radiusM*(1-jag*random.Float64()), 2*math.Pi*float64(i)/float64(corners)))
	}
	return ring
}

func anywhere(random *rand.Rand) Point {
	return Point{200*random.Float64() - 100, 200*random.Float64() - 100}
}

func route(t *testing.T, region Region, marginM float64, from, to Point) ([]Point, bool) {
	t.Helper()
	base, ok := NewRouter(region, Frame{}, marginM).Base(from)
	if !ok {
		t.Fatalf("%v has no way in", from)
	}
	routes, _ := base.RoutesFrom(from)
	place, _ := base.Place(to)
	return routes.Route(place)
}

func TestHaversine(t *testing.T) {
	places := []Point{{-87.63, 41.88}, {-90.2, 38.63}}
	frame := FrameAround(places)
	chicago, stLouis := frame.FromUser(places[0]), frame.FromUser(places[1])
	lengthM := frame.TravelM(chicago, stLouis)
	if math.Abs(lengthM-422_050) > 500 {
		t.Errorf("Chicago to St Louis is %.0f m", lengthM)
	}
	if third := frame.Advance(chicago, stLouis, lengthM/3); math.Abs(frame.TravelM(third, stLouis)-2*lengthM/3) > 0.01 || (Segment{chicago, stLouis}).DistanceTo(third) > 0.01 {
		t.Error("Advance leaves the line, or goes the wrong distance")
	}
	for _, side := range frame.Circle(chicago, 500_000, 32)[0].edges() {
		if awayM := frame.TravelM(chicago, side.From.Towards(side.To, 0.5)); awayM < 500_000 || awayM > 505_000 {
			t.Errorf("a side of a circle of 500 km is %.0f m from its centre", awayM)
		}
	}
	fiji := FrameAround([]Point{{179.9, -17}, {-179.9, -17}})
	if across := fiji.FromUser(Point{-179.9, -17}); math.Abs(across.X-10_633) > 5 || fiji.ToUser(across).DistanceTo(Point{-179.9, -17}) > 1e-9 {
		t.Errorf("across the antimeridian: %v", across)
	}
}

func TestRasterInterpolatesRoundMissingCells(t *testing.T) {
	raster := Raster{Grid: Grid{Cell: Point{10, 10}, Cols: 3, Rows: 2}, Values: []float64{0, 10, 20, 100, 110, -1}, NoData: new(-1.0)}
	for at, want := range map[Point]float64{{5, 5}: 0, {10, 10}: 55, {-50, 15}: 100, {19, 15}: 110} {
		if got, ok := raster.At(at); !ok || math.Abs(got-want) > 1e-9 {
			t.Errorf("at %v: %v, want %v", at, got, want)
		}
	}
	if _, ok := raster.At(Point{25, 15}); ok {
		t.Error("a cell with no data has a value")
	}
}

func TestShapeAgreesWithOrb(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	polygon := Polygon{blob(random, Point{}, 100, 0.6, 300), blob(random, Point{}, 30, 0.6, 40)}
	var plain orb.Polygon
	for _, ring := range polygon {
		var closed orb.Ring
		for _, p := range append(ring, ring[0]) {
			closed = append(closed, orb.Point{p.X, p.Y})
		}
		plain = append(plain, closed)
	}
	shape := NewShape(polygon)
	for range 5000 {
		if p := anywhere(random); shape.Contains(p) != planar.PolygonContains(plain, orb.Point{p.X, p.Y}) {
			t.Fatalf("they differ at %v", p)
		}
	}
}

func TestNeighboursAgreeWithALinearScan(t *testing.T) {
	random, points := rand.New(rand.NewPCG(2, 2)), make([]Point, 500)
	for i := range points {
		points[i] = anywhere(random)
	}
	neighbours := NewNeighbours(points)
	for range 100 {
		p, order := anywhere(random), random.Perm(len(points))
		slices.SortFunc(order, func(a, b int) int { return int(math.Copysign(1, p.DistanceTo(points[a])-p.DistanceTo(points[b]))) })
		if !slices.Equal(neighbours.NearestK(p, 9), order[:9]) || neighbours.Nearest(p) != order[0] {
			t.Fatalf("they differ at %v", p)
		}
	}
}

func TestShortestRoutes(t *testing.T) {
	field := []Polygon{box(0, 0, 100, 100)}
	for name, c := range map[string]struct {
		region   Region
		from, to Point
		wantM    float64
	}{
		"round a zone":                   {regionOf(field, box(40, 20, 60, 90)), Point{10, 60}, Point{90, 60}, 20 + 2*math.Hypot(30, 30)},
		"a zone over the edge":           {regionOf(field, box(40, 20, 60, 120)), Point{10, 60}, Point{90, 60}, 20 + 2*50},
		"across parts that adjoin":       {regionOf([]Polygon{box(0, 0, 50, 100), box(50, 20, 100, 80)}), Point{10, 50}, Point{90, 50}, 80},
		"round the join of two parts":    {regionOf([]Polygon{box(0, 0, 20, 100), box(0, 0, 100, 20)}), Point{10, 90}, Point{90, 10}, 2 * math.Hypot(10, 70)},
		"from a home ashore":             {regionOf(field), Point{-30, 50}, Point{50, 50}, 80},
		"from the very corner":           {regionOf(field), Point{}, Point{30, 40}, 50},
		"between parts that do not join": {regionOf([]Polygon{box(0, 0, 49, 100), box(50, 0, 100, 100)}), Point{10, 50}, Point{90, 50}, 0},
	} {
		waypoints, ok := route(t, c.region, 0, c.from, c.to)
		if gotM := (Frame{}).TripAlong(c.from, waypoints).LengthM; ok != (c.wantM > 0) || math.Abs(gotM-c.wantM) > 0.4 {
			t.Errorf("%s: %.2f m by %v, want %.2f", name, gotM, waypoints, c.wantM)
		}
	}
}

// The plain way tries every pair of corners, with no index and no filter.
func plainDistanceM(r *Router, from, to Point) float64 {
	points := []Point{from, to}
	for _, c := range r.corners {
		points = append(points, c.at)
	}
	metres, settled := slices.Repeat([]float64{math.Inf(1)}, len(points)), make([]bool, len(points))
	for next := 0; next >= 0; {
		metres[0], settled[next] = 0, true
		current := next
		next = -1
		for i, p := range points {
			leg := Segment{points[current], p}
			if !settled[i] && !slices.ContainsFunc(r.walls.segments, func(wall Segment) bool { return leg.within(wall, r.clearanceM) }) {
				metres[i] = min(metres[i], metres[current]+leg.From.DistanceTo(p))
			}
			if !settled[i] && (next < 0 || metres[i] < metres[next]) {
				next = i
			}
		}
	}
	return metres[1]
}

func TestRandomRoutesAreClearAndShortest(t *testing.T) {
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 3))
		corners, jag, marginM := 5+random.IntN(30), 0.7, 3*random.Float64()*float64(seed%2)
		if seed%30 == 0 {
			corners, jag = 6000, 0.004 // enough to be simplified
		}
		region := regionOf([]Polygon{{blob(random, Point{}, 100, jag, corners), blob(random, Point{}, 20, 0.7, 7)}},
			Frame{}.Circle(anywhere(random), 20, 32), Polygon{blob(random, anywhere(random), 30, 0.7, 6)})
		router := NewRouter(region, Frame{}, marginM)
		open := func() Point {
			for {
				if p := anywhere(random); router.Clear(p) {
					return p
				}
			}
		}
		start, goal := open(), open()
		waypoints, ok := route(t, region, marginM, start, goal)
		if corners < 100 {
			gotM, wantM := (Frame{}).TripAlong(start, waypoints).LengthM, plainDistanceM(router, start, goal)
			if ok == math.IsInf(wantM, 1) || gotM > 1.01*wantM {
				t.Errorf("seed %d: %.2f m, but the plain search gives %.2f m", seed, gotM, wantM)
			}
		}
		walls := segmentsOf(region.Walls())
		for _, to := range waypoints {
			for share := 0.0; share <= 1; share += 0.02 {
				p := start.Towards(to, share)
				if !region.Contains(p) || slices.ContainsFunc(walls, func(wall Segment) bool { return wall.DistanceTo(p) < marginM-1e-9 }) {
					t.Fatalf("seed %d: the route passes %v", seed, p)
				}
			}
			start = to
		}
	}
}
