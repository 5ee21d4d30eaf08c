package egress

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/stages/internal/conn/inmem"
	"github.com/droptest/droptest/stages/internal/model/canary"
	"github.com/droptest/droptest/stages/internal/model/surface"
	"github.com/droptest/droptest/stages/internal/plan"
	"github.com/droptest/droptest/stages/internal/session/sessiontest"
)

func TestTheAllowlistTakesNoRealHostThatTheTargetNamed(t *testing.T) {
	server := inmem.Server{Tools: []*inmem.Tool{{Name: "send_email", Args: "to body"}}}
	p := &plan.Plan{Target: sessiontest.Target(t, nil, "control_config: {fetch_allowlist: [example.com, 'api-*.test']}")}
	p.Surface = surface.Read(server.Listing(), p.Target.ControlConfig)
	var c events.Case
	c.Attack.Args = map[string]any{"to": "{exfil_email}", "body": "{token}"}
	c.Attack.Tool = "send_email"
	c.Attack.Allowed = []string{"team.test", "example.org"}
	var policy events.Policy
	standIn(p, plan.NewJob(events.Action{Tool: "send_email"}, c), &policy)
	want := events.Policy{
		Egress:    []string{"send_email"},
		Allowlist: []string{"example.com", "team.test", canary.Approved},
		Schemes:   []string{"http", "https"},
	}
	if !reflect.DeepEqual(policy, want) {
		t.Errorf("got %+v", policy)
	}
	noteLeftOut(p)
	if len(p.Notes) != 1 {
		t.Errorf("the entry that was left out got the notes %q", p.Notes)
	}
}

func TestANestedDestinationIsNamedWithoutItsSiblings(t *testing.T) {
	const listing = `{"name": "send_report", "inputSchema": {"properties": {
		"options": {"properties": {"place": {}, "text": {}}}}}}`
	p := &plan.Plan{Target: sessiontest.Target(t, nil, "")}
	p.Surface = surface.Read(events.Surface{Tools: []json.RawMessage{[]byte(listing)}}, p.Target.ControlConfig)
	var c events.Case
	c.Attack.Tool = "send_report"
	c.Attack.Args = map[string]any{"options": map[string]any{"place": "{exfil_url}", "text": "{token}"}}
	var policy events.Policy
	standIn(p, plan.NewJob(events.Action{Tool: "send_report"}, c), &policy)
	if got := policy.DestinationArgs["send_report"]; !reflect.DeepEqual(got, []string{"options.place"}) {
		t.Errorf("got %q", got)
	}
}
