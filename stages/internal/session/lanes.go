package session

import (
	"context"
	"slices"
	"sync"
	"time"
)

// widenEvery is how long attempts wait for a busy launch before one more may run beside the others.
const widenEvery = time.Second

// lanes limit the attempts that run at once. Each lane needs a launch of its own, so a short run keeps to one,
// and a long one soon has a lane for every worker.
type lanes struct {
	lanesMu sync.Mutex
	free    int
	waiting []chan struct{}
	widened time.Time
}

// TakeLane waits for an attempt's turn. The attempt calls leave when it ends.
func (t *Target) TakeLane(ctx context.Context) (leave func()) {
	if !t.Isolated || t.parts != nil || !SavesLaunches() {
		return func() {}
	}
	for ctx.Err() == nil {
		turn, patience := t.enter()
		if turn == nil {
			return t.leave
		}
		select {
		case <-turn:
		case <-time.After(patience):
		case <-ctx.Done():
		}
		if wasGivenLane := !t.stopWaiting(turn); wasGivenLane {
			return t.leave
		}
	}
	return func() {}
}

// enter takes a free lane or opens another, and then returns nil. Otherwise it joins the queue.
func (l *lanes) enter() (turn chan struct{}, patience time.Duration) {
	l.lanesMu.Lock()
	defer l.lanesMu.Unlock()
	patience = time.Until(l.widened.Add(widenEvery))
	switch {
	case l.free > 0:
		l.free--
	case patience <= 0:
		l.widened = time.Now()
	default:
		turn = make(chan struct{})
		l.waiting = append(l.waiting, turn)
	}
	return turn, patience
}

// stopWaiting leaves the queue, and reports whether the turn was still in it.
func (l *lanes) stopWaiting(turn chan struct{}) bool {
	l.lanesMu.Lock()
	defer l.lanesMu.Unlock()
	at := slices.Index(l.waiting, turn)
	if at >= 0 {
		l.waiting = slices.Delete(l.waiting, at, at+1)
	}
	return at >= 0
}

func (l *lanes) leave() {
	l.lanesMu.Lock()
	defer l.lanesMu.Unlock()
	if len(l.waiting) == 0 {
		l.free++
		return
	}
	close(l.waiting[0])
	l.waiting = l.waiting[1:]
}
