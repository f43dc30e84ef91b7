package profiles

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"fieldfuse/core/partition"
)

// Source is a profile as its author wrote it, with any overrides. Its paths are as the process
// must open them.
type Source struct {
	// Name is the file, or the built-in's name, for messages.
	Name     string
	document document
}

// Load reads a profile from a file or by a built-in's name, applies KEY=VALUE overrides, and
// checks everything. Bad input gives an [InputError].
func Load(name string, overrides ...string) (*Profile, error) {
	profile, err := LoadForSimulation(name, overrides...)
	if err == nil && profile.Field.Truth == nil && slices.ContainsFunc(profile.Robots, Robot.Simulated) {
		return nil, Refuse(name, "field.truth is missing, and a simulated robot has nothing to read; name a grid or a table of stations, give every robot a link, or add --rehearse")
	}
	return profile, err
}

// LoadForSimulation is [Load] for a caller that will supply a truth if the profile has none.
func LoadForSimulation(name string, overrides ...string) (*Profile, error) {
	path := name
	if info, err := os.Stat(name); err != nil || info.IsDir() {
		if slices.Contains(Builtins(), name) {
			path = builtinPrefix + name + ".toml"
		} else if errors.Is(err, fs.ErrNotExist) {
			return nil, Refuse(name, "no such file; name a TOML profile, or a built-in one: %s", strings.Join(Builtins(), ", "))
		}
	}
	doc, err := readText(path, utf8Text, MaxProfileBytes, parseDocument)
	if err != nil {
		return nil, err
	}
	return doc.resolve(name, path, overrides)
}

// Parse checks the text of a profile that is yet to be written to a path.
func Parse(path, text string) (*Profile, error) {
	doc, err := parseText(path, strings.NewReader(text), blockBytes, utf8Text, parseDocument)
	if err != nil {
		return nil, err
	}
	return doc.resolve(path, path, nil)
}

// BuiltinText returns a built-in profile as it is written.
func BuiltinText(name string) (string, error) {
	text, err := builtinFiles.ReadFile("builtin/" + name + ".toml")
	if err != nil {
		return "", Refuse(name, "is not a built-in profile; %s", suggest(name, Builtins()))
	}
	return string(text), nil
}

func (d *document) resolve(name, path string, overrides []string) (*Profile, error) {
	written := map[*string]string{}
	for _, file := range d.files() {
		written[file] = *file
	}
	for _, override := range overrides {
		if err := d.decodeNumbers(func() error { return d.override(override) }); err != nil {
			return nil, Refuse("--set "+override, "%v", err)
		}
	}
	for _, file := range d.files() {
		if filepath.IsAbs(*file) || strings.HasPrefix(*file, builtinPrefix) {
			continue
		}
		beside := filepath.Join(filepath.Dir(path), filepath.FromSlash(*file))
		// A path on the command line may also be one from the working folder, as a shell completes it.
		if _, err := os.Stat(beside); err == nil || written[file] == *file {
			*file = beside
		}
	}
	source := &Source{Name: name, document: *d}
	return source.resolve()
}

func parseDocument(text *bufio.Reader) (doc document, err error) {
	err = doc.decodeNumbers(func() error {
		line, err := decodeTOML(text, &doc)
		if line > 0 {
			return fmt.Errorf("line %d: %w", line, err)
		}
		return err
	})
	return doc, err
}

// files returns the paths that the document names.
func (d *document) files() []*string {
	files := []*string{&d.Area.File, &d.Area.Stations, &d.Field.Truth}
	for i := range d.Area.Zones {
		files = append(files, &d.Area.Zones[i].File)
	}
	for i := range d.Area.Foci {
		files = append(files, &d.Area.Foci[i].File)
	}
	return slices.DeleteFunc(files, func(file *string) bool { return *file == "" })
}

