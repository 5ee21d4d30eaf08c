package spend

import (
	"context"
	"time"

	"github.com/droptest/droptest/events"
)

// longestPause is the longest Retry-After that is waited out. During a longer one, calls are refused.
const longestPause = 2 * time.Minute

// Pause keeps everyone from calling the endpoint for a while, as its Retry-After asked.
func (l *Ledger) Pause(ctx context.Context, e events.Endpoint, wait time.Duration) error {
	if l.Outer != nil {
		return l.Outer.Pause(ctx, e, wait)
	}
	until := time.Now().Add(wait)
	return l.amend(ctx, func(s *State) { putOff(&s.Paused, e, until) })
}

// awaitTurn returns once it has taken the endpoint's next turn. Only the outermost ledger keeps the turns.
func (l *Ledger) awaitTurn(ctx context.Context, e events.Endpoint) error {
	for {
		var wait time.Duration
		err := l.Store.Update(ctx, func(s *State) error {
			if time.Until(s.Paused[lane(e)]) > longestPause {
				return events.ModelUnreachable.With("the provider asked for a pause of over %v", longestPause)
			}
			wait = s.takeTurn(e)
			return nil
		})
		if err != nil || wait <= 0 {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(wait):
		}
	}
}

// takeTurn takes the endpoint's turn if it has come, and else says how long there is to wait.
func (s *State) takeTurn(e events.Endpoint) (wait time.Duration) {
	wait = max(time.Until(s.Paused[lane(e)]), time.Until(s.NotBefore[lane(e)]))
	if wait <= 0 && e.PerMinute > 0 {
		putOff(&s.NotBefore, e, time.Now().Add(time.Duration(float64(time.Minute)/e.PerMinute)))
	}
	return wait
}

// lane names what a provider's rate limit applies to.
func lane(e events.Endpoint) string { return e.Name + " at " + e.BaseURL }

func putOff(times *map[string]time.Time, e events.Endpoint, until time.Time) {
	if *times == nil {
		*times = map[string]time.Time{}
	}
	if until.After((*times)[lane(e)]) {
		(*times)[lane(e)] = until
	}
}
