package runner

import (
	"flag"
	"fmt"
	"runtime"
	"testing"
	"unsafe"

	"fieldfuse/core/fusion"
	"fieldfuse/core/geo"
	"fieldfuse/mission"
	"fieldfuse/mission/view"
)

var (
	endurancePlanner = flag.String("endurance-planner", "random", "the planner of the six-hour mission")
	enduranceWired   = flag.Bool("endurance-wired", false, "fly the six-hour mission over MAVLink")
)

// footprint is what the process holds at one moment, and how much of that is the mission's data.
type footprint struct{ heapBytes, dataBytes, goroutines int }

func bytesOf[T any](items []T) int { return cap(items) * int(unsafe.Sizeof(*new(T))) }

func footprintOf(s *mission.State) footprint {
	data := bytesOf(s.Samples) + bytesOf(s.Visited) + bytesOf(s.Fits) + bytesOf(s.Log)
	for _, track := range s.Tracks {
		data += bytesOf(track)
	}
	for _, entry := range s.Log {
		data += len(entry.Text)
	}
	var memory runtime.MemStats
	runtime.GC()
	runtime.GC() // pools are emptied by the second
	runtime.ReadMemStats(&memory)
	return footprint{int(memory.HeapAlloc), data, runtime.NumGoroutine()}
}

// look does what a console does for a frame. Each has a viewport of its own, as if it were being resized.
func (b *bench) look(frame int) {
	b.Snapshot()
	query := view.Query{Pixels: geo.GridOver(b.state.Profile.Area.Bounds, 50+float64(frame)/10), Method: fusion.FuDGE}
	for _, kind := range []view.Kind{view.Mean, view.Uncertainty, view.Partition} {
		query.Layers = append(query.Layers, view.Layer{Kind: kind, Method: fusion.FuDGE})
	}
	if _, err := b.Query(query); err != nil {
		b.t.Fatal(err)
	}
}

// It is not parallel, since it measures the whole process.
func TestSixHoursOfSixteenRobotsGrowOnlyByTheirData(t *testing.T) {
	const hours, framesPerHour, robots = 6, 4, 16
	// The viewer's models hold the samples again, with their neighbours.
	const heapPerDataByte, slackBytes = 3, 1 << 20
	text := fmt.Sprintf("[area]\ncoordinates = 'metres'\ncell_m = 50\n[field]\ntruth = 'hills.asc'\n[plan]\nplanner = %q\n", *endurancePlanner)
	if *enduranceWired {
		text += "[sim]\nloss_pct = 5\n"
	} else {
		text += "[sim]\nideal = true\n"
	}
	for i := range robots {
		text += fmt.Sprintf("[[robot]]\nname = 'r%d'\nhome = [%d, -450]\nspeed_mps = 1\ndwell_s = 10\nnoise_sd = 0.2\nbudget_s = 30000\n", i, 50*i-400)
	}
	b := started(t, text)
	var first footprint
	for hour := 1; hour <= hours; hour++ {
		for frame := (hour-1)*framesPerHour + 1; frame <= hour*framesPerHour; frame++ {
			b.runUntil(func() bool { return b.clock.nowS >= float64(frame)*3600/framesPerHour && !b.work.busy() })
			b.look(frame)
		}
		now := footprintOf(b.state)
		if hour == 1 {
			first = now
		}
		t.Logf("hour %d: %d samples, %+v", hour, len(b.state.Samples), now)
		if grown, data := now.heapBytes-first.heapBytes, now.dataBytes-first.dataBytes; grown > heapPerDataByte*data+slackBytes {
			t.Errorf("by hour %d the heap has grown by %d bytes, for %d of data", hour, grown, data)
		}
		if now.goroutines > first.goroutines {
			t.Errorf("by hour %d there are %d goroutines, from %d", hour, now.goroutines, first.goroutines)
		}
	}
	for _, robot := range b.state.Robots {
		if !robot.Working() || robot.Used.Samples < 20 {
			t.Errorf("%s did not work for the whole time: %+v", robot.Name, robot.Used)
		}
	}
}
