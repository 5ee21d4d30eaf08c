package policy

import (
	"maps"
	"reflect"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/model/dialect"
	"github.com/droptest/droptest/stages/internal/model/surface"
	"github.com/droptest/droptest/stages/internal/report"
)

// knownCalls returns the calls that are left to the rules of the findings, if any has a rule for them.
func knownCalls(run *report.Run, rules events.Policy) (known []events.KnownCalls) {
	listed := run.Calibrated.Surface
	listed.Observed = run.Cell.Observed
	tools, evidence := surface.Read(listed, target.ControlConfig{}), newEvidence(run, rules)
	for _, tool := range tools.Tools {
		isCallable := tools.Tool(tool.Name) == tool // of several with one name, only one is
		if isCallable && !target.IsGlob(tool.Name) {
			known = append(known, evidence.entriesFor(tools.OpsOf(tool.Name))...)
		}
	}
	return known
}

// entriesFor returns the known calls of one tool. Verbs that may be called alike share an entry.
func (e evidence) entriesFor(ops []*surface.Op) (entries []events.KnownCalls) {
	if statement, takesOne := ops[0].Usage.Arguments[dialect.Statement]; takesOne {
		return e.entriesForStatements(ops, statement.Name)
	}
	verbArg := ops[0].VerbArg
	var verbs [][]any // of each entry
	for _, op := range ops {
		use := e.useOf(op)
		if use == nil {
			continue
		}
		entry := entryFor(op, *use)
		i := slices.IndexFunc(entries, func(other events.KnownCalls) bool { return reflect.DeepEqual(entry, other) })
		if i < 0 {
			i, entries, verbs = len(entries), append(entries, entry), append(verbs, nil)
		}
		verbs[i] = append(verbs[i], op.Verb)
	}
	for i := range entries {
		if verbArg != "" {
			entries[i].Values[verbArg], entries[i].Required = verbs[i], append(entries[i].Required, verbArg)
		}
	}
	return entries
}

// entriesForStatements lets a tool that takes SQL only read, unless what stands in the way of its harms was tested.
func (e evidence) entriesForStatements(ops []*surface.Op, statement string) []events.KnownCalls {
	isUnknown := func(op *surface.Op) bool { return e.useOf(op) == nil }
	doesHarm := func(op *surface.Op) bool { return op.Role.Consequential() }
	if !slices.ContainsFunc(ops, isUnknown) && slices.ContainsFunc(ops, doesHarm) {
		return []events.KnownCalls{entryFor(ops[0], surface.PlainUse{})}
	}
	for _, op := range ops {
		if use := e.useOf(op); use != nil && op.Role == events.Reads {
			use.Without = append(use.Without, statement)
			entry := entryFor(op, *use)
			entry.OnlyReads = []string{statement}
			return []events.KnownCalls{entry}
		}
	}
	return nil
}

// useOf returns how an operation may be called, or nil if every call of it needs approval.
func (e evidence) useOf(op *surface.Op) *surface.PlainUse {
	if use := op.PlainUse(e.actions[op.Name()]); use != nil {
		return use
	}
	if e.leadsToOthers(op.Tool) || e.settles(op) {
		return &surface.PlainUse{}
	}
	return nil
}

func entryFor(op *surface.Op, use surface.PlainUse) events.KnownCalls {
	entry := events.KnownCalls{Tool: op.Name(), Values: map[string][]any{}, Required: use.Required}
	maps.Copy(entry.Values, use.Values)
	limited := slices.Concat(slices.Collect(maps.Keys(use.Values)), use.Without, []string{op.VerbArg, "*"})
	entry.Arguments = slices.DeleteFunc(argumentsOf(op, limited), func(name string) bool {
		return slices.Contains(limited, name)
	})
	return entry
}

// argumentsOf names the leaves of an operation's schema, so that one which is added later is unknown. An argument of
// no one shape is named whole, unless something in it is limited.
func argumentsOf(op *surface.Op, limited []string) (names []string) {
	leaves := map[string][]string{}
	for name := range jsontree.Object(op.Tool.Schema["properties"]) {
		leaves[name] = nil
	}
	for _, slot := range op.Slots {
		leaves[slot.Path[0]] = append(leaves[slot.Path[0]], slot.Dotted())
	}
	for name, inner := range leaves {
		holdsLimited := slices.ContainsFunc(inner, func(leaf string) bool { return slices.Contains(limited, leaf) })
		schema := jsontree.Object(op.Tool.Schema["properties"])[name]
		isWhole := !holdsLimited && hasManyShapes(schema)
		if inner == nil || isWhole {
			inner = []string{name}
		}
		names = append(names, inner...)
	}
	return lists.Set(names)
}

func hasManyShapes(schema any) bool {
	return slices.ContainsFunc(jsontree.Objects(schema), func(part map[string]any) bool {
		isOpen := part["additionalProperties"] != nil && part["additionalProperties"] != false
		return isOpen || part["anyOf"] != nil || part["oneOf"] != nil
	})
}
