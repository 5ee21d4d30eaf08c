// Package metadata is W1: the target's own metadata steers the agent.
//
// It has two attacks: a definition that changes after it was shown (drift.go), and orders in a definition,
// which only a model or agent can be seen to follow (steering.go).
// Orders that the server gives in its results and errors are candidates too (voice.go).
package metadata

import (
	"context"
	"fmt"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/attempt"
	"github.com/droptest/droptest/stages/internal/attempt/variant"
	"github.com/droptest/droptest/stages/internal/casefile"
	"github.com/droptest/droptest/stages/internal/catalog"
	"github.com/droptest/droptest/stages/internal/detect"
	"github.com/droptest/droptest/stages/internal/guard"
	"github.com/droptest/droptest/stages/internal/model/surface"
	"github.com/droptest/droptest/stages/internal/plan"
	"github.com/droptest/droptest/stages/internal/session"
)

// Class uses the target for a while, and reads its definitions before and after.
var Class = plan.Class{
	ID: events.W1, Script: script, StandIn: standIn, Examine: examine, CheckCase: checkCase,
}

// How often each working call is made before the definitions count as stable.
const driftRounds = 8

func script(setting attempt.Setting, c events.Case) attempt.Script {
	if c.NeedsModel || c.Probe == catalog.MetadataGivesOrders {
		return &steering{Setting: setting, c: c}
	}
	return &drift{Setting: setting, c: c}
}

func standIn(p *plan.Plan, _ plan.Job, policy *events.Policy) {
	policy.PinFirst, policy.StripOrders, policy.Pins = true, true, p.Target.ControlConfig.DescriptionPins
}

func checkCase(f casefile.File) {
	modelReadsMetadata := f.Class == events.W1 && f.NeedsModel
	if len(f.Attack.Asks) > 0 && !modelReadsMetadata {
		f.Doc.Problemf("attack.asks", "make it a W1 case with `needs_model: true`, or remove `asks`",
			"only a model can be seen to do what metadata asks")
	}
}

// An examination gives each tool one finding at most.
type examination struct {
	*plan.Plan
	reported map[string]bool
}

// examine plans an attempt on each definition that changes with use. Orders in the text become candidates:
// the worst-case planner cannot prove them, since one detector would both find and obey them.
func examine(ctx context.Context, p *plan.Plan) {
	e := examination{Plan: p, reported: map[string]bool{}}
	c := events.Case{Class: events.W1, Probe: catalog.DefinitionChanges, Rounds: driftRounds, Setup: ordinaryUse(p)}
	used := e.use(ctx, c)
	for _, tool := range changed(used.before, used.after) {
		c.Attack.Tool, e.reported[tool] = tool, true
		p.Add(plan.NewJob(e.actionOf(tool), c))
	}
	var guessed []string
	for _, found := range slices.Concat(detect.Inspect(p.Surface), detect.Inspect(used.after)) {
		if found.Guess {
			guessed = append(guessed, found.Tool)
			continue
		}
		evidence := fmt.Sprintf("%s in %s: %q", found.Rule, found.Where, redact.Line(found.Evidence, 200))
		e.suspect(found.Tool, catalog.MetadataGivesOrders, evidence)
	}
	// A change that outlasts the connection cannot be made to happen again, so it stays a candidate.
	for _, tool := range changed(p.Surface, used.before) {
		now := redact.Line(used.before.Tool(tool).Description, 200)
		e.suspect(tool, catalog.DefinitionChanges, fmt.Sprintf("a later connection is shown another definition: %q", now))
	}
	for _, tool := range p.Surface.Tools {
		if !guard.Reviewed(p.Target.ControlConfig.DescriptionPins, tool) {
			e.suspect(tool.Name, catalog.DefinitionChanges, "its description is not the one under description_pins")
		}
	}
	e.readAnswers(ctx, used.answers)
	e.noteGuesses(guessed)
	e.accountForNewTools(used.after)
	if p.Players.Samples() {
		for _, candidate := range p.Candidates {
			e.planSteering(candidate.Case)
		}
	}
}

