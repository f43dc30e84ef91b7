package replay

import (
	"cmp"
	"errors"
	"fmt"

	"fieldfuse/mission"
	"fieldfuse/mission/model"
	"fieldfuse/profiles"
)

// mixtureComponents is the size of a mixture in a mission that had none.
const mixtureComponents = 3

// refit is a fusion that the operator asked for. It stands only while the replay has the same samples.
type refit struct {
	samples int
	// profile is the mission's, with any mixture that was asked for.
	profile *profiles.Profile
	// Either or both are set once it is done.
	fusion  *model.Fusion
	problem string
}

func (r *refit) running() bool { return r != nil && r.fusion == nil && r.problem == "" }

func (p *Player) startRefit(withMixture bool) error {
	if p.state.Data().Empty() {
		return errors.New("there are no samples to fuse yet")
	}
	profile := *p.state.Profile
	if withMixture {
		profile.Components = cmp.Or(profile.Components, mixtureComponents)
	}
	if p.refit != nil && p.refit.profile.Components == profile.Components {
		return nil
	}
	data, job := p.state.Data().Under(&profile), &refit{samples: len(p.state.Samples), profile: &profile}
	data.Raw, p.refit = p.stored.Raw, job
	go func() {
		fused, err := fuse(data)
		p.mutex.Lock()
		defer p.mutex.Unlock()
		if err != nil {
			job.problem = profiles.Printable("the fusion failed: " + err.Error())
			return
		}
		if job.fusion = &fused; withMixture && fused.Mixture == nil {
			job.profile, job.problem = p.state.Profile, "there are too few samples for a mixture"
		}
	}()
	return nil
}

// fuse turns a panic in the mathematics into an error.
func fuse(data model.Data) (fused model.Fusion, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	return data.Fuse()
}

// shown returns a copy of the state, with any fusion that was asked for in place of the mission's own.
func (p *Player) shown() *mission.State {
	state := p.state.Copy()
	if p.refit != nil && p.refit.fusion != nil {
		state.Profile, state.Fusion = p.refit.profile, p.refit.fusion
	}
	return state
}
