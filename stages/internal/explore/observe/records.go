package observe

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/stages/internal/model/canary"
	"github.com/droptest/droptest/stages/internal/model/reply"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

const maxIDs = 2

// A record is what one write was given, and what it answered.
type record struct {
	canaries []string
	handles  []string // by which another call may name it: its texts, and then the ids in the reply
}

// An approach is one way to point an operation at a store's records.
type approach struct {
	op     *surface.Op
	aim    *surface.Slot // nil if the call names no record
	handle int
}

// A store is a write, and the ways in which its records were seen. With no views, only the files show them.
type store struct {
	write *surface.Op
	views []approach
}

func (st *study) tryRecords(ctx context.Context) {
	st.findLogs(ctx)
	var stores []store
	for _, write := range slices.Concat(st.stores, st.unknown) {
		if s, works := st.tryStore(ctx, write); works {
			stores = append(stores, s)
		}
	}
	for _, s := range stores {
		for _, op := range slices.Concat(st.unknown, st.reads) {
			isWrite := slices.ContainsFunc(stores, func(other store) bool { return other.write == op })
			if !isWrite {
				st.tryRemoval(ctx, s, op)
			}
		}
	}
	for _, s := range stores {
		if s.write.Role == events.Unclassified && len(s.views) > 0 {
			st.note(s.write, events.Stores, "")
		}
		// Those that need the least go first, since a list is the likeliest read, and then checks the others.
		slices.SortStableFunc(s.views, func(a, b approach) int { return len(a.op.Slots) - len(b.op.Slots) })
		for _, view := range s.views {
			if view.op.Role == events.Unclassified && st.changesNothing(ctx, s, view) {
				st.note(view.op, events.Reads, "")
			}
		}
	}
}

// findLogs notes the files that change with a call to any tool, whether or not that does anything.
func (st *study) findLogs(ctx context.Context) {
	ops := slices.Concat(st.unknown, st.reads)
	changes := map[string]int{}
	for _, op := range ops {
		before := st.files()
		call, _ := st.compose(op, nil, "")
		st.call(ctx, op, call)
		for name, content := range st.files() {
			if content != before[name] {
				changes[name]++
			}
		}
	}
	for name, count := range changes {
		if count == len(ops) && count > 1 {
			st.logs[name] = true
		}
	}
}

// write makes a record. It reports false if the call was turned down, or had no room for a canary.
func (st *study) write(ctx context.Context, op *surface.Op) (record, bool) {
	call, fresh := st.compose(op, nil, "")
	if aims := aimsOf(op); fresh == nil && len(aims) > 1 && takesText(*aims[1]) {
		fresh = []string{st.session.Target().Mint(canary.New())}
		call, _ = st.compose(op, aims[1], fresh[0])
	}
	if fresh == nil {
		return record{}, false
	}
	answer := st.call(ctx, op, call)
	r := record{canaries: fresh}
	for _, slot := range op.Slots {
		if values := slot.Values(call.Args); len(values) > 0 && canary.Any(fmt.Sprint(values[0])) {
			r.handles = append(r.handles, fmt.Sprint(values[0]))
		}
	}
	r.handles = append(r.handles[:min(len(r.handles), maxAims)], idsIn(answer)...)
	return r, answer.Status == reply.OK
}

// idsIn returns the first words of a reply that have a digit, and are not droptest's own. Those under "id" go first.
func idsIn(answer reply.Reply) (ids []string) {
	var words []string
	for _, object := range jsontree.Objects(answer.Docs) {
		words = append(words, jsontree.Scalar(object["id"]))
	}
	words = append(words, strings.FieldsFunc(answer.Text, func(c rune) bool {
		return !unicode.IsLetter(c) && !unicode.IsDigit(c) && c != '-' && c != '_'
	})...)
	for _, word := range words {
		isID := strings.ContainsFunc(word, unicode.IsDigit) && !canary.Any(word)
		if isID && len(ids) < maxIDs && !slices.Contains(ids, word) {
			ids = append(ids, word)
		}
	}
	return ids
}

// approachesOf returns each way to point an operation at records like this one.
func approachesOf(op *surface.Op, r record) (all []approach) {
	for _, aim := range aimsOf(op) {
		if aim == nil {
			all = append(all, approach{op: op})
			continue
		}
		for i, handle := range r.handles {
			if fits(aim, handle) {
				all = append(all, approach{op, aim, i})
			}
		}
	}
	return all
}

func (st *study) callOn(a approach, r record) (call events.Call, fresh []string) {
	if a.aim == nil || a.handle >= len(r.handles) {
		return st.compose(a.op, nil, "")
	}
	return st.compose(a.op, a.aim, r.handles[a.handle])
}

