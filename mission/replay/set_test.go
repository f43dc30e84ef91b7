package replay

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"fieldfuse/core/fusion"
	"fieldfuse/core/geo"
	"fieldfuse/core/screen"
	"fieldfuse/mission/model"
	"fieldfuse/mission/readings"
	"fieldfuse/mission/view"
	"fieldfuse/profiles"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestASetPlaysInTimeAndEndsInItsOwnMap(t *testing.T) {
	path, table := filepath.Join(t.TempDir(), "log.csv"), "x,y,robot,value\n"
	for i := range 40 {
		table += fmt.Sprintf("%d,%d,r%d,%g\n", i%8*10, i/8*10, i/20, math.Sin(float64(i%8)/3)+float64(i/8))
	}
	if err := os.WriteFile(path, []byte(table), 0o644); err != nil {
		t.Fatal(err)
	}
	set := must(readings.Read([]string{path}, profiles.Columns{}))
	for i := range set.Data.Samples {
		set.Data.Samples[i].TS = float64(40 - i)
	}
	fused := must(set.Data.Fuse())
	fused.Screening.Rejected = []screen.Rejection{{Sample: 3, Reason: screen.Spike}}
	player := New(must(FromSet(set, must(set.Area("", nil)), fused)), "", 1, func() time.Time { return time.Time{} })

	seek := view.Order{Control: view.Seek}
	seek.Value = 10
	if err := player.Order(seek); err != nil || player.Snapshot().Robots[1].Used.Samples != 10 || player.Snapshot().Samples != 10 {
		t.Errorf("after 10 s: %v, %+v", err, player.Snapshot())
	}
	seek.Value = 40
	if err := player.Order(seek); err != nil || !player.Snapshot().Phase.Over() || player.Snapshot().Robots[0].Rejected.Total() != 1 {
		t.Errorf("at the end: %v, %+v", err, player.Snapshot())
	}
	pixels := geo.GridOver(set.Bounds(), 10)
	got := must(player.Query(view.Query{Pixels: pixels, Layers: []view.Layer{{Kind: view.Mean, Method: fusion.Pooled}}})).Planes[0]
	want := model.NewTeam(set.Data, fused.Fit).At(pixels.Centres(func(geo.Point) bool { return true })).Fused(fusion.Pooled).Mean
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-4 }) {
		t.Errorf("got %v, want %v", got, want)
	}
}
