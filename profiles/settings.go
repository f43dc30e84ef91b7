package profiles

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"fieldfuse/core/partition"
)

// Setting names a number that the operator may change, by its key in a profile.
type Setting string

// The settings.
const (
	BudgetS           Setting = "budget_s"
	BudgetM           Setting = "budget_m"
	BudgetSamples     Setting = "budget_samples"
	BudgetWh          Setting = "budget_wh"
	PrimitiveSpeed    Setting = "primitives.speed"
	PrimitiveBattery  Setting = "primitives.battery"
	PrimitiveTraverse Setting = "primitives.traverse"
	WeightDistance    Setting = "weights.distance"
	WeightSpeed       Setting = "weights.speed"
	WeightBattery     Setting = "weights.battery"
	WeightTraverse    Setting = "weights.traverse"
)

// Budgets belong to a robot.
var Budgets = []Setting{BudgetS, BudgetM, BudgetSamples, BudgetWh}

const (
	primitivePrefix Setting = "primitives."
	weightPrefix    Setting = "weights."
)

// PrimitivesOf lists the primitives that each robot has, in a team with these weights.
func PrimitivesOf(weights partition.Weights) []Setting {
	return withNamed(weights, primitivePrefix, PrimitiveSpeed, PrimitiveBattery, PrimitiveTraverse)
}

// WeightsOf lists a team's weights.
func WeightsOf(weights partition.Weights) []Setting {
	return withNamed(weights, weightPrefix, WeightDistance, WeightSpeed, WeightBattery, WeightTraverse)
}

func withNamed(weights partition.Weights, prefix Setting, settings ...Setting) []Setting {
	for _, dimension := range weights.Named {
		settings = append(settings, prefix+Setting(dimension.Name))
	}
	return settings
}

// IsPrimitive reports whether the setting is one of a robot's primitives.
func (s Setting) IsPrimitive() bool { return strings.HasPrefix(string(s), string(primitivePrefix)) }

// IsWeight reports whether the setting is one of the team's weights.
func (s Setting) IsWeight() bool { return strings.HasPrefix(string(s), string(weightPrefix)) }

// Name returns the key without its table.
func (s Setting) Name() string { return string(s[strings.Index(string(s), ".")+1:]) }

// Amounts holds a quantity of each resource that can be budgeted.
type Amounts struct {
	S       float64 `json:"s,omitempty"`
	M       float64 `json:"m,omitempty"`
	Samples float64 `json:"samples,omitempty"`
	Wh      float64 `json:"wh,omitempty"`
}

// Of returns the amount that one of Budgets limits, or nil for any other setting.
func (a *Amounts) Of(budget Setting) *float64 {
	switch budget {
	case BudgetS:
		return &a.S
	case BudgetM:
		return &a.M
	case BudgetSamples:
		return &a.Samples
	case BudgetWh:
		return &a.Wh
	default:
		return nil
	}
}

// Plus adds each resource.
func (a Amounts) Plus(b Amounts) Amounts {
	return Amounts{a.S + b.S, a.M + b.M, a.Samples + b.Samples, a.Wh + b.Wh}
}

// Minus subtracts each resource.
func (a Amounts) Minus(b Amounts) Amounts {
	return Amounts{a.S - b.S, a.M - b.M, a.Samples - b.Samples, a.Wh - b.Wh}
}

// Exceeds returns the first budget in which a is over the limit.
func (a Amounts) Exceeds(limit Amounts) (budget Setting, exceeded bool) {
	for _, budget := range Budgets {
		if *a.Of(budget) > *limit.Of(budget) {
			return budget, true
		}
	}
	return "", false
}

// Tightest returns the budget of which a is the greatest share.
func (a Amounts) Tightest(limits Amounts) (budget Setting, share float64) {
	for _, candidate := range Budgets {
		if limit := *limits.Of(candidate); limit > 0 && *a.Of(candidate)/limit >= share {
			budget, share = candidate, *a.Of(candidate)/limit
		}
	}
	return budget, share
}

// Of returns where the robot keeps a budget or a primitive, or nil for any other setting.
func (r *Robot) Of(setting Setting) *float64 {
	switch setting {
	case PrimitiveSpeed:
		return &r.Primitives.Speed
	case PrimitiveBattery:
		return &r.Primitives.Battery
	case PrimitiveTraverse:
		return &r.Primitives.Traverse
	default:
		for i, own := range r.Primitives.Named {
			if setting == primitivePrefix+Setting(own.Name) {
				return &r.Primitives.Named[i].Value
			}
		}
		return r.Budget.Of(setting)
	}
}

// WeightOf returns where the team keeps a weight, or nil for any other setting.
func WeightOf(weights *partition.Weights, setting Setting) *float64 {
	switch setting {
	case WeightDistance:
		return &weights.Distance
	case WeightSpeed:
		return &weights.Speed
	case WeightBattery:
		return &weights.Battery
	case WeightTraverse:
		return &weights.Traverse
	default:
		if dimension := weights.Dimension(setting.Name()); dimension != nil && setting.IsWeight() {
			return &dimension.Weight
		}
		return nil
	}
}

// Range returns the values that the setting may take, in a team with these weights.
func (s Setting) Range(weights partition.Weights) Range {
	switch named := weights.Dimension(s.Name()); {
	case s == BudgetSamples:
		return Range{Min: 1, Max: MaxSamples, Whole: true}
	case slices.Contains(Budgets, s):
		return positive
	case s == PrimitiveTraverse, s.IsPrimitive() && named != nil && named.Type != partition.ByDistance:
		return Range{Max: 1}
	case s.IsPrimitive():
		return Range{Min: -1, Max: 1}
	}
	return notNegative
}

// Range is the set of values that a number may take.
type Range struct {
	Min, Max float64
	// AboveMin leaves Min itself out.
	AboveMin, Whole bool
}

// huge is past any real quantity, and small enough that products of a few stay finite.
const huge = 1e12

var (
	positive    = Range{Max: huge, AboveMin: true}
	notNegative = Range{Max: huge}
	anyReading  = Range{Min: -1e30, Max: 1e30}
)

// Check says what is wrong with a value, if anything.
func (r Range) Check(value float64) error {
	if value >= r.Min && value <= r.Max && (value != r.Min || !r.AboveMin) && (value == math.Trunc(value) || !r.Whole) {
		return nil
	}
	plain := func(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }
	noun := "a number"
	if r.Whole {
		noun = "a whole number"
	}
	unbounded := r.Max == huge && value <= huge
	switch {
	case r.AboveMin && unbounded:
		return fmt.Errorf("is %g; give %s above %s", value, noun, plain(r.Min))
	case r.AboveMin:
		return fmt.Errorf("is %g; give %s above %s and up to %s", value, noun, plain(r.Min), plain(r.Max))
	case unbounded:
		return fmt.Errorf("is %g; give %s of %s or more", value, noun, plain(r.Min))
	}
	return fmt.Errorf("is %g; give %s from %s to %s", value, noun, plain(r.Min), plain(r.Max))
}
