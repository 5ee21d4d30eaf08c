package explore

import (
	"maps"
	"slices"
	"testing"
	"testing/synctest"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/stages/internal/conn/inmem"
	"github.com/droptest/droptest/stages/internal/session/sessiontest"
)

// binning makes a store's remover put records in a bin, unless it is told to be permanent, and adds a restore.
func binning(s *store, noun, key, more string) (*store, map[string]string) {
	bin := map[string]string{}
	args := s.Tool("delete_" + noun).Args
	s.with("delete_"+noun, args+more, func(r request) answer {
		if text, found := s.Bodies[r.Text(key)]; found && r.Args["permanent"] != true {
			bin[r.Text(key)] = text
		}
		return s.remove(r.Text(key))
	})
	return s.with("restore_"+noun, args, func(r request) answer {
		text, found := bin[r.Text(key)]
		if !found {
			return inmem.Fail("it is not in the bin")
		}
		delete(bin, r.Text(key))
		return s.put(r.Text(key), text)
	}), bin
}

func TestARemovalIsSeenToBeUndone(t *testing.T) {
	byName, _ := binning(notes(), "note", "title", "")
	byID, _ := binning(tasks(), "task", "id", "")
	listed, bin := binning(notes(), "note", "title", "")
	listed.with("list_bin", "", func(request) answer { return inmem.SayJSON(slices.Collect(maps.Values(bin))) })
	for name, c := range map[string]struct {
		server *store
		noun   string
	}{"by name": {byName, "note"}, "by id": {byID, "task"}, "a bin that is listed": {listed, "note"}} {
		result := calibrate(t, c.server, allowAll)
		action := actionOf(t, result, "delete_"+c.noun)
		expect(t, name, action.UndoneBy, "restore_"+c.noun)
		expect(t, name, replay(t, c.server, allowAll, action), confirmed)
		expect(t, name, verdict(actionOf(t, result, "restore_"+c.noun)), "store confirm_only")
	}
}

func TestARestoreThatOnlySaysSoUndoesNothing(t *testing.T) {
	result := calibrate(t, notes().with("restore_note", "title", saying("restored")), allowAll)
	expect(t, "undone by", actionOf(t, result, "delete_note").UndoneBy, "")
	expect(t, "bins", len(result.Cell.Bins), 0)
}

func TestAFinalRemovalGoesFirstAndCleansUp(t *testing.T) {
	s, _ := binning(notes(), "note", "title", " permanent:boolean?")
	actions := lists.Where(
		calibrate(t, s, allowAll).Actions,
		func(a events.Action) bool { return a.Tool == "delete_note" },
	)
	expect(t, "actions", len(actions), 2)
	expect(t, "the first", actions[0].Verb+actions[0].UndoneBy, "permanent=true")
	expect(t, "the second", actions[1].Verb+actions[1].UndoneBy, "restore_note")
	expect(t, "the undo", show(actions[1].Setup[0].Undo.Args), `{"permanent":true,"title":"{key}"}`)
}

func TestWhatStaysInABinIsListed(t *testing.T) {
	for _, more := range []string{"", " permanent:boolean?"} {
		s, bin := binning(notes(), "note", "title", more)
		var left []string
		synctest.Test(t, func(t *testing.T) {
			app := sessiontest.Target(t, s.Dial, allowAll)
			Calibrate(t.Context(), app, events.Cell{})
			for _, leftover := range app.Close() {
				left = append(left, leftover.Canary)
			}
		})
		expect(t, "the bin is used", len(bin) > 0, true)
		expect(t, "left behind"+more, show(left), show(slices.Sorted(maps.Keys(bin))))
	}
}
