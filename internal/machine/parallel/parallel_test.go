package parallel_test

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/hookhealth/hookhealth/internal/machine/parallel"
)

func TestMapKeepsTheOrderWhenLaterJobsEndFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		doubled := parallel.Map(slices.Values([]int{5, 4, 3, 2, 1}), func(n int) int {
			time.Sleep(time.Duration(n) * time.Second)
			return 2 * n
		})
		assert.Equal(t, []int{10, 8, 6, 4, 2}, slices.Collect(doubled))
	})
}

// synctest also fails the test if a goroutine is left waiting.
func TestMapStopsReadingWhenTheCallerStops(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stopped := false
		endless := func(yield func(int) bool) {
			n := 0
			for yield(n) {
				n++
			}
			stopped = true
		}
		for n := range parallel.Map(endless, func(n int) int { return n }) {
			if n == 3 {
				break
			}
		}
		synctest.Wait()
		assert.True(t, stopped)
	})
}
