package replay

import (
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"fieldfuse/mission/journal"
	"fieldfuse/mission/view"
)

// BenchmarkLongMission has the engine fly 8 robots for 6 hours, and take 100,000 samples.
func BenchmarkLongMission(b *testing.B) {
	folder := fly(b, 8, 6*3600, "random")
	b.Run("open", func(b *testing.B) {
		var w *watched
		for b.Loop() {
			w = watch(must(journal.Read(folder)))
			w.Snapshot()
		}
		var memory runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&memory)
		b.ReportMetric(float64(memory.HeapAlloc)/1e6, "MB-held")
		b.ReportMetric(float64(len(w.stored.State.Samples)), "samples")
	})
	w, random := watch(must(journal.Read(folder))), rand.New(rand.NewPCG(1, 1))
	seek := func() view.Snapshot {
		_ = w.do(view.Seek, random.Float64()*w.stored.State.TS)
		return w.Snapshot()
	}
	mean := func(s view.Snapshot) view.Query {
		query := everyLayer(s, 90)
		query.Layers, query.Score = query.Layers[:1], false
		return query
	}
	b.Run("seek", func(b *testing.B) {
		var worst time.Duration
		for b.Loop() {
			start := time.Now()
			seek()
			worst = max(worst, time.Since(start))
		}
		b.ReportMetric(worst.Seconds()*1e3, "ms-worst")
	})
	b.Run("seek-and-map", func(b *testing.B) {
		for b.Loop() {
			must(w.Query(mean(seek())))
		}
	})
	b.Run("whole-sparkline", func(b *testing.B) {
		for b.Loop() {
			w.viewer = view.NewViewer(w.stored.Profile)
			_ = w.do(view.Seek, w.stored.State.TS)
			w.settled(mean(w.Snapshot()))
		}
	})
}
