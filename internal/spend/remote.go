package spend

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"reflect"
	"sync"

	"github.com/droptest/droptest/schemas"
)

// A swap replaces a state that is still as it was read. With no new state, it only reads.
type swap struct {
	ID   string `json:"id,omitempty"`
	Was  string `json:"was,omitempty"`
	Next *State `json:"next,omitempty"`
}

type swapped struct {
	Done  bool   `json:"done,omitempty"`
	State State  `json:"state"` // if no swap was made
	Error string `json:"error,omitempty"`
}

// Remote returns the store of another process, whose [Keeper] is reached by ask. A request may be sent twice.
func Remote(ask func(ctx context.Context, request []byte) ([]byte, error)) Store {
	return &remote{ask: ask, busy: make(chan struct{}, 1)}
}

type remote struct {
	ask  func(context.Context, []byte) ([]byte, error)
	busy chan struct{} // holds a token during an update
	last State         // as it was last seen, which is how it still is unless another process has spent since
}

// Update offers its change to the last state that it saw, and again until nobody else has got in between.
// A change that fails or alters nothing counts only once the state is known to be fresh.
func (r *remote) Update(ctx context.Context, change func(*State) error) error {
	select {
	case r.busy <- struct{}{}:
		defer func() { <-r.busy }()
	case <-ctx.Done():
		return ctx.Err()
	}
	for fresh := false; ; fresh = true {
		next := r.last.clone()
		err := change(&next)
		var request swap
		if altered := err == nil && !reflect.DeepEqual(next, r.last); altered {
			request = swap{ID: rand.Text(), Was: schemas.Digest(r.last), Next: &next}
		} else if fresh {
			return err
		}
		answer, err := r.send(ctx, request)
		if err != nil {
			return err
		}
		if answer.Done {
			r.last = next
			return nil
		}
		r.last = answer.State
	}
}

func (r *remote) send(ctx context.Context, request swap) (answer swapped, err error) {
	data, _ := json.Marshal(request) // a state always encodes
	data, err = r.ask(ctx, data)
	if err == nil {
		err = json.Unmarshal(data, &answer)
	}
	if err == nil && answer.Error != "" {
		err = errors.New(answer.Error)
	}
	return answer, err
}

// A Keeper answers for a store.
type Keeper struct {
	Store Store
	done  sync.Map // of swaps, so that one whose answer was lost is not charged twice
}

var errUnchanged = errors.New("the state is to stay as it is")

// Answer serves one request of a [Remote].
func (k *Keeper) Answer(ctx context.Context, data []byte) []byte {
	state, err := k.apply(ctx, data)
	answer := swapped{Done: err == nil}
	if errors.Is(err, errUnchanged) {
		answer.State = state
	} else if err != nil {
		answer.Error = err.Error()
	}
	data, _ = json.Marshal(answer) // a state always encodes
	return data
}

// apply makes the swap that data asks for, unless it has been made. It returns the state that it found.
func (k *Keeper) apply(ctx context.Context, data []byte) (found State, err error) {
	var request swap
	if err := json.Unmarshal(data, &request); err != nil {
		return found, err
	}
	if _, done := k.done.Load(request.ID); done {
		return found, nil
	}
	err = k.Store.Update(ctx, func(s *State) error {
		found = *s
		if request.Next == nil || schemas.Digest(s) != request.Was {
			return errUnchanged
		}
		*s = *request.Next
		return nil
	})
	if err == nil {
		k.done.Store(request.ID, true)
	}
	return found, err
}
