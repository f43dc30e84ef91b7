package main

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"fieldfuse/core/geo"
	"fieldfuse/mission/export"
)

// binary is the real program, built once for these tests.
var binary string

func TestMain(m *testing.M) {
	folder, err := os.MkdirTemp("", "fieldfuse")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(folder)
	binary = filepath.Join(folder, "fieldfuse")
	if output, err := exec.Command("go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		panic(string(output))
	}
	m.Run()
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/scripts",
		Setup: func(env *testscript.Env) error {
			testdata, err := filepath.Abs("testdata")
			env.Setenv("TESTDATA", testdata)
			env.Setenv("PATH", filepath.Dir(binary)+string(os.PathListSeparator)+env.Getenv("PATH"))
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// refused runs fieldfuse and expects exit status 2.
			"refused": func(ts *testscript.TestScript, _ bool, args []string) {
				if err := ts.Exec("fieldfuse", args...); fmt.Sprint(err) != "exit status 2" {
					ts.Fatalf("got %v, want exit status 2", err)
				}
			},
		},
	})
}

// sharedFile skips a test that needs data which may not be copied into this repository.
func sharedFile(t testing.TB, name string) string {
	t.Helper()
	path, _ := filepath.Abs(filepath.Join("..", "shared", name))
	if _, err := os.Stat(path); err != nil {
		t.Skipf("needs %s, which is not part of this repository", name)
	}
	return path
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fly runs a headless mission and returns its folder and summary.
func fly(t testing.TB, profile string, args ...string) (folder string, summary export.Summary) {
	t.Helper()
	folder = t.TempDir()
	command := exec.Command(binary, append([]string{"run", profile, "--headless", "--json", "--out", folder}, args...)...)
	var log bytes.Buffer
	command.Stderr = &log
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &log)
	}
	check(t, json.Unmarshal(output, &summary))
	return folder, summary
}

// rowsOf returns a CSV file's rows, less its header.
func rowsOf(t testing.TB, path ...string) [][]string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	check(t, err)
	rows, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	check(t, err)
	return rows[1:]
}

func number(t testing.TB, text string) float64 {
	t.Helper()
	value, err := strconv.ParseFloat(text, 64)
	check(t, err)
	return value
}

type fix struct {
	tS float64
	at geo.Point
}

func tracksOf(t testing.TB, folder string) map[string][]fix {
	t.Helper()
	tracks := map[string][]fix{}
	for _, row := range rowsOf(t, folder, "tracks.csv") {
		tracks[row[1]] = append(tracks[row[1]], fix{number(t, row[0]), geo.Point{X: number(t, row[2]), Y: number(t, row[3])}})
	}
	return tracks
}

func writeFile(t testing.TB, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	check(t, os.WriteFile(path, []byte(text), 0o644))
	return path
}
