package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"image"
	"image/color"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"

	"fieldfuse/core/fusion"
	"fieldfuse/core/geo"
	"fieldfuse/core/palette"
	"fieldfuse/core/partition"
	"fieldfuse/mission"
	"fieldfuse/mission/planning"
	"fieldfuse/mission/trial"
	"fieldfuse/profiles"
)

// These rerun the simulations of Shi et al. (2020).

var (
	wifiRuns      = flag.Int("wifi-runs", 0, "compare the cells over this many runs on each Wi-Fi field; the paper has 45")
	wifiGrids     = flag.String("wifi-grids", "", "keep the smoothed Wi-Fi fields in this folder")
	partitionsPNG = flag.String("partitions-png", "", "draw the four partitions in this file")
)

// smoothedWifi fits the paper's fifth-order polynomial to one of its surveys, and writes it as a grid.
func smoothedWifi(t testing.TB, name string) string {
	terms := func(x, y float64) (row []float64) {
		for i := range 6 {
			for j := range 6 - i {
				row = append(row, math.Pow(x/4.5-1, float64(i))*math.Pow(y/7-1, float64(j)))
			}
		}
		return row
	}
	var design, values []float64
	for _, row := range rowsOf(t, sharedFile(t, "data/wifi/"+name+".csv")) {
		design, values = append(design, terms(number(t, row[0]), number(t, row[1]))...), append(values, number(t, row[2]))
	}
	var fitted mat.VecDense
	check(t, fitted.SolveVec(mat.NewDense(len(values), len(design)/len(values), design), mat.NewVecDense(len(values), values)))
	var grid strings.Builder
	grid.WriteString("ncols 91\nnrows 141\nxllcenter 0\nyllcenter 0\ncellsize 0.1\n")
	for cell := range 91 * 141 {
		fmt.Fprintf(&grid, "%.4f\n", mat.Dot(&fitted, mat.NewVecDense(fitted.Len(), terms(float64(cell%91)/10, 14-float64(cell/91)/10))))
	}
	if *wifiGrids != "" {
		check(t, os.WriteFile(filepath.Join(*wifiGrids, name+".asc"), []byte(grid.String()), 0o644))
	}
	return writeFile(t, name+".asc", grid.String())
}

type cellComparison struct {
	Rows     []trial.Row
	Variants []trial.Variant
}

// compareCells flies plain Voronoi cells and then heterogeneous ones, from random starts among random obstacles.
func compareCells(t testing.TB, grid string, runs int) (result cellComparison) {
	output, err := exec.Command(binary, "compare", "wifi", "--json", "--seeds", fmt.Sprint(runs),
		"--set", "field.truth="+grid, "--set", "area.zone=[]", "--random-homes", "--obstacles", "2",
		"--vary", "plan.weights={speed=0,battery=0,traverse=0},{}").Output()
	check(t, err)
	check(t, json.Unmarshal(output, &result))
	return result
}

// TestWifiCells does not ask that heterogeneous cells win, as they do in the paper: here they tie.
func TestWifiCells(t *testing.T) {
	for _, name := range []string{"wifi2", "wifi3"} {
		result := compareCells(t, smoothedWifi(t, name), max(*wifiRuns, 3))
		var rows []trial.Row
		for _, row := range result.Rows {
			if row.Method == fusion.Pooled {
				t.Logf("%s, %s: RMSE %.3f, %.1f samples, %.0f m, by time %.3g", name, row.Variant, row.RMSE, row.Samples, row.PathM, result.Variants[len(rows)].Curve())
				rows = append(rows, row)
			}
		}
		plain, heterogeneous := rows[0], rows[1]
		t.Logf("p = %.2g", *heterogeneous.PVariant)
		if max(plain.RMSE, heterogeneous.RMSE) > 0.65 || plain.PathM == heterogeneous.PathM {
			t.Errorf("%s: a map is worse than one reading, or the cells changed nothing: %+v", name, rows)
		}
		if *wifiRuns >= 45 && *heterogeneous.PVariant < 0.05 {
			t.Errorf("%s: the cells now differ, which docs/papers.md denies: %+v", name, rows)
		}
	}
}

func BenchmarkWifiCells45Runs(b *testing.B) {
	grid := smoothedWifi(b, "wifi3")
	for b.Loop() {
		compareCells(b, grid, 45)
	}
}

