package eval

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/hookhealth/hookhealth/health"
)

func TestATimeoutThatPassesBetweenTheSidesIsNoChange(t *testing.T) {
	timeout := time.Unix(60, 0)
	for _, c := range []struct {
		name  string
		start time.Time
		late  health.Status // what the base answers after the timeout
		want  health.Status
	}{
		{"the same check", timeout.Add(-time.Millisecond), health.Degraded, health.Degraded},
		{"a real change across a tick", timeout.Add(-time.Millisecond), health.Progressing, health.Progressing},
		{"a real change within a second", timeout, health.Progressing, health.Progressing},
	} {
		now := c.start
		check := func(late health.Status) func() Answer {
			return func() Answer {
				status := late
				if now.Before(timeout) {
					status = health.Progressing
				}
				now = now.Add(time.Millisecond)
				return Answer{Result: health.Result{Status: status}}
			}
		}
		before, after := askBoth(check(c.late), check(health.Degraded))
		assert.Equal(t, c.want, before.Status, c.name)
		assert.Equal(t, health.Degraded, after.Status, c.name)
	}
}
