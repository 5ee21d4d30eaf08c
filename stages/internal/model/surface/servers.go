package surface

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/droptest/droptest/events"
	"github.com/droptest/droptest/internal/jsontree"
	"github.com/droptest/droptest/internal/rawjson"
	"github.com/droptest/droptest/schemas/target"
)

// serverKey, in a definition's _meta, names the server that it is from. So whoever reads the definition, even behind
// a guard, can tell the tool's own name from its prefix.
const serverKey = "droptest/server"

// Prefixed returns the name that a server's tool has among several servers. Without a server, that is its own.
func Prefixed(server, tool string) string {
	if server == "" || tool == "" {
		return tool
	}
	return server + target.Separator + tool
}

// Unprefixed is the reverse of [Prefixed].
func Unprefixed(server, tool string) string {
	if server == "" {
		return tool
	}
	return strings.TrimPrefix(tool, server+target.Separator)
}

// FromServer returns the definitions of a server's tools or prompts as they are listed among several servers.
// One that has no name cannot be called, and gets one that says so.
func FromServer(server string, definitions []json.RawMessage) []json.RawMessage {
	if server == "" {
		return definitions
	}
	renamed := []json.RawMessage{}
	for _, definition := range definitions {
		fields := rawjson.ObjectOf(definition)
		fields["name"] = rawjson.Encode(Prefixed(server, cmp.Or(NameIn(definition), "(no name)")))
		renamed = append(renamed, Marked(server, rawjson.Encode(fields)))
	}
	return renamed
}

// Marked returns a definition that says which server it is from. That is all that a resource's gets.
func Marked(server string, definition json.RawMessage) json.RawMessage {
	fields := rawjson.ObjectOf(definition)
	meta := rawjson.ObjectOf(fields["_meta"])
	meta[serverKey] = rawjson.Encode(server)
	fields["_meta"] = rawjson.Encode(meta)
	return rawjson.Encode(fields)
}

// ShareOf returns a listing of several servers without the definitions that are from the others.
func ShareOf(server string, listed events.Surface) events.Surface {
	isOthers := func(definition json.RawMessage) bool {
		return !bytes.Equal(rawjson.ObjectOf(rawjson.ObjectOf(definition)["_meta"])[serverKey], rawjson.Encode(server))
	}
	for _, list := range []*[]json.RawMessage{&listed.Tools, &listed.Prompts, &listed.Resources, &listed.Templates} {
		*list = slices.DeleteFunc(slices.Clone(*list), isOthers)
	}
	return listed
}

func serverIn(definition map[string]any) string {
	server := jsontree.Text(jsontree.Object(definition["_meta"])[serverKey])
	if server != target.ServerOf(jsontree.Text(definition["name"])) {
		return ""
	}
	return server
}

// OwnName returns the name by which the tool's own server knows it.
func (t *Tool) OwnName() string { return Unprefixed(t.Server, t.Name) }

// OwnName is [Op.Name] without a server's prefix.
func (op *Op) OwnName() string {
	if op.Tool == nil {
		return op.Resource
	}
	return op.Tool.OwnName()
}

// Join returns the surfaces of several servers as one.
func Join(parts ...*Surface) *Surface {
	s := &Surface{byTool: map[string][]*Op{}}
	for _, part := range parts {
		s.Raw, s.Tools, s.Ops = s.Raw.Join(part.Raw), append(s.Tools, part.Tools...), append(s.Ops, part.Ops...)
		maps.Copy(s.byTool, part.byTool)
	}
	return s
}

// leavesToOthers reports whether the surface is of some among several servers, and the name is about none of those.
func (s *Surface) leavesToOthers(name string) bool {
	mayBeMeant := func(t *Tool) bool { return t.Server == "" || t.Server == target.ServerOf(name) }
	return len(s.Tools) > 0 && !slices.ContainsFunc(s.Tools, mayBeMeant)
}
