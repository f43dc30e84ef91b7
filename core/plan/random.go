package plan

func init() { register("random", func(Settings) Planner { return random{} }) }

// random goes to any open site. It is the floor that other planners are measured against.
type random struct{}

func (random) Next(s *Situation, robot int) (Choice, bool) {
	var open []int
	for site, isOpen := range s.Robots[robot].Open {
		if isOpen {
			open = append(open, site)
		}
	}
	if len(open) == 0 {
		return Choice{}, false
	}
	return Choice{Site: open[int(s.Luck*float64(len(open)))], Reason: "at random"}, true
}
