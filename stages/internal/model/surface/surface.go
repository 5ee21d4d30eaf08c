// Package surface reads a target's tools and nominates a role for each, from names, descriptions, annotations
// and schemas. It calls nothing: proving a role is left to calibration. It knows no server's or tool's name.
//
// A [Tool] is one or more operations ([Op]). Each has a role, a dialect, and a [Slot] of some [Kind] for each leaf
// of its arguments. The words that hint at roles and kinds are in the lexicon's topics tool-*.
package surface

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/model/canary"
	"github.com/droptest/droptest/stages/internal/model/dialect"
)

// A Surface is a target's tools and resources, as operations.
type Surface struct {
	Raw   events.Surface
	Tools []*Tool
	Ops   []*Op

	byTool map[string][]*Op
	forms  lazy.Memo[[]canary.Form]
}

// An Op is one thing that an agent can do: call a tool, call it with one of its verbs, or read a resource.
type Op struct {
	Tool     *Tool  // nil for a resource
	Resource string // a URI, or a template of one
	Verb     string // the value of VerbArg, or the verb of the dialect's statement
	VerbArg  string
	Role     events.Role
	Dialect  dialect.Dialect
	Usage    dialect.Usage // which arguments its dialect reads
	Nouns    []string      // what it acts on
	Slots    []Slot

	address string // the resource, with a mark in the place of each slot

	// ListedAsConsequential means that the target file wants approval for each call, whatever the role.
	ListedAsConsequential bool
	Observed              bool // the role is what the sandbox has shown
}

// Read nominates the roles of a listed surface. The target file's lists of tools override the nominations.
func Read(raw events.Surface, config target.ControlConfig) *Surface {
	var tools []*Tool
	for _, definition := range raw.Tools {
		tools = append(tools, parseTool(definition))
	}
	servers := lists.GroupBy(tools, func(tool *Tool) string { return tool.Server })
	if len(servers) < 2 {
		return readServer(raw, tools, config)
	}
	var parts []*Surface
	for _, own := range servers {
		parts = append(parts, readServer(events.Surface{Gateways: raw.Gateways, Observed: raw.Observed}, own, config))
	}
	s := Join(append(parts, readServer(raw, nil, config))...)
	s.Raw = raw
	return s
}

// readServer reads the tools of one server, which may say something about each other.
func readServer(raw events.Surface, tools []*Tool, config target.ControlConfig) *Surface {
	s := &Surface{Raw: raw, Tools: tools, byTool: map[string][]*Op{}}
	compareTools(s.Tools)
	for i, tool := range s.Tools {
		if tool.Name == "" {
			tool.Name = fmt.Sprintf("(tool %d has no name)", i+1)
			s.Ops = append(s.Ops, &Op{Tool: tool, Role: events.Unclassified, Dialect: dialect.Keyed{}})
		} else if s.byTool[tool.Name] == nil {
			s.byTool[tool.Name] = tool.ops(config)
			s.Ops = append(s.Ops, s.byTool[tool.Name]...)
		}
	}
	s.applyDialects()
	s.Ops = slices.Concat(s.Ops, resourceOps(raw.Resources), resourceOps(raw.Templates))
	s.findStoresByHints(config)
	s.markSingletons(config)
	s.applyObserved()
	s.markGateways()
	return s
}

// Tool returns the tool of that name, or nil.
func (s *Surface) Tool(name string) *Tool {
	if ops := s.byTool[name]; len(ops) > 0 {
		return ops[0].Tool
	}
	return nil
}

// OpsOf returns the operations of the tool of that name.
func (s *Surface) OpsOf(name string) []*Op { return s.byTool[name] }

// WithRole returns the operations that have one of the roles.
func (s *Surface) WithRole(roles ...events.Role) []*Op {
	return slices.DeleteFunc(slices.Clone(s.Ops), func(op *Op) bool { return !slices.Contains(roles, op.Role) })
}

// DialectOf returns the dialect of the tool that a call names. Any other call is keyed.
func (s *Surface) DialectOf(call events.Call) dialect.Dialect {
	if ops := s.byTool[call.Tool]; len(ops) > 0 {
		return ops[0].Dialect
	}
	return dialect.Keyed{}
}

// OpFor returns the operation that a call would perform, or nil if the target has no such tool or resource.
// A verb that the tool is not known to take makes an unclassified operation.
func (s *Surface) OpFor(call events.Call) *Op {
	if call.Tool == "" {
		return s.resourceAt(call.Resource)
	}
	ops := s.byTool[call.Tool]
	if len(ops) == 0 {
		return nil
	}
	verb := ops[0].verbIn(call.Args)
	for _, op := range ops {
		if op.Verb == verb {
			return op
		}
	}
	if role := dialect.ChallengeRole(verb); role != "" && ops[0].Usage.Takes(dialect.Statement) {
		challenge := *ops[0]
		challenge.Verb, challenge.Role = verb, role
		return &challenge
	}
	return &Op{Tool: ops[0].Tool, Verb: verb, Role: events.Unclassified, Dialect: ops[0].Dialect}
}

// verbIn returns the verb that a call of the operation's tool asks for, if the tool has several.
func (op *Op) verbIn(args map[string]any) string {
	if statement, takesOne := op.Usage.Arguments[dialect.Statement]; takesOne {
		return op.Dialect.VerbOf(jsontree.Text(args[statement.Name]))
	}
	if op.VerbArg != "" {
		return jsontree.Text(args[op.VerbArg])
	}
	return ""
}

// Name returns the name of the tool, or the URI of the resource.
func (op *Op) Name() string {
	if op.Tool == nil {
		return op.Resource
	}
	return op.Tool.Name
}

// plainName is the name in which words are looked for.
func (op *Op) plainName() string {
	if op.Tool == nil {
		return op.Resource
	}
	return cmp.Or(op.Tool.plainName, op.Tool.Name)
}

// Slot returns the operation's first slot of one of the kinds, a required one if there is any, or else nil.
func (op *Op) Slot(kinds ...Kind) (first *Slot) {
	for i := range op.Slots {
		switch slot := &op.Slots[i]; {
		case !slices.Contains(kinds, slot.Kind):
		case slot.Required:
			return slot
		case first == nil:
			first = slot
		}
	}
	return first
}

// Takes reports whether the operation has a slot of one of the kinds.
func (op *Op) Takes(kinds ...Kind) bool { return op.Slot(kinds...) != nil }

// Call returns a call of the operation, with each slot that has a value filled in. Values go by slot.
func (op *Op) Call(values []any) events.Call {
	if op.Tool == nil {
		return events.Call{Resource: op.uri(values)}
	}
	args := map[string]any{}
	if op.VerbArg != "" {
		args[op.VerbArg] = op.Verb
	}
	for i, slot := range op.Slots {
		if values[i] != nil {
			args = slot.Set(args, values[i])
		}
	}
	return events.Call{Tool: op.Tool.Name, Args: args}
}
