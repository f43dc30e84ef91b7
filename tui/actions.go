package tui

import (
	"slices"

	"fieldfuse/mission"
	"fieldfuse/mission/view"
)

// direction turns the index of a pair of keys, such as left and right, into −1 or 1.
func direction(key int) int { return 2*(key%2) - 1 }

// cycle returns the item some steps on from the current one, going round at the ends.
func cycle[T comparable](items []T, current T, steps int) T {
	return items[(slices.Index(items, current)+steps+len(items))%len(items)]
}

func toggle(target screen) func(*Console, int) {
	return func(c *Console, _ int) {
		if c.screen == target {
			c.screen = mapScreen
		} else {
			c.screen = target
		}
	}
}

func (c *Console) instruct(robot string, verb mission.Verb) bool {
	return c.command(robot, mission.Command{Verb: verb})
}

func (c *Console) control(control view.Control, value float64) {
	order := view.Order{Control: control}
	order.Value = value
	c.order(order)
}

func (c *Console) fuse(int) {
	if c.instruct("", mission.Fuse) {
		c.awaitingFusion = true
	}
}

func (c *Console) quit(ask bool) {
	finish := func() {
		c.leaving = true
		c.control(view.Finish, 0)
	}
	switch {
	case !c.flying():
		c.closed = true
		return
	case c.snapshot.Unconfirmed:
		c.confirm("Leave without taking command? Robots that are still out are left to their failsafes; R recalls them.", func() { c.closed = true })
		return
	case c.leaving:
		c.confirm("Leave now? Robots that are still out will hold where they are, and nothing will bring them home. Or detach (d), and they go on home.",
			func() { c.instruct("", mission.Abandon) })
	case ask:
		c.confirm("Recall every robot, save the mission and quit? Or detach (d), and it goes on without you.", finish)
	default:
		finish()
		return
	}
	c.prompt.otherwise = &choice{"d", "detach", func() { c.closed = c.order(view.Order{Control: view.Detach}) }}
}

func (c *Console) goBack(int) {
	switch {
	case c.screen != mapScreen:
		c.screen = mapScreen
	case c.editing:
		c.editing = false
	default:
		c.cursor = nil
	}
}

func (c *Console) cycleRobot(key int) {
	c.robot = (c.robot + direction(key) + len(c.snapshot.Robots)) % len(c.snapshot.Robots)
}

func (c *Console) cycleMethod(int) { c.method = cycle(c.snapshot.Methods, c.method, 1) }

func (c *Console) togglePause(int) {
	if c.snapshot.Clock.Paused {
		c.control(view.Play, 0)
	} else {
		c.control(view.Pause, 0)
	}
}

var speeds = []float64{0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, view.MaxSpeed}

func (c *Console) changeSpeed(key int) {
	i, exact := slices.BinarySearch(speeds, c.snapshot.Clock.Speed)
	if exact || direction(key) < 0 {
		i += direction(key)
	}
	c.control(view.SetSpeed, speeds[min(max(i, 0), len(speeds)-1)])
}

func (c *Console) seek(key int) {
	clock := c.snapshot.Clock
	c.control(view.Seek, []float64{clock.TS - clock.EndS/20, clock.TS + clock.EndS/20, 0, clock.EndS}[key])
}