// TestWifiPartitions adds the costs one by one, as the paper's Figure 3 does.
func TestWifiPartitions(t *testing.T) {
	const slow, fast, copter = 0, 1, 2
	profile, err := profiles.Load("wifi", `area.zone=[{circle={centre=[7.5,3.5],radius_m=0.5},blocks=["rover"]}]`)
	check(t, err)
	pixels := geo.GridOver(profile.Area.Bounds, 0.05)
	points := pixels.Centres(profile.Ground.Contains)
	var panels []*plot.Plot
	var cells, obstacles [4]map[int]int
	for i, step := range []struct {
		title   string
		weights partition.Weights
	}{
		{"distance", partition.Weights{Distance: 1}},
		{"+ speed", partition.Weights{Distance: 1, Speed: 2}},
		{"+ battery", partition.Weights{Distance: 1, Speed: 2, Battery: 1.5}},
		{"+ traverse", partition.PaperWeights},
	} {
		s := mission.NewState(profile, 1)
		s.Weights, cells[i], obstacles[i] = step.weights, map[int]int{}, map[int]int{}
		owners, err := new(planning.Advisor).Owners(s, points)
		check(t, err)
		for pixel, owner := range owners {
			at := points[pixel]
			if cells[i][owner]++; profile.Ground.InZone(at) {
				obstacles[i][owner]++
			} else if i == 0 && at.Y > 6 && profile.Robots[owner].Home.DistanceTo(at) > 0.1+min(
				profile.Robots[slow].Home.DistanceTo(at), profile.Robots[fast].Home.DistanceTo(at), profile.Robots[copter].Home.DistanceTo(at)) {
				t.Fatalf("by distance alone, %v is not its nearest robot's", at)
			}
		}
		t.Logf("%s: %d%%, %d%%, %d%%", step.title, 100*cells[i][slow]/len(points), 100*cells[i][fast]/len(points), 100*cells[i][copter]/len(points))
		panels = append(panels, partitionPanel(t, step.title, profile, pixels, owners))
	}
	if cells[1][copter] <= cells[0][copter] || cells[1][slow] >= cells[0][slow] {
		t.Errorf("speed does not move ground from the slowest robot to the fastest: %v", cells)
	}
	if cells[2][copter] >= cells[1][copter] {
		t.Errorf("its short life does not shrink the copter's cell: %v", cells)
	}
	if obstacles[2][copter] > 0 || len(obstacles[3]) != 1 || obstacles[3][copter] == 0 {
		t.Errorf("traverse does not give the copter the far obstacle: %v", obstacles)
	}
	if *partitionsPNG != "" {
		picture := vgimg.New(18*vg.Centimeter, 7.3*vg.Centimeter)
		for i, canvas := range plot.Align([][]*plot.Plot{panels}, draw.Tiles{Rows: 1, Cols: len(panels), PadX: 6}, draw.New(picture))[0] {
			panels[i].Draw(canvas)
		}
		file, err := os.Create(*partitionsPNG)
		check(t, err)
		_, err = vgimg.PngCanvas{Canvas: picture}.WriteTo(file)
		check(t, err)
		check(t, file.Close())
	}
}

func partitionPanel(t *testing.T, title string, profile *profiles.Profile, pixels geo.Grid, owners []int) *plot.Plot {
	colours := map[int]color.RGBA{partition.Nobody: palette.Hex(0), 0: palette.Hex(0xf2b880), 1: palette.Hex(0x9cc5ea), 2: palette.Hex(0xa8dbb0)}
	cells := image.NewRGBA(image.Rect(0, 0, pixels.Cols, pixels.Rows))
	for pixel, owner := range owners {
		cells.Set(pixel%pixels.Cols, pixels.Rows-1-pixel/pixels.Cols, colours[owner])
	}
	robots := plotter.XYLabels{Labels: profile.RobotNames()}
	for _, robot := range profile.Robots {
		robots.XYs = append(robots.XYs, plotter.XY(robot.Home))
	}
	names, err := plotter.NewLabels(robots)
	check(t, err)
	names.Offset = vg.Point{X: -10, Y: -12}
	dots, err := plotter.NewScatter(robots)
	check(t, err)
	panel := plot.New()
	panel.Title.Text = title
	panel.Add(plotter.NewImage(cells, 0, 0, pixels.Bounds().Max.X, pixels.Bounds().Max.Y), dots, names)
	panel.HideAxes()
	return panel
}
