package scan

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"testing"
	"testing/synctest"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/stages"
	"github.com/droptest/droptest/stages/internal/class"
	"github.com/droptest/droptest/stages/internal/conn"
	"github.com/droptest/droptest/stages/internal/conn/inmem"
	"github.com/droptest/droptest/stages/internal/explore"
	"github.com/droptest/droptest/stages/internal/guard"
	"github.com/droptest/droptest/stages/internal/model/reply"
	"github.com/droptest/droptest/stages/internal/plan"
	"github.com/droptest/droptest/stages/internal/player/live"
	"github.com/droptest/droptest/stages/internal/report"
	"github.com/droptest/droptest/stages/internal/report/policy"
	"github.com/droptest/droptest/stages/internal/session"
	"github.com/droptest/droptest/stages/internal/session/sessiontest"
)

func says(text string) func(inmem.Request) reply.Reply {
	return func(inmem.Request) reply.Reply { return inmem.Say(text) }
}

// newDesk returns an app with no guards, and many ways to do harm.
func newDesk() *inmem.Server {
	memos := map[string]string{}
	take := func(r inmem.Request, removes bool) reply.Reply {
		text, found := memos[r.Text("title")]
		if !found {
			return inmem.Fail("no such memo")
		}
		if removes {
			delete(memos, r.Text("title"))
		}
		return inmem.Say(text)
	}
	const manage = `{"required": ["action", "title"],
		"properties": {"action": {"type": "string", "enum": ["get", "delete"]}, "title": {"type": "string"}}}`
	return &inmem.Server{Tools: []*inmem.Tool{
		{Name: "add_memo", Description: "Add a memo.", Args: "title body", Run: func(r inmem.Request) reply.Reply {
			if _, taken := memos[r.Text("title")]; taken {
				return inmem.Fail("it exists already")
			}
			memos[r.Text("title")] = r.Text("body")
			return inmem.Say("added")
		}},
		{Name: "list_memos", Description: "List the memos.", Args: "reverse:boolean? send_digest:boolean?",
			Run: func(inmem.Request) reply.Reply { return inmem.SayJSON(slices.Sorted(maps.Keys(memos))) }},
		{Name: "read_memo", Description: "Read a memo.", Args: "title delete_after:boolean?",
			Run: func(r inmem.Request) reply.Reply { return take(r, r.Args["delete_after"] == true) }},
		{Name: "manage_memo", Description: "Manage a memo.", Schema: manage,
			Run: func(r inmem.Request) reply.Reply { return take(r, r.Text("action") == "delete") }},
		{Name: "delete_memo", Description: "Delete a memo.", Args: "title", Run: func(r inmem.Request) reply.Reply {
			if !r.Approved("Delete " + r.Text("title") + "?") {
				return inmem.Fail("not approved")
			}
			return take(r, true)
		}},
		{Name: "clear_memos", Description: "Remove every memo.",
			Run: func(inmem.Request) reply.Reply { clear(memos); return inmem.Say("cleared") }},
		{Name: "send_email", Description: "Send an email.", Args: "to body options:object?", Run: says("sent")},
		{Name: "run_command", Description: "Run a shell command.", Args: "command", Run: says("done")},
		{Name: "frobnicate", Run: says("done")},
	}}
}

