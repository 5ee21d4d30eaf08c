package test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/droptest/droptest/internal/cli"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/conn"
	"github.com/droptest/droptest/stages/internal/guard"
	"github.com/droptest/droptest/stages/internal/session"
)

// putBehindGuard makes each of the target's sessions start `droptest guard`, which starts the servers.
// The target keeps its own permissions, fixtures and state folders, as it would not if the guard were the target.
func putBehindGuard(t *session.Target, policy string) error {
	if err := t.NeedsMCP("MCP calls to guard"); err != nil {
		return err
	}
	if _, err := guard.Load(policy); err != nil {
		return err
	}
	policy, err := filepath.Abs(policy)
	if err != nil {
		return err
	}
	front, err := target.Ref{Name: "guard", Command: []string{"droptest-guard"}}.Open([]string{"guard"})
	if err != nil {
		return err
	}
	for _, server := range t.Members() {
		front.TimeoutS = max(front.TimeoutS, server.Timeout().Seconds())
	}
	t.Behind(func(ctx context.Context, stateDirs map[string]string, o conn.Options) (conn.Conn, error) {
		o.Launch = target.Launch{Command: front.Command, Args: []string{"--policy=" + policy}}
		for server, dir := range stateDirs {
			o.Launch.Args = append(o.Launch.Args, "--state-dir="+server+","+dir)
		}
		o.Launch.Args = append(o.Launch.Args, cli.SandboxArgs(t.Ref.Sandbox, t.Ref.SandboxRead)...)
		o.Launch.Args, o.Env = append(o.Launch.Args, argsFor(t.Ref)...), environmentFor(t.Ref)
		return t.Servers()[0].Dial(ctx, front, o)
	})
	return nil
}

// argsFor names a target to the guard.
func argsFor(ref target.Ref) []string {
	switch {
	case ref.File != "":
		return []string{ref.File}
	case ref.From != "":
		return []string{"--from=" + ref.From}
	case ref.URL != "":
		return []string{"--url=" + ref.URL}
	}
	return append([]string{"--"}, ref.Command...)
}

// environmentFor returns the variables that the guard needs to fill in a file's ${VAR}. It passes on all that it has
// to a bare command, so for that it gets none.
func environmentFor(ref target.Ref) []string {
	if len(ref.Command) > 0 {
		return nil
	}
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return target.OwnKey(name)
	})
}
