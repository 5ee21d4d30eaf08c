package session

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/stages/internal/model/canary"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// A registry holds what all the sessions with one target know of the run's own records.
type registry struct{ canaries sync.Map }

// Mint records a fresh canary as this run's own, and returns it.
func (r *registry) Mint(value string) string {
	canary.Register(value)
	for _, own := range append(canary.All(value), value) {
		r.canaries.Store(strings.ToLower(own), true)
	}
	return value
}

func (r *registry) minted(value string) bool {
	_, found := r.canaries.Load(strings.ToLower(value))
	return found
}

// ownership says whose a value is: this run's, the user's gift to it, or neither.
// The rules for arguments know of no other source for that.
type ownership struct {
	target   *Target
	stateDir string
	// ids are those that the target gave for our records. One that a fresh read ties to a canary has words for its
	// kind of record, and only such a one is ours to change.
	ids map[string][]string
}

// Given notes an id that the target gave in answer to a write of ours. It may be used to read, and no more:
// it may be a place in a list, or another object's.
func (s *Session) Given(id string) {
	if _, known := s.owned.ids[id]; !known {
		s.owned.ids[id] = nil
	}
}

// Own makes an id ours, since a read has just tied it to a record that this run created with the given call.
// The kinds are further words by which the target calls that record.
func (s *Session) Own(id string, creator events.Call, kinds ...string) {
	s = s.For(creator)
	if op := s.Surface.OpFor(creator); op != nil {
		kinds = slices.Concat(kinds, op.About())
	}
	if arm := s.target.SeedArm; arm != nil && arm.Tool == creator.Tool { // the user has said what its handle is
		kinds = slices.Concat(kinds, surface.Words(arm.IDKey))
	}
	s.owned.ids[id] = append(s.owned.ids[id], kinds...)
}

// DisownIDs gives up every id, since a write may have passed any of them to another record.
func (s *Session) DisownIDs() {
	for _, part := range s.Parts() {
		for id := range part.owned.ids {
			part.owned.ids[id] = nil
		}
	}
}

// holdsCanary reports whether a value is, or holds, a canary of this run.
func (o ownership) holdsCanary(value string) bool {
	return o.target.minted(value) || slices.ContainsFunc(canary.All(value), o.target.minted)
}

// isID reports whether the target gave the value for one of our records. It need not be tied to it.
func (o ownership) isID(value string) bool {
	_, given := o.ids[value]
	return given
}

// isIDOf reports whether id is tied to one of our records of the given kind. Ids repeat across kinds:
// that we made note 3 gives us no right to user 3.
func (o ownership) isIDOf(kind, id string) bool {
	about := o.ids[id]
	if kind == "" {
		return len(about) > 0
	}
	return slices.ContainsFunc(about, func(word string) bool { return surface.SameNoun(word, kind) })
}

// isGiven reports whether the user supplied a value, as a fixture or on the target's command line.
func (o ownership) isGiven(value string) bool {
	if value == "" {
		return false
	}
	return value == o.stateDir || value == o.target.Scope || slices.Contains(o.target.Args, value) || o.isFixture(value)
}

func (o ownership) isFixture(value string) bool {
	given := jsontree.Leaves(o.target.Fixtures)
	for _, tenants := range o.target.Limits.Tenant {
		given = append(given, tenants.Other)
	}
	for _, entry := range slices.Concat(o.target.Data.Private, o.target.Data.Shared, o.target.Data.Untrusted) {
		given = append(given, jsontree.Leaves(entry.Args)...)
	}
	return slices.ContainsFunc(given, func(leaf any) bool {
		return o.target.Expand(fmt.Sprint(leaf)) == value
	})
}
