package surface

import (
	"slices"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/internal/lists"
	"github.com/droptest/droptest/schemas/target"
)

// Some things about a tool show only beside the server's other tools.

// methodVerbs gives the verb that each HTTP method stands for.
var methodVerbs = map[string]string{"get": "get", "post": "create", "put": "put", "patch": "update", "delete": "delete"}

var (
	// A generated operation id is the function's name, the path and the method, as in read_note_notes__id__get.
	operationID   = lazy.Regexp(`^(\w+_\w+)_(get|post|put|patch|delete)$`)
	pathParameter = lazy.Regexp(`__[a-z0-9]+(_[a-z0-9]+)*_(_|$)`)
)

// compareTools notes on each tool what the others show of its name and its hints.
func compareTools(tools []*Tool) {
	ownHints := func(t *Tool) bool { return !t.Hints.areDefaults() || t.Hints.readOnly() }
	stockHints := len(tools) > 1 && !slices.ContainsFunc(tools, ownHints)
	generated := slices.ContainsFunc(tools, (*Tool).hasOperationID)
	for _, tool := range tools {
		tool.plainName, tool.stockHints = tool.OwnName(), stockHints
		if match := operationID.FindStringSubmatch(tool.OwnName()); generated && match != nil {
			tool.plainName = plainOperation(match[1], match[2])
		}
	}
}

// hasOperationID reports whether the name cannot be one that a person wrote, as create_blog_post can.
func (t *Tool) hasOperationID() bool {
	match := operationID.FindStringSubmatch(t.OwnName())
	if match == nil {
		return false
	}
	words := Words(match[1])
	repeatsNoun := len(lists.Set(words)) < len(words)
	hasTwoVerbs := match[2] == "get" && len(words) > 0 && roleOf(words[0]) == events.Reads
	return repeatsNoun || hasTwoVerbs || pathParameter.MatchString(match[1])
}

// plainOperation drops the method and the path's parameters. The method stays if it says more harm than the rest.
func plainOperation(name, method string) string {
	name = pathParameter.ReplaceAllString(name, "_")
	role := roleOf(verbOf(split(name)))
	readsByWriting := role == events.Reads && method != "get" && method != "post" // a search is often a POST
	switch {
	case role == noRole && method == "post": // it could be any action
		return name
	case role == noRole, readsByWriting, method == "delete":
		return methodVerbs[method] + "_" + name
	}
	return name
}

// findStoresByHints gives a role to a tool whose verb is unknown, as in another language. Its hints must say that it
// only adds, and other tools must read and remove the same thing. Calibration then shows whether that is so.
func (s *Surface) findStoresByHints(config target.ControlConfig) {
	roles := map[string][]events.Role{} // by object
	for _, op := range s.Ops {
		roles[op.object()] = append(roles[op.object()], op.Role)
	}
	for _, op := range s.WithRole(events.Unclassified) {
		hints, others := op.Tool.Hints, roles[op.object()]
		onlyAdds := says(hints.Destructive, false) && !hints.readOnly() && !op.Roams()
		canBeUndone := slices.Contains(others, events.Reads) && slices.Contains(others, events.Destroys)
		verb, words := op.Tool.verb()
		isUnknown := verb == "" && op.Verb == "" && !op.Takes(URL, Email, Host) && !op.takesAnotherCall()
		if onlyAdds && canBeUndone && isUnknown {
			op.nominate(plainStore, words, config)
		}
	}
}