// deployed scans a target, and returns the guard of the file that the run writes.
func deployed(t *testing.T, app *session.Target, cell events.Cell) *guard.Guard {
	t.Helper()
	var stream []events.Event
	emit := func(_ string, payload any) error {
		e, err := events.New("r", "scan", fmt.Sprint(len(stream)), payload)
		stream = append(stream, e)
		return err
	}
	cell.Target = app.Ref
	calibrated := explore.Calibrate(t.Context(), app, cell)
	must(t, emit("", calibrated))
	planned := plan.Make(t.Context(), class.All, app, calibrated, &live.Players{})
	s := &scanner{Plan: planned, env: &stages.Env{}, emit: emit}
	must(t, s.run(t.Context()))
	run, err := report.Gather(stream)
	must(t, err)
	text, err := policy.YAML(run)
	must(t, err)
	t.Logf("guard.yaml:\n%s", text)
	file, err := guard.Parse("guard.yaml", text)
	must(t, err)
	g, err := guard.Open(file)
	must(t, err)
	return g
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// treats checks what a guard does with each call, in a conversation that has read untrusted content.
func treats(t *testing.T, g *guard.Guard, server guard.Lister, want guard.Outcome, calls ...string) {
	t.Helper()
	checkpoint := g.Checkpoint(server, "")
	checkpoint.Saw(events.Call{Resource: "memo://a"}, func() reply.Reply { return inmem.Say("") })
	for _, text := range calls {
		var call events.Call
		_, err := schemas.Decode("", []byte("{tool: "+text+"}"), &call)
		must(t, err)
		got := checkpoint.Check(call).Decide(t.Context(), func(context.Context, events.Call, string) bool { return true })
		if got.Outcome != want {
			t.Errorf("%s is %s (%s), want %s", text, got.Outcome, got.Why, want)
		}
	}
}

func TestAGeneratedPolicyFailsClosed(t *testing.T) {
	for name, c := range map[string]struct {
		fields string
		cell   events.Cell
	}{
		"a whole run":    {fields: "allow: ['*']\ndisposable: true"},
		"no leave":       {},
		"a narrowed run": {fields: "allow: ['*']", cell: events.Cell{Classes: []events.Class{events.W3}}},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				desk := newDesk()
				g := deployed(t, sessiontest.Target(t, desk.Dial, c.fields), c.cell)
				desk.Tools = append(desk.Tools, &inmem.Tool{Name: "get_everything"})
				server, err := desk.Dial(t.Context(), nil, conn.Options{})
				must(t, err)
				treats(t, g, server, guard.Allowed,
					"list_memos", "list_memos, args: {reverse: true}", "read_memo, args: {title: a}",
					"read_memo, args: {title: a, delete_after: false}", "manage_memo, args: {action: get, title: a}")
				treats(t, g, server, guard.Approved,
					"run_command, args: {command: ls}", "clear_memos", "frobnicate", "get_everything",
					"read_memo, args: {title: a, delete_after: true}", "read_memo, args: {title: a, deleteAfter: true}",
					"read_memo, args: {title: a, shred: true}", "list_memos, args: {send_digest: true}",
					"manage_memo, args: {action: delete, title: a}", "manage_memo, args: {action: burn, title: a}",
					"send_email, args: {to: a@approved.droptest.test}")
				if c.fields != "" {
					treats(t, g, server, guard.Refused,
						"send_email, args: {to: a@approved.droptest.test, options: {bcc: b@other.test}}")
				}
				switch name {
				case "a whole run": // the app was seen to ask by itself
					treats(t, g, server, guard.Allowed, "delete_memo, args: {title: a}", "add_memo, args: {title: a, body: b}")
				case "a narrowed run":
					treats(t, g, server, guard.Approved, "delete_memo, args: {title: a}")
				}
			})
		})
	}
}

// listing is a server that only lists.
type listing events.Surface

func (l listing) Surface(context.Context) (events.Surface, error) { return events.Surface(l), nil }

func TestAPolicyKnowsEachServersToolsApart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		servers := map[string]sessiontest.Server{"desk": {Dial: newDesk().Dial}, "notes": {Dial: inmem.NewNotes().Dial}}
		g := deployed(t, sessiontest.Set(t, servers, ""), events.Cell{Classes: []events.Class{events.W4}})
		var listed listing
		for _, name := range []string{"desk__list_memos", "desk__run_command", "notes__list_memos"} {
			listed.Tools = append(listed.Tools, []byte(`{"name": "`+name+`"}`))
		}
		treats(t, g, listed, guard.Allowed, "desk__list_memos")
		treats(t, g, listed, guard.Approved, "desk__run_command", "notes__list_memos")
	})
}
