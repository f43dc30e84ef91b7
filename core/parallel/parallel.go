// Package parallel spreads a loop over the machine's cores without changing its result.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Chunks calls work on consecutive ranges [from, to) that cover [0, n). The ranges depend only on
// n and size, so results are the same on any number of cores. A panic in work is raised again in
// the caller, where it can be recovered.
func Chunks(n, size int, work func(from, to int)) {
	var next atomic.Int64
	drain := func() {
		for {
			from := int(next.Add(1)-1) * size
			if from >= n {
				return
			}
			work(from, min(from+size, n))
		}
	}
	workers := min(runtime.GOMAXPROCS(0), (n+size-1)/size)
	if workers <= 1 {
		drain()
		return
	}
	var group sync.WaitGroup
	panics := make(chan any, workers)
	for range workers {
		group.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					panics <- cause
				}
			}()
			drain()
		})
	}
	group.Wait()
	select {
	case cause := <-panics:
		panic(cause)
	default:
	}
}
