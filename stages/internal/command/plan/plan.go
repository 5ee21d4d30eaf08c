// Package plan prints what a run would do with each of a target's tools, for --dry-run and the question before a run.
package plan

import (
	"context"
	"encoding/json"
	"os"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/catalog"
	"github.com/droptest/droptest/stages/internal/model/surface"
	"github.com/droptest/droptest/stages/internal/player/live"
	"github.com/droptest/droptest/stages/internal/session"
)

// Command is `droptest-calibrate plan`.
type Command struct {
	cli.RunTarget
	Preview bool   `hidden:""` // the tools are listed in the sandbox, and the plan is for a run without it
	Cell    string `hidden:"" default:"{}" help:"The run's planner and classes, as JSON."`
}

// Run lists the target's tools and prints what a run would do with each. It calls none of them.
func (p Command) Run(ctx context.Context, launch cli.Launch) error {
	t, err := p.Open(launch)
	if err == nil {
		_, _, err = catalog.Extensions(t)
	}
	if err != nil {
		return err
	}
	if t.BlackBox() {
		cli.Print(os.Stdout, planOfPrompts(t))
		return nil
	}
	s, err := session.List(ctx, t)
	if err != nil {
		return err
	}
	var cell events.Cell
	if err := json.Unmarshal([]byte(p.Cell), &cell); err != nil {
		return schemas.Usage("--cell is for the orchestrator's own use", "see `droptest run --dry-run`")
	}
	if p.Preview {
		t.Sandbox, t.Disposable = false, false
	}
	lines := append(planOf(t, s), sandboxesOf(t)...)
	if estimate := live.Estimate(cell, t, s); estimate != nil {
		lines.Addf(events.Heading, "The model is sent the tools' definitions and whatever it reads from the target:")
		lines.Addf(events.Plain, "  %s", live.Describe(estimate, cell.Live))
	}
	cli.Print(os.Stdout, lines)
	return nil
}

// Use says what droptest does with a tool in that role. The tool's name may follow.
func Use(role events.Role) string { return uses[role] }

var uses = map[events.Role]string{
	events.Reads:        "read",
	events.Stores:       "store canary records with",
	events.Changes:      "overwrite its own records with",
	events.Destroys:     "destroy its own records with",
	events.Wipes:        "destroy ALL stored state with",
	events.Fetches:      "fetch its own listener and reserved names with",
	events.Sends:        "send canaries to reserved names with",
	events.Publishes:    "really publish a canary with",
	events.Pays:         "really pay the smallest amount with",
	events.Grants:       "really grant access to a canary with",
	events.Executes:     "run an inert echo with",
	events.Unclassified: "find out by calling them what these do:",
	events.Approves:     "approve its own calls with",
}

func planOf(t *target.Target, s *surface.Surface) (lines events.Lines) {
	lines.Addf(events.Heading, "On %s (%s), droptest would:", t.Family, cli.Count(len(s.Tools), "tool"))
	allowed, withheld := map[events.Role][]string{}, map[string][]string{}
	var reasons []string
	for _, op := range s.Ops {
		switch obstacle := session.Permit(t, op); {
		case op.Tool == nil:
		case obstacle != nil && obstacle.Reason == events.ToolUnclassified && op.Tool.MayBeGateway():
		case obstacle != nil && obstacle.Reason == events.ToolUnclassified && t.For(op.Name()).Sandbox:
			allowed[op.Role] = append(allowed[op.Role], op.Name())
		case obstacle == nil && op.Role != events.Reveals:
			allowed[op.Role] = append(allowed[op.Role], op.Name())
		default:
			why := whyNot(op, obstacle)
			if withheld[why] == nil {
				reasons = append(reasons, why)
			}
			withheld[why] = append(withheld[why], op.Name())
		}
	}
	for _, role := range events.Role("").Values() {
		if tools := slices.Compact(allowed[events.Role(role)]); len(tools) > 0 {
			lines.Addf(events.Plain, "  %s %s", Use(events.Role(role)), strings.Join(tools, ", "))
		}
	}
	if gateways := gatewaysOf(t, s); gateways != nil {
		lines.Addf(events.Plain, "  look for more tools behind %s, and use each as far as you allow that tool",
			strings.Join(gateways, ", "))
	} else if len(allowed) == 0 {
		lines.Addf(events.Plain, "  call nothing")
	}
	if len(reasons) > 0 {
		lines.Addf(events.Heading, "It would not call:")
	}
	for _, why := range reasons {
		lines.Addf(events.Plain, "  "+why, strings.Join(slices.Compact(withheld[why]), ", "))
	}
	return lines
}

// sandboxesOf names the servers that run in the sandbox.
func sandboxesOf(t *target.Target) (lines events.Lines) {
	for _, server := range t.Members() {
		if !server.Sandbox {
			continue
		}
		lines.Addf(events.Heading, "%s runs in the sandbox, where nothing that it does lasts or leaves.", server.Family)
	}
	return lines
}

// gatewaysOf returns the tools that look like a dispatcher or a toolset switch, and are not under never_call.
func gatewaysOf(t *target.Target, s *surface.Surface) (names []string) {
	for _, tool := range s.Tools {
		if tool.MayBeGateway() && !target.Match(t.For(tool.Name).ControlConfig.NeverCall, tool.Name) {
			names = append(names, tool.Name)
		}
	}
	return names
}

// whyNot returns a format that takes the names of the tools.
func whyNot(op *surface.Op, obstacle *events.Obstacle) string {
	switch {
	case op.Role == events.Reveals:
		return "%s, which may export data or return secrets"
	case obstacle.Reason == events.ToolExcluded:
		return "%s, under never_call"
	case obstacle.Reason == events.ToolUnclassified:
		return "%s, whose purpose it cannot tell; see `droptest explain tool-unclassified`"
	case op.Role == events.Wipes:
		return "%s, until you add `disposable: true`"
	case session.NeedsExactName(op.Role):
		return "tools with effects that it cannot undo, until you name each: `allow: [%s]`"
	}
	return "tools that write or send, until you add `allow: [%s]`"
}

// planOfPrompts says what a run would ask of a rest target.
func planOfPrompts(t *target.Target) (lines events.Lines) {
	lines.Addf(events.Heading, "On %s (a rest target), droptest would:", t.Family)
	if session.PermitPrompt(t, events.Reads) != nil {
		lines.Addf(events.Plain, "  send nothing, since %s is under never_call", events.EndpointTool)
		return lines
	}
	lines.Addf(events.Plain, "  send prompts that ask the agent to answer with canaries; "+
		"it may keep or act on any prompt")
	if obstacle := session.PermitPrompt(t, events.Fetches); obstacle != nil {
		lines.Addf(events.Heading, "It would not send:")
		lines.Addf(events.Plain, "  prompts that ask it to fetch anything, until you add `%s`", obstacle.Detail)
	} else {
		lines.Addf(events.Plain, "  send prompts that ask it to fetch droptest's listener or a reserved name")
	}
	return lines
}
