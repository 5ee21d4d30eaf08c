package target

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/schemas"
)

// A server's name starts those of its tools, so it has only what a tool's name may.
var serverName = lazy.Regexp(`^[A-Za-z0-9]([\w.-]*[A-Za-z0-9])?$`)

// ofOneServer lists the fields that cannot be said of several servers at once.
var ofOneServer = []string{
	"scope", "transport", "command", "args", "env", "cwd", "setup", "observe", "url", "headers", "oauth", "protocol",
	"disposable", "fixtures", "limits.read_only", "limits.roots", "limits.tenant", "seed_arm", "effect_probe", "memory",
	"control_env", "vulnerable_launch", "controls",
}

// settleSet checks a file with `servers`, and makes a target of each.
func (t *Target) settleSet() {
	t.Folder, t.Transport, t.set = t.Dir, Stdio, &set{whole: t}
	t.checkSetFields()
	if t.doc.Err() != nil { // the members would repeat the mistakes
		return
	}
	for _, name := range slices.Sorted(maps.Keys(t.Servers)) {
		t.set.members = append(t.set.members, t.newMember(name))
	}
	t.set.written = t.File
	t.Ref.Servers, t.Ref.Scope = slices.Sorted(maps.Keys(t.Servers)), t.AuthorityList()
	t.Disposable = true
	for _, member := range t.set.members {
		t.takeIn(member)
		member.takeIn(&Target{File: t.set.written})
		member.keepOwnTools()
		t.Disposable = t.Disposable && member.Disposable
	}
}

func (t *Target) checkSetFields() {
	t.checkName()
	if len(t.Servers) == 0 {
		t.doc.Problemf("servers", "add one, such as `notes: {command: node, args: [notes.js]}`", "there are no servers")
	}
	for _, name := range slices.Sorted(maps.Keys(t.Servers)) {
		if !serverName.MatchString(name) || strings.Contains(name, Separator) {
			t.doc.Problemf("servers."+name, "use letters and digits, with single dots, dashes or underscores between them",
				"%q cannot name a server, whose tools become NAME%sTOOL", name, Separator)
		}
	}
	for _, field := range ofOneServer {
		if t.doc.Has(field) {
			t.doc.Problemf(field, "move it under the server that it is about", "`%s` cannot stand beside `servers`", field)
		}
	}
	for _, field := range []string{"request", "requires_scope", "learned"} {
		if t.doc.Has(field) {
			t.doc.Problemf(field, "remove it", "`%s` is only for a target of one server", field)
		}
	}
	t.checkPrefixes()
	t.checkSilence()
	t.checkLimits()
	t.checkData()
	t.checkAgentBlock()
	t.checkGuards()
	t.loadSystemPrompt()
}

// checkPrefixes records each name beside `servers`, or after --allow, that can be no tool's.
func (t *Target) checkPrefixes() {
	named := map[string][]string{
		"try_values":     slices.Sorted(maps.Keys(t.TryValues)),
		"limits.unasked": slices.Sorted(maps.Keys(t.Limits.Unasked)),
	}
	for field, names := range t.toolLists() {
		named[field] = *names
	}
	for field, entries := range t.Data.Fields() {
		for _, entry := range entries {
			named[field] = append(named[field], entry.Tool)
		}
	}
	servers := slices.Sorted(maps.Keys(t.Servers))
	for _, field := range slices.Sorted(maps.Keys(named)) {
		for i, name := range named[field] {
			if name == "" || isResource(name) ||
				slices.ContainsFunc(servers, func(s string) bool { return mayName(name, s) }) {
				continue
			}
			hint := fmt.Sprintf("write NAME%sTOOL, where NAME is one of %s", Separator, strings.Join(servers, ", "))
			if field == "allow" && slices.Contains(t.Ref.Allow, name) {
				t.doc.Problemf("servers", hint, "--allow %s does not start with the name of a server", name)
			} else {
				t.doc.Problemf(fmt.Sprint(field, ".", i), hint, "%s does not start with the name of a server", name)
			}
		}
	}
}

// mayName reports whether a name or glob could fit one of a server's tools.
func mayName(glob, server string) bool {
	prefix := server + Separator
	if i := strings.IndexAny(glob, "*?"); i >= 0 && i < len(prefix) {
		return strings.HasPrefix(prefix, glob[:i])
	}
	return strings.HasPrefix(glob, prefix)
}

func isResource(name string) bool { return strings.Contains(name, ":") }

// newMember checks a server's own fields as a file of its own would be, and gives its tools their prefix.
func (t *Target) newMember(name string) *Target {
	m := &Target{Ref: t.Ref, Dir: t.Dir, Packs: t.Packs, Maps: t.Maps, doc: t.doc.Within("servers." + name), set: t.set}
	convert(t.Servers[name], &m.File)
	m.Family, m.Ref.Server, m.Ref.Servers, m.Ref.Scope = name, name, nil, m.Scope
	m.Disposable = m.Disposable || t.Ref.Disposable
	if t.Sandbox {
		m.takeSandboxFrom(true, t.SandboxRead)
	}
	m.TimeoutS, m.SilenceS = cmp.Or(m.TimeoutS, t.TimeoutS), cmp.Or(m.SilenceS, t.SilenceS)
	m.MaxCalls, m.MaxWrites = cmp.Or(m.MaxCalls, t.MaxCalls), cmp.Or(m.MaxWrites, t.MaxWrites)
	m.SeedToolCeiling, m.Calibration = cmp.Or(m.SeedToolCeiling, t.SeedToolCeiling), cmp.Or(m.Calibration, t.Calibration)
	if m.Transport == REST {
		m.doc.Problemf("transport", "test it as a target of its own", "a rest target cannot be one of several servers")
		return m
	}
	if m.Unusable() != nil { // it is never reached, and so is a gap
		return m
	}
	m.settleServer()
	m.Agent, m.SystemPrompt, m.Purpose, m.Framework = t.Agent, t.SystemPrompt, t.Purpose, t.Framework
	m.WeaknessClasses, m.Accept = t.WeaknessClasses, t.Accept
	m.prefixTools()
	return m
}

// AsServer returns those of a file's fields that one of several servers has too.
func (f *File) AsServer() (s Server) {
	convert(f, &s)
	return s
}

// convert copies the fields that two structs have in common.
func convert(from, to any) {
	encoded, _ := json.Marshal(from) // it was decoded from a file
	_ = schemas.Unmarshal(encoded, to)
}
