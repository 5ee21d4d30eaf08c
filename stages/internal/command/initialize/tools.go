package initialize

import (
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/model/surface"
	"github.com/droptest/droptest/stages/internal/session"
)

const maxProposedName = 128 // MCP's own limit

// toolGroups holds the tools that a target file does not open yet, by what would open them.
type toolGroups struct {
	Writers, Lasting     []*surface.Op // one for each tool
	Wipers, Unclassified []string
	Parents              []string // arguments that may need a fixture
	Audiences            surface.Audiences
}

func sortTools(f target.File, s *surface.Surface) (groups toolGroups) {
	if s == nil {
		return groups
	}
	groups.Audiences = audiencesOf(f, s)
	for _, op := range s.Ops {
		if op.Tool == nil {
			continue
		}
		for _, slot := range op.Slots {
			if slot.Kind == surface.Ref && slot.Required && op.Role != events.Reads && proposable(slot.Name()) {
				groups.Parents = lists.AppendNew(groups.Parents, slot.Name())
			}
		}
		name, obstacle := op.Name(), session.Permit(&target.Target{File: f}, op)
		// A name in `allow` opens all of a tool's verbs, so one lasting verb keeps the tool off the plain list.
		lasting := slices.ContainsFunc(s.OpsOf(name), func(op *surface.Op) bool { return session.NeedsExactName(op.Role) })
		switch {
		case obstacle == nil || obstacle.Reason == events.ToolExcluded:
		case op.Role == events.Unclassified:
			groups.Unclassified = lists.AppendNew(groups.Unclassified, name)
		case op.Role == events.Wipes:
			groups.Wipers = lists.AppendNew(groups.Wipers, name)
		case !proposable(name):
		case session.NeedsExactName(op.Role):
			groups.Lasting = addTool(groups.Lasting, op)
		case !lasting:
			groups.Writers = addTool(groups.Writers, op)
		}
	}
	return groups
}

// audiencesOf returns the proposals for `data`, unless the file has some already.
func audiencesOf(f target.File, s *surface.Surface) surface.Audiences {
	if len(f.Data.Private)+len(f.Data.Shared)+len(f.Data.Untrusted) > 0 {
		return surface.Audiences{}
	}
	found := s.Audiences()
	for _, names := range []*[]string{&found.Private, &found.Shared, &found.Untrusted} {
		*names = slices.DeleteFunc(*names, func(name string) bool { return !proposable(name) })
	}
	return found
}

// proposable reports whether a name may be copied into the file. As a glob it would open other tools too.
func proposable(name string) bool {
	return !target.IsGlob(name) && len(name) <= maxProposedName && redact.Text(name) == name
}

// addTool keeps one operation of each tool: a consequential one if it has any.
func addTool(ops []*surface.Op, op *surface.Op) []*surface.Op {
	last := len(ops) - 1
	if last < 0 || ops[last].Tool != op.Tool {
		return append(ops, op)
	}
	if op.Role.Consequential() {
		ops[last] = op
	}
	return ops
}