// override applies SECTION.KEY=VALUE, robot.KEY=VALUE or robot.NAME.KEY=VALUE.
func (d *document) override(assignment string) error {
	key, value, ok := strings.Cut(assignment, "=")
	key, value = strings.TrimSpace(key), strings.TrimSpace(value)
	if !ok {
		return errors.New("write it as KEY=VALUE, such as plan.planner=ucb")
	}
	key, forRobots := strings.CutPrefix(key, "robot.")
	if !forRobots {
		return assign(d, key, value)
	}
	schema := schemaOf(reflect.TypeFor[robotSection](), "")
	robots := d.Robots
	if _, forAll := schema[strings.ToLower(key)]; !forAll && strings.Contains(key, ".") {
		var named *robotSection
		var names []string
		for _, r := range d.Robots {
			names = append(names, r.Name)
			if strings.HasPrefix(key, r.Name+".") && (named == nil || len(r.Name) > len(named.Name)) {
				named = r
			}
		}
		if first, _, _ := strings.Cut(key, "."); named != nil {
			robots, key = []*robotSection{named}, key[len(named.Name)+1:]
		} else if _, isTable := schema[first]; !isTable {
			return fmt.Errorf("no robot is called %q; the team is %s", first, strings.Join(names, ", "))
		}
	}
	for _, r := range robots {
		if err := assign(r, key, value); err != nil {
			return err
		}
	}
	return nil
}

// assign sets one key of a section. Text needs no quotes.
func assign(section any, key, value string) error {
	schema := schemaOf(reflect.TypeOf(section), "")
	kind, known := typeOf(schema, key)
	if !known {
		return unknownKey(key, schema)
	}
	if (kind.Kind() == reflect.String || kind.Kind() == reflect.Interface) && !strings.HasPrefix(value, `"`) && !strings.HasPrefix(value, "'") {
		value = fmt.Sprintf("%q", value)
	}
	if _, err := decodeTOML(strings.NewReader(key+" = "+value), section); err != nil {
		return fmt.Errorf("%s must be %s", key, describe(kind, key))
	}
	return nil
}

// Save writes the profile to a new file, with the given robots' budgets and primitives and the
// given weights. It never replaces a file.
func (s *Source) Save(path string, robots []Robot, weights partition.Weights) error {
	doc := s.document
	doc.Area.Zones, doc.Area.Foci, doc.Robots = slices.Clone(doc.Area.Zones), slices.Clone(doc.Area.Foci), slices.Clone(doc.Robots)
	doc.Plan.Weights = numbers{}
	for _, setting := range WeightsOf(weights) {
		doc.Plan.Weights[setting.Name()] = *WeightOf(&weights, setting)
	}
	derived := slices.Clone(robots)
	DerivePrimitives(derived)
	for i := range robots {
		section, chosen := new(*doc.Robots[i]), numbers{}
		for budget, key := range section.budgets() {
			if *key = robots[i].Of(budget); **key == 0 {
				*key = nil
			}
		}
		for _, setting := range PrimitivesOf(weights) {
			// A derived primitive that nobody has chosen stays out, so that it follows later edits.
			value, isNamed := *robots[i].Of(setting), weights.Dimension(setting.Name()) != nil
			if isNamed || section.Primitives.has(setting) || value != *derived[i].Of(setting) {
				chosen[setting.Name()] = value
			}
		}
		doc.Robots[i], section.Primitives = section, chosen
	}
	for _, file := range doc.files() {
		*file = RelativeTo(filepath.Dir(path), *file)
	}
	text, err := toml.Marshal(doc)
	if err != nil {
		return err
	}
	return Create(path, text)
}

// Create writes a profile's text to a new file. It never replaces one.
func Create(path string, text []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return Refuse(path, "already exists; choose another name")
	} else if err != nil {
		return err
	}
	_, err = file.Write(text)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(path)
	}
	return err
}

// RelativeTo returns a path as a profile in some folder must write it.
func RelativeTo(folder, path string) string {
	if filepath.IsAbs(path) || strings.HasPrefix(path, builtinPrefix) {
		return path
	}
	folder, _ = filepath.Abs(folder)
	path, _ = filepath.Abs(path)
	if relative, err := filepath.Rel(folder, path); err == nil {
		return filepath.ToSlash(relative)
	}
	return path
}
