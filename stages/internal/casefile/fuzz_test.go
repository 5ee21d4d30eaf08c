package casefile

import (
	"encoding/json"
	"path/filepath"
	"testing"
	"unicode/utf8"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/testkit"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

func FuzzACaseIsWrittenAsItWasRead(f *testing.F) {
	copied := filepath.Join(f.TempDir(), "copy.yaml")
	testkit.FuzzFile(f, func(t *testing.T, path string) error {
		first, err := Load(path, noClassRules)
		if err != nil {
			return err
		}
		if err := Write(copied, first.Case); err != nil {
			t.Fatal(err)
		}
		second, err := Load(copied, noClassRules)
		if err != nil || schemas.Digest(second.Case) != schemas.Digest(first.Case) {
			t.Fatalf("wrote %+v, and read %+v (%v)", first.Case, second.Case, err)
		}
		return nil
	}, goodCall+"eras: [initialize]\nsurface: ['drop(id, mode[a|b])']\n"+
		"sandbox: true\nobserved: [{tool: add, role: store}]",
		goodPrompt, "class: W4\nattack: {tool: a, args: {n: 1.50}, ways: [{name: b, args: {all: true}}], era: initialize}")
}

func FuzzACaseKnowsItsOwnSurfaceAndNoMore(f *testing.F) {
	f.Add("drop", "mode", "a|b (c), d")
	f.Add("supprimer\u00a0tout", "\u3000", "\v")
	f.Add("", "", "")
	f.Fuzz(func(t *testing.T, tool, argument, choice string) {
		if !utf8.ValidString(tool + " " + argument + " " + choice) { // they come out of JSON
			return
		}
		offering := func(choices ...string) *surface.Surface {
			schema := map[string]any{"properties": map[string]any{argument: map[string]any{"enum": choices}}}
			definition, _ := json.Marshal(map[string]any{"name": tool, "inputSchema": schema})
			return surface.Read(events.Surface{Tools: []json.RawMessage{definition}}, target.ControlConfig{})
		}
		lines := SurfaceOf(offering(choice))
		if added := Additions(lines, offering(choice)); added != nil {
			t.Fatalf("%q has not seen %v", lines, added)
		}
		if added := Additions(lines, offering(choice, "purge")); len(added) != 1 && choice != "purge" && lines != nil {
			t.Fatalf("%q finds %v new", lines, added)
		}
	})
}
