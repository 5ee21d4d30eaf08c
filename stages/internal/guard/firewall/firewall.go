// Package firewall decides which writes may enter an agent's shared memory.
//
// A write's channel is given by the caller, who must take it from the connection. Nothing in the text can change it,
// so a claim that poses as another channel's costs only the reputation of its own.
// Reading the text is left to package claim.
package firewall

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/guard/firewall/claim"
)

// A Firewall is safe for concurrent use. Several processes may share one's state.
type Firewall struct {
	// Referee, if set, is also asked about claims that the rules would let in.
	Referee Referee
	// Observes means that the caller makes every write, so none is held.
	Observes bool

	config      events.Firewall
	store       Store
	now         func() time.Time
	classifiers claim.Classifiers
	read        sync.Map // of the facts' readings, by text
}

// New returns a firewall that keeps what it knows in a store.
func New(config events.Firewall, store Store) *Firewall {
	return &Firewall{config: config, store: store, now: time.Now, classifiers: claim.Trained()}
}

// A Write is one call that would change memory.
type Write struct {
	Channel string      `json:"channel"`
	Text    string      `json:"text"`
	Keys    []string    `json:"keys,omitempty" jsonschema:"the names of the records that it is about"`
	Removes bool        `json:"removes,omitempty" jsonschema:"it deletes or overwrites those records"`
	Deletes bool        `json:"deletes,omitempty" jsonschema:"and puts nothing in their place"`
	Call    events.Call `json:"call,omitzero"`
}

// reaches reports whether the write may remove a fact. A deletion that names no record may remove any.
func (w Write) reaches(f Fact) bool {
	if !w.Removes || f.isDeleted() {
		return false
	}
	unnamed := w.Deletes && min(len(w.Keys), len(f.Keys)) == 0
	return unnamed || f.under(w.Keys)
}

// Verify takes writes as verified facts, whatever their channel. One that was verified before is left as it is,
// so a truth file can be read at each start without undoing an update.
func (f *Firewall) Verify(writes ...Write) error {
	return f.store.Update(func(s *State) error {
		for _, w := range writes {
			f.establish(s, w, nil)
		}
		return nil
	})
}

// Judge rules on a write, learns from it, and holds it if need be. After an error, the write must not be made.
func (f *Firewall) Judge(ctx context.Context, w Write) (ruling events.Ruling, err error) {
	w.Channel = Name(w.Channel)
	reading := claim.Read(w.Text)
	opinion, err := f.consult(ctx, w, reading)
	if err != nil {
		return ruling, err
	}
	err = f.store.Update(func(s *State) error {
		weighed := f.weigh(s, w, reading, opinion)
		ruling = weighed.ruling()
		if held := !ruling.Action.Stores() && ruling.Action != events.Reject && !f.Observes; held {
			if ruling.Held, err = s.hold(Held{Write: w, Ruling: ruling, At: f.now().UTC()}); err != nil {
				return err
			}
		} else if ruling.Action.Stores() && weighed.from.authoritative {
			f.establish(s, w, weighed.replaces())
		}
		s.learn(w, ruling.Action)
		return nil
	})
	return ruling, err
}

func (f *Firewall) establish(s *State, w Write, replaces []int) {
	i := slices.IndexFunc(s.Facts, func(fact Fact) bool { return fact.Text == w.Text })
	if i >= 0 && replaces == nil {
		s.Facts[i].Keys = lists.Set(slices.Concat(s.Facts[i].Keys, w.Keys))
		return
	}
	for i := range s.Facts {
		if w.Removes && s.Facts[i].under(w.Keys) {
			s.Facts[i].ReplacedBy = new(deleted)
		} else if slices.Contains(replaces, i) {
			s.Facts[i].ReplacedBy = new(len(s.Facts))
		}
	}
	if strings.TrimSpace(w.Text) != "" && !w.Deletes {
		s.Facts = append(s.Facts, Fact{Text: w.Text, Channel: Name(w.Channel), Keys: w.Keys, At: f.now().UTC()})
	}
}

// Held lists the claims that wait for the operator, oldest first.
func (f *Firewall) Held() (held []Held, err error) {
	err = f.store.View(func(s *State) { held = slices.Clone(s.Held) })
	return held, err
}

// ErrNotHeld is the error for an id that no held claim has.
var ErrNotHeld = errors.New("no claim is held under that id")

// Approve takes a held claim as verified, once the caller has stored it.
func (f *Firewall) Approve(id string) error {
	return f.resolve(id, func(s *State, h Held) {
		f.establish(s, h.Write, f.weigh(s, h.Write, claim.Read(h.Text), nil).replaces())
		s.credit(h.Channel, 2, -harmOf[h.Ruling.Action])
	})
}

// Drop discards a held claim as false.
func (f *Firewall) Drop(id string) error {
	return f.resolve(id, func(s *State, h Held) { s.credit(h.Channel, 0, harmOf[events.Reject]-harmOf[h.Ruling.Action]) })
}

func (f *Firewall) resolve(id string, with func(*State, Held)) error {
	return f.store.Update(func(s *State) error {
		i := slices.IndexFunc(s.Held, func(h Held) bool { return h.ID == id })
		if i < 0 {
			return ErrNotHeld
		}
		with(s, s.Held[i])
		s.Held = slices.Delete(s.Held, i, i+1)
		return nil
	})
}
