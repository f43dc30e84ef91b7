package screen

import (
	"cmp"
	"math"
	"slices"

	"fieldfuse/core/geo"
)

// stretch is the part of a track between two jumps.
type stretch struct {
	readings []int
	sizeM    float64
	// A stretch that is neither believed nor contradicted goes the way of those next to it in time.
	believed, contradicted bool
}

// rejectContradicted cuts a track at its jumps and believes the stretches that cover the most ground
// first. So a sensor lying on deck is outvoted, however many rows it writes.
func (s *survey) rejectContradicted(w *walk) {
	stretches := s.stretches(w)
	if len(stretches) < 2 {
		return
	}
	s.judge(w, stretches)
	var run []int
	against := 0
	for _, part := range append(stretches, &stretch{believed: true}) {
		if !part.believed {
			if run = append(run, part.readings...); part.contradicted {
				against += len(part.readings)
			}
			continue
		}
		// A short run beside believed ground may be the top of something steep.
		if against > maxRun && 3*against > len(run) {
			for _, i := range run {
				s.reject(i, Contradicted)
			}
		}
		run, against = run[:0], 0
	}
	w.suspects = slices.DeleteFunc(w.suspects, func(b burst) bool {
		within := b.before >= 0 && s.rejected(b.before)
		for _, i := range b.readings {
			if within {
				s.reject(i, Contradicted)
			}
		}
		return within
	})
}

func (s *survey) judge(w *walk, stretches []*stretch) {
	// A stretch this many hot spots wide is believed unless contradicted; others need support.
	const tested, wideEnough = 32, 4
	known := ground{cellM: min(max(w.strideM, s.narrowestM/1000), s.narrowestM/2), cells: map[[2]int32]tally{}}
	for rank, part := range slices.SortedStableFunc(slices.Values(stretches), func(a, b *stretch) int { return cmp.Compare(b.sizeM, a.sizeM) }) {
		votes, agree, against := geo.Thin(part.readings, tested), 0, 0
		for _, i := range votes {
			if gap := known.gap(&s.readings[i]); gap <= w.clash() {
				agree++
			} else if !math.IsInf(gap, 1) {
				against++
			}
		}
		part.contradicted = against > 4*agree && 2*against > len(votes)
		part.believed = !part.contradicted && (rank == 0 || agree > against || part.sizeM > wideEnough*s.narrowestM)
		if part.believed && len(part.readings) > maxRun {
			for _, i := range part.readings {
				known.add(&s.readings[i])
			}
		}
	}
}

func (s *survey) stretches(w *walk) (stretches []*stretch) {
	// A slow sensor takes a few readings over a jump.
	const lag = 3
	from, jump, clash := 0, w.jump(), w.clash()
	step := func(from, to int) float64 { return difference(&s.readings[w.order[from]], &s.readings[w.order[to]]) }
	for to := 1; to <= len(w.order); to++ {
		if to == len(w.order) || step(to-1, to) > jump || step(max(to-lag, from), to) > clash {
			part := w.order[from:to]
			stretches, from = append(stretches, &stretch{readings: part, sizeM: geo.BoundsOf(s.places(geo.Thin(part, summaryReadings))...).SizeM()}), to
		}
	}
	return stretches
}

// ground holds the mean of the believed readings in each square cell.
type ground struct {
	cellM float64
	cells map[[2]int32]tally
}

type tally struct{ sum, count float64 }

func (g ground) cellOf(r *Reading) [2]int32 {
	return [2]int32{int32(int64(math.Floor(r.At.X / g.cellM))), int32(int64(math.Floor(r.At.Y / g.cellM)))}
}

func (g ground) add(r *Reading) {
	cell := g.cellOf(r)
	known := g.cells[cell]
	g.cells[cell] = tally{known.sum + r.Value, known.count + 1}
}

// gap returns a reading's least difference from the nine cells around it, or +Inf if they are empty.
func (g ground) gap(r *Reading) float64 {
	least, centre := math.Inf(1), g.cellOf(r)
	for k := range int32(9) {
		if known, ok := g.cells[[2]int32{centre[0] + k%3 - 1, centre[1] + k/3 - 1}]; ok {
			least = min(least, math.Abs(known.sum/known.count-r.Value))
		}
	}
	return least
}
