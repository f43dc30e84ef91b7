//go:build unix

package main

import (
	"bufio"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

var sklearnPython = flag.String("sklearn-python", "python3", "a Python with scikit-learn, for BenchmarkPeers")

// scoreAt returns a map's RMSE at some test rows, and the share of them in its 95% intervals for a reading.
func scoreAt(t testing.TB, predicted, test string) (rmse, coverage float64) {
	truth, rows := rowsOf(t, test), rowsOf(t, predicted)
	for i, row := range rows {
		miss := number(t, row[2]) - number(t, truth[i][2])
		if rmse += miss * miss; math.Abs(miss) <= 1.96*number(t, row[len(row)-1]) {
			coverage++
		}
	}
	return math.Sqrt(rmse / float64(len(truth))), coverage / float64(len(truth))
}

func fuseAt(t testing.TB, train, test, out string) {
	if log, err := exec.Command(binary, "fuse", train, "--at", test, "--out", out).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, log)
	}
}

func pair(t testing.TB, name string) (train, test string) {
	if name == "heaton" {
		return sharedFile(t, "data/heaton/train.csv"), sharedFile(t, "data/heaton/test.csv")
	}
	return sharedFile(t, "data/points/"+name+"-train.csv"), sharedFile(t, "data/points/"+name+"-test.csv")
}

// bestPeers holds the lower RMSE of gstat and scikit-learn, as BenchmarkPeers measures them.
var bestPeers = []struct {
	name string
	rmse float64
}{{"meuse", 168.6}, {"coalash", 1.219}, {"rainfall", 320.6}, {"jacksboro200", 90.6}, {"jacksboro2000", 43.8}, {"jacksboro20000", 20.9}}

func TestMapsAreBetterThanThePeers(t *testing.T) {
	out, logRatios := filepath.Join(t.TempDir(), "map.csv"), 0.0
	for _, peer := range bestPeers {
		train, test := pair(t, peer.name)
		fuseAt(t, train, test, out)
		rmse, coverage := scoreAt(t, out, test)
		t.Logf("%s: RMSE %.4g, %.3f of the better peer's; coverage %.1f%%", peer.name, rmse, rmse/peer.rmse, 100*coverage)
		if logRatios += math.Log(rmse / peer.rmse); rmse > 1.1*peer.rmse || coverage < 0.9 || coverage > 0.98 {
			t.Errorf("%s is out of bounds", peer.name)
		}
	}
	if mean := math.Exp(logRatios / float64(len(bestPeers))); mean > 0.95 {
		t.Errorf("the geometric mean is %.3f", mean)
	}
}

func TestWideGapsAreBridged(t *testing.T) {
	train, test := pair(t, "heaton")
	out := filepath.Join(t.TempDir(), "map.csv")
	fuseAt(t, train, test, out)
	rmse, coverage := scoreAt(t, out, test)
	if t.Logf("RMSE %.3f, coverage %.1f%%", rmse, 100*coverage); rmse > 1.64 || coverage < 0.9 || coverage > 0.98 {
		t.Fail()
	}
}

// BenchmarkPeers sets our whole process against the seconds that each peer says it spent in fitting
// and predicting. Run it with -benchtime 5x; scikit-learn runs once.
func BenchmarkPeers(b *testing.B) {
	for _, name := range []string{"meuse", "coalash", "rainfall", "jacksboro200", "jacksboro2000", "jacksboro20000", "heaton"} {
		b.Run(name, func(b *testing.B) {
			train, test := pair(b, name)
			out := filepath.Join(b.TempDir(), "map.csv")
			seconds := map[string][]float64{}
			note := func(tool string, took float64) {
				seconds[tool] = append(seconds[tool], took)
				rmse, _ := scoreAt(b, out, test)
				b.ReportMetric(rmse, tool+"-rmse")
				b.ReportMetric(slices.Sorted(slices.Values(seconds[tool]))[len(seconds[tool])/2], tool+"-s")
			}
			peer := func(tool, program, script string) {
				said, err := exec.Command(program, sharedFile(b, "peers/"+script), train, test, out).Output()
				if err != nil {
					b.Logf("%s did not run: %v", tool, err)
					return
				}
				note(tool, number(b, strings.TrimSpace(string(said))))
			}
			for b.Loop() {
				started := time.Now()
				fuseAt(b, train, test, out)
				note("fieldfuse", time.Since(started).Seconds())
				peer("gstat", "Rscript", "gstat_map.R")
			}
			if len(rowsOf(b, train)) <= 2000 {
				peer("sklearn", *sklearnPython, "sklearn_map.py")
			}
		})
	}
}

// writeLog makes a sounder's log of a square kilometre: two boats on alternate lanes, with times.
func writeLog(t testing.TB, rows int) string {
	path, random := filepath.Join(t.TempDir(), "log.csv"), rand.New(rand.NewPCG(1, 1))
	file, err := os.Create(path)
	check(t, err)
	w, lanes := bufio.NewWriter(file), math.Ceil(math.Sqrt(float64(rows)/100))
	_, _ = w.WriteString("t_s,robot,x,y,depth\n")
	for row := range rows {
		lane, along := math.Modf(lanes * float64(row) / float64(rows))
		x, y := 1000*(lane+0.5)/lanes+random.NormFloat64()/4, 1000*along
		depth := 10 + 3*math.Sin(x/90)*math.Cos(y/140) + math.Sin(x/17+y/23) + 0.1*random.NormFloat64()
		_, _ = fmt.Fprintf(w, "%.1f,boat-%d,%.2f,%.2f,%.2f\n", float64(row)/10, int(lane)%2, x, y, depth)
	}
	check(t, w.Flush())
	check(t, file.Close())
	return path
}

func BenchmarkFuseLogs(b *testing.B) {
	for _, rows := range []int{10_000, 100_000, 1_000_000} {
		log, out := writeLog(b, rows), filepath.Join(b.TempDir(), "map.tif")
		for _, method := range []string{"auto", "fudge"} {
			b.Run(fmt.Sprintf("%d rows and cells/%s", rows, method), func(b *testing.B) {
				for b.Loop() {
					command := exec.Command(binary, "fuse", log, "--method", method, "--cell-m", fmt.Sprint(1000/math.Sqrt(float64(rows))), "--out", out)
					check(b, command.Run())
					b.ReportMetric(peakMB(command), "MB")
				}
			})
		}
	}
}
