// Package model turns a team's samples into experts, fused maps and a recommendation. Every
// command that makes a map goes through it.
package model

import (
	"slices"
	"sync"

	"fieldfuse/core/fusion"
	"fieldfuse/core/geo"
	"fieldfuse/core/gp"
	"fieldfuse/core/parallel"
	"fieldfuse/core/screen"
	"fieldfuse/profiles"
)

// Sample is a reading that counts towards the map.
type Sample = screen.Reading

// EarlierName is what the expert on earlier samples is called.
const EarlierName = "earlier"

// Data is all that a map is made from.
type Data struct {
	Robots  int
	Samples []Sample
	// Earlier holds samples from before the mission. They have an expert of their own, after the robots'.
	Earlier  []gp.Sample
	Kernel   gp.Kernel
	NoPriors bool
	Expect   gp.Expectation
	// Components, if above 0, asks for a mixture of that many GPs.
	Components int
	// SizeM is the size of the area.
	SizeM float64
	// Targets, if set, returns some of the places to be mapped. Cross-validation imitates their gaps.
	Targets func() []geo.Point
	// Raw turns screening off: every sample counts, as it was read.
	Raw bool
}

// Under returns the data with a profile's way of modelling.
func (d Data) Under(profile *profiles.Profile) Data {
	d.Kernel, d.NoPriors, d.Components, d.SizeM = profile.Kernel, profile.NoPriors, profile.Components, profile.Area.Bounds.SizeM()
	d.Expect, d.Targets = profile.Expect, profile.Ground.Scatter
	return d
}

// Methods lists the maps that are made from the data.
func (d Data) Methods() []fusion.Method {
	if d.Components > 0 {
		return append(slices.Clip(fusion.Methods), fusion.Mixture)
	}
	return fusion.Methods
}

// Live returns the method that stands for all the samples while they are being taken.
func (d Data) Live() fusion.Method {
	if d.Components > 0 {
		return fusion.Mixture
	}
	return fusion.Pooled
}

// Empty reports whether there is nothing to map.
func (d Data) Empty() bool { return len(d.Samples)+len(d.Earlier) == 0 }

func (d Data) experts() int { return d.Robots + min(len(d.Earlier), 1) }

// ByRobot returns each robot's samples, in order, and then the earlier ones if there are any.
func (d Data) ByRobot() [][]gp.Sample {
	byRobot := make([][]gp.Sample, d.Robots)
	for _, s := range d.Samples {
		byRobot[s.Robot] = append(byRobot[s.Robot], s.Sample)
	}
	if len(d.Earlier) > 0 {
		return append(byRobot, d.Earlier)
	}
	return byRobot
}

// InOrder returns the earlier samples, and then the rest in the order that they came.
func (d Data) InOrder() []gp.Sample {
	samples := append(make([]gp.Sample, 0, len(d.Earlier)+len(d.Samples)), d.Earlier...)
	for _, s := range d.Samples {
		samples = append(samples, s.Sample)
	}
	return samples
}

// Without returns the data less the samples of some experts.
func (d Data) Without(experts []int) Data {
	if len(experts) > 0 {
		d.Samples = slices.DeleteFunc(slices.Clone(d.Samples), func(s Sample) bool { return slices.Contains(experts, s.Robot) })
	}
	if slices.Contains(experts, d.Robots) {
		d.Earlier = nil
	}
	return d
}

// Team holds the Gaussian processes for some data: one for each robot and one for all.
type Team struct {
	// Experts holds nil for a robot with no samples, or one that is left out.
	Experts []gp.Model
	targets func() []geo.Point
	pooled  func() gp.Model
	// mixture returns nil if none was fitted.
	mixture func() *fusion.GPMixture
}

// NewTeam conditions the processes on data, of which there must be some. The fit may be one to
// fewer samples.
func NewTeam(data Data, fit Fit) *Team { return (*Team)(nil).Renewed(data, fit) }

// Renewed is NewTeam, but keeps those of this team's experts that would come out the same. The
// receiver may be nil.
func (t *Team) Renewed(data Data, fit Fit) *Team {
	byRobot := data.Screened(fit).ByRobot()
	team := &Team{
		Experts: make([]gp.Model, data.experts()), targets: data.Targets,
		pooled: sync.OnceValue(func() gp.Model { return gp.New(fit.Pooled, slices.Concat(byRobot...)) }),
		mixture: sync.OnceValue(func() *fusion.GPMixture {
			if fit.Mixture == nil {
				return nil
			}
			return fusion.NewMixture(*fit.Mixture, slices.Concat(byRobot...))
		}),
	}
	parallel.Chunks(len(byRobot), 1, func(robot, _ int) {
		if len(byRobot[robot]) == 0 {
			return
		}
		hyper, samples := fit.Experts[robot], undoubted(byRobot[robot])
		if former := t.expert(robot); former != nil && former.Hyper() == hyper && slices.Equal(former.Samples(), samples) {
			team.Experts[robot] = former
		} else {
			team.Experts[robot] = gp.New(hyper, samples)
		}
	})
	return team
}

// expert is nil for one that the team lacks.
func (t *Team) expert(robot int) gp.Model {
	if t == nil || robot >= len(t.Experts) {
		return nil
	}
	return t.Experts[robot]
}

// CrossValidate scores the fusion methods and recommends one.
func (t *Team) CrossValidate() fusion.Verdict {
	experts := slices.DeleteFunc(slices.Clone(t.Experts), func(expert gp.Model) bool { return expert == nil })
	var targets []geo.Point
	if t.targets != nil {
		targets = t.targets()
	}
	return fusion.CrossValidate(experts, t.pooled(), t.mixture(), targets)
}

// Atlas holds a team's maps at some points. Each is worked out when first asked for.
type Atlas struct {
	team   *Team
	points []geo.Point
	// opinions holds those of the experts that exist, and ranks says which is each robot's.
	opinions []fusion.Opinion
	ranks    []int
	fused    map[fusion.Method]fusion.Map
	// given holds the opinions that are known already, by expert.
	given map[gp.Model]fusion.Opinion
}

// At returns the team's maps at some points.
func (t *Team) At(points []geo.Point) *Atlas {
	return &Atlas{team: t, points: points, fused: map[fusion.Method]fusion.Map{}, given: map[gp.Model]fusion.Opinion{}}
}

// For returns another team's maps at the same points. The experts that the teams share are not asked again.
func (a *Atlas) For(team *Team) *Atlas {
	next := team.At(a.points)
	for _, expert := range team.Experts {
		if opinion, known := a.given[expert]; known {
			next.given[expert] = opinion
		}
	}
	return next
}

func (a *Atlas) consult() []fusion.Opinion {
	if a.ranks == nil {
		for _, expert := range a.team.Experts {
			a.ranks = append(a.ranks, len(a.opinions))
			if expert == nil {
				continue
			}
			if _, known := a.given[expert]; !known {
				a.given[expert] = fusion.OpinionOf(expert, a.points)
			}
			a.opinions = append(a.opinions, a.given[expert])
		}
	}
	return a.opinions
}

// Fused returns the map by a method. While the samples are too few for a mixture, the pooled map
// stands in for it.
func (a *Atlas) Fused(method fusion.Method) fusion.Map {
	switch _, known := a.fused[method]; {
	case known:
	case method == fusion.Mixture && a.team.mixture() != nil:
		a.fused[method] = a.team.mixture().Map(a.points)
	case method == fusion.Mixture:
		return a.Fused(fusion.Pooled)
	case method == fusion.Pooled:
		a.fused[method] = fusion.MapOf(a.team.pooled(), a.points)
	default:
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
