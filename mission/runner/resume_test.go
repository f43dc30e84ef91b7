package runner

import (
	"bytes"
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"fieldfuse/mission"
	"fieldfuse/mission/journal"
	"fieldfuse/mission/view"
)

// A power cut may leave any number of the journal's bytes.
func TestASimulationCutAtAnyByteCarriesOn(t *testing.T) {
	for name, given := range map[string][]string{
		"autopilots":  {pair, "robot.budget_s=500"},
		"on the move": {pair, "robot.budget_s=300", "robot.sample_every_m=20", "plan.planner=lawnmower"},
		"sorties":     {loner, "robot.sorties=3", "robot.kind=boat", "robot.budget_s=150", "robot.swap_s=100", "plan.planner=ucb"},
		"ideal":       {pair, "sim.ideal=true", "plan.planner=ucb"},
		"silent":      {silentTeam, "robot.budget_s=300", "plan.planner=ucb"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			whole := started(t, given[0], given[1:]...)
			whole.finish()
			whole.must(whole.writer.Close())
			whole.writer = nil
			text, err := os.ReadFile(filepath.Join(whole.files.Folder, journal.FileName))
			whole.must(err)
			headerBytes, random := bytes.IndexByte(text, '\n')+1, rand.New(rand.NewPCG(1, 2))
			for cut := range *cuts {
				folder := t.TempDir()
				kept := headerBytes + min(cut, 1)*random.IntN(len(text)-headerBytes)
				whole.must(os.WriteFile(filepath.Join(folder, journal.FileName), text[:kept], 0o644))
				r, err := Resume(Config{Folder: folder, Speed: view.MaxSpeed})
				whole.must(err)
				b, before := &bench{r, t, time.NewTimer(0)}, len(r.state.Samples)
				b.finish()
				b.must(b.writer.Close())
				stored, err := journal.Read(folder)
				b.must(err)
				if samples := stored.State.Samples; !slices.Equal(samples[:before], whole.state.Samples[:before]) || len(samples) < len(whole.state.Samples)*8/10 {
					t.Fatalf("cut at %d: %d samples, of %d uncut\n%s", kept, len(samples), len(whole.state.Samples), b.log())
				}
				seen := map[any]bool{}
				for _, sample := range stored.State.Samples {
					if seen[sample.Sample] && b.state.Robots[sample.Robot].NoiseSD > 0 {
						t.Fatalf("cut at %d: %+v is doubled", kept, sample)
					}
					seen[sample.Sample] = true
				}
				if name != "ideal" { // whose tracks leave out the corners
					b.wantSafe()
				} else if b.state.Phase != mission.Finished {
					t.Fatal(b.log())
				}
			}
		})
	}
}

var cuts = flag.Int("cuts", 5, "how many places to cut each journal at")

func TestASampleIsShownOnlyOnceItIsOnDisk(t *testing.T) {
	b := started(t, pair, "robot.budget_s=400", "plan.planner=ucb")
	heldBack := 0
	b.runUntil(func() bool {
		if shown := b.Snapshot().Samples; shown < len(b.state.Samples) {
			heldBack++
			stored, err := journal.Read(b.files.Folder)
			if b.must(err); shown > len(stored.State.Samples) {
				t.Fatalf("%d samples are shown, and %d stored", shown, len(stored.State.Samples))
			}
		}
		return false
	})
	if heldBack < len(b.state.Samples)/2 {
		t.Errorf("only %d of %d samples waited for the disk", heldBack, len(b.state.Samples))
	}
}

func TestAFullDiskRaisesAnAlarmAndControlGoesOn(t *testing.T) {
	profile, err := load(t, pair, "robot.budget_s=400", "plan.planner=ucb")
	if err != nil {
		t.Fatal(err)
	}
	b := newBench(t, profile, 1)
	if _, err := os.Stat("/dev/full"); err != nil || os.Symlink("/dev/full", filepath.Join(b.config.Folder, "a.tlog")) != nil {
		t.Skip("needs /dev/full")
	}
	b.runUntil(func() bool { return b.diskFailing })
	b.finish()
	b.wantLog("cannot be written and is being kept in memory")
	b.wantSafe()
}
