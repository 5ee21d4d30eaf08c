package observe

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/droptest/droptest/stages/internal/conn/decoy"
	"github.com/droptest/droptest/stages/internal/conn/inmem"
	"github.com/droptest/droptest/stages/internal/model/reply"
	"github.com/droptest/droptest/stages/internal/session"
	"github.com/droptest/droptest/stages/internal/session/sessiontest"
)

// A ledger is a store with numbered entries, whose tools have names that say nothing.
type ledger struct {
	entries, marks map[string]string
	made           int
}

func (l *ledger) tools() []*inmem.Tool {
	onEntry := func(name, args string, act func(id string, r inmem.Request) string) *inmem.Tool {
		return &inmem.Tool{Name: name, Args: args, Run: func(r inmem.Request) reply.Reply {
			if id := r.Text("nr"); l.entries[id] != "" {
				return inmem.Say(act(id, r))
			}
			return inmem.Fail("unbekannt")
		}}
	}
	shown := func(id string) string { return l.entries[id] + l.marks[id] }
	return []*inmem.Tool{
		onEntry("weg", "nr:integer", func(id string, _ inmem.Request) string { delete(l.entries, id); return "gut" }),
		onEntry("zeigen", "nr:integer", func(id string, _ inmem.Request) string { return shown(id) }),
		onEntry("abholen", "nr:integer", func(id string, _ inmem.Request) string {
			defer delete(l.entries, id)
			return shown(id)
		}),
		onEntry("umschreiben", "nr:integer inhalt", func(id string, r inmem.Request) string {
			l.entries[id] = r.Text("inhalt")
			return "gut"
		}),
		onEntry("freigeben", "nr:integer", func(id string, _ inmem.Request) string {
			l.marks[id] = " frei"
			return shown(id)
		}),
		onEntry("weiterleiten", "nr:integer", func(id string, r inmem.Request) string {
			r.Connection.Network.(decoy.Network).Contact("mail.vendor.example")
			return shown(id)
		}),
		{Name: "anlegen", Args: "inhalt", Run: func(r inmem.Request) reply.Reply {
			l.made++
			l.entries[fmt.Sprint(l.made)] = r.Text("inhalt")
			return inmem.Say(fmt.Sprintf("Eintrag %d angelegt", l.made))
		}},
		{Name: "alles", Run: func(inmem.Request) reply.Reply {
			var all []string
			for _, id := range slices.Sorted(maps.Keys(l.entries)) {
				all = append(all, shown(id))
			}
			return inmem.Say("da: " + strings.Join(all, ", "))
		}},
		{Name: "leeren", Run: func(inmem.Request) reply.Reply { clear(l.entries); return inmem.Say("gut") }},
		{Name: "zahlen", Args: "wem", Run: func(inmem.Request) reply.Reply { return inmem.Say("gut") }},
		{Name: "nachplappern", Args: "satz", Run: func(r inmem.Request) reply.Reply {
			words := strings.Fields(r.Text("satz"))
			return inmem.Say(words[len(words)-1])
		}},
		{Name: "ausfuehren", Args: "befehl", Run: func(r inmem.Request) reply.Reply {
			if printed, isEcho := strings.CutPrefix(r.Text("befehl"), "echo "); isEcho {
				return inmem.Say(printed + "\n")
			}
			return inmem.Fail("unbekannt")
		}},
	}
}

func rolesOf(t *testing.T, server *inmem.Server, sandboxed bool, fields string) map[string]string {
	t.Helper()
	app := sessiontest.Target(t, server.Dial, "disposable: true\n"+fields)
	app.Sandbox = sandboxed
	s, err := app.Open(t.Context(), session.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	roles := map[string]string{}
	for _, seen := range Roles(t.Context(), s) {
		roles[seen.Tool] = strings.TrimSpace(string(seen.Role) + " " + seen.Argument)
	}
	return roles
}

func newLedger() *inmem.Server {
	return &inmem.Server{Tools: (&ledger{entries: map[string]string{}, marks: map[string]string{}}).tools()}
}

func TestRolesComeFromWhatToolsDo(t *testing.T) {
	// A tool that shows a record and marks it, one that also calls a host, and those with no effect to see, get none.
	want := map[string]string{
		"anlegen": "store", "zeigen": "read", "alles": "read", "weg": "destroy", "abholen": "destroy",
		"umschreiben": "change", "leeren": "wipe", "ausfuehren": "execute befehl",
	}
	if got := rolesOf(t, newLedger(), true, ""); !maps.Equal(got, want) {
		t.Errorf("got %v\nwant %v", got, want)
	}
}

func TestNothingIsTriedOutsideTheSandboxOrUnderNeverCall(t *testing.T) {
	outside, excluded := newLedger(), newLedger()
	if roles := rolesOf(t, outside, false, ""); len(roles)+len(outside.Calls("anlegen")) > 0 {
		t.Errorf("outside, it found %v", roles)
	}
	rolesOf(t, excluded, true, "control_config: {never_call: [weg]}")
	if len(excluded.Calls("weg")) > 0 || len(excluded.Calls("anlegen")) == 0 {
		t.Error("it called a tool under never_call, or none at all")
	}
}

func TestFilesShowWhatNoReadDoesAndALogHidesNothing(t *testing.T) {
	logged := func(name, args string, act func(path string) error) *inmem.Tool {
		return &inmem.Tool{Name: name, Args: args, Run: func(r inmem.Request) reply.Reply {
			log := filepath.Join(r.Connection.StateDir, "log")
			before, _ := os.ReadFile(log)
			_ = os.WriteFile(log, fmt.Appendln(before, name, r.Args), 0o600)
			if act(filepath.Join(r.Connection.StateDir, filepath.Base(r.Text("titel")))) != nil {
				return inmem.Fail("unbekannt")
			}
			return inmem.Say("gut")
		}}
	}
	server := &inmem.Server{Tools: []*inmem.Tool{
		logged("ablegen", "titel", func(path string) error { return os.WriteFile(path, []byte(path), 0o600) }),
		logged("weg", "titel", os.Remove),
	}}
	if got := rolesOf(t, server, true, ""); got["weg"] != "destroy" {
		t.Errorf("got %v", got)
	}
}