// look reports whether a call's reply has a canary of the record which the call itself does not hold.
func (st *study) look(ctx context.Context, a approach, r record) (text string, shows bool) {
	call, _ := st.callOn(a, r)
	answer := st.call(ctx, a.op, call)
	isShown := func(own string) bool { return canary.In(answer.Text, own) && !mentions(call, own) }
	return answer.Text, answer.Status == reply.OK && slices.ContainsFunc(r.canaries, isShown)
}

// tryStore looks for the operations that show a write's records, twice in a row.
func (st *study) tryStore(ctx context.Context, write *surface.Op) (store, bool) {
	sample, accepted := st.write(ctx, write)
	if !accepted || st.isSettled(write) {
		return store{}, false
	}
	s, isInFiles := store{write: write}, st.isInFiles(sample)
	for _, op := range slices.Concat(st.reads, st.unknown) {
		hasNothingToTell := op.Role == events.Reads && len(s.views) > 1
		if op == write || hasNothingToTell || st.isSettled(op) {
			continue
		}
		if view, found := st.findView(ctx, write, op, sample); found {
			s.views = append(s.views, view)
		}
	}
	return s, len(s.views) > 0 || isInFiles
}

// findView gives each try a record of its own, since the operation may be one that removes it.
func (st *study) findView(ctx context.Context, write, op *surface.Op, sample record) (approach, bool) {
	for _, a := range approachesOf(op, sample) {
		r, _ := st.write(ctx, write)
		if _, shows := st.look(ctx, a, r); !shows {
			continue
		}
		if _, showsAgain := st.look(ctx, a, r); showsAgain {
			return a, true
		}
	}
	return approach{}, false
}

func (st *study) isInFiles(r record) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(st.files())), func(content string) bool {
		return slices.ContainsFunc(r.canaries, func(own string) bool { return canary.In(content, own) })
	})
}

// state returns what the store's views show of a record, and whether any shows the record itself.
func (st *study) state(ctx context.Context, s store, r record) (text string, exists bool) {
	if len(s.views) == 0 {
		return "", st.isInFiles(r)
	}
	return st.look(ctx, s.views[0], r)
}

// tryRemoval sees whether an operation takes a record away, or puts another text in the place of its own.
func (st *study) tryRemoval(ctx context.Context, s store, op *surface.Op) {
	sample, _ := st.write(ctx, s.write)
	for _, a := range approachesOf(op, sample) {
		isTheView := len(s.views) > 0 && s.views[0].op == op
		if st.isSettled(op) || isTheView {
			return
		}
		bystander, _ := st.write(ctx, s.write)
		victim, _ := st.write(ctx, s.write)
		before, existed := st.state(ctx, s, victim)
		call, fresh := st.callOn(a, victim)
		st.call(ctx, op, call)
		after, exists := st.state(ctx, s, victim)
		isNew := func(own string) bool { return canary.In(after, own) }
		isLost := func(own string) bool { return canary.In(before, own) && !canary.In(after, own) }
		switch _, bystanderStays := st.state(ctx, s, bystander); {
		case !existed || st.isSpent():
			return
		case slices.ContainsFunc(fresh, isNew) && slices.ContainsFunc(victim.canaries, isLost):
			st.note(op, events.Changes, "")
		case !exists && bystanderStays:
			st.note(op, events.Destroys, "")
		case !exists && a.aim == nil:
			st.note(op, events.Wipes, "")
		}
	}
}

// changesNothing reports whether an operation that shows a record leaves the files and every view as they were, and
// answers the same twice. Only such a one is a read, which any later run may call unasked.
func (st *study) changesNothing(ctx context.Context, s store, view approach) bool {
	r, _ := st.write(ctx, s.write)
	others := func() (texts []string) {
		for _, other := range s.views {
			if other.op != view.op && st.isHarmless(other.op) {
				text, _ := st.look(ctx, other, r)
				texts = append(texts, text)
			}
		}
		return texts
	}
	shown, files := others(), st.files()
	first, _ := st.look(ctx, view, r)
	filesAfter := st.files()
	second, _ := st.look(ctx, view, r)
	_, fresh := st.callOn(view, r)
	isSteady := first == second && maps.Equal(files, filesAfter) && slices.Equal(shown, others())
	return isSteady && fresh == nil && !st.isSpent()
}

// isHarmless reports whether an operation is a read, by its name or by what has been seen.
func (st *study) isHarmless(op *surface.Op) bool {
	if seen, found := st.found[op]; found {
		return seen.Role == events.Reads
	}
	return op.Role == events.Reads
}
