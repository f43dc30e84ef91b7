package tour

import (
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"fieldfuse/core/geo"
	"fieldfuse/core/gp"
)

func plotOf(x0, y0, x1, y1 float64) *geo.Shape {
	return geo.NewShape(geo.Polygon{geo.BoundsOf(geo.Point{X: x0, Y: y0}, geo.Point{X: x1, Y: y1}).Ring()})
}

// meadow builds problems on a square kilometre.
type meadow struct{ *Problem }

// newMeadow has a lattice of sites, unless it is given stations.
func newMeadow(stations ...geo.Point) meadow {
	sites := stations
	if stations == nil {
		sites = geo.GridOver(geo.Bounds{Max: geo.Point{X: 1000, Y: 1000}}, 25).Centres(func(geo.Point) bool { return true })
	}
	return meadow{&Problem{Sites: NewSites(sites, stations != nil), Closed: make([]bool, len(sites))}}
}

func (m meadow) roads(zones ...*geo.Shape) *Roads {
	router := geo.NewRouter(geo.Region{Inside: []*geo.Shape{plotOf(0, 0, 1000, 1000)}, Outside: zones}, geo.Frame{}, 2)
	places := make([]*geo.Place, len(m.Sites.At))
	for site, at := range m.Sites.At {
		if place, ok := router.Place(at); ok {
			places[site] = &place
		}
	}
	return NewRoads(router, geo.Frame{}, places)
}

func (m meadow) add(roads *Roads, home geo.Point, speedMps, budgetS, everyM float64) {
	r := Robot{Start: home, Home: home, Roads: roads, PerMS: 1 / speedMps, PerLegS: 2, LeftS: budgetS, LeftM: math.Inf(1), LeftSamples: math.Inf(1), EveryM: everyM}
	if everyM == 0 {
		r.PerStopS = 20
	}
	start, _ := roads.Place(home)
	routes := roads.From(start)
	for _, place := range roads.places {
		way := NoWay
		if place != nil {
			trip, _ := routes.Trip(*place)
			way = WayOf(trip)
		}
		r.Out, r.Back = append(r.Out, way), append(r.Back, way)
	}
	m.Robots = append(m.Robots, r)
}

var meadowGate = geo.Point{X: 500, Y: 10}

func likeTeam(robots int, budgetS, everyM float64, stations ...geo.Point) meadow {
	m := newMeadow(stations...)
	roads := m.roads()
	for range robots {
		m.add(roads, meadowGate, 2, budgetS, everyM)
	}
	return m
}

// mow checks the tours by plain routing, and returns them with the share of its time that each takes.
func (m meadow) mow(t *testing.T) (tours [][]geo.Point, spent []float64) {
	t.Helper()
	tours = Lawnmower(m.Problem)
	for r, tour := range tours {
		robot, use := &m.Robots[r], Use{Stops: float64(len(tour))}
		from, _ := robot.Roads.Place(robot.Start)
		for _, at := range append(slices.Clone(tour), robot.Home) {
			to, isClear := robot.Roads.Place(at)
			if !isClear {
				t.Fatalf("robot %d may not be at %v", r, at)
			}
			trip, _ := robot.Roads.From(from).Trip(to)
			use, from = use.Along(WayOf(trip)), to
		}
		if spent = append(spent, robot.Seconds(use)/robot.LeftS); len(tour) > 0 && !robot.Fits(use) {
			t.Errorf("robot %d cannot afford %+v", r, use)
		}
	}
	return tours, spent
}

func (m meadow) widestGapM(places []geo.Point) (gapM float64) {
	index := geo.NewNeighbours(places)
	for _, site := range m.Sites.At {
		gapM = max(gapM, site.DistanceTo(places[index.Nearest(site)]))
	}
	return gapM
}

func TestLanesCoverASquareAndUseEveryBudget(t *testing.T) {
	m := likeTeam(3, 3000, 0)
	tours, spent := m.mow(t)
	stops, straight := slices.Concat(tours...), 0
	for i := 2; i < len(stops); i++ {
		if math.Abs(stops[i].Sub(stops[i-1]).Unit().Cross(stops[i-1].Sub(stops[i-2]).Unit())) < 1e-6 {
			straight++
		}
	}
	if gapM := m.widestGapM(stops); slices.Min(spent) < 0.97 || gapM > 100 || straight < len(stops)*2/3 {
		t.Errorf("spent %.2f, with a gap of %.0f m, and %d of %d stops in line", spent, gapM, straight, len(stops))
	}
}

func TestLanesAreSharedByAbility(t *testing.T) {
	m := newMeadow()
	roads := m.roads()
	m.add(roads, geo.Point{X: 990, Y: 500}, 1, 1500, 0)
	m.add(roads, geo.Point{X: 10, Y: 500}, 5, 3000, 0)
	tours, spent := m.mow(t)
	if len(tours[1]) < 3*len(tours[0]) || slices.Min(spent) < 0.9 || geo.BoundsOf(tours[0]...).Min.X < 500 {
		t.Errorf("%d and %d stops take %.2f; the slow robot's are %.0f", len(tours[0]), len(tours[1]), spent, tours[0])
	}
}

