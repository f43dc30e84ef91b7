package tour

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"fieldfuse/core/geo"
	"fieldfuse/core/gp"
)

// openField is a kilometre square with like robots at the middle of its southern edge.
func openField(robots int, seconds float64) *Problem {
	square, home := geo.Bounds{Max: geo.Point{X: 1000, Y: 1000}}, geo.Point{X: 500, Y: 10}
	router := geo.NewRouter(geo.Region{Inside: []*geo.Shape{geo.NewShape(geo.Polygon{square.Ring()})}}, geo.Frame{}, 0)
	at := geo.GridOver(square, 25).Centres(router.Clear)
	p := &Problem{
		Sites: NewSites(at, false), Worth: slices.Repeat([]float64{1}, len(at)), Closed: make([]bool, len(at)),
		Hyper: gp.Hyper{Kernel: gp.Matern32, LengthM: geo.Point{X: 150, Y: 150}, SignalSD: 1, NoiseSD: 0.05},
	}
	robot := Robot{Start: home, Home: home, PerMS: 0.5, PerStopS: 20, LeftS: seconds, LeftM: math.Inf(1), LeftSamples: math.Inf(1)}
	var places []*geo.Place
	for _, site := range at {
		place, _ := router.Place(site)
		places, robot.Out = append(places, &place), append(robot.Out, Way{float32(home.DistanceTo(site)), 1})
	}
	robot.Back, robot.Roads = robot.Out, NewRoads(router, geo.Frame{}, places)
	p.Robots = slices.Repeat([]Robot{robot}, robots)
	return p
}

func TestGainMatchesThePlainFallInVariance(t *testing.T) {
	p, random := openField(1, 0), rand.New(rand.NewPCG(1, 1))
	for range 90 {
		p.Known = append(p.Known, gp.Sample{At: geo.Point{X: 1000 * random.Float64(), Y: 1000 * random.Float64()}})
	}
	total := func(samples []gp.Sample) (sum float64) {
		for _, variance := range gp.New(p.Hyper, samples).Predict(p.Sites.At).Var {
			sum += variance
		}
		return sum
	}
	g, before := newGauge(p, p.Hyper.Correlation(), 105), total(p.Known)
	for range 20 {
		var near nearby
		site := int32(p.Sites.Nearest(geo.Point{X: 150 + 700*random.Float64(), Y: 150 + 700*random.Float64()}))
		g.around(&near, g.sites[site], noSite)
		got, want := g.gain(site, p.Hyper.Nugget(0), &near), before-total(append(slices.Clip(p.Known), gp.Sample{At: p.Sites.At[site]}))
		if math.Abs(got-want) > 0.25*want+0.1 {
			t.Errorf("at %v: got %v, want %v", p.Sites.At[site], got, want)
		}
	}
}

func secondsOf(r *Robot, tour []geo.Point) float64 {
	return r.Seconds(Use{LengthM: geo.Frame{}.TripAlong(r.Start, append(slices.Clip(tour), r.Home)).LengthM, Stops: float64(len(tour))})
}

func TestToursUseTheirBudgetsAndStayPut(t *testing.T) {
	p := openField(3, 1500)
	p.Robots[2].LeftS, p.Robots[2].PerMS = 600, 0.2
	tours := Improve(p)
	for r, tour := range tours {
		if seconds := secondsOf(&p.Robots[r], tour); seconds > p.Robots[r].LeftS+0.01 || seconds < 0.97*p.Robots[r].LeftS {
			t.Errorf("robot %d takes %v s", r, seconds)
		}
	}
	if !reflect.DeepEqual(tours, Improve(p)) {
		t.Error("one problem gave two plans")
	}
	mown := p.ExpectedSD(Lawnmower(p))
	for r := range tours {
		p.Robots[r].Tour = tours[r]
	}
	p.Seed++
	again := Improve(p)
	if sd := p.ExpectedSD(again); sd > mown || sd > 1.01*p.ExpectedSD(tours) {
		t.Errorf("a second plan expects %v, the first %v, and lanes %v", sd, p.ExpectedSD(tours), mown)
	}
	for r, tour := range again {
		for _, stop := range tour {
			if was := tours[r][geo.NewNeighbours(tours[r]).Nearest(stop)]; was.DistanceTo(stop) > 120 {
				t.Errorf("robot %d dithers: %v is far from its last plan", r, stop)
			}
		}
	}
}

func inWest(tour []geo.Point) float64 {
	return float64(len(slices.DeleteFunc(slices.Clone(tour), func(p geo.Point) bool { return p.X > 500 }))) / float64(len(tour))
}

func TestWorthAndLikingDrawTours(t *testing.T) {
	p := openField(2, 2500)
	p.Robots[1].Liking = slices.Clone(p.Worth)
	for site, at := range p.Sites.At {
		if at.X > 500 {
			p.Robots[1].Liking[site] = 0.3
		}
	}
	if tours := Improve(p); inWest(tours[1]) < 0.85 || inWest(tours[0]) > 0.3 {
		t.Errorf("the shares in the west are %v and %v", inWest(tours[0]), inWest(tours[1]))
	}
	p.Worth, p.Robots[1].Liking = p.Robots[1].Liking, nil
	if share := inWest(slices.Concat(Improve(p)...)); share < 0.57 {
		t.Errorf("the west is worth more, and has %v of the stops", share)
	}
}

func TestRoughnessFindsTheRoughHalf(t *testing.T) {
	p, random := openField(1, 0), rand.New(rand.NewPCG(2, 2))
	for _, at := range geo.Thin(p.Sites.At, 170) {
		p.Known = append(p.Known, gp.Sample{At: at, Value: random.NormFloat64() * map[bool]float64{true: 1, false: 0.1}[at.X < 500]})
	}
	if roughness := Roughness(gp.New(p.Hyper, p.Known), []geo.Point{{X: 200, Y: 500}, {X: 800, Y: 500}}, 80); roughness[0] < 10*roughness[1] {
		t.Error(roughness)
	}
}

func TestAChangedTourIsMeasuredAsIfFromScratch(t *testing.T) {
	s := newSearch(openField(2, 3000))
	for range 20 {
		s.anneal(500, coldHeat)
		for _, m := range s.members {
			if want := m.useBetween(m.tour, 0, len(m.tour)); math.Abs(m.use.LengthM-want.LengthM) > 1e-6 || m.use.Legs != want.Legs || m.use.Stops != want.Stops {
				t.Fatalf("got %+v, want %+v", m.use, want)
			}
		}
	}
}
