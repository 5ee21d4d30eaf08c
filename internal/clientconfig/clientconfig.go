// Package clientconfig reads the MCP servers out of a client's settings. client.go has each client's rules.
//
// Each server becomes a target file with ${VAR} where a secret was. The secrets stay in memory, for a launch
// straight from the config. Reading starts nothing.
package clientconfig

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
)

// A Server is one entry of a config.
type Server struct {
	Name     string      // unique in the config, and what --authorize must give
	File     target.File // safe to write and print
	Disabled bool        // the client does not start it
	Notes    []string    // what a person should know of the conversion
	Err      error       // why the entry is of no use, if so; File then holds only the name

	draft target.Draft
	at    node
	// withVariables is the env before unset variables were emptied, if they were.
	withVariables map[string]string
}

// Load returns the servers of the config at path, in its order. It fails if the file is unreadable or has no
// server. A mistake in one entry is that server's Err.
func Load(path string) ([]Server, error) {
	root, err := parse(path)
	if err != nil {
		return nil, err
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	c := config{client: clientOf(absolute, root), taken: map[string]string{}}
	c.readAll(absolute, root)
	if len(c.servers) == 0 {
		hint := `give a client's config, with its servers under "mcpServers", "servers", "mcp" or "context_servers"`
		if isTOML(path, root.source.data) {
			hint = "give Codex's config, with each server in a table such as [mcp_servers.notes]"
		}
		return nil, root.problem("the file names no MCP server", hint)
	}
	return c.servers, nil
}

// A target file may name a config, and its package cannot import this one.
func init() { target.ConfigReader = entries }

func entries(path string) (all []target.ConfigEntry, err error) {
	servers, err := Load(path)
	for _, s := range servers {
		all = append(
			all,
			target.ConfigEntry{Name: s.Name, Draft: s.draft, Written: s.File.Launch, Disabled: s.Disabled, Err: s.Err},
		)
	}
	return all, err
}

// FromTarget takes the secrets out of a target that came from elsewhere, and tells the redactor of them.
func FromTarget(f target.File) Server {
	s := Server{Name: f.Family}
	s.adopt(f, "", map[string]string{})
	for _, secret := range s.draft.Secrets {
		redact.Add(secret)
	}
	return s
}

// InSandbox returns the server with the command line's settings for the sandbox.
func (s Server) InSandbox(sandbox bool, folders []string) Server {
	s.File.Sandbox, s.File.SandboxRead = sandbox, folders
	s.draft.File.Sandbox, s.draft.File.SandboxRead = sandbox, folders
	if sandbox && s.withVariables != nil { // there they get stand-ins
		s.draft.File.Env = s.withVariables
	}
	return s
}

// Open returns the target with the config's real values, if its name is among the authorised ones.
func (s Server) Open(authorized []string) (*target.Target, error) {
	if s.Err != nil {
		return nil, s.Err
	}
	t, err := s.draft.Open(authorized)
	if err != nil {
		return nil, s.at.place(err)
	}
	return t, nil
}

type config struct {
	client  client
	servers []Server
	taken   map[string]string // variables that stand for secrets, with their values
}

// readAll adds the servers from each place where a client keeps them.
func (c *config) readAll(path string, root node) {
	home := c.client.workspaceOf(path)
	for _, section := range []node{root, root.get("mcp"), root.get("settings").get("mcp")} {
		c.read(section, home)
	}
	for _, project := range root.get("projects").members() {
		c.read(project.node, workspace{dir: project.key, project: true})
	}
	if len(c.servers) == 0 && c.client.name == opencode.name {
		c.add(opencodeServers(root), root, home)
	}
	if len(c.servers) == 0 {
		c.add(flatServers(path, root), root, home)
	}
}

// read adds the servers of one section of the config.
func (c *config) read(section node, w workspace) {
	for _, key := range []string{"mcpServers", "servers", "mcp.servers", codexServers, zedServers} {
		c.add(section.get(key).members(), section, w)
	}
}

func (c *config) add(entries []member, section node, w workspace) {
	for _, m := range entries {
		s := c.convert(m, entry{client: c.client, workspace: w, inputs: section.get("inputs").items()})
		s.Disabled = isDisabled(m, section)
		c.servers = append(c.servers, s)
	}
}

func (c *config) convert(m member, e entry) Server {
	s := Server{Name: c.name(m.key, e.workspace), at: m.name}
	f := e.file(m.node)
	f.Family = s.Name
	s.Notes, s.Err = e.notes, errors.Join(e.problems...)
	if s.Err == nil {
		s.adopt(f, e.dir, c.taken)
		if e.client.unsetIsEmpty {
			s.emptyUnset()
		}
		s.Err = s.at.place(s.draft.Check())
	}
	if s.Err != nil {
		s.File = target.File{Family: s.Name}
	}
	return s
}

func isDisabled(server member, section node) bool {
	names := func(list node) bool {
		return slices.ContainsFunc(list.items(), func(n node) bool { return n.is(server.key) })
	}
	allowed, excluded := section.get("mcp").get("allowed"), section.get("mcp").get("excluded")
	listed := names(section.get("disabledMcpServers")) || names(section.get("disabledMcpjsonServers")) || names(excluded)
	leftOut := allowed.items() != nil && !names(allowed)
	return listed || leftOut || server.get("disabled").is("true") || server.get("enabled").is("false")
}

// name never repeats itself, so that authorising one launch does not authorise another.
func (c *config) name(key string, w workspace) string {
	plain := func(text string) string {
		return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r == ',' || !unicode.IsPrint(r) }), "-")
	}
	base := cmp.Or(strings.TrimSpace(plain(key)), "server")
	used := func(name string) bool {
		return slices.ContainsFunc(c.servers, func(s Server) bool { return s.Name == name })
	}
	if used(base) {
		base += "@" + plain(w.dir[strings.LastIndexAny(w.dir, `/\`)+1:])
	}
	name := base
	for n := 2; used(name); n++ {
		name = fmt.Sprintf("%s-%d", base, n)
	}
	return name
}

// place puts the problems that have no place at n.
func (n node) place(err error) error {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		var placed []error
		for _, part := range joined.Unwrap() {
			placed = append(placed, n.place(part))
		}
		return errors.Join(placed...)
	}
	if p, ok := errors.AsType[*schemas.Problem](err); ok && p.File == "" && n.source != nil {
		return n.problem(p.Message, p.Hint)
	}
	return err
}
