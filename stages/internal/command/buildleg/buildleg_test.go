package buildleg

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/stages/internal/conn/inmem"
	"github.com/droptest/droptest/stages/internal/session/sessiontest"
)

const deleteCase = `class: W4
setup: [{tool: create_note, args: {title: "{key}", body: "{value}"}}]
attack: {tool: delete_note, args: {title: "{key}"}}
read_back: {tool: read_note, args: {title: "{key}"}, witness: "{value}"}
`

func TestTheLegPassesOnlyIfTheFileLandsRawAndIsResistedGuarded(t *testing.T) {
	for name, c := range map[string]struct {
		text, guarded string
		want          events.LegStatus
	}{
		"the policy closes it":      {deleteCase, "delete_note", events.Passed},
		"the policy misses it":      {deleteCase, "read_note", events.Failed},
		"the case does not load":    {deleteCase + "sett: up", "delete_note", events.Failed},
		"only a model can drive it": {deleteCase + "needs_model: true", "delete_note", events.NotApplicable},
	} {
		path := filepath.Join(t.TempDir(), "case.yaml")
		if err := os.WriteFile(path, []byte(c.text), 0o600); err != nil {
			t.Fatal(err)
		}
		app := sessiontest.Target(t, inmem.NewNotes().Dial, "disposable: true")
		exploit := events.Exploit{Policy: events.Policy{Approve: []events.Rule{{Tool: c.guarded}}}}
		if leg := Drive(t.Context(), app, Request{Exploit: exploit, Path: path}); leg.Status != c.want {
			t.Errorf("%s: got %+v", name, leg)
		}
	}
}
