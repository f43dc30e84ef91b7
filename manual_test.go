package main

import (
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"fieldfuse/profiles"
)

// page is one page of the manual.
type page struct{ path, text string }

func manual(t *testing.T) (pages []page) {
	paths, err := filepath.Glob("docs/*.md")
	check(t, err)
	for _, path := range append(paths, "README.md", "CHANGELOG.md") {
		pages = append(pages, readPage(t, path))
	}
	return pages
}

func readPage(t *testing.T, path string) page {
	text, err := os.ReadFile(path)
	check(t, err)
	return page{path, string(text)}
}

var fenced = regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```$")

func (p page) prose() string { return fenced.ReplaceAllString(p.text, "") }

// examples returns the fenced blocks in these languages.
func (p page) examples(languages ...string) (blocks []string) {
	for _, match := range fenced.FindAllStringSubmatch(p.text, -1) {
		if slices.Contains(languages, match[1]) {
			blocks = append(blocks, match[2])
		}
	}
	return blocks
}

// captures returns the first group of every match.
func captures(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

// anchors names the headings as GitHub does.
func (p page) anchors() (anchors []string) {
	punctuation := regexp.MustCompile(`[^\pL\pN _-]`)
	for _, heading := range captures(`(?m)^#+ (.*)$`, p.prose()) {
		anchors = append(anchors, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading), ""), " ", "-"))
	}
	return anchors
}

func TestManualLinksResolve(t *testing.T) {
	t.Parallel()
	linked := map[string]bool{"README.md": true}
	for _, p := range manual(t) {
		for _, link := range captures(`\]\(([^)\s]+)\)`, p.prose()) {
			target, err := url.Parse(link)
			if check(t, err); target.IsAbs() {
				continue
			}
			path := p.path
			if target.Path != "" {
				path = filepath.Join(filepath.Dir(p.path), target.Path)
				linked[path] = true
			}
			if _, err := os.Stat(path); err != nil {
				t.Errorf("%s: %s leads to no file", p.path, link)
			} else if target.Fragment != "" && !slices.Contains(readPage(t, path).anchors(), target.Fragment) {
				t.Errorf("%s: %s leads to no heading", p.path, link)
			}
		}
	}
	for _, p := range manual(t) {
		if !linked[p.path] {
			t.Errorf("nothing links to %s", p.path)
		}
	}
}

func TestManualNamesExactlyTheCommandsAndFlags(t *testing.T) {
	t.Parallel()
	var text, prose string
	for _, p := range manual(t) {
		text, prose = text+p.text, prose+p.prose()
	}
	const flag = `(--[a-z][a-z-]*)`
	help := func(args ...string) string {
		output, err := exec.Command(binary, append(args, "--help")...).Output()
		check(t, err)
		return string(output)
	}
	_, listing, _ := strings.Cut(help(), "\nCommands:")
	commands, named := captures(`(?m)^  ([a-z]+) `, listing), captures(flag, text)
	if !slices.Contains(commands, "run") {
		t.Fatalf("the help lists the commands %v", commands)
	}
	var flags []string
	for _, command := range commands {
		if !strings.Contains(text, "fieldfuse "+command) {
			t.Errorf("the manual lacks fieldfuse %s", command)
		}
		for _, name := range captures(`(?m)^ {2,6}(?:-\w, )?`+flag, help(command)) {
			if flags = append(flags, name); !slices.Contains(named, name) {
				t.Errorf("the manual lacks %s %s", command, name)
			}
		}
	}
	for _, name := range captures("(?m)(?:^\\| |, )`"+flag, prose) {
		if !slices.Contains(flags, name) {
			t.Errorf("the manual lists %s, which no command takes", name)
		}
	}
}

// readersFolder holds the files that the manual supposes its reader to have.
func readersFolder(t *testing.T) string {
	const lake = `[[1.87,45.8],[1.874,45.8],[1.874,45.803],[1.87,45.803],[1.87,45.8]]`
	files := map[string]string{
		"lake.geojson": `{"type":"Polygon","coordinates":[` + lake + `]}`,
		"fence.plan": `{"fileType":"Plan","geoFence":{"polygons":[{"inclusion":true,` +
			`"polygon":[[45.8,1.87],[45.8,1.874],[45.803,1.874],[45.803,1.87]]}]}}`,
	}
	for i, name := range []string{"a.csv", "b.csv", "boat1.csv", "boat2.csv", "sonde.csv", "headless.csv"} {
		if name != "headless.csv" {
			files[name] = "ODO mg/L,Sal ppt,depth,lat,lon\n"
		}
		for row := range 36 {
			east, north := float64(row%6)+float64(i)/6, float64(row/6)
			files[name] += fmt.Sprintf("%.2f,%d,%.2f,%.6f,%.6f\n", 8+east*north/20, 29+row%7, 2+east+north/2, 45.8002+north/2000, 1.8702+east/2000)
		}
	}
	folder := t.TempDir()
	for name, text := range files {
		check(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644))
	}
	check(t, os.CopyFS(filepath.Join(folder, "docs/examples"), os.DirFS("docs/examples")))
	return folder
}

