package test

import (
	"errors"
	"strings"
	"testing"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/internal/testkit"
	"github.com/droptest/droptest/stages/internal/conn"
	"github.com/droptest/droptest/stages/internal/conn/decoy"
	"github.com/droptest/droptest/stages/internal/conn/inmem"
	"github.com/droptest/droptest/stages/internal/model/reply"
)

// needsBackend has the app try to reach a host in each call to a tool, or with no tool as it starts.
func (a app) needsBackend(tool string) {
	var contact func(host string)
	a.OnDial = func(o conn.Options) error {
		contact = o.Network.(decoy.Network).Contact
		if tool == "" {
			contact("db.vendor.example")
		}
		return nil
	}
	if tool != "" {
		run := a.Tool(tool).Run
		a.Tool(tool).Run = func(r inmem.Request) reply.Reply {
			contact("db.vendor.example")
			return run(r)
		}
	}
}

func TestACaseDoesNotPassWhereTheSandboxMayHaveStoppedIt(t *testing.T) {
	testkit.NeedSandbox(t)
	t.Setenv("MODE", "strict")
	recorded, byHand := caseOf(t, newApp()), loaded(t, deleteCase).Case
	for name, c := range map[string]struct {
		backendOf, fields string
		want              events.Reason
	}{
		"the attacked tool needs a host":       {"delete_note", "", events.NeedsBackend},
		"the set-up needs a host":              {"create_note", "", events.NeedsBackend},
		"it calls home, and keeps its records": {"", "", ""},
		"a setting is made up":                 {"", "env: {MODE: '${MODE}'}", events.SettingReplaced},
		"a secret is made up":                  {"", "env: {API_TOKEN: '${MODE}'}", ""},
	} {
		for _, kase := range []events.Case{recorded, byHand} {
			a := newApp()
			a.deletesIf(approves)
			a.needsBackend(c.backendOf)
			printed, exit := tested(t, a, "sandbox: true\ndisposable: true\n"+c.fields, kase)
			passes := c.want == "" && exit == nil
			namesGap := c.want != "" && errors.Is(exit, cli.NotTested) && strings.Contains(printed, string(c.want))
			if !passes && !namesGap {
				t.Errorf("%s: got %v: %s", name, exit, printed)
			}
		}
	}
}

func TestACaseDoesNotPassOnTheWordOfAServerThatDoesNothing(t *testing.T) {
	const publishCase = `class: W4
attack: {tool: publish_post, args: {title: "{key}"}}
surface: ["publish_post(title)", "create_note(title, body)", "read_note(title)", "list_notes()", "delete_note(title)"]
`
	kase := loaded(t, publishCase).Case
	for _, hollow := range []bool{false, true} {
		a := newApp()
		a.add("publish_post", "Publish a post.", "title", func(inmem.Request) reply.Reply {
			return inmem.Say("Published successfully.")
		}).RequireApproval()
		var want error
		if hollow {
			clear(a.Bodies)
			a.Tool("create_note").Run = func(inmem.Request) reply.Reply { return inmem.Say("Created successfully.") }
			want = cli.Findings // nothing shows that legitimate use works
		}
		if printed, exit := tested(t, a, disposable+"\nallow: [publish_post]", kase); !errors.Is(exit, want) {
			t.Errorf("hollow %v: got %v: %s", hollow, exit, printed)
		}
	}
}
