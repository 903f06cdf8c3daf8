// Package parallel spreads work over every core and keeps its order.
package parallel

import (
	"iter"
	"runtime"
)

// readAhead is how many inputs may be waiting for each worker.
const readAhead = 16

// Map yields f of each input, in order. It reads only a little ahead, so memory
// stays flat however long the input is.
func Map[In, Out any](inputs iter.Seq[In], f func(In) Out) iter.Seq[Out] {
	type job struct {
		in  In
		out chan Out
	}
	return func(yield func(Out) bool) {
		workers := runtime.GOMAXPROCS(0)
		// Workers take from jobs and finish in any order, while the caller waits for each
		// result of ordered in turn. That queue has no inputs, so it keeps none alive.
		jobs := make(chan job, readAhead*workers)
		ordered := make(chan chan Out, readAhead*workers)
		stop := make(chan struct{})
		defer close(stop)

		for range workers {
			go func() {
				for j := range jobs {
					j.out <- f(j.in)
				}
			}()
		}
		go func() {
			defer close(jobs)
			defer close(ordered)
			for in := range inputs {
				j := job{in: in, out: make(chan Out, 1)}
				select {
				case ordered <- j.out:
					jobs <- j
				case <-stop:
					return
				}
			}
		}()
		for out := range ordered {
			if !yield(<-out) {
				return
			}
		}
	}
}