// An example that is only part of a profile takes the rest from the first one in docs/profiles.md.
func TestManualProfilesLoad(t *testing.T) {
	t.Parallel()
	folder, whole := readersFolder(t), readPage(t, "docs/profiles.md").examples("toml")[0]
	for _, p := range manual(t) {
		for i, example := range p.examples("toml") {
			var keys map[string]any
			check(t, toml.Unmarshal([]byte(example), &keys))
			if keys["field"] == nil || keys["robot"] == nil {
				var rest map[string]any
				check(t, toml.Unmarshal([]byte(whole), &rest))
				completed, err := toml.Marshal(overlaid(rest, keys))
				check(t, err)
				example = string(completed)
			}
			path := filepath.Join(folder, "example.toml")
			check(t, os.WriteFile(path, []byte(example), 0o644))
			if _, err := profiles.Load(path); err != nil {
				t.Errorf("%s, profile %d: %v", p.path, i+1, err)
			}
		}
	}
}

func overlaid(under, over map[string]any) map[string]any {
	for key, value := range over {
		table, isTable := value.(map[string]any)
		if old, wasTable := under[key].(map[string]any); isTable && wasTable {
			value = overlaid(old, table)
		}
		under[key] = value
	}
	return under
}

// commandLines returns the arguments of each use of fieldfuse in a page's shell examples.
func (p page) commandLines() (lines [][]string) {
	script := strings.ReplaceAll(strings.Join(p.examples("sh", ""), ""), "\\\n", " ")
	unquote := strings.NewReplacer(`'`, "", `"`, "")
	for _, line := range captures(`(?m)^ *(?:fieldfuse|go run \.)( .*)$`, script) {
		var args []string
		for _, word := range captures(`((?:'[^']*'|"[^"]*"|\$\([^)]*\)|\S)+)`, line) {
			if strings.ContainsAny(word[:1], "#&|>;") {
				break
			}
			if word[0] == '\'' || word[0] == '"' {
				word = unquote.Replace(word)
			}
			args = append(args, word)
		}
		if len(args) > 0 {
			lines = append(lines, args)
		}
	}
	return lines
}

// unattended returns the flags that let a command line run quickly with no terminal. It reports
// false for one that needs a robot, a running mission, or data or code that only the reader has.
func unattended(t *testing.T, folder string, args []string) (flags []string, runs bool) {
	if len(args) < 2 || regexp.MustCompile(`DATA|thrifty|serial:|udp:|tcp:|--view`).MatchString(strings.Join(args, " ")) {
		return nil, false
	}
	builtin := slices.Contains(profiles.Builtins(), args[1])
	if _, err := os.Stat(filepath.Join(folder, args[1])); err != nil && !builtin {
		return nil, false
	}
	switch args[0] {
	case "check", "fuse":
		return nil, true
	case "compare":
		return []string{"--seeds", "2", "--set", "robot.budget_samples=8"}, true
	case "replay":
		return []string{"--headless", "--out", t.TempDir()}, true
	case "run":
		return []string{"--headless", "--set", "robot.budget_samples=8"}, builtin || slices.Contains(args, "--rehearse")
	}
	return nil, false
}

// Each page's commands run in order in a folder of their own. With --help, the others are parsed
// by the real grammar and do nothing.
func TestManualCommandsRun(t *testing.T) {
	t.Parallel()
	for _, p := range manual(t) {
		t.Run(p.path, func(t *testing.T) {
			t.Parallel()
			folder, ran := readersFolder(t), 0
			for _, args := range p.commandLines() {
				flags, runs := unattended(t, folder, args)
				if runs {
					ran++
				} else {
					flags = []string{"--help"}
				}
				command := exec.Command(binary, append(args, flags...)...)
				command.Dir = folder
				t.Log(command.Args[1:])
				if output, err := command.CombinedOutput(); err != nil {
					t.Errorf("%v\n%s", err, output)
				}
			}
			if p.path == "README.md" && ran < 2 {
				t.Errorf("only %d of its commands can be run as they stand", ran)
			}
		})
	}
}
