// Package model turns a team's samples into experts, fused maps and a recommendation. Every
// command that makes a map goes through it.
package model

import (
	"slices"
	"sync"

	"fieldfuse/core/fusion"
	"fieldfuse/core/geo"
	"fieldfuse/core/gp"
)

// Sample is a reading that counts towards the map.
type Sample struct {
	gp.Sample
	TS    float64
	Robot int
}

// Data is all that a map is made from.
type Data struct {
	Robots   int
	Samples  []Sample
	Kernel   gp.Kernel
	NoPriors bool
	// SizeM is the size of the area.
	SizeM float64
}

// ByRobot returns each robot's samples, in order.
func (d Data) ByRobot() [][]gp.Sample {
	byRobot := make([][]gp.Sample, d.Robots)
	for _, s := range d.Samples {
		byRobot[s.Robot] = append(byRobot[s.Robot], s.Sample)
	}
	return byRobot
}

// InOrder returns all the samples in the order that they were taken.
func (d Data) InOrder() []gp.Sample {
	samples := make([]gp.Sample, len(d.Samples))
	for i, s := range d.Samples {
		samples[i] = s.Sample
	}
	return samples
}

// Team holds the Gaussian processes for some data: one for each robot and one for all.
type Team struct {
	// Experts holds nil for a robot with no samples.
	Experts []gp.Model
	pooled  func() gp.Model
}

// NewTeam conditions the processes on data, of which there must be some. The fit may be one to
// fewer samples.
func NewTeam(data Data, fit Fit) *Team {
	byRobot := data.ByRobot()
	team := &Team{
		Experts: make([]gp.Model, data.Robots),
		pooled:  sync.OnceValue(func() gp.Model { return gp.New(fit.Pooled, slices.Concat(byRobot...)) }),
	}
	for robot, samples := range byRobot {
		if len(samples) > 0 {
			team.Experts[robot] = gp.New(fit.Experts[robot], samples)
		}
	}
	return team
}

// CrossValidate scores the fusion methods and recommends one.
func (t *Team) CrossValidate() fusion.Verdict {
	experts := slices.DeleteFunc(slices.Clone(t.Experts), func(expert gp.Model) bool { return expert == nil })
	return fusion.CrossValidate(experts, t.pooled())
}

// Atlas holds a team's maps at some points. Each is worked out when first asked for.
type Atlas struct {
	team   *Team
	points []geo.Point
	// opinions holds those of the experts that exist, and ranks says which is each robot's.
	opinions []fusion.Opinion
	ranks    []int
	fused    map[fusion.Method]fusion.Map
}

// At returns the team's maps at some points.
func (t *Team) At(points []geo.Point) *Atlas {
	return &Atlas{team: t, points: points, fused: map[fusion.Method]fusion.Map{}}
}

func (a *Atlas) consult() []fusion.Opinion {
	if a.ranks == nil {
		for _, expert := range a.team.Experts {
			a.ranks = append(a.ranks, len(a.opinions))
			if expert != nil {
				a.opinions = append(a.opinions, fusion.OpinionOf(expert, a.points))
			}
		}
	}
	return a.opinions
}

// Fused returns the map by a method.
func (a *Atlas) Fused(method fusion.Method) fusion.Map {
	if _, known := a.fused[method]; !known && method == fusion.Pooled {
		a.fused[method] = fusion.MapOf(a.team.pooled(), a.points)
	} else if !known {
		a.fused[method] = fusion.Fuse(method, a.consult())
	}
	return a.fused[method]
}

// Own returns one robot's map. It fails for a robot with no samples.
func (a *Atlas) Own(robot int) (fusion.Map, bool) {
	if a.team.Experts[robot] == nil {
		return fusion.Map{}, false
	}
	opinions := a.consult()
	return opinions[a.ranks[robot]].Map, true
}

// Weights returns each robot's share in FuDGE at each point.
func (a *Atlas) Weights() [][]float64 {
	shares := fusion.Weights(a.consult())
	weights := make([][]float64, len(a.team.Experts))
	for robot, expert := range a.team.Experts {
		if weights[robot] = make([]float64, len(a.points)); expert != nil {
			weights[robot] = shares[a.ranks[robot]]
		}
	}
	return weights
}
