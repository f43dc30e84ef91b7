package replay

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"fieldfuse/core/fusion"
	"fieldfuse/core/geo"
	"fieldfuse/mission"
	"fieldfuse/mission/journal"
	"fieldfuse/mission/runner"
	"fieldfuse/mission/view"
	"fieldfuse/profiles"
)

// fly runs a mission on the engine, with robots that sample on the move, and returns its folder.
func fly(t testing.TB, robots int, budgetS float64, planner string) string {
	t.Helper()
	folder := t.TempDir()
	grid := "ncols 20\nnrows 20\nxllcorner 0\nyllcorner 0\ncellsize 50\n"
	for cell := range 400 {
		grid += fmt.Sprintf("%.2f ", 20+5*math.Sin(float64(cell%20)/2)*math.Cos(float64(cell/20)/3))
	}
	text := fmt.Sprintf("[area]\ncoordinates = 'metres'\n[field]\ntruth = 'hills.asc'\n[plan]\nplanner = %q\n", planner)
	for i := range robots {
		text += fmt.Sprintf("[[robot]]\nname = 'rover-%d'\nkind = 'rover'\nhome = [%d, 10]\nspeed_mps = 2\nsample_every_m = 3.4\nnoise_sd = 0.2\nbudget_s = %g\nreserve_pct = 0\n", i, 100+100*i, budgetS)
	}
	write(t, filepath.Join(folder, "hills.asc"), []byte(grid))
	profile := must(profiles.Load(write(t, filepath.Join(folder, "p.toml"), []byte(text))))
	must(must(runner.New(runner.Config{Profile: profile, Seed: 1, Folder: folder, Speed: view.MaxSpeed, AutoStart: true})).Run())
	return folder
}

func write(t testing.TB, path string, data []byte) string {
	t.Helper()
	if err := os.WriteFile(path, data, 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

// watched is a player on a wall clock that the test moves.
type watched struct {
	*Player
	wall time.Time
}

func watch(stored *journal.Mission) *watched {
	w := &watched{}
	w.Player = New(stored, "", 1, func() time.Time { return w.wall })
	return w
}

func (w *watched) do(control view.Control, value float64) error {
	order := view.Order{Control: control}
	order.Value = value
	return w.Order(order)
}

func everyLayer(s view.Snapshot, cells float64) view.Query {
	query := view.Query{Pixels: geo.GridOver(s.Bounds, s.Bounds.SizeM()/cells), Method: fusion.FuDGE, Score: true, Probe: new(s.Bounds.Centre())}
	for _, kind := range []view.Kind{view.Mean, view.Uncertainty, view.Own, view.Partition, view.Weight, view.Truth, view.Error} {
		for _, method := range s.Methods {
			query.Layers = append(query.Layers, view.Layer{Kind: kind, Method: method})
		}
	}
	return query
}

// settled asks again for as long as a console would.
func (w *watched) settled(query view.Query) view.Picture {
	for {
		before := w.Snapshot().Revision
		if picture := must(w.Query(query)); w.Snapshot().Revision == before {
			return picture
		}
	}
}

// sight is all that an operator can see, as text, in which NaN equals NaN.
func (w *watched) sight() (view.Snapshot, string) {
	s := w.Snapshot()
	picture := w.settled(everyLayer(s, 8))
	probe := picture.Probe
	s.Revision, s.Clock.Speed, s.Clock.Paused, picture.Query, picture.Probe = 0, 0, false, view.Query{}, nil
	return s, fmt.Sprintf("%v %v", picture, probe)
}

func storedMissions(t *testing.T) []*journal.Mission {
	var all []*journal.Mission
	for _, folder := range append(must(filepath.Glob("../../testdata/format-*")), fly(t, 2, 100, "lawnmower")) {
		all = append(all, must(journal.Read(folder)))
	}
	return all
}

func TestSeekingGivesWhatPlayingDoesAtAnySpeed(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 1))
	for _, stored := range storedMissions(t) {
		jumper := watch(stored)
		jumper.index = newIndex(stored, 1+random.IntN(20))
		for round := range 8 {
			// Whatever it has been through, and whatever its viewer has kept, must leave no trace.
			_ = jumper.do([]view.Control{view.StepSample, view.JumpToEvent}[round%2], random.NormFloat64())
			jumper.sight()
			tS := math.Round(4*random.Float64()*stored.State.TS) / 4
			if round%6 == 0 {
				tS = stored.State.TS
			}
			_ = jumper.do(view.Seek, tS)

			player := watch(stored)
			for leftS := tS; leftS > 0; {
				speed, stepS := math.Exp2(float64(random.IntN(5)-1)), min(leftS, float64(1+random.IntN(40))/4)
				_, _ = player.do(view.SetSpeed, speed), player.do(view.Play, 0)
				player.wall, leftS = player.wall.Add(time.Duration(stepS/speed*1e9)), leftS-stepS
				_ = player.do(view.Pause, 0)
				player.wall = player.wall.Add(time.Hour)
			}
			sought, soughtPicture := jumper.sight()
			played, playedPicture := player.sight()
			if !reflect.DeepEqual(sought, played) || soughtPicture != playedPicture {
				t.Fatalf("%s at %g s:\nsought %+v\n%s\nplayed %+v\n%s", stored.Path, tS, sought, soughtPicture, played, playedPicture)
			}
		}
	}
}

