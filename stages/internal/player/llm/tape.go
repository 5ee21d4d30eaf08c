package llm

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas"
)

// A Tape remembers replies, so that a sample is paid for once. It can also record them in a file,
// or take them from one. It is safe for concurrent use, and by several models.
type Tape struct {
	record   string
	recorded map[position]outcome // nil unless it replays

	mu    sync.Mutex
	asked map[string]int
	memo  map[string]*memo
}

// A memo is locked while its request is under way, so that a twin waits for the reply instead of buying another.
type memo struct {
	lock    chan struct{}
	outcome *outcome
}

// An outcome is a reply with blanks for this run's values, or the reason that there was none.
type outcome struct {
	Reply    *storedReply     `json:"reply,omitempty"`
	Obstacle *events.Obstacle `json:"obstacle,omitempty"`
}

// lasting reports whether the outcome is the model's own doing, and not a fault that asking again could cure.
func (o outcome) lasting() bool {
	aboutRequest := []events.Reason{events.ModelBadReply, events.PromptTruncated, events.PromptRefused}
	return o.Obstacle == nil || slices.Contains(aboutRequest, o.Obstacle.Reason)
}

// OpenTape returns a tape that adds to the file record, or takes every reply from the file replay, or neither.
func OpenTape(record, replay string) (*Tape, error) {
	t := &Tape{record: record, asked: map[string]int{}, memo: map[string]*memo{}}
	var err error
	switch {
	case record != "" && replay != "":
		err = schemas.Usage("a run cannot both record and replay", "leave out one of the two")
	case record != "":
		if err = appendTo(record, nil); err != nil {
			err = schemas.Usage("cannot write the recording: "+err.Error(), "give the path of a file that you may write to")
		}
	case replay != "":
		t.recorded, err = readRecording(replay)
	}
	if err != nil {
		return nil, err
	}
	return t, nil
}

func (t *Tape) replaying() bool { return t.recorded != nil }

// play gives a reply that is remembered, or else replayed, or else bought.
func (t *Tape) play(ctx context.Context, m *model, request Request) (Message, error) {
	key, values := fingerprint(m.endpoint, request)
	memo := t.memoFor(m.endpoint.BaseURL+" "+key, request.Sample != "")
	select {
	case memo.lock <- struct{}{}:
		defer func() { <-memo.lock }()
	case <-ctx.Done():
		return Message{}, ctx.Err()
	}
	if memo.outcome != nil {
		return memo.outcome.message(values)
	}
	if t.replaying() {
		found, ok := t.recorded[t.next(key)]
		if !ok {
			return Message{}, events.ReplayMiss.With("no %s reply of %s to turn %d of the sample %q",
				request.Purpose, m.endpoint.Name, len(request.Messages), request.Sample)
		}
		_ = m.ledger.Replayed(ctx, request.Purpose, m.endpoint) // only a count: no ceiling rests on it
		memo.keep(found)
		return found.message(values)
	}
	reply, err := m.ask(ctx, request)
	var result outcome
	if err == nil {
		result.Reply = values.store(reply)
	} else if !errors.As(err, &result.Obstacle) {
		return Message{}, err
	}
	if t.record != "" {
		line := entry{recordingSchema, t.next(key), m.endpoint.Name, request.Purpose, request.Sample, result}
		if err := writeEntry(t.record, line); err != nil {
			return Message{}, events.StageFailed.With("cannot add to the recording: %v", err)
		}
	}
	memo.keep(result)
	return reply, err
}

func (t *Tape) memoFor(key string, shared bool) *memo {
	fresh := &memo{lock: make(chan struct{}, 1)}
	if !shared {
		return fresh
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.memo[key] == nil {
		t.memo[key] = fresh
	}
	return t.memo[key]
}

func (m *memo) keep(o outcome) {
	if o.lasting() {
		m.outcome = &o
	}
}

// next counts one more request with this key.
func (t *Tape) next(key string) position {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.asked[key]++
	return position{key, t.asked[key]}
}

func (o outcome) message(values *volatiles) (Message, error) {
	if o.Obstacle != nil {
		return Message{}, new(*o.Obstacle)
	}
	return values.restore(*o.Reply), nil
}
