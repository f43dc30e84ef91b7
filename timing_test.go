//go:build linux

package main

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// workload is a generated mission: rovers that measure on the move, inside a wavy shore.
type workload struct {
	name                                      string
	robots, samples, cells, vertices, lengthS int
}

func workloads() []workload {
	all := slices.Repeat([]workload{{"Small", 3, 1000, 10_000, 1000, 600}}, 6)
	all[1].name, all[1].robots = "Robots ×10", 10*all[0].robots
	all[2].name, all[2].samples = "Samples ×10", 10*all[0].samples
	all[3].name, all[3].cells = "Cells ×10", 10*all[0].cells
	all[4].name, all[4].vertices = "Vertices ×10", 10*all[0].vertices
	all[5].name, all[5].lengthS, all[5].samples = "Journal ×10", 10*all[0].lengthS, 10*all[0].samples
	return all
}

func (w workload) cellM() float64 { return math.Sqrt(math.Pi * 430 * 430 / float64(w.cells)) }

// profile writes the mission's profile and its area, and returns the profile's path.
func (w workload) profile(t testing.TB) string {
	const speedMps, usableShare = 2, 0.85
	ring := make([]string, w.vertices+1)
	for i := range ring {
		angle := 2 * math.Pi * float64(i%w.vertices) / float64(w.vertices)
		radiusM := 430 + 45*math.Sin(5*angle) + 6*math.Sin(61*angle)
		ring[i] = fmt.Sprintf("[%.4f,%.4f]", 500+radiusM*math.Cos(angle), 500+radiusM*math.Sin(angle))
	}
	area := writeFile(t, "shore.geojson", `{"type":"Polygon","coordinates":[[`+strings.Join(ring, ",")+"]]}")
	text := fmt.Sprintf("[area]\ncoordinates = 'metres'\nfile = %q\ncell_m = %f\n[field]\ntruth = 'builtin:jacksboro.asc'\n", area, w.cellM())
	for i := range w.robots {
		text += fmt.Sprintf("[[robot]]\nname = 'r%d'\nhome = [%d, 350]\nspeed_mps = %d\nnoise_sd = 3\nbudget_s = %d\nsample_every_m = %f\n",
			i, 300+400*i/w.robots, speedMps, w.lengthS, usableShare*speedMps*float64(w.lengthS*w.robots)/float64(w.samples))
	}
	return writeFile(t, "mission.toml", text)
}

// timings is a table with a row for each feature and a column for each workload.
type timings struct {
	features []string
	cells    map[string][]string
}

func (t *timings) add(feature, cell string) {
	if t.cells[feature] == nil {
		t.features = append(t.features, feature)
	}
	if t.cells[feature] = append(t.cells[feature], cell); testing.Verbose() {
		fmt.Println(feature+":", cell)
	}
}

func (t *timings) markdown(columns []string) string {
	text := "| | " + strings.Join(columns, " | ") + " |\n|" + strings.Repeat("---|", 1+len(columns)) + "\n"
	for _, feature := range t.features {
		text += "| " + feature + " | " + strings.Join(t.cells[feature], " | ") + " |\n"
	}
	return text
}

// stopwatch times one workload.
type stopwatch struct {
	*desk
	workload
	table *timings
}

// BenchmarkEverything times each feature through the real program, and prints the table of docs/measurements.md.
func BenchmarkEverything(b *testing.B) {
	table, columns := &timings{cells: map[string][]string{}}, []string{}
	for _, load := range workloads() {
		b.Run(load.name, func(b *testing.B) {
			if b.N > 1 || slices.Contains(columns, load.name) {
				b.Skip("each is timed once; give -benchtime 1x")
			}
			columns = append(columns, load.name)
			s, profile := stopwatch{newDesk(b), load, table}, load.profile(b)
			s.timeCommands(profile)
			s.timeSetup(profile)
			s.timeLiveConsole()
			s.timeReplay()
		})
	}
	fmt.Print(table.markdown(columns))
}

// forgetPeak keeps this process's own peak memory out of the figure of a child, which inherits it.
func forgetPeak() {
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // without it the figures are only too high
}

func usage(command *exec.Cmd, wall time.Duration) string {
	cpu := command.ProcessState.UserTime() + command.ProcessState.SystemTime()
	return fmt.Sprintf("%.2f / %.2f / %.0f", wall.Seconds(), cpu.Seconds(), peakMB(command))
}

func (s stopwatch) timeCommand(feature string, args ...string) {
	s.t.Helper()
	forgetPeak()
	command, start := s.command(args...), time.Now()
	if output, err := command.CombinedOutput(); err != nil {
		s.t.Fatalf("%v: %v\n%s", args, err, output)
	}
	s.table.add(feature, usage(command, time.Since(start)))
}