func TestEveryStateIsThePlainSumOfItsRecords(t *testing.T) {
	for _, stored := range storedMissions(t) {
		x, plain := newIndex(stored, 7), []*mission.State{mission.NewState(stored.Profile, stored.Seed)}
		for _, record := range stored.Records {
			next := plain[len(plain)-1].Copy()
			_ = next.Apply(record)
			plain = append(plain, next)
		}
		var state *mission.State
		for _, n := range rand.New(rand.NewPCG(7, 2)).Perm(len(plain)) {
			state = x.stateAfter(n, state)
			// A ground holds functions, which are never equal.
			got := state.Copy()
			if got.Ground = plain[n].Ground; !reflect.DeepEqual(got, plain[n]) || !reflect.DeepEqual(state.Ground.Zones(), got.Ground.Zones()) {
				t.Fatalf("%s differs after %d records", stored.Path, n)
			}
		}
	}
}

func TestStepsAndJumpsMissNothingEitherWay(t *testing.T) {
	stored := must(journal.Read(fly(t, 2, 100, "lawnmower")))
	w, total := watch(stored), len(stored.State.Samples)
	for _, way := range []int{1, -1} {
		for step := 1; step <= total; step++ {
			if err, s := w.do(view.StepSample, float64(way)), w.Snapshot(); err != nil || !s.Clock.Paused || s.Samples != (way*step+total*(1-way)/2) {
				t.Fatalf("step %d by %d: %d samples, %v", step, way, s.Samples, err)
			}
		}
		if w.do(view.StepSample, float64(way)) == nil {
			t.Error("it stepped past the end")
		}
	}
	var want, on, back []float64
	for _, entry := range stored.State.Log {
		if entry.Level != mission.Detail {
			want = append(want, entry.TS)
		}
	}
	for err := w.do(view.Seek, 0); err == nil; err = w.do(view.JumpToEvent, 1) {
		on = append(on, w.Snapshot().Clock.TS)
	}
	for err := error(nil); err == nil; err = w.do(view.JumpToEvent, -1) {
		back = append([]float64{w.Snapshot().Clock.TS}, back...)
	}
	if want = slices.Compact(want); len(want) < 3 || !slices.Equal(on, want) || !slices.Equal(back, want) {
		t.Errorf("events are at %v, but it went by %v and %v", want, on, back)
	}
}

func TestALongErrorHistoryGrowsDuringPlayAndFillsInAfterIt(t *testing.T) {
	stored := must(journal.Read(fly(t, 4, 3000, "random")))
	w := watch(stored)
	query := everyLayer(w.Snapshot(), 4)
	var playing view.Picture
	for tS := 2700.0; tS < 2780; tS += 10 {
		_ = w.do(view.Seek, tS)
		playing = must(w.Query(query))
	}
	revision := w.Snapshot().Revision
	paused := must(w.Query(query))
	if n := len(playing.Errors); n == 0 || playing.Errors[n-1].TS < 2500 || len(paused.Errors) <= n || w.Snapshot().Revision == revision {
		t.Errorf("in play %v, and then %v", playing.Errors, paused.Errors)
	}
}

func TestARefitKnowsOnlyTheSamplesUntilThen(t *testing.T) {
	stored := must(journal.Read(fly(t, 2, 200, "lawnmower")))
	w := watch(stored)
	_, _ = w.do(view.Seek, 100), w.do(view.Pause, 0)
	before, beforePicture := w.sight()
	for _ = w.do(view.Refit, 1); w.Snapshot().Fusing; {
		time.Sleep(time.Millisecond)
	}
	data := stored.State.Data()
	data.Samples, data.Components = data.Samples[:before.Samples], mixtureComponents
	after, afterPicture := w.sight()
	if want := must(data.Fuse()); !reflect.DeepEqual(after.Fusion.Verdict, want.Verdict) || len(want.Scores) != 4 || len(after.Methods) != 4 || afterPicture == beforePicture {
		t.Errorf("got %+v, want %+v", after.Fusion, want.Verdict)
	}
	_, _ = w.do(view.Seek, 110), w.do(view.Seek, 100)
	if again, picture := w.sight(); !reflect.DeepEqual(again, before) || picture != beforePicture {
		t.Error("the refit left a trace")
	}
}

func TestTheJournalHoldsTheSettingsAndOrders(t *testing.T) {
	stored := must(journal.Read(fly(t, 1, 60, "random")))
	s := watch(stored).Snapshot()
	if !strings.Contains(s.Timeline.Origin, "random, seed 1, recorded by fieldfuse") || s.Robots[0].Budget.S != 60 || s.Bounds.SizeM() < 1000 ||
		s.Timeline.Events[0].Text != "mission started" || !s.Timeline.StartedAt.Equal(stored.StartedAt) {
		t.Errorf("%+v\n%+v", s, s.Timeline)
	}
}

func TestAReplayTakesNoOrders(t *testing.T) {
	w := watch(must(journal.Read("../../testdata/format-1")))
	if err := w.Order(view.Order{Instruction: mission.Instruction{Command: mission.Command{Verb: mission.Recall}}}); err == nil || !w.Snapshot().Clock.Replay {
		t.Error("it took an order, or is not marked as a replay")
	}
}
