package mission

import (
	"fmt"
	"math"
	"slices"

	"fieldfuse/profiles"
	"fieldfuse/robotlink"
)

func (d *decider) set(robot int, command Command) error {
	setting := command.Setting
	isBudget, isWeight := slices.Contains(profiles.Budgets, setting), slices.Contains(profiles.WeightsOf(d.Weights), setting)
	switch {
	case isWeight:
		robot = noRobot
	case !isBudget && !slices.Contains(profiles.PrimitivesOf(d.Weights), setting):
		return fmt.Errorf("%q cannot be changed here", setting)
	case robot == noRobot:
		return fmt.Errorf("%s belongs to a robot; name one", setting)
	}
	if err := setting.Range(d.Weights).Check(command.Value); err != nil && (!isBudget || command.Value != 0) {
		return fmt.Errorf("%s %w", setting, err)
	}
	if isBudget {
		return d.setBudget(robot, command)
	}
	d.emit(robot, Record{Command: &command})
	return nil
}

// setBudget refuses a budget that the robot could no longer keep.
func (d *decider) setBudget(robot int, command Command) error {
	r := &d.Robots[robot]
	if r.Parked != nil && !r.Swapping() || r.Doing(robotlink.Park) {
		return fmt.Errorf("%s has finished", r.Name)
	}
	limit := r.Budget.Of(command.Setting)
	old := *limit
	*limit = command.Value
	hasNone, tariff := r.Budget == profiles.Amounts{}, d.tariff(robot, d.now(robot))
	*limit = old
	raised := old > 0 && (command.Value > old || command.Value == 0)

	if hasNone {
		return fmt.Errorf("%s needs at least one budget", r.Name)
	}
	if r.Launched() && r.Parked == nil && !raised {
		shortfall := d.costOfGoingHome(robot, &tariff).Minus(tariff.left)
		if short := *shortfall.Of(command.Setting); short > 0 {
			if command.Setting != profiles.BudgetSamples {
				short /= 0.99 * (1 - r.ReservePct/100)
			}
			return fmt.Errorf("%s needs %s of at least %.0f to get home; recall it instead", r.Name, command.Setting, math.Ceil(command.Value+short))
		}
	}
	d.emit(robot, Record{Command: &command})
	d.derivePrimitives()
	if raised && r.Parked == nil && r.Homing != nil && r.Homing.Cause == Spent && !r.Held && r.Pilot == "" {
		d.emit(robot, Record{Command: &Command{Verb: Resume}})
	}
	return nil
}

// derivePrimitives keeps the battery primitives that nobody has chosen in step with the budgets.
func (d *decider) derivePrimitives() {
	team := make([]profiles.Robot, len(d.Robots))
	for i := range team {
		team[i] = d.Robots[i].Robot
	}
	profiles.DerivePrimitives(team)
	for i, derived := range team {
		if r := &d.Robots[i]; r.BatteryDerived && (r.Parked == nil || r.Swapping()) && r.Primitives.Battery != derived.Primitives.Battery {
			d.emit(i, Record{Command: &Command{Verb: Set, Setting: profiles.PrimitiveBattery, Value: derived.Primitives.Battery, Derived: true}})
		}
	}
}

// applyWeight keeps the books for a Set that is about the team.
func (b *Books) applyWeight(command Command) {
	b.Weights.Named = slices.Clone(b.Weights.Named) // copies of the state share it
	if weight := profiles.WeightOf(&b.Weights, command.Setting); weight != nil {
		*weight = command.Value
	}
}

// applySetting keeps the books for a Set that is about a robot.
func (r *Robot) applySetting(command Command) {
	if r.Parked != nil && r.flownBudget == nil {
		r.flownBudget = new(r.Budget)
	}
	r.Primitives.Named = slices.Clone(r.Primitives.Named) // copies of the state share it
	if value := r.Of(command.Setting); value != nil {
		*value = command.Value
	}
	r.BatteryDerived = r.BatteryDerived && (command.Derived || command.Setting != profiles.PrimitiveBattery)
}
