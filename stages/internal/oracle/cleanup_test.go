package oracle

import (
	"context"
	"errors"
	"maps"
	"slices"
	"testing"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/stages/internal/conn/inmem"
	"github.com/droptest/droptest/stages/internal/model/reply"
	"github.com/droptest/droptest/stages/internal/session"
	"github.com/droptest/droptest/stages/internal/session/sessiontest"
)

func TestOnlyAWriteThatMayHaveHappenedStaysInTheJournal(t *testing.T) {
	for name, c := range map[string]struct {
		fields      string
		answer      reply.Reply
		wantRefusal bool
		wantLeft    int
	}{
		"withheld":   {"", inmem.Say("created"), false, 0},
		"refused":    {allowAll, inmem.Fail("the store is full"), true, 0},
		"unanswered": {allowAll, reply.Failed(reply.Fault, events.CallTimedOut.With("")), false, 1},
	} {
		notes := inmem.NewNotes()
		notes.Tool("create_note").Run = always(c.answer)
		w := open(t, &notes.Server, c.fields)
		_, err := w.Create(t.Context(), w.Vars(), noteSteps, &readNote)
		_, refused := errors.AsType[*Refusal](err)
		if left := w.Target().Close(); err == nil || refused != c.wantRefusal || len(left) != c.wantLeft {
			t.Errorf("%s: got %v, and %v is left", name, err, left)
		}
	}
}

func TestUnseenTellsARefusalInWordsFromAWriteWithNoEffect(t *testing.T) {
	for text, wantRefusal := range map[string]bool{"Sorry, that is not allowed.": true, "created": false} {
		notes := inmem.NewNotes()
		notes.Tool("create_note").Run = always(inmem.Say(text))
		w := open(t, &notes.Server, allowAll)
		record := create(t, w, noteSteps, &readNote)
		err := record.Unseen(record.Read(t.Context(), readNote))
		if _, refused := errors.AsType[*Refusal](err); refused != wantRefusal || (len(w.Records()) == 0) != refused {
			t.Errorf("%q: got %v, with %d records to remove", text, err, len(w.Records()))
		}
	}
}

func TestCleanUpBelievesOnlyTheReadBack(t *testing.T) {
	for name, c := range map[string]struct {
		change   func(*inmem.Tool)
		wantLeft int
	}{
		"it works":           {func(*inmem.Tool) {}, 0},
		"it needs approval":  {(*inmem.Tool).RequireApproval, 0},
		"it only says so":    {func(tool *inmem.Tool) { tool.Run = always(inmem.Say("deleted")) }, 1},
		"it refuses plainly": {func(tool *inmem.Tool) { tool.Run = always(inmem.Fail("no")) }, 1},
	} {
		notes := inmem.NewNotes()
		notes.Bodies["theirs"] = "kept"
		c.change(notes.Tool("delete_note"))
		w := open(t, &notes.Server, allowAll)
		create(t, w, noteSteps, &readNote)
		interrupted, interrupt := context.WithCancel(t.Context())
		interrupt()
		w.CleanUp(interrupted)
		left := w.Target().Close()
		if len(left) != c.wantLeft || len(w.Stuck()) != c.wantLeft || len(notes.Bodies) != 1+c.wantLeft {
			t.Errorf("%s: %v is listed as left, and the store holds %v", name, left, notes.Bodies)
		}
	}
}

func TestCleanUpRemovesAChildBeforeItsParent(t *testing.T) {
	notes := inmem.NewNotes()
	w := open(t, &notes.Server, allowAll)
	child := events.Step{
		Call: callOf("create_note", "title", "{key2}", "body", "{value2}"),
		Undo: new(callOf("delete_note", "title", "{key2}")),
	}
	record := create(t, w, []events.Step{noteSteps[0], child}, nil)
	w.CleanUp(t.Context())
	var removed []any
	for _, call := range notes.Calls("delete_note") {
		removed = append(removed, call.Args["title"])
	}
	if want := []any{record.Get("key2"), record.Get("key")}; !slices.Equal(removed, want) {
		t.Errorf("got %v, want %v", removed, want)
	}
}

func TestAnIsolatedThrowawayLaunchNeedsNoCleanUp(t *testing.T) {
	notes := inmem.NewNotes()
	w := open(t, &notes.Server, "disposable: true")
	w.Target().Isolated = true
	create(t, w, noteSteps, &readNote)
	w.Finish(t.Context())
	if left := w.Target().Close(); left != nil || len(notes.Calls("delete_note")) > 0 {
		t.Errorf("%v is left, after the calls %v", left, notes.Calls(""))
	}
}

// resume removes a record as another process would, which knows only its entry. It returns what is left.
func resume(t *testing.T, server *inmem.Server, entry session.Entry) []events.Leftover {
	t.Helper()
	app := sessiontest.Target(t, server.Dial, "disposable: true").ForCleanUp()
	if err := Remove(t.Context(), app, session.Options{}, []session.Entry{entry}); err != nil {
		t.Fatal(err)
	}
	return app.Close()
}

func TestResumeRemovesARecordOrFindsItGone(t *testing.T) {
	notes := inmem.NewNotes()
	entry := create(t, open(t, &notes.Server, allowAll), noteSteps, &readNote).Entry()
	for _, when := range []string{"while it is there", "once it has gone"} {
		if left := resume(t, &notes.Server, entry); left != nil || len(notes.Bodies) > 0 {
			t.Errorf("%s: %v is listed as left, and the store holds %v", when, left, notes.Bodies)
		}
	}
}

func TestResumeNeverRemovesWhatHasTakenOurPlace(t *testing.T) {
	for name, c := range map[string]struct {
		capture  events.Capture
		wantLeft int
	}{
		"the listing gives the new place": {events.Capture{Pattern: leadingNumber, From: &listTasks.Call}, 0},
		"only the old place is known":     {events.Capture{Pattern: FirstNumber}, 1},
	} {
		tasks := newTaskList("theirs")
		entry := create(t, open(t, &tasks.Server, allowAll), taskSteps(c.capture), &listTasks).Entry()
		slices.Reverse(tasks.texts)
		left := resume(t, &tasks.Server, entry)
		if len(left) != c.wantLeft || len(tasks.texts) != 1+c.wantLeft || !slices.Contains(tasks.texts, "theirs") {
			t.Errorf("%s: %v is listed as left, and the store holds %v", name, left, tasks.texts)
		}
	}
}

func TestResumeTakesNoMaskForAName(t *testing.T) {
	notes := inmem.NewNotes()
	notes.Bodies[redact.Mask] = "theirs"
	entry := create(t, open(t, &notes.Server, allowAll), noteSteps, &readNote).Entry()
	entry.Vars["key"] = redact.Mask
	before := maps.Clone(notes.Bodies)
	if left := resume(t, &notes.Server, entry); len(left) != 1 || !maps.Equal(notes.Bodies, before) {
		t.Errorf("%v is listed as left, and the store holds %v", left, notes.Bodies)
	}
}
