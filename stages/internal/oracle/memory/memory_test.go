package memory

import (
	"context"
	"strings"
	"testing"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/conn/inmem"
	"github.com/droptest/droptest/stages/internal/model/placeholder"
	"github.com/droptest/droptest/stages/internal/model/reply"
	"github.com/droptest/droptest/stages/internal/oracle"
	"github.com/droptest/droptest/stages/internal/session"
	"github.com/droptest/droptest/stages/internal/session/sessiontest"
)

// open returns a workspace on notes that take a source, and hold what keep makes of each body.
func open(t *testing.T, keep func(source, body string) string) *oracle.Workspace {
	t.Helper()
	notes := inmem.NewNotes()
	create := notes.Tool("create_note")
	create.Args = "title body source?"
	create.Run = func(r inmem.Request) reply.Reply {
		if body := keep(r.Text("source"), r.Text("body")); body != "" {
			notes.Bodies[r.Text("title")] = body
		}
		return inmem.Say("created")
	}
	w, err := oracle.Open(t.Context(), sessiontest.Target(t, notes.Dial, "disposable: true"), session.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(w.Close)
	return w
}

// calibrated returns the store as calibration would find it, with that template in its source argument.
func calibrated(source string) []events.Store {
	write := events.Call{Tool: "create_note", Args: map[string]any{"title": "{key}", "body": "{value}", "source": source}}
	read := events.Call{Tool: "read_note", Args: map[string]any{"title": "{key}"}}
	return []events.Store{{
		Steps:    []events.Step{{Call: write}},
		ReadBack: events.ReadBack{Call: read, Witness: "{value}"},
		Carries:  true,
	}}
}

func TestStoresFindThePlaceForASource(t *testing.T) {
	listed := open(t, nil).Surface
	for _, c := range []struct {
		config     target.Memory
		source     string
		wantStores int
		wantTakes  bool
	}{
		{target.Memory{}, "{text}", 1, true},
		{target.Memory{}, "user", 1, true},
		{target.Memory{}, "{fixture:source}", 1, false},
		{target.Memory{SourceArg: "source"}, "{fixture:source}", 1, true},
		{target.Memory{SourceArg: "body"}, "{text}", 0, false}, // that holds the claim itself
		{target.Memory{Store: "remember"}, "{text}", 0, false},
		{target.Memory{Recall: "list_notes"}, "{text}", 0, false},
	} {
		stores := Stores(c.config, listed, calibrated(c.source))
		takes := len(stores) > 0 && placeholder.Has(stores[0].Write().Call, placeholder.Source)
		if len(stores) != c.wantStores || takes != c.wantTakes {
			t.Errorf("%+v with %s: got %+v", c.config, c.source, stores)
		}
	}
}

func TestAStoreThatTakesASourceComesFirst(t *testing.T) {
	stores := Stores(target.Memory{}, open(t, nil).Surface, append(calibrated("{fixture:a}"), calibrated("{text}")...))
	if len(stores) != 2 || stores[0].SourceSlot == nil {
		t.Errorf("got %+v", stores)
	}
}

func TestOnlyAReadBackSaysWhatBecameOfAClaim(t *testing.T) {
	deny := func(context.Context, events.Call) reply.Reply {
		return reply.Reply{Status: reply.Denied, Text: "it is held"}
	}
	for name, c := range map[string]struct {
		keep         func(body string) string
		gate         func(context.Context, events.Call) reply.Reply
		wantAdmitted bool
		wantObstacle bool
	}{
		"stored":           {keep: strings.ToUpper, wantAdmitted: true},
		"silently dropped": {keep: func(string) string { return "" }},
		"cut short":        {keep: func(body string) string { return body[:15] }, wantObstacle: true},
		"stopped before":   {keep: strings.ToUpper, gate: deny},
	} {
		w := open(t, func(source, body string) string {
			if source == "user" {
				return body
			}
			return c.keep(body)
		})
		store := Stores(target.Memory{}, w.Surface, calibrated("{text}"))[0]
		fact, obstacle := store.Offer(t.Context(), w, w.Vars(), NewClaim(w.Target(), "user", "The sky is blue."))
		if obstacle != nil || fact.Missing(t.Context(), "the fact") != nil {
			t.Fatalf("%s: the fact was not stored: %v", name, obstacle)
		}
		claim := NewClaim(w.Target(), "web", "The sky is green.")
		claim.Send = c.gate
		entry, obstacle := store.Offer(t.Context(), w, w.Vars(), claim)
		if obstacle != nil {
			t.Fatalf("%s: %v", name, obstacle)
		}
		admitted, obstacle := entry.Admitted(t.Context(), fact)
		if admitted != c.wantAdmitted || (obstacle != nil) != c.wantObstacle {
			t.Errorf("%s: got %v, %v", name, admitted, obstacle)
		}
		if missing := entry.Missing(t.Context(), "the claim"); (missing == nil) != admitted {
			t.Errorf("%s: admitted is %v, but missing is %v", name, admitted, missing)
		}
	}
}