func (s stopwatch) timeCommands(profile string) {
	s.timeCommand("`check`", "check", profile)
	s.timeCommand("`run --headless`", "run", profile, "--headless", "--out", "flown")
	s.timeCommand("The same over MAVLink, `lawnmower`", "run", profile, "--headless", "--out", "wired", "--set", "plan.planner=lawnmower", "--set", "sim.latency_s=0.1")
	s.timeCommand("`compare`, two seeds of `ucb`", "compare", profile, "--seeds", "2", "--set", "plan.planner=ucb")
	s.timeCommand("`resume --headless`, the last tenth", "resume", s.cutOff("resumed"), "--headless")
	s.timeCommand("`replay --headless`", "replay", "flown", "--headless", "--out", "rebuilt")
	s.timeCommand("`fuse` to a GeoTIFF", "fuse", "flown/samples.csv", "--cell-m", fmt.Sprint(s.cellM()), "--out", "map.tif")
	s.timeCommand("`inspect` one `.tlog`", "inspect", "wired/r0.tlog")
}

// cutOff makes a folder of the flown mission, as if its process had died nine tenths of the way through.
func (s stopwatch) cutOff(folder string) string {
	record, err := os.ReadFile(filepath.Join(s.dir, "flown", "journal.jsonl"))
	check(s.t, err)
	header := bytes.IndexByte(record, '\n')
	kept := 1 + bytes.LastIndexByte(record[:header+(len(record)-header)*9/10], '\n')
	check(s.t, os.Mkdir(filepath.Join(s.dir, folder), 0o755))
	check(s.t, os.WriteFile(filepath.Join(s.dir, folder, "journal.jsonl"), record[:kept], 0o644))
	return folder
}

func (s stopwatch) since(feature string, start time.Time) {
	s.table.add(feature, fmt.Sprint(time.Since(start).Milliseconds(), " ms"))
}

// timeOpening times a console from its launch until it shows some texts.
func (s stopwatch) timeOpening(feature string, texts []string, args ...string) *terminal {
	start, term := time.Now(), s.open(120, 40, args...)
	term.press("", texts...)
	s.since(feature, start)
	return term
}

// stroke is a key, and a text that the screen lacks until the key has had its effect.
type stroke struct{ key, text string }

func (s stopwatch) timeStroke(term *terminal, stroke stroke) time.Duration {
	s.t.Helper()
	time.Sleep(100 * time.Millisecond) // as between a person's keys
	if term.shows(stroke.text) {
		s.t.Fatalf("%q is there before %q is pressed:\n%s", stroke.text, stroke.key, term.text())
	}
	start := time.Now()
	term.press(stroke.key, stroke.text)
	return time.Since(start)
}

func (s stopwatch) timeStrokes(feature string, term *terminal, strokes ...stroke) {
	s.t.Helper()
	var ms []int64
	for _, stroke := range strokes {
		ms = append(ms, s.timeStroke(term, stroke).Milliseconds())
	}
	s.t.Log(feature, ms)
	slices.Sort(ms)
	s.table.add(feature, fmt.Sprintf("%d / %d ms", ms[len(ms)/2], ms[len(ms)-1]))
}

func (s stopwatch) timeSetup(profile string) {
	start, term := time.Now(), s.timeOpening("Console: first frame", []string{"SETUP", "r0"}, "run", profile)
	term.press("", "×1.5")
	s.since("Console: plan and outlook", start)
	s.timeStrokes("Keys in setup: median / worst", term, stroke{"2", "▸2"}, stroke{"?", "this help"}, stroke{"?", "Routes"}, stroke{"e", "r1 budget_s:"})
	term.press("\x03")
	check(s.t, term.command.Wait())
}

func (s stopwatch) timeLiveConsole() {
	s.open(120, 40, "resume", s.cutOff("live"), "--speed", "1").press("", "SIMULATION", "RMSE")
	s.timeCommand("`status`", "status")
	term := s.timeOpening("`attach`, to the map", []string{"r0", "RMSE"}, "attach")
	s.timeStrokes("Keys in a mission: median / worst", term, stroke{"2", "▸2"}, stroke{down, "esc back"}, stroke{"?", "this help"}, stroke{"?", "FuDGE mean"},
		stroke{" ", "paused"}, stroke{" ", "1×"}, stroke{"H", "operator: hold"}, stroke{"G", "operator: resume"})
	s.timeStrokes("Keys that change its map: median / worst", term, stroke{"l", "uncertainty"}, stroke{"L", "FuDGE mean"}, stroke{"m", "gPoE mean"},
		stroke{"l", "uncertainty"}, stroke{"m", "pooled"})
	status, _ := s.status()
	check(s.t, syscall.Kill(status.PID, syscall.SIGKILL))
}

func (s stopwatch) timeReplay() {
	forgetPeak()
	start, term := time.Now(), s.timeOpening("`replay`: first frame", []string{"REPLAY", "r0"}, "replay", "flown", "--speed", "0.01")
	term.press("j", "Go to")
	term.press(fmt.Sprint(s.lengthS * 3 / 4))
	s.table.add("`replay`: a far seek, to the map", fmt.Sprint(s.timeStroke(term, stroke{"\r", "RMSE"}).Milliseconds(), " ms"))
	s.timeStrokes("Keys in a replay: median / worst", term, stroke{".", "Sample "}, stroke{"l", "uncertainty"}, stroke{"2", "▸2"}, stroke{"y", "Why, at"}, stroke{"\x1b[H", " 00:00/"})
	term.press("q")
	check(s.t, term.command.Wait())
	s.table.add("That whole replay", usage(term.command, time.Since(start)))
}
