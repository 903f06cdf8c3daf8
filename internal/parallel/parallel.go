// Package parallel spreads work over every core and keeps its order.
package parallel

import (
	"iter"
	"runtime"
)

// Map yields f of each input, in order. It reads only a little ahead, so memory
// stays flat however long the input is.
func Map[In, Out any](inputs iter.Seq[In], f func(In) Out) iter.Seq[Out] {
	type job struct {
		in  In
		out chan Out
	}
	return func(yield func(Out) bool) {
		workers := runtime.GOMAXPROCS(0)
		jobs, ordered, stop := make(chan job, 16*workers), make(chan job, 16*workers), make(chan struct{})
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
				j := job{in, make(chan Out, 1)}
				select {
				case ordered <- j:
					jobs <- j
				case <-stop:
					return
				}
			}
		}()
		for j := range ordered {
			if !yield(<-j.out) {
				return
			}
		}
	}
}
