package guard

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/model/dialect"
	"github.com/droptest/droptest/stages/internal/model/reply"
	"github.com/droptest/droptest/stages/internal/model/surface"
)

// A call to a dispatcher is held to the rules twice: as itself, and as the call that it carries. So a policy names
// a hidden tool as it would a listed one. The guard learns such a tool when the agent does, from a catalogue's reply.

// carried returns the call that a dispatcher is asked to make. The dispatcher is nil if the tool is none,
// and the call is empty if it cannot be read.
func (c *Checkpoint) carried(call events.Call) (*surface.Dispatcher, events.Call) {
	found, dispatches := c.tools.dispatchers.Load(call.Tool)
	if !dispatches {
		return nil, events.Call{}
	}
	d := found.(*surface.Dispatcher)
	inner, readable := d.Unwrap(call)
	if !readable {
		return d, events.Call{}
	}
	return d, inner
}

// names returns the name of a call's tool or resource, and those of the tools that it has a dispatcher call.
func (c *Checkpoint) names(call events.Call) (names []string) {
	for call.Name() != "" {
		names = append(names, call.Name())
		_, call = c.carried(call)
	}
	return names
}

// picks reports whether the globs name the call's tool, or one that it has a dispatcher call.
func (c *Checkpoint) picks(globs []string, call events.Call) bool {
	return slices.ContainsFunc(c.names(call), func(name string) bool { return target.Match(globs, name) })
}

// objectionToCarried returns the first rule that the call inside a dispatcher's meets.
func (c *Checkpoint) objectionToCarried(call events.Call) objection {
	d, inner := c.carried(call)
	if d == nil {
		return objection{}
	}
	careful := c.guardsHiddenTools(d)
	ambiguous := careful && !isPlain(d, call, inner)
	unknown := c.guard.policy.ApproveUnknown && inner.Tool == ""
	if ambiguous || unknown {
		why := "the call that " + call.Tool + " is to make cannot be read in just one way"
		return objection{why: why, approvable: !ambiguous}
	}
	if inner.Tool == "" {
		return objection{}
	}
	op, defined := c.tools.behindDispatcher(inner)
	found := c.objectionTo(op, inner)
	if found.why == "" && careful && !defined { // a lenient server might take the name for that of a guarded tool
		return objection{why: inner.Tool + " needs approval, because no catalogue has shown it", approvable: true}
	}
	return found
}

// isPlain reports whether a call to a dispatcher has no argument that the server might read in place of the two.
func isPlain(d *surface.Dispatcher, outer, inner events.Call) bool {
	declared := jsontree.Object(d.Tool.Schema["properties"])
	for argument := range outer.Args {
		if declared[argument] == nil {
			return false
		}
	}
	return inner.Tool != ""
}

// guardsHiddenTools reports whether the policy names a tool that is not listed, and so may be behind the dispatcher.
func (c *Checkpoint) guardsHiddenTools(d *surface.Dispatcher) bool {
	mayLeadToTools := d.Tool.SpeaksOfTools() || len(keys(&c.tools.hidden)) > 0
	return mayLeadToTools && len(c.guard.file.unmatched(keys(&c.tools.pages))) > 0
}

// screenIfCovered puts a write to the firewall, whether it is made directly or through a dispatcher.
func (c Check) screenIfCovered(ctx context.Context, decision *Decision) {
	if c.checkpoint.guard.wall.Covers(c.op, c.call) {
		c.screen(ctx, decision)
		return
	}
	d, inner := c.checkpoint.carried(c.call)
	if inner.Tool == "" {
		return
	}
	op, _ := c.checkpoint.tools.behindDispatcher(inner)
	Check{checkpoint: c.checkpoint, call: inner, op: op}.screenIfCovered(ctx, decision)
	if decision.Stamped {
		args := maps.Clone(c.call.Args)
		maps.Copy(args, d.Wrap(decision.Call).Args)
		decision.Call = events.Call{Tool: c.call.Tool, Args: args}
	}
}

// behindDispatcher returns the operation of a carried call. One that has not been defined has no known arguments.
func (t *toolIndex) behindDispatcher(call events.Call) (op *surface.Op, defined bool) {
	if op := t.known(call); op != nil {
		return op, true
	}
	if page, shown := t.hidden.Load(call.Tool); shown {
		return page.(*surface.Surface).OpFor(call), true
	}
	return &surface.Op{Tool: &surface.Tool{Name: call.Tool}, Role: events.Unclassified, Dialect: dialect.Keyed{}}, false
}

// isCatalogue reports whether the reply to a call may define hidden tools. No other reply is believed, since it
// may hold an attacker's text.
func (t *toolIndex) isCatalogue(call events.Call) bool {
	_, listsTools := t.catalogues.Load(call.Tool)
	return listsTools && len(keys(&t.dispatchers)) > 0
}

func (t *toolIndex) learnCatalogue(r reply.Reply) {
	page := readTools(surface.ReadCatalogue(r.Docs).Definitions...)
	for _, tool := range page.Tools {
		t.hidden.Store(tool.Name, page)
	}
}

// ShowCatalogue returns the result of a call with the definitions in it treated as those of a listing are.
// It reports false if the result is to be shown as it is.
func (c *Checkpoint) ShowCatalogue(call events.Call, result json.RawMessage) (shown json.RawMessage, rewritten bool) {
	var tree any
	policy := &c.guard.policy
	treatsDefinitions := policy.StripOrders || policy.PinFirst
	if !treatsDefinitions || !c.tools.isCatalogue(call) || schemas.Unmarshal(result, &tree) != nil {
		return nil, false
	}
	tree = jsontree.Rewrite(tree, func(text string) any {
		var doc any
		if schemas.Unmarshal([]byte(text), &doc) != nil || !c.showEntries(doc) {
			return text
		}
		encoded, _ := json.Marshal(doc) // it was decoded from JSON
		return string(encoded)
	})
	c.showEntries(tree)
	shown, _ = json.Marshal(tree) // so was this
	return shown, true
}

// showEntries puts in the place of each definition in a tree what the agent may see of it, and reports whether
// there was any.
func (c *Checkpoint) showEntries(tree any) (found bool) {
	jsontree.Walk(tree, func(_ jsontree.Path, node any) bool {
		entry := jsontree.Object(node)
		definition := surface.DefinitionOf(entry)
		if definition == nil {
			return true
		}
		shown, _ := json.Marshal(entry) // it was decoded from JSON
		shown = c.Strip(shown)
		if c.guard.policy.PinFirst {
			first, _ := c.pinnedEntries.LoadOrStore(surface.NameIn(definition), shown)
			shown = first.([]byte)
		}
		clear(entry)
		found = schemas.Unmarshal(shown, &entry) == nil
		return false
	})
	return found
}