func TestAZoneIsMownByTheKindThatMayEnter(t *testing.T) {
	m, pond := newMeadow(), plotOf(300, 400, 700, 800)
	m.add(m.roads(), meadowGate, 5, 1200, 0)
	m.add(m.roads(pond), meadowGate, 2, 4000, 0)
	tours, _ := m.mow(t)
	if gapM := m.widestGapM(slices.Concat(tours...)); gapM > 140 || !slices.ContainsFunc(tours[0], pond.Contains) {
		t.Errorf("a gap of %.0f m", gapM)
	}
}

func TestSamplingOnTheMoveStopsOnlyToTurn(t *testing.T) {
	m := likeTeam(2, 3000, 10)
	tours, spent := m.mow(t)
	if gapM := m.widestGapM(gp.Places(m.SamplesOn(tours))); len(slices.Concat(tours...)) > 30 || gapM > 80 || slices.Min(spent) < 0.85 {
		t.Errorf("a gap of %.0f m, for %.2f of the budgets: %.0f", gapM, spent, tours)
	}
}

func TestOnlyUncoveredGroundIsMownWhateverWasRead(t *testing.T) {
	for _, everyM := range []float64{0, 10} {
		m := likeTeam(2, 1500, everyM)
		for _, at := range geo.GridOver(geo.Bounds{Max: geo.Point{X: 500, Y: 1000}}, 50).Centres(func(geo.Point) bool { return true }) {
			m.Known = append(m.Known, gp.Sample{At: at})
		}
		tours, _ := m.mow(t)
		if gapM := m.widestGapM(gp.Places(m.SamplesOn(tours))); geo.BoundsOf(slices.Concat(tours...)...).Min.X < 480 || gapM > 140 {
			t.Errorf("a gap of %.0f m: %.0f", gapM, tours)
		}
		for i := range m.Known {
			m.Known[i].Value = float64(i * i)
		}
		m.Hyper, m.Seed = gp.Hyper{LengthM: geo.Point{X: 5, Y: 900}, SignalSD: 7}, 9
		cores := runtime.GOMAXPROCS(1)
		again := Lawnmower(m.Problem)
		if runtime.GOMAXPROCS(cores); !reflect.DeepEqual(tours, again) {
			t.Error("the lanes depend on the values, the fit, the seed or the cores")
		}
	}
}

func TestLanesUnderWayAreKept(t *testing.T) {
	m := likeTeam(3, 1500, 0)
	tours, _ := m.mow(t)
	slices.Reverse(tours)
	for r := range tours {
		m.Robots[r].Tour = tours[r]
	}
	if again, _ := m.mow(t); !reflect.DeepEqual(tours, again) {
		t.Error("an equal plan replaced the present one")
	}
}

func TestEachOpenStationIsVisitedOnce(t *testing.T) {
	random, stations := rand.New(rand.NewPCG(1, 1)), make([]geo.Point, 60)
	for i := range stations {
		stations[i] = geo.Point{X: 10 + 980*random.Float64(), Y: 10 + 980*random.Float64()}
	}
	for budgetS, least := range map[float64]int{1200: 12, 9000: 59} {
		m := likeTeam(2, budgetS, 0, stations...)
		m.Closed[0] = true
		tours, _ := m.mow(t)
		left := slices.Clone(stations[1:])
		for _, stop := range slices.Concat(tours...) {
			i := slices.Index(left, stop)
			if i < 0 {
				t.Fatalf("%v is no open station", stop)
			}
			left = slices.Delete(left, i, i+1)
		}
		if 59-len(left) < least {
			t.Errorf("%v s leaves %d stations", budgetS, len(left))
		}
	}
}

func TestACountOfSamplesIsSpreadOverTheArea(t *testing.T) {
	for _, count := range []int{1, 4, 25} {
		m := likeTeam(1, math.Inf(1), 0)
		m.Robots[0].LeftSamples = float64(count)
		if tours, _ := m.mow(t); len(tours[0]) != count || m.widestGapM(tours[0]) > 900/math.Sqrt(float64(count)) {
			t.Errorf("%d samples at %.0f", count, tours[0])
		}
	}
}

func TestAnyTeamMowsWithinItsBudgetsAndZones(t *testing.T) {
	for seed := range uint64(12) {
		random, m := rand.New(rand.NewPCG(seed, 2)), newMeadow()
		var zones []*geo.Shape
		for range 3 {
			x, y := 900*random.Float64()-100, 50+800*random.Float64()
			zones = append(zones, plotOf(x, y, x+700*random.Float64(), y+200*random.Float64()))
		}
		kinds := []*Roads{m.roads(zones...), m.roads(zones[0])}
		m.add(kinds[0], meadowGate, 2, 900, 0)
		for range random.IntN(4) {
			m.add(kinds[random.IntN(2)], geo.Point{X: 10 + 980*random.Float64(), Y: 10}, 1+5*random.Float64(), 3000*math.Pow(random.Float64(), 2)-50, float64(random.IntN(2)*15))
			m.Robots[len(m.Robots)-1].LeftM = 6000 * random.Float64()
		}
		if tours, _ := m.mow(t); len(tours[0]) == 0 {
			t.Errorf("seed %d: an able robot stays at home", seed)
		}
	}
}

func BenchmarkLawnmower(b *testing.B) {
	for name, m := range map[string]meadow{"3": likeTeam(3, 3000, 0), "32": likeTeam(32, 3000, 0), "32-moving": likeTeam(32, 3000, 5)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Lawnmower(m.Problem)
			}
		})
	}
}
