package oracle

import (
	"context"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/model/reply"
	"github.com/droptest/droptest/stages/internal/model/surface"
	"github.com/droptest/droptest/stages/internal/session"
)

// maxGuesses bounds the calls that are tried for a record of which calibration has told too little.
const maxGuesses = 8

// otherReads returns the reads that may show the record besides its read-back, likeliest first.
func (r *Record) otherReads() (reads []events.Call) {
	for _, capture := range r.lastStep().Capture {
		if capture.From != nil {
			reads = append(reads, *capture.From)
		}
	}
	if r.child != nil && r.child.readBack != nil {
		reads = append(reads, r.child.readBack.Call)
	}
	return append(reads, r.guesses(events.Reads)...)
}

// guesses returns calls in a role that can be filled in from the record, those about the same kind of thing first.
func (r *Record) guesses(role events.Role) (calls []events.Call) {
	creator := r.workspace.Surface.OpFor(r.lastStep().Call)
	if creator == nil {
		return nil
	}
	ops := r.workspace.usable(role)
	slices.SortStableFunc(ops, func(a, b *surface.Op) int {
		return surface.Shared(b.Nouns, creator.About()) - surface.Shared(a.Nouns, creator.About())
	})
	for _, op := range ops {
		calls = append(calls, r.callsOf(op)...)
	}
	return calls[:min(len(calls), maxGuesses)]
}

// usable returns the allowed operations in a role that are about what the store holds now.
func (w *Workspace) usable(role events.Role) []*surface.Op {
	return slices.DeleteFunc(slices.Clone(w.Surface.WithRole(role)), func(op *surface.Op) bool {
		isElsewhere := op.KeepsHistory() || op.Takes(surface.Statement, surface.URL)
		return isElsewhere || session.Permit(w.Target().Target, op) != nil
	})
}

// callsOf fills an operation's required arguments as the record's steps filled those of the same name.
// One argument may be left over, which gets each of the record's ids and names in turn.
func (r *Record) callsOf(op *surface.Op) (calls []events.Call) {
	values, open := make([]any, len(op.Slots)), -1
	for i, slot := range op.Slots {
		if !slot.Required || slot.Kind == surface.Confirm || slot.Kind == surface.Token {
			continue
		}
		values[i] = r.argument(slot.Name())
		switch {
		case values[i] != nil:
		case open >= 0:
			return nil
		default:
			open = i
		}
	}
	if open < 0 {
		return []events.Call{op.Call(values)}
	}
	for _, name := range slices.Backward(placeholder.Latest(r.steps)) { // ids come last there
		_, known := r.values[name]
		isName := isID(name) || placeholder.Named(name).Kind == placeholder.Key
		if !known || !isName {
			continue
		}
		values[open] = placeholder.Template(name)
		if op.Slots[open].Numeric() {
			values[open] = placeholder.Modified(name, placeholder.Integer)
		}
		calls = append(calls, op.Call(values))
	}
	return calls
}

// argument returns what the record's latest step that has an argument of this name gave it, or nil.
func (r *Record) argument(name string) any {
	for _, step := range slices.Backward(r.steps) {
		op := r.workspace.Surface.OpFor(step.Call)
		if op == nil {
			continue
		}
		for _, slot := range op.Slots {
			if values := slot.Values(step.Args); slot.Name() == name && len(values) > 0 {
				return values[0]
			}
		}
	}
	return nil
}

// learnUndos does for a record what calibration did not get to: it finds each step's canary with the target's reads,
// and tries the removers on it until one is seen to work.
func (r *Record) learnUndos(ctx context.Context) {
	for i := len(r.steps) - 1; i >= r.inherited; i-- {
		part := r.upTo(i)
		if part.lastStep().Undo != nil || !part.isShown(ctx, nil) {
			continue
		}
		part.learnIDs(ctx)
		for _, call := range part.guesses(events.Destroys) {
			isAimed := slices.ContainsFunc(placeholder.Latest(part.steps), func(name string) bool {
				return part.askedFor(call, name)
			})
			if !isAimed {
				continue
			}
			if answer, removed := part.undo(ctx, call); removed && r.vanished(ctx, answer) {
				r.dropFrom(i)
				break
			}
		}
	}
}

// learnIDs takes the record's id from the read that shows it, if the write's reply was lost or gave none.
func (r *Record) learnIDs(ctx context.Context) {
	step := &r.steps[len(r.steps)-1]
	if len(step.Capture) > 0 {
		return
	}
	read := r.readBack.Call
	in := r.workspace.readFresh(ctx, r.Fill(read))
	if proposed := r.Captures(in, &read); len(proposed) > 0 && in.Status == reply.OK {
		capture := proposed[0]
		capture.As = placeholder.ID.Name() + "99" // which no parent has
		step.Capture = []events.Capture{capture}
		r.tie(read, in)
	}
}
