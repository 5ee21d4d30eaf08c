// Package initialize writes a first target file, from a command line or a client's config.
package initialize

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"

	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/internal/clientconfig"
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/conn/oauth"
	"github.com/droptest/droptest/stages/internal/model/surface"
	"github.com/droptest/droptest/stages/internal/session"
)

// Command is `droptest init`.
type Command struct {
	cli.TargetFlags
	From string `placeholder:"CLIENT_CONFIG" help:"Write a file for each server in a config of Claude Desktop, Claude Code, Codex, Cursor, Gemini CLI, opencode, VS Code or Zed. Only the authorised ones are started. If --out names one file, they all go in it."`
	Out  string `placeholder:"PATH" help:"The .yaml file to write, or the folder to write in. By default NAME.yaml, here."`
}

// Help returns the examples for --help.
func (Command) Help() string {
	return cli.Examples(
		"droptest init --authorize notes -- node server.js",
		"droptest init --from .codex/config.toml --authorize notes --out targets",
		"droptest init --from .mcp.json --authorize notes,mail --out desk.yaml",
	)
}

// A starter is a target file on its way to the disk.
type starter struct {
	path    string
	file    target.File
	notes   []string
	surface *surface.Surface // nil if the tools were not listed
}

func (s *starter) note(text string) { s.notes = append(s.notes, text) }

// Run writes target files. It lists tools, and calls none.
func (c Command) Run(ctx context.Context, launch cli.Launch) error {
	if c.From != "" && c.Given(launch) {
		return schemas.Usage("--from takes no other target", "choose among the config's servers with --authorize NAME")
	}
	if c.From != "" {
		return c.fromConfig(ctx)
	}
	t, err := c.Open(launch)
	if err == nil {
		err = cmp.Or(t.NeedsMCP("tools to list"), t.NeedsOneServer("init without --from"))
	}
	if err != nil {
		return err
	}
	server := clientconfig.FromTarget(t.File)
	s := starter{path: c.pathFor(t.Family, nil), file: server.File, notes: server.Notes}
	s.file.SystemPromptFile = "" // the prompt itself is kept
	if t.Launched() && !t.Ref.IsReference() && !t.StartsInStateDir() {
		s.file.Cwd = t.Dir
	}
	if err := vacant(s.path); err != nil {
		return err
	}
	if err := s.list(ctx, t); err != nil {
		return err
	}
	return s.write()
}

// fromConfig goes on past a server that fails, and ends with the worst status.
func (c Command) fromConfig(ctx context.Context) error {
	servers, err := clientconfig.Load(c.From)
	if err != nil {
		return err
	}
	if len(servers) > 1 && c.outIsFile() {
		return c.writeSet(ctx, servers)
	}
	var names, paths []string
	var failures []error
	for _, server := range servers {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		path := c.pathFor(server.Name, paths)
		names, paths = append(names, server.Name), append(paths, path)
		failures = append(failures, c.fromServer(ctx, server.InSandbox(c.Sandbox, c.SandboxRead), path))
	}
	cli.NoteUnknownServers(c.Authorize, names)
	return errors.Join(failures...)
}

func (c Command) fromServer(ctx context.Context, server clientconfig.Server, path string) error {
	if server.Err != nil {
		return server.Err
	}
	if err := vacant(path); err != nil {
		return err
	}
	s := starter{path: path, file: server.File, notes: server.Notes}
	if server.Disabled {
		s.note("The client has this server switched off.")
	}
	if !slices.Contains(c.Authorize, server.Name) {
		s.note("It was not authorised, so it was not started and its tools are not listed.")
		return s.write()
	}
	s.file.Allow, s.file.Disposable = c.Allow, c.Disposable
	t, err := server.Open(c.Authorize)
	if err == nil {
		err = s.list(ctx, t)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		s.note("It could not be started or reached, so its tools are not listed.")
	}
	return errors.Join(err, s.write())
}

// list reads the surface, unless that would take a sign-in which the user has not asked for.
func (s *starter) list(ctx context.Context, t *target.Target) (err error) {
	if !t.Launched() && t.OAuth == nil && !t.SendsAuthorization() && oauth.Wanted(ctx, t) {
		s.file.OAuth = &target.OAuth{}
		s.note("It asks for a sign-in, so its tools are not listed. " +
			"With `oauth: {}` the next command opens your browser.")
		return nil
	}
	s.surface, err = session.List(ctx, t)
	return err
}

func (s *starter) write() error {
	s.file.Cwd = startFolder(s.file.Cwd, s.path)
	text, err := s.render()
	if err != nil {
		return err
	}
	if err := create(s.path, text); err != nil {
		return schemas.Usage(err.Error(), "give --out a path that you can write to")
	}
	cli.Print(os.Stdout, s.nextSteps())
	return nil
}
