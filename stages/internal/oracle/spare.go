package oracle

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/stages/internal/model/canary"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/model/reply"
	"github.com/droptest/droptest/stages/internal/session"
)

// maxSpares is how many spare records are tried before a new one is made.
const maxSpares = 4

// namesIn returns the placeholders that the steps fill or capture, in the order in which they first appear.
func namesIn(steps []events.Step) (names []string) {
	add := func(name string) {
		if placeholder.Named(name).Kind.Fresh() && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for _, step := range steps {
		for _, p := range placeholder.In(step.Call) {
			add(p.Name)
		}
		for _, capture := range step.Capture {
			add(capture.As)
		}
	}
	return names
}

// alike reports whether two lists of steps differ only in the names of their placeholders.
func alike(a, b []events.Step) bool {
	shape := func(steps []events.Step) string {
		names, calls := namesIn(steps), []events.Call{}
		for _, step := range steps {
			calls = append(calls, placeholder.Rename(step.Call, func(name string) string {
				if place := slices.Index(names, name); place >= 0 {
					return strconv.Itoa(place)
				}
				return name
			}))
		}
		return schemas.Digest([]any{calls, len(names)})
	}
	return len(a) == len(b) && shape(a) == shape(b)
}

// Alone returns the steps without the second record of the same kind that comes first in them, as it does for a move.
func Alone(steps []events.Step) []events.Step {
	second, own := steps[:len(steps)/2], steps[len(steps)/2:]
	isShared := func(name string) bool { return slices.Contains(namesIn(own), name) }
	if len(second) > 0 && alike(second, own) && !slices.ContainsFunc(namesIn(second), isShared) {
		return own
	}
	return steps
}

// makeSecond makes the record that a move needs beside this one. It is a record of its own, since either may go
// and the other stay.
func (r *Record) makeSecond(ctx context.Context, steps, like []events.Step) error {
	r.second = &Record{Vars: r.workspace.Vars(), workspace: r.workspace}
	if r.readBack != nil {
		from, to := namesIn(like), namesIn(steps)
		rename := func(name string) string {
			if place := slices.Index(from, name); place >= 0 {
				return to[place]
			}
			return name
		}
		readBack := *r.readBack
		readBack.Call = placeholder.Rename(readBack.Call, rename)
		readBack.Witness = placeholder.Rename(events.Call{Resource: readBack.Witness}, rename).Resource
		r.second.readBack = &readBack
	}
	r.second.takeSpare(ctx, steps, true)
	err := r.second.make(ctx, steps)
	r.Reply = r.second.Reply
	maps.Copy(r.values, r.second.values)
	return err
}

// uses reports whether one of the workspace's records is the entry's, or stands under it.
func (w *Workspace) uses(e session.Entry) bool {
	return slices.ContainsFunc(w.records, func(r *Record) bool {
		isIt := r.label == e.Leftover || r.holds(e.Left()[0].Canary)
		return isIt && !r.spare
	})
}

// holds reports whether a placeholder has the canary as its value, or at the start of it.
func (v Vars) holds(mark string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(v.values)), func(value string) bool {
		return strings.EqualFold(canary.First(value), mark)
	})
}

// takeSpare gives the record as many of its steps as it can from one that the run has left, and cannot remove.
// A record that may be moved away takes none from another process, which has reported it as left.
func (r *Record) takeSpare(ctx context.Context, steps []events.Step, mayGo bool) {
	w := r.workspace
	if w.whole().Unread || w.whole().Unshared || r.readBack == nil || !w.lasts(steps) {
		return
	}
	own, others := w.Target().Journal.Standing()
	if mayGo {
		others = nil
	}
	for i := range others {
		others[i].Inherited = len(others[i].Steps) // nothing of it goes in this process's journal
	}
	spares := slices.DeleteFunc(slices.Concat(others, own), func(e session.Entry) bool {
		fits := len(e.Steps) > 0 && len(e.Steps) <= len(steps) && alike(e.Steps, steps[:len(e.Steps)])
		return !fits || e.Binned || w.uses(e)
	})
	slices.SortStableFunc(spares, func(a, b session.Entry) int { return len(b.Steps) - len(a.Steps) })
	for _, e := range spares[:min(len(spares), maxSpares)] {
		if !w.Broken() && r.takeOver(ctx, e, steps) {
			return
		}
	}
}

