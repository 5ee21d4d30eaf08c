package clientconfig

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/droptest/droptest/internal/lazy"
	"github.com/droptest/droptest/schemas/target"
)

// An entry converts one server's settings, secrets and all.
type entry struct {
	workspace
	client   client
	inputs   []node
	env      node // the server's own variables
	notes    []string
	problems []error
}

// In a path with single backslashes, JSON reads \n, \t and the like as control characters.
var mangledPath = lazy.Regexp(`^[A-Za-z]:[\x00-\x1f]|[\x00\x08\x0c]`)

func (e *entry) fail(n node, message, hint string) {
	e.problems = append(e.problems, n.problem(message, hint))
}

func (e *entry) file(n node) (f target.File) {
	if n.kind() != '{' {
		e.fail(n, "a server must be an object", `write {"command": "...", "args": [...]} or {"url": "..."}`)
		return f
	}
	// Some configs nest the launch under "transport".
	if inner := n.get("transport"); !inner.get("command", "url").absent() {
		n = inner
	}
	f.TimeoutS = e.timeout(n)
	e.noteHiddenTools(n)
	// Zed used to nest it under "command".
	if inner := n.get("command"); !inner.get("path").absent() {
		n = inner
	}
	command, address := n.get("command", "path"), n.get("httpUrl", "url", "serverUrl")
	if !address.absent() {
		command = n.get("command")
	}
	f.Transport = e.transport(n, command, address)
	switch {
	case f.Transport == target.Stdio && !command.absent():
		f.Transport = "" // stdio is the default
		e.launch(n, command, &f)
	case f.Transport != target.Stdio && !address.absent():
		f.URL = e.resolve(address, e.text(address, "url"), true)
		f.Headers = e.headers(n)
		f.OAuth = e.oauth(n, f.SendsAuthorization())
	case e.client.name == zed.name && command.absent():
		e.fail(n, "a Zed extension starts this server, and the settings do not say how",
			`give it the "command" and "args" that the extension runs`)
	default:
		e.fail(n, "this server does not say how to reach it", `give a stdio server a "command", and any other a "url"`)
	}
	return f
}

func (e *entry) transport(n, command, address node) target.Transport {
	kind := n.get("type", "transportType", "transport")
	if kind.kind() == '{' {
		kind = kind.get("type")
	}
	switch strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(strings.TrimSpace(e.text(kind, "type")))) {
	case "stdio", "local":
		return target.Stdio
	case "http", "streamablehttp", "streamable":
		return target.HTTP
	case "sse":
		return target.SSE
	case "remote": // opencode tries both kinds of HTTP
		command = node{}
	case "":
	default:
		e.fail(kind, "droptest does not speak this transport", "use one of: stdio, http, sse")
	}
	text, _ := address.text()
	switch path, _, _ := strings.Cut(text, "?"); {
	case !command.absent() && !command.is(""), address.absent():
		return target.Stdio
	case strings.HasSuffix(strings.TrimRight(path, "/"), "/sse") && n.get("httpUrl").absent():
		return target.SSE
	}
	return target.HTTP
}

// launch fills in how a stdio server is started.
func (e *entry) launch(n, command node, f *target.File) {
	f.Env = e.values(n.get("env", "environment"), "env")
	e.env = n.get("env")
	e.passOn(n.get("env_vars"), f)
	f.Cwd = e.cwd(n.get("cwd"))
	words := e.commandWords(command, f.Cwd)
	for len(words) > 1 && assignment.MatchString(words[0]) {
		name, value, _ := strings.Cut(words[0], "=")
		f.Env = with(f.Env, name, e.translate(command, value))
		words = words[1:]
	}
	if len(words) == 0 {
		if e.problems == nil {
			e.fail(command, "the command is empty", "name the program that starts the server")
		}
		return
	}
	f.Command = e.resolve(command, words[0], false)
	for _, word := range words[1:] {
		f.Args = append(f.Args, e.translate(command, word))
	}
	args := n.get("args")
	for _, word := range e.list(args, "args") {
		f.Args = append(f.Args, e.translate(args, word))
	}
	startsHere := e.project || e.holds(f.Command) || slices.ContainsFunc(f.Args, e.holds)
	if f.Cwd == "" && startsHere {
		f.Cwd = e.dir
	}
	if !n.get("envFile").absent() {
		e.notes = append(e.notes, "The config's envFile is not read: list its variables under `env`, as ${VAR}.")
	}
}

func (e *entry) cwd(n node) string {
	if n.absent() {
		return ""
	}
	dir := e.resolve(n, e.text(n, "cwd"), false)
	if drive.MatchString(dir) {
		return dir
	}
	return target.Locate(dir, e.dir)
}

// with sets a key in a map that may be nil.
func with(values map[string]string, key, value string) map[string]string {
	if values == nil {
		values = map[string]string{}
	}
	values[key] = value
	return values
}

// holds reports whether word is a relative path to something in the workspace.
func (w workspace) holds(word string) bool {
	_, err := os.Stat(filepath.Join(w.dir, word))
	return word != "" && !filepath.IsAbs(word) && err == nil
}

func (e *entry) text(n node, field string) string {
	text, ok := n.text()
	if !ok {
		e.fail(n, field+" must be a single value", "write it as text in double quotes")
	} else if mangledPath.MatchString(text) {
		e.fail(n, field+" holds a control character", backslashHint)
	}
	return text
}

// list takes a list of values, or one string of words.
func (e *entry) list(n node, field string) (words []string) {
	switch n.kind() {
	case '{':
		e.fail(n, field+" must be a list", `write it as ["first", "second"]`)
	case '[':
		for _, item := range n.items() {
			if !item.absent() {
				words = append(words, e.text(item, "each item of "+field))
			}
		}
	default:
		words = e.split(n, e.text(n, field))
	}
	return words
}

func (e *entry) values(n node, field string) (values map[string]string) {
	emptyList := n.kind() == '[' && n.items() == nil
	if !n.absent() && n.kind() != '{' && !emptyList {
		e.fail(n, field+" must be an object", `write it as {"NAME": "value"}`)
	}
	for _, m := range n.members() {
		if !m.absent() {
			values = with(values, m.key, e.translate(m.node, e.text(m.node, "each value of "+field)))
		}
	}
	return values
}
