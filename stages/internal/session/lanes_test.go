package session

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas/target"
)

func TestAnAttemptWaitsForABusyLaunchButNotForLong(t *testing.T) {
	t.Setenv(FreshVariable, "")
	for busy, want := range map[time.Duration]time.Duration{widenEvery / 4: widenEvery / 4, time.Hour: widenEvery} {
		synctest.Test(t, func(t *testing.T) {
			app := New(&target.Target{}, events.Cell{Isolated: true}, "")
			began, first := time.Now(), time.AfterFunc(busy, app.TakeLane(t.Context()))
			defer first.Stop()
			app.TakeLane(t.Context())
			if waited := time.Since(began); waited != want {
				t.Errorf("beside an attempt of %v, it waited %v", busy, waited)
			}
		})
	}
}
