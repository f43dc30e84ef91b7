package partition

import (
	"math"
	"testing"

	"fieldfuse/core/geo"
)

var alike = Primitives{Speed: 1, Battery: 1, Traverse: 1}

// shares counts each member's places on a 100 m square, on which blocked says who cannot go where.
func shares(p Partition, blocked func(member int, place geo.Point) bool) []int {
	counts := make([]int, len(p.Members))
	for _, place := range geo.GridOver(geo.Bounds{Max: geo.Point{X: 100, Y: 100}}, 2).Centres(func(geo.Point) bool { return true }) {
		counts[p.Owner(place, func(member int) (float64, bool) {
			return p.Members[member].At.DistanceTo(place), blocked == nil || !blocked(member, place)
		})]++
	}
	return counts
}

func TestCostFollowsTheEquations(t *testing.T) {
	p := Partition{Weights: PaperWeights, SizeM: 100}
	want := math.Tanh(0.4) + 2*math.Tanh(0.2) + 1.5*(math.Tanh(-0.3)+1) + 1e6*0.5
	if got := p.Cost(Primitives{Speed: 0.5, Battery: -0.75, Traverse: 0.5}, geo.Point{}, 40, false); math.Abs(got-want) > 1e-9 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAbilityWinsGround(t *testing.T) {
	p := Partition{Weights: PaperWeights, SizeM: 100, Members: []Member{{alike, geo.Point{X: 25, Y: 50}}, {alike, geo.Point{X: 75, Y: 50}}}}
	if got := shares(p, nil); got[0] != got[1] {
		t.Errorf("like robots share %v", got)
	}
	p.Members[1].Primitives.Speed = 0.2
	if got := shares(p, nil); got[1] < 3*got[0]/2 {
		t.Errorf("the faster robot gets only %v", got)
	}
	if got := shares(p, func(member int, _ geo.Point) bool { return member == 1 }); got[1] != 0 {
		t.Errorf("a robot owns ground that it cannot reach: %v", got)
	}
}

func TestLikeRobotsAtOneHomeEachGetAWedge(t *testing.T) {
	member := Member{alike, geo.Point{X: 50}}
	for _, share := range shares(Partition{Weights: PaperWeights, SizeM: 100, Members: []Member{member, member, member}}, nil) {
		if share < 500 {
			t.Errorf("one robot gets only %d of 2500 places", share)
		}
	}
}

func TestNamedCostsFollowTheEquations(t *testing.T) {
	p := Partition{
		SizeM:   100,
		Weights: Weights{Named: []Dimension{{Type: ByDistance, Weight: 2}, {Type: ByZone, Weight: 3}, {Type: BySensor, Weight: 5}}},
		Terrain: Terrain{InZones: func(_ []string, at geo.Point) bool { return at.X > 0 }, Predict: func(at geo.Point) float64 { return at.Y }},
	}
	robot := Primitives{Named: []Primitive{{Value: -0.5}, {Value: 0.1}, {Value: 0.2}}, WorkingRange: &Interval{-1, 1}}
	gait := 2 * (math.Tanh(-0.2) + 1)
	for place, want := range map[geo.Point]float64{{}: gait, {X: 1}: gait + 0.3, {Y: -2}: gait + 1, {X: 1, Y: 2}: gait + 1.3} {
		if got := p.Cost(robot, place, 40, true); math.Abs(got-want) > 1e-12 {
			t.Errorf("at %v: got %v, want %v", place, got, want)
		}
	}
}
