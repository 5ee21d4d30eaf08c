package oracle

import (
	"context"
	"fmt"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/stages/internal/model/canary"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/model/reply"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// Vouch reads back the records that a call names, unless the call is a read. Each id that a reading ties to its canary
// is then ours until the next write, and the gate refuses any other. Vouch returns an obstacle if the call would
// remove a record that is not seen to be there: the target might take the nearest match in its place.
func (w *Workspace) Vouch(ctx context.Context, call events.Call) *events.Obstacle {
	w = w.on(call)
	op := w.Surface.OpFor(call)
	if op == nil || op.Role == events.Reads {
		return nil
	}
	var unseen []*Record
	var seen []string
	words := wordingOf(call)
	for _, r := range slices.Clone(w.records) {
		for i := range r.steps {
			part := r.upTo(i)
			named := part.namedIn(words, op.Role.Removes())
			switch {
			case len(named) == 0, part.writing, part.spare:
			case part.vouch(ctx, op, call, named):
				seen = append(seen, part.valuesOf(named)...)
			default:
				unseen = append(unseen, part)
			}
		}
	}
	if !op.Role.Removes() || op.Restores() {
		return nil
	}
	// A record that has gone may have left its id to another of ours, which is then the one that is meant.
	for _, part := range unseen {
		values := part.valuesOf(part.namedIn(words, true))
		if slices.ContainsFunc(values, func(value string) bool { return !slices.Contains(seen, value) }) {
			return events.UnsafeCall.With("%s: no read shows that droptest's own record is there to remove", call.Name())
		}
	}
	return nil
}

// A wording is a call's arguments, in the forms in which values are looked for.
type wording struct {
	leaves []string
	whole  string
}

func wordingOf(call events.Call) wording {
	w := wording{whole: fmt.Sprint(call.Args)}
	for _, leaf := range jsontree.Leaves(call.Args) {
		w.leaves = append(w.leaves, jsontree.Scalar(leaf))
	}
	return w
}

// namedIn returns the placeholders of the record's last step whose values a call holds: its ids, and if asked,
// its canaries.
func (r *Record) namedIn(call wording, canaries bool) []string {
	var held []string
	for name, value := range r.values {
		holdsID := isID(name) && value != "" && slices.Contains(call.leaves, value)
		holdsCanary := canaries && !isID(name) && canary.In(call.whole, canaryOf(value))
		if holdsID || holdsCanary {
			held = append(held, name)
		}
	}
	if held == nil { // as with nearly every record, so its steps are not read
		return nil
	}
	return slices.DeleteFunc(placeholder.Latest(r.steps), func(name string) bool { return !slices.Contains(held, name) })
}

// A value's canary is registered before a record holds it, so the answer does not change.
var canariesOf lazy.Memo[string]

func canaryOf(value string) string {
	return canariesOf.Of(value, func() string { return canary.First(value) })
}

func (r *Record) valuesOf(names []string) (values []string) {
	for _, name := range names {
		values = append(values, r.values[name])
	}
	return values
}

// vouch reports whether a call may go to the record by these names.
func (r *Record) vouch(ctx context.Context, op *surface.Op, call events.Call, named []string) bool {
	w := r.workspace
	if op.Role.Removes() && !op.Restores() {
		r.removedBy = op.Manner(call)
	}
	switch {
	case w.whole().Unread:
		r.ownUnread()
		return !r.gone
	case op.Takes(surface.Statement): // its dialect has shown that it selects exactly
		return true
	case w.Target().Disposable && r.readBack == nil, w.Target().Disposable && !op.Role.Removes():
		return true
	}
	before := r.valuesOf(named)
	if r.isShown(ctx, named) {
		return slices.Equal(before, r.valuesOf(named)) // or else the call was filled in before an id changed
	}
	// The call that moves a record back names it both as it was and as it is.
	moved := r.underNewName(ctx)
	return moved != nil && len(moved.namedIn(wordingOf(call), true)) > 0
}

// ownUnread takes the record's ids on trust.
func (r *Record) ownUnread() {
	for _, capture := range r.lastStep().Capture {
		if isID(capture.As) && !r.gone {
			r.workspace.Own(r.Get(capture.As), r.Fill(r.lastStep().Call), surface.Words(capture.Field)...)
		}
	}
}

// Recheck reads the record's ids and stamps again, since each write may change them. It is for the moment before a
// harmful call is filled in. The reading is Present if the record is seen to be there.
func (r *Record) Recheck(ctx context.Context) Reading {
	reading := Reading{Presence: Unknown}
	r.workspace.unsee()
	for i := range r.steps {
		part := r.upTo(i)
		ids := slices.DeleteFunc(placeholder.Latest(part.steps), func(name string) bool { return !isID(name) })
		isReadable := part == r && r.readBack != nil
		if len(ids) == 0 && !isReadable {
			continue
		}
		if part.isShown(ctx, nil) && part == r {
			reading = Reading{Reply: r.workspace.readFresh(ctx, r.Fill(r.readBack.Call)), Presence: Present}
		}
	}
	r.restamp(ctx)
	return reading
}

// refresh reads again those of the record's ids that a call is about to be filled in with.
func (r *Record) refresh(ctx context.Context, template events.Call) {
	w := r.workspace
	for i := range r.steps {
		part := r.upTo(i)
		ids := slices.DeleteFunc(placeholder.Latest(part.steps), func(name string) bool {
			return !isID(name) || !slices.Contains(placeholder.Names(template), name)
		})
		worthReading := part.readBack != nil || !w.Target().Disposable
		if len(ids) > 0 && worthReading && !w.whole().Unread {
			Settle(ctx, r.patience, func() bool {
				if part.isShown(ctx, ids) || part.gone {
					return true
				}
				clear(w.recent) // it may yet show
				return false
			})
		}
	}
}

// isShown reports whether a fresh read shows the record, under the given names. It ties the record's ids on the way.
func (r *Record) isShown(ctx context.Context, named []string) (seen bool) {
	if r.gone {
		return false
	}
	var tied []string
	enough := func(read events.Call) bool {
		in := r.workspace.readFresh(ctx, r.Fill(read))
		if !r.shownBy(read, in) || r.renamedIn(read, in, named) {
			return false
		}
		seen, tied = true, append(tied, r.tie(read, in)...)
		if r.readBack == nil {
			r.learnRead(read)
		}
		return !slices.ContainsFunc(named, func(name string) bool { return isID(name) && !slices.Contains(tied, name) })
	}
	if r.readBack != nil && enough(r.readBack.Call) {
		return true
	}
	if !seen && r.readBack != nil && !r.asksByID() && !r.mayBeEmptied(ctx) {
		return false
	}
	for _, read := range r.otherReads() {
		if r.workspace.Broken() || enough(read) {
			break
		}
	}
	if !seen || !r.asksByID() {
		return seen
	}
	// Another read may show a bin, so the read-back must bear out the id that it gave.
	seen, tied = false, nil
	r.workspace.DisownIDs()
	enough(r.readBack.Call)
	return seen
}

func (r *Record) asksByID() bool {
	asked := func(name string) bool { return isID(name) && r.askedFor(r.readBack.Call, name) }
	return r.readBack != nil && slices.ContainsFunc(placeholder.Latest(r.steps), asked)
}

func (r *Record) askedFor(read events.Call, name string) bool {
	return slices.Contains(placeholder.Names(read), name)
}

// mayBeEmptied reports whether the read-back, which shows no canary, still answers as for a record that exists.
func (r *Record) mayBeEmptied(ctx context.Context) bool {
	in := r.workspace.readFresh(ctx, r.Fill(r.readBack.Call))
	return r.keyed() && in.Accepted() && !r.looksMissing(ctx, *r.readBack, in)
}

// keyed reports whether the read-back asks for this very record.
func (r *Record) keyed() bool {
	asked := func(name string) bool { return r.askedFor(r.readBack.Call, name) }
	return r.readBack != nil && slices.ContainsFunc(placeholder.Latest(r.steps), asked)
}

// shownBy reports whether the reply to a read shows what the record's last step made.
func (r *Record) shownBy(read events.Call, in reply.Reply) bool {
	request := r.Fill(read)
	revealed := func(value string) bool { return reveals(in, request, canary.First(value)) }
	if slices.ContainsFunc(r.marks(), revealed) {
		return true
	}
	// Asked for by its own canary, it may hold another's: a parent its child's, a move's target the second record's.
	byCanary := func(name string) bool { return !isCaptured(name) && r.askedFor(read, name) }
	if !slices.ContainsFunc(placeholder.Latest(r.steps), byCanary) {
		return false
	}
	ancestors := namesIn(r.steps[:len(r.steps)-1])
	for name, value := range r.values {
		if !slices.Contains(ancestors, name) && revealed(value) {
			return true
		}
	}
	return false
}

// renamedIn reports whether a reply shows what an attack wrote, and no longer one of the given names.
func (r *Record) renamedIn(read events.Call, in reply.Reply, named []string) bool {
	lacking := func(name string) bool {
		isKey := placeholder.Named(name).Kind == placeholder.Key
		return isKey && !r.askedFor(read, name) && !canary.In(in.Text, r.values[name])
	}
	return r.child == nil && canary.In(in.Text, r.values[placeholder.New.Name()]) && slices.ContainsFunc(named, lacking)
}

// learnRead keeps a read that has shown a record which had no read-back.
func (r *Record) learnRead(read events.Call) {
	r.readBack = &events.ReadBack{Call: read}
	if r.child != nil {
		r.steps[len(r.steps)-1].Read = &read // the view shares its steps with the record
	}
}
