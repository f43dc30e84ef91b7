package profiles

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"fieldfuse/core/partition"
)

// primitiveName allows what is a bare key in TOML and on the command line.
var primitiveName = regexp.MustCompile(`^[a-z][a-z0-9_-]{0,39}$`)

// maxNamed only keeps a runaway profile from stalling the planner.
const maxNamed = 1000

func (r *resolver) weights(section planSection) partition.Weights {
	weights := partition.PaperWeights
	if len(section.Primitives) > maxNamed {
		r.refuse("plan.primitive", "appears %d times, and the limit is %d; remove some", len(section.Primitives), maxNamed)
		return weights
	}
	for i, declared := range section.Primitives {
		r.scope = fmt.Sprintf("plan.primitive %d: ", i+1)
		dimension := partition.Dimension{Name: declared.Name, Type: choose(r, "type", declared.Type, partition.Types...), Zones: declared.Zones, Weight: 1}
		switch {
		case !primitiveName.MatchString(declared.Name):
			r.refuse("name", "is %q; use up to 40 small letters, digits, - and _, starting with a letter", declared.Name)
		case WeightOf(&weights, weightPrefix+Setting(declared.Name)) != nil:
			r.refuse("name", "%q is taken; give each primitive a name of its own", declared.Name)
		case declared.Type == "":
			r.refuse("type", "is missing; choose from distance, zone, sensor")
		case dimension.Type == partition.ByZone && len(declared.Zones) == 0:
			r.refuse("zones", "is missing; list the names of the zones where it costs")
		case dimension.Type != partition.ByZone && declared.Zones != nil:
			r.refuse("zones", `is only for type = "zone"; remove it`)
		}
		weights.Named = append(weights.Named, dimension)
	}
	r.scope = ""
	r.fill("plan.", weightPrefix, section.Weights, WeightsOf(weights), weights, func(s Setting) *float64 { return WeightOf(&weights, s) })
	return weights
}

// primitives completes a robot's derived primitives with those that the profile names or chooses.
func (r *resolver) primitives(robot *Robot, section *robotSection, weights partition.Weights) {
	for _, dimension := range weights.Named {
		own := partition.Primitive{Name: dimension.Name}
		if dimension.Type == partition.BySensor {
			own.Value = 1 // its range already says where it is unfit
		}
		robot.Primitives.Named = append(robot.Primitives.Named, own)
	}
	r.fill("", primitivePrefix, section.Primitives, PrimitivesOf(weights), weights, robot.Of)
	robot.BatteryDerived = !section.Primitives.has(PrimitiveBattery)

	switch given, hasUse := section.WorkingRange, weights.Uses(partition.BySensor); {
	case given == nil && hasUse && (section.SensorMin != nil || section.SensorMax != nil):
		robot.Primitives.WorkingRange = &partition.Interval{Min: robot.Calibration.Min, Max: robot.Calibration.Max}
	case given == nil:
	case len(given) != 2 || !(given[0] < given[1]) || anyReading.Check(given[0]) != nil || anyReading.Check(given[1]) != nil:
		r.refuse("working_range", "is %v; write it as [lowest, highest]", given)
	case !hasUse:
		r.refuse("working_range", `has no effect; add a [[plan.primitive]] with type = "sensor"`)
	default:
		robot.Primitives.WorkingRange = &partition.Interval{Min: given[0], Max: given[1]}
	}
}

// fill checks a table of weights or primitives against the known ones, and stores its numbers.
func (r *resolver) fill(section string, prefix Setting, given numbers, known []Setting, weights partition.Weights, of func(Setting) *float64) {
	for _, name := range slices.Sorted(maps.Keys(given)) {
		setting := prefix + Setting(name)
		if !slices.Contains(known, setting) {
			schema := map[string]reflect.Type{}
			for _, other := range known {
				schema[section+string(other)] = nil
			}
			r.keep(Refuse(r.file, "%s%v, or declare it with [[plan.primitive]]", r.scope, unknownKey(section+string(setting), schema)))
			return
		}
		*of(setting) = r.number(section+string(setting), new(given[name]), 0, setting.Range(weights))
	}
}

// primitiveZones checks that each zone that a primitive names exists, and that each zone does something.
func (r *resolver) primitiveZones(p *Profile, _ document) {
	var names, named []string
	for _, zone := range p.Area.Zones {
		names = append(names, zone.Name)
	}
	for _, dimension := range p.Plan.Weights.Named {
		for _, name := range dimension.Zones {
			key := fmt.Sprintf("plan.primitive %q: zones", dimension.Name)
			if named = append(named, name); len(names) == 0 {
				r.refuse(key, "names %q, but the area has no zones; add an [[area.zone]] of that name", name)
			} else if !slices.Contains(names, name) {
				r.refuse(key, "names %q, which is no zone; %s", name, suggest(name, names))
			}
		}
	}
	for _, zone := range p.Area.Zones {
		if len(zone.Blocks) == 0 && !slices.Contains(named, zone.Name) {
			r.refuse(fmt.Sprintf("area.zone %q: blocks", zone.Name), "is empty; list the kinds that stay out, leave it out to block all, or name the zone in a [[plan.primitive]]")
		}
	}
}

// numbers is a table of weights or primitives, whose keys a profile may add to.
type numbers map[string]float64

func (n numbers) has(setting Setting) bool {
	_, given := n[setting.Name()]
	return given
}

// numbers returns the document's tables of numbers.
func (d *document) numbers() []*numbers {
	tables := []*numbers{&d.Plan.Weights}
	for _, robot := range d.Robots {
		tables = append(tables, &robot.Primitives)
	}
	return tables
}

// decodeNumbers runs a decoding so that tables of numbers behave as all others do: their keys may
// be in any letter case, and those that it leaves out are kept.
func (d *document) decodeNumbers(decode func() error) error {
	kept := map[*numbers]numbers{}
	for _, table := range d.numbers() {
		kept[table], *table = *table, nil
	}
	err := decode()
	for _, table := range d.numbers() {
		merged := numbers{}
		maps.Copy(merged, kept[table])
		for _, name := range slices.Sorted(maps.Keys(*table)) {
			merged[strings.ToLower(name)] = (*table)[name]
		}
		*table = merged
	}
	return err
}
