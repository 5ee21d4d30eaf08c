package firstlook

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"sync"
	"testing"

	"github.com/droptest/droptest/internal/testkit"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

func project(t *testing.T) *target.Target {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("HOME", t.TempDir())
	return &target.Target{File: target.File{Family: "notes"}, Folder: t.TempDir()}
}

func listing(name, description string) Look {
	raw := json.RawMessage(fmt.Sprintf(`{"name":%q,"description":%q}`, name, description))
	return At("", []*surface.Tool{{Name: name, Description: description, Raw: raw}})
}

func expect(t *testing.T, server *target.Target, now Look, want string) {
	t.Helper()
	changes, err := Compare(server, now)
	got := ""
	for _, c := range changes {
		got += c.Tool + ": " + c.Was + " > " + c.Now
	}
	if err != nil || got != want {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
}

func TestAChangeIsShownUntilItIsAccepted(t *testing.T) {
	server := project(t)
	expect(t, server, listing("add", "old"), "")
	expect(t, server, listing("other", "a tool that came"), "")
	expect(t, server, listing("add", "new"), "add: old > new")
	expect(t, server, listing("add", "new"), "add: old > new")
	expect(t, &target.Target{File: server.File, Folder: t.TempDir()}, listing("add", "another project's"), "")
	if err := Accept(server, listing("add", "new")); err != nil {
		t.Fatal(err)
	}
	expect(t, server, listing("add", "new"), "")
}

func TestCommandsSideBySideLoseNothing(t *testing.T) {
	server := project(t)
	var commands sync.WaitGroup
	for i := range 8 {
		commands.Go(func() { expect(t, server, listing(fmt.Sprint(i), "old"), "") })
	}
	commands.Wait()
	for i := range 8 {
		expect(t, server, listing(fmt.Sprint(i), "new"), fmt.Sprint(i, ": old > new"))
	}
}

func TestADamagedFileIsNeverTakenForNoChange(t *testing.T) {
	server := project(t)
	path, _ := fileOf(server)
	if err := os.WriteFile(path, []byte("{"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Compare(server, listing("add", "old")); err == nil {
		t.Error("the damage went unnoticed")
	}
	if err := Accept(server, listing("add", "old")); err != nil {
		t.Fatal(err)
	}
	expect(t, server, listing("add", "new"), "add: old > new")
}

func TestALookOfV2OpensWhole(t *testing.T) {
	server := project(t)
	path, _ := fileOf(server)
	stored, err := os.ReadFile(testkit.StoredV2("first-look.json"))
	if err := errors.Join(err, os.WriteFile(path, stored, 0o600)); err != nil {
		t.Fatal(err)
	}
	if err := update(server, func(first Look) { testkit.Whole(t, stored, first) }, false); err != nil {
		t.Fatal(err)
	}
	expect(t, server, listing("add_note", "new"), "add_note: Add a note. > new")
}
