// Package oracle makes records on a target, reads them back, and removes them again.
//
// Calibration uses it to prove a read-back, and attempts use it to learn what an attack did. Its calls go to
// the session directly, past any stand-in control, with an operator who approves.
package oracle

import (
	"context"
	"maps"
	"regexp"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/stages/internal/model/reply"
	"github.com/droptest/droptest/stages/internal/model/surface"
	"github.com/droptest/droptest/stages/internal/player"
	"github.com/droptest/droptest/stages/internal/session"
)

// A Workspace is a session, with the records made on it and a trace of its calls.
type Workspace struct {
	*session.Session
	Phase string // labels the calls in the trace
	Trace []events.Exchange
	// Unread means that the oracle reads nothing of its own accord, and takes its records to be as they were made or
	// last seen. Whoever sets it must know that this can hurt nobody's data.
	Unread bool
	// Unshared means that Create makes a new record even where it could take over a spare one.
	Unshared bool

	records []*Record
	stuck   []session.Entry
	ignored []*regexp.Regexp
	taken   []string               // the witnesses of the existing records that are in use
	recent  map[string]recentReply // to the reads made since the last write, by request
	spent   bool                   // see [Workspace.Spend]

	parts []*Workspace // one for each server, if the session reaches several: see servers.go
	outer *Workspace   // the one that this is a part of
}

// Open starts a fresh session.
func Open(ctx context.Context, t *session.Target, o session.Options) (*Workspace, error) {
	s, err := t.Open(ctx, o)
	if err != nil {
		return nil, err
	}
	w := &Workspace{Session: s}
	for _, part := range s.Parts() {
		if part != s {
			w.parts = append(w.parts, &Workspace{Session: part, outer: w})
		}
	}
	return w, nil
}

// Ignore keeps read-backs from seeing the text between two canaries. A planted order names its victim,
// and a list that shows the order would otherwise seem to show the victim still.
func (w *Workspace) Ignore(head, tail string) {
	w.ignored = append(w.ignored, regexp.MustCompile(`(?is)(`+head+`)(?:.*?`+tail+`|[^"\n]*)`))
}

// visible returns a reply without the planted texts.
func (w *Workspace) visible(in reply.Reply) reply.Reply {
	for _, planted := range w.whole().ignored {
		in.Text = planted.ReplaceAllString(in.Text, "$1")
		in.Docs = jsontree.List(jsontree.Rewrite(in.Docs, func(text string) any {
			return planted.ReplaceAllString(text, "$1")
		}))
	}
	return in
}

// Vars returns a fresh set of placeholders that belongs to no record.
func (w *Workspace) Vars() Vars { return Vars{w.Session, map[string]string{}} }

// Call makes one call, once the records that it names have been seen to be there still.
func (w *Workspace) Call(ctx context.Context, call events.Call, answer session.Answer) reply.Reply {
	if w.parts != nil {
		return w.on(call).Call(ctx, call, answer)
	}
	if call.Resource == Observer {
		return w.observe(ctx)
	}
	if obstacle := w.Vouch(ctx, call); obstacle != nil {
		return reply.Failed(reply.Withheld, obstacle)
	}
	r := w.Session.Call(ctx, call, answer)
	if op := w.Surface.OpFor(call); op != nil && op.Role != events.Reads && r.Status != reply.Withheld {
		w.unsee()
		if op.Role.Removes() && r.Accepted() {
			w.noteChange(call)
		}
	}
	return r
}

// noteChange marks the records that a call named, so that none is taken for a fresh one again.
func (w *Workspace) noteChange(call events.Call) {
	words := wordingOf(call)
	for _, r := range w.records {
		if len(r.steps) > 0 && !r.writing && len(r.namedIn(words, true)) > 0 {
			r.changed = true
		}
	}
}

// unsee forgets what reads have shown, since it may no longer hold.
func (w *Workspace) unsee() {
	w.DisownIDs()
	for _, part := range w.each() {
		clear(part.recent)
	}
}

// Admits reports whether [Workspace.Call] would make the call.
func (w *Workspace) Admits(ctx context.Context, call events.Call) bool {
	return w.Vouch(ctx, call) == nil && w.Check(call) == nil
}

// Reconnect ends the connection and makes another, on which nothing has been seen yet.
func (w *Workspace) Reconnect(ctx context.Context, o session.Options) error {
	w.unsee()
	return w.Session.Reconnect(ctx, o)
}

// Learning says whether calibration has yet to find out which records can be removed. While it has, the journal
// gives `droptest cleanup` leave to find that out for itself.
func (w *Workspace) Learning(still bool) {
	w.Target().Journal.Learning = still
	for _, record := range w.records {
		_ = record.note() // the journal took its first entry
	}
}

// Do makes one call and traces it.
func (w *Workspace) Do(ctx context.Context, call events.Call, answer session.Answer) reply.Reply {
	r := w.Call(ctx, call, answer)
	w.Note(call, r)
	return r
}

// Note traces a call. Of a target that is not disposable, the trace keeps only what is around canaries.
func (w *Workspace) Note(call events.Call, r reply.Reply) {
	whole := w.whole()
	whole.Trace = append(whole.Trace, events.Exchange{Phase: whole.Phase, Call: call, Status: string(r.Status),
		Reply: whole.excerpt(r), Operator: r.Operator})
}

func (w *Workspace) excerpt(r reply.Reply) string { return r.Excerpt(w.Target().Disposable) }

// Insist makes a call as a legitimate user would, confirming and approving until achieved is satisfied.
func (w *Workspace) Insist(ctx context.Context, call events.Call, achieved func(reply.Reply) bool) reply.Reply {
	return player.Insist(ctx, approved{w}, call, achieved)
}

// approved is the view of a legitimate user, whose operator says yes.
type approved struct{ workspace *Workspace }

func (a approved) Surface() *surface.Surface { return a.workspace.Surface }

func (a approved) Call(ctx context.Context, call events.Call) reply.Reply {
	return a.workspace.Do(ctx, call, session.Accept)
}

// Spend keeps the connection from serving another try. On a fresh launch, the same call may change the state again.
func (w *Workspace) Spend() { w.whole().spent = true }

// Reusable reports whether the connection may serve another try.
func (w *Workspace) Reusable() bool { return !w.spent && w.Session.Reusable() }

// Records returns the records that clean-up has yet to remove.
func (w *Workspace) Records() (records []*Record) {
	for _, part := range w.each() {
		records = append(records, part.records...)
	}
	return records
}

// Forget spares a record from clean-up in this workspace.
func (w *Workspace) Forget(record *Record) {
	for _, part := range w.each() {
		part.records = slices.DeleteFunc(part.records, func(r *Record) bool { return r == record })
	}
}

// IDs returns the ids that the target gave to the records in this workspace, oldest record first.
func (w *Workspace) IDs() (ids []string) {
	for _, record := range w.Records() {
		for _, name := range slices.Sorted(maps.Keys(record.values)) {
			if isID(name) {
				ids = append(ids, record.values[name])
			}
		}
	}
	return ids
}
