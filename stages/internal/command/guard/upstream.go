package guard

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/droptest/droptest/events/redact"
	"github.com/droptest/droptest/internal/cli"
	_ "github.com/droptest/droptest/internal/clientconfig" // lets a target take its servers from a client's config
	"github.com/droptest/droptest/schemas"
	"github.com/droptest/droptest/schemas/target"
	"github.com/droptest/droptest/stages/internal/conn/mcpclient"
	"github.com/droptest/droptest/stages/internal/guard/proxy/merge"
)

// An upstream is the server behind the guard.
type upstream struct {
	*target.Target
	env []string // for a command given on the command line

	stateDirs map[string]string // if set, only these servers are started, each in a folder that is there already
}

// guarding names a variable that holds the files in front of which the guards above this process stand.
const guarding = "DROPTEST_GUARDING"

func openUpstream(ref target.Ref) (*upstream, error) {
	ways := []bool{ref.File != "", ref.URL != "", ref.From != "", len(ref.Command) > 0}
	if given := slices.DeleteFunc(ways, func(given bool) bool { return !given }); len(given) != 1 {
		hint := "give a target file, or --from CLIENT_CONFIG, or --url URL, or end with `-- COMMAND ARGS`"
		return nil, schemas.Usage("name exactly one server", hint)
	}
	ref.Name = cmp.Or(ref.Name, "server") // a file has its own
	t, err := ref.Load()
	if err == nil {
		err = t.NeedsMCP("MCP calls to guard")
	}
	if err == nil {
		t, err = ref.Open(t.Authorities())
	}
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(t.Members(), func(server *target.Target) bool { return server.Sandbox }) {
		cli.Notef("warning: the server runs in the sandbox, so it has no network, and keeps nothing")
	} else if slices.ContainsFunc(t.Members(), (*target.Target).UsesStateDir) {
		cli.Notef("warning: {state_dir} is a temporary folder, " +
			"so what the server stores there is lost when the session ends")
	}
	u := &upstream{Target: t}
	if len(ref.Command) > 0 && !t.Sandbox {
		u.env = clientEnvironment()
	}
	if t.IsSet() { // a client's config may well hold the guard's own entry
		above, own := os.Getenv(guarding), t.Ref.File+t.Ref.From
		if slices.Contains(filepath.SplitList(above), own) {
			return nil, schemas.Usage("a guard already stands in front of "+own+", and would start itself without end",
				"keep the servers in a file of their own, and only the guard's entry in the client's")
		}
		u.env = []string{guarding + "=" + own + string(filepath.ListSeparator) + above}
	}
	return u, nil
}

// startIn takes the values of --state-dir.
func (u *upstream) startIn(given []string) {
	for _, entry := range given {
		name, dir, _ := strings.Cut(entry, ",")
		if u.stateDirs == nil {
			u.stateDirs = map[string]string{}
		}
		if !u.IsSet() {
			name = u.Family
		}
		u.stateDirs[name] = dir
	}
}

// member returns one of several servers.
func (u *upstream) member(server *target.Target) *upstream {
	return &upstream{Target: server, env: u.env, stateDirs: u.stateDirs}
}

// clientEnvironment returns the variables that the client's config meant for the server.
// It tells the redactor the secrets among them.
func clientEnvironment() (env []string) {
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		if redact.SecretName(name) && len(value) >= 8 {
			redact.Add(value)
		}
		target.HideSecretsIn(value)
		if !target.OwnKey(name) {
			env = append(env, entry)
		}
	}
	return env
}

// dial opens a session of its own with the server, in whichever era that speaks.
func (u *upstream) dial(ctx context.Context, to mcpclient.Receiver) (mcpclient.Wire, error) {
	if err := u.Unusable(); err != nil {
		return nil, err
	}
	if u.IsSet() {
		var sources []merge.Source
		for _, server := range u.Members() {
			if _, wanted := u.stateDirs[server.Family]; wanted || u.stateDirs == nil {
				sources = append(
					sources,
					merge.Source{Name: server.Family, Timeout: server.Timeout(), Dial: u.member(server).dial},
				)
			}
		}
		return merge.Dial(ctx, u.Family, sources, to)
	}
	reach := func(to mcpclient.Receiver) (mcpclient.Wire, error) { return u.reach(ctx, to) }
	bridge := func(to mcpclient.Receiver) (mcpclient.Wire, error) { return mcpclient.Bridge(u.Target, to, reach) }
	return mcpclient.Renewing(u.Timeout(), to, bridge)
}

func (u *upstream) reach(ctx context.Context, to mcpclient.Receiver) (mcpclient.Wire, error) {
	if !u.Launched() {
		return mcpclient.DialWire(ctx, u.Target, to)
	}
	var wire wireWithFolder
	dir, given := u.stateDirs[u.Family]
	if !given {
		made, err := u.NewStateDir(ctx, u.Launch, "droptest-guard-")
		if err != nil {
			return nil, err
		}
		dir, wire.dir = made, made
	}
	cmd, err := u.Cmd(u.Launch, dir)
	if err == nil {
		cmd.Env, cmd.Stderr = append(cmd.Env, u.env...), &serverLog{name: u.Ref.Server}
		wire.Wire, err = mcpclient.StartWire(cmd, u.Timeout(), to)
	}
	if err != nil {
		target.RemoveStateDir(wire.dir)
		return nil, err
	}
	return wire, nil
}

type wireWithFolder struct {
	mcpclient.Wire
	dir string // empty if there is none
}

func (w wireWithFolder) Close() {
	w.Wire.Close()
	target.RemoveStateDir(w.dir)
}

// A serverLog passes the server's stderr on in whole lines, redacted.
// Each is marked, so that none can pose as an audit entry.
type serverLog struct {
	name string // of one among several
	rest []byte
}

const maxLogLine = 64 << 10

func (l *serverLog) Write(data []byte) (int, error) {
	l.rest = append(l.rest, data...)
	for {
		line, rest, whole := bytes.Cut(l.rest, []byte("\n"))
		if !whole && len(line) < maxLogLine {
			return len(data), nil
		}
		fmt.Fprintln(
			os.Stderr,
			strings.TrimSpace("server "+l.name)+": "+redact.Printable(strings.TrimSuffix(string(line), "\r")),
		)
		l.rest = rest
	}
}
