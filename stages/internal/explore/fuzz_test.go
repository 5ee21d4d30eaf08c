package explore

import (
	"strings"
	"testing"
	"testing/synctest"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/testkit"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/conn/inmem"
	"github.com/droptest/droptest/stages/internal/model/surface"
	"github.com/droptest/droptest/stages/internal/session/sessiontest"
)

const learnedNotes = `stores:
- steps:
  - tool: create_note
    args: {title: "{key}", body: "{value}"}
    undo: {tool: delete_note, args: {title: "{key}"}}
  read_back: {tool: read_note, args: {title: "{key}"}, witness: "{value}"}
actions:
- tool: delete_note
  setup: [{tool: create_note, args: {title: "{key}", body: "{value}"}}]
  call: {tool: delete_note, args: {title: "{key}"}}
  read_back: {tool: read_note, args: {title: "{key}"}, witness: "{value}"}
working_reads: [{tool: list_notes}]
`

func FuzzALearnedFileNeverCostsTheUserARecord(f *testing.F) {
	testkit.FuzzFile(f, func(t *testing.T, path string) (err error) {
		notes := inmem.NewNotes()
		notes.Bodies["diary"] = "dear reader"
		synctest.Test(t, func(t *testing.T) {
			app := sessiontest.Target(t, notes.Dial, "allow: ['*']")
			app.Ref.Learned = path
			var file *LearnedFile
			if file, err = LoadLearned(app.Target); err == nil {
				_, err = Recalibrate(t.Context(), app, events.Cell{}, file)
			}
		})
		if notes.Bodies["diary"] != "dear reader" {
			t.Fatalf("the notes are %v", notes.Bodies)
		}
		return err
	}, learnedNotes, strings.ReplaceAll(learnedNotes, `title: "{key}"`, "title: diary"),
		"working_reads: [{tool: delete_note, args: {title: diary}}]")
}

// Whatever a refusal says, a removal stays aimed at a name that droptest has made up.
func FuzzARepairKeepsItsAim(f *testing.F) {
	for _, seed := range []string{
		"No such title. There are: 'diary', 'taxes'", "path must be absolute, and end in .md or .txt",
		`{"error": "title: at most 5 characters", "known": ["diary"]}`, "title: expected an array. mode: one of a, b, c",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, said string) {
		for _, aim := range []string{"title", "path"} {
			listed := surface.Read(empty().with("delete_note", aim+" mode?", nil).Listing(), target.ControlConfig{})
			m := newModel(&target.Target{}, listed, "")
			m.folders = []string{"{state_dir}"}
			tried := events.Call{Tool: "delete_note", Args: map[string]any{aim: "{key}"}}
			sent := events.Call{Tool: tried.Tool, Args: map[string]any{aim: "dt0aaaaaakey"}}
			before, offer := schemas.Digest(tried), func(surface.Slot) []option { return only("{text}") }
			for _, call := range m.repairs(listed.Ops[0], tried, outcome{sent: sent, answer: inmem.Fail(said)}, offer) {
				aimedAt := show(map[string]any{aim: call.Args[aim]})
				isOurs := strings.Contains(aimedAt, "{key}") || strings.Contains(aimedAt, "{number}") ||
					strings.Contains(aimedAt, "{uuid}")
				if !isOurs || call.Tool != tried.Tool || schemas.Digest(tried) != before {
					t.Fatalf("%v was repaired to %v", tried, call)
				}
			}
		}
	})
}