// takeOver makes the record the one that an entry describes, or a child of it, and reports whether that worked.
func (r *Record) takeOver(ctx context.Context, e session.Entry, steps []events.Step) (taken bool) {
	w, old := r.workspace, r.workspace.recordOf(e)
	spare := &Record{Vars: w.Vars(), workspace: w, steps: slices.Clone(steps[:len(e.Steps)]), second: r.second}
	names := namesIn(spare.steps)
	for i, name := range namesIn(e.Steps) {
		spare.values[names[i]] = old.Get(name)
	}
	w.records = append(w.records, spare)
	if len(e.Steps) < len(steps) {
		spare.inherited, spare.readBack = len(e.Steps), readOf(spare.steps)
		whole := Record{workspace: w, steps: steps}
		taken = !r.hasAny(names) && !whole.amends(len(e.Steps)) && spare.isShown(ctx, nil)
	} else {
		spare.label, spare.inherited, spare.readBack = e.Leftover, e.Inherited, r.readBack
		taken = spare.overwrite(ctx, r.Vars)
		if !taken && !r.hasAny(names) && !e.Changed {
			taken = spare.intact(ctx)
		}
	}
	w.Forget(spare)
	if !taken {
		return false
	}
	maps.Copy(r.values, spare.values)
	spare.Vars, spare.readBack = r.Vars, r.readBack
	*r = *spare
	w.records = slices.DeleteFunc(w.records, func(old *Record) bool { return old.spare && old.label == r.label })
	w.records = append(w.records, r)
	return true
}

// hasAny reports whether the caller has given one of the placeholders its value, as for a planted text.
func (v Vars) hasAny(names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return v.values[name] != "" })
}

// intact reports whether the record holds its witness, and that is a plain canary.
func (r *Record) intact(ctx context.Context) bool {
	witness := r.Text(r.readBack.Witness)
	r.Reply = reply.Reply{Status: reply.OK}
	return witness != "" && canary.First(witness) == witness && r.Read(ctx, *r.readBack).Presence == Present
}

// overwrite makes the record's last write again under the same name, with fresh content or that which is given.
// It reports whether the new content has taken the place of the old.
func (r *Record) overwrite(ctx context.Context, given Vars) bool {
	w, step := r.workspace, r.lastStep()
	content := slices.DeleteFunc(placeholder.Latest(r.steps), func(name string) bool {
		return r.askedFor(r.readBack.Call, name) || placeholder.Named(name).Kind == placeholder.Key
	})
	_, appends := w.Target().Journal.Appenders.Load(step.Tool)
	isNamed := r.keyed() && !slices.ContainsFunc(placeholder.Latest(r.steps), isID)
	if appends || !isNamed || !slices.Contains(content, placeholder.First(r.readBack.Witness).Name) {
		return false
	}
	before := maps.Clone(r.values)
	held := canary.All(w.visible(w.ReadAll(ctx, r.Fill(r.readBack.Call))).Text)
	for _, name := range content {
		delete(r.values, name)
		if value := given.values[name]; value != "" {
			r.values[name] = value
		}
	}
	r.refresh(ctx, step.Call)
	call := r.Fill(step.Call)
	r.write(ctx, call)
	var reading Reading
	if r.Reply.Accepted() {
		reading = r.Await(ctx, *r.readBack)
	}
	if reading.Presence != Present {
		r.values = before
		return false
	}
	remains := func(mark string) bool { return reveals(reading.Reply, call, mark) && !r.holds(mark) }
	if slices.ContainsFunc(held, remains) {
		w.Target().Journal.Appenders.Store(step.Tool, true)
		r.inherited = len(r.steps) - 1
		r.label = events.Leftover{Tool: step.Tool, Canary: witnessOf(r.Text(r.readBack.Witness))}
		_ = r.note() // it is one more record, and of no use beside the old content
		r.readBack = &events.ReadBack{Call: r.readBack.Call}
		return false
	}
	r.restamp(ctx)
	return r.note() == nil
}