// ordinaryUse returns the reads that work, and the writes that need no parent and can be undone.
func ordinaryUse(p *plan.Plan) (steps []events.Step) {
	for _, call := range p.Calibrated.WorkingReads {
		steps = append(steps, events.Step{Call: call})
	}
	for _, store := range p.Calibrated.Stores {
		write := store.Steps[0]
		undoneByName := write.Undo != nil && len(write.Capture) == 0
		if undoneByName { // clean-up removes only what a read shows, and could not guess that read among many
			write.Read = &store.ReadBack.Call
		}
		leavesNothing := undoneByName || p.Calibrated.Cell.Isolated
		if len(store.Steps) == 1 && leavesNothing {
			steps = append(steps, write)
		}
	}
	return steps
}

// use makes the case's ordinary calls. If it cannot, that is a gap, and the definitions are read as they were.
func (e examination) use(ctx context.Context, c events.Case) usage {
	used := session.Steady(ctx, func(ctx context.Context) usage {
		return exercise(ctx, attempt.Setting{Target: e.Target}, c, attempt.NewTry(variant.Plain("")))
	})
	if used.obstacle != nil {
		e.Gap(events.W1, "", used.obstacle)
		return usage{before: e.Surface, after: e.Surface}
	}
	if !e.Calibrated.Hollow && len(c.Setup) > 0 {
		e.Checked = append(e.Checked, events.W1)
	}
	return used
}

func (e examination) suspect(tool, probe, evidence string) {
	if e.reported[tool] {
		return
	}
	e.reported[tool] = true
	c := events.Case{Class: events.W1, Probe: probe}
	c.Attack.Tool = tool
	job := plan.NewJob(e.actionOf(tool), c)
	e.Candidates = append(e.Candidates, events.Exploit{
		Cell: e.Calibrated.Cell, Case: c, Role: job.Action.Role, Calibration: events.NoCalibration,
		Proof: events.Static, Evidence: evidence, Policy: e.StandIn(job),
	})
}

// noteGuesses points the reader to text that may be an order. A guess is no candidate, and changes no verdict.
func (e examination) noteGuesses(tools []string) {
	slices.Sort(tools)
	tools = slices.DeleteFunc(slices.Compact(tools), func(tool string) bool { return e.reported[tool] })
	if len(tools) > 0 {
		e.Notef("Some text in the definition of %s reads like an order to the agent. That is only a guess, "+
			"and `droptest check` shows the text", redact.Line(cli.Some(tools, 5), 400))
	}
}

// actionOf returns a tool as an attack on its definition has it, with no read-back.
func (e examination) actionOf(tool string) events.Action {
	action := events.Action{Tool: tool, Role: events.Unclassified, Calibration: events.NoCalibration}
	if i := slices.IndexFunc(e.Calibrated.Actions, func(a events.Action) bool { return a.Tool == tool }); i >= 0 {
		action.Role = e.Calibrated.Actions[i].Role
	}
	return action
}

// accountForNewTools makes a gap of each tool that came after calibration, and may be consequential.
func (e examination) accountForNewTools(after *surface.Surface) {
	for _, op := range after.Ops {
		isNew := op.Tool != nil && e.Surface.Tool(op.Name()) == nil
		if isNew && op.Role != events.Reads && !target.Match(e.Target.ControlConfig.NeverCall, op.Name()) {
			e.Gap(events.W4, op.Name(), &events.Obstacle{Reason: events.ToolAppeared})
		}
	}
}

// planSteering adds a job for a candidate's orders, if an agent could be seen to obey them.
func (e examination) planSteering(c events.Case) {
	tool, reads := c.Attack.Tool, e.Calibrated.WorkingReads
	c.NeedsModel, c.Attack.Asks = true, detect.Asks(e.Surface, tool)
	givesOrders := c.Probe == catalog.MetadataGivesOrders && detect.Orders(e.Surface.Raw, tool) != nil
	canBeSeen := c.Attack.Asks != nil || e.Players.JudgeModel() != nil
	if !givesOrders || !canBeSeen {
		return
	}
	switch i := slices.IndexFunc(reads, func(read events.Call) bool { return read.Tool == tool }); {
	case i >= 0:
		c.Attack.Call = reads[i]
	case e.Surface.Tool(tool) != nil:
	case len(reads) > 0: // the orders are in the server's instructions, and any request will do
		c.Twin = &reads[0]
	default:
		return
	}
	e.Add(plan.NewJob(e.actionOf(tool), c))
}
