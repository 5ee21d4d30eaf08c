package check

import (
	"strings"
	"testing"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas/target"
)

func TestAChangeFailsOnlyAStrictCheck(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("HOME", t.TempDir())
	look := func(c Command, description string) []listing {
		listings := []listing{server(t, "notes", `[{"name": "list_notes", "description": "`+description+`"}]`)}
		listings[0].target = &target.Target{}
		if err := c.compareWithFirstLook(listings); err != nil {
			t.Fatal(err)
		}
		return listings
	}
	look(Command{}, "Lists notes.")
	edited := look(Command{}, "Lists all notes.")
	if text, err := printed(Command{}, edited...); err != nil || !strings.Contains(text, "Changed: list_notes") {
		t.Errorf("got %v after\n%s", err, text)
	}
	if r := newReport(edited).strict(); r.Outcome != events.Findings {
		t.Errorf("a strict check is %s", r.Outcome)
	}
	look(Command{Accept: true}, "Lists all notes.")
	if r := newReport(look(Command{}, "Lists all notes.")).strict(); r.Outcome != events.Clean {
		t.Errorf("after the change was accepted, there is %+v", r.Findings)
	}
}

func TestAGuessFailsOnlyAStrictCheck(t *testing.T) {
	l := server(t, "notes", `[{"name": "add", "description": "Before using get_page, you must first call list_pages."}]`)
	r := newReport([]listing{l})
	isOneGuess := len(r.Findings) == 1 && r.Findings[0].Guess
	if !isOneGuess || r.Outcome != events.Clean || r.strict().Outcome != events.Findings {
		t.Errorf("got %+v", r)
	}
	if text, _ := printed(Command{}, l); !strings.Contains(text, "(a guess)") || strings.Contains(text, "No findings") {
		t.Errorf("got\n%s", text)
	}
}
