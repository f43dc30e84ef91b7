package planning

import (
	"slices"

	"fieldfuse/core/fusion"
	"fieldfuse/core/geo"
	"fieldfuse/core/gp"
	"fieldfuse/core/plan"
	"fieldfuse/mission"
	"fieldfuse/mission/model"
)

// pooled stands for all the robots where one is asked for.
const pooled = -1

// beliefs implements plan.Beliefs. It keeps a forecast at the sites for each model that a planner
// has asked about, and adds only the new samples to it.
type beliefs struct {
	state   *mission.State
	lattice *lattice
	fit     model.Fit
	// pending holds the goals that robots are on their way to.
	pending []geo.Point
	kept    map[int]keptForecast
	mixed   keptMixture
}

type keptForecast struct {
	gp.Forecast
	hyper   gp.Hyper
	samples int
}

// keptMixture is the mixture's map at the sites, for one fit and one number of samples.
type keptMixture struct {
	fusion.Map
	fit     *fusion.MixtureFit
	samples int
}

func (b *beliefs) update(s *mission.State, l *lattice) {
	if b.kept == nil {
		b.kept = map[int]keptForecast{}
	}
	b.state, b.lattice, b.fit, b.pending = s, l, s.Fit(), nil
	for i := range s.Robots {
		if goal := s.Robots[i].Goal; goal != nil {
			b.pending = append(b.pending, goal.At)
		}
	}
}

// warm does now the work that new hyperparameters would otherwise add to the next plan.
func (b *beliefs) warm() {
	for robot := range b.kept {
		b.forecast(robot)
	}
}

// Own leaves teammates' goals out: in RC-DAS each expert knows only its own samples.
func (b *beliefs) Own(robot int) plan.Belief { return b.belief(robot, b.state.Blanks) }

func (b *beliefs) Pooled() plan.Belief {
	return b.belief(pooled, slices.Concat(b.state.Blanks, b.pending))
}

func (b *beliefs) data() model.Data { return b.state.Data().Without(b.fit.LeftOut) }

// evidence returns what a belief rests on. Every robot knows the earlier samples, and goes by
// their hyperparameters until it has more samples of its own.
func (b *beliefs) evidence(robot int) ([]gp.Sample, gp.Hyper) {
	data := b.data()
	if robot == pooled {
		return data.InOrder(), b.fit.Pooled
	}
	own, expert := data.ByRobot()[robot], robot
	if len(own) < len(data.Earlier) {
		expert = data.Robots
	}
	return slices.Concat(data.Earlier, own), b.fit.Experts[expert]
}

func (b *beliefs) mixture() fusion.Map {
	if samples := len(b.state.Samples); b.mixed.fit != b.fit.Mixture || b.mixed.samples != samples {
		b.mixed = keptMixture{model.NewTeam(b.state.Data(), b.fit).At(b.lattice.At).Fused(fusion.Mixture), b.fit.Mixture, samples}
	}
	return b.mixed.Map
}

func (b *beliefs) forecast(robot int) keptForecast {
	samples, hyper := b.evidence(robot)
	kept, known := b.kept[robot]
	switch {
	case len(samples) == 0:
		// With nothing read yet, any value will do: only the variance is of use.
		return keptForecast{gp.New(hyper, []gp.Sample{{At: b.state.Robots[max(robot, 0)].At}}).Watch(b.lattice.At), hyper, 0}
	case !known || kept.hyper != hyper || kept.samples > len(samples):
		kept.Forecast = gp.New(hyper, samples).Watch(b.lattice.At)
	default:
		kept.Forecast = kept.Extend(samples[kept.samples:]...)
	}
	b.kept[robot] = keptForecast{kept.Forecast, hyper, len(samples)}
	return b.kept[robot]
}

// belief treats some places as seen. Variance does not depend on what would be read there, and the
// mean is kept from before.
func (b *beliefs) belief(robot int, seen []geo.Point) plan.Belief {
	forecast := b.forecast(robot)
	prediction := forecast.Prediction()
	unseenVar := prediction.Var
	if len(seen) > 0 {
		imagined := make([]gp.Sample, len(seen))
		for i, place := range seen {
			imagined[i].At = place
		}
		prediction.Var = forecast.Extend(imagined...).Prediction().Var
	}
	if robot == pooled && b.fit.Mixture != nil {
		// Nobody knows which component an unread sample will join, so it takes away the same share
		// of the variance as it does in the pooled GP.
		mixed := b.mixture()
		for site := range mixed.Mean {
			prediction.Mean[site], prediction.Var[site] = mixed.Mean[site], mixed.Var[site]*prediction.Var[site]/unseenVar[site]
		}
	}
	samples := b.data().InOrder()
	var mean float64
	for _, sample := range samples {
		mean += sample.Value / float64(len(samples))
	}
	// Until a fit has seen two samples, its scale is a guess that owes nothing to theirs.
	sd := gp.SpreadOf(samples)
	if len(samples) < 2 || b.fit.Samples+len(b.state.Profile.Earlier) < 2 {
		sd = forecast.hyper.SignalSD
	}
	for site := range prediction.Mean {
		prediction.Mean[site] = (prediction.Mean[site] - mean) / sd
		prediction.Var[site] /= sd * sd
	}
	noise := forecast.hyper.NoiseSD / sd
	return plan.Belief{Prediction: prediction, NoiseVar: noise * noise}
}
