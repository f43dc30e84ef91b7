package runner

import (
	"slices"

	"fieldfuse/core/parallel"
	"fieldfuse/mission"
	"fieldfuse/mission/model"
	"fieldfuse/mission/planning"
)

// works lists the slow jobs in the order that a virtual clock takes their results.
var works = []mission.Work{mission.Fitting, mission.Touring, mission.Planning, mission.Fusing}

// workshop runs slow work beside the engine, one job of each kind at a time, on copies of the state.
type workshop struct {
	// advisor finds next goals, and never waits for guide, which plans whole tours.
	advisor, guide *planning.Advisor
	results        chan result
	running        map[mission.Work]bool
	waiting        map[mission.Work]mission.Input
	// These say what each job was last started on, so that one that fails is not repeated at once.
	fittedSamples, plannedN, plannedFits int
	touredAt                             touringKey
	fusedAt                              fusionKey
	fitted                               bool
}

type result struct {
	work  mission.Work
	input mission.Input
}

type touringKey struct{ premises, samples int }

type fusionKey struct {
	samples int
	final   bool
}

func newWorkshop() workshop {
	return workshop{
		advisor: &planning.Advisor{}, guide: &planning.Advisor{}, touredAt: touringKey{-1, -1}, results: make(chan result, len(works)),
		running: map[mission.Work]bool{}, waiting: map[mission.Work]mission.Input{},
	}
}

func (w *workshop) busy() bool { return len(w.running) > 0 }

// start begins whatever the state calls for.
func (w *workshop) start(s *mission.State) {
	if s.Phase.Over() || len(w.waiting) > 0 {
		return
	}
	toursFirst, waiting := planning.ToursComeFirst(s), slices.ContainsFunc(s.Robots, func(r mission.Robot) bool { return r.Waiting() })
	key := touringKey{s.Premises, len(s.Samples)}
	if key != w.touredAt && !w.running[mission.Touring] && (toursFirst || !waiting && !w.running[mission.Fitting]) && !s.AllParked() && planning.ToursDue(s) {
		w.touredAt = key
		w.launch(mission.Touring, s, func(s *mission.State) (mission.Input, error) { return w.guide.Tour(s) })
	}
	if s.Phase != mission.Running || toursFirst && w.running[mission.Touring] {
		return
	}
	samples, final := len(s.Samples), s.AllParked()
	due := (model.Fit{Samples: w.fittedSamples}).Outgrown(samples) || !w.fitted && len(s.Profile.Earlier) > 0
	if !final && !w.running[mission.Fitting] && due {
		w.fittedSamples, w.fitted = samples, true
		w.launch(mission.Fitting, s, func(s *mission.State) (mission.Input, error) {
			fit, err := s.Data().Fit(new(s.Fit()))
			return mission.Fitted(fit), err
		})
	}
	needsGoal := s.N != w.plannedN && waiting
	if !final && !w.running[mission.Planning] && (needsGoal || len(s.Fits) != w.plannedFits) {
		w.plannedN, w.plannedFits = s.N, len(s.Fits)
		w.launch(mission.Planning, s, func(s *mission.State) (mission.Input, error) { return w.advisor.Propose(s) })
	}
	if key := (fusionKey{samples, final}); samples > 0 && !w.running[mission.Fusing] && (s.FuseWanted || final) && key != w.fusedAt {
		w.fusedAt = key
		w.launch(mission.Fusing, s, func(s *mission.State) (mission.Input, error) {
			fused, err := s.Data().Fuse()
			return mission.Fused(fused), err
		})
	}
}

func (w *workshop) launch(work mission.Work, s *mission.State, job func(*mission.State) (mission.Input, error)) {
	w.running[work] = true
	frozen := s.Copy()
	go func() {
		input, err := guarded(func() (mission.Input, error) { return job(frozen) })
		if err != nil {
			input = mission.Failed{Work: work, Problem: err.Error()}
		}
		w.results <- result{work, input}
	}()
}

// collect takes a result and returns what the engine should now hear. In order, results wait for
// each other, so that the engine hears them the same way on every run.
func (w *workshop) collect(r result, inOrder bool) (inputs []mission.Input) {
	delete(w.running, r.work)
	w.waiting[r.work] = r.input
	switch _, failed := r.input.(mission.Failed); {
	case r.work == mission.Planning && failed:
		w.advisor = &planning.Advisor{} // it may have been left half updated
	case r.work == mission.Touring && failed:
		w.guide = &planning.Advisor{}
	case r.work == mission.Fusing && !failed:
		w.fusedAt = fusionKey{}
	}
	if inOrder && w.busy() {
		return nil
	}
	for _, work := range works {
		if input, ok := w.waiting[work]; ok {
			inputs = append(inputs, input)
		}
	}
	clear(w.waiting)
	return inputs
}

// guarded turns a panic into an error.
func guarded[T any](do func() (T, error)) (value T, err error) {
	defer parallel.Contain(&err)
	return do()
}
